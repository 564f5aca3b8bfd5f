//! Guesses what a writer meant.

use std::cmp::Ordering;

use super::error::shown;
use super::mistake::{Alternatives, Suggestion};
use crate::signature::{self, Piece};
use crate::table::SlotKind;
use crate::text::vocabulary::{Key, SLOT};
use crate::{Opcode, ParameterKind};

/// Bounds on the comparing, whose cost grows with the square of a text's length.
const MAX_CANDIDATES: usize = 1_000;
pub(super) const MAX_BYTES: usize = 80;

/// How alike two texts are, from 0 to 1, if they are alike enough to mention.
fn likeness(typed: &str, candidate: &str) -> Option<f64> {
    if typed.len().max(candidate.len()) > MAX_BYTES {
        return None;
    }
    let likeness = strsim::normalized_damerau_levenshtein(&typed.to_lowercase(), &candidate.to_lowercase());
    (likeness >= 0.6).then_some(likeness)
}

pub(super) fn closest<T>(typed: &str, candidates: impl IntoIterator<Item = T>, text: impl Fn(&T) -> &str) -> Option<T> {
    let rated = candidates.into_iter().take(MAX_CANDIDATES).filter_map(|it| Some((likeness(typed, text(&it))?, it)));
    rated.min_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, candidate)| candidate)
}

pub(super) fn similar_word<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    closest(typed, candidates, |candidate| candidate).map(shown)
}

pub(super) fn alternatives(typed: &str, candidates: Vec<&'static str>) -> Alternatives {
    similar_word(typed, candidates.iter().copied()).map_or(Alternatives::All(candidates), Alternatives::Similar)
}

/// A block that could be written, with empty slots.
pub(super) struct Template {
    key: Key,
    text: String,
}

impl Template {
    pub(super) fn builtin(opcode: Opcode) -> Self {
        let mut slots = opcode.slots().iter().map(|slot| match slot.kind {
            SlotKind::Condition => "<...>",
            SlotKind::Text | SlotKind::Color => "[...]",
            SlotKind::Menu(_) | SlotKind::MessageMenu => "(... v)",
            kind if kind.is_field() => "[... v]",
            _ => "(...)",
        });
        let words = opcode.words().split(' ').map(|word| if word == "_" { slots.next().unwrap_or(word) } else { word });
        Self { key: Key::of_words(opcode.words()), text: words.collect::<Vec<_>>().join(" ") }
    }

    pub(super) fn custom(signature: &str) -> Self {
        let words = signature::split(signature).into_iter().map(|piece| match piece {
            Piece::Word(word) => word,
            Piece::Slot(ParameterKind::Value) => "(...)".into(),
            Piece::Slot(ParameterKind::Boolean) => "<...>".into(),
        });
        Self { key: Key::of_signature(signature), text: words.collect::<Vec<_>>().join(" ") }
    }

    pub(super) fn name(name: &str) -> Self {
        Self { key: Key::of_name(name), text: name.to_owned() }
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.key.as_str().split(' ').filter(|word| *word != SLOT)
    }

    fn slots(&self) -> usize {
        self.key.as_str().split(' ').filter(|word| *word == SLOT).count()
    }

    /// Whether `typed` is this block with brackets or slots left out, like `move 10 steps`.
    fn fits_loosely(&self, typed: &[&str]) -> bool {
        let pattern: Vec<_> = self.key.as_str().split(' ').collect();
        let agrees = |ours: Option<&&str>, theirs| ours == Some(&SLOT) || ours == theirs;
        let mut rest = typed.iter();
        pattern.contains(&SLOT)
            && self.words().next().is_some()
            && agrees(pattern.first(), typed.first())
            && agrees(pattern.last(), typed.last())
            && self.words().all(|word| rest.any(|typed| *typed == word))
    }
}

/// The block that was probably meant by words that are no block.
pub(super) fn similar_block(typed: &Key, templates: impl Iterator<Item = Template>) -> Option<Suggestion> {
    let templates: Vec<_> = templates.take(MAX_CANDIDATES).collect();
    let words: Vec<_> = typed.as_str().split(' ').take(MAX_BYTES).collect();
    let similar = closest(typed.as_str(), &templates, |template| template.key.as_str());
    if let Some(word) = similar.and_then(|template| only_misspelled_word(&words, template)) {
        return Some(Suggestion::Similar(shown(word)));
    }
    let fitting = templates.iter().rev().filter(|template| template.fits_loosely(&words));
    if let Some(template) = fitting.max_by_key(|template| template.words().count()) {
        let block = shown(&template.text);
        return Some(match words.iter().filter(|word| **word == SLOT).count().cmp(&template.slots()) {
            Ordering::Less => Suggestion::TooFewSlots(block),
            Ordering::Equal => Suggestion::Similar(block),
            Ordering::Greater => Suggestion::TooManySlots(block),
        });
    }
    let is_cut_short = |template: &&Template| template.key.as_str().starts_with(&format!("{} ", typed.as_str()));
    let completion = templates.iter().find(is_cut_short).filter(|_| words.contains(&SLOT) && words[0] != SLOT);
    let starts_alike = || templates.iter().find(|template| template.key.as_str().split(' ').next() == Some(words[0]));
    let template = completion.or(similar).or_else(|| starts_alike().filter(|_| words[0] != SLOT))?;
    Some(Suggestion::Similar(shown(&template.text)))
}

/// The right spelling, if `typed` differs from the template in one word.
fn only_misspelled_word<'t>(typed: &[&str], template: &'t Template) -> Option<&'t str> {
    let right: Vec<_> = template.key.as_str().split(' ').collect();
    if !right.contains(&SLOT) {
        return (right.len() == typed.len()).then_some(&template.text);
    }
    let mut differences = typed.iter().zip(&right).filter(|(typed, right)| typed != right);
    let (wrong, word) = differences.next()?;
    let is_typo = *wrong != SLOT && *word != SLOT && likeness(wrong, word).is_some();
    (right.len() == typed.len() && differences.next().is_none() && is_typo).then_some(word)
}
