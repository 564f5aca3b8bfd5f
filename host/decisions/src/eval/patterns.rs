//! Regular expressions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use greenflag_project::truncate_bytes;
use regex::{Regex, RegexBuilder};
use regex_syntax::ast::RepetitionRange::{AtLeast, Bounded, Exactly};
use regex_syntax::ast::parse::Parser;
use regex_syntax::ast::{Ast, RepetitionKind};

use super::{Evaluated, Evaluation, QUOTED_BYTES, UNINTERRUPTED_WORK};
use crate::value::MappingKind;
use crate::{Key, Limits, Operand, Problem, Value};

/// With more groups than this, a pattern has to be smaller: a search keeps a place for each group in each state.
const FREE_GROUPS: usize = 8;

/// Compiled patterns, since the tests of a spec tend to share a few.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<HashMap<Arc<str>, Pattern>>);

/// A copy shares the compiled form, but not the memory that its searches take.
#[derive(Clone)]
struct Pattern {
    regex: Regex,
    /// At worst. A search cannot be interrupted, so it is paid for beforehand.
    work_per_byte: usize,
}

impl Patterns {
    const MOST_KEPT: usize = 16;

    /// The work of compiling. It is charged every time, so that results don't depend on the cache.
    fn work(pattern: &str) -> usize {
        const PER_BYTE: usize = 4096;
        // Even `\w{50}` takes milliseconds, so none is light enough to go on after time has run out.
        pattern.len() * PER_BYTE + UNINTERRUPTED_WORK
    }

    fn get(&self, written: &Arc<str>, limits: &Limits) -> Result<Pattern, Problem> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pattern) = kept.get(written) {
            return Ok(pattern.clone());
        }
        let pattern = Pattern::compile(written, limits)?;
        if kept.len() == Self::MOST_KEPT {
            kept.clear();
        }
        kept.insert(Arc::clone(written), pattern.clone());
        Ok(pattern)
    }
}

impl Pattern {
    fn compile(written: &str, limits: &Limits) -> Result<Self, Problem> {
        // No Scratch project can say one, so this is always a slip.
        if written.contains('\u{8}') {
            return Err(Problem::BadPattern(r"in JSON, \b is a backspace, and a word's edge is \\b".to_owned()));
        }
        let size = Size::of(&Parser::new().parse(written).map_err(|error| bad_pattern(&error))?);
        let weight = size.groups.div_ceil(FREE_GROUPS).max(1);
        let regex = RegexBuilder::new(written).size_limit(limits.regex_bytes / weight).build();
        let regex = regex.map_err(|error| bad_pattern(&error))?;
        Ok(Self { regex, work_per_byte: size.places.saturating_mul(weight) })
    }
}

/// What a pattern's cost depends on.
#[derive(Clone, Copy)]
struct Size {
    /// How many places in it a search can be at, with its repetitions written out.
    places: usize,
    groups: usize,
}

impl Size {
    fn of(syntax: &Ast) -> Self {
        let single = Self { places: 1, groups: 0 };
        let sum = |parts: &[Ast]| {
            parts.iter().map(Self::of).fold(single, |sum, part| Self {
                places: sum.places.saturating_add(part.places),
                groups: sum.groups + part.groups,
            })
        };
        match syntax {
            Ast::Concat(parts) => sum(&parts.asts),
            Ast::Alternation(parts) => sum(&parts.asts),
            Ast::Group(group) => {
                let inside = sum(std::slice::from_ref(&group.ast));
                Self { groups: inside.groups + usize::from(group.is_capturing()), ..inside }
            }
            Ast::Repetition(repetition) => {
                let once = Self::of(&repetition.ast);
                let times = match repetition.op.kind {
                    RepetitionKind::Range(Exactly(times) | AtLeast(times) | Bounded(_, times)) => times.max(1),
                    _ => 1,
                };
                Self { places: once.places.saturating_mul(times as usize), ..once }
            }
            _ => single,
        }
    }
}

/// Why a pattern cannot be read. This is much quicker than compiling it.
pub(crate) fn syntax_error(pattern: &str) -> Option<String> {
    Parser::new().parse(pattern).err().map(|error| cause(&error))
}

fn bad_pattern(error: &dyn std::error::Error) -> Problem {
    Problem::BadPattern(cause(error))
}

fn cause(error: &dyn std::error::Error) -> String {
    // The lines before the last repeat the pattern.
    let cause = error.to_string();
    let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
    truncate_bytes(cause, QUOTED_BYTES)
}

impl Evaluation<'_, '_, '_> {
    pub(super) fn matches(
        &mut self,
        node: &Operand,
        pattern: &Operand,
        sup: &Operand,
    ) -> Evaluated<(bool, Vec<Value>)> {
        let (regex, haystack) = self.search(node, pattern, sup)?;
        let mut found = false;
        for text in texts(&haystack) {
            found = regex.is_match(&text) || self.other_readings(sup, &text)?.iter().any(|other| regex.is_match(other));
            if found {
                break;
            }
        }
        Ok((found, vec![regex.as_str().into(), haystack]))
    }

    pub(super) fn first_capture(&mut self, node: &Operand, pattern: &Operand, sup: &Operand) -> Evaluated<Value> {
        let (regex, haystack) = self.search(node, pattern, sup)?;
        for text in texts(&haystack) {
            let Some(captures) = regex.captures(&text) else { continue };
            let mut groups = Vec::new();
            for (number, (group, name)) in captures.iter().zip(regex.capture_names()).enumerate() {
                let Some(group) = group else { continue };
                self.make(node, group.len())?;
                let text = Value::from(group.as_str());
                groups.extend(name.map(|name| (Key::from(name), text.clone())));
                groups.push((Key::Integer(number as i64), text));
            }
            return Ok(Value::mapping(MappingKind::CaptureGroups, groups));
        }
        let pattern = truncate_bytes(regex.as_str(), QUOTED_BYTES);
        Err(self.fail(node, Problem::NoMatch { pattern, haystack: haystack.abridged(QUOTED_BYTES) }))
    }

    fn search(&mut self, node: &Operand, pattern: &Operand, sup: &Operand) -> Evaluated<(Regex, Value)> {
        let (pattern, haystack) = (self.comparable_text(pattern)?, self.value(sup)?);
        if matches!(haystack, Value::Mapping(_)) {
            return Err(self.fail(sup, Problem::InvalidHaystack));
        }
        let most = self.stage.context.limits.pattern_bytes;
        if pattern.len() > most {
            return Err(self.fail(node, Problem::BadPattern(format!("it is longer than {most} bytes"))));
        }
        self.spend(node, Patterns::work(&pattern))?;
        let context = self.stage.context;
        let pattern = context.patterns.get(&pattern, &context.limits).map_err(|problem| self.fail(node, problem))?;
        self.read_through(sup, &haystack)?;
        let haystack = self.comparable(sup, haystack)?;
        let bytes: usize = texts(&haystack).map(|text| text.len() + 1).sum();
        self.spend(sup, bytes.saturating_mul(pattern.work_per_byte))?;
        Ok((pattern.regex, haystack))
    }
}

/// A primitive's text, or those of an array's primitive items.
fn texts(haystack: &Value) -> impl Iterator<Item = Arc<str>> {
    std::iter::once(haystack).chain(haystack.items()).filter_map(Value::text)
}
