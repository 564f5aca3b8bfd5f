//! Definite assignment: where a script may use a variable or list before it has set it.

use std::collections::HashSet;

use greenflag_sdk::{Access, Block, Exits, Flow, Input, Script, Variable, opcode};

use super::Budget;

/// How often definitions that call each other are traced. Fewer rounds can only miss uses.
const RECURSIVE_ROUNDS: usize = 3;

/// A block that reads or changes a variable which, on some path from an event's hat, has not been set.
#[derive(Clone, Copy)]
pub(crate) struct EarlyUse<'a> {
    /// The event's script. The block may be in a definition that it calls.
    pub(crate) script: Script<'a>,
    pub(crate) block: Block<'a>,
    pub(crate) variable: Variable<'a>,
}

/// For each event's script, the first early use of each variable.
pub(super) fn early_uses<'a>(input: &'a Input, flow: &Flow<'a>) -> Vec<EarlyUse<'a>> {
    let mut tracer = Tracer {
        flow,
        summaries: vec![Summary::default(); input.scripts().len()],
        budget: Budget::new(input),
        path: Path { is_set: vec![false; input.variables().len()], trail: Vec::new(), has_ended: false },
        current: Summary::default(),
        used: HashSet::new(),
    };
    for group in flow.calls().groups() {
        let is_recursive = group.len() > 1 || flow.calls().callees(group[0]).contains(&group[0]);
        for _ in 0..if is_recursive { RECURSIVE_ROUNDS } else { 1 } {
            for &script in group {
                tracer.trace(script);
            }
        }
    }
    let events = input.scripts().zip(tracer.summaries).filter(|(script, _)| script.has_event());
    events
        .flat_map(|(script, summary)| {
            summary.uses.into_iter().map(move |(block, variable)| EarlyUse { script, block, variable })
        })
        .collect()
}

/// What running a script does.
#[derive(Clone, Default)]
struct Summary<'a> {
    uses: Vec<(Block<'a>, Variable<'a>)>,
    /// What it has set by the time it returns. `None` until a path that returns is known.
    sets: Option<Vec<Variable<'a>>>,
}

/// What has been set on every path to the block being traced.
struct Path<'a> {
    is_set: Vec<bool>,
    /// In the order in which they were set, so that a branch can be undone.
    trail: Vec<Variable<'a>>,
    /// Whether no path leads here.
    has_ended: bool,
}

impl<'a> Path<'a> {
    fn has_set(&self, variable: Variable<'a>) -> bool {
        self.is_set[variable.index()]
    }

    fn set(&mut self, variable: Variable<'a>) {
        if !std::mem::replace(&mut self.is_set[variable.index()], true) {
            self.trail.push(variable);
        }
    }

    /// Goes back to where the trail had that length. Returns what was set since, unless the path has ended.
    fn undo(&mut self, mark: usize) -> Option<Vec<Variable<'a>>> {
        let undone = self.trail.split_off(mark);
        for variable in &undone {
            self.is_set[variable.index()] = false;
        }
        (!std::mem::take(&mut self.has_ended)).then_some(undone)
    }

    /// Keeps what was set since the mark only if another branch, which set `other`, set it too.
    fn join(&mut self, mark: usize, mut other: Vec<Variable<'a>>) {
        other.retain(|&variable| self.has_ended || self.has_set(variable));
        self.undo(mark);
        for variable in other {
            self.set(variable);
        }
    }
}

/// What is left to do in a script. A mark is the length of the trail before a branch.
enum Step<'a> {
    /// This block and those below it.
    Run(Block<'a>),
    /// Follows a block after which nothing runs.
    End,
    /// Ends a branch that may be skipped.
    Skip { mark: usize },
    /// Ends the first branch of an `if else`, and starts the second.
    Else { mark: usize, top: Option<Block<'a>> },
    /// Ends the second, when the first went on and had set these.
    Join { mark: usize, first: Vec<Variable<'a>> },
}

struct Tracer<'a, 'f> {
    flow: &'f Flow<'a>,
    summaries: Vec<Summary<'a>>,
    budget: Budget,
    path: Path<'a>,
    current: Summary<'a>,
    /// The variables in `current.uses`.
    used: HashSet<Variable<'a>>,
}

impl<'a> Tracer<'a, '_> {
    fn trace(&mut self, script: Script<'a>) {
        let mut steps = vec![Step::Run(script.top())];
        while let Some(step) = steps.pop() {
            match step {
                Step::Run(_) if self.path.has_ended => {}
                Step::Run(block) => {
                    self.run(block);
                    self.plan(block, &mut steps);
                }
                Step::End => self.path.has_ended = true,
                Step::Skip { mark } => drop(self.path.undo(mark)),
                Step::Else { mark, top } => {
                    steps.extend(self.path.undo(mark).map(|first| Step::Join { mark, first }));
                    steps.extend(top.map(Step::Run));
                }
                Step::Join { mark, first } => self.path.join(mark, first),
            }
        }
        self.leave();
        self.path.undo(0);
        // Clearing it would take as long as the script with the most variables, for every script.
        self.used = HashSet::new();
        self.summaries[script.index()] = std::mem::take(&mut self.current);
    }

    /// Adds the steps that follow a block's own work, last first.
    fn plan(&self, block: Block<'a>, steps: &mut Vec<Step<'a>>) {
        if self.path.has_ended {
            return;
        }
        if self.flow.exits(block).may(Exits::ONWARD) {
            steps.extend(block.next().map(Step::Run));
        } else {
            steps.push(Step::End);
        }
        let mark = self.path.trail.len();
        if block.is(opcode::IF_ELSE) {
            steps.push(Step::Else { mark, top: block.branches().nth(1).and_then(greenflag_sdk::Stack::first) });
        } else if !block.always_enters_body() {
            steps.push(Step::Skip { mark });
        }
        steps.extend(block.body().first().map(Step::Run));
    }

    /// A block's own work, without its branches.
    fn run(&mut self, block: Block<'a>) {
        let reporters = block.slots().filter_map(greenflag_sdk::Slot::reporter).flat_map(Block::walk);
        for part in reporters.chain([block]) {
            match part.access() {
                Some((variable, Access::Read | Access::Change)) => self.note_use(part, variable),
                Some((variable, Access::Set)) => self.path.set(variable),
                Some((_, Access::Monitor)) | None => {}
            }
        }
        if let Some(callee) = block.callee() {
            self.call(callee);
        } else if block.is_stop("this script") {
            self.leave();
        }
    }

    fn note_use(&mut self, block: Block<'a>, variable: Variable<'a>) {
        if !self.path.has_set(variable) && self.used.insert(variable) {
            self.current.uses.push((block, variable));
        }
    }

    fn call(&mut self, callee: Script<'a>) {
        let summary = std::mem::take(&mut self.summaries[callee.index()]);
        let is_affordable = self.budget.spend(summary.uses.len() + summary.sets.as_ref().map_or(0, Vec::len));
        if is_affordable {
            summary.uses.iter().for_each(|&(block, variable)| self.note_use(block, variable));
            summary.sets.iter().flatten().for_each(|&variable| self.path.set(variable));
        }
        self.path.has_ended = !is_affordable || summary.sets.is_none();
        self.summaries[callee.index()] = summary;
    }

    /// Notes that the script can return from here.
    fn leave(&mut self) {
        let path = &self.path;
        if !path.has_ended {
            let sets = self.current.sets.get_or_insert_with(|| path.trail.clone());
            if self.budget.spend(sets.len()) {
                sets.retain(|&variable| path.has_set(variable));
            }
        }
    }
}
