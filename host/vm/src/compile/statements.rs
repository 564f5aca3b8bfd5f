//! Stack blocks.

use greenflag_project::{Block, BlockKind, Broadcast, Input, Opcode, Shape, Walk};

use super::Compiler;
use super::emitter::Label;
use crate::blocks;
use crate::bytecode::{Instruction, LoopKind, Probe, Wake};
use crate::ops::math::Function;
use crate::program::Trigger;
use crate::value::Constant;

/// A longer branch than this is charged its steps when it runs. A shorter one is charged whether or not it runs.
const SHORT_BRANCH: usize = 12;
/// Each round costs this much more, because the processor must wait for the results of the round before.
const ROUND_STEPS: u32 = 2;

fn stops_this_script(block: &Block) -> bool {
    block.opcode() == Some(Opcode::Stop)
        && block.field("STOP_OPTION").is_some_and(|option| option.value == "this script")
}

fn only_tests(blocks: &[Block]) -> bool {
    blocks.iter().all(|block| block.opcode() == Some(Opcode::If))
}

impl<'p> Compiler<'p> {
    /// `after` is where a thread that parked in the last block wakes.
    pub(super) fn statements(&mut self, blocks: &'p [Block], after: Wake) {
        let outer = self.out.block;
        for (index, block) in blocks.iter().enumerate() {
            let next = self.out.label();
            let wake = match (index + 1 < blocks.len(), self.scope.depth) {
                (true, 0) => Wake::InBody(next),
                (true, _) => Wake::At(next),
                (false, _) => after,
            };
            self.out.block = block.id;
            self.statement(block, wake);
            self.out.place(next);
        }
        self.out.block = outer;
    }

    fn statement(&mut self, block: &'p Block, wake: Wake) {
        self.observe(Probe::Ran);
        match &block.kind {
            BlockKind::Builtin(opcode) if matches!(opcode.shape(), Shape::Stack | Shape::Cap) => {
                self.command(block, *opcode, wake);
            }
            BlockKind::Call(call) => self.call(block, call, wake),
            BlockKind::Missing => self.out.emit(Instruction::Finish),
            BlockKind::Unknown(_) => self.observe(Probe::Unsupported),
            BlockKind::Builtin(_) | BlockKind::Define(_) => {}
        }
    }

    fn command(&mut self, block: &'p Block, opcode: Opcode, wake: Wake) {
        match opcode {
            Opcode::If | Opcode::IfElse => self.conditional(block, opcode, wake),
            Opcode::AllAtOnce => self.branch(block.stack("SUBSTACK"), wake),
            Opcode::Forever => self.repetition(block, LoopKind::Forever, |_, _| {}),
            Opcode::RepeatUntil | Opcode::While => self.repetition(block, LoopKind::Conditional, |this, exit| {
                this.jump_if(block.input("CONDITION"), opcode == Opcode::RepeatUntil, exit);
            }),
            Opcode::Repeat | Opcode::ForEach => self.counting_loop(block, opcode),
            Opcode::WaitUntil => self.wait_until(block),
            Opcode::Stop if stops_this_script(block) => {
                self.out.emit(if self.scope.parameters.is_some() { Instruction::Return } else { Instruction::Finish });
            }
            Opcode::Broadcast | Opcode::BroadcastAndWait => self.broadcast(block, opcode, wake),
            Opcode::SetVariable | Opcode::ChangeVariable => self.assignment(block, opcode),
            Opcode::AddToList | Opcode::DeleteItem | Opcode::DeleteAll | Opcode::InsertItem | Opcode::ReplaceItem => {
                self.list_change(block, opcode);
            }
            _ => {
                self.primitive(block, None, wake);
            }
        }
    }

    fn conditional(&mut self, block: &'p Block, opcode: Opcode, wake: Wake) {
        let otherwise = if opcode == Opcode::IfElse { block.stack("SUBSTACK2") } else { &[] };
        let (skip, end) = (self.out.label(), self.out.label());
        self.jump_if(block.input("CONDITION"), false, skip);
        let before = self.out.unpaid;
        if self.scope.is_polling && !only_tests(block.stack("SUBSTACK")) {
            self.reaction(block.stack("SUBSTACK"), wake);
        } else {
            self.branch(block.stack("SUBSTACK"), wake);
        }
        if !otherwise.is_empty() {
            self.out.emit(Instruction::Jump { target: end });
        }
        let first = std::mem::replace(&mut self.out.unpaid, before);
        self.out.place(skip);
        self.branch(otherwise, wake);
        self.out.unpaid = self.out.unpaid.max(first);
        self.out.place(end);
    }

    /// A branch in which a polling loop does something.
    fn reaction(&mut self, blocks: &'p [Block], wake: Wake) {
        self.note_progress();
        self.scope.is_polling = false;
        self.branch(blocks, wake);
        self.scope.is_polling = true;
        self.set_reacted(true);
    }

    fn set_reacted(&mut self, has_reacted: bool) {
        let from = self.out.constant(Constant::boolean(has_reacted));
        self.out.emit(Instruction::Move { to: self.has_reacted, from });
    }

    fn note_progress(&mut self) {
        let (to, b) = (self.out.code.progress, self.out.number(1.0));
        self.out.emit(Instruction::Add { to, a: to, b });
    }

