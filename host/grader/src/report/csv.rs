//! The marks as a spreadsheet.

use std::collections::HashSet;
use std::io::{self, Write};

use greenflag_feedback::harmless_lines;
use greenflag_project::{number_to_text, truncate_chars};
use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::{Entry, Format, LearnerId, Mark, Row, Sheet, flags};

/// Without it Excel reads the file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spec can name flags after what a project said, so there may be any number. The rest share one column.
const FLAG_COLUMNS: usize = 500;
/// Excel's cells hold 32,767 UTF-16 units, and a letter can take two.
const CELL_LETTERS: usize = 16_000;

pub(super) const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub struct Csv(pub Dialect);

/// Excel splits a file at semicolons wherever numbers are written with a decimal comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Commas,
    Semicolons,
}

/// By the names of their columns.
type Flags = Map<String, Value>;

/// A column's heading, and its cell for a row.
type Column<'a> = (String, Box<dyn Fn(&Row) -> String + 'a>);

impl Format for Csv {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let sums =
            flags::sums(entry).into_iter().map(|(name, sum)| (format!("sum of {name}"), number_to_text(sum).into()));
        let mut named: Flags = sums.collect();
        for (name, value) in flags::all(entry) {
            let mut name = format!("flags.{name}");
            // `a.b` could be one key or two.
            while named.contains_key(&name) {
                name.push('\'');
            }
            named.insert(name, value.to_json());
        }
        Ok(serde_json::to_vec(&named)?)
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let flags_of = |row| io::Result::Ok(serde_json::from_slice::<Flags>(&sheet.piece(row)?)?);
        let mut flag_names = IndexSet::new();
        let mut has_other_flags = false;
        for row in &sheet.rows {
            for (name, _) in flags_of(row)? {
                if flag_names.len() < FLAG_COLUMNS {
                    flag_names.insert(name);
                } else {
                    has_other_flags |= !flag_names.contains(&name);
                }
            }
        }
        flag_names.sort();
        let (first, last) = (self.first_columns(sheet), self.last_columns(sheet));

        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let headings = (first.iter().map(|(heading, _)| &**heading))
            .chain(flag_names.iter().map(String::as_str))
            .chain(has_other_flags.then_some("other flags"))
            .chain(last.iter().map(|(heading, _)| &**heading));
        out.write_all(&self.line(&distinct(headings))?)?;
        for row in &sheet.rows {
            let mut cells: Vec<_> = first.iter().map(|(_, cell)| cell(row)).collect();
            let mut flags = flags_of(row)?;
            cells
                .extend(flag_names.iter().map(|name| flags.remove(name).map_or_else(String::new, |it| self.cell(&it))));
            if has_other_flags {
                cells.push(if flags.is_empty() { String::new() } else { self.cell(&flags.into()) });
            }
            cells.extend(last.iter().map(|(_, cell)| cell(row)));
            out.write_all(&self.line(&cells)?)?;
        }
        Ok(())
    }
}

fn column<'a>(heading: &str, cell: impl Fn(&Row) -> String + 'a) -> Column<'a> {
    (heading.to_owned(), Box::new(cell))
}

impl Csv {
    /// Those before the flags.
    fn first_columns(&self, sheet: &Sheet<'_>) -> Vec<Column<'_>> {
        let mut columns = vec![column("path", |row| text_cell(&row.label.path))];
        if sheet.has_learners() {
            columns.push(column("learner", |row| text_cell(row.label.learner.as_ref().map_or("", |it| &it.name))));
            columns.push(column("id", |row| {
                text_cell(row.label.learner.as_ref().and_then(|it| it.id.as_ref()).map_or("", LearnerId::text))
            }));
        }
        columns.push(column("verdict", |row| row.verdict().name().to_owned()));
        if sheet.spec.total_points().is_some() {
            columns.push(column("points", |row| {
                row.points.map(|it| self.number(&number_to_text(it))).unwrap_or_default()
            }));
        }
        // Two columns, because Excel takes `3/12` for a date.
        let total = sheet.tests.len();
        columns.extend([column("passed", |row| row.passed().to_string()), column("total", move |_| total.to_string())]);
        columns.extend(sheet.tests.iter().enumerate().map(|(test, name)| {
            column(name, move |row| row.verdicts.get(test).copied().flatten().map_or("", Mark::name).to_owned())
        }));
        columns
    }

    fn last_columns(&self, sheet: &Sheet<'_>) -> Vec<Column<'_>> {
        let mut columns = Vec::new();
        if let Some(total) = sheet.spec.total_points() {
            columns.push(column("total-points", move |_| self.number(&number_to_text(total))));
        }
        if sheet.has_learners() {
            columns.push(column("files", |row| row.label.files.to_string()));
        }
        if sheet.rows.iter().any(|row| !row.errors.is_empty()) {
            columns.push(column("errors", |row| text_cell(&row.errors)));
        }
        columns.push(column("reason", |row| text_cell(row.reason.as_deref().unwrap_or_default())));
        columns
    }

    fn line(&self, cells: &[String]) -> io::Result<Vec<u8>> {
        let delimiter = if self.0 == Dialect::Semicolons { b';' } else { b',' };
        let mut writer =
            csv::WriterBuilder::new().delimiter(delimiter).terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        writer.write_record(cells)?;
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    }

    fn number(&self, digits: &str) -> String {
        if self.0 == Dialect::Semicolons { digits.replace('.', ",") } else { digits.to_owned() }
    }

    fn cell(&self, flag: &Value) -> String {
        match flag {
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
fn text_cell(text: &str) -> String {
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
