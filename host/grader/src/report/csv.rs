//! The marks as a spreadsheet.

use std::collections::HashSet;
use std::io::{self, Write};

use greenflag_feedback::harmless_lines;
use greenflag_project::{number_to_text, truncate_chars};
use indexmap::IndexSet;
use serde_json::{Map, Value};

use super::{Entry, Format, Mark, Row, Sheet, flags};

/// Without it Excel reads the file in the computer's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// A spec can name flags after what a project said, so there may be any number. The rest share one column.
const FLAG_COLUMNS: usize = 500;
/// Excel's cells hold 32,767 UTF-16 units, and a letter can take two.
const CELL_LETTERS: usize = 16_000;

/// From 0, if the spec gives points.
const POINTS_COLUMN: usize = 2;

pub struct Csv(pub Dialect);

/// Excel splits a file at semicolons wherever numbers are written with a decimal comma.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Commas,
    Semicolons,
}

type Flags = Map<String, Value>;

impl Format for Csv {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let mut named = Flags::new();
        for (mut name, value) in flags::all(entry) {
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
        let mut columns = IndexSet::new();
        let mut has_other_flags = false;
        for row in &sheet.rows {
            for (name, _) in flags_of(row)? {
                if columns.len() < FLAG_COLUMNS {
                    columns.insert(name);
                } else {
                    has_other_flags |= !columns.contains(&name);
                }
            }
        }
        columns.sort();
        let has_points = sheet.spec.total_points().is_some();

        out.write_all(BYTE_ORDER_MARK.as_bytes())?;
        let mut write_record = |cells: Vec<String>| out.write_all(&self.line(&cells)?);
        write_record(header(sheet, &columns, has_other_flags))?;
        for row in &sheet.rows {
            let mut cells = marks(row, sheet.tests.len());
            if has_points {
                cells.insert(
                    POINTS_COLUMN,
                    row.points.map_or_else(String::new, |points| self.number(&number_to_text(points))),
                );
            }
            let mut flags = flags_of(row)?;
            cells.extend(
                columns.iter().map(|name| flags.remove(name).map_or_else(String::new, |flag| self.cell(&flag))),
            );
            if has_other_flags {
                cells.push(if flags.is_empty() { String::new() } else { self.cell(&flags.into()) });
            }
            cells.push(row.reason.as_deref().map_or_else(String::new, text_cell));
            write_record(cells)?;
        }
        Ok(())
    }
}

impl Csv {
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
            Value::String(text) => text_cell(text),
            Value::Number(number) => self.number(&number.to_string()),
            other => text_cell(&other.to_string()),
        }
    }
}

fn header(sheet: &Sheet<'_>, flag_columns: &IndexSet<String>, has_other_flags: bool) -> Vec<String> {
    let mut first = vec!["path", "verdict", "passed", "total"];
    if sheet.spec.total_points().is_some() {
        first.insert(POINTS_COLUMN, "points");
    }
    let names = (first.into_iter().map(str::to_owned))
        .chain(sheet.tests.iter().cloned())
        .chain(flag_columns.iter().map(|name| format!("flags.{name}")))
        .chain(has_other_flags.then(|| "other flags".to_owned()))
        .chain(["reason".to_owned()]);
    // Programs that read columns by name would merge two of one name.
    let mut seen = HashSet::new();
    let unique =
        |(column, name): (usize, String)| if seen.insert(name.clone()) { name } else { format!("{name} #{column}") };
    (1..).zip(names).map(unique).map(|name| text_cell(&name)).collect()
}

fn marks(row: &Row, tests: usize) -> Vec<String> {
    // Two columns, because Excel takes `3/12` for a date.
    let mut cells =
        vec![text_cell(&row.path), row.verdict().name().to_owned(), row.passed().to_string(), tests.to_string()];
    let verdict = |test: usize| row.verdicts.get(test).copied().flatten().map_or("", Mark::name);
    cells.extend((0..tests).map(verdict).map(str::to_owned));
    cells
}

/// Puts `'` before whatever a spreadsheet would take for a formula: at the start, and wherever one that expects
/// another separator would start a cell.
fn text_cell(text: &str) -> String {
    const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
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
