//! A report's final flags as a flat list. Specs keep points in them.

use greenflag_decisions::{Mapping, Value};

use super::{Entry, clipped};
use crate::terminal::harmless;

const SHOWN: usize = 8;
const SHOWN_LETTERS: usize = 40;

/// Each text or number, under its keys joined by dots.
pub(super) fn all<'a>(entry: &Entry<'a>) -> Vec<(String, &'a Value)> {
    let mut flags = Vec::new();
    if let Ok(examination) = entry.examination {
        flatten(&examination.report.flags, "", &mut flags);
    }
    flags
}

/// The first few, harmless and short enough to stand beside a name.
pub(super) fn brief(entry: &Entry<'_>) -> Vec<(String, String)> {
    let flags = all(entry);
    let short = |text: &str| harmless(&clipped(text, SHOWN_LETTERS)).into_owned();
    let shown = flags.iter().take(SHOWN).map(|(name, value)| (short(name), short(&value.text().unwrap_or_default())));
    let rest = (flags.len() > SHOWN).then(|| ("more flags".to_owned(), (flags.len() - SHOWN).to_string()));
    shown.chain(rest).collect()
}

fn flatten<'a>(mapping: &'a Mapping, parent: &str, flags: &mut Vec<(String, &'a Value)>) {
    for (key, value) in &mapping.entries {
        // The empty key holds what a flag was before it got others below it.
        let key = key.to_string();
        let name =
            if parent.is_empty() || key.is_empty() { format!("{parent}{key}") } else { format!("{parent}.{key}") };
        match value {
            Value::Mapping(inner) => flatten(inner, &name, flags),
            _ => flags.push((name, value)),
        }
    }
}
