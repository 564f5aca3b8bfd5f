//! What is kept in memory of a whole class: a few bytes for each submission.

use std::cmp::Reverse;
use std::io;

use greenflag_decisions::{Spec, Verdict};
use greenflag_feedback::harmless;
use greenflag_project::truncate_chars;
use serde::{Deserialize, Serialize};

use super::{Entry, Mark, flags};

const REASON_LETTERS: usize = 300;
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
    pub(super) path: String,
    pub(super) name: String,
    /// One for each test, or none at all.
    pub(super) verdicts: Vec<Option<Mark>>,
    pub(super) points: Option<f64>,
    /// A line on why it has no mark.
    pub(super) reason: Option<String>,
    /// In a line.
    pub(super) flags: String,
    /// Its place in the class, which a stopped run leaves gaps in.
    pub(super) index: usize,
}

pub(super) struct Hardest<'a> {
    /// From 1.
    pub(super) number: usize,
    pub(super) name: &'a str,
    pub(super) failures: usize,
}

impl Sheet<'_> {
    pub(super) fn piece(&self, row: &Row) -> io::Result<Vec<u8>> {
        (self.pieces)(row.index)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.rows.iter().filter(|row| row.verdict() == verdict).count()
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
    pub fn new(entry: &Entry<'_>) -> Self {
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
        let reason = entry.reason().map(|reason| {
            // Indented lines quote and underline a mistake, which makes no sense run together.
            let sentences = reason.lines().filter(|line| !line.starts_with(' '));
            let line = sentences.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
            harmless(&truncate_chars(&line, REASON_LETTERS)).into_owned()
        });
        let flags = flags::line(entry);
        Self {
            path: entry.path.to_owned(),
            name: entry.name.to_owned(),
            verdicts,
            points: entry.points(),
            reason,
            flags,
            index: entry.number - 1,
        }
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
