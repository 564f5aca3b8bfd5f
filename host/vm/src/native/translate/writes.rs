//! Writing slots, and counting the owners of texts.
//!
//! A variable is stored only before a jump or a call, and a result only if the interpreter has to read it.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{InstBuilder, TrapCode, Value};

use super::Translator;
use super::known::{Known, Role, Storage};
use super::reads::offset;
use crate::bytecode::Slot;
use crate::native::helpers;
use crate::native::kinds::Kinds;
use crate::native::profile::Event;
use crate::value::COUNTED;
use crate::value::text::Header;

/// Each exit has to store the variables that are not stored yet, so there are no more than this.
pub(super) const MAX_UNSTORED: usize = 4;

impl Translator<'_, '_> {
    /// Ends an instruction with a value that [`Known::has_value`], and that is borrowed if it is a counted text.
    pub(super) fn write(&mut self, to: Slot, mut known: Known) {
        known.is_uncounted |= !self.environment.ownership.slot(to);
        match self.role(to) {
            Role::Counter(index) => self.set_counter(index, known),
            Role::Result => self.note(to, Known { storage: Storage::Unstored, ..known }),
            _ => self.write_variable(to, Known { address: None, ..known }),
        }
    }

    fn write_variable(&mut self, to: Slot, mut known: Known) {
        if !self.seen.result().has(Kinds::COUNTED) {
            known = self.uncounted(known);
        }
        let may_release = !self.known(to).is_uncounted && self.old_value_may_count(self.slots, offset(to));
        if may_release || !known.is_uncounted {
            self.overwrite(self.slots, offset(to), known, may_release);
            return self.note_change(to, Known { storage: Storage::Stored, ..known });
        }
        self.note_change(to, Known { storage: Storage::Unstored, ..known });
        if self.slots_with(Storage::Unstored, false).len() > MAX_UNSTORED {
            self.store_variables();
        }
    }

    /// Unless the instruction has overwritten a counted text before, requires that there is none at that place.
    pub(super) fn old_value_may_count(&mut self, base: Value, offset: usize) -> bool {
        if !self.seen.has(Event::Released) {
            let old = self.load(I64, base, offset);
            self.require_uncounted(old);
        }
        self.seen.has(Event::Released)
    }

    /// Stores a value in place of another, as a new owner.
    pub(super) fn overwrite(&mut self, base: Value, offset: usize, known: Known, may_release: bool) {
        self.commit();
        let (value, old) = (self.share(known), may_release.then(|| self.load(I64, base, offset)));
        self.store(value, base, offset);
        if let Some(old) = old {
            self.release(old);
        }
    }

    /// The results, or else the variables, that are kept in that way.
    fn slots_with(&self, storage: Storage, are_results: bool) -> Vec<(Slot, Known)> {
        let all = self.state.slots.iter().map(|((slot, _), known)| (*slot, *known));
        all.filter(|(slot, known)| known.storage == storage && self.code.is_result(*slot) == are_results).collect()
    }

    pub(super) fn store_variables(&mut self) {
        self.commit();
        for (slot, known) in self.slots_with(Storage::Unstored, false) {
            let value = self.raw(known);
            self.store(value, self.slots, offset(slot));
            self.note(slot, Known { storage: Storage::Stored, ..known });
        }
    }

    /// Stores a result, as an owner of its text.
    pub(super) fn own(&mut self, result: Slot) {
        let known = self.known(result);
        if known.storage == Storage::Unstored {
            self.overwrite(self.slots, offset(result), known, false);
            let storage = if known.is_uncounted { Storage::Stored } else { Storage::Owned };
            self.note(result, Known { storage, address: None, ..known });
        }
    }

    /// Before a list changes in the middle of a statement.
    pub(super) fn own_borrowed_results(&mut self) {
        for (result, known) in self.slots_with(Storage::Unstored, true) {
            self.note(result, Known { address: None, ..known });
            if !known.is_uncounted {
                self.own(result);
            }
        }
    }

    pub(super) fn end_statement(&mut self) {
        for (result, _) in self.slots_with(Storage::Owned, true) {
            let nothing = Known::plain(self.float(0.0));
            self.overwrite(self.slots, offset(result), nothing, true);
        }
        self.state.slots.retain(|((slot, _), _)| !self.code.is_result(*slot));
    }

    /// The value's eight bytes, for a new owner.
    pub(super) fn share(&mut self, known: Known) -> Value {
        let value = self.raw(known);
        if !known.is_uncounted {
            self.when_counted(value, |this, header, owners| {
                let more = this.builder.ins().iadd_imm_s(owners, 1);
                // As in `Value::clone`, the count must not wrap round.
                this.builder.ins().trapz(more, TrapCode::INTEGER_OVERFLOW);
                this.store(more, header, Header::OWNERS);
            });
        }
        value
    }

    pub(super) fn release(&mut self, bits: Value) {
        self.when_counted(bits, |this, header, owners| {
            let (is_shared, last, done) =
                (this.compare(IntCC::NotEqual, owners, 1), this.cold_block(), this.block_as_cold_as_this());
            this.leave_unless(is_shared, last);
            let fewer = this.builder.ins().iadd_imm_s(owners, -1);
            this.store(fewer, header, Header::OWNERS);
            this.builder.ins().jump(done, &[]);
            this.continue_in(last);
            this.call_rust(helpers::release as *const (), &[bits], &[]);
            this.builder.ins().jump(done, &[]);
            this.continue_in(done);
        });
    }

    fn when_counted(&mut self, bits: Value, then: impl FnOnce(&mut Self, Value, Value)) {
        let (is_counted, block) =
            (self.compare(IntCC::UnsignedGreaterThanOrEqual, bits, COUNTED), self.block_as_cold_as_this());
        self.when(is_counted, block, |this| {
            let header = this.header(bits);
            let owners = this.load(I32, header, Header::OWNERS);
            then(this, header, owners);
        });
    }
}
