//! What `grade` writes. A [`Format`] makes a piece for each submission, on any thread and in any order, and then
//! puts the document together from the [`Sheet`].

mod csv;
mod flags;
mod html;
mod json;
mod messages;
mod sheet;
mod table;
mod text;

use std::io::{self, Write};

pub(crate) use csv::{Csv, Dialect};
use greenflag_decisions::Verdict;
pub(crate) use html::Html;
pub(crate) use json::Json;
pub(crate) use sheet::{Row, Sheet};
pub(crate) use table::Table;
pub(crate) use text::Text;

use crate::examiner::Examination;

/// Of what a project thought in one test.
const OUTPUT_LETTERS: usize = 500;

pub(crate) trait Format: Sync {
    /// What it needs of a submission beyond its [`Row`].
    fn piece(&self, _: &Entry<'_>) -> anyhow::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        sheet.rows.iter().try_for_each(|row| out.write_all(&sheet.piece(row)?))
    }
}

/// One submission, while its project is still in memory.
pub(crate) struct Entry<'a> {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) path: &'a str,
    /// The path without the folders that the whole class shares.
    pub(crate) name: &'a str,
    pub(crate) examination: Result<&'a Examination<'a>, &'a Obstacle>,
}

/// Why a submission could not be tested.
pub(crate) struct Obstacle {
    /// For a row of a table.
    pub(crate) reason: String,
    /// For the learner: the reason, and what to do about it.
    pub(crate) explanation: String,
}

impl Obstacle {
    pub(crate) fn plain(reason: String) -> Self {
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
