//! Which `pick random` blocks can reach what a test reads, and which are only decoration.
//!
//! A test that reads only the last saying cannot be reached through earlier ones, but only a run shows which saying is
//! the last. So the first run takes none to be read. If its last saying turns out to depend on a pick that it took for
//! decoration, it is repeated with that saying among what is read.

use std::collections::BTreeSet;

use super::Machine;
use super::trials::{Draw, Picks, Plan};
use crate::analysis::{Cell, CellSet, Global, SayingsRead, cells_read, outline_at};
use crate::bytecode::{Instruction, Pc};
use crate::{Action, Cut, Ending, Read, Saying};

/// No more picks than this are put on trial.
const MOST_PICKS_LISTED: usize = 32;

/// The sayings that count as read.
#[derive(Clone)]
pub(super) enum ReadSayings {
    Only(Vec<Pc>),
    All,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pick {
    Counted,
    /// It only makes something that is read happen later.
    Delay,
    Decoration,
}

pub(super) struct Decoration {
    sayings: ReadSayings,
    /// By instruction. It is worked out at the first pick, with all that can influence the test.
    picks: Option<(Vec<Pick>, CellSet)>,
    /// The picks that ran as decoration, in order of their addresses.
    uncounted: Vec<Pc>,
    /// The block of the last saying, and where all threads were at that moment.
    last_saying: Option<Vec<Pc>>,
    may_ask_again: bool,
    plan: Option<Plan>,
    pub(super) ran: Picks,
}

impl Decoration {
    pub(super) fn new(sayings: ReadSayings, plan: Option<Plan>) -> Self {
        Self {
            sayings,
            picks: None,
            uncounted: Vec::new(),
            last_saying: None,
            may_ask_again: true,
            plan,
            ran: Picks::default(),
        }
    }

    pub(super) fn is_a_trial(&self) -> bool {
        self.plan.as_ref().is_some_and(Plan::is_a_trial)
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(crate) fn reads(&self) -> Option<&'a BTreeSet<Read>> {
        match &self.setup.ending {
            Ending::Settled { reads, .. } => Some(reads),
            Ending::NoScriptRuns | Ending::NoScriptCanStart => None,
        }
    }

    /// In a test: what the pick that is about to run returns, unless the setup's rules for random numbers apply to it.
    #[inline(never)]
    pub(crate) fn free_draw(&mut self, pc: Pc) -> Option<Draw> {
        let (pick, is_counted) = (self.pick(pc), self.is_pick_counted(pc));
        let Decoration { picks, uncounted, plan, ran, .. } = &mut self.decoration;
        let list = if is_counted { &mut ran.counted } else { &mut ran.free };
        if pick != Pick::Decoration && list.len() < MOST_PICKS_LISTED && !list.contains(&pc) {
            list.push(pc);
        }
        if is_counted {
            return None;
        }
        if let Err(place) = uncounted.binary_search(&pc) {
            uncounted.insert(place, pc);
        }
        Some(match (plan, picks) {
            (Some(plan), Some((_, causes))) if pick != Pick::Decoration => {
                plan.draw(pc, !causes.contains(Cell::Runs(pc)))
            }
            _ => Draw::Within(self.world.decoration_dice.f64()),
        })
    }

    #[inline]
    pub(super) fn is_pick_counted(&mut self, pc: Pc) -> bool {
        match (self.pick(pc), &self.decoration.plan) {
            (pick, None) => pick == Pick::Counted,
            (Pick::Decoration, _) => false,
            (_, Some(plan)) => {
                let free = &self.decoration.ran.free;
                plan.counted.contains(&pc) || free.len() == MOST_PICKS_LISTED && !free.contains(&pc)
            }
        }
    }

    #[inline]
    fn pick(&mut self, pc: Pc) -> Pick {
        if let Some((picks, _)) = &self.decoration.picks {
            return picks[pc as usize];
        }
        let Some(reads) = self.reads() else { return Pick::Counted };
        let sorted = self.sort_picks(reads, &self.decoration.sayings);
        self.decoration.picks.insert(sorted).0[pc as usize]
    }

