//! Loops that end too soon, too late, or never.

use std::collections::HashSet;

use greenflag_sdk::{Block, Category, Ending, Kind, Script, Variable, opcode};

use super::parameters::parameter_name;
use crate::check::{Check, Finding, comment};
use crate::facts::{BlockSet, Budget, Facts, Starter};

pub(crate) static LOOP_RUNS_ONCE: Check = Check::new(
    comment!(
        "loop_runs_once",
        Actionable,
        "Check where the `stop` block in this loop belongs: it may need an `if` around it, or a place after the \
         loop. Every way through the loop reaches a `stop`, so it never gets to repeat."
    ),
    "Every path through a loop's body ends in a stop.",
    |facts| {
        let loops = facts.input.blocks().filter(|block| block.is_loop());
        loops.filter(|block| facts.flow.stack_exits(block.body()).always_stops()).map(Finding::at).collect()
    },
);

pub(crate) static FOREVER_INSIDE_LOOP: Check = Check::new(
    comment!(
        "forever_inside_loop",
        Actionable,
        "Replace the inner `forever` with a loop that ends, or give it a script of its own. Once it starts it \
         never finishes, so the loop around it cannot go on."
    ),
    "A `forever` is within another loop. Exempt: the loops hold nothing but each other, and nothing follows them.",
    |facts| {
        let mut harmless = HashSet::new();
        let mut findings = Vec::new();
        for block in facts.input.blocks().filter(|block| block.is_loop()) {
            let outer = facts.nesting.loop_around(block);
            let is_all_of = |outer: Block<'_>| harmless.contains(&outer) && outer.body().first() == Some(block);
            if block.next().is_none() && outer.is_none_or(is_all_of) {
                harmless.insert(block);
            } else if block.is(opcode::FOREVER) {
                findings.extend(outer.map(|outer| Finding::at(block).showing(outer)));
            }
        }
        findings
    },
);

pub(crate) static POINTLESS_REPEAT: Check = Check::new(
    comment!(
        "pointless_repeat",
        Actionable,
        "Change the number in this `repeat` block, or take the loop away. `repeat 1` runs its blocks once, as they \
         would without it, and `repeat 0` never runs them."
    ),
    "A `repeat` has a literal count of 0 or 1.",
    |facts| {
        let is_pointless = |block: &Block<'_>| block.slots().any(|slot| matches!(slot.number(), Some(0.0 | 1.0)));
        facts.all(opcode::REPEAT).filter(is_pointless).map(Finding::at).collect()
    },
);

pub(crate) static BUSY_WAITING: Check = Check::new(
    comment!(
        "busy_waiting",
        Informative,
        "Try `wait until` in place of this `forever` and `if`. The loop only waits for one thing to happen and then \
         ends, which `wait until` says in a single block."
    ),
    "A `forever` holds only one plain `if`, which ends in a stop or `delete this clone`.",
    |facts| {
        let ends = |block: Block<'_>| block.body().last().is_some_and(|last| facts.stops.contains(last));
        let only_waits = |block: &Block<'_>| {
            block.body().len() == 1 && block.body().iter().all(|only| only.is(opcode::IF) && ends(only))
        };
        facts.all(opcode::FOREVER).filter(only_waits).map(Finding::at).collect()
    },
);

