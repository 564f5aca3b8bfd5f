//! What a live run notes in the middle of a frame: contacts, sounds and broadcasts.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use greenflag_project::Opcode;
use greenflag_stage::Look;

use super::{InstanceId, Machine};
use crate::bytecode::Instruction;
use crate::{ActorId, Broadcast, Touchable, Watch};

#[derive(Default)]
pub(crate) struct Notes {
    pub(super) watches: Vec<Watch>,
    /// For each actor, a bit for each watch that it has met in this frame, and how it looked then.
    pub(super) contacts: BTreeMap<ActorId, (u64, Look)>,
    /// The targets and the indices of the sounds that were started in this frame.
    pub(crate) sounds: BTreeSet<(usize, usize)>,
    pub(crate) broadcasts: BTreeSet<Broadcast>,
    /// Those that the host holds in place during the next frame.
    pub(super) held: BTreeSet<ActorId>,
    pub(crate) answers: VecDeque<String>,
}

impl Machine<'_> {
    /// After the running script has moved that instance.
    #[inline]
    pub(crate) fn note_move(&mut self, instance: InstanceId) {
        if self.notes.is_some() && self.instances[instance].look.visible && !self.moves_again_at_once() {
            self.note_contacts(Some(instance));
        }
    }

    /// Passes on the answer of a `touching` block. What the project senses counts as a contact, however it came about.
    #[inline]
    pub(crate) fn note_sensed(&mut self, is_touching: bool) -> bool {
        if is_touching && self.notes.is_some() {
            self.note_contacts(Some(self.me));
        }
        is_touching
    }

    #[inline]
    pub(crate) fn is_held(&self, instance: InstanceId) -> bool {
        self.notes.as_ref().is_some_and(|notes| notes.held.contains(&self.instances[instance].id))
    }

    /// Nobody sees a place that a sprite leaves before it has looked at anything, as in `go to random position` followed
    /// by `set y to`.
    fn moves_again_at_once(&self) -> bool {
        use Opcode::{ChangeX, ChangeY, GoTo, GoToXy, MoveSteps, SetX, SetY};
        const MOST_INSTRUCTIONS: usize = 8;
        let code = &self.program.code;
        let computes = |instruction: &&Instruction| {
            use Instruction::{Add, Divide, Move, Multiply, Observe, Random, Subtract};
            matches!(
                instruction,
                Add { .. }
                    | Divide { .. }
                    | Move { .. }
                    | Multiply { .. }
                    | Observe { .. }
                    | Random { .. }
                    | Subtract { .. }
            )
        };
        let mut later = code.instructions.iter().skip(self.stopped_at as usize + 1).take(MOST_INSTRUCTIONS);
        matches!(later.find(|instruction| !computes(instruction)), Some(Instruction::Primitive { site })
            if [ChangeX, ChangeY, GoTo, GoToXy, MoveSteps, SetX, SetY].contains(&code.primitives[*site as usize].opcode))
    }

    /// Looks for the contacts that can have come of one instance's move, or else for all.
    pub(super) fn note_contacts(&mut self, moved: Option<InstanceId>) {
        let Some(mut notes) = self.notes.take() else { return };
        let moved_sprite = moved.map(|instance| self.instances[instance].sprite());
        for (number, watch) in notes.watches.iter().enumerate() {
            let concerns_all = moved_sprite.is_none_or(|sprite| watch.thing == Touchable::Sprite(sprite));
            let alone = moved.filter(|_| moved_sprite == Some(watch.sprite));
            let places = if concerns_all { 0..self.instances.layers.len() } else { 0..usize::from(alone.is_some()) };
            self.stage.add_steps(places.len() as u64);
            for place in places {
                let instance = alone.filter(|_| !concerns_all).unwrap_or_else(|| self.instances.layers[place]);
                let (id, look) = (self.instances[instance].id, self.instances[instance].look);
                let is_known = || notes.contacts.get(&id).is_some_and(|(met, _)| met >> number & 1 == 1);
                if look.target == watch.sprite && look.visible && !is_known() && self.touches(instance, watch.thing) {
                    notes.contacts.entry(id).or_insert((0, look)).0 |= 1 << number;
                }
            }
        }
        self.notes = Some(notes);
    }
}
