//! What to say when there is nothing to test.

use greenflag_decisions::SpecError;
use greenflag_project::LoadError;

use crate::words::{self, harmless_lines};

const SAVE_AGAIN: &str =
    "Open your project in Scratch, choose File > Save to your computer, and hand in that .sb3 file.";

/// Why the file of that name is no project, and what to do about it.
pub fn diagnose_project(file: &str, error: &LoadError) -> String {
    let advice = match error {
        LoadError::Scratch1 | LoadError::Scratch2 => {
            "Scratch 3 can turn it into one. Open it there with File > Load from your computer, \
             then choose File > Save to your computer, and hand in the new .sb3 file."
        }
        LoadError::Sprite => {
            "The tests need the stage too. In Scratch, choose File > Save to your computer, and hand in that .sb3 file."
        }
        LoadError::Placeholder => {
            "Exercism puts that text in place of an .sb3 file when you download it or open it in the online editor. \
             Save your project from Scratch again with File > Save to your computer, \
             and send that file with \"exercism submit\"."
        }
        LoadError::TooBig { .. } => {
            "Delete the sprites, costumes, sounds and blocks that you don't need, and try again."
        }
        LoadError::Text(_) | LoadError::RichText => "",
        _ => SAVE_AGAIN,
    };
    let message = format!("{} could not be tested. {}\n\n{advice}", words::quoted(file), error);
    harmless_lines(message.trim_end()).into_owned()
}

/// For a learner who meets an invalid spec, with what its author needs to know.
pub fn diagnose_spec(error: &SpecError) -> String {
    format!(
        "The tests of this exercise have a mistake in them, which is not your fault. \
         Please show this to the person who made the exercise:\n\n{}",
        harmless_lines(&error.to_string())
    )
}
