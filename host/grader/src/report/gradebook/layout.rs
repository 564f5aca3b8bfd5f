//! Finds a sheet's columns. Their headings are in the teacher's language, so their places and their contents must tell.

use greenflag_decisions::composed;

use super::cells::Cells;
use super::{GradebookColumns, GradebookError};

/// A learner's name and ids are in the first columns.
const NAMING_COLUMNS: usize = 4;

pub(super) struct Layout {
    pub(super) platform: Platform,
    pub(super) grade: usize,
    pub(super) feedback: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Platform {
    /// A grading worksheet. Its first column has a word and the participant's number, and the maximum follows the grade.
    Moodle,
    /// A gradebook with a column of ids. A row without one has the maximum.
    Canvas { id: usize },
    /// Any other sheet, in which learners can only be found by name.
    Other,
}

impl Layout {
    pub(super) fn of(cells: &Cells, wanted: &GradebookColumns<'_>) -> Result<Self, GradebookError> {
        let grade = column_named(cells, wanted.grade)?;
        let is_participant = |row| participant_number(cells.text(row, 0)).is_some();
        let mut maxima = cells.body().filter_map(|row| number(cells.text(row, grade + 1)));
        let has_one_maximum = maxima.next().is_none_or(|first| maxima.all(|other| other.total_cmp(&first).is_eq()));
        let platform = if has_one_maximum
            && 2 * cells.body().filter(|row| is_participant(*row)).count() > cells.body().len()
        {
            Platform::Moodle
        } else {
            let has_ids = |column: &usize| {
                let mut texts = cells.body().map(|row| cells.text(row, *column)).filter(|it| !it.is_empty()).peekable();
                texts.peek().is_some() && texts.all(|text| text.bytes().all(|byte| byte.is_ascii_digit()))
            };
            let id = (1..NAMING_COLUMNS).find(|column| cells.text(0, *column).eq_ignore_ascii_case("ID"));
            id.or_else(|| (1..NAMING_COLUMNS.min(grade)).find(has_ids))
                .map_or(Platform::Other, |id| Platform::Canvas { id })
        };
        let feedback = match wanted.feedback {
            Some(name) => Some(column_named(cells, name)?),
            None => (platform == Platform::Moodle).then(|| feedback_column(cells, grade)).flatten(),
        };
        let holds_ids = |column| column == 0 || platform == Platform::Canvas { id: column };
        match [Some(grade), feedback].into_iter().flatten().find(|it| holds_ids(*it) || feedback == Some(grade)) {
            Some(column) => Err(GradebookError::ColumnInUse(cells.text(0, column).to_owned())),
            None => Ok(Self { platform, grade, feedback }),
        }
    }

    /// Empty for a row that is nobody's.
    pub(super) fn id<'a>(&self, cells: &'a Cells, row: usize) -> &'a str {
        match self.platform {
            Platform::Moodle => participant_number(cells.text(row, 0)).unwrap_or_default(),
            Platform::Canvas { id } => cells.text(row, id),
            Platform::Other => "",
        }
    }

    /// The cells that could be the row's name, alone or as a first and a last name.
    pub(super) fn names(&self, cells: &Cells, row: usize) -> Vec<String> {
        let texts: Vec<_> = (0..NAMING_COLUMNS.min(self.grade)).map(|column| cells.text(row, column)).collect();
        texts.iter().map(|text| (*text).to_owned()).chain(texts.windows(2).map(|two| two.join(" "))).collect()
    }

    /// As the sheet spells it.
    pub(super) fn maximum<'a>(&self, cells: &'a Cells) -> Option<&'a str> {
        let text = match self.platform {
            Platform::Moodle => cells.body().map(|row| cells.text(row, self.grade + 1)).find(|text| !text.is_empty()),
            Platform::Canvas { .. } => {
                let rows = cells.body().take_while(|row| self.id(cells, *row).is_empty());
                rows.map(|row| cells.text(row, self.grade)).last()
            }
            Platform::Other => None,
        };
        text.filter(|text| number(text).is_some_and(|maximum| maximum > 0.0))
    }
}

/// With a decimal point or a decimal comma, and perhaps the other one between its thousands. `1,000` could be either.
pub(super) fn number(text: &str) -> Option<f64> {
    let (whole, decimals) =
        Some(text.rsplit_once(['.', ',', '٫']).unwrap_or((text, ""))).filter(|it| it.1.len() != 3)?;
    let digits = format!("{}.{decimals}", whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], ""));
    digits.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

/// The number in `Participant 1234`, in any language.
fn participant_number(text: &str) -> Option<&str> {
    let word = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    // A letter or two in front make a school's own number.
    let is_word = word.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
    (word.len() < text.len() && is_word && !word.contains(|it: char| it.is_ascii_digit())).then(|| &text[word.len()..])
}

/// Moodle puts it last, after "Last modified (grade)". Without it that column is last, and has a date or `-` in every row.
fn feedback_column(cells: &Cells, grade: usize) -> Option<usize> {
    let last = cells.width().checked_sub(1).filter(|last| *last > grade + 2)?;
    let has_brackets = |column| cells.text(0, column).contains(['(', '（']);
    let has_gaps = cells.body().any(|row| cells.text(row, last).is_empty());
    let is_date = |text: &str| !text.is_empty() && number(text).is_none();
    let follows_dates = cells.body().any(|row| is_date(cells.text(row, last - 1)));
    (!has_brackets(last) && (has_brackets(last - 1) || (has_gaps && follows_dates))).then_some(last)
}

/// By its very heading, or else in any letter case and without the id that Canvas adds in brackets.
pub(super) fn column_named(cells: &Cells, name: &str) -> Result<usize, GradebookError> {
    let plain = |text: &str| composed(text).split_whitespace().collect::<Vec<_>>().join(" ");
    let without_id = |heading: &str| {
        let title = heading.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        plain(title.filter(|(_, id)| id.bytes().all(|byte| byte.is_ascii_digit())).map_or(heading, |it| it.0))
    };
    let (name, small) = (plain(name), plain(name).to_lowercase());
    let ways: [&dyn Fn(&str) -> bool; 3] =
        [&|heading| plain(heading) == name, &|heading| plain(heading).to_lowercase() == small, &|heading| {
            without_id(heading).to_lowercase() == small
        }];
    for fits in ways {
        match cells.headings().enumerate().filter(|(_, heading)| fits(heading)).collect::<Vec<_>>()[..] {
            [] => {}
            [(column, _)] => return Ok(column),
            ref several => {
                return Err(GradebookError::SeveralColumns(several.iter().map(|it| it.1.to_owned()).collect()));
            }
        }
    }
    Err(GradebookError::NoColumn { name, headings: cells.headings().map(str::to_owned).collect() })
}
