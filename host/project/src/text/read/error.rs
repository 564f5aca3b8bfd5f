//! Collects the mistakes in a text project, each with its place.

use std::ops::Range;

use super::mistake::Mistake;
use crate::text::escape::is_invisible;
use crate::{LoadError, truncate_chars};

/// How many mistakes are shown. Later ones often follow from these.
const MAX_ERRORS: usize = 10;
/// Reading stops at this many mistakes. Such a file is probably no project, and each hint takes time.
const GIVE_UP_AT: usize = 50;
/// How many characters of a line are shown before a mistake, and from it on.
const CONTEXT: usize = 60;

/// The first mistakes in a text project, in the order of their lines. Never empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextErrors {
    pub errors: Vec<TextError>,
    /// How many were found before reading stopped, these included.
    pub found: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TextError {
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    pub mistake: Mistake,
    /// The line, shortened and safe to print.
    pub source: String,
    /// The characters of `source` that are wrong.
    pub underline: Range<usize>,
}

/// Bytes of a line.
pub(super) type Span = Range<usize>;

/// A line of the file.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

/// What stops a line from being read.
#[derive(Debug)]
pub(super) enum Failure {
    Mistake(Box<(Span, Mistake)>),
    /// It ends the reading of the whole file.
    Limit(Box<LoadError>),
}

impl Mistake {
    pub(super) fn at(self, span: &Span) -> Failure {
        Failure::Mistake(Box::new((span.clone(), self)))
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        Self::Limit(Box::new(error))
    }
}

impl TextErrors {
    /// Keeps a mistake if it is among the first, and fails when reading should stop.
    pub(super) fn add(&mut self, line: Source<'_>, failure: Failure) -> Result<(), LoadError> {
        let (span, mistake) = match failure {
            Failure::Mistake(mistake) => *mistake,
            Failure::Limit(error) => return Err(*error),
        };
        let (before, rest) = line.text.split_at(span.start);
        let column = before.chars().count() + 1;
        let lead = before.trim_start().chars().count();
        let mut source = String::from(if lead > CONTEXT { "…" } else { "" });
        source.extend(before.chars().skip(column - 1 - lead.min(CONTEXT)).map(printable));
        let start = source.chars().count();
        source.push_str(&shown(rest.trim_end()));
        let underline = start..start + line.text[span].chars().take(CONTEXT).count();

        let place = self.errors.partition_point(|error| error.line <= line.number);
        self.errors.insert(place, TextError { line: line.number, column, mistake, source, underline });
        self.errors.truncate(MAX_ERRORS);
        self.found += 1;
        if self.found == GIVE_UP_AT { Err(LoadError::Text(self.clone())) } else { Ok(()) }
    }
}

/// The user's text, shortened and safe to print.
pub(super) fn shown(text: &str) -> String {
    truncate_chars(text, CONTEXT).chars().map(printable).collect()
}

fn printable(character: char) -> char {
    if is_invisible(character) { ' ' } else { character }
}
