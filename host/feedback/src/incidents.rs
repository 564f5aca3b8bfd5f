//! Hints from what an observed run stumbled over.

use std::collections::BTreeSet;

use greenflag_decisions::without_noise;
use greenflag_vm::{Incident, IncidentKind};

use crate::places::Places;
use crate::words;

/// What happened in the same way at several blocks is told once.
pub(crate) fn hints(incidents: &[Incident], places: &mut Places<'_>) -> impl Iterator<Item = String> {
    let mut told = BTreeSet::new();
    incidents.iter().filter_map(move |incident| {
        let what = describe(&incident.kind).filter(|what| told.insert(what.clone()))?;
        Some(format!("{what}\nLook {}", places.find(incident.block)?.with_line()))
    })
}

/// A skipped block has a paragraph of its own.
fn describe(kind: &IncidentKind) -> Option<String> {
    Some(match kind {
        IncidentKind::ListPosition { position, length } => out_of_range("item", "list", position, *length),
        IncidentKind::LetterPosition { position, length } => out_of_range("letter", "text", position, *length),
        IncidentKind::TextAsNumber { text } => {
            format!("The text {} was used as a number, so Scratch took it as 0.", words::quoted(&without_noise(text)))
        }
        IncidentKind::DivisionByZero => "A number was divided by 0.".to_owned(),
        IncidentKind::Unsupported => return None,
    })
}

fn out_of_range(part: &str, whole: &str, position: &str, length: usize) -> String {
    let asked = format!("A block used {part} {} of a {whole}", words::text(position));
    match position.trim().parse::<f64>() {
        Ok(..1.0) => format!("{asked}, but in Scratch the first {part} is number 1."),
        Ok(_) if length == 0 => format!("{asked}, but the {whole} was empty."),
        Ok(_) => format!("{asked}, but the {whole} had only {}.", words::count(length, part)),
        Err(_) => format!("{asked}, but that place needs a number, such as 1 for the first {part}."),
    }
}
