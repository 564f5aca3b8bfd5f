//! What an instrumented run notices.

use std::collections::HashSet;
use std::mem::{Discriminant, discriminant};

use greenflag_project::BlockId;

use super::{Machine, Status};
use crate::bytecode::{Instruction, Pc, Probe};
use crate::value::{Constant, Digits, Value, is_space};
use crate::{Cut, Evidence, Incident, IncidentKind};

const QUOTED_LETTERS: usize = 40;

pub(super) struct Witness {
    pub(super) evidence: Evidence,
    seen: HashSet<(BlockId, Discriminant<IncidentKind>)>,
}

impl Witness {
    pub(super) fn new(blocks: usize) -> Self {
        let evidence = Evidence { runs: vec![0; blocks], frames_waited: vec![0; blocks], incidents: Vec::new() };
        Self { evidence, seen: HashSet::new() }
    }
}

impl Machine<'_> {
    #[inline(never)]
    pub(super) fn observe(&mut self, probe: u32, pc: Pc) -> Result<(), Cut> {
        let (probe, block) = (self.program.code.probes[probe as usize], self.program.code.places[pc as usize].block);
        let incident = self.incident(probe)?;
        let Some(witness) = &mut self.witness else { return Ok(()) };
        if let Probe::Ran = probe {
            witness.evidence.runs[block.index()] += 1;
        }
        if let Some(kind) = incident.filter(|kind| witness.seen.insert((block, discriminant(kind)))) {
            witness.evidence.incidents.push(Incident { block, kind });
        }
        Ok(())
    }

    fn incident(&mut self, probe: Probe) -> Result<Option<IncidentKind>, Cut> {
        if let Probe::Number(slot) | Probe::ListPosition { position: slot, .. } = probe {
            self.budget.analyze(&self.slots[slot as usize])?;
        }
        let is_outside = |position: &Value, length: usize| !(1.0..length as f64 + 1.0).contains(&position.to_number());
        Ok(match probe {
            Probe::Ran => None,
            Probe::Unsupported => Some(IncidentKind::Unsupported),
            Probe::Number(slot) => {
                let value = self.slot(slot);
                let has_letters = |units: &[u16]| units.iter().take(QUOTED_LETTERS).any(|unit| !is_space(*unit));
                let is_lost = value.known_number().is_nan() && value.as_string().is_some_and(has_letters);
                is_lost.then(|| IncidentKind::TextAsNumber { text: quote(value) })
            }
            Probe::Divisor(slot) => (self.slot(slot).to_number() == 0.0).then_some(IncidentKind::DivisionByZero),
            Probe::LetterPosition { position, text } => {
                let (position, length) = (self.slot(position), self.slot(text).to_units(&mut Digits::new()).len());
                is_outside(position, length).then(|| IncidentKind::LetterPosition { position: quote(position), length })
            }
            Probe::ListPosition { position, list, past_the_end } => {
                let (position, length) = (self.slot(position), self.lists[list as usize].len());
                let is_word = ["last", "random", "any", "all"].iter().any(|word| position.spells(word));
                let is_bad = !is_word && is_outside(position, length + usize::from(past_the_end));
                is_bad.then(|| IncidentKind::ListPosition { position: quote(position), length })
            }
        })
    }

    /// At the end of a frame.
    pub(super) fn observe_waiting_threads(&mut self) -> Result<(), Cut> {
        if self.witness.is_none() {
            return Ok(());
        }
        let code = &self.program.code;
        let mut blocks = Vec::new();
        for thread in self.threads.alive() {
            let is_retrying = matches!(code.instructions[thread.stopped_at as usize], Instruction::Retry { .. });
            if is_retrying || thread.waiting.is_some() || thread.status == Status::Parked {
                blocks.push(code.places[thread.stopped_at as usize].block);
            }
            blocks.extend(self.loops_around(thread.stopped_at, self.calls_of(thread)).map(|around| around.block));
        }
        self.budget.charge(5 * blocks.len())?;
        blocks.sort_unstable();
        blocks.dedup();
        if let Some(witness) = &mut self.witness {
            for block in blocks {
                witness.evidence.frames_waited[block.index()] += 1;
            }
        }
        Ok(())
    }
}

fn quote(value: &Value) -> String {
    if value.is(Constant::undefined()) {
        return String::new();
    }
    let mut digits = Digits::new();
    let units = value.to_units(&mut digits);
    String::from_utf16_lossy(&units[..units.len().min(QUOTED_LETTERS)])
}
