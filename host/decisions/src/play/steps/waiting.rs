//! The steps that wait for a condition.

use std::rc::Rc;
use std::sync::Arc;

use super::nearest_miss::NearestMiss;
use super::{Checked, Result, Rules, StepRunner};
use crate::game::{Lasting, PATIENCE, Step};
use crate::{Fault, Occasion, Operand};

impl<'a> StepRunner<'a, '_, '_> {
    /// Returns whether the condition came to hold, for that many frames in a row.
    pub(super) fn until(
        &mut self,
        step: &Arc<Step>,
        condition: &Operand,
        within: u64,
        frames: u64,
        own: &Rules<'a>,
    ) -> Result<bool> {
        let (mut held, mut before) = (0, Rc::clone(self.history.now()));
        for _ in 0..within {
            self.frames(1)?;
            let Checked { check, picked } = self.check(condition, &own.focus)?;
            held = if check.fulfilled { held + 1 } else { 0 };
            if held == 0 {
                before = Rc::clone(self.history.now());
            } else if held == frames {
                self.focus.count_from(&before);
                self.follow(picked);
                self.occasion = Some(Occasion { step: Arc::clone(step), frame: self.run.frame(), check: Some(check) });
                return Ok(true);
            }
            self.check_rules(own)?;
        }
        Ok(false)
    }

    /// Waits for something that an input needs.
    pub(super) fn wait_for(&mut self, condition: &Operand) -> Result {
        let (focus, last) = (self.focus.clone(), self.run.frame() + PATIENCE);
        while !self.check(condition, &focus)?.check.fulfilled {
            if self.run.frame() == last {
                return Err(self.failure(Fault::NotReached { condition: condition.clone(), within: PATIENCE }));
            }
            self.frames(1)?;
        }
        Ok(())
    }

    pub(super) fn expect(
        &mut self,
        condition: &Operand,
        within: u64,
        lasting: Option<&Lasting>,
        own: &Rules<'a>,
    ) -> Result {
        let (mut focus, mut nearest) = (self.focus.clone(), NearestMiss::new(condition));
        for waited in 0.. {
            let Checked { check, picked } = self.check(condition, &focus)?;
            if check.fulfilled {
                focus.follow(picked, self.history.now());
                focus.keeps_hidden_clone = true;
                break;
            }
            if waited > 0 {
                self.check_rules(own)?;
            }
            nearest.add(check);
            if waited == within {
                return Err(self.failure(nearest.into_fault(within)));
            }
            self.frames(1)?;
        }

        let Some(lasting) = lasting else { return Ok(()) };
        let (mut frames, mut goes_on) = (0, true);
        while goes_on && frames < lasting.frames_to_watch() {
            self.frames(1)?;
            self.check_rules(own)?;
            (frames, goes_on) = (frames + 1, self.check(condition, &focus)?.check.fulfilled);
        }
        if lasting.frames.contains(&frames) {
            return Ok(());
        }
        Err(self.failure(Fault::WrongDuration {
            condition: condition.clone(),
            lasting: lasting.clone(),
            frames,
            goes_on,
        }))
    }

    pub(super) fn every(&mut self, condition: &Operand, gap: u64, frames: u64) -> Result {
        // A `wait` takes a frame more than its time, and so does a loop around it.
        let (mut focus, slack) = (self.focus_on_now(), (gap / 2).min(2));
        let end = self.run.frame() + frames;
        // A gap that was full before the end is watched until it is decided.
        while self.run.frame() < end || focus.baseline.frame + gap <= end {
            self.frames(1)?;
            if self.check(condition, &focus)?.check.fulfilled {
                focus.count_from(self.history.now());
            } else if self.run.frame() - focus.baseline.frame >= gap + slack {
                return Err(self.failure(Fault::TooRare { condition: condition.clone(), gap }));
            }
        }
        Ok(())
    }
}
