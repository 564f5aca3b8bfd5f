//! What a test reads, as it stands and as it may still change.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use greenflag_project::Opcode;

use super::{Machine, ThreadPlace};
use crate::analysis::{Aspect, Cell, CellSet, Global, Owner, SayingsRead, cells_read, flows};
use crate::bytecode::{Instruction, Pc};
use crate::forecast::Forecast;
use crate::value::Value;
use crate::{Cut, Program, Read, is_error};

pub(super) struct Watched<'a> {
    pub(super) cells: Vec<Cell>,
    set: CellSet,
    pub(super) sayings: SayingsRead<'a>,
}

impl<'a> Watched<'a> {
    pub(super) fn new(program: &Program, reads: &'a BTreeSet<Read>) -> Self {
        let (cells, mut set) = (cells_read(program, reads), CellSet::new(program));
        set.extend(cells.iter().copied());
        Self { cells, set, sayings: SayingsRead(reads) }
    }

    pub(super) fn has(&self, cell: Cell) -> bool {
        self.set.contains(cell)
    }
}

impl Machine<'_> {
    /// The cells that glides, timed bubbles and open questions are yet to change.
    pub(super) fn pending_changes(&self, threads: &[ThreadPlace<'_>]) -> Vec<Cell> {
        let glides = threads.iter().filter(|thread| thread.is_gliding).map(|thread| thread.next - 1);
        let blocks = glides.chain(self.world.open_questions());
        let mut cells: Vec<_> = blocks.flat_map(|pc| flows(self.program, pc)).flat_map(|flow| flow.to).collect();
        let speakers = self.world.timed_bubbles().filter(|instance| self.instances.is_original(*instance));
        cells.extend(speakers.map(|sprite| Cell::Of(Owner::Original(sprite), Aspect::Bubble)));
        cells
    }

    /// The instructions that can still run and change what is read.
    pub(super) fn changing_instructions(&mut self, forecast: &Forecast, watched: &Watched<'_>) -> Vec<Pc> {
        let code = &self.program.code;
        let writes = forecast.changes.iter().filter(|(_, cell)| watched.has(*cell)).map(|(pc, _)| *pc);
        let says_something_new = |(pc, text): &&(Pc, Option<String>)| {
            let is_say = code.primitive_at(*pc).is_some_and(|site| matches!(site.opcode, Opcode::Say | Opcode::SayFor));
            self.would_change_sayings(watched.sayings, is_say, text.as_deref())
        };
        let mut changing: Vec<_> =
            writes.chain(forecast.sayings.iter().filter(says_something_new).map(|it| it.0)).collect();
        // A pick that is recorded or refused shows, and so does a question that cuts the run short.
        for (pc, instruction) in (0..).zip(&code.instructions).filter(|(pc, _)| forecast.can_run[*pc as usize]) {
            let shows = match instruction {
                Instruction::Random { .. } => watched.sayings.has(&Read::Randoms) && self.is_pick_counted(pc),
                _ => {
                    !self.allows_extra_question()
                        && code.primitive_at(pc).is_some_and(|site| site.opcode == Opcode::Ask)
                }
            };
            changing.extend(shows.then_some(pc));
        }
        changing
    }

    /// `text` is absent if it could be anything.
    fn would_change_sayings(&self, read: SayingsRead<'_>, is_say: bool, text: Option<&str>) -> bool {
        let (record, counts_as_said) = (&self.record, is_say && text != Some(""));
        let differs = |last: Option<&str>| text.is_none() || text != last;
        let is_error_said = record.last_said().is_some_and(is_error);
        read.has(&Read::AllOutput)
            || read.has(&Read::LastOutput) && differs(record.sayings.last().map(|saying| &*saying.text))
            || read.has(&Read::Silence) && is_say && text.is_none_or(|text| text.is_empty() != record.is_silent)
            || counts_as_said
                && (read.has(&Read::AllSaid)
                    || read.has(&Read::LastSaid) && differs(record.last_said())
                    || read.has(&Read::NoErrorSaid) && text.is_none_or(|text| is_error(text) != is_error_said))
    }

    /// Stands for all that is read, to tell whether it has changed.
    pub(super) fn fingerprint(&mut self, watched: &Watched<'_>) -> Result<u64, Cut> {
        let mut hasher = DefaultHasher::new();
        self.hash_cells(&watched.cells, &mut hasher)?;
        let record = &self.record;
        for read in watched.sayings.0 {
            match read {
                Read::NoErrorSaid => record.last_said().is_some_and(is_error).hash(&mut hasher),
                Read::LastSaid => record.last_said().hash(&mut hasher),
                Read::AllSaid => record.last_said.hash(&mut hasher),
                Read::LastOutput => record.sayings.last().map(|saying| &saying.text).hash(&mut hasher),
                Read::AllOutput => record.sayings.len().hash(&mut hasher),
                Read::Silence => record.is_silent.hash(&mut hasher),
                Read::Questions => record.questions.len().hash(&mut hasher),
                Read::Randoms => record.randoms.len().hash(&mut hasher),
                Read::PenCount
                | Read::PenLength
                | Read::PenLines
                | Read::Variable(_)
                | Read::List(_)
                | Read::Sprite { .. } => {}
            }
        }
        let longest = record.last_said().map_or(0, str::len).max(record.sayings.last().map_or(0, |it| it.text.len()));
        self.budget.charge(longest + watched.sayings.0.len()).map(|()| hasher.finish())
    }

    pub(super) fn hash_cells(&mut self, cells: &[Cell], hasher: &mut DefaultHasher) -> Result<(), Cut> {
        let mut steps = 20 * cells.len();
        if !self.instances.clones.is_empty() {
            steps += (0..self.program.sprites.len()).map(|sprite| 1 + self.make_resident(sprite)).sum::<usize>();
        }
        for cell in cells {
            match *cell {
                Cell::Slot(slot) => steps += hash_values(std::slice::from_ref(self.slot(slot)), hasher),
                Cell::List(list) => steps += hash_values(&self.lists[list as usize], hasher),
                Cell::Of(Owner::Original(sprite), aspect) => self.hash_aspect(sprite, aspect, hasher),
                Cell::Of(Owner::Clones(sprite), _) => {
                    let clones = self.instances.clones.iter();
                    steps += clones.len();
                    clones.filter(|clone| self.instances[**clone].sprite() == sprite).count().hash(hasher);
                }
                Cell::Global(Global::Layers) => self.instances.layers.hash(hasher),
                Cell::Global(Global::PenLines) => self.stage.pen_changes().hash(hasher),
                _ => {}
            }
        }
        self.budget.charge(steps)
    }

    fn hash_aspect(&self, sprite: usize, aspect: Aspect, hasher: &mut DefaultHasher) {
        let instance = &self.instances[sprite];
        let look = &instance.look;
        let number = match aspect {
            Aspect::X => look.x,
            Aspect::Y => look.y,
            Aspect::Direction => look.direction,
            Aspect::Size => look.size,
            Aspect::Visible => f64::from(look.visible),
            Aspect::Costume => look.costume as f64,
            _ => return instance.bubble.shown().map(|(_, text)| text).hash(hasher),
        };
        number.to_bits().hash(hasher);
    }
}

/// Returns the steps that this takes.
pub(super) fn hash_values(values: &[Value], hasher: &mut DefaultHasher) -> usize {
    values.len().hash(hasher);
    let add = |value: &Value| {
        match value.letters() {
            Some(units) => units.hash(hasher),
            None => value.payload().hash(hasher),
        }
        20 + value.letters().map_or(0, <[u16]>::len)
    };
    values.iter().map(add).sum()
}
