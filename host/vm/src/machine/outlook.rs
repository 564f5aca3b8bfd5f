//! What a forecast means for a test: whether what it reads can still change, and which scripts are to blame.

use greenflag_project::Opcode;

use super::ThreadPlace;
use crate::Program;
use crate::analysis::Graph;
use crate::bytecode::{Instruction, Pc};
use crate::forecast::Forecast;

/// A project with more blocks than this that change what is read is taken to make decisions about them.
const MOST_PLAIN_CHANGES: usize = 32;

pub(super) struct Outlook<'t> {
    /// The threads that may come to an end, and that no endless script has started.
    pub(super) finite: Vec<&'t ThreadPlace<'t>>,
    /// Whether any of those is on its way there, rather than waiting for others.
    pub(super) has_finite_script: bool,
    /// Whether such a script, or one that waits for it, can change what is read.
    pub(super) finite_scripts_matter: bool,
    pub(super) changes: Changes,
}

/// How sure it is that endless scripts which change what is read will go on doing so.
#[derive(Clone, Copy)]
pub(super) enum Changes {
    /// The run can still be ended by `stop all`, or by running out of answers.
    MayBeStopped,
    /// A decision may end them, or other scripts take steps too.
    InDoubt,
    /// Every script makes them, and no decision can make one skip that.
    Plain,
}

impl<'t> Outlook<'t> {
    /// `changing` are the instructions that can change what is read.
    pub(super) fn new(program: &Program, forecast: &Forecast, threads: &'t [ThreadPlace<'t>], changing: &[Pc]) -> Self {
        let (code, routines) = (&program.code, &program.analysis().routines);
        let count = code.instructions.len() as u32;
        let start_of = |routine: &u32| code.routines[*routine as usize].code.start;
        // After the instructions comes a node for each group of routines.
        let nodes = count as usize + routines.groups();
        let starts = forecast.starts.iter().map(|(pc, group)| (*pc, count + group));
        let members = (0..routines.groups() as u32)
            .flat_map(|group| routines.members(group).iter().map(move |member| (count + group, start_of(member))));
        let moves = forecast.moves.iter().copied();
        let everything = moves.clone().chain(starts.clone()).chain(members.clone());
        let calls = starts.filter(|(pc, _)| code.primitive_at(*pc).is_none()).chain(members);
        let leading_to = |edges: Vec<(u32, u32)>, goals: Vec<Pc>| {
            Graph::new(nodes, edges.iter().map(|(from, to)| (*to, *from))).reach(goals)
        };
        let those = |is_wanted: &dyn Fn(Pc) -> bool| {
            (0..count).filter(|pc| forecast.can_run[*pc as usize] && is_wanted(*pc)).collect::<Vec<_>>()
        };

        let opcode = |pc| code.primitive_at(pc).map(|site| site.opcode);
        let stops_the_run = |pc| program.stops_everything(pc) || opcode(pc) == Some(Opcode::Ask);
        let ends_its_script = |pc: Pc| {
            code.instructions[pc as usize] == Instruction::Finish
                || opcode(pc) == Some(Opcode::DeleteClone) && routines.runs_in(code.routine_at(pc))[1]
                || stops_the_run(pc)
        };
        let ends = leading_to(moves.clone().chain(calls).collect(), those(&ends_its_script));
        let returns = leading_to(moves.collect(), those(&|pc| code.instructions[pc as usize] == Instruction::Return));
        let matters = leading_to(everything.clone().collect(), changing.into());

        let may_end = |thread: &ThreadPlace<'_>| {
            let decisive = thread.continuations().find(|pc| ends[*pc as usize] || !returns[*pc as usize]);
            decisive.is_some_and(|pc| ends[pc as usize])
        };
        let (ending, endless): (Vec<_>, Vec<_>) = threads.iter().partition(|thread| may_end(thread));
        let endless_code = endless.iter().flat_map(|thread| thread.continuations());
        let repeated =
            Graph::new(nodes, everything).reach(endless_code.chain(routines.started_by_condition.iter().map(start_of)));
        let is_started_once = |thread: &&ThreadPlace<'_>| {
            !repeated[code.routines[code.routine_at(thread.in_script())].code.start as usize]
        };
        let finite: Vec<_> = ending.into_iter().filter(is_started_once).collect();
        let has_finite_script = finite.iter().any(|thread| !thread.waits_for_others);
        let thread_matters =
            |thread: &&ThreadPlace<'_>| thread.is_gliding || thread.continuations().any(|pc| matters[pc as usize]);
        let is_skipped = |(from, to): &(Pc, Pc)| changing.iter().any(|pc| from < pc && pc < to);
        let is_plain = || {
            changing.len() <= MOST_PLAIN_CHANGES
                && threads.iter().all(|thread| thread_matters(&thread))
                && !forecast.moves.iter().any(is_skipped)
        };
        let changes = if !those(&stops_the_run).is_empty() {
            Changes::MayBeStopped
        } else if is_plain() {
            Changes::Plain
        } else {
            Changes::InDoubt
        };
        Self {
            has_finite_script,
            finite_scripts_matter: has_finite_script && finite.iter().any(thread_matters),
            changes,
            finite,
        }
    }
}
