//! Explains why a project or a spec could not be loaded.

use greenflag_decisions::SpecError;
use greenflag_project::LoadError;

use crate::catalogue::Catalogue;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::{harmless_lines, show};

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
    let problem = message!(ProjectNotLoaded { file: show::quoted(file), reason: error.to_string() });
    let text = Catalogue::english().render(&Phrase::joined([problem].into_iter().chain(advice), "\n\n".into()));
    harmless_lines(text.trim_end()).into_owned()
}

/// Tells a learner that the spec is invalid, with the details that its author needs.
pub fn diagnose_spec(error: &SpecError) -> String {
    Catalogue::english().render(&message!(SpecNotLoaded { reason: &*harmless_lines(&error.to_string()) }))
}
