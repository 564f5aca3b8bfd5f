//! The marks as a spreadsheet.

use std::io::{self, Write};

use greenflag_project::number_to_text;

use super::spreadsheet::{Column, NamedCells, column, label_columns, text_cell};
use super::{Dialect, Entry, Format, Mark, Row, Sheet, flags};

pub struct Csv(pub Dialect);

impl Format for Csv {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let sums =
            flags::sums(entry).into_iter().map(|(name, sum)| (format!("sum of {name}"), number_to_text(sum).into()));
        let mut cells = NamedCells::new(&entry.metrics(), &entry.added_findings(), &entry.added_tags());
        let named = &mut cells.flags;
        named.extend(sums);
        for (name, value) in flags::all(entry) {
            let mut name = format!("flags.{name}");
            // `a.b` could be one key or two.
            while named.contains_key(&name) {
                name.push('\'');
            }
            named.insert(name, value.to_json());
        }
        Ok(serde_json::to_vec(&cells)?)
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let named = |row: &Row| Ok(serde_json::from_slice(&sheet.piece(row)?)?);
        self.0.write(&sheet.rows, [&self.first_columns(sheet), &self.last_columns(sheet)], named, out)
    }
}

impl Csv {
    /// Those before the flags.
    fn first_columns(&self, sheet: &Sheet<'_>) -> Vec<Column<'_, Row>> {
        let mut columns: Vec<Column<'_, Row>> = label_columns(Row::label, sheet.has_learners());
        columns.push(column("verdict", |row: &Row| row.verdict().name().to_owned()));
        if sheet.spec.total_points().is_some() {
            columns.push(column("points", |row: &Row| {
                row.points.map(|it| self.0.number(&number_to_text(it))).unwrap_or_default()
            }));
        }
        // Two columns, because Excel takes `3/12` for a date.
        let total = sheet.tests.len();
        columns.extend([
            column("passed", |row: &Row| row.passed().to_string()),
            column("total", move |_| total.to_string()),
        ]);
        columns.extend(sheet.tests.iter().enumerate().map(|(test, name)| {
            column(name, move |row: &Row| row.verdicts.get(test).copied().flatten().map_or("", Mark::name).to_owned())
        }));
        columns
    }

    fn last_columns(&self, sheet: &Sheet<'_>) -> Vec<Column<'_, Row>> {
        let mut columns = Vec::new();
        if let Some(total) = sheet.spec.total_points() {
            columns.push(column("total-points", move |_| self.0.number(&number_to_text(total))));
        }
        if sheet.has_learners() {
            columns.push(column("files", |row: &Row| row.label.files.to_string()));
        }
        if sheet.rows.iter().any(|row: &Row| !row.errors.is_empty()) {
            columns.push(column("errors", |row: &Row| text_cell(&row.errors)));
        }
        columns.push(column("reason", |row: &Row| text_cell(row.reason.as_deref().unwrap_or_default())));
        columns
    }
}
