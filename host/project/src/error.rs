//! Why a file is not a usable project.

use crate::TextErrors;

/// Why a file could not be loaded. It holds no sentences, so that `greenflag_feedback::describe_load_error` can word
/// it in the learner's language.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LoadError {
    Empty,
    /// The file holds only `[Invalid Unicode]`, which Exercism puts in place of a binary file.
    Placeholder,
    Scratch1,
    Scratch2,
    /// The file is a single sprite.
    Sprite,
    RichText,
    UnknownFormat,
    DamagedArchive(ArchiveDamage),
    Encrypted,
    NoProjectJson,
    DamagedJson(JsonDamage),
    /// Blocks of this target are joined in a circle.
    Cycle {
        target: String,
    },
    Text(TextErrors),
    TooBig {
        what: Quantity,
        limit: usize,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ArchiveDamage {
    EndMissing,
    FilesMissing,
    UnknownCompression,
    /// Holds the zip library's own message.
    Other(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JsonDamage {
    NoTargets,
    NoStage,
    UnnamedSprite,
    /// Holds the JSON parser's own message.
    Syntax(String),
}

/// What a project has too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Bytes,
    UnpackedBytes,
    BlockBytes,
    /// Bytes of pictures, blocks and saved values together.
    HeldBytes,
    /// Bytes in one name.
    NameBytes,
    Files,
    JsonValues,
    /// Words and values in a text project.
    TextItems,
    Sprites,
    /// Variables, lists, messages, costumes and sounds together.
    Names,
    SavedItems,
    Blocks,
    /// Blocks inside one another.
    Nesting,
    Slots,
}

impl LoadError {
    /// Refuses a `count` above its `limit`.
    pub(crate) fn check(count: usize, limit: usize, what: Quantity) -> Result<(), Self> {
        if count > limit {
            return Err(Self::TooBig { what, limit });
        }
        Ok(())
    }
}
