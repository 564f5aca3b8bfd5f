//! A CSV file as cells that know their places, so that some can be replaced and every other byte stays.

use std::collections::BTreeMap;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::GradebookError;

pub(super) struct Cell {
    pub(super) text: String,
    /// In the file's text, with any quotation marks.
    place: Range<usize>,
}

/// The file's text, and how to save it as it was.
pub(super) struct File {
    text: String,
    byte_order_mark: Option<&'static Encoding>,
}

/// The rows that are not blank. The first has the headings.
pub(super) struct Cells {
    pub(super) rows: Vec<Vec<Cell>>,
    pub(super) delimiter: u8,
}

impl File {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, GradebookError> {
        match UTF_8.decode(bytes) {
            _ if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") => {
                Err(GradebookError::Workbook)
            }
            (text, _, false) => {
                Ok(Self { text: text.into_owned(), byte_order_mark: Encoding::for_bom(bytes).map(|it| it.0) })
            }
            (.., true) => Err(GradebookError::Encoding),
        }
    }

    pub(super) fn cells(&self, delimiter: u8) -> Cells {
        // Excel's line `sep=;` comes before the headings.
        let has_note = self.text.trim_start_matches('"').starts_with("sep=");
        let mut at = if has_note { self.text.find(['\r', '\n']).unwrap_or(self.text.len()) } else { 0 };
        let (bytes, mut reader) = (self.text.as_bytes(), ReaderBuilder::new().delimiter(delimiter).build());
        let (mut rows, mut row, mut field) = (Vec::new(), Vec::new(), vec![0; bytes.len() + 1]);
        let (mut start, mut length) = (at, 0);
        loop {
            let (result, read, written) = reader.read_field(&bytes[at..], &mut field[length..]);
            (at, length) = (at + read, length + written);
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull | ReadFieldResult::End => return Cells { rows, delimiter },
                ReadFieldResult::Field { record_end } => {
                    // What was read has the line ends before a row, and the delimiter or line end after the cell.
                    let end = at - usize::from(read > 0);
                    let line_ends =
                        bytes[start..end].iter().take_while(|byte| row.is_empty() && b"\r\n".contains(byte));
                    let place = start + line_ends.count()..end;
                    row.push(Cell { text: String::from_utf8_lossy(&field[..length]).into_owned(), place });
                    (start, length) = (at, 0);
                    if record_end {
                        rows.extend(
                            Some(std::mem::take(&mut row))
                                .filter(|row| row.iter().any(|it| !it.text.trim().is_empty())),
                        );
                    }
                }
            }
        }
    }

    /// With new texts, by row and column. A row that is too short gets more cells.
    pub(super) fn with(&self, cells: &Cells, changes: &BTreeMap<(usize, usize), String>) -> Vec<u8> {
        let (mut text, mut copied, mut added) = (String::new(), 0, (0, 0));
        let delimiter = char::from(cells.delimiter);
        for (&(row, column), new) in changes {
            let all = &cells.rows[row];
            let last = all.len() - 1;
            let place = all.get(column).map_or(all[last].place.end..all[last].place.end, |cell| cell.place.clone());
            text.push_str(&self.text[copied..place.start]);
            if column > last {
                let reached = if added.0 == row { added.1.max(last) } else { last };
                text.extend(std::iter::repeat_n(delimiter, column - reached));
                added = (row, column);
            }
            if self.text[place.clone()].starts_with('"') || new.contains([delimiter, ',', ' ', '"', '\n', '\r']) {
                text.extend(["\"", &new.replace('"', "\"\""), "\""]);
            } else {
                text.push_str(new);
            }
            copied = place.end;
        }
        text.push_str(&self.text[copied..]);
        self.encode(&text)
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let Some(encoding) = self.byte_order_mark else { return text.into() };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

impl Cells {
    /// Without the spaces around it. It is empty if the row is too short.
    pub(super) fn text(&self, row: usize, column: usize) -> &str {
        self.rows.get(row).and_then(|row| row.get(column)).map_or("", |cell| cell.text.trim())
    }

    pub(super) fn headings(&self) -> impl Iterator<Item = &str> {
        (0..self.width()).map(|column| self.text(0, column))
    }

    pub(super) fn width(&self) -> usize {
        self.rows.first().map_or(0, Vec::len)
    }

    /// The indices of the rows below the headings.
    pub(super) fn body(&self) -> Range<usize> {
        1..self.rows.len()
    }
}
