//! Writes CSV that is safe in a spreadsheet, with columns that are only known once every row is.

use std::collections::HashSet;
use std::io::{self, Write};

use greenflag_feedback::harmless_lines;
use greenflag_project::truncate_chars;
use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Label, LearnerId};
use crate::plugins::{Finding, Metrics};

/// Without it Excel reads the file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Of each group. A spec can name flags after what a project said, so there may be any number. The rest share one column.
const COLUMNS: usize = 500;
/// Excel's cells hold 32,767 UTF-16 units, and a letter can take two.
const CELL_LETTERS: usize = 16_000;

pub(super) const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// Excel splits a file at semicolons wherever numbers are written with a decimal comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Commas,
    Semicolons,
}

/// A heading, and its cell for a row.
pub(super) type Column<'a, R> = (String, Box<dyn Fn(&R) -> String + 'a>);

/// One row's cells in the columns that vary, each by its heading.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct NamedCells {
    pub(super) flags: Map<String, Value>,
    metrics: Map<String, Value>,
    findings: Map<String, Value>,
    tags: String,
}

impl NamedCells {
    pub(super) fn new(metrics: &Metrics, findings: &[Finding], tags: &[&str]) -> Self {
        let metrics = metrics.iter().map(|(name, metric)| (format!("metrics.{name}"), metric.value.clone())).collect();
        let mut counts = Map::new();
        for finding in findings {
            let count = counts.entry(format!("findings.{}", finding.pointer())).or_insert(Value::Null);
            *count = (count.as_u64().unwrap_or(0) + 1).into();
        }
        Self { flags: Map::new(), metrics, findings: counts, tags: tags.join(", ") }
    }
}

/// The headings that some row has in one group of [`NamedCells`].
#[derive(Default)]
struct Group {
    headings: IndexSet<String>,
    has_others: bool,
}

impl Group {
    fn add(&mut self, cells: Map<String, Value>) {
        for (heading, _) in cells {
            if self.headings.len() < COLUMNS {
                self.headings.insert(heading);
            } else {
                self.has_others |= !self.headings.contains(&heading);
            }
        }
    }

    fn headings<'a>(&'a self, of_others: &'a str) -> impl Iterator<Item = &'a str> {
        self.headings.iter().map(String::as_str).chain(self.has_others.then_some(of_others))
    }

    fn cells(&self, mut named: Map<String, Value>, absent: &str, dialect: Dialect) -> Vec<String> {
        let cell = |heading| named.remove(heading).map_or_else(|| absent.to_owned(), |value| dialect.cell(&value));
        let mut cells: Vec<_> = self.headings.iter().map(cell).collect();
        cells.extend(
            self.has_others.then(|| if named.is_empty() { String::new() } else { dialect.cell(&named.into()) }),
        );
        cells
    }
}

pub(super) fn column<'a, R>(heading: &str, cell: impl Fn(&R) -> String + 'a) -> Column<'a, R> {
    (heading.to_owned(), Box::new(cell))
}

/// The first columns of any sheet.
pub(super) fn label_columns<R: 'static>(label: fn(&R) -> &Label, has_learners: bool) -> Vec<Column<'static, R>> {
    let mut columns = vec![column("path", move |row| text_cell(&label(row).path))];
    if has_learners {
        columns.push(column("learner", move |row| text_cell(label(row).learner.as_ref().map_or("", |it| &it.name))));
        columns.push(column("id", move |row| {
            text_cell(label(row).learner.as_ref().and_then(|it| it.id.as_ref()).map_or("", LearnerId::text))
        }));
    }
    columns
}

impl Dialect {
    /// The named cells stand between `first` and `last`. They are fetched twice, since they need not all fit in memory.
    pub(super) fn write<R>(
        self,
        rows: &[R],
        [first, last]: [&[Column<'_, R>]; 2],
        named: impl Fn(&R) -> io::Result<NamedCells>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let (mut flags, mut metrics, mut findings, mut has_tags) = <(Group, Group, Group, bool)>::default();
        for row in rows {
            let cells = named(row)?;
            flags.add(cells.flags);
            metrics.add(cells.metrics);
            findings.add(cells.findings);
            has_tags |= !cells.tags.is_empty();
        }
        flags.headings.sort();
        findings.headings.sort();

        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let headings = (first.iter().map(|(heading, _)| &**heading))
            .chain(flags.headings("other flags"))
            .chain(metrics.headings("other metrics"))
            .chain(findings.headings("other findings"))
            .chain(has_tags.then_some("tags"))
            .chain(last.iter().map(|(heading, _)| &**heading));
        out.write_all(&self.line(&distinct(headings))?)?;
        for row in rows {
            let (mut cells, named): (Vec<_>, _) = (first.iter().map(|(_, cell)| cell(row)).collect(), named(row)?);
            // A project that no plugin has seen has no count, rather than one of 0.
            let no_finding = if named.metrics.is_empty() && named.findings.is_empty() { "" } else { "0" };
            cells.extend(flags.cells(named.flags, "", self));
            cells.extend(metrics.cells(named.metrics, "", self));
            cells.extend(findings.cells(named.findings, no_finding, self));
            cells.extend(has_tags.then(|| text_cell(&named.tags)));
            cells.extend(last.iter().map(|(_, cell)| cell(row)));
            out.write_all(&self.line(&cells)?)?;
        }
        Ok(())
    }

    fn line(self, cells: &[String]) -> io::Result<Vec<u8>> {
        let delimiter = if self == Dialect::Semicolons { b';' } else { b',' };
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        writer.write_record(cells)?;
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    pub(super) fn number(self, digits: &str) -> String {
        if self == Dialect::Semicolons { digits.replace('.', ",") } else { digits.to_owned() }
    }

    fn cell(self, value: &Value) -> String {
        match value {
            // A variable often holds its number as text, and Excel would take `2.5` for a date where it expects `2,5`.
            Value::String(text) if is_number(text) => self.number(text),
            Value::String(text) => text_cell(text),
            Value::Number(number) => self.number(&number.to_string()),
            other => text_cell(&other.to_string()),
        }
    }
}

fn is_number(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    digits.starts_with(|first: char| first.is_ascii_digit()) && digits.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Programs that read columns by name would merge two of one name.
fn distinct<'a>(headings: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::new();
    let unique = |(column, name): (usize, &'a str)| {
        if seen.insert(name) { name.to_owned() } else { format!("{name} #{column}") }
    };
    (1..).zip(headings).map(unique).map(|name| text_cell(&name)).collect()
}

/// Puts `'` before whatever a spreadsheet would take for a formula: at the start, and wherever one that expects
/// another separator would start a cell.
pub(super) fn text_cell(text: &str) -> String {
    let guarded = |part: &str| {
        let is_formula =
            part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"').starts_with(FORMULA_STARTS);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    truncate_chars(&harmless_lines(text), CELL_LETTERS).split_inclusive([',', ';', '\n']).map(guarded).collect()
}

#[cfg(test)]
mod tests {
    use super::text_cell;

    #[test]
    fn text_never_becomes_a_formula() {
        for (text, cell) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", "' @SUM(A1)"),
            ("\t-2+3", "\\t-2+3"),
            ("a;=1,\"+2\n＝3", "a;'=1,'\"+2\n'＝3"),
            ("Zoë-Ann = 1", "Zoë-Ann = 1"),
        ] {
            assert_eq!(text_cell(text), cell);
        }
    }
}
