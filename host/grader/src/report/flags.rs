//! A report's final flags as a flat list. Specs keep points in them.

use greenflag_decisions::{Key, Value};
use greenflag_feedback::harmless;
use greenflag_project::{number_to_text, truncate_chars};

use super::Entry;

const SHOWN: usize = 30;
const SHOWN_LETTERS: usize = 80;

/// Each text or number, under its keys joined by dots.
pub(super) fn all<'a>(entry: &Entry<'a>) -> Vec<(String, &'a Value)> {
    let mut flags = Vec::new();
    for (key, value) in top_level(entry) {
        flatten(key.to_string(), value, &mut flags);
    }
    flags
}

/// The first few, harmless and short enough for a page.
pub(super) fn brief(entry: &Entry<'_>) -> Vec<(String, String)> {
    let flags = all(entry);
    let short = |text: &str| harmless(&truncate_chars(text, SHOWN_LETTERS)).into_owned();
    let shown = flags.iter().take(SHOWN).map(|(name, value)| (short(name), short(&value.text().unwrap_or_default())));
    let rest = (flags.len() > SHOWN).then(|| ("more flags".to_owned(), (flags.len() - SHOWN).to_string()));
    shown.chain(rest).collect()
}

/// A harmless line for a table, in which a group of numbers, such as the points of each test, is added up.
pub(super) fn line(entry: &Entry<'_>) -> String {
    let mut parts = Vec::new();
    for (key, value) in top_level(entry) {
        let mut group = Vec::new();
        flatten(key.to_string(), value, &mut group);
        match add_up(&group).filter(|_| group.len() > 1) {
            Some(sum) => parts.push(format!("sum of {key}: {}", number_to_text(sum))),
            None => {
                parts.extend(group.iter().map(|(name, value)| format!("{name}: {}", value.text().unwrap_or_default())));
            }
        }
    }
    harmless(&truncate_chars(&parts.join(", "), SHOWN_LETTERS)).into_owned()
}

/// Each group of numbers, added up, after its name.
pub(super) fn sums(entry: &Entry<'_>) -> Vec<(String, f64)> {
    let sum = |(key, value): (&Key, _)| {
        let mut group = Vec::new();
        flatten(key.to_string(), value, &mut group);
        // A learner who has earned one of several still has a sum.
        let is_group = matches!(value, Value::Mapping(_));
        Some((key.to_string(), add_up(&group).filter(|_| is_group)?))
    };
    top_level(entry).filter_map(sum).collect()
}

/// Nothing unless all are numbers. It is rounded, because tenths don't add up exactly.
fn add_up(group: &[(String, &Value)]) -> Option<f64> {
    group.iter().map(|(_, value)| value.number()).sum::<Option<f64>>().map(|sum| (sum * 1e6).round() / 1e6 + 0.0)
}

fn top_level<'a>(entry: &Entry<'a>) -> impl Iterator<Item = (&'a Key, &'a Value)> + use<'a> {
    entry.graded.into_iter().flat_map(|graded| &graded.report.flags.entries)
}

fn flatten<'a>(name: String, value: &'a Value, flags: &mut Vec<(String, &'a Value)>) {
    let Value::Mapping(mapping) = value else { return flags.push((name, value)) };
    for (key, inner) in &mapping.entries {
        // The empty key holds what a flag was before it got others below it.
        let key = key.to_string();
        flatten(if key.is_empty() { name.clone() } else { format!("{name}.{key}") }, inner, flags);
    }
}
