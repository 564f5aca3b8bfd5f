//! The words after `::`.

use super::error::{Failure, Span, shown};
use super::mistake::Mistake;
use super::suggestions;
use crate::Category;
use crate::text::vocabulary::CATEGORY_MARKS;

/// What the words after `::` say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) category: Option<Category>,
    pub(super) role: Option<Role>,
    pub(super) is_crossed_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A cap that does not end its script.
    Stack,
    /// A block that is written with its opcode.
    Extension,
    /// A custom reporter, which could otherwise be a parameter.
    Call,
    Warp,
    /// A variable or list whose monitor is on the stage.
    Shown,
}

const ROLES: [(&str, Role); 5] = [
    ("stack", Role::Stack),
    ("extension", Role::Extension),
    ("call", Role::Call),
    ("warp", Role::Warp),
    ("shown", Role::Shown),
];

/// A typo in one of these would silently change what the text means.
const DECISIVE: [&str; 7] = ["variables", "list", "custom", "custom-arg", "stack", "warp", "shown"];

impl Marks {
    /// Any other word, such as a colour, a shape or `+`, only tells a renderer how to draw the block.
    pub(super) fn add(&mut self, word: &str, span: &Span) -> Result<(), Failure> {
        if let Some((_, category)) = CATEGORY_MARKS.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(word)) {
            self.category = Some(*category);
        } else if let Some((_, role)) = ROLES.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(word)) {
            self.role = Some(*role);
        } else if word == "-" {
            self.is_crossed_out = true;
        } else if let Some(similar) = suggestions::similar_word(word, DECISIVE) {
            return Err(Mistake::UnknownMark { mark: shown(word), similar }.at(span));
        }
        Ok(())
    }
}
