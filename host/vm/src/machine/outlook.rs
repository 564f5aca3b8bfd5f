//! What a forecast means for a test: whether what it reads can still change, and which scripts are to blame.

use greenflag_project::{BlockId, Opcode};

use super::ThreadPlace;
use crate::Program;
use crate::analysis::{Graph, flows};
use crate::bytecode::{Instruction, LoopKind, Pc};
use crate::forecast::Forecast;
use crate::machine::watch::Watched;

/// How many endless loops are searched for blocks that they keep from running.
const MOST_SUSPECTS: usize = 8;

pub(super) struct Outlook<'t> {
    /// The threads that may come to an end, and that no endless script has started.
    pub(super) finite: Vec<&'t ThreadPlace<'t>>,
    /// Whether any of those is on its way there, rather than waiting for others.
    pub(super) has_finite_script: bool,
    /// Whether such a script, or one that waits for it, can change what is read.
    pub(super) finite_scripts_matter: bool,
    /// Whether the run can still be ended by `stop all`, or by running out of answers.
    pub(super) may_be_stopped: bool,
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
        Self {
            has_finite_script,
            finite_scripts_matter: has_finite_script && finite.iter().any(thread_matters),
            may_be_stopped: !those(&stops_the_run).is_empty(),
            finite,
        }
    }
}

/// A loop, wait or call that never ends, and after which come blocks that write what is read.
pub(super) fn stuck_block(program: &Program, forecast: &Forecast, watched: &Watched<'_>) -> Option<BlockId> {
    let code = &program.code;
    let can_run = |pc: Pc| forecast.can_run[pc as usize];
    let is_in_forever = |pc: Pc| code.loops_around(pc).any(|around| around.kind == LoopKind::Forever);
    let is_conditional_loop = |pc: Pc| {
        let Instruction::Round { target, .. } = code.instructions[pc as usize] else { return false };
        let stops = |instruction: &Instruction| matches!(instruction, Instruction::Finish | Instruction::Return);
        code.loops_around(pc).next().is_some_and(|own| own.kind != LoopKind::Forever)
            || code.instructions[target as usize..pc as usize].iter().any(stops)
    };
    let is_dead_end = |pc: &Pc| {
        let is_entered = match code.instructions[*pc as usize] {
            Instruction::Round { target, .. } => can_run(target),
            // A game waits like this for the player, who is free never to come.
            Instruction::Retry { .. } => can_run(*pc) && code.is_wait_until(*pc) && !is_in_forever(*pc),
            Instruction::Call { .. } => can_run(*pc),
            _ => false,
        };
        let is_last = || code.instructions[*pc as usize + 1] == Instruction::Finish;
        is_entered && !can_run(pc + 1) && (is_conditional_loop(*pc) || !is_last())
    };
    let mut suspects: Vec<_> = (0..code.instructions.len() as Pc).filter(is_dead_end).collect();
    if suspects.is_empty() {
        return None;
    }
    // A call that never returns is only to blame if no loop is.
    suspects.sort_by_key(|pc| matches!(code.instructions[*pc as usize], Instruction::Call { .. }));
    let writes_what_is_read =
        |pc: &Pc| flows(program, *pc).iter().flat_map(|flow| &flow.to).any(|cell| watched.has(*cell));
    let mut writers: Vec<_> =
        (0..code.instructions.len() as Pc).filter(|pc| !can_run(*pc)).filter(writes_what_is_read).collect();
    writers.extend(watched.sayings.sites(program).into_iter().filter(|pc| !can_run(*pc)));
    let hides_a_writer = |pc: &Pc| {
        // A loop with a way out is meant to get somewhere, perhaps to blocks inside it.
        let later = program.code_after(&[if is_conditional_loop(*pc) { *pc } else { pc + 1 }, pc + 1], true);
        writers.iter().any(|writer| later[*writer as usize])
    };
    suspects.into_iter().take(MOST_SUSPECTS).find(hides_a_writer).map(|pc| code.places[pc as usize].block)
}
