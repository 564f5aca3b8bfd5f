//! The reports on any number of projects that have no spec. As with a class, a piece is made for each project, and the document is
//! put together from those.

mod sarif;
mod text;

use std::io::{self, Write};

use greenflag_sdk::Kind;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::metrics::split;
use super::sheet::in_a_line;
use super::spreadsheet::{NamedCells, column, label_columns, text_cell};
use super::{Dialect, Html, Label, findings, json};
use crate::Review;
use crate::plugins::Report;

pub(super) const KINDS: [Kind; 4] = [Kind::Essential, Kind::Actionable, Kind::Informative, Kind::Celebratory];

pub enum Format {
    /// Of one project.
    Text,
    /// Of one project: its findings alone.
    JsonArray,
    /// Each project under its path, and then their totals.
    TextOfMany,
    /// A line for each project.
    Json,
    Csv(Dialect),
    Html(Box<Html>),
    Sarif,
}

/// What is kept in memory of a project.
#[derive(Serialize, Deserialize)]
pub struct Row {
    pub(super) label: Label,
    /// Its findings of each of the [`KINDS`]. Nothing if it could not be looked at.
    pub(super) counts: Option<[usize; 4]>,
    /// In a line, why not, or else why a plugin has failed on it.
    pub(super) reason: Option<String>,
}

pub struct Sheet<'a> {
    pub rows: Vec<Row>,
    /// Gives back the piece for the row with this index.
    pub pieces: &'a dyn Fn(usize) -> io::Result<Vec<u8>>,
}

impl Row {
    pub fn why_unreadable(&self) -> Option<&str> {
        self.reason.as_deref().filter(|_| self.counts.is_none())
    }

    pub fn has_lost_a_plugin(&self) -> bool {
        self.counts.is_some() && self.reason.is_some()
    }

    pub fn needs_action(&self) -> bool {
        self.counts.is_some_and(|[essential, actionable, ..]| essential + actionable > 0)
    }
}

impl Sheet<'_> {
    pub(super) fn piece(&self, row: &Row) -> io::Result<Vec<u8>> {
        (self.pieces)(row.label.index)
    }
}

impl Format {
    /// A project's row and piece, from its review or the reason that it has none.
    pub fn record(&self, label: &Label, outcome: Result<&Review<'_>, &str>) -> io::Result<(Row, Vec<u8>)> {
        let review = outcome.ok();
        let failed = review.and_then(|review| review.reports.iter().find(|report| report.failure.is_some()));
        let row = Row {
            label: label.clone(),
            counts: review
                .map(|review| KINDS.map(|kind| review.findings.iter().filter(|it| it.kind() == kind).count())),
            reason: outcome.err().or(failed.into_iter().flat_map(Report::problems).next().as_deref()).map(in_a_line),
        };
        let entries = || {
            review
                .into_iter()
                .flat_map(|it| it.findings.iter().map(|finding| findings::Entry::new(finding, &it.subject)))
        };
        let piece = match self {
            Self::Text | Self::TextOfMany => text::piece(&row, review)?,
            Self::JsonArray => line(serde_json::to_string_pretty(&entries().collect::<Vec<_>>())?),
            Self::Json => {
                let mut object = json::who(label);
                object.extend(row.reason.as_ref().map(|reason| ("reason".to_owned(), json!(reason))));
                if let Some(Review { metrics, tags, .. }) = review {
                    let parts = [
                        ("metrics", json!(metrics)),
                        ("tags", json!(tags)),
                        ("findings", json!(entries().collect::<Vec<_>>())),
                    ];
                    object.extend(parts.map(|(key, value)| (key.to_owned(), value)));
                }
                line(serde_json::to_string(&object)?)
            }
            Self::Csv(_) => serde_json::to_vec(&review.map_or_else(NamedCells::default, |review| {
                NamedCells::new(
                    &review.metrics,
                    &review.findings,
                    &review.tags.iter().map(String::as_str).collect::<Vec<_>>(),
                )
            }))?,
            Self::Html(html) => html.lint_piece(&row, review)?,
            Self::Sarif => sarif::piece(&row, review),
        };
        Ok((row, piece))
    }

    pub fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Text => sheet.rows.iter().try_for_each(|row| out.write_all(split(&sheet.piece(row)?)?.1)),
            Self::TextOfMany => text::write(sheet, out),
            Self::JsonArray | Self::Json => sheet.rows.iter().try_for_each(|row| out.write_all(&sheet.piece(row)?)),
            Self::Csv(dialect) => write_csv(*dialect, sheet, out),
            Self::Html(html) => html.write_lint(sheet, out),
            Self::Sarif => sarif::write(sheet, out),
        }
    }
}

fn line(json: String) -> Vec<u8> {
    (json::with_controls_escaped(json) + "\n").into_bytes()
}

fn write_csv(dialect: Dialect, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut first = label_columns(|row: &Row| &row.label, sheet.rows.iter().any(|row| row.label.learner.is_some()));
    first.extend(KINDS.iter().enumerate().map(|(index, kind)| {
        column(kind.name(), move |row: &Row| row.counts.map(|counts| counts[index].to_string()).unwrap_or_default())
    }));
    let last = [column("reason", |row: &Row| text_cell(row.reason.as_deref().unwrap_or_default()))];
    dialect.write(&sheet.rows, [&first, &last], |row| Ok(serde_json::from_slice(&sheet.piece(row)?)?), out)
}
