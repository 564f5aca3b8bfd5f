//! The small edits that undo children's slips, and their two uses.
//!
//! [`find_mistakes`] looks for an edit after which a failing project passes. [`unnoticed_edits`] looks for edits of a right
//! project that no test notices. Both count their work, so they give the same result everywhere.

mod blocks;
mod diff;
mod edit;
mod edits;
mod mistakes;
mod tested;
mod unnoticed;

pub use diff::Diff;
pub use edit::Slip;
pub use mistakes::{Mistake, find_mistakes};
pub use tested::Tested;
pub use unnoticed::{Example, Strength, Unnoticed, unnoticed_edits};
