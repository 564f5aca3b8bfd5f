//! What is wrong with a spec, and where.

use std::fmt;

use greenflag_project::{truncate_bytes, truncate_chars};
use serde::de;

use crate::composed;

/// How much of a key or text a message quotes.
pub(super) const QUOTED_BYTES: usize = 60;

/// A fault in a spec or events file. As a warning, it is something that was ignored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpecError {
    /// Such as `categories[0].tests[2].input`. Empty for the file as a whole.
    pub path: String,
    /// The title of the test or category that it is in.
    pub title: Option<String>,
    /// A sentence.
    pub message: String,
    /// A sentence on how to put it right.
    pub suggestion: Option<String>,
    pub(super) is_placed: bool,
}

impl SpecError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub(super) fn suggesting(self, suggestion: impl Into<String>) -> Self {
        Self { suggestion: Some(suggestion.into()), ..self }
    }

    /// Places it, unless it has a place already.
    pub(super) fn at(mut self, path: impl fmt::Display) -> Self {
        if self.path.is_empty() {
            self.path = path.to_string();
        }
        self
    }

    /// Puts a key in front of its path, unless that already starts at the top of the file.
    pub(super) fn inside(mut self, key: &str) -> Self {
        if !self.is_placed && !key.is_empty() {
            let dot = if self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
            self.path = format!("{}{dot}{}", truncate_bytes(key, 2 * QUOTED_BYTES), self.path);
        }
        self
    }

    /// Says that its path starts at the top of the file.
    pub(super) fn placed(self) -> Self {
        Self { is_placed: true, ..self }
    }

    /// Names the test or category, unless one is named already.
    pub(super) fn titled(mut self, title: Option<&str>) -> Self {
        self.title = self.title.or_else(|| Some(truncate_bytes(title?, QUOTED_BYTES)));
        self
    }

    /// For a word that is not one of `known`.
    pub(super) fn unknown(what: &str, word: &str, known: &[&str]) -> Self {
        const WORTH_LISTING: usize = 36;
        let error = Self::new(format!("Unknown {what} {}.", quoted(word)));
        match nearest(word, known.iter().copied()) {
            Some(near) => error.suggesting(format!("Did you mean \"{near}\"?")),
            None if (1..=WORTH_LISTING).contains(&known.len()) => {
                error.suggesting(format!("Known here: {}.", known.join(", ")))
            }
            None => error,
        }
    }

    pub(super) fn check_limit(count: usize, limit: usize, what: &str) -> Result<(), Self> {
        if count > limit {
            return Err(Self::new(format!("There are more than {limit} {what}.")));
        }
        Ok(())
    }
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(truncate_bytes(text, QUOTED_BYTES)).to_string()
}

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.path.as_str(), &self.title) {
            ("", _) => {}
            (path, Some(title)) => write!(f, "{path} (in {}): ", quoted(title))?,
            (path, None) => write!(f, "{path}: ")?,
        }
        f.write_str(&self.message)?;
        self.suggestion.iter().try_for_each(|suggestion| write!(f, " {suggestion}"))
    }
}

impl std::error::Error for SpecError {}

impl de::Error for SpecError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn unknown_variant(word: &str, known: &'static [&'static str]) -> Self {
        Self::unknown("word", word, known)
    }

    fn unknown_field(key: &str, known: &'static [&'static str]) -> Self {
        if key == "op" {
            return Self::new("A node cannot stand here.")
                .suggesting(r#"It can be a test's "criterion", or follow a condition, as in {"is": {"op": ...}}."#);
        }
        Self::unknown("key", key, known)
    }

    fn missing_field(key: &'static str) -> Self {
        Self::new(format!("The key \"{key}\" is missing."))
    }

    fn duplicate_field(key: &'static str) -> Self {
        Self::new(format!("The key \"{key}\" is given in two spellings."))
    }
}

/// The candidate that `name` is most likely a slip for, if any is close.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const COMPARED_LETTERS: usize = 64;
    let plain = |text: &str| composed(&truncate_chars(text.trim(), COMPARED_LETTERS)).to_lowercase();
    let name = plain(name);
    let distances = candidates.into_iter().filter_map(|candidate| {
        let other = plain(candidate);
        let lengths = [name.chars().count(), other.chars().count()];
        let distance = strsim::osa_distance(&name, &other);
        let is_part = lengths[0].min(lengths[1]) >= 4 && (name.contains(&other) || other.contains(&name));
        (is_part || distance <= lengths[0].max(lengths[1]) / 3).then_some((distance, candidate))
    });
    distances.min_by_key(|(distance, _)| *distance).map(|(_, candidate)| candidate)
}
