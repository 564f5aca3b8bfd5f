//! Lists, at positions that are numbers.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::known::{Known, Whole};
use super::wholes::SHIFT;
use super::{Operand, Translator, VALUE};
use crate::bytecode::{ListId, Slot};
use crate::native::kinds::Kinds;
use crate::native::profile::Event;
use crate::ops::list::MAX_ITEMS;
use crate::value::text::Header;
use crate::value::{Constant, List};

/// Where a [`List`] is.
#[derive(Clone, Copy)]
pub(super) struct ListPlace {
    pub(super) base: Value,
    pub(super) offset: usize,
}

impl Translator<'_, '_> {
    fn list(&self, list: ListId) -> ListPlace {
        ListPlace { base: self.lists, offset: list as usize * size_of::<List>() }
    }

    fn length_of(&mut self, list: ListPlace) -> Value {
        self.load(I64, list.base, list.offset + List::LENGTH)
    }

    pub(super) fn set_length(&mut self, list: ListPlace, length: Value) {
        self.store(length, list.base, list.offset + List::LENGTH);
    }

    pub(super) fn item_address(&mut self, list: ListPlace, index: Value) -> Value {
        let first = self.load(I64, list.base, list.offset + List::FIRST);
        let bytes = self.builder.ins().ishl_imm_u(index, 3);
        self.builder.ins().iadd(first, bytes)
    }

    pub(super) fn require_capacity(&mut self, list: ListPlace, length: Value) {
        let capacity = self.load(I64, list.base, list.offset + List::CAPACITY);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, length, capacity);
        self.require(fits);
    }

    /// The index that a position stands for. It is huge for a position under 1, so it has to be checked.
    pub(super) fn index(&mut self, position: Operand) -> Value {
        if let Some(whole) = self.known(position.slot).whole {
            return self.builder.ins().iadd_imm_s(whole.value, -1);
        }
        let (number, shift) = (self.number(position), self.float(SHIFT));
        let floor = self.builder.ins().floor(number);
        let shifted = self.builder.ins().fadd(floor, shift);
        let bits = self.cast(shifted, I64);
        if !self.seen.has(Event::MissedItem) {
            self.drop_check(number);
        }
        self.builder.ins().iadd_imm_s(bits, -1 - SHIFT.to_bits() as i64)
    }

    /// Whether there is such an item, and its address if so.
    fn find_item(&mut self, list: ListId, position: Operand) -> (Value, Value) {
        let (index, length) = (self.index(position), self.length_of(self.list(list)));
        (self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length), self.item_address(self.list(list), index))
    }

    fn require_item(&mut self, list: ListId, position: Operand) -> Value {
        let (is_inside, address) = self.find_item(list, position);
        self.require(is_inside);
        address
    }

    pub(super) fn item(&mut self, to: Slot, list: ListId, position: Operand) {
        let is_uncounted = !self.environment.ownership.list(list);
        if self.seen.has(Event::MissedItem) {
            let bits = self.item_or_empty(list, position);
            return self.write(to, Known { bits: Some(bits), is_uncounted, ..Known::default() });
        }
        let address = self.require_item(list, position);
        if self.seen.result().has(Kinds::TEXT) {
            let bits = self.load(I64, address, 0);
            return self
                .write(to, Known { bits: Some(bits), address: Some(address), is_uncounted, ..Known::default() });
        }
        let number = self.load(F64, address, 0);
        self.check_later(number);
        self.write(to, Known::plain(number));
    }

    fn item_or_empty(&mut self, list: ListId, position: Operand) -> Value {
        let empty = self.int64(Constant::empty().bits());
        if !position.kinds.has(Kinds::NO_NUMBER) {
            self.numeric(position);
        } else if !self.known(position.slot).is_numeric {
            // A word such as `last` can mean an item.
            let (number, bits) = (self.number_field(position, Header::NUMBER), self.bits(position.slot));
            let is_number = self.builder.ins().fcmp(FloatCC::Ordered, number, number);
            let is_empty = self.builder.ins().icmp(IntCC::Equal, bits, empty);
            let is_either = self.builder.ins().bor(is_number, is_empty);
            self.require(is_either);
        }
        let (is_inside, address) = self.find_item(list, position);
        let readable = self.builder.ins().select(is_inside, address, self.slots);
        let item = self.load(I64, readable, 0);
        self.builder.ins().select(is_inside, item, empty)
    }

    pub(super) fn list_length(&mut self, to: Slot, list: ListId) {
        let value = self.length_of(self.list(list));
        self.write(to, Known::whole(Whole { value, range: [0, u32::MAX.into()] }));
    }

    pub(super) fn replace(&mut self, list: ListId, position: Operand, item: Operand) {
        let item = self.value(item);
        self.overwrite_item(list, position, item);
    }

    pub(super) fn lend(&mut self, list: ListId, position: Operand) {
        self.own_borrowed_results();
        self.keep_checkpoint();
        self.usually(|this| {
            let nothing = Known::plain(this.float(0.0));
            this.overwrite_item(list, position, nothing);
        });
    }

    fn overwrite_item(&mut self, list: ListId, position: Operand, item: Known) {
        let address = self.require_item(list, position);
        let may_release = self.environment.ownership.list(list) && self.old_value_may_count(address, 0);
        self.overwrite(address, 0, item, may_release);
    }

    pub(super) fn push(&mut self, list: ListId, item: Operand) {
        let (list, item) = (self.list(list), self.value(item));
        let length = self.length_of(list);
        let longer = self.builder.ins().iadd_imm_u(length, 1);
        self.require_capacity(list, longer);
        let is_allowed = self.compare(IntCC::UnsignedLessThan, length, MAX_ITEMS as u64);
        self.require(is_allowed);
        let address = self.item_address(list, length);
        self.overwrite(address, 0, item, false);
        self.set_length(list, longer);
    }

    /// Only the first or the last item is deleted without the interpreter, since that is what queues and stacks do.
    pub(super) fn delete(&mut self, id: ListId, position: Operand) {
        let (address, list) = (self.require_item(id, position), self.list(id));
        let length = self.length_of(list);
        let shorter = self.builder.ins().iadd_imm_s(length, -1);
        let is_first = self.constant(position.slot).is_some_and(|position| position.known_number() == 1.0);
        if !is_first {
            let index = self.index(position);
            let is_last = self.builder.ins().icmp(IntCC::Equal, index, shorter);
            self.require(is_last);
        }
        self.commit();
        self.set_length(list, shorter);
        // As in `List::remove`, the list's start moves unless the first item is also the last.
        if is_first {
            let block = self.block_as_cold_as_this();
            self.when(shorter, block, |this| {
                for (field, change) in [(List::FIRST, VALUE as i64), (List::FRONT, 1), (List::CAPACITY, -1)] {
                    let old = this.load(I64, list.base, list.offset + field);
                    let new = this.builder.ins().iadd_imm_s(old, change);
                    this.store(new, list.base, list.offset + field);
                }
            });
        }
        if self.environment.ownership.list(id) {
            let removed = self.load(I64, address, 0);
            self.release(removed);
        }
    }
}
