//! Lists, at positions that are numbers in range.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::slots::Form;
use super::{SlowPath, Translator, VALUE};
use crate::bytecode::{ListId, Slot};
use crate::ops::list::MAX_ITEMS;
use crate::value::List;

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

    pub(super) fn length_of(&mut self, list: ListPlace) -> Value {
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

    /// Returns its length now, and with that many more items.
    pub(super) fn require_room(&mut self, list: ListPlace, count: usize, slow: SlowPath) -> (Value, Value) {
        let (length, capacity) = (self.length_of(list), self.load(I64, list.base, list.offset + List::CAPACITY));
        let longer = self.builder.ins().iadd_imm_u(length, count as i64);
        let fits = self.builder.ins().icmp(IntCC::UnsignedLessThanOrEqual, longer, capacity);
        self.require(fits, slow);
        (length, longer)
    }

    /// Returns the item's address.
    fn require_item(&mut self, list: ListId, position: Slot) -> (Value, SlowPath) {
        let (index, slow, length) = (self.index(position), self.slow(), self.length_of(self.list(list)));
        let is_inside = self.builder.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(is_inside, slow);
        (self.item_address(self.list(list), index), slow)
    }

    pub(super) fn item(&mut self, to: Slot, list: ListId, position: Slot) {
        let ((address, slow), may_count) = (self.require_item(list, position), self.environment.ownership.list(list));
        let item = self.load(if may_count { I64 } else { F64 }, address, 0);
        if may_count {
            self.retain(item);
        }
        self.write(to, item, Form::Any);
        self.rejoin(slow, &[position], Some(to));
    }

    pub(super) fn list_length(&mut self, to: Slot, list: ListId) {
        let length = self.length_of(self.list(list));
        let number = self.builder.ins().fcvt_from_sint(F64, length);
        self.write(to, number, Form::Whole(length));
    }

    pub(super) fn replace(&mut self, list: ListId, position: Slot, item: Slot) {
        let (address, slow) = self.require_item(list, position);
        let value = self.share(item);
        self.overwrite(address, 0, value, self.environment.ownership.list(list));
        self.rejoin(slow, &[position, item], None);
    }

    pub(super) fn push(&mut self, list: ListId, item: Slot) {
        let (list, slow) = (self.list(list), self.slow());
        let (length, longer) = self.require_room(list, 1, slow);
        let is_allowed = self.compare(IntCC::UnsignedLessThan, length, MAX_ITEMS as u64);
        self.require(is_allowed, slow);
        let (value, address) = (self.share(item), self.item_address(list, length));
        self.store(value, address, 0);
        self.set_length(list, longer);
        self.rejoin(slow, &[item], None);
    }

    /// Only deleting the first or the last item has a fast path, since that is what queues and stacks do.
    pub(super) fn delete(&mut self, id: ListId, position: Slot) {
        if self.constant_number(position) == Some(1.0) {
            self.delete_first(id, position);
        } else {
            self.delete_last(id, position);
        }
    }

    /// [`List::remove`], which moves the list's start unless the item is also the last.
    fn delete_first(&mut self, id: ListId, position: Slot) {
        let ((address, slow), list) = (self.require_item(id, position), self.list(id));
        let (removed, length) = (self.load(I64, address, 0), self.length_of(list));
        let shorter = self.builder.ins().iadd_imm_s(length, -1);
        self.set_length(list, shorter);
        let block = self.block_as_cold_as_this();
        self.when(shorter, block, |this| {
            for (field, change) in [(List::FIRST, VALUE as i64), (List::FRONT, 1), (List::CAPACITY, -1)] {
                let old = this.load(I64, list.base, list.offset + field);
                let new = this.builder.ins().iadd_imm_s(old, change);
                this.store(new, list.base, list.offset + field);
            }
        });
        if self.environment.ownership.list(id) {
            self.release(removed);
        }
        self.rejoin(slow, &[position], None);
    }

    fn delete_last(&mut self, id: ListId, position: Slot) {
        let (list, index, slow) = (self.list(id), self.index(position), self.slow());
        let (length, next) = (self.length_of(list), self.builder.ins().iadd_imm_s(index, 1));
        for (condition, value) in [(IntCC::UnsignedLessThan, index), (IntCC::Equal, next)] {
            let holds = self.builder.ins().icmp(condition, value, length);
            self.require(holds, slow);
        }
        self.set_length(list, index);
        if self.environment.ownership.list(id) {
            let address = self.item_address(list, index);
            let removed = self.load(I64, address, 0);
            self.release(removed);
        }
        self.rejoin(slow, &[position], None);
    }
}
