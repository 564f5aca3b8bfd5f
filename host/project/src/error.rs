//! Why a file is not a usable project.

use crate::TextErrors;

/// Why a file could not be loaded. Each message is a sentence that a learner can read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("The file is empty.")]
    Empty,
    #[error("The file holds only the text \"[Invalid Unicode]\", not a project.")]
    Placeholder,
    #[error("This is a Scratch 1 project (.sb), not a Scratch 3 project.")]
    Scratch1,
    #[error("This is a Scratch 2 project (.sb2), not a Scratch 3 project.")]
    Scratch2,
    #[error("This is a single sprite (.sprite3), not a whole project.")]
    Sprite,
    #[error("The file is rich text (.rtf). Save it as plain text.")]
    RichText,
    #[error("The file is not a Scratch project, nor text that is saved as UTF-8.")]
    UnknownFormat,
    #[error("The project file is damaged and cannot be unpacked ({0}).")]
    DamagedArchive(String),
    #[error("The project file is locked with a password.")]
    Encrypted,
    #[error("The file is a zip archive with no project.json in it, so it is not a Scratch project.")]
    NoProjectJson,
    #[error("The project's project.json is damaged ({0}).")]
    DamagedJson(String),
    #[error("Some blocks of \"{target}\" are joined in a circle, so the project is damaged.")]
    Cycle { target: String },
    #[error("{0}")]
    Text(TextErrors),
    #[error("The project is too big: it has more than {limit} {what}.")]
    TooBig { what: &'static str, limit: usize },
}

impl LoadError {
    /// Refuses a `count` above its `limit`.
    pub(crate) fn check(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count > limit {
            return Err(Self::TooBig { what, limit });
        }
        Ok(())
    }
}