pub(crate) static LOOP_CONDITION_NEVER_CHANGES: Check = Check::new(
    comment!(
        "loop_condition_never_changes",
        Actionable,
        "Change something inside this loop that its condition looks at, such as \"%{name}\". Nothing changes the \
         condition while the loop runs, so once it has started it can never end."
    ),
    "A `repeat until` with no stop in it reads only data and parameters that nothing writes while it runs. It is \
     essential if a test timed out there. Otherwise a shown variable that no block writes is exempt, since it \
     may be a slider.",
    |facts| {
        let timeouts = facts.input.tests().iter().filter(|test| test.ending == Ending::TimedOut);
        let stuck: HashSet<_> = timeouts.filter_map(|test| facts.input.block(test.stuck_at?)).collect();
        let mut writers = Writers::new(facts);
        let mut findings = Vec::new();
        for block in facts.all(opcode::REPEAT_UNTIL).filter(|&block| !facts.flow.exits(block).may_stop()) {
            let Some((name, variables)) = block.condition().and_then(data_read_by) else { continue };
            let Some(callees) = writers.callees_if_none_writes(block, &variables) else { continue };
            let timed_out = stuck.iter().any(|&at| block.contains(at) || callees.contains(&at.script()));
            let kind = if timed_out { Kind::Essential } else { Kind::Actionable };
            if timed_out || !variables.iter().any(|&variable| may_be_a_slider(facts, variable)) {
                findings.push(Finding::at(block).with("name", name).with_kind(kind));
            }
        }
        findings
    },
);

fn may_be_a_slider<'a>(facts: &Facts<'a>, variable: Variable<'a>) -> bool {
    variable.is_shown() && !variable.is_list() && facts.usage[variable].writes.is_empty()
}

/// If a condition depends on data and parameters alone: the name of one of them, and all the data.
fn data_read_by(condition: Block<'_>) -> Option<(&str, HashSet<Variable<'_>>)> {
    let is_steady = |block: Block<'_>| {
        matches!(block.category(), Category::Operators | Category::Variables | Category::Lists | Category::Custom)
            && !block.is_random()
            && !block.variable().is_some_and(Variable::is_cloud)
    };
    let variables = condition.walk().filter_map(Block::variable);
    let name = variables.clone().min_by_key(|variable| variable.is_list()).map(Variable::name);
    let name = name.or_else(|| condition.walk().find_map(parameter_name))?;
    condition.walk().all(is_steady).then(|| (name, variables.collect()))
}

/// Finds out who can write a variable while a loop runs.
struct Writers<'a, 'f> {
    facts: &'f Facts<'a>,
    cloned: HashSet<Script<'a>>,
    calls: BlockSet<'a>,
    budget: Budget,
}

impl<'a, 'f> Writers<'a, 'f> {
    fn new(facts: &'f Facts<'a>) -> Self {
        let input = facts.input;
        let has_clones = facts.all(opcode::CREATE_CLONE).next().is_some();
        let runs_in_clones = |script: &Script<'a>| has_clones && super::signals::is_answered_by_clones(script.top());
        Self {
            facts,
            cloned: input.scripts().filter(runs_in_clones).collect(),
            calls: BlockSet::new(input, |block| block.callee().is_some()),
            budget: Budget::new(input),
        }
    }

    /// The definitions that a loop leads to, unless they, the loop or another script may write one of the variables.
    fn callees_if_none_writes(
        &mut self,
        block: Block<'a>,
        variables: &HashSet<Variable<'a>>,
    ) -> Option<HashSet<Script<'a>>> {
        let facts = self.facts;
        let writes = |walk| variables.iter().any(|&variable| facts.usage[variable].writes.any_among(&walk));
        if writes(block.walk()) || variables.iter().any(|&variable| self.is_written_alongside(block, variable)) {
            return None;
        }
        let calls = self.calls.among(&block.walk());
        self.budget.spend(calls.len()).then_some(())?;
        let mut pending: Vec<_> = calls.iter().filter_map(|call| call.callee()).collect();
        let mut callees = HashSet::new();
        while let Some(callee) = pending.pop() {
            if callees.insert(callee) {
                let further = facts.flow.calls().callees(callee);
                if !self.budget.spend(variables.len() + further.len()) || writes(callee.walk()) {
                    return None;
                }
                pending.extend(further);
            }
        }
        Some(callees)
    }

    fn is_written_alongside(&self, block: Block<'a>, variable: Variable<'a>) -> bool {
        match self.facts.usage[variable].writers {
            // Several clones may be running the one script.
            Starter::Only(script) if variable.target().is_stage() && self.cloned.contains(&script) => true,
            writers => writers.has_another_than(self.facts.starters.of(block)),
        }
    }
}
