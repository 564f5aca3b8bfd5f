//! Scripts that never get to blocks which would change what a test reads.

use std::collections::BTreeSet;
use std::ops::Range;

use greenflag_project::{Category, Opcode};

use super::ThreadPlace;
use super::watch::Watched;
use crate::analysis::{Cell, SayingsRead, flows};
use crate::bytecode::{Instruction, LoopKind, Pc};
use crate::forecast::Forecast;
use crate::{Program, Read, Stuck};

/// How many endless loops are searched for blocks that they keep from running.
const MOST_SUSPECTS: usize = 8;

/// A loop, wait or call that never ends, and after which come blocks that write what is read.
/// For a loop that is a mistake, such blocks inside it count too.
pub(super) fn find_stuck(
    program: &Program,
    forecast: &Forecast,
    threads: &[ThreadPlace<'_>],
    watched: &Watched<'_>,
) -> Option<Stuck> {
    let code = &program.code;
    let can_run = |pc: Pc| forecast.can_run[pc as usize];
    let is_in_forever = |pc: Pc| code.loops_around(pc).any(|around| around.kind == LoopKind::Forever);
    let is_conditional_loop = |pc: Pc| {
        let Instruction::Round { target, .. } = code.instructions[pc as usize] else { return false };

        code.loops_around(pc).next().is_some_and(|own| own.kind != LoopKind::Forever)
            || code.instructions[target as usize..pc as usize].iter().any(stops_script)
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
        is_entered && !can_run(pc + 1) && (is_conditional_loop(*pc) || !is_last() || !ways_out(program, *pc).is_empty())
    };
    let mut suspects: Vec<_> = (0..code.instructions.len() as Pc).filter(is_dead_end).collect();
    if suspects.is_empty() {
        return None;
    }
    // A call that never returns is only to blame if no loop is.
    suspects.sort_by_key(|pc| matches!(code.instructions[*pc as usize], Instruction::Call { .. }));
    let writes_what_is_read =
        |pc: &Pc| flows(program, *pc).iter().flat_map(|flow| &flow.to).any(|cell| watched.has(*cell));
    let mut writers: Vec<_> = (0..code.instructions.len() as Pc).filter(writes_what_is_read).collect();
    // A project that is stuck has not shown that it says no error.
    let said = BTreeSet::from([Read::LastSaid]);
    let sayings = [Some(watched.sayings), watched.sayings.has(&Read::NoErrorSaid).then_some(SayingsRead(&said))];
    writers.extend(sayings.into_iter().flatten().flat_map(|read| read.sites(program)));
    let stuck_at = |pc: Pc| {
        // A loop with a way out is meant to get somewhere, perhaps to blocks inside it.
        let is_recursion = || match code.instructions[pc as usize] {
            Instruction::Call { site } => code.calls[site as usize].callee as usize == code.routine_at(pc),
            _ => false,
        };
        let later =
            program.code_after(&[if is_conditional_loop(pc) || is_recursion() { pc } else { pc + 1 }, pc + 1], true);
        let is_inside = |writer: Pc| body(program, pc).contains(&writer);
        let is_a_mistake = writers.iter().any(|writer| later[*writer as usize] || is_inside(*writer))
            && is_a_mistake(program, forecast, threads, pc);
        (is_a_mistake || writers.iter().any(|writer| later[*writer as usize] && !can_run(*writer)))
            .then(|| Stuck { block: code.places[pc as usize].block, is_a_mistake })
    };
    suspects.into_iter().take(MOST_SUSPECTS).filter_map(stuck_at).min_by_key(|stuck| !stuck.is_a_mistake)
}

/// Whether the loop that ends here has a condition on variables or lists, which neither the player nor another script
/// has any say in. Nothing could ever have ended such a loop but itself.
fn is_a_mistake(program: &Program, forecast: &Forecast, threads: &[ThreadPlace<'_>], round: Pc) -> bool {
    let code = &program.code;
    let (body, ways_out) = (body(program, round), ways_out(program, round));
    if ways_out.iter().any(|way| matches!(way, Cell::Runs(stop) if forecast.can_run[*stop as usize])) {
        return false;
    }
    let causes = program.influence().causes(&ways_out);
    let routines_of = |thread: &ThreadPlace<'_>| thread.continuations().map(|pc| code.routine_at(pc)).collect();
    let is_in_the_loop = |thread: &&ThreadPlace<'_>| thread.continuations().any(|pc| body.contains(&pc));
    let own: Vec<usize> = threads.iter().find(is_in_the_loop).map(routines_of).unwrap_or_default();
    let senses =
        |opcode: Opcode| opcode.category() == Category::Sensing && !matches!(opcode, Opcode::Ask | Opcode::Answer);
    let is_own =
        |pc| own.contains(&code.routine_at(pc)) && !code.primitive_at(pc).is_some_and(|site| senses(site.opcode));
    let mut data = program.sprites.iter().flat_map(|sprite| {
        let variables = sprite.variables.iter().map(|variable| Cell::Slot(sprite.locals[variable.place]));
        variables.chain(sprite.lists.iter().map(|list| Cell::List(list.place)))
    });
    !own.is_empty()
        && data.any(|cell| causes.contains(cell))
        && (0..code.instructions.len() as Pc).filter(|pc| causes.contains(Cell::Runs(*pc))).all(is_own)
}

/// The instructions of the loop that ends here, if one does.
fn body(program: &Program, round: Pc) -> Range<Pc> {
    match program.code.instructions[round as usize] {
        Instruction::Round { target, .. } => target..round + 1,
        _ => round..round,
    }
}

/// What decides whether that loop is left, by its condition or by a `stop` block.
fn ways_out(program: &Program, round: Pc) -> Vec<Cell> {
    let way_out = |pc: Pc| match program.code.instructions[pc as usize] {
        instruction if stops_script(&instruction) || program.stops_everything(pc) => Some(Cell::Runs(pc)),
        jump => jump.target().is_some_and(|to| to > round).then_some(Cell::Outcome(pc)),
    };
    body(program, round).filter_map(way_out).collect()
}

fn stops_script(instruction: &Instruction) -> bool {
    matches!(instruction, Instruction::Finish | Instruction::Return)
}
