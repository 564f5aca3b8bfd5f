//! Findings and metrics for the terminal.

use std::io::{self, Write};

use greenflag_feedback::harmless;

use super::{KINDS, Row, Sheet};
use crate::Review;
use crate::report::findings;
use crate::report::metrics::{self, Tallies};
use crate::report::styles::{STRONG, WARNING};

pub(super) fn piece(row: &Row, review: Option<&Review<'_>>) -> io::Result<Vec<u8>> {
    let mut out = metrics::first_line(review.map(|review| &review.metrics))?;
    if let Some((review, counts)) = review.zip(row.counts) {
        review.findings.iter().try_for_each(|finding| findings::print(&mut out, finding, &review.subject))?;
        let tags = review.added_reports().flat_map(|report| report.tags.iter().cloned());
        metrics::print_list(&mut out, "Tags", tags)?;
        metrics::print(&mut out, &review.metrics)?;
        writeln!(out, "Findings: {}", counted(counts))?;
    }
    Ok(out)
}

pub(super) fn write(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let (mut tallies, mut totals) = (Tallies::default(), [0; 4]);
    for (index, row) in sheet.rows.iter().enumerate() {
        let piece = sheet.piece(row)?;
        let (metrics, text) = metrics::split(&piece)?;
        writeln!(out, "{}{STRONG}== {}{STRONG:#}\n", if index == 0 { "" } else { "\n" }, harmless(&row.label.path))?;
        out.write_all(text)?;
        if let Some(reason) = &row.reason {
            writeln!(out, "{WARNING}{reason}{WARNING:#}")?;
        }
        tallies.add(metrics);
        totals.iter_mut().zip(row.counts.unwrap_or_default()).for_each(|(total, count)| *total += count);
    }
    tallies.print(out)?;
    let (count, unreadable) = (sheet.rows.len(), sheet.rows.iter().filter(|row| row.counts.is_none()).count());
    writeln!(
        out,
        "\n{STRONG}Projects: {count}.{STRONG:#} Could not be read: {unreadable}. Findings: {}.",
        counted(totals)
    )
}

fn counted(counts: [usize; 4]) -> String {
    let kinds = KINDS.iter().zip(counts).filter(|(_, count)| *count > 0);
    let parts: Vec<_> = kinds.map(|(kind, count)| format!("{count} {}", kind.name())).collect();
    if parts.is_empty() { "none".to_owned() } else { parts.join(", ") }
}
