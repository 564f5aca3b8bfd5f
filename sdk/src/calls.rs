//! Which scripts call which.

use crate::{Block, Input, Script, opcode};

/// The calls between scripts and the definitions of custom blocks. Building it takes linear time.
#[derive(Clone, Debug)]
pub struct CallGraph<'a> {
    callees: Vec<Vec<Script<'a>>>,
    groups: Vec<Vec<Script<'a>>>,
    group_of: Vec<usize>,
}

impl<'a> Block<'a> {
    /// The definition that it runs, if it is a call and there is one.
    pub fn callee(self) -> Option<Script<'a>> {
        self.custom_block().filter(|_| self.is(opcode::CALL)).map(crate::CustomBlock::script)
    }
}

impl<'a> CallGraph<'a> {
    pub fn new(input: &'a Input) -> Self {
        let mut callees = Vec::new();
        let mut callers = vec![Vec::new(); input.scripts().len()];
        for script in input.scripts() {
            let mut called = Vec::new();
            for callee in script.walk().filter_map(Block::callee) {
                if callers[callee.index()].last() != Some(&script) {
                    callers[callee.index()].push(script);
                    called.push(callee);
                }
            }
            callees.push(called);
        }

        // Kosaraju's algorithm, on the reversed graph so that callees come out first.
        let mut seen = vec![false; callees.len()];
        let finished: Vec<_> = input.scripts().flat_map(|script| search(script, &callers, &mut seen)).collect();
        seen.fill(false);
        let mut groups: Vec<_> = finished.into_iter().rev().map(|script| search(script, &callees, &mut seen)).collect();
        groups.retain(|group| !group.is_empty());

        let mut group_of = vec![0; callees.len()];
        for (index, group) in groups.iter().enumerate() {
            for script in group {
                group_of[script.index()] = index;
            }
        }
        Self { callees, groups, group_of }
    }

    /// The definitions that a script calls directly, each once.
    pub fn callees(&self, script: Script<'a>) -> &[Script<'a>] {
        &self.callees[script.index()]
    }

    /// All scripts, each after those it calls. Definitions that call each other in a circle share a group.
    pub fn groups(&self) -> &[Vec<Script<'a>>] {
        &self.groups
    }

    /// Whether it is a call that can lead back to the definition that it is in.
    pub fn is_recursive(&self, call: Block<'a>) -> bool {
        call.callee().is_some_and(|callee| self.group_of[callee.index()] == self.group_of[call.script().index()])
    }
}

/// The scripts not yet seen that `start` leads to, each after those that it leads to.
fn search<'a>(start: Script<'a>, edges: &[Vec<Script<'a>>], seen: &mut [bool]) -> Vec<Script<'a>> {
    let mut finished = Vec::new();
    let mut path = Vec::new();
    let mut next = Some(start);
    loop {
        match next {
            Some(script) if std::mem::replace(&mut seen[script.index()], true) => {}
            Some(script) => path.push((script, edges[script.index()].iter())),
            None => finished.extend(path.pop().map(|(script, _)| script)),
        }
        let Some((_, onward)) = path.last_mut() else { return finished };
        next = onward.next().copied();
    }
}
