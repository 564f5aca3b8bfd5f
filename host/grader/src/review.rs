//! What the plugins and the spec have to say to a project's author.

use std::collections::BTreeSet;

use greenflag_decisions::{Options, Spec};
use greenflag_feedback::{Evidence, Scope, notices};
use greenflag_project::Project;
use greenflag_sdk::{Exercise, Kind, Purpose};

use crate::GradedProject;
use crate::plugins::{
    COMMENTS, Finding, InputBuilder, Metrics, Plugins, Policy, Report, Settings, Subject, is_first_party, metric,
};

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
    pub metrics: Metrics,
    /// Everything that each plugin returned.
    pub reports: Vec<Report>,
}

impl Review<'_> {
    /// Those of the plugins that are not greenflag's own.
    pub(crate) fn added_reports(&self) -> impl Iterator<Item = &Report> {
        self.reports.iter().filter(|report| !is_first_party(&report.plugin))
    }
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
        self.conclude(self.input(project), None, Vec::new())
    }

    /// From its blocks alone, for someone who wants every finding.
    pub fn lint<'p>(&self, project: &'p Project) -> Review<'p> {
        let mut review = self.conclude(InputBuilder::new(project, Purpose::Lint), None, Vec::new());
        review.findings = review.reports.iter_mut().flat_map(|report| std::mem::take(&mut report.findings)).collect();
        review.findings.sort_by_key(Finding::kind);
        review
    }

    /// All that greenflag's own comments find fault with under [`Self::lint`].
    pub(crate) fn own_faults(&self, project: &Project) -> Vec<Finding> {
        let reports =
            self.plugins.run_some(|name| name == COMMENTS, &mut Subject::new(project, Purpose::Lint), &self.settings);
        reports.into_iter().flat_map(|report| report.findings).filter(|it| it.kind() != Kind::Celebratory).collect()
    }

    /// Gives the options the project's metrics, if the spec reads any. An error says which one no plugin has given.
    pub fn measure<'a>(&self, spec: &Spec, project: &Project, mut options: Options<'a>) -> Result<Options<'a>, String> {
        let Some(names) = &spec.metrics else { return Ok(options) };
        let Review { metrics, reports, .. } = self.conclude(self.input(project), Some(COMMENTS), Vec::new());
        if let Some(name) = names.iter().find(|name| !metrics.contains_key(*name)) {
            return Err(notices::missing_metric(name, reports.iter().flat_map(Report::problems).next().as_deref()));
        }
        options.metrics = metrics.into_iter().map(|(name, metric)| (name, metric.value)).collect();
        Ok(options)
    }

    /// Without greenflag's own comments. They alone of its plugins need the tests to be run again.
    pub(crate) fn review_briefly<'p>(&self, graded: &GradedProject<'p>) -> Review<'p> {
        let input = if self.plugins.are_all_first_party() {
            self.input(graded.project)
        } else {
            self.graded_input(graded, &graded.evidence(Scope::Everything))
        };
        self.conclude(input, Some(COMMENTS), Vec::new())
    }

    /// With what happened in tests whose messages are shown elsewhere.
    pub fn review_graded<'p>(&self, graded: &GradedProject<'p>, evidence: &Evidence) -> Review<'p> {
        self.conclude(self.graded_input(graded, evidence), None, Vec::new())
    }

    /// Like [`Self::review_graded`], with the spec's messages as findings too.
    pub fn review_with_messages<'p>(&self, graded: &GradedProject<'p>) -> Review<'p> {
        let input = self.graded_input(graded, &graded.evidence(Scope::Everything));
        self.conclude(input, None, graded.report.all_messages().map(Finding::from).collect())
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

    fn conclude<'p>(&self, input: InputBuilder<'p>, skipped: Option<&str>, messages: Vec<Finding>) -> Review<'p> {
        let mut subject = input.finish();
        let reports = self.plugins.run_some(|name| Some(name) != skipped, &mut subject, &self.settings);
        let found = reports.iter().flat_map(|report| report.findings.iter().cloned());
        let findings = self.policy.select(messages.into_iter().chain(found), subject.input().all_tests_pass());
        let tags = reports.iter().flat_map(|report| report.tags.iter().cloned()).collect();
        Review { subject, findings, tags, metrics: metric::merged(&reports), reports }
    }
}
