//! What is kept in memory of a whole class: a little for each learner.

use std::cmp::Reverse;
use std::io;

use greenflag_decisions::{Spec, Verdict};
use greenflag_feedback::harmless;
use greenflag_project::truncate_chars;
use serde::{Deserialize, Serialize};

use super::causes::Cause;
use super::similarity::Sketch;
use super::{Entry, Format, Label, Mark, flags};

const REASON_LETTERS: usize = 300;
const ERRORS: usize = 10;
const HARDEST_TESTS: usize = 5;

pub struct Sheet<'a> {
    pub spec: &'a Spec,
    /// The names of the spec's tests.
    pub tests: Vec<String>,
    pub rows: Vec<Row>,
    /// Files that are not submissions.
    pub left_out: &'a [String],
    /// Gives back the piece that the format made for the row with this index. The pieces of a large class need not
    /// fit in memory.
    pub pieces: &'a dyn Fn(usize) -> io::Result<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub(super) label: Label,
    /// One for each test, or none at all.
    pub(super) verdicts: Vec<Option<Mark>>,
    pub(super) points: Option<f64>,
    /// A line on why it has no mark.
    pub(super) reason: Option<String>,
    /// In a line.
    pub(super) flags: String,
    /// The spec's error messages and the plugins' failures, in a line.
    pub(super) errors: String,
    pub(super) causes: Vec<Cause>,
    pub(super) sketch: Option<Sketch>,
}

pub(super) struct Hardest<'a> {
    /// From 1.
    pub(super) number: usize,
    pub(super) name: &'a str,
    pub(super) failures: usize,
}

impl Sheet<'_> {
    pub(super) fn piece(&self, row: &Row) -> io::Result<Vec<u8>> {
        (self.pieces)(row.label.index)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows.iter().filter(|row| row.verdict() == verdict).count()
    }

    /// What a [`Row::score`] is out of.
    pub(super) fn top_score(&self) -> f64 {
        self.spec.total_points().unwrap_or(self.tests.len() as f64)
    }

    /// Whether a platform's paths name some of them.
    pub(super) fn has_learners(&self) -> bool {
        self.rows.iter().any(|row| row.label.learner.is_some())
    }

    pub(super) fn has_unreached_tests(&self) -> bool {
        self.rows.iter().any(|row| row.verdicts.contains(&Some(Mark::NotReached)))
    }

    /// The few tests that most learners failed. Submissions that could not be tested don't count.
    pub(super) fn hardest(&self) -> Vec<Hardest<'_>> {
        let mut tests: Vec<_> =
            (1..).zip(&self.tests).map(|(number, name)| Hardest { number, name, failures: 0 }).collect();
        for row in self.rows.iter().filter(|row| row.reason.is_none()) {
            for (test, verdict) in tests.iter_mut().zip(&row.verdicts) {
                test.failures += usize::from(*verdict != Some(Mark::Pass));
            }
        }
        tests.retain(|test| test.failures > 0);
        tests.sort_by_key(|test| Reverse(test.failures));
        tests.truncate(HARDEST_TESTS);
        tests
    }
}

impl Row {
    /// It follows the format's piece, for which the plugins are run.
    pub fn new(entry: &Entry<'_>, format: &dyn Format) -> Self {
        let verdicts = match entry.graded {
            Ok(graded) => graded
                .report
                .tests()
                .map(|test| test.enforced_cut().is_none().then(|| Mark::new(test.verdict, test.is_unreached())))
                .collect(),
            Err(failure) if failure.verdicts.is_empty() => Vec::new(),
            Err(failure) => (0..entry.spec.tests().count())
                .map(|index| failure.verdicts.get(&index).copied().map(Mark::from))
                .collect(),
        };
        let mut row = Self {
            label: entry.label.clone(),
            verdicts,
            points: entry.points(),
            reason: entry.reason().as_deref().map(in_a_line),
            flags: flags::line(entry),
            errors: in_a_line(
                &entry
                    .errors()
                    .take(ERRORS)
                    .map(str::to_owned)
                    .chain(entry.plugin_failures())
                    .collect::<Vec<_>>()
                    .join("\n"),
            ),
            causes: Vec::new(),
            sketch: None,
        };
        format.add_to_row(entry, &mut row);
        row
    }

    pub fn label(&self) -> &Label {
        &self.label
    }

    /// Of a learner's several files, one that could be tested goes first, then points count, and then tests.
    pub fn is_better_than(&self, other: &Self) -> bool {
        let merit = |row: &Self| (row.reason.is_none(), row.points, row.passed());
        merit(self) > merit(other)
    }

    /// Its points, or the tests that it has passed if the spec gives none. Nothing if it has no mark.
    pub(super) fn score(&self) -> Option<f64> {
        self.reason.is_none().then(|| self.points.unwrap_or(self.passed() as f64))
    }

    /// `Error` only if it was not tested, or not to the end.
    pub(super) fn verdict(&self) -> Verdict {
        match self.reason {
            None if self.passed() == self.verdicts.len() => Verdict::Pass,
            None => Verdict::Fail,
            Some(_) => Verdict::Error,
        }
    }

    pub(super) fn passed(&self) -> usize {
        self.verdicts.iter().flatten().filter(|verdict| **verdict == Mark::Pass).count()
    }
}

pub(super) fn in_a_line(text: &str) -> String {
    // Indented lines quote and underline a mistake, which makes no sense run together.
    let sentences = text.lines().enumerate().filter(|(index, line)| *index == 0 || !line.starts_with(' '));
    let line = sentences.flat_map(|(_, line)| line.split_whitespace()).collect::<Vec<_>>().join(" ");
    harmless(&truncate_chars(&line, REASON_LETTERS)).into_owned()
}