    #[cold]
    fn sort_picks(&self, reads: &BTreeSet<Read>, sayings: &ReadSayings) -> (Vec<Pick>, CellSet) {
        let (program, influence) = (self.program, self.program.influence());
        let all = self.read_cells(reads, &ReadSayings::All);
        let (causes, delays) = (influence.causes(&all), influence.causes_and_delays(&all));
        let counted = self.influences(&self.read_cells(reads, sayings));
        // A test that looks at nothing else is about the picks themselves.
        let reads_only_picks = reads.iter().eq([&Read::Randoms]);
        let sort = |(pc, instruction): (Pc, &Instruction)| match (instruction, Cell::Runs(pc)) {
            (Instruction::Random { .. }, pick) if reads_only_picks || counted.contains(pick) => Pick::Counted,
            (Instruction::Random { .. }, pick) if delays.contains(pick) && !causes.contains(pick) => Pick::Delay,
            _ => Pick::Decoration,
        };
        ((0..).zip(&program.code.instructions).map(sort).collect(), causes)
    }

    pub(super) fn read_cells(&self, reads: &BTreeSet<Read>, sayings: &ReadSayings) -> Vec<Cell> {
        let (mut cells, read) = (cells_read(self.program, reads), SayingsRead(reads));
        let sites = match sayings {
            ReadSayings::Only(sites) if read.only_the_last() => sites.clone(),
            _ => read.sites(self.program),
        };
        cells.extend(sites.into_iter().map(Cell::Outcome));
        cells
    }

    /// All that can influence the cells. Delays count if the test or the project goes by the clock.
    pub(super) fn influences(&self, cells: &[Cell]) -> CellSet {
        let (setup, influence) = (self.setup, self.program.influence());
        let (routines, mut cells) = (&self.program.analysis().routines, cells.to_vec());
        let mut causes = influence.causes(&cells);
        // Whether a press of the mouse hits a sprite depends on where that is.
        if setup.events.iter().any(|event| matches!(event.action, Action::Mouse { down: Some(true), .. })) {
            let starts =
                routines.started_by_click.iter().map(|script| self.program.code.routines[*script as usize].code.start);
            cells.extend(
                starts
                    .filter(|start| causes.contains(Cell::Reached(*start)))
                    .flat_map(|start| outline_at(self.program, start)),
            );
            causes = influence.causes(&cells);
        }
        let is_timed = setup.frames.is_some() || !setup.snapshots.is_empty() || !setup.events.is_empty();
        if is_timed || causes.contains(Cell::Global(Global::Clock)) {
            influence.causes_and_delays(&cells)
        } else {
            causes
        }
    }

    /// Notes where the scripts are, in case this saying is the last.
    pub(crate) fn note_saying(&mut self, saying: &Saying) -> Result<(), Cut> {
        let (Some(reads), ReadSayings::Only(_)) = (self.reads(), &self.decoration.sayings) else { return Ok(()) };
        if saying.counts_as_said() || !(reads.contains(&Read::LastSaid) || reads.contains(&Read::Silence)) {
            let others = self.threads.alive_by_index().filter(|(index, _)| *index != self.thread.index);
            let places = self.decoration.last_saying.get_or_insert_default();
            places.clear();
            places.extend(others.map(|(_, thread)| thread.next()).chain([self.stopped_at]));
            self.decoration.may_ask_again = self.world.answers_used < self.setup.answers.len();
            self.budget.charge(places.len())?;
        }
        Ok(())
    }

    /// The sayings to repeat the run with, if it took a pick for decoration that could reach its last saying.
    pub(super) fn sayings_for_repeat(&self) -> Option<ReadSayings> {
        let Decoration { sayings: ReadSayings::Only(known), uncounted, last_saying, may_ask_again, .. } =
            &self.decoration
        else {
            return None;
        };
        let (program, reads) = (self.program, self.reads().filter(|_| !uncounted.is_empty())?);
        let mut sites = SayingsRead(reads).sites(program);
        if let Some(places) = last_saying {
            let routines = &program.analysis().routines;
            let scripts = routines.started_by_player.iter().chain(&routines.started_by_condition);
            let starts = scripts.map(|script| program.code.routines[*script as usize].code.start);
            let later = program.code_after(&starts.chain(places.iter().copied()).collect::<Vec<_>>(), *may_ask_again);
            sites.retain(|site| later[*site as usize]);
        }
        let sayings = ReadSayings::Only(sites);
        let counted = self.influences(&self.read_cells(reads, &sayings));
        let was_misjudged = uncounted.iter().any(|pick| counted.contains(Cell::Runs(*pick)));
        was_misjudged.then_some(if known.is_empty() { sayings } else { ReadSayings::All })
    }
}