    fn branch(&mut self, blocks: &'p [Block], wake: Wake) {
        let charge = Walk::over(blocks).nth(SHORT_BRANCH).map(|_| self.out.begin_charge());
        let before = self.out.unpaid;
        self.nested(blocks, wake);
        match charge {
            Some(charge) => self.out.end_charge(charge),
            // It runs once a call at most, so a loop around it need not pay for it in every round.
            None if blocks.last().is_some_and(stops_this_script) => self.out.unpaid = before,
            None => {}
        }
    }

    fn nested(&mut self, blocks: &'p [Block], wake: Wake) {
        self.scope.depth += 1;
        self.statements(blocks, wake);
        self.scope.depth -= 1;
    }

    /// `test` starts each round, and jumps to its label to leave the loop.
    fn repetition(&mut self, block: &'p Block, kind: LoopKind, test: impl FnOnce(&mut Self, Label)) {
        let (head, exit) = (self.out.label(), self.out.label());
        let before = std::mem::take(&mut self.out.unpaid);
        self.out.begin_loop(kind);
        self.out.place(head);
        test(self, exit);
        let last_test = self.out.unpaid;
        // A round in which a loop of `if`s finds nothing to do is a `wait until`, which the scheduler need not repeat.
        let is_polling = kind != LoopKind::Counted && only_tests(block.stack("SUBSTACK"));
        self.scope.is_polling = is_polling;
        self.nested(block.stack("SUBSTACK"), Wake::At(head));
        self.scope.is_polling = false;
        let steps = self.out.unpaid + ROUND_STEPS;
        if is_polling {
            let reacted = self.out.label();
            self.out.emit(Instruction::JumpIfTrue { when: true, value: self.has_reacted, target: reacted });
            self.out.emit(Instruction::Retry { steps, target: head });
            self.out.place(reacted);
            self.set_reacted(false);
        }
        self.out.emit(Instruction::Round { steps, target: head });
        self.out.end_loop();
        self.out.place(exit);
        self.out.unpaid = before + last_test;
        if is_polling {
            self.note_progress();
        }
    }

    fn counting_loop(&mut self, block: &'p Block, opcode: Opcode) {
        let counter = self.out.window_end;
        if opcode == Opcode::Repeat {
            let x = self.number(block, "TIMES");
            self.out.emit(Instruction::Math { function: Function::Round, to: counter, x });
            self.out.window_end += 1;
            self.repetition(block, LoopKind::Counted, |this, target| {
                this.out.emit(Instruction::CountDown { counter, target });
            });
        } else {
            let (zero, one) = (self.out.number(0.0), self.out.number(1.0));
            self.out.emit(Instruction::Move { to: counter, from: zero });
            self.out.window_end += 1;
            self.repetition(block, LoopKind::Counted, |this, target| {
                let (last, variable) = (this.number(block, "VALUE"), this.variable(block));
                let b = this.compute(None, |to| Instruction::Add { to, a: last, b: zero });
                this.out.emit(Instruction::JumpIfLess { when: false, a: counter, b, target });
                this.out.emit(Instruction::Add { to: counter, a: counter, b: one });
                this.out.emit(Instruction::Move { to: variable, from: counter });
            });
        }
        self.out.window_end -= 1;
    }

    fn wait_until(&mut self, block: &'p Block) {
        let (test, done) = (self.out.label(), self.out.label());
        let before = self.out.unpaid;
        self.out.place(test);
        self.jump_if(block.input("CONDITION"), true, done);
        self.out.emit(Instruction::Retry { steps: self.out.unpaid - before + 1, target: test });
        self.out.place(done);
        self.note_progress();
    }

    fn broadcast(&mut self, block: &'p Block, opcode: Opcode, wake: Wake) {
        let sent = match block.input("BROADCAST_INPUT") {
            Some(Input::Menu(menu)) => self.messages.find(menu),
            _ => Broadcast::ByName,
        };
        match sent {
            Broadcast::Declared(message) => {
                let trigger = self.trigger(Trigger::Message(message.name.to_uppercase()));
                let number = self.out.number(trigger.number.into());
                let site = self.out.code.primitives.len();
                self.use_primitive(opcode, blocks::known_broadcast(opcode), [number; 3], None, wake);
                self.out.code.primitives[site].message = Some(trigger);
            }
            Broadcast::ByName => _ = self.primitive(block, None, wake),
            Broadcast::Nothing => {}
        }
    }

    fn assignment(&mut self, block: &'p Block, opcode: Opcode) {
        let to = self.variable(block);
        if opcode == Opcode::ChangeVariable {
            let b = self.number(block, "VALUE");
            self.observe(Probe::Number(to));
            self.out.emit(Instruction::Add { to, a: to, b });
        } else {
            let from = self.value_in(block.input("VALUE"), Some(to));
            if from != to {
                self.out.emit(Instruction::Move { to, from });
            }
        }
    }

    fn list_change(&mut self, block: &'p Block, opcode: Opcode) {
        let list = self.list(block);
        let instruction = match opcode {
            Opcode::AddToList => Instruction::Push { list, item: self.value(block, "ITEM") },
            Opcode::DeleteItem => Instruction::Delete { list, position: self.position(block, list, false) },
            Opcode::InsertItem => {
                let item = self.value(block, "ITEM");
                Instruction::Insert { list, position: self.position(block, list, true), item }
            }
            Opcode::ReplaceItem => {
                let position = self.position(block, list, false);
                Instruction::Replace { list, position, item: self.replacement(block, list, position) }
            }
            _ => Instruction::Clear { list },
        };
        self.out.emit(instruction);
    }
}
