//! Comparisons and booleans.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::slots::Form;
use super::{SlowPath, Translator};
use crate::bytecode::{Logic, Pc, Slot};
use crate::ops::compare::NUMBER_AND_WORD_STEPS;
use crate::value::text::Header;
use crate::value::{BOXED, Constant, Key};

/// Where a jump instruction goes for each answer.
#[derive(Clone, Copy)]
struct Fork {
    yes: Block,
    no: Block,
    taken: Block,
    passed: Block,
    target: Pc,
}

impl Translator<'_, '_> {
    /// Whether it is a constant text that is no number, so that only letters can decide a comparison with it.
    pub(super) fn is_non_numeric_text(&self, slot: Slot) -> bool {
        self.constant_number(slot).is_some_and(f64::is_nan)
    }

    pub(super) fn jump_if_less(&mut self, a: Slot, b: Slot, when: bool, target: Pc) {
        let Some((fork, slow, [key_a, key_b])) = self.fork_on_numbers(Logic::Less, a, b, when, target) else { return };
        let either = self.builder.ins().bor(key_a, key_b);
        self.require_exact(either, slow);
        let is_less = self.builder.ins().icmp(IntCC::UnsignedLessThan, key_a, key_b);
        self.decide(is_less, fork, slow, &[a, b]);
    }

    pub(super) fn jump_if_equal(&mut self, a: Slot, b: Slot, when: bool, target: Pc) {
        for (word, other) in [(a, b), (b, a)] {
            let key = self.constant(word).filter(|_| self.is_non_numeric_text(word)).map(|word| word.known_key());
            if let Some(key) = key.filter(|key| key.is_exact()) {
                return self.jump_if_word(other, key, when, target);
            }
        }
        let Some((fork, slow, [key_a, key_b])) = self.fork_on_numbers(Logic::Equal, a, b, when, target) else { return };
        let either = self.builder.ins().bor(key_a, key_b);
        let is_same = self.builder.ins().icmp(IntCC::Equal, key_a, key_b);
        self.leave_unless(is_same, fork.no);
        self.require_exact(either, slow);
        self.decide(is_same, fork, slow, &[a, b]);
    }

    /// Compares a slot with a short text that is no number. No plain number can equal such a text.
    fn jump_if_word(&mut self, slot: Slot, word: Key, when: bool, target: Pc) {
        let (bits, fork, slow) = (self.bits(slot), self.fork(when, target), self.slow());
        let is_boxed = self.is_boxed(bits);
        let (text, number) = (self.builder.create_block(), self.builder.create_block());
        self.builder.ins().brif(is_boxed, text, &[], number, &[]);
        self.continue_in(number);
        let price = self.int64(NUMBER_AND_WORD_STEPS as u64);
        self.pay(price, slow);
        self.builder.ins().jump(fork.no, &[]);
        self.continue_in(text);
        let header = self.header(bits);
        let key = self.known_key(header, slow);
        let is_same = self.compare(IntCC::Equal, key, word.0);
        self.decide(is_same, fork, slow, &[slot]);
    }

    /// Settles a comparison of two numbers. Goes on, with their keys, if they may be two texts that are not both numbers.
    fn fork_on_numbers(
        &mut self,
        test: Logic,
        a: Slot,
        b: Slot,
        when: bool,
        target: Pc,
    ) -> Option<(Fork, SlowPath, [Value; 2])> {
        let (x, y) = (self.number(a), self.number(b));
        let (fork, slow) = (self.fork(when, target), self.slow());
        // Each test is false for NaN. The likelier one comes first.
        let mut tests = match test {
            Logic::Less => [(FloatCC::GreaterThanOrEqual, fork.no), (FloatCC::LessThan, fork.yes)],
            _ => [(FloatCC::OrderedNotEqual, fork.no), (FloatCC::Ordered, fork.yes)],
        };
        if test == Logic::Less && !when {
            tests.reverse();
        }
        let has_a_number = [a, b].iter().any(|slot| self.is_never_text(*slot));
        let expects_text = [a, b].iter().any(|slot| self.is_non_numeric_text(*slot) || self.form(*slot) == Form::Text);
        let unordered = match (has_a_number, expects_text) {
            (true, _) => slow.0,
            (false, true) => self.builder.create_block(),
            (false, false) => self.cold_block(),
        };
        let second = self.builder.create_block();
        for ((condition, outcome), otherwise) in tests.into_iter().zip([second, unordered]) {
            let holds = self.builder.ins().fcmp(condition, x, y);
            self.builder.ins().brif(holds, outcome, &[], otherwise, &[]);
            if otherwise != slow.0 {
                self.continue_in(otherwise);
            }
        }
        if has_a_number {
            self.end_fork(fork, slow, &[a, b]);
            return None;
        }
        let headers = [a, b].map(|slot| self.require_text(slot, slow));
        // The numbers in registers may be from before a text was first read as one.
        let [x, y] = headers.map(|header| self.load(F64, header, Header::NUMBER));
        let is_either_a_word = self.builder.ins().fcmp(FloatCC::Unordered, x, y);
        self.require(is_either_a_word, slow);
        Some((fork, slow, headers.map(|header| self.known_key(header, slow))))
    }

