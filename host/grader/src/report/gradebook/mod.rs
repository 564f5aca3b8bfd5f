//! The sheet that a teacher has downloaded from Moodle or Canvas, with the marks filled in and nothing else changed.

mod cells;
mod feedback;
mod layout;
mod matching;

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

pub use feedback::WrittenFeedback;

use greenflag_project::number_to_text;

use self::cells::{Cells, File};
use self::layout::{Layout, column_named};
use super::{Entry, Format, Label, Row, Sheet};

const DELIMITERS: [u8; 3] = [b',', b';', b'\t'];
/// What Canvas has in place of the grade of a learner who is excused.
const EXCUSED: &str = "EX";

/// What the teacher says about the sheet.
#[derive(Clone, Copy, Debug)]
pub struct GradebookColumns<'a> {
    pub grade: &'a str,
    pub feedback: Option<&'a str>,
    /// It replaces the sheet's own.
    pub maximum: Option<f64>,
}

#[derive(Debug, thiserror::Error)]
pub enum GradebookError {
    #[error("it is a workbook, not a CSV file: use the file as it was downloaded, or save it as \"CSV UTF-8\"")]
    Workbook,
    #[error("it is not UTF-8: use the file as it was downloaded, or save it as \"CSV UTF-8\"")]
    Encoding,
    #[error("it has no column {name:?}. Its headings are: {}", listed(.headings))]
    NoColumn { name: String, headings: Vec<String> },
    #[error("several columns have that name, so give the whole heading: {}", listed(.0))]
    SeveralColumns(Vec<String>),
    #[error("the column {0:?} is needed for something else")]
    ColumnInUse(String),
    #[error("it has no number for the highest grade in {0:?}: check the column, or give one with --max-grade")]
    NoMaximum(String),
    #[error("it has none of these learners, such as {0:?}: download the sheet and the zip from the same assignment")]
    Nobody(String),
}

pub struct Gradebook {
    file: File,
    cells: Cells,
    layout: Layout,
    maximum: f64,
    has_decimal_comma: bool,
    /// The sheet's row for each learner who has one, or those of a group, by [`Label::index`].
    rows: HashMap<usize, Vec<usize>>,
}

impl Gradebook {
    /// Reads the sheet, and finds each learner's row in it.
    pub fn new(bytes: &[u8], columns: &GradebookColumns<'_>, learners: &[Label]) -> Result<Self, GradebookError> {
        let file = File::decode(bytes)?;
        // A heading may hold any of the delimiters, but only the right one gives the column that is wanted.
        let ways = DELIMITERS.map(|delimiter| file.cells(delimiter)).into_iter().rev();
        let cells = ways.max_by_key(|cells| (column_named(cells, columns.grade).is_ok(), cells.width()));
        let cells = cells.expect("there are delimiters");
        let layout = Layout::of(&cells, columns)?;
        let stated = layout.maximum(&cells);
        let maximum = columns.maximum.or(stated.and_then(layout::number));
        let maximum = maximum.ok_or_else(|| GradebookError::NoMaximum(cells.text(0, layout.grade).to_owned()))?;
        let has_decimal_comma = match stated.and_then(|text| text.matches(['.', ',']).next_back()) {
            Some(mark) => mark == ",",
            None => cells.delimiter == b';',
        };
        let rows = matching::rows_of(learners, &cells, &layout);
        match learners.first() {
            Some(first) if rows.is_empty() => Err(GradebookError::Nobody(first.name.clone())),
            _ => Ok(Self { file, cells, layout, maximum, has_decimal_comma, rows }),
        }
    }

    pub fn feedback(&self) -> WrittenFeedback {
        WrittenFeedback { is_wanted: self.layout.feedback.is_some() }
    }

    /// A line for each learner whose grade is not filled in, with the reason.
    pub fn left_empty(&self, sheet: &Sheet<'_>) -> Vec<String> {
        let line = |row: &Row| {
            let why = match (self.rows.get(&row.label.index), &row.reason) {
                (None, _) => "has no row of their own in the sheet".to_owned(),
                (Some(places), _) if places.iter().all(|place| self.is_excused(*place)) => "is excused".to_owned(),
                (_, reason) => format!("could not be tested. {}", reason.as_ref()?),
            };
            Some(format!("{} {why}", row.label.name))
        };
        sheet.rows.iter().filter_map(line).collect()
    }

    /// In a sentence, what has been filled in.
    pub fn summary(&self, sheet: &Sheet<'_>) -> String {
        let (count, heading) = (sheet.rows.len() - self.left_empty(sheet).len(), self.cells.text(0, self.layout.grade));
        let unit = if sheet.spec.total_points().is_some() { "points" } else { "passed tests" };
        let [top, maximum] = [sheet.top_score(), self.maximum].map(number_to_text);
        let feedback = self.layout.feedback.map(|column| format!(" Feedback is in {:?}.", self.cells.text(0, column)));
        format!("Grades in {heading:?}: {count}, with {maximum} for {top} {unit}.{}", feedback.unwrap_or_default())
    }

    fn is_excused(&self, row: usize) -> bool {
        self.cells.text(row, self.layout.grade).eq_ignore_ascii_case(EXCUSED)
    }

    /// Both platforms keep two decimals, and Moodle skips a grade above the maximum.
    fn grade(&self, share: f64) -> String {
        let grade = number_to_text(((share * self.maximum * 100.0).round() / 100.0).clamp(0.0, self.maximum));
        if self.has_decimal_comma { grade.replace('.', ",") } else { grade }
    }
}

impl Format for Gradebook {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        self.feedback().piece(entry)
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let (mut changes, opening) = (BTreeMap::new(), feedback::opening(&sheet.spec.title));
        let places = sheet
            .rows
            .iter()
            .flat_map(|row| self.rows.get(&row.label.index).into_iter().flatten().map(move |place| (row, *place)));
        for (row, place) in places.filter(|(_, place)| !self.is_excused(*place)) {
            if let Some(score) = row.score() {
                // A spec whose tests are all worth nothing leaves only the tests to count.
                let top = sheet.top_score();
                let share = if top > 0.0 { score / top } else { row.passed() as f64 / sheet.tests.len() as f64 };
                changes.insert((place, self.layout.grade), self.grade(share));
            }
            if let Some(column) = self.layout.feedback {
                let ours = String::from_utf8_lossy(&sheet.piece(row)?).into_owned();
                changes.insert((place, column), feedback::merged(self.cells.text(place, column), &opening, &ours));
            }
        }
        out.write_all(&self.file.with(&self.cells, &changes))
    }
}

fn listed(headings: &[String]) -> String {
    const SHOWN: usize = 30;
    let shown =
        headings.iter().take(SHOWN).map(|heading| format!("{:?}", greenflag_project::truncate_chars(heading, 60)));
    shown.chain((headings.len() > SHOWN).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
}
