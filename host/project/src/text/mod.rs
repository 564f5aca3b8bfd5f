//! Scratchblocks text, as `docs/text-format.md` describes it.

mod escape;
mod read;
mod tokens;
mod vocabulary;
mod write;

pub use read::{Alternatives, Mistake, Outline, SettingType, Suggestion, TextError, TextErrors};
pub(crate) use read::{read, read_pattern};
pub(crate) use tokens::{folded, is_color, is_number};
pub use write::Loss;
pub(crate) use write::{for_each_block, print_targets, spell_out};

pub(crate) const STAGE: &str = "Stage";
/// The comment on a `define` line that sets [`crate::Definition::warp`].
const WARP_COMMENT: &str = "run without screen refresh";
