//! Regular expressions.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use greenflag_project::shortened;
use regex::{Regex, RegexBuilder};

use super::{Evaluated, QUOTED_BYTES, Step, UNINTERRUPTED_WORK};
use crate::value::MappingKind;
use crate::{Key, Limits, Operand, Problem, Value};

/// Compiled patterns, since the tests of a spec tend to share a few.
#[derive(Default)]
pub(crate) struct Patterns(Mutex<HashMap<Arc<str>, Arc<Regex>>>);

impl Patterns {
    const MOST_KEPT: usize = 16;

    /// The work of compiling. It is charged every time, so that results don't depend on the cache.
    fn work(pattern: &str) -> usize {
        const PER_BYTE: usize = 4096;
        // Even `\w{50}` takes milliseconds, so none is light enough to go on after time has run out.
        pattern.len() * PER_BYTE + UNINTERRUPTED_WORK
    }

    fn compile(&self, pattern: &Arc<str>, limits: &Limits) -> Result<Arc<Regex>, Problem> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(regex) = kept.get(pattern) {
            return Ok(Arc::clone(regex));
        }
        let regex = RegexBuilder::new(pattern).size_limit(limits.regex_bytes).build().map_err(|error| {
            // The lines before the last repeat the pattern.
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ").trim_end_matches('.');
            Problem::BadPattern(shortened(cause, QUOTED_BYTES))
        })?;
        if kept.len() == Self::MOST_KEPT {
            kept.clear();
        }
        Ok(Arc::clone(kept.entry(Arc::clone(pattern)).or_insert(Arc::new(regex))))
    }
}

impl Step<'_, '_> {
    pub(super) fn matches(
        &mut self,
        node: &Operand,
        pattern: &Operand,
        sup: &Operand,
    ) -> Evaluated<(bool, Vec<Value>)> {
        let (regex, haystack) = self.search(node, pattern, sup)?;
        let found = texts(&haystack).any(|text| regex.is_match(&text));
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
        let pattern = shortened(regex.as_str(), QUOTED_BYTES);
        Err(self.fail(node, Problem::NoMatch { pattern, haystack: haystack.abridged(QUOTED_BYTES) }))
    }

    fn search(&mut self, node: &Operand, pattern: &Operand, sup: &Operand) -> Evaluated<(Arc<Regex>, Value)> {
        /// A search cannot be interrupted, and at worst costs the text's length times the pattern's.
        const PATTERN_BYTES_PER_PASS: usize = 4;
        let (pattern, haystack) = (self.text(pattern)?, self.value(sup)?);
        if matches!(haystack, Value::Mapping(_)) {
            return Err(self.fail(sup, Problem::InvalidHaystack));
        }
        let most = self.stage.context.limits.pattern_bytes;
        if pattern.len() > most {
            return Err(self.fail(node, Problem::BadPattern(format!("it is longer than {most} bytes"))));
        }
        let before = self.work;
        self.read_through(sup, &haystack)?;
        self.spend(sup, (self.work - before).saturating_mul(pattern.len() / PATTERN_BYTES_PER_PASS))?;
        self.spend(node, Patterns::work(&pattern))?;
        let context = self.stage.context;
        let regex = context.patterns.compile(&pattern, &context.limits).map_err(|problem| self.fail(node, problem))?;
        Ok((regex, haystack))
    }
}

/// A primitive's text, or those of an array's primitive items.
fn texts(haystack: &Value) -> impl Iterator<Item = Arc<str>> {
    std::iter::once(haystack).chain(haystack.items()).filter_map(Value::text)
}
