//! Finds a loop that goes round in circles: all that steers it comes back to an earlier state.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use super::watch::hash_values;
use super::{Handle, Machine, ThreadPlace};
use crate::Cut;
use crate::analysis::{Aspect, Cell, Global, Owner};
use crate::bytecode::{Code, Instruction, Pc, SlotKind};
use crate::forecast::Forecast;

/// How many threads are considered, and the most list items and saved values that one may depend on.
const MOST_CANDIDATES: usize = 4;
const MOST_VALUES: usize = 2_000;

/// A thread whose state is compared from frame to frame.
pub(super) struct Suspect {
    thread: Handle,
    /// The outermost loop that it is in, from its head to the jump back.
    outermost: RangeInclusive<Pc>,
    /// Those that steer it and can change.
    cells: Vec<Cell>,
    first_state: Option<u64>,
    /// How many more steps the comparisons may take.
    pub(super) steps_left: u64,
}

impl Machine<'_> {
    /// One of the `finite` threads that is in a loop whose course depends on nothing but a few cells that it alone changes.
    pub(super) fn find_suspect(
        &self,
        forecast: &Forecast,
        threads: &[ThreadPlace<'_>],
        finite: &[&ThreadPlace<'_>],
        steps: u64,
    ) -> Option<Suspect> {
        let (program, code) = (self.program, &self.program.code);
        let pending = self.pending_changes(threads);
        let in_loops = finite.iter().filter_map(|&thread| {
            let places: Vec<_> = thread.continuations().collect();
            Some((thread, places.into_iter().rev().find_map(|pc| outermost_loop(code, pc))?))
        });
        in_loops.take(MOST_CANDIDATES).find_map(|(thread, outermost)| {
            let causes = program.influence().causes(&[Cell::Runs(*outermost.end()), Cell::Runs(thread.next)]);
            let steers = |pc: Pc| causes.contains(Cell::Runs(pc));
            // Another call of the loop's custom block, from inside the loop, could leave it and come back.
            let routine = code.routine_at(*outermost.end()) as u32;
            let is_alone =
                threads.iter().filter(|it| it.continuations().any(|pc| causes.contains(Cell::Reached(pc)))).count()
                    == 1
                    && !forecast
                        .starts
                        .iter()
                        .any(|(pc, group)| *group == routine || steers(*pc) && code.primitive_at(*pc).is_some())
                    && !(program.analysis().routines.started_by_condition.iter())
                        .any(|script| causes.contains(Cell::Reached(code.routines[*script as usize].code.start)));
            let picks = |(pc, instruction): (Pc, &Instruction)| {
                matches!(instruction, Instruction::Random { .. }) && forecast.can_run[pc as usize] && steers(pc)
            };
            let depends_on_time =
                pending.iter().chain([&Cell::Global(Global::Clock)]).any(|cell| causes.contains(*cell));
            if !is_alone || depends_on_time || (0..).zip(&code.instructions).any(picks) {
                return None;
            }
            // The thread's stack has its parameters and counters.
            let is_saved =
                |cell: Cell| matches!(cell, Cell::Slot(slot) if code.slot_kinds[slot as usize] == SlotKind::Window);
            let cells: Vec<_> = forecast
                .changes
                .iter()
                .map(|(_, cell)| *cell)
                .filter(|cell| causes.contains(*cell) && !is_saved(*cell))
                .collect();
            let size = cells.iter().map(|cell| self.size_to_compare(*cell)).sum::<Option<usize>>()?;
            let thread = self.threads.handle(thread.index);
            (size <= MOST_VALUES).then_some(Suspect { thread, outermost, cells, first_state: None, steps_left: steps })
        })
    }

    /// There is none for a cell that cannot be compared.
    fn size_to_compare(&self, cell: Cell) -> Option<usize> {
        use Aspect::{Costume, Direction, Size, Visible, X, Y};
        match cell {
            Cell::Slot(_) | Cell::Of(Owner::Original(_), X | Y | Direction | Size | Visible | Costume) => Some(1),
            Cell::List(list) => Some(self.lists[list as usize].len()),
            _ => None,
        }
    }

    /// After a frame: whether the suspect is in a state that it has been in before.
    pub(super) fn has_come_round(&mut self, suspect: &mut Suspect) -> Result<bool, Cut> {
        let before = self.budget.steps();
        let thread = self.threads.status(suspect.thread).map(|_| &self.threads[suspect.thread.index]);
        let Some(thread) = thread.filter(|it| it.stack.len() <= MOST_VALUES && self.instances.is_original(it.instance))
        else {
            suspect.steps_left = 0;
            return Ok(false);
        };
        // A thread at the end of a round runs again in the next frame, so it cannot look the same by standing still.
        let instruction = self.program.code.instructions[thread.stopped_at as usize];
        if !matches!(instruction, Instruction::Round { .. }) || thread.next() > thread.stopped_at {
            return Ok(false);
        }
        let mut hasher = DefaultHasher::new();
        (thread.stopped_at, self.world.chance.get_seed()).hash(&mut hasher);
        let steps = hash_values(&thread.stack, &mut hasher);
        self.budget.charge(steps)?;
        self.hash_cells(&suspect.cells, &mut hasher)?;
        suspect.steps_left = suspect.steps_left.saturating_sub(1 + self.budget.steps() - before);
        let (state, first) = (hasher.finish(), suspect.first_state);
        suspect.first_state.get_or_insert(state);
        Ok(first == Some(state))
    }
}

impl Suspect {
    /// Once it has come round: the instructions after which it would have left its loop.
    pub(super) fn ways_out(&self, code: &Code) -> Vec<Pc> {
        let (head, end) = (*self.outermost.start(), *self.outermost.end());
        let mut stays = vec![false; (end - head + 2) as usize];
        for pc in self.outermost.clone().rev() {
            let stays_at = |pc: Pc| stays.get((pc - head) as usize) == Some(&true);
            stays[(pc - head) as usize] = match code.instructions[pc as usize] {
                Instruction::Round { .. } | Instruction::Retry { .. } => true,
                Instruction::Return | Instruction::Finish => false,
                Instruction::Jump { target } => stays_at(target),
                instruction => stays_at(pc + 1) || instruction.target().is_some_and(stays_at),
            };
        }
        (head..).zip(stays).filter(|(_, stays)| !stays).map(|(pc, _)| pc).collect()
    }
}

fn outermost_loop(code: &Code, pc: Pc) -> Option<RangeInclusive<Pc>> {
    let rest = pc..code.routines[code.routine_at(pc)].code.end;
    rest.rev().find_map(|end| match code.instructions[end as usize] {
        Instruction::Round { target, .. } if target <= pc => Some(target..=end),
        _ => None,
    })
}
