//! What the plugins and the spec have to say to a project's author.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use greenflag_decisions::{Options, Spec, evaluate};
use greenflag_exercism::LookupError;
use greenflag_feedback::{Evidence, Scope};
use greenflag_project::Project;
use greenflag_sandbox::{Finding, InputBuilder, Plugins, Policy, Report, Settings, Subject, Treatment, plugin_name};
use greenflag_sdk::{Exercise, ExerciseKind, Purpose};
use serde::Deserialize;

use crate::examiner::Examination;
use crate::limits::Limits;
use crate::plugins::PluginArgs;
use crate::terminal;

/// Reviews any number of projects for one exercise, from any number of threads.
pub(crate) struct Reviewer {
    pub(crate) plugins: Plugins,
    pub(crate) exercise: Exercise,
    pub(crate) policy: Policy,
    pub(crate) settings: Settings,
}

pub(crate) struct Review<'p> {
    pub(crate) subject: Subject<'p>,
    /// The few that a learner is shown, the most important first. [`Finding::markdown`] words them.
    pub(crate) findings: Vec<Finding>,
    pub(crate) tags: BTreeSet<String>,
    /// Everything that each plugin returned.
    pub(crate) reports: Vec<Report>,
}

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

impl Reviewer {
    /// For an exercise of which nothing is known.
    pub(crate) fn new(plugins: Plugins) -> Self {
        Self { plugins, exercise: Exercise::default(), policy: Policy::default(), settings: Settings::new() }
    }

    /// With the exercise's own plugins and settings. What can't be read is left out, with a warning.
    pub(crate) fn for_exercise(
        exercise: &greenflag_exercism::Exercise,
        mut plugins: Plugins,
        args: &PluginArgs,
    ) -> Self {
        let warn = |error: LookupError| terminal::warning(&error.for_maintainer());
        let config = AnalyzerConfig::of(exercise).map_err(warn).unwrap_or_default();
        for file in &config.plugins {
            let name = plugin_name(Path::new(file));
            match exercise.plugin(file, plugins.limits().module_bytes as usize) {
                Ok(_) if args.insists_on(&name) => {}
                Ok(module) => plugins.add_wasm(&name, module),
                Err(error) => warn(error),
            }
        }
        plugins.start_compiling();

        let mut reviewer = Self::new(plugins);
        reviewer.policy = Policy { checks: config.checks, max_comments: config.max_comments };
        reviewer.settings = config.settings;
        reviewer.exercise.kind = match exercise.config() {
            config if config.is_concept() => ExerciseKind::Concept,
            config if config.files.reference_solution().is_some() => ExerciseKind::Practice,
            _ => ExerciseKind::Unknown,
        };
        reviewer
    }

    /// From its blocks alone.
    pub(crate) fn review<'p>(&self, project: &'p Project, deadline: Option<Instant>) -> Review<'p> {
        self.conclude(self.input(project), Vec::new(), deadline)
    }

    /// With what happened in tests whose messages are shown elsewhere.
    pub(crate) fn review_examined<'p>(&self, examination: &Examination<'p>, evidence: &Evidence) -> Review<'p> {
        let Examination { spec, project, report, options, .. } = examination;
        let mut input = self.input(project);
        input.add_trials(spec, report, evidence, &options.limits);
        self.conclude(input, Vec::new(), None)
    }

    /// Runs the tests first. The spec's messages become findings too.
    pub(crate) fn test_and_review<'p>(
        &self,
        project: &'p Project,
        spec: &Spec,
        options: &Options<'_>,
        limits: &Limits,
        deadline: Option<Instant>,
    ) -> Review<'p> {
        let report = evaluate(spec, project, options);
        let evidence = Evidence::gather(spec, project, &report, Scope::Everything, options, &limits.evidence);
        let mut input = self.input(project);
        input.add_trials(spec, &report, &evidence, &options.limits);
        self.conclude(input, report.all_messages().map(Finding::from).collect(), deadline)
    }

    fn input<'p>(&self, project: &'p Project) -> InputBuilder<'p> {
        let mut input = InputBuilder::new(project, Purpose::Feedback);
        input.set_exercise(self.exercise.clone());
        input
    }

    fn conclude<'p>(&self, input: InputBuilder<'p>, messages: Vec<Finding>, deadline: Option<Instant>) -> Review<'p> {
        let mut subject = input.finish();
        let reports = self.plugins.run(&mut subject, &self.settings, deadline);
        let found = reports.iter().flat_map(|report| report.findings.iter().cloned());
        let findings = self.policy.select(messages.into_iter().chain(found), subject.input().all_tests_pass());
        let tags = reports.iter().flat_map(|report| report.tags.iter().cloned()).collect();
        Review { subject, findings, tags, reports }
    }
}
