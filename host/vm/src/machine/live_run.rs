//! A run that its host advances frame by frame, and reads and changes in between.

use std::sync::atomic::AtomicBool;

use greenflag_project::{Scalar, utf16};
use greenflag_stage::{Look, PenLine, Pixels, Stage};

use super::contacts::Notes;
use super::decoration::{Decoration, ReadSayings};
use super::{InstanceId, Machine};
use crate::program::Trigger;
use crate::value::{Value, heap, lowercase};
use crate::{
    Action, Actor, ActorId, Broadcast, Cut, DataId, End, Host, Input, Key, Limits, MessageId, Outcome, Program, Setup,
    Touchable, Watch,
};

/// What is read of one text, in UTF-16 units, and of all items of one list.
const TEXT_UNITS: usize = 2_000;
const LIST_UNITS: usize = 200_000;

pub struct LiveRun<'a> {
    machine: Machine<'a>,
    /// Keys and clicks arrive at the start of the next frame.
    waiting: Vec<Input>,
    steering: Vec<Key>,
    /// Whether the host has moved a sprite or the pointer since the last frame.
    has_moved_something: bool,
    has_used_pointer: bool,
}

impl Program {
    /// Lets `direct` play a fresh copy of the project, which waits for [`Input::Flag`]. The setup's events, frames and
    /// ending are not used. An error from `direct` is the cut that ends the run.
    pub fn play(
        &self,
        setup: &Setup,
        watches: &[Watch],
        limits: &Limits,
        interrupt: Option<&AtomicBool>,
        direct: impl FnOnce(&mut LiveRun<'_>) -> Result<(), Cut>,
    ) -> Outcome {
        assert!(watches.len() <= Watch::MOST, "a contact is one bit");
        let outcome = self.start.pool.lend_to_run(|texts| {
            let host = Host { interrupt, player: None };
            let mut machine = Machine::new(self, setup, *limits, host, Decoration::new(ReadSayings::All, None), texts);
            if watches.iter().any(|watch| matches!(watch.thing, Touchable::Color(_))) {
                machine.stage = Stage::new(&self.costumes, true, interrupt);
            }
            machine.notes = Some(Box::new(Notes { watches: watches.into(), ..Notes::default() }));
            machine.world.start_again(setup);
            let mut run = LiveRun {
                machine,
                waiting: Vec::new(),
                steering: Vec::new(),
                has_moved_something: false,
                has_used_pointer: false,
            };
            let end = direct(&mut run).map(|()| End::Frames);
            run.machine.into_outcome(end)
        });
        heap::empty_free_lists();
        outcome
    }
}

/// Changing it.
impl LiveRun<'_> {
    /// Plays one frame.
    pub fn advance(&mut self) -> Result<(), Cut> {
        let Self { machine, waiting, steering, has_moved_something, .. } = self;
        let mut may_start_in_contact = std::mem::take(has_moved_something);
        if let Some(notes) = &mut machine.notes {
            may_start_in_contact |= !notes.contacts.is_empty();
            notes.contacts.clear();
            notes.sounds.clear();
            notes.broadcasts.clear();
        }
        machine.find_answer()?;
        machine.next_frame(|machine| {
            for input in waiting.drain(..) {
                match input {
                    Input::Action(action) => machine.deliver(&action)?,
                    Input::Click(actor) => machine.instance_of(actor).map_or(Ok(()), |it| machine.click(it))?,
                    Input::Broadcast(name) => {
                        let trigger = machine.program.messages.get(&lowercase(&utf16(&name).collect::<Vec<_>>()));
                        trigger.map(|trigger| machine.start_all(*trigger)).transpose()?;
                    }
                    _ => {}
                }
            }
            // A script may sense such a contact and end it with its first move.
            if may_start_in_contact {
                machine.note_contacts(None);
            }
            steering.iter().try_for_each(|key| machine.deliver(&Action::KeyDown(key.clone())))
        })?;
        machine.note_contacts(None);
        machine.notes.iter_mut().for_each(|notes| notes.held.clear());
        machine.pay_for_stage()
    }

    pub fn send(&mut self, input: Input) -> Result<(), Cut> {
        let machine = &mut self.machine;
        machine.budget.charge(100 + machine.instances.layers.len())?;
        let moves_pointer = matches!(input, Input::Action(Action::Mouse { .. } | Action::Click(_)) | Input::Click(_));
        self.has_used_pointer |= moves_pointer;
        self.has_moved_something |= moves_pointer || matches!(input, Input::Change(..));
        match input {
            Input::Flag => machine.click_flag()?,
            Input::Action(_) | Input::Click(_) | Input::Broadcast(_) => self.waiting.push(input),
            Input::Steer(keys) => {
                let released = std::mem::replace(&mut self.steering, keys);
                self.waiting.extend(released.into_iter().map(|key| Input::Action(Action::KeyUp(key))));
            }
            Input::Answer(answer) => machine.notes.iter_mut().for_each(|notes| notes.answers.push_back(answer.clone())),
            Input::Change(actor, setup) => {
                if let Some(instance) = machine.instance_of(actor) {
                    machine.change_look(instance, &setup);
                    machine.update_bubble(instance);
                }
            }
            Input::Hold(actor) => machine.notes.iter_mut().for_each(|notes| notes.held.extend([actor])),
            Input::SetVariable(id, value) => {
                let (sprite, value) = (&machine.program.sprites[id.owner], machine.texts.input(&value));
                machine.make_resident(id.owner);
                machine.set(sprite.locals[sprite.variables[id.position].place], value);
            }
            Input::SetList(id, items) => {
                machine.budget.charge(20 * items.len())?;
                machine.make_resident(id.owner);
                let place = machine.program.sprites[id.owner].lists[id.position].place;
                machine.lists[place as usize] = items.iter().map(|item| machine.texts.input(item)).collect();
            }
        }
        Ok(())
    }

