//! The state that a run starts from.

use std::collections::{BTreeMap, BTreeSet};

use greenflag_project::utf16;
use greenflag_stage::Stage;

use super::decoration::Decoration;
use super::ending::Progress;
use super::evidence::Witness;
use super::instances::Instances;
use super::report::Record;
use super::slots::Slots;
use super::threads::Threads;
use super::{Handle, InstanceId, Machine, STAGE, Stop};
use crate::blocks::World;
use crate::budget::Budget;
use crate::bytecode::Instruction;
use crate::native::NativeState;
use crate::ops::math::wrap;
use crate::program::{Datum, Sprite};
use crate::value::{List, RunTexts, Value};
use crate::{Action, Host, Limits, Missing, Program, Setup, SpriteSetup};

impl<'a> Machine<'a> {
    pub(super) fn new(
        program: &'a Program,
        setup: &'a Setup,
        limits: Limits,
        host: Host<'a>,
        decoration: Decoration,
        texts: RunTexts<'a>,
    ) -> Self {
        let budget = Budget::new(limits, host.interrupt);
        let start = &program.start;
        let mut machine = Self {
            slots: Slots::new(start.slots.iter().map(|value| texts.literal(*value))),
            lists: start.lists.iter().map(|items| items.iter().map(|item| texts.literal(*item)).collect()).collect(),
            stack: List::default(),
            budget,
            stopped_at: 0,
            holds_results: false,
            native: NativeState::default(),
            stop: Stop::Finish,
            thread: Handle::default(),
            me: STAGE,
            waiting: None,
            threads: Threads::default(),
            instances: Instances::new(program),
            stage: Stage::new(&program.costumes, setup.painting != crate::Painting::Nothing, host.interrupt),
            world: World::new(start.tempo),
            frame: 0,
            needs_redraw: false,
            stage_bytes: 0,
            record: Record::new(setup),
            witness: program.observed_blocks.map(Witness::new),
            progress: Progress::default(),
            decoration,
            namesakes: Vec::new(),
            notes: None,
            program,
            setup,
            player: host.player,
            texts,
        };
        machine.set_up_variables();
        machine.set_up_lists();
        machine.set_up_results();
        setup.sprites.iter().for_each(|sprite| machine.set_up_sprite(sprite));
        machine.note_absent_click_targets();
        machine
    }

    fn set_up_variables(&mut self) {
        let found = self.create_all_named(&self.setup.variables, |sprite| &sprite.variables);
        for (name, scalar) in &self.setup.variables {
            let (value, places) = (self.texts.input(scalar), &found[name.as_str()]);
            self.record.missing.extend(places.is_empty().then(|| Missing::Variable(name.clone())));
            for (sprite, local) in places {
                self.set(sprite.locals[*local], value.clone());
            }
        }
    }

    fn set_up_lists(&mut self) {
        let found = self.create_all_named(&self.setup.lists, |sprite| &sprite.lists);
        for (name, scalars) in &self.setup.lists {
            let items: List = scalars.iter().map(|item| self.texts.input(item)).collect();
            let places = &found[name.as_str()];
            self.record.missing.extend(places.is_empty().then(|| Missing::List(name.clone())));
            for (_, list) in places {
                self.lists[*list as usize] = items.clone();
            }
        }
    }

    /// Finds the data of each wanted name. Those that blocks use but the file doesn't declare exist from now on.
    fn create_all_named<T: Copy + 'a, V>(
        &mut self,
        wanted: &'a [(String, V)],
        data: fn(&Sprite) -> &[Datum<T>],
    ) -> BTreeMap<&'a str, Vec<(&'a Sprite, T)>> {
        let mut found: BTreeMap<_, _> = wanted.iter().map(|(name, _)| (name.as_str(), Vec::new())).collect();
        for sprite in &self.program.sprites {
            for datum in data(sprite) {
                let Some(places) = found.get_mut(datum.name.as_str()) else { continue };
                if let Some(created) = datum.created {
                    self.set(sprite.locals[created], Value::count(1));
                }
                places.push((sprite, datum.place));
            }
        }
        found
    }

    fn set_up_sprite(&mut self, setup: &SpriteSetup) {
        let Some(instance) = self.target_named(&setup.name) else {
            return self.record.missing.push(Missing::Sprite(setup.name.clone()));
        };
        if !self.change_look(instance, setup) {
            let costume = setup.costume.clone().unwrap_or_default();
            self.record.missing.push(Missing::Costume { sprite: setup.name.clone(), costume });
        }
    }

    /// Returns false if the setup names a costume that isn't there.
    pub(super) fn change_look(&mut self, instance: InstanceId, setup: &SpriteSetup) -> bool {
        let costumes = &self.sprite_of(instance).costumes_by_name;
        let look = &mut self.instances[instance].look;
        if instance != STAGE {
            look.x = setup.x.unwrap_or(look.x);
            look.y = setup.y.unwrap_or(look.y);
            look.direction = setup.direction.map_or(look.direction, |direction| wrap(direction, -179.0, 180.0));
            look.size = setup.size.unwrap_or(look.size);
            look.visible = setup.visible.unwrap_or(look.visible);
        }
        let Some(costume) = &setup.costume else { return true };
        costumes.get(&utf16(costume).collect::<Vec<_>>()).inspect(|index| look.costume = **index).is_some()
    }

    fn note_absent_click_targets(&mut self) {
        let clicked = self.setup.events.iter().filter_map(|event| match &event.action {
            Action::Click(name) => Some(name),
            _ => None,
        });
        for name in clicked.collect::<BTreeSet<_>>() {
            if self.target_named(name).is_none() && !self.setup.sprites.iter().any(|sprite| sprite.name == *name) {
                self.record.missing.push(Missing::Sprite(name.clone()));
            }
        }
    }

    /// The stage or an original sprite.
    pub(crate) fn target_named(&self, name: &str) -> Option<usize> {
        self.program.sprites.iter().position(|sprite| sprite.name == name)
    }

    /// Makes every edge hat fire again if its condition is true.
    pub(super) fn forget_edges(&mut self) {
        let instructions = if self.frame == 0 { &[][..] } else { &self.program.code.instructions };
        for instruction in instructions {
            if let Instruction::Edge { before, .. } = *instruction {
                self.set(before, Value::ZERO);
            }
        }
    }
}
