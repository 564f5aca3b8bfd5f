//! The stage, the sprites and their clones.

use std::ops::{Index, IndexMut};

use greenflag_stage::Look;

use super::{Handle, Machine};
use crate::blocks::{Bubble, Pen};
use crate::ops::math::wrap;
use crate::program::{Program, Sprite, Trigger};
use crate::value::{List, Value};
use crate::{ActorId, Cut};

/// An original has its sprite's index; clones come after those.
pub(crate) type InstanceId = usize;
pub(crate) const STAGE: InstanceId = 0;
const MAX_CLONES: usize = 300;

pub(crate) struct Instance {
    pub(crate) id: ActorId,
    pub(crate) look: Look,
    pub(crate) bubble: Bubble,
    pub(crate) pen: Pen,
    pub(crate) volume: f64,
    pub(crate) pitch: f64,
    pub(crate) is_draggable: bool,
    /// Its variables and lists, while another instance has its sprite's slots.
    locals: List,
    lists: Vec<List>,
    /// The latest thread of each of its sprite's scripts.
    pub(super) threads: Vec<Handle>,
}

impl Instance {
    fn new(look: Look, sprite: &Sprite) -> Self {
        Self {
            id: ActorId::original(look.target),
            look,
            bubble: Bubble::default(),
            pen: Pen::default(),
            volume: 100.0,
            pitch: 0.0,
            is_draggable: false,
            locals: List::default(),
            lists: Vec::new(),
            threads: vec![Handle::default(); sprite.scripts.len()],
        }
    }

    fn bytes(sprite: &Sprite) -> usize {
        size_of::<Self>() + sprite.scripts.len() * size_of::<Handle>() + sprite.lists.len() * size_of::<List>()
    }

    pub(crate) fn sprite(&self) -> usize {
        self.look.target
    }
}

pub(crate) struct Instances {
    all: Vec<Instance>,
    /// From the back to the front.
    pub(crate) layers: Vec<InstanceId>,
    /// Oldest first.
    pub(crate) clones: Vec<InstanceId>,
    /// For each sprite, whose variables are in its slots.
    residents: Vec<InstanceId>,
    /// Deleted in this turn, which may still run on one of them.
    deleted: Vec<InstanceId>,
    unused: Vec<InstanceId>,
    /// How many sprites and clones there have been.
    made: u64,
}

impl Instances {
    pub(super) fn new(program: &Program) -> Self {
        let original = |(target, sprite): (usize, &Sprite)| {
            let saved = sprite.placement;
            let look = Look {
                target,
                costume: sprite.costume,
                x: saved.x,
                y: saved.y,
                direction: wrap(saved.direction, -179.0, 180.0),
                size: saved.size,
                rotation_style: saved.rotation_style,
                visible: saved.visible,
                effects: [0.0; 7],
            };
            Instance {
                volume: sprite.volume,
                is_draggable: saved.draggable && target != STAGE,
                ..Instance::new(look, sprite)
            }
        };
        let residents: Vec<_> = (0..program.sprites.len()).collect();
        let mut layers = residents.clone();
        layers[1..].sort_by_key(|sprite| program.sprites[*sprite].placement.layer);
        Self {
            all: program.sprites.iter().enumerate().map(original).collect(),
            layers,
            clones: Vec::new(),
            residents,
            deleted: Vec::new(),
            unused: Vec::new(),
            made: program.sprites.len() as u64,
        }
    }

    pub(crate) fn is_original(&self, instance: InstanceId) -> bool {
        instance < self.residents.len()
    }

    pub(crate) fn layer_of(&self, instance: InstanceId) -> Option<usize> {
        self.layers.iter().position(|other| *other == instance)
    }

    /// In the order of drawing. A fractional move can put a sprite before the stage in `layers`.
    pub(crate) fn back_to_front(&self) -> impl Iterator<Item = InstanceId> {
        std::iter::once(STAGE).chain(self.layers.iter().copied().filter(|instance| *instance != STAGE))
    }
}

impl Index<InstanceId> for Instances {
    type Output = Instance;

    #[inline]
    fn index(&self, instance: InstanceId) -> &Instance {
        &self.all[instance]
    }
}

impl IndexMut<InstanceId> for Instances {
    #[inline]
    fn index_mut(&mut self, instance: InstanceId) -> &mut Instance {
        &mut self.all[instance]
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(crate) fn sprite_of(&self, instance: InstanceId) -> &'a Sprite {
        &self.program.sprites[self.instances[instance].sprite()]
    }

