//! The reports on a project or a class. A [`Format`] makes a piece for each submission, on any thread and in any order, and then
//! puts the document together from the [`Sheet`].

mod csv;
pub mod findings;
mod flags;
mod html;
mod json;
mod messages;
mod sheet;
pub mod styles;
mod table;
mod text;

use std::io::{self, Write};

pub use csv::{Csv, Dialect};
use greenflag_decisions::Verdict;
pub use html::Html;
pub use json::Json;
pub use sheet::{Row, Sheet};
pub use table::Table;
pub use text::Text;

use crate::GradedProject;

/// Of what a project thought in one test.
const OUTPUT_LETTERS: usize = 500;

pub trait Format: Sync {
    /// What it needs of a submission beyond its [`Row`].
    fn piece(&self, _: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        sheet.rows.iter().try_for_each(|row| out.write_all(&sheet.piece(row)?))
    }
}

/// One submission, while its project is still in memory.
pub struct Entry<'a> {
    /// From 1.
    pub number: usize,
    pub path: &'a str,
    /// The path without the folders that the whole class shares.
    pub name: &'a str,
    pub graded: Result<&'a GradedProject<'a>, &'a LoadFailure>,
}

/// Why a submission could not be tested.
pub struct LoadFailure {
    /// For a row of a table.
    pub reason: String,
    /// For the learner: the reason, and what to do about it.
    pub explanation: String,
}

impl LoadFailure {
    /// With the same words for the teacher and the learner.
    pub fn plain(reason: String) -> Self {
        Self { explanation: reason.clone(), reason }
    }
}

/// Signs differ in shape, so that colour is never needed.
fn sign(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "✓",
        Verdict::Fail => "✗",
        Verdict::Error => "!",
    }
}
