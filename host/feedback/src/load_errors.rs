//! Explains why a project or a spec could not be loaded.

use greenflag_decisions::SpecError;
use greenflag_project::{ArchiveDamage, JsonDamage, LoadError, Quantity};

use crate::catalogue::Catalogue;
use crate::messages::{TooMany, message};
use crate::phrase::Phrase;
use crate::{harmless_lines, show, text_mistakes};

/// Why a file is no project.
pub fn describe_load_error(error: &LoadError) -> String {
    harmless_lines(&Catalogue::english().render(&reason(error))).into_owned()
}

/// Why the file of that name is no project, and what to do about it.
pub fn diagnose_project(file: &str, error: &LoadError) -> String {
    let advice = match error {
        LoadError::Scratch1 | LoadError::Scratch2 => Some(message!(AdviceConvertOldProject)),
        LoadError::Sprite => Some(message!(AdviceSaveWholeProject)),
        LoadError::Placeholder => Some(message!(AdviceReplacePlaceholder)),
        LoadError::TooBig { .. } => Some(message!(AdviceShrinkProject)),
        LoadError::Text(_) | LoadError::RichText => None,
        _ => Some(message!(AdviceSaveAgain)),
    };
    let problem = message!(ProjectNotLoaded { file: show::quoted(file), reason: reason(error) });
    let text = Catalogue::english().render(&Phrase::paragraphs([problem].into_iter().chain(advice)));
    harmless_lines(text.trim_end()).into_owned()
}

/// Tells a learner that the spec is invalid, with the details that its author needs.
pub fn diagnose_spec(error: &SpecError) -> String {
    Catalogue::english().render(&message!(SpecNotLoaded { reason: &*harmless_lines(&error.to_string()) }))
}

fn reason(error: &LoadError) -> Phrase {
    match error {
        LoadError::Empty => message!(FileIsEmpty),
        LoadError::Placeholder => message!(FileIsPlaceholder),
        LoadError::Scratch1 => message!(FileIsScratch1),
        LoadError::Scratch2 => message!(FileIsScratch2),
        LoadError::Sprite => message!(FileIsSprite),
        LoadError::RichText => message!(FileIsRichText),
        LoadError::UnknownFormat => message!(FileHasUnknownFormat),
        LoadError::Encrypted => message!(FileIsEncrypted),
        LoadError::NoProjectJson => message!(FileHasNoProjectJson),
        LoadError::DamagedArchive(damage) => {
            let cause = match damage {
                ArchiveDamage::EndMissing => message!(CauseEndMissing),
                ArchiveDamage::FilesMissing => message!(CauseFilesMissing),
                ArchiveDamage::UnknownCompression => message!(CauseUnknownCompression),
                ArchiveDamage::Other(cause) => show::plain(cause),
            };
            message!(ArchiveIsDamaged { cause })
        }
        LoadError::DamagedJson(damage) => {
            let cause = match damage {
                JsonDamage::NoTargets => message!(CauseNoTargets),
                JsonDamage::NoStage => message!(CauseNoStage),
                JsonDamage::UnnamedSprite => message!(CauseUnnamedSprite),
                JsonDamage::Syntax(cause) => show::plain(cause),
            };
            message!(JsonIsDamaged { cause })
        }
        LoadError::Cycle { target } => message!(BlocksInCircle { sprite: show::quoted(target) }),
        LoadError::Text(errors) => text_mistakes::describe(errors),
        LoadError::TooBig { what, limit } => message!(ProjectIsTooBig { too_many: too_many(*what), limit: *limit }),
    }
}

fn too_many(quantity: Quantity) -> TooMany {
    match quantity {
        Quantity::Bytes => TooMany::Bytes,
        Quantity::UnpackedBytes => TooMany::UnpackedBytes,
        Quantity::BlockBytes => TooMany::BlockBytes,
        Quantity::HeldBytes => TooMany::HeldBytes,
        Quantity::NameBytes => TooMany::NameBytes,
        Quantity::Files => TooMany::Files,
        Quantity::JsonValues => TooMany::JsonValues,
        Quantity::TextItems => TooMany::TextItems,
        Quantity::Sprites => TooMany::Sprites,
        Quantity::Names => TooMany::Names,
        Quantity::SavedItems => TooMany::SavedItems,
        Quantity::Blocks => TooMany::Blocks,
        Quantity::Nesting => TooMany::Nesting,
        Quantity::Slots => TooMany::Slots,
    }
}
