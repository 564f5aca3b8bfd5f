//! What the plugins and the spec have to say to a project's author.

use std::collections::BTreeSet;
use std::time::Instant;

use greenflag_project::Project;
use greenflag_sandbox::{Finding, InputBuilder, Plugins, Policy, Report, Settings, Subject};
use greenflag_sdk::{Exercise, Purpose};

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

impl Reviewer {
    /// For an exercise of which nothing is known.
    pub(crate) fn new(plugins: Plugins) -> Self {
        Self { plugins, exercise: Exercise::default(), policy: Policy::default(), settings: Settings::new() }
    }

    pub(crate) fn review<'p>(&self, project: &'p Project, deadline: Option<Instant>) -> Review<'p> {
        let mut input = InputBuilder::new(project, Purpose::Feedback);
        input.set_exercise(self.exercise.clone());
        let mut subject = input.finish();
        let reports = self.plugins.run(&mut subject, &self.settings, deadline);
        let findings = self.policy.select(reports.iter().flat_map(|report| report.findings.iter().cloned()));
        let tags = reports.iter().flat_map(|report| report.tags.iter().cloned()).collect();
        Review { subject, findings, tags, reports }
    }
}
