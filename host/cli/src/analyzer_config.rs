//! What an exercise's config says about reviews.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use greenflag_decisions::Spec;
use greenflag_exercism::LookupError;
use greenflag_grader::Reviewer;
use greenflag_grader::plugins::{Limits, Plugins, Policy, Settings, Treatment, plugin_name};
use greenflag_sdk::ExerciseKind;
use serde::Deserialize;

use crate::plugins::PluginArgs;
use crate::terminal;
use crate::worker::progress::Guard;

/// `custom.analyzer` in an exercise's config.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "an object")]
pub(crate) struct AnalyzerConfig {
    plugins: Vec<String>,
    settings: Settings,
    checks: BTreeMap<String, Treatment>,
    max_comments: Option<usize>,
}

impl AnalyzerConfig {
    pub(crate) fn of(exercise: &greenflag_exercism::Exercise) -> Result<Self, LookupError> {
        Ok(exercise.setting("analyzer")?.unwrap_or_default())
    }
}

/// With the exercise's own plugins and settings. What can't be read is left out, with a warning.
pub(crate) fn reviewer_for(
    exercise: &greenflag_exercism::Exercise,
    mut plugins: Plugins,
    args: Option<&PluginArgs>,
) -> Reviewer {
    let warn = |error: LookupError| terminal::warning(&error.to_string());
    let config = AnalyzerConfig::of(exercise).map_err(warn).unwrap_or_default();
    for file in &config.plugins {
        let name = plugin_name(Path::new(file));
        match exercise.plugin(file, plugins.limits().module_bytes as usize) {
            Ok(_) if args.is_some_and(|args| args.insists_on(&name)) => {}
            Ok(module) => plugins.add_wasm(&name, module),
            Err(error) => warn(error),
        }
    }

    let mut reviewer = Reviewer::new(plugins);
    reviewer.policy = Policy { checks: config.checks, max_comments: config.max_comments };
    reviewer.settings = config.settings;
    reviewer.exercise.kind = match exercise.config() {
        config if config.is_concept() => ExerciseKind::Concept,
        config if config.files.reference_solution().is_some() => ExerciseKind::Practice,
        _ => ExerciseKind::Unknown,
    };
    reviewer
}

/// For a command that takes no plugins of its own, and needs the exercise's only if the spec reads metrics.
pub(crate) fn measurer_for(exercise: &greenflag_exercism::Exercise, spec: &Spec) -> Reviewer {
    if spec.metrics.is_none() {
        return Reviewer::default();
    }
    let reviewer =
        reviewer_for(exercise, Plugins::first_party(Limits::default(), None).guarded_by(Arc::new(Guard)), None);
    reviewer.plugins.compile();
    reviewer
}
