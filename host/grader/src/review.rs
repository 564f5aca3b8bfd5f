//! What the plugins and the spec have to say to a project's author.

use std::collections::BTreeSet;

use greenflag_feedback::{Evidence, Scope};
use greenflag_project::Project;
use greenflag_sdk::{Exercise, Purpose};

use crate::GradedProject;
use crate::plugins::{Finding, InputBuilder, Plugins, Policy, Report, Settings, Subject};

/// Reviews any number of projects for one exercise, from any number of threads.
pub struct Reviewer {
    pub plugins: Plugins,
    pub exercise: Exercise,
    pub policy: Policy,
    pub settings: Settings,
}

pub struct Review<'p> {
    pub subject: Subject<'p>,
    /// The few that a learner is shown, the most important first. [`Finding::markdown`] words them.
    pub findings: Vec<Finding>,
    pub tags: BTreeSet<String>,
    /// Everything that each plugin returned.
    pub reports: Vec<Report>,
}

impl Default for Reviewer {
    /// With the first-party plugins.
    fn default() -> Self {
        Self::new(Plugins::first_party(greenflag_sandbox::Limits::default(), None))
    }
}

impl Reviewer {
    /// For an exercise of which nothing is known.
    pub fn new(plugins: Plugins) -> Self {
        Self { plugins, exercise: Exercise::default(), policy: Policy::default(), settings: Settings::new() }
    }

    /// From its blocks alone.
    pub fn review<'p>(&self, project: &'p Project) -> Review<'p> {
        self.conclude(self.input(project), Vec::new())
    }

    /// With what happened in tests whose messages are shown elsewhere.
    pub fn review_graded<'p>(&self, graded: &GradedProject<'p>, evidence: &Evidence) -> Review<'p> {
        self.conclude(self.graded_input(graded, evidence), Vec::new())
    }

    /// Like [`Self::review_graded`], with the spec's messages as findings too.
    pub fn review_with_messages<'p>(&self, graded: &GradedProject<'p>) -> Review<'p> {
        let input = self.graded_input(graded, &graded.evidence(Scope::Everything));
        self.conclude(input, graded.report.all_messages().map(Finding::from).collect())
    }

    fn graded_input<'p>(&self, graded: &GradedProject<'p>, evidence: &Evidence) -> InputBuilder<'p> {
        let mut input = self.input(graded.project);
        input.add_test_runs(graded.spec, &graded.report, evidence, &graded.options.limits);
        input
    }

    fn input<'p>(&self, project: &'p Project) -> InputBuilder<'p> {
        let mut input = InputBuilder::new(project, Purpose::Feedback);
        input.set_exercise(self.exercise.clone());
        input
    }

    fn conclude<'p>(&self, input: InputBuilder<'p>, messages: Vec<Finding>) -> Review<'p> {
        let mut subject = input.finish();
        let reports = self.plugins.run(&mut subject, &self.settings);
        let found = reports.iter().flat_map(|report| report.findings.iter().cloned());
        let findings = self.policy.select(messages.into_iter().chain(found), subject.input().all_tests_pass());
        let tags = reports.iter().flat_map(|report| report.tags.iter().cloned()).collect();
        Review { subject, findings, tags, reports }
    }
}
