//! Custom blocks and their calls.

use std::collections::HashMap;

use greenflag_project::{Block, BlockKind, Call, Definition, Script, Target};

use super::emitter::Emitter;
use super::{Compiler, Scope};
use crate::bytecode::{CallSite, Instruction, Probe, RECURSION_REACH, Recursion, Wake};
use crate::value::Constant;

/// A target's custom blocks. If two have the same signature, calls go to the first.
#[derive(Default)]
pub(super) struct Procedures<'p> {
    all: Vec<Procedure<'p>>,
    by_signature: HashMap<&'p str, usize>,
}

#[derive(Clone, Copy)]
struct Procedure<'p> {
    routine: u32,
    script: &'p Script,
    definition: &'p Definition,
    /// Whether it is in a cycle of calls, or leads to one.
    may_recurse: bool,
}

impl<'p> Procedures<'p> {
    pub(super) fn declare(target: &'p Target, out: &mut Emitter<'_>) -> Self {
        let mut procedures = Self::default();
        for script in &target.scripts {
            let Some(definition) = script.definition() else { continue };
            procedures.by_signature.entry(&definition.signature).or_insert_with(|| {
                let routine = out.declare_routine(definition.parameters.len(), &script.blocks, definition.warp);
                procedures.all.push(Procedure { routine, script, definition, may_recurse: true });
                procedures.all.len() - 1
            });
        }
        procedures.clear_those_that_bottom_out();
        procedures
    }

    /// Works from the blocks that call nothing up through their callers.
    fn clear_those_that_bottom_out(&mut self) {
        let mut callers = vec![Vec::new(); self.all.len()];
        let mut open_calls = vec![0; self.all.len()];
        for (caller, procedure) in self.all.iter().enumerate() {
            for block in procedure.script.walk() {
                if let BlockKind::Call(call) = &block.kind
                    && let Some(callee) = self.by_signature.get(&*call.signature)
                {
                    callers[*callee].push(caller);
                    open_calls[caller] += 1;
                }
            }
        }
        let mut cleared: Vec<_> = (0..self.all.len()).filter(|index| open_calls[*index] == 0).collect();
        while let Some(index) = cleared.pop() {
            self.all[index].may_recurse = false;
            for &caller in &callers[index] {
                open_calls[caller] -= 1;
                if open_calls[caller] == 0 {
                    cleared.push(caller);
                }
            }
        }
    }

    pub(super) fn bodies(&self) -> Vec<(u32, &'p Script)> {
        self.all.iter().map(|procedure| (procedure.routine, procedure.script)).collect()
    }
}

impl<'p> Compiler<'p> {
    pub(super) fn procedure(&mut self, routine: u32, script: &'p Script) {
        let parameters = script.definition().map_or(&[][..], |definition| &definition.parameters);
        let window = self.out.window(routine);
        self.scope = Scope {
            routine,

            parameters: Some(parameters.iter().map(|parameter| parameter.name.as_str()).zip(window).collect()),
            ..Scope::default()
        };
        self.out.begin_routine(routine, script.blocks[0].id);
        self.observe(Probe::Ran);
        self.statements(&script.blocks[1..], Wake::InCaller);
        self.out.emit(Instruction::Return);
        self.out.end_routine(routine);
    }

    pub(super) fn call(&mut self, block: &'p Block, call: &Call, wake: Wake) {
        let Some(callee) = self.procedures.by_signature.get(&*call.signature).map(|index| self.procedures.all[*index])
        else {
            return;
        };
        let inputs: HashMap<&str, _> = block.inputs.iter().map(|(name, input)| (name.as_ref(), input)).collect();
        let window = self.out.window(callee.routine);
        let mut arguments = Vec::new();
        for (parameter, slot) in callee.definition.parameters.iter().zip(window.clone()) {
            let given = inputs.get(&*parameter.id).and_then(|input| self.given(input, None));
            let from = given.unwrap_or_else(|| match &parameter.default {
                Some(default) => self.out.scalar(default),
                None => self.out.constant(Constant::undefined()),
            });
            let is_overwritten = (window.start..slot).contains(&from);
            arguments.push(if is_overwritten { self.compute(None, |to| Instruction::Move { to, from }) } else { from });
        }
        // Such blocks serve as comments.
        if let [define] = &*callee.script.blocks {
            return self.within(define, |_| {});
        }
        let saved = self.out.window(self.scope.routine).start..self.out.window_end;
        self.out.unpaid += (arguments.len() + 2 * saved.len()) as u32;
        let site = CallSite {
            callee: callee.routine,
            arguments: arguments.into(),
            saved,
            pc: self.out.pc(),
            depth: self.scope.depth,
            recursion: self.recursion(&callee),
            wake,
        };
        self.out.emit(Instruction::Call { site: self.out.code.calls.len() as u32 });
        self.out.code.calls.push(site);
    }

    fn recursion(&self, callee: &Procedure<'_>) -> Recursion {
        let sees_a_call = self.scope.parameters.is_some() && self.scope.depth < RECURSION_REACH;
        if callee.definition.warp || !callee.may_recurse || !sees_a_call {
            Recursion::Never
        } else if callee.routine == self.scope.routine {
            Recursion::Always
        } else {
            Recursion::Maybe
        }
    }
}
