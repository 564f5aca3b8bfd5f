//! Scratchblocks text, as `docs/text-format.md` describes it.

mod escape;
mod read;
mod tokens;
mod vocabulary;
mod write;

pub(crate) use read::read;
pub use read::{Alternatives, Mistake, Outline, SettingType, Suggestion, TextError, TextErrors};
pub(crate) use tokens::is_color;
pub use write::Loss;

const STAGE: &str = "Stage";
/// The comment on a `define` line that sets [`crate::Definition::warp`].
const WARP_COMMENT: &str = "run without screen refresh";
