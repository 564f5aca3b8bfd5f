//! Waiting, stopping, clones and the counter.

use greenflag_project::Opcode;

use super::{DONE, Primitive, Reply, number};
use crate::Cut;
use crate::machine::{Handle, Machine, Stop, Waiting};
use crate::value::Value;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Wait => |machine, [seconds, ..]| {
            machine.request_redraw();
            machine.wait(seconds.to_number())
        },
        Opcode::Stop => stop,
        Opcode::CreateClone => |machine, [name, ..]| {
            if let Some(parent) = if name.spells("_myself_") { Some(machine.me) } else { machine.sprite_named(name) } {
                machine.create_clone(parent)?;
            }
            DONE
        },
        Opcode::DeleteClone => delete_clone,
        Opcode::Counter => |machine, _| number(machine.world.counter),
        Opcode::IncrementCounter => |machine, _| {
            machine.world.counter += 1.0;
            DONE
        },
        Opcode::ClearCounter => |machine, _| {
            machine.world.counter = 0.0;
            DONE
        },
        _ => return None,
    })
}

/// `stop this script` is an instruction.
fn stop(machine: &mut Machine<'_>, [option, ..]: &[Value; 3]) -> Reply {
    if option.spells("all") {
        machine.stop_everything()?;
        return Err(Stop::Finish);
    }
    if option.spells("other scripts in sprite") || option.spells("other scripts in stage") {
        machine.stop_my_scripts(machine.thread)?;
    }
    DONE
}

fn delete_clone(machine: &mut Machine<'_>, _: &[Value; 3]) -> Reply {
    if machine.instances.is_original(machine.me) {
        return DONE;
    }
    machine.budget.charge(100 + machine.instances.layers.len())?;
    machine.stop_my_scripts(Handle::default())?;
    machine.remove_clone(machine.me);
    // A thread that its own broadcast has replaced is not in the list, so it is not stopped.
    if machine.threads.status(machine.thread).is_some() { Err(Stop::Finish) } else { DONE }
}

impl Machine<'_> {
    pub(super) fn wait(&mut self, seconds: f64) -> Reply {
        self.waiting = Some(Waiting::Time { since: self.world.now, milliseconds: 1000.0 * seconds });
        Err(Stop::Wait)
    }

    fn stop_my_scripts(&mut self, except: Handle) -> Result<(), Cut> {
        let me = self.me;
        self.drop_questions_of(me);
        self.end_sounds(|sound| sound.instance == me);
        self.threads.kill_all(|instance| instance == me, except);
        self.budget.stop_skipping_scheduler();
        self.budget.charge(2 * (self.threads.len() + self.world.questions.len() + self.world.sounds.len()))
    }

    /// The stop sign.
    pub(crate) fn stop_everything(&mut self) -> Result<(), Cut> {
        let instances = self.instances.layers.len();
        self.budget.charge(instances * (20 + self.instances.clones.len()) + 3 * self.threads.len())?;
        self.world.stops += 1;
        self.world.questions.clear();
        self.end_sounds(|_| true);
        for layer in 0..instances {
            let instance = self.instances.layers[layer];
            self.clear_bubble(instance);
            (self.instances[instance].look.effects, self.instances[instance].pitch) = Default::default();
        }
        self.threads.kill_all(|instance| !self.instances.is_original(instance), Handle::default());
        while let Some(&clone) = self.instances.clones.last() {
            self.remove_clone(clone);
        }
        self.threads.kill(self.thread);
        self.threads.empty_the_list();
        self.request_redraw();
        Ok(())
    }
}