    fn is_resident(&self, instance: InstanceId) -> bool {
        self.instances.residents[self.instances[instance].sprite()] == instance
    }

    pub(crate) fn local(&self, instance: InstanceId, local: usize) -> &Value {
        if self.is_resident(instance) {
            self.slot(self.sprite_of(instance).locals[local])
        } else {
            &self.instances[instance].locals[local]
        }
    }

    pub(super) fn own_list(&self, instance: InstanceId, position: usize) -> &List {
        if self.is_resident(instance) {
            &self.lists[self.sprite_of(instance).lists[position].place as usize]
        } else {
            &self.instances[instance].lists[position]
        }
    }

    /// Puts an instance's variables and lists into its sprite's slots. Returns the steps that took.
    #[inline]
    pub(super) fn make_resident(&mut self, instance: InstanceId) -> usize {
        if self.is_resident(instance) {
            return 0;
        }
        let (sprite, number) = (self.sprite_of(instance), self.instances[instance].sprite());
        let entering = &mut self.instances[instance];
        let (mut locals, mut lists) = (std::mem::take(&mut entering.locals), std::mem::take(&mut entering.lists));
        for (value, slot) in locals.iter_mut().zip(&sprite.locals) {
            std::mem::swap(value, &mut self.slots[*slot as usize]);
        }
        for (list, datum) in lists.iter_mut().zip(&sprite.lists) {
            std::mem::swap(list, &mut self.lists[datum.place as usize]);
        }
        let leaving = std::mem::replace(&mut self.instances.residents[number], instance);
        (self.instances[leaving].locals, self.instances[leaving].lists) = (locals, lists);
        10 + sprite.locals.len() + 2 * sprite.lists.len()
    }

    pub(crate) fn create_clone(&mut self, parent: InstanceId) -> Result<(), Cut> {
        if parent == STAGE || self.instances.clones.len() >= MAX_CLONES {
            return Ok(());
        }
        let sprite = self.sprite_of(parent);
        let items: usize = (0..sprite.lists.len()).map(|position| self.own_list(parent, position).len()).sum();
        self.budget.make_sure_of(items * size_of::<Value>())?;
        self.budget
            .charge(150 + items + Instance::bytes(sprite) / 8 + sprite.locals.len() + self.instances.layers.len())?;
        self.budget.hold(Instance::bytes(sprite))?;

        // Pen and sound effects come from the original, whichever clone is the parent.
        let original = &self.instances[self.instances[parent].sprite()];
        let instance = Instance {
            id: ActorId(self.instances.made),
            pen: original.pen,
            pitch: original.pitch,
            is_draggable: self.instances[parent].is_draggable,
            locals: (0..sprite.locals.len()).map(|local| self.local(parent, local).clone()).collect(),
            lists: (0..sprite.lists.len()).map(|position| self.own_list(parent, position).clone()).collect(),
            ..Instance::new(self.instances[parent].look, sprite)
        };
        let instances = &mut self.instances;
        let clone = instances.unused.pop().unwrap_or(instances.all.len());
        match instances.all.get_mut(clone) {
            Some(place) => *place = instance,
            None => instances.all.push(instance),
        }
        instances.made += 1;
        instances.clones.push(clone);
        instances.layers.insert(instances.layer_of(parent).unwrap_or(0).max(1), clone);
        self.redraw_if_visible(clone);
        self.start_scripts_of(clone, &Trigger::Clone)
    }

    /// Takes a clone off the stage. Its threads are the caller's business.
    pub(crate) fn remove_clone(&mut self, clone: InstanceId) {
        let instances = &mut self.instances;
        if !instances.deleted.contains(&clone) {
            instances.clones.retain(|other| *other != clone);
            instances.layers.retain(|other| *other != clone);
            instances.deleted.push(clone);
        }
        self.stop_dragging(clone);
        self.redraw_if_visible(clone);
    }

    #[inline]
    pub(super) fn free_deleted_clones(&mut self) {
        while let Some(clone) = self.instances.deleted.pop() {
            if self.is_resident(clone) {
                self.make_resident(self.instances[clone].sprite());
            }
            self.budget.release(Instance::bytes(self.sprite_of(clone)));
            let instance = &mut self.instances[clone];
            (instance.locals, instance.lists, instance.threads, instance.bubble) = Default::default();
            self.instances.unused.push(clone);
        }
    }
}
