//! What an exercise can set.

use greenflag_sdk::{Exercise, Output};

/// Exercism's exercises whose proper solution is a table of inputs and results.
const LOOKUP_EXERCISES: &[&str] = &[
    "nucleotide-count",
    "protein-translation",
    "resistor-color",
    "resistor-color-duo",
    "resistor-color-trio",
    "rna-transcription",
    "scrabble-score",
];

#[expect(clippy::struct_excessive_bools, reason = "each is a setting of its own")]
pub(crate) struct Settings {
    /// The longest script that is not too long.
    pub(crate) max_statements: u64,
    /// Whether the checks about the stage run.
    pub(crate) stage_checks: bool,
    /// Whether taking time is part of the job.
    pub(crate) about_timing: bool,
    /// Whether stored answers are a proper solution.
    pub(crate) lookup: bool,
    /// Whether the pause before a held key repeats is worth a learner's time.
    pub(crate) smooth_movement: bool,
}

impl Settings {
    /// A setting that can't be used keeps its default, and gets a line in the log.
    pub(crate) fn read(exercise: &Exercise, output: &mut Output) -> Self {
        let mut settings = Self {
            max_statements: 30,
            stage_checks: !exercise.is_ask_and_say,
            about_timing: !exercise.is_ask_and_say,
            lookup: LOOKUP_EXERCISES.contains(&exercise.slug.as_str()),
            smooth_movement: false,
        };
        for (name, value) in exercise.settings.as_object().into_iter().flatten() {
            match (name.as_str(), value.as_u64(), value.as_bool()) {
                ("max_statements", Some(most), _) => settings.max_statements = most,
                ("stage_checks", _, Some(on)) => settings.stage_checks = on,
                ("about_timing", _, Some(on)) => settings.about_timing = on,
                ("lookup", _, Some(on)) => settings.lookup = on,
                ("smooth_movement", _, Some(on)) => settings.smooth_movement = on,
                _ => output.log(format!(
                    "ignored the setting `{name}`: there are `max_statements` (a whole number), and `stage_checks`, \
                     `about_timing`, `lookup` and `smooth_movement` (true or false)"
                )),
            }
        }
        settings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_setting_is_logged_and_the_others_still_count() {
        let json = r#"{"settings": {"max_statements": "many", "lookup": true}}"#;
        let mut output = Output::default();
        let settings = Settings::read(&serde_json::from_str(json).unwrap(), &mut output);
        assert_eq!((settings.max_statements, settings.lookup), (30, true));
        assert!(matches!(&output.log[..], [line] if line.starts_with("ignored the setting `max_statements`")));
    }
}