    fn is_never_text(&self, slot: Slot) -> bool {
        matches!(self.form(slot), Form::Number | Form::Whole(_))
            || self.constant(slot).is_some_and(|constant| constant.payload() < BOXED)
    }

    fn known_key(&mut self, header: Value, slow: SlowPath) -> Value {
        let key = self.load(I64, header, Header::KEY);
        let is_known = self.compare(IntCC::NotEqual, key, Key::UNKNOWN.0);
        self.require(is_known, slow);
        key
    }

    fn require_exact(&mut self, key: Value, slow: SlowPath) {
        let hashed = self.builder.ins().band_imm_u(key, Key::HASHED as i64);
        let is_exact = self.compare(IntCC::Equal, hashed, 0);
        self.require(is_exact, slow);
    }

    pub(super) fn jump_if_true(&mut self, value: Slot, when: bool, target: Pc) {
        let (bits, fork, slow) = (self.bits(value), self.fork(when, target), self.slow());
        let answer = self.require_boolean(bits, slow);
        self.decide(answer, fork, slow, &[value]);
    }

    fn require_boolean(&mut self, bits: Value, slow: SlowPath) -> Value {
        let [is_true, is_false] =
            [true, false].map(|value| self.compare(IntCC::Equal, bits, Constant::boolean(value).bits()));
        let is_boolean = self.builder.ins().bor(is_true, is_false);
        self.require(is_boolean, slow);
        is_true
    }

    pub(super) fn logic(&mut self, operator: Logic, to: Slot, a: Slot, b: Slot) {
        let slow = self.slow();
        let answer = if let Logic::Less | Logic::Equal = operator {
            let (x, y) = (self.number(a), self.number(b));
            let are_numbers = self.builder.ins().fcmp(FloatCC::Ordered, x, y);
            self.require(are_numbers, slow);
            self.builder.ins().fcmp(if operator == Logic::Less { FloatCC::LessThan } else { FloatCC::Equal }, x, y)
        } else {
            let [x, y] = [a, b].map(|slot| self.bits(slot)).map(|bits| self.require_boolean(bits, slow));
            let both_or_either =
                if operator == Logic::And { self.builder.ins().band(x, y) } else { self.builder.ins().bor(x, y) };
            self.compare(if operator == Logic::Nor { IntCC::Equal } else { IntCC::NotEqual }, both_or_either, 0)
        };
        self.write_boolean(to, answer);
        self.rejoin(slow, &[a, b], Some(to));
    }

    pub(super) fn write_boolean(&mut self, to: Slot, answer: Value) {
        let [yes, no] = [true, false].map(|value| self.int64(Constant::boolean(value).bits()));
        let value = self.builder.ins().select(answer, yes, no);
        self.write(to, value, Form::Text);
    }

    fn fork(&mut self, when: bool, target: Pc) -> Fork {
        let (taken, passed) = (self.label(target), self.builder.create_block());
        let (yes, no) = if when { (taken, passed) } else { (passed, taken) };
        Fork { yes, no, taken, passed, target }
    }

    /// Ends a jump instruction with its last test.
    fn decide(&mut self, answer: Value, fork: Fork, slow: SlowPath, reads: &[Slot]) {
        self.builder.ins().brif(answer, fork.yes, &[], fork.no, &[]);
        self.end_fork(fork, slow, reads);
    }

    fn end_fork(&mut self, fork: Fork, slow: SlowPath, reads: &[Slot]) {
        let next = self.begin_slow(slow, self.pc, reads);
        self.exit_if_stopped(next);
        let has_jumped = self.compare(IntCC::Equal, next, fork.target.into());
        self.builder.ins().brif(has_jumped, fork.taken, &[], fork.passed, &[]);
        self.continue_in(fork.passed);
    }
}
