//! Hints from suspicious things that blocks did in an observed run, such as dividing by 0.

use greenflag_decisions::without_noise;
use greenflag_vm::IncidentKind;

use super::{FailedTest, MOST_HINTS};
use crate::messages::{Container, message};
use crate::phrase::Phrase;
use crate::show;

/// If the same thing happened at several blocks, only the first of them is shown.
pub(super) fn incidents(failed: &mut FailedTest<'_, '_>) -> Vec<Phrase> {
    let mut seen = Vec::new();
    let incidents = failed.observation.into_iter().flat_map(|observation| &observation.incidents);
    let hints = incidents.filter_map(|incident| {
        let description = describe(&incident.kind).filter(|description| !seen.contains(description))?;
        seen.push(description.clone());
        Some(Phrase::lines([description, failed.locations.find(incident.block)?.pointer()]))
    });
    hints.take(MOST_HINTS).collect()
}

fn describe(kind: &IncidentKind) -> Option<Phrase> {
    Some(match kind {
        IncidentKind::ListPosition { position, length } => out_of_range(Container::List, position, *length),
        IncidentKind::LetterPosition { position, length } => out_of_range(Container::Text, position, *length),
        IncidentKind::TextAsNumber { text } => message!(HintTextAsNumber { text: show::quoted(&without_noise(text)) }),
        IncidentKind::DivisionByZero => message!(HintDivisionByZero),
        // A skipped block gets a paragraph of its own.
        IncidentKind::Unsupported => return None,
    })
}

fn out_of_range(container: Container, position: &str, length: usize) -> Phrase {
    let (number, position) = (position.trim().parse::<f64>(), show::text(position));
    match number {
        Ok(..1.0) => message!(HintPositionBelowOne { container, position }),
        Ok(_) => message!(HintPositionPastEnd { container, position, length }),
        Err(_) => message!(HintPositionNotANumber { container, position }),
    }
}
