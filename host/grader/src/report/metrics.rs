//! The plugins' metrics, for one project at a terminal and across many.

use std::io::{self, Write};

use greenflag_project::number_to_text;
use indexmap::IndexMap;
use unicode_width::UnicodeWidthStr;

use super::spread::Spread;
use super::styles::{FAINT, STRONG};
use crate::plugins::{Metric, Metrics};

/// A plugin can name its metrics after what is in a project, so there may be any number.
pub(super) const MOST_NAMES: usize = 500;
const MOST_TEXTS: usize = 1000;
const SHOWN_TEXTS: usize = 5;
const LINE_WIDTH: usize = 100;

/// Each metric's values in many projects, by its name.
#[derive(Default)]
pub(super) struct Tallies(pub(super) IndexMap<String, Tally>);

pub(super) struct Tally {
    pub(super) title: String,
    pub(super) max: Option<f64>,
    numbers: Vec<f64>,
    /// With how many projects have each.
    texts: IndexMap<String, usize>,
}

impl Tallies {
    pub(super) fn add(&mut self, metrics: Metrics) {
        for (name, Metric { title, value, max }) in metrics {
            if self.0.len() == MOST_NAMES && !self.0.contains_key(&name) {
                continue;
            }
            let new = || Tally { title, max: None, numbers: Vec::new(), texts: IndexMap::new() };
            let tally = self.0.entry(name).or_insert_with(new);
            tally.max = tally.max.into_iter().chain(max.and_then(|max| max.as_f64())).reduce(f64::max);
            tally.numbers.extend(value.as_f64());
            if let Some(text) =
                value.as_str().filter(|text| tally.texts.len() < MOST_TEXTS || tally.texts.contains_key(*text))
            {
                *tally.texts.entry(text.to_owned()).or_default() += 1;
            }
        }
    }

    /// As a table for the terminal, after an empty line.
    pub(super) fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let title = |tally: &Tally| {
            tally.title.clone() + &tally.max.map(|max| format!(", of {}", number_to_text(max))).unwrap_or_default()
        };
        let Some(width) = self.0.values().map(|tally| title(tally).width().max("Metrics".len())).max() else {
            return Ok(());
        };
        writeln!(out, "\n{STRONG}{:width$}{STRONG:#}    {FAINT} Lowest   Median  Highest{FAINT:#}", "Metrics")?;
        for tally in self.0.values() {
            let numbers = tally.spread().into_iter().flat_map(|spread| [spread.lowest, spread.median, spread.highest]);
            let cells = numbers.map(|number| format!("{:>7}", number_to_text(number)));
            let cells: Vec<_> = cells.chain(Some(tally.commonest_texts()).filter(|texts| !texts.is_empty())).collect();
            writeln!(
                out,
                "  {}{:padding$}  {}",
                title(tally),
                "",
                cells.join("  "),
                padding = width - title(tally).width()
            )?;
        }
        Ok(())
    }
}

impl Tally {
    pub(super) fn spread(&self) -> Option<Spread> {
        Spread::of_numbers(self.numbers.clone(), self.max.unwrap_or(0.0))
    }

    /// As in `good (12), fair (3)`.
    pub(super) fn commonest_texts(&self) -> String {
        let mut texts: Vec<_> = self.texts.iter().collect();
        texts.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let shown = texts.iter().take(SHOWN_TEXTS).map(|(text, count)| format!("{text} ({count})"));
        shown.chain((texts.len() > SHOWN_TEXTS).then(|| "…".to_owned())).collect::<Vec<_>>().join(", ")
    }
}

/// Each as a title and a value.
pub(super) fn described(metrics: &Metrics) -> impl Iterator<Item = String> {
    metrics.values().map(|metric| format!("{}: {}", metric.title, metric.shown()))
}

/// A heading and its items, in as few lines as they fit in, and then an empty line. Nothing if there are none.
pub(super) fn print_list(out: &mut dyn Write, heading: &str, items: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut().filter(|line| line.width() + item.width() < LINE_WIDTH) {
            Some(line) => line.extend([", ", &item]),
            None => lines.push(item),
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, "{STRONG}{heading}{STRONG:#}\n  {}\n", lines.join(",\n  "))
}

/// One project's, for the terminal.
pub fn print(out: &mut dyn Write, metrics: &Metrics) -> io::Result<()> {
    print_list(out, "Metrics", described(metrics))
}

/// Starts a piece with a line that holds the metrics, so that a report can tally them.
pub(super) fn first_line(metrics: Option<&Metrics>) -> io::Result<Vec<u8>> {
    Ok((serde_json::to_string(metrics.unwrap_or(&Metrics::new()))? + "\n").into_bytes())
}

/// The metrics of a piece's [`first_line`], and the rest of it.
pub(super) fn split(piece: &[u8]) -> io::Result<(Metrics, &[u8])> {
    let (line, rest) = piece.split_at(piece.iter().position(|byte| *byte == b'\n').map_or(0, |end| end + 1));
    Ok((serde_json::from_slice(line)?, rest))
}
