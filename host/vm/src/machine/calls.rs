//! Calls of custom blocks, on the thread's own stack.

use std::ops::Range;

use super::{Machine, Stop};
use crate::budget::UNCOMMON_STEPS;
use crate::bytecode::{CallSite, Code, Pc, RECURSION_REACH, Recursion, Slot, Wake};
use crate::value::Value;

/// What a call leaves on top of the stack.
#[derive(Clone, Copy)]
pub(crate) struct CallRecord {
    pub(crate) site: u32,
    /// Whether this call took the thread into warp.
    pub(crate) began_warp: bool,
}

impl CallRecord {
    #[inline]
    pub(crate) fn pack(self) -> u64 {
        u64::from(self.site) << 1 | u64::from(self.began_warp)
    }

    #[inline]
    fn unpack(value: &Value) -> Self {
        Self { site: (value.payload() >> 1) as u32, began_warp: value.payload() & 1 == 1 }
    }
}

/// The calls on a stack that has a record on top, innermost first.
pub(super) fn callers<'c>(code: &'c Code, mut stack: &[Value]) -> impl Iterator<Item = &'c CallSite> {
    std::iter::from_fn(move || {
        let (record, below) = stack.split_last()?;
        let site = &code.calls[CallRecord::unpack(record).site as usize];
        stack = &below[..below.len() - site.saved.len()];
        Some(site)
    })
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn call(&mut self, number: u32) -> Result<Pc, Stop> {
        let site = &self.program.code.calls[number as usize];
        let callee = &self.program.code.routines[site.callee as usize];
        let is_recursive = match site.recursion {
            Recursion::Never => false,
            Recursion::Always => true,
            // In warp it makes a difference of one unit of work, which isn't worth the look.
            Recursion::Maybe => self.budget.in_warp() || self.is_recursive(site),
        };
        let began_warp = callee.warp && !self.budget.in_warp();

        self.budget.make_room(&mut self.stack, site.saved.len() + 1)?;
        self.save(site.saved.clone());
        self.stack.push(Value::opaque(CallRecord { site: number, began_warp }.pack()));
        for (argument, parameter) in site.arguments.iter().zip(callee.window.start..) {
            self.set(parameter, self.slot(*argument).clone());
        }
        let caller = self.program.code.routine_at(site.pc);
        if caller != site.callee as usize {
            self.release_parameters(caller);
        }
        if began_warp {
            self.budget.enter_warp();
            self.budget.charge(2 * UNCOMMON_STEPS)?;
        }
        let yields = if began_warp { 0 } else { u64::from(self.budget.in_warp()) + u64::from(is_recursive) };
        if self.budget.try_pay(yields * self.budget.yield_work() + u64::from(callee.steps)) {
            return self.go_to(site.callee as usize, callee.code.start);
        }
        self.pay_for_call(callee.steps, yields, callee.code.start)
    }

    #[inline(never)]
    fn pay_for_call(&mut self, steps: u32, yields: u64, start: Pc) -> Result<Pc, Stop> {
        self.budget.charge(steps as usize)?;
        if (0..yields).all(|_| self.budget.may_go_on()) { Err(Stop::Switch(start)) } else { Err(Stop::Yield(start)) }
    }

    #[inline(never)]
    fn is_recursive(&self, site: &CallSite) -> bool {
        let mut distance = site.depth;
        for caller in callers(&self.program.code, &self.stack) {
            if distance >= RECURSION_REACH || caller.callee == site.callee {
                return distance < RECURSION_REACH;
            }
            distance += 1 + caller.depth;
        }
        false
    }

    #[inline]
    pub(super) fn return_to_caller(&mut self) -> Result<Pc, Stop> {
        let call = self.leave_routine().pc;
        self.go_to(self.program.code.routine_at(call), call + 1)
    }

    #[inline]
    fn go_to(&self, routine: usize, pc: Pc) -> Result<Pc, Stop> {
        if self.program.native.is_warm(routine) { Err(Stop::Switch(pc)) } else { Ok(pc) }
    }

    /// Returns the call that is over.
    #[inline]
    pub(crate) fn leave_routine(&mut self) -> &'a CallSite {
        let record = CallRecord::unpack(&self.stack.pop().expect("only a call leads into a custom block"));
        let site = &self.program.code.calls[record.site as usize];
        self.release_parameters(site.callee as usize);
        self.restore(site.saved.clone());
        if record.began_warp {
            self.budget.leave_warp();
        }
        site
    }

    #[inline]
    pub(crate) fn release_parameters(&mut self, routine: usize) {
        let parameters = &self.program.code.routines[routine].parameters;
        self.slots[parameters.start as usize..parameters.end as usize].fill(Value::ZERO);
    }

    /// Takes a thread that was parked to its next block.
    pub(super) fn wake(&mut self, mut wake: Wake) -> Pc {
        loop {
            match wake {
                Wake::At(pc) => return pc,
                Wake::InBody(pc) => {
                    self.forget_warp();
                    return pc;
                }
                Wake::InCaller => wake = self.leave_routine().wake,
            }
        }
    }

    fn forget_warp(&mut self) {
        let Some(top) = self.stack.last_mut() else { return };
        let record = CallRecord::unpack(top);
        if record.began_warp {
            *top = Value::opaque(CallRecord { began_warp: false, ..record }.pack());
            self.budget.leave_warp();
        }
    }

    #[inline]
    pub(super) fn save(&mut self, window: Range<Slot>) {
        for value in &self.slots[window.start as usize..window.end as usize] {
            self.stack.push(value.clone());
        }
    }

    #[inline]
    pub(super) fn restore(&mut self, window: Range<Slot>) {
        for place in self.slots[window.start as usize..window.end as usize].iter_mut().rev() {
            drop(std::mem::replace(place, self.stack.pop().unwrap_or_default()));
        }
    }
}
