//! One learner's submission, while its project is still in memory.

use std::cell::OnceCell;

use greenflag_decisions::{Severity, Spec, Verdict};
use greenflag_feedback::{Evidence, Scope, TestFeedback};
use serde::{Deserialize, Serialize};

use super::NotTested;
use crate::plugins::{Finding, Metrics, Report};
use crate::{GradedProject, Review, Reviewer};

/// Who has handed in what.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// Its place in the class, from 0.
    pub index: usize,
    pub path: String,
    /// The learner's name, or else the path without the folders that the whole class shares.
    pub name: String,
    pub learner: Option<Learner>,
    /// How many projects the learner has handed in, of which this is one.
    pub files: usize,
}

/// Someone whom a learning platform's paths name.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Learner {
    pub name: String,
    pub id: Option<LearnerId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LearnerId {
    /// The participant's number in one assignment.
    Moodle(String),
    Canvas(String),
}

impl LearnerId {
    pub fn text(&self) -> &str {
        let (Self::Moodle(id) | Self::Canvas(id)) = self;
        id
    }
}

pub struct Entry<'a> {
    pub(super) spec: &'a Spec,
    pub(super) label: &'a Label,
    pub(super) graded: Result<&'a GradedProject<'a>, &'a NotTested>,
    pub(super) reviewer: &'a Reviewer,
    scope: Scope,
    /// Looking for mistakes takes longer than the tests, so it is done only for a format that asks, and only once.
    explained: OnceCell<(Evidence, Vec<TestFeedback>)>,
    /// Likewise.
    review: OnceCell<Review<'a>>,
}

impl<'a> Entry<'a> {
    /// `scope` is the widest of those of the formats that it is for.
    pub fn new(
        spec: &'a Spec,
        label: &'a Label,
        graded: Result<&'a GradedProject<'a>, &'a NotTested>,
        reviewer: &'a Reviewer,
        scope: Scope,
    ) -> Self {
        Self { spec, label, graded, reviewer, scope, explained: OnceCell::new(), review: OnceCell::new() }
    }

    /// Nothing if the project was not tested.
    pub(super) fn review(&self) -> Option<&Review<'a>> {
        let graded = self.graded.ok()?;
        Some(self.review.get_or_init(|| match self.scope {
            Scope::Everything => self.reviewer.review_graded(graded, &self.explained(graded).0),
            Scope::FailingTests => self.reviewer.review_briefly(graded),
        }))
    }

    /// What the plugins have returned, if a format has had them run.
    pub fn plugin_reports(&self) -> &[Report] {
        self.review.get().map_or(&[], |review| &review.reports)
    }

    /// A sentence for each that has given nothing.
    pub(super) fn plugin_failures(&self) -> impl Iterator<Item = String> {
        self.plugin_reports().iter().filter(|report| report.failure.is_some()).flat_map(Report::problems)
    }

    pub(super) fn metrics(&self) -> Metrics {
        self.review().map(|review| review.metrics.clone()).unwrap_or_default()
    }

    /// For the terminal, without greenflag's own counts of this and that.
    pub(super) fn main_metrics(&self) -> Metrics {
        let is_added =
            |name: &str| self.review().is_some_and(|it| it.added_reports().any(|it| it.metrics.contains_key(name)));
        self.metrics().into_iter().filter(|(name, metric)| metric.max.is_some() || is_added(name)).collect()
    }

    /// Every finding of the plugins that are not greenflag's own, but for those that the exercise turns off.
    pub(super) fn added_findings(&self) -> Vec<Finding> {
        let found = self.review().into_iter().flat_map(Review::added_reports).flat_map(|report| &report.findings);
        found.filter_map(|finding| self.reviewer.policy.treat(finding.clone())).collect()
    }

    pub(super) fn added_tags(&self) -> Vec<&str> {
        self.review()
            .into_iter()
            .flat_map(Review::added_reports)
            .flat_map(|report| &report.tags)
            .map(String::as_str)
            .collect()
    }

    pub(super) fn explained(&self, graded: &GradedProject<'_>) -> &(Evidence, Vec<TestFeedback>) {
        self.explained.get_or_init(|| {
            let evidence = graded.evidence(self.scope);
            let tests = graded.feedback(&evidence, None);
            (evidence, tests)
        })
    }

    /// Each test that was run and did not pass, after its index.
    pub(super) fn failures(&self) -> impl Iterator<Item = (usize, &TestFeedback)> {
        let failing = self.graded.ok().filter(|graded| graded.report.verdict != Verdict::Pass);
        let tests = failing.into_iter().flat_map(|graded| &self.explained(graded).1);
        tests.enumerate().filter(|(_, test)| test.verdict != Verdict::Pass)
    }

    /// The messages of that severity that the spec has sent, such as one about too many blocks.
    pub(super) fn errors(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let messages = self.graded.into_iter().flat_map(|graded| graded.report.all_messages());
        let errors = messages.filter(|message| message.severity == Severity::Error).map(|message| &*message.text);
        errors.collect::<indexmap::IndexSet<_>>().into_iter()
    }

    /// Nothing if the spec gives none, or it has no mark.
    pub(super) fn points(&self) -> Option<f64> {
        let report = &self.graded.ok().filter(|graded| graded.not_tested().is_none())?.report;
        self.spec.points(report.tests().map(|test| test.verdict == Verdict::Pass))
    }

    /// In a line, why it has no mark, if that is so.
    pub(super) fn reason(&self) -> Option<String> {
        self.graded.map_or_else(|failure| Some(failure.reason.clone()), GradedProject::not_tested)
    }
}

impl Label {
    /// The last step of its path.
    pub fn file(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}
