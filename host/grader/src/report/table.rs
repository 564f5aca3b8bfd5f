//! A class as a table for the terminal.

use std::io::{self, Write};

use greenflag_decisions::Verdict;
use greenflag_feedback::{harmless, notices};
use greenflag_project::{number_to_text, truncate_chars};
use unicode_width::UnicodeWidthStr;

use super::metrics::{self, Tallies};
use super::spread::Spread;
use super::{Entry, Format, Mark, NOT_TESTED_SIGN, Row, Sheet};
use crate::report::styles::{BAD, FAINT, STRONG};

/// Longer names are not cut, but they don't widen the column.
const WIDEST_NAME: usize = 60;
/// With more tests than this, their signs would wrap the line.
const MOST_SIGNS: usize = 50;
const NOTE_LETTERS: usize = 160;
const NAME_HEADING: &str = "Submission";
const POINTS_HEADING: &str = "Points";

pub struct Table;

impl Format for Table {
    /// The notes on its row, and its metrics.
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let added = entry.review().into_iter().flat_map(crate::Review::added_reports);
        let mut notes: Vec<_> = added.flat_map(|report| metrics::described(&report.metrics)).collect();
        let findings = entry.added_findings();
        let names = findings.iter().filter_map(|finding| finding.pointer().rsplit('.').next());
        notes.extend(names.chain(entry.added_tags()).map(str::to_owned).collect::<indexmap::IndexSet<_>>());
        Ok(serde_json::to_vec(&(truncate_chars(&notes.join(", "), NOTE_LETTERS), entry.main_metrics()))?)
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{STRONG}{}{STRONG:#}\n", harmless(&sheet.spec.title))?;
        let tallies = write_rows(sheet, out)?;
        if sheet.tests.len() <= MOST_SIGNS && sheet.has_unreached_tests() {
            writeln!(
                out,
                "\n{FAINT}{} The situation that the test is about never arose.{FAINT:#}",
                Mark::NotReached.sign()
            )?;
        }
        tallies.print(out)?;
        write_hardest(sheet, out)?;
        if let Some((Spread { lowest, median, highest, .. }, total)) = Spread::of(sheet).zip(sheet.spec.total_points())
        {
            let [lowest, median, highest, total] = [lowest, median, highest, total].map(number_to_text);
            writeln!(
                out,
                "\n{STRONG}Points of {total}:{STRONG:#} lowest {lowest}, median {median}, highest {highest}"
            )?;
        }
        let [passing, failing, untested] = [Verdict::Pass, Verdict::Fail, Verdict::Error].map(|kind| sheet.count(kind));
        let count = sheet.rows.len();
        writeln!(
            out,
            "\n{STRONG}Submissions: {count}.{STRONG:#} Passed: {passing}. Failed: {failing}. Could not be tested: {untested}."
        )
    }
}

fn write_rows(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<Tallies> {
    let mut tallies = Tallies::default();
    let widths = sheet.rows.iter().map(|row| harmless(&row.label.name).width()).filter(|width| *width <= WIDEST_NAME);
    let name_width = widths.fold(NAME_HEADING.len(), usize::max);
    let total = sheet.tests.len();
    let score_width = format!("{total}/{total}").len().max("Passed".len());
    let shows_signs = total <= MOST_SIGNS;
    let tests = if shows_signs { "  Tests" } else { "" };
    let total_points = sheet.spec.total_points().map(number_to_text);
    let points = |row: &Row| {
        row.points.zip(total_points.as_ref()).map(|(points, total)| format!("{}/{total}", number_to_text(points)))
    };
    let points_width =
        sheet.rows.iter().filter_map(points).map(|text| text.len()).fold(POINTS_HEADING.len(), usize::max);
    let points_cell =
        |text: &str| if total_points.is_some() { format!("{text:>points_width$}  ") } else { String::new() };
    let heading = points_cell(POINTS_HEADING);
    writeln!(out, "{FAINT}{NAME_HEADING:name_width$}  Verdict  {heading}{:>score_width$}{tests}{FAINT:#}", "Passed")?;

    for row in &sheet.rows {
        let name = harmless(&row.label.name);
        let (padding, color) = (name_width.saturating_sub(name.width()), Mark::from(row.verdict()).style());
        let (points, score) = (points_cell(&points(row).unwrap_or_default()), format!("{}/{total}", row.passed()));
        write!(
            out,
            "{name}{:padding$}  {color}{:7}{color:#}  {points}{score:>score_width$}",
            "",
            row.verdict().name()
        )?;
        if shows_signs && !row.verdicts.is_empty() {
            write_signs(&row.verdicts, out)?;
        }
        if let Some(reason) = &row.reason {
            write!(out, "  {reason}")?;
        }
        let (notes, metrics): (String, _) = serde_json::from_slice(&sheet.piece(row)?)?;
        tallies.add(metrics);
        for text in [&row.flags, &notes].into_iter().filter(|text| !text.is_empty()) {
            write!(out, "  {text}")?;
        }
        if !row.errors.is_empty() {
            write!(out, "  {BAD}{}{BAD:#}", row.errors)?;
        }
        if row.label.files > 1 {
            write!(out, "  {FAINT}{}{FAINT:#}", notices::best_of(row.label.files, row.label.file()))?;
        }
        writeln!(out)?;
    }
    Ok(tallies)
}

/// In fives, so that a test's number can be counted off.
fn write_signs(verdicts: &[Option<Mark>], out: &mut dyn Write) -> io::Result<()> {
    write!(out, " ")?;
    for five in verdicts.chunks(5) {
        write!(out, " ")?;
        for same in five.chunk_by(PartialEq::eq) {
            let color = same[0].map_or(FAINT, Mark::style);
            write!(out, "{color}{}{color:#}", same[0].map_or(NOT_TESTED_SIGN, Mark::sign).repeat(same.len()))?;
        }
    }
    Ok(())
}

fn write_hardest(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let hardest = sheet.hardest();
    let Some(width) = hardest.first().map(|test| test.failures.to_string().len()) else { return Ok(()) };
    let tested = sheet.rows.len() - sheet.count(Verdict::Error);
    writeln!(out, "\n{STRONG}Most failed tests{STRONG:#}")?;
    for test in hardest {
        let name = harmless(test.name);
        writeln!(out, "  {:width$} of {tested}  {name} {FAINT}(test {}){FAINT:#}", test.failures, test.number)?;
    }
    Ok(())
}
