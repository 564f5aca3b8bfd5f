//! Where the `.sb3` is that a learner opens in the Scratch editor.
//!
//! A learner's download has nothing from `.meta/`, and an `.sb3` beside the stub would be tested in place of their
//! text. So it has a folder of its own, in which no solution is looked for.

pub(crate) const FOLDER: &str = "starter";

/// From the exercise's folder.
pub fn path(slug: &str) -> String {
    format!("{FOLDER}/{slug}.sb3")
}
