//! The top of the teacher's page: the class as a whole.

use std::io::{self, Write};

use greenflag_decisions::Verdict;
use greenflag_feedback::harmless;
use greenflag_project::number_to_text;
use minijinja::{Value, context};

use super::{Html, review};
use crate::report::causes::Cause;
use crate::report::metrics::{self, Tallies};
use crate::report::spread::Spread;
use crate::report::{Mark, Row, Sheet, causes, similarity};

/// Of a larger group, the other learners are only counted.
const NAMES_IN_A_GROUP: usize = 60;
const MOST_CAUSES: usize = 40;
/// The part of a test's title that fits above its column.
const HEADING_LETTERS: usize = 52;

pub(super) fn write(html: &Html, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut put = |template, values| out.write_all(html.render(template, values)?.as_bytes());
    let has_notes = sheet.rows.iter().any(|row| !row.flags.is_empty() || !row.errors.is_empty());
    put("overview.html", above_the_rows(sheet, has_notes))?;
    sheet.rows.iter().try_for_each(|row| put("row.html", row_values(sheet, row, has_notes)))?;
    let mut tallies = Tallies::default();
    for row in &sheet.rows {
        tallies.add(metrics::split(&sheet.piece(row)?)?.0);
    }
    put("overview_end.html", context! { tallies => review::tallies(&tallies), ..below_the_rows(sheet) })
}

fn above_the_rows(sheet: &Sheet<'_>, has_notes: bool) -> Value {
    let spread = Spread::of(sheet).map(review::spread);
    let categories = sheet.spec.categories.iter().filter(|category| !category.tests.is_empty());
    let titles: Vec<_> = sheet.spec.tests().map(|test| harmless(&test.main.title).into_owned()).collect();
    let longest = titles.iter().map(|title| title.chars().count()).max().unwrap_or(0).min(HEADING_LETTERS);
    context! {
        top => number_to_text(sheet.top_score()),
        has_points => sheet.spec.total_points().is_some(),
        has_unreached_tests => sheet.has_unreached_tests(),
        count => sheet.rows.len(),
        passing => sheet.count(Verdict::Pass),
        untested => sheet.count(Verdict::Error),
        tests => titles.into_iter().zip(&sheet.tests).map(|(title, name)| context! { title, name => name.as_str() }).collect::<Value>(),
        categories => categories.map(|it| context! { title => harmless(&it.title).into_owned(), tests => it.tests.len() }).collect::<Value>(),
        longest,
        has_notes,
        spread,
    }
}

fn row_values(sheet: &Sheet<'_>, row: &Row, has_notes: bool) -> Value {
    let cells = row.verdicts.iter().flatten().map(|&verdict| vec![verdict.name(), verdict.sign()]);
    context! {
        total => sheet.tests.len(),
        passed => row.passed(),
        points => row.points.map(number_to_text),
        has_points => sheet.spec.total_points().is_some(),
        cells => cells.collect::<Value>(),
        flags => row.flags.as_str(),
        errors => row.errors.as_str(),
        reason => row.reason.as_deref(),
        has_notes,
        ..link(row)
    }
}

fn below_the_rows(sheet: &Sheet<'_>) -> Value {
    let hardest = sheet
        .hardest()
        .into_iter()
        .map(|it| context! { number => it.number, name => it.name, failures => it.failures });
    let groups = causes::groups(&sheet.rows);
    let causes = groups.iter().take(MOST_CAUSES).map(|group| {
        let (pointers, hints): (Vec<&Cause>, Vec<_>) = group.causes.iter().partition(|cause| cause.points_to_a_block);
        let text = |causes: &[&Cause]| causes.iter().map(|cause| &*cause.text).collect::<Vec<_>>().join("\n");
        context! { hints => text(&hints), pointers => text(&pointers), edit => group.causes[0].edit.as_str(), ..members(&group.rows) }
    });
    let has_failed = |row: &&Row| row.reason.is_none() && row.verdicts.iter().any(|it| *it != Some(Mark::Pass));
    let unexplained: Vec<_> = sheet.rows.iter().filter(has_failed).filter(|row| row.causes.is_empty()).collect();
    let alike = similarity::groups(&sheet.rows).into_iter().map(|group| {
        let blocks = group.rows[0].sketch.as_ref().map(|sketch| sketch.blocks);
        context! { is_exact => group.is_exact, blocks, ..members(&group.rows) }
    });
    context! {
        tested => sheet.rows.len() - sheet.count(Verdict::Error),
        tests => sheet.tests.clone(),
        hardest => hardest.collect::<Value>(),
        causes => causes.collect::<Value>(),
        more_causes => groups.len().saturating_sub(MOST_CAUSES),
        unexplained => members(&unexplained),
        alike => alike.collect::<Value>(),
        left_out => sheet.left_out.iter().map(|path| harmless(path).into_owned()).collect::<Value>(),
    }
}

fn members(rows: &[&Row]) -> Value {
    context! { count => rows.len(), learners => rows.iter().take(NAMES_IN_A_GROUP).map(|row| link(row)).collect::<Value>() }
}

fn link(row: &Row) -> Value {
    context! { number => row.label.index + 1, name => harmless(&row.label.name).into_owned() }
}