    /// Counts the host's own work among the run's steps.
    pub fn charge(&mut self, steps: usize) -> Result<(), Cut> {
        self.machine.budget.charge(steps)
    }
}

/// Reading it.
impl LiveRun<'_> {
    /// How many frames have been played.
    pub fn frame(&self) -> u64 {
        self.machine.record.frames
    }

    /// From the back to the front.
    pub fn actors(&self) -> impl Iterator<Item = Actor<'_>> {
        let Machine { instances, notes, .. } = &self.machine;
        let contacts = || notes.iter().map(|notes| &notes.contacts);
        let present = instances.back_to_front().enumerate().map(move |(layer, instance)| {
            let instance = &instances[instance];
            let touched = contacts().find_map(|contacts| contacts.get(&instance.id)).map_or(0, |(met, _)| *met);
            Actor {
                id: instance.id,
                look: instance.look,
                layer,
                bubble: instance.bubble.shown(),
                touched,
                is_deleted: false,
            }
        });
        let deleted = contacts().flatten().filter(|(id, _)| self.machine.instance_of(**id).is_none());
        present.chain(deleted.map(|(&id, &(touched, look))| Actor {
            id,
            look: Look { visible: false, ..look },
            layer: 0,
            bubble: None,
            touched,
            is_deleted: true,
        }))
    }

    /// The start of its value. If `actor` is a clone of its owner, that clone's own value is read.
    pub fn variable(&self, id: DataId, actor: Option<ActorId>) -> Scalar {
        let machine = &self.machine;
        let own =
            actor.and_then(|actor| machine.instance_of(actor)).filter(|it| machine.instances[*it].sprite() == id.owner);
        start_of(machine.local(own.unwrap_or(id.owner), machine.program.sprites[id.owner].variables[id.position].place))
    }

    /// Its length, and its first items.
    pub fn list(&self, id: DataId) -> (usize, impl Iterator<Item = Scalar>) {
        let (list, mut units) = (self.machine.own_list(id.owner, id.position), 0);
        let fits = move |item: &&Value| {
            units += 1 + item.letters().map_or(0, |letters| letters.len().min(TEXT_UNITS));
            units <= LIST_UNITS
        };
        (list.len(), list.iter().take_while(fits).map(start_of))
    }

    pub fn pointer(&self) -> [f64; 2] {
        self.machine.world.devices.pointer
    }

    /// Whether the host has moved the pointer.
    pub fn has_used_pointer(&self) -> bool {
        self.has_used_pointer
    }

    /// Whether no script is running.
    pub fn is_stopped(&self) -> bool {
        self.machine.threads.alive().next().is_none()
    }

    /// It changes whenever a script starts or ends.
    pub fn script_changes(&self) -> u64 {
        self.machine.threads.changes
    }

    /// The question that waits for its answer.
    pub fn question(&self) -> Option<&str> {
        self.machine.world.asking_at().and(self.machine.record.questions.last()).map(String::as_str)
    }

    /// The targets and the indices of the sounds that were started in the last frame.
    pub fn sounds(&self) -> impl Iterator<Item = (usize, usize)> {
        self.machine.notes.iter().flat_map(|notes| &notes.sounds).copied()
    }

    /// Those of the last frame.
    pub fn broadcasts(&self) -> impl Iterator<Item = Broadcast> {
        self.machine.notes.iter().flat_map(|notes| &notes.broadcasts).copied()
    }

    /// Nothing if the project has no message of that name, in any letter case.
    pub fn message(&self, name: &str) -> Option<MessageId> {
        self.machine.program.triggers.get(&Trigger::Message(name.to_uppercase())).map(|it| MessageId(it.number))
    }

    /// Those since the last `erase all`.
    pub fn pen_lines(&self) -> &[PenLine] {
        self.machine.stage.drawn_lines()
    }

    /// Whether chance has played a part so far.
    pub fn has_used_chance(&self) -> bool {
        self.machine.world.has_used_chance(self.machine.setup)
    }

    /// The stage as it is now, perhaps without one target and its clones.
    pub fn pixels(&mut self, without: Option<usize>) -> Result<Pixels, Cut> {
        self.pixels_of(|target| Some(target) != without)
    }

    /// The backdrop and what the pen has drawn.
    pub fn pixels_without_sprites(&mut self) -> Result<Pixels, Cut> {
        self.pixels_of(|target| target == 0)
    }

    fn pixels_of(&mut self, is_shown: impl Fn(usize) -> bool) -> Result<Pixels, Cut> {
        let machine = &mut self.machine;
        let instances = machine.instances.back_to_front().map(|instance| &machine.instances[instance]);
        let shown = instances.filter(|instance| is_shown(instance.sprite()));
        let pixels = machine.stage.pixels(&shown.map(|it| (it.look, it.bubble.shown())).collect::<Vec<_>>());
        machine.pay_for_stage().map(|()| pixels)
    }
}

impl Machine<'_> {
    fn instance_of(&self, actor: ActorId) -> Option<InstanceId> {
        let original = usize::try_from(actor.0).ok().filter(|index| self.instances.is_original(*index));
        original.or_else(|| {
            let place = self.instances.clones.binary_search_by_key(&actor, |clone| self.instances[*clone].id);
            place.ok().map(|place| self.instances.clones[place])
        })
    }
}

fn start_of(value: &Value) -> Scalar {
    match value.letters() {
        Some(units) if units.len() > TEXT_UNITS => Scalar::Text(String::from_utf16_lossy(&units[..TEXT_UNITS])),
        _ => value.to_scalar(),
    }
}
