//! Where a spec and the options for its tests come from: arguments, files and an exercise's config.

use std::num::NonZeroUsize;
use std::path::Path;
use std::thread;

use anyhow::{Context, anyhow};
use greenflag_decisions::{AllowedServer, LimitChanges, Options, Spec};
use greenflag_exercism::{Exercise, LookupError};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::engine::EngineArgs;
use crate::limits::Limits;
use crate::worker::{link, progress};
use crate::{files, terminal};

/// What the operator, and only the operator, decides about a spec's evaluation.
#[derive(clap::Args)]
#[command(next_help_heading = "Testing")]
pub(crate) struct TestOptionArgs {
    /// Give the spec a `my` parameter. A JSON value is read as one, and anything else is text
    #[arg(long = "param", value_name = "KEY=VALUE", value_parser = parse_param)]
    params: Vec<(String, Value)>,
    /// Let the spec's `network` nodes reach this address and the paths below it. By default they reach nothing
    #[arg(long = "allow-server", value_name = "URL")]
    pub(crate) allowed_servers: Vec<AllowedServer>,
    #[command(flatten)]
    engine: EngineArgs,
}

impl TestOptionArgs {
    /// The arguments, laid over an exercise's settings.
    pub(crate) fn options(&self, settings: ExerciseSettings, limits: &Limits) -> Options<'static> {
        let mut options = settings.options(limits);
        options.params.extend(self.params.iter().cloned());
        Options { allowed_servers: self.allowed_servers.clone(), engine: self.engine.engine(), ..options }
    }
}

/// What an exercise's `custom` says about its tests. The default is for a spec without an exercise.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct ExerciseSettings {
    limits: LimitChanges,
    params: Map<String, Value>,
}

impl ExerciseSettings {
    pub(crate) fn of(exercise: &Exercise) -> Result<Self, LookupError> {
        Ok(Self { limits: exercise.setting("limits")?.unwrap_or_default(), params: exercise.params()? })
    }

    /// Of the exercise whose tests the spec is.
    pub(crate) fn of_spec(spec: &Path, limits: &Limits) -> anyhow::Result<Self> {
        Ok(exercise_of(spec, limits)?.as_ref().map(Self::of).transpose()?.unwrap_or_default())
    }

    /// For tests in a worker. It must not be confined yet, since counting the cores reads files.
    pub(crate) fn options(self, limits: &Limits) -> Options<'static> {
        Options {
            limits: limits.spec.with(&self.limits),
            params: self.params,
            network: &link::SupervisorsNetwork,
            today: || link::now().date(),
            interrupt: Some(&progress::INTERRUPT),
            on_verdict: &progress::note_verdict,
            cores: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            ..Options::default()
        }
    }
}

/// The exercise whose tests the spec is, so that its `custom` settings apply as they do on Exercism.
pub(crate) fn exercise_of(spec: &Path, limits: &Limits) -> anyhow::Result<Option<Exercise>> {
    let beside = files::folder_of(spec);
    let exercise = Exercise::open(beside, &limits.exercism);
    let exercise = exercise.with_context(|| format!("cannot use the exercise in {}", beside.display()))?;
    let lists_it = |exercise: &Exercise, folder: &Path| {
        exercise.config().files.test.first().is_some_and(|tests| files::is_same(spec, &folder.join(tests)))
    };
    if lists_it(&exercise, beside) {
        return Ok(Some(exercise));
    }
    // For a spec such as `.meta/spec.json`.
    let above = beside.join("..");
    Ok(Exercise::open(&above, &limits.exercism).ok().filter(|exercise| lists_it(exercise, &above)))
}

/// A line for each key of `custom.limits` that would change nothing, whatever its value.
pub(crate) fn unknown_limits(exercise: &Exercise) -> impl Iterator<Item = String> {
    let limits: Map<_, _> = exercise.setting("limits").ok().flatten().unwrap_or_default();
    let is_unknown = |key: &String| LimitChanges::deserialize(json!({key: 1})).ok() == Some(LimitChanges::default());
    let unknown = limits.into_iter().map(|(key, _)| key).filter(is_unknown);
    unknown.map(|key| format!("custom.limits has no key {key:?}, so it is ignored"))
}

/// Reads a spec, and warns of the keys in it that are ignored.
pub(crate) fn load_spec(path: &Path, limits: &Limits) -> anyhow::Result<Spec> {
    parse_spec(path, &files::read(path, limits.spec.file_bytes)?, limits)
}

pub(crate) fn parse_spec(path: &Path, bytes: &[u8], limits: &Limits) -> anyhow::Result<Spec> {
    let spec = Spec::parse(bytes, &limits.spec).with_context(|| format!("cannot use the spec {}", path.display()))?;
    for warning in &spec.warnings {
        terminal::warning(&format!("{}: {warning}", path.display()));
    }
    Ok(spec)
}

fn parse_param(argument: &str) -> anyhow::Result<(String, Value)> {
    let (key, text) = argument.split_once('=').ok_or_else(|| anyhow!("write KEY=VALUE, such as year=7"))?;
    // A number that would print differently, such as the version 1.10, is better off as text.
    let json = serde_json::from_str(text).ok().filter(|value: &Value| match value.as_f64() {
        Some(number) => greenflag_project::number_to_text(number) == text,
        None => !value.is_null(),
    });
    Ok((key.to_owned(), json.unwrap_or_else(|| text.into())))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn a_param_is_json_or_else_text() {
        let value = |text: &str| super::parse_param(&format!("key={text}")).unwrap().1;
        assert_eq!(["7", "[1]", "\"7\""].map(value), [json!(7), json!([1]), json!("7")]);
        for text in ["", "a=b", "007", "1.10", "null"] {
            assert_eq!(value(text), json!(text));
        }
    }
}
