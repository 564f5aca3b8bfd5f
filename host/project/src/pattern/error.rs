//! Why a text is not a pattern, in one line for the author of a spec.

use std::fmt;

use crate::{Alternatives, LoadError, Mistake, Outline, Quantity, Suggestion, TextError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PatternError {
    /// The first mistake in its blocks.
    Mistake(Box<TextError>),
    /// A line such as `//Sprite: Cat`, which only a project can have.
    Directive {
        line: usize,
    },
    NoBlocks,
    TooBig {
        what: Quantity,
        limit: usize,
    },
}

/// The reader of text fails only with mistakes and limits.
impl From<LoadError> for PatternError {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Text(found) => {
                found.errors.into_iter().next().map_or(Self::NoBlocks, |it| Self::Mistake(it.into()))
            }
            LoadError::TooBig { what, limit } => Self::TooBig { what, limit },
            _ => Self::NoBlocks,
        }
    }
}

impl std::error::Error for PatternError {}

impl fmt::Display for PatternError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistake(error) => write!(f, "line {}: {}", error.line, reason(error)),
            Self::Directive { line } => write!(f, "line {line}: a pattern holds only blocks, so remove this directive"),
            Self::NoBlocks => f.write_str("the pattern has no block"),
            Self::TooBig { what, limit } => {
                let unit = match what {
                    Quantity::Blocks => "blocks",
                    Quantity::Nesting => "blocks inside one another",
                    _ => "bytes",
                };
                write!(f, "the pattern has more than {limit} {unit}")
            }
        }
    }
}

fn reason(error: &TextError) -> String {
    match &error.mistake {
        Mistake::StrayBracket(bracket) => format!("a `{bracket}` closes nothing"),
        Mistake::UnclosedSquareBracket => "a `[` has no `]`".into(),
        Mistake::UnclosedRoundBracket => "a `(` has no `)`".into(),
        Mistake::UnclosedPointedBracket => "a `<` has no `>`".into(),
        Mistake::IncompleteComparison => "a comparison needs a slot on each side, as in `<(...) < (5)>`".into(),
        Mistake::NoSuchComparison { operator, replacement } => {
            format!("Scratch has no `{operator}`: write `{replacement}`")
        }
        Mistake::UnknownMark { mark, similar } => format!("`{mark}` is no mark: did you mean `{similar}`?"),
        Mistake::WrongShape { written, right } => match right {
            Outline::Line => format!("`{written}` belongs on a line of its own, without brackets"),
            Outline::Round => format!("`{written}` needs round brackets"),
            Outline::Pointed => format!("`{written}` needs pointed brackets"),
        },
        Mistake::UnknownBlock { written, suggestion, .. } => match suggestion {
            Some(Suggestion::Similar(right) | Suggestion::TooFewSlots(right) | Suggestion::TooManySlots(right)) => {
                format!("`{written}` is no block: did you mean `{right}`? A custom block needs `:: custom`")
            }
            Some(Suggestion::Operator(right)) => format!("`{written}` is no block: did you mean `{right}`?"),
            _ => format!("`{written}` is no block. A custom block needs `:: custom`"),
        },
        Mistake::MenuNeeded { choice } => format!("this slot is a menu: write `{choice}`"),
        Mistake::NoMenu { as_variable, as_text } => {
            format!("this slot has no menu: write `{as_variable}` or `{as_text}`")
        }
        Mistake::NotInMenu { typed, alternatives } => match alternatives {
            Alternatives::Similar(similar) => format!("the menu has no `{typed}`: did you mean `{similar}`?"),
            Alternatives::All(choices) => format!("the menu has no `{typed}`, only {}", choices.join(", ")),
        },
        Mistake::ElseIf => "`else if` must be an `else` with an `if` on the next line".into(),
        Mistake::ElseWithoutIf { .. } => "this `else` has no `if`".into(),
        Mistake::EndWithoutBlock => "this `end` closes nothing".into(),
        Mistake::MissingEnd(word) => format!("this `{word}` has no `end`"),
        Mistake::ValueAsStep => "a reporter or condition must be in a slot, or alone between blank lines".into(),
        _ => format!("`{}` cannot be read as a block", error.source),
    }
}
