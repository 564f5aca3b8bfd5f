//! Starting scripts.

use super::threads::Status;
use super::{Handle, InstanceId, Machine};
use crate::program::{Trigger, TriggerId};
use crate::{Cut, Variation};

const START_STEPS: usize = 25;

impl Machine<'_> {
    /// Starts a trigger's scripts in every instance, and returns their threads.
    pub(crate) fn start_scripts(&mut self, trigger: &Trigger) -> Result<Vec<Handle>, Cut> {
        self.program.triggers.get(trigger).map_or(Ok(Vec::new()), |trigger| self.start_all(*trigger))
    }

    /// From the front layer to the back.
    pub(crate) fn start_all(&mut self, trigger: TriggerId) -> Result<Vec<Handle>, Cut> {
        let (mut started, layers) = (Vec::new(), self.instances.layers.len());
        self.budget.charge(20 + 6 * layers)?;
        for layer in self.in_order(0..layers, true) {
            self.start_in(self.instances.layers[layer], trigger, |thread| started.push(thread))?;
        }
        Ok(started)
    }

    pub(crate) fn start_scripts_of(&mut self, instance: InstanceId, trigger: &Trigger) -> Result<(), Cut> {
        self.program.triggers.get(trigger).map_or(Ok(()), |trigger| self.start_in(instance, *trigger, |_| {}))
    }

    fn start_in(&mut self, instance: InstanceId, trigger: TriggerId, mut tell: impl FnMut(Handle)) -> Result<(), Cut> {
        let scripts = &self.sprite_of(instance).scripts;
        let first = scripts.partition_point(|(other, _)| other.number < trigger.number);
        let count = scripts[first..].iter().take_while(|(other, _)| other.number == trigger.number).count();
        self.budget.charge(START_STEPS * count)?;
        for script in self.in_order(first..first + count, false) {
            let pc = self.program.code.routines[scripts[script].1 as usize].code.start;
            let old = self.instances[instance].threads[script];
            let new = match self.threads.status(old) {
                Some(_) if trigger.restarts => self.threads.restart(old.index, instance, pc),
                Some(Status::Running | Status::Parked | Status::Asleep) => continue,
                Some(Status::Done | Status::Killed) | None => self.threads.start(instance, pc, &mut self.budget)?,
            };
            self.instances[instance].threads[script] = new;
            self.budget.stop_skipping_scheduler();
            tell(new);
        }
        Ok(())
    }

    fn in_order(&self, range: std::ops::Range<usize>, backwards: bool) -> impl Iterator<Item = usize> + use<> {
        let backwards = backwards != (self.setup.variation == Variation::ReverseOrder);
        let ends = range.start + range.end;
        range.map(move |index| if backwards { ends - 1 - index } else { index })
    }
}
