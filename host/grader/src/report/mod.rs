//! The reports on a project or a class. A [`Format`] makes a piece for each submission, on any thread and in any order, and then
//! puts the document together from the [`Sheet`].

mod causes;
mod csv;
mod entry;
pub mod findings;
mod flags;
mod gradebook;
mod html;
mod json;
pub mod lint;
mod mark;
mod messages;
pub mod metrics;
mod right_to_left;
mod sheet;
mod similarity;
mod spread;
mod spreadsheet;
pub mod styles;
mod table;
mod text;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use csv::Csv;
pub use entry::{Entry, Label, Learner, LearnerId};
pub use gradebook::{Gradebook, GradebookColumns, GradebookError, WrittenFeedback};
use greenflag_decisions::{Spec, Verdict};
use greenflag_feedback::{Scope, Stoppage, TestFeedback, lost_failure, outline};
pub use html::{Html, References};
pub use json::Json;
use mark::{Mark, NOT_TESTED_SIGN};
pub use sheet::{Row, Sheet};
pub use spreadsheet::Dialect;
pub use table::Table;
pub use text::Text;

/// Of what a project thought in one test.
const OUTPUT_LETTERS: usize = 500;

pub trait Format: Sync {
    /// The tests that it wants evidence of.
    fn scope(&self) -> Scope {
        Scope::FailingTests
    }

    /// Adds what it compares across the class.
    fn add_to_row(&self, _: &Entry<'_>, _: &mut Row) {}

    /// What it needs of a submission beyond its [`Row`].
    fn piece(&self, _: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        sheet.rows.iter().try_for_each(|row| out.write_all(&sheet.piece(row)?))
    }
}

/// Why a submission has no report: it could not be loaded, or the host had to stop.
pub struct NotTested {
    /// For a row of a table.
    pub reason: String,
    /// For the learner: the reason, and what to do about it.
    pub explanation: String,
    /// Those of the main tests that had finished, by their index.
    pub verdicts: BTreeMap<usize, Verdict>,
}

impl NotTested {
    pub fn unloaded(reason: String, explanation: String) -> Self {
        Self { reason, explanation, verdicts: BTreeMap::new() }
    }

    pub fn stopped(stoppage: &Stoppage, verdicts: BTreeMap<usize, Verdict>) -> Self {
        Self { reason: stoppage.as_not_tested(), explanation: stoppage.explanation(), verdicts }
    }

    /// Each test of the spec, or none if none had finished.
    pub fn tests(&self, spec: &Spec) -> Vec<TestFeedback> {
        let mut tests = if self.verdicts.is_empty() { Vec::new() } else { outline(spec, &self.explanation) };
        restore_verdicts(&mut tests, &self.verdicts);
        tests
    }
}

/// Gives tests that are errors now the verdicts that they had before the host was stopped.
pub fn restore_verdicts(tests: &mut [TestFeedback], verdicts: &BTreeMap<usize, Verdict>) {
    for (index, test) in tests.iter_mut().enumerate().filter(|(_, test)| test.verdict == Verdict::Error) {
        test.hints.clear();
        (test.verdict, test.message) = match verdicts.get(&index) {
            Some(Verdict::Pass) => (Verdict::Pass, String::new()),
            Some(Verdict::Fail) => (Verdict::Fail, lost_failure()),
            Some(Verdict::Error) | None => continue,
        };
        test.failure.clone_from(&test.message);
    }
}
