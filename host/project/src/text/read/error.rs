//! Mistakes in a text project, and how they are shown.

use std::fmt;
use std::ops::Range;

use crate::text::spelling::is_invisible;
use crate::{LoadError, clipped};

/// How many mistakes are shown. Later ones often follow from these.
const MAX_ERRORS: usize = 10;
/// Reading stops at this many: the file is something else, and each hint takes time.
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
    pub message: String,
    pub hint: Option<String>,
    /// The line, shortened and safe to print.
    pub source: String,
    /// The characters of `source` that are wrong.
    pub underline: Range<usize>,
}

impl fmt::Display for TextErrors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Some of the text cannot be read as Scratch blocks.")?;
        for error in &self.errors {
            write!(f, "\n\n{error}")?;
        }
        if self.found > self.errors.len() {
            f.write_str("\n\nThere are more mistakes further down. Fix these first.")?;
        }
        Ok(())
    }
}

impl fmt::Display for TextError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { line, column, message, hint, source, underline } = self;
        let (gap, carets) = (" ".repeat(underline.start), "^".repeat(underline.len().max(1)));
        write!(f, "line {line}, column {column}: {message}\n    {source}\n    {gap}{carets}")?;
        hint.as_ref().map_or(Ok(()), |hint| write!(f, "\n  hint: {hint}"))
    }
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
    Mistake(Box<Mistake>),
    /// It ends the reading of the whole file.
    Limit(Box<LoadError>),
}

#[derive(Debug)]
pub(super) struct Mistake {
    span: Span,
    message: String,
    hint: Option<String>,
}

pub(super) fn mistake(span: &Span, message: impl Into<String>) -> Failure {
    Failure::Mistake(Box::new(Mistake { span: span.clone(), message: message.into(), hint: None }))
}

impl Failure {
    pub(super) fn hint(mut self, hint: impl Into<String>) -> Self {
        if let Self::Mistake(mistake) = &mut self {
            mistake.hint = Some(hint.into());
        }
        self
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
        let Mistake { span, message, hint } = match failure {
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
        self.errors.insert(place, TextError { line: line.number, column, message, hint, source, underline });
        self.errors.truncate(MAX_ERRORS);
        self.found += 1;
        if self.found == GIVE_UP_AT { Err(LoadError::Text(self.clone())) } else { Ok(()) }
    }
}

/// A user's words, fit to stand in a message.
pub(super) fn quote(text: &str) -> String {
    format!("`{}`", shown(text))
}

fn shown(text: &str) -> String {
    clipped(text, CONTEXT).chars().map(printable).collect()
}

fn printable(character: char) -> char {
    if is_invisible(character) { ' ' } else { character }
}
