//! The page on projects that have no spec.

use std::io::{self, Write};

use greenflag_feedback::harmless;
use minijinja::{Value, context};

use super::{Html, review};
use crate::Review;
use crate::plugins::Metric;
use crate::report::lint::{KINDS, Row, Sheet};
use crate::report::metrics::{self, Tallies};

const TITLE: &str = "Findings and measurements";
/// The others are on each project's card.
const METRIC_COLUMNS: usize = 40;

impl Html {
    pub(in crate::report) fn lint_piece(&self, row: &Row, review: Option<&Review<'_>>) -> io::Result<Vec<u8>> {
        let values = context! {
            comments => review.map(|review| review::comments(self, &review.findings, &review.subject)),
            measured => review.map(review::measured),
            ..row_values(row)
        };
        let mut piece = metrics::first_line(review.map(|review| &review.metrics))?;
        piece.extend(self.render("lint_project.html", values)?.into_bytes());
        Ok(piece)
    }

    pub(in crate::report) fn write_lint(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let only_project = if let [row] = &*sheet.rows { Some(&*row.label.name) } else { None };
        out.write_all(self.head(TITLE, None, only_project, sheet.rows.len())?.as_bytes())?;
        if only_project.is_none() {
            self.write_lint_overview(sheet, out)?;
        }
        sheet.rows.iter().try_for_each(|row| out.write_all(metrics::split(&sheet.piece(row)?)?.1))?;
        out.write_all(self.foot()?.as_bytes())
    }

    fn write_lint_overview(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let metrics_of = |row| io::Result::Ok(metrics::split(&sheet.piece(row)?)?.0);
        let mut tallies = Tallies::default();
        for row in &sheet.rows {
            tallies.add(metrics_of(row)?);
        }
        let columns = || tallies.0.iter().take(METRIC_COLUMNS);
        let titles = KINDS.map(|kind| format!("Findings: {}", kind.name())).into_iter();
        let titles: Vec<_> = titles.chain(columns().map(|(_, tally)| tally.title.clone())).collect();
        let width = titles.len();
        out.write_all(
            self.render("lint_overview.html", context! { titles, tallies => review::tallies(&tallies) })?.as_bytes(),
        )?;
        for row in &sheet.rows {
            let mut metrics = metrics_of(row)?;
            let cells = columns()
                .map(|(name, _)| metrics.swap_remove(name).map(|metric| Metric { max: None, ..metric }.shown()));
            let cells: Value = cells.map(Option::unwrap_or_default).collect();
            out.write_all(self.render("lint_row.html", context! { cells, width, ..row_values(row) })?.as_bytes())?;
        }
        writeln!(out, "</tbody></table></div></section></div>")
    }
}

fn row_values(row: &Row) -> Value {
    context! {
        number => row.label.index + 1,
        name => harmless(&row.label.name).into_owned(),
        counts => row.counts.map(Vec::from),
        reason => row.reason.as_deref(),
    }
}
