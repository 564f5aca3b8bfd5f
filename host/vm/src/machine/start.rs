//! The state that a run starts from.

use greenflag_project::{Scalar, utf16};

use super::evidence::Witness;
use super::instances::Instances;
use super::report::Record;
use super::threads::Threads;
use super::{Handle, Machine, STAGE, Stop};
use crate::blocks::World;
use crate::budget::Budget;
use crate::bytecode::Instruction;
use crate::ops::math::wrap;
use crate::program::{Datum, Sprite};
use crate::stage::Stage;
use crate::value::{List, Pool, Value};
use crate::{Host, Limits, Missing, Program, Setup, SpriteSetup};

impl<'a> Machine<'a> {
    pub(crate) fn new(program: &'a Program, setup: &'a Setup, limits: Limits, host: Host<'a>) -> Self {
        let budget = Budget::new(limits, host.interrupt);
        let start = &program.start;
        let mut machine = Self {
            slots: start.slots.iter().map(|value| Value::from(*value)).collect(),
            lists: start.lists.iter().map(|items| items.iter().map(|item| Value::from(*item)).collect()).collect(),
            stack: List::default(),
            budget,
            stopped_at: 0,
            next_pc: 0,
            stop: Stop::Finish,
            thread: Handle::default(),
            me: STAGE,
            waiting: None,
            threads: Threads::default(),
            instances: Instances::new(program),
            stage: Stage::new(&program.wardrobe, setup.picture, host.interrupt),
            world: World::new(start.tempo),
            frame: 0,
            needs_redraw: false,
            stage_bytes: 0,
            record: Record::new(setup),
            witness: program.observed_blocks.map(Witness::new),
            program,
            setup,
            player: host.player,
            pool: Pool::default(),
        };
        setup.variables.iter().for_each(|(name, value)| machine.set_up_variable(name, value));
        setup.lists.iter().for_each(|(name, items)| machine.set_up_list(name, items));
        setup.sprites.iter().for_each(|sprite| machine.set_up_sprite(sprite));
        machine
    }

    fn set_up_variable(&mut self, name: &str, scalar: &Scalar) {
        let value = self.pool.scalar(scalar);
        let found = self.create_all_named(name, |sprite| &sprite.variables);
        if found.is_empty() {
            self.record.missing.push(Missing::Variable(name.to_owned()));
        }
        for (sprite, local) in found {
            self.set(sprite.locals[local], value.into());
        }
    }

    fn set_up_list(&mut self, name: &str, scalars: &[Scalar]) {
        let items: List = scalars.iter().map(|item| self.pool.scalar(item).into()).collect();
        let found = self.create_all_named(name, |sprite| &sprite.lists);
        if found.is_empty() {
            self.record.missing.push(Missing::List(name.to_owned()));
        }
        for (_, list) in found {
            self.lists[list as usize] = items.clone();
        }
    }

    /// Those that blocks use but the file doesn't declare exist from now on.
    fn create_all_named<T: Copy + 'a>(&mut self, name: &str, data: fn(&Sprite) -> &[Datum<T>]) -> Vec<(&'a Sprite, T)> {
        let mut found = Vec::new();
        for sprite in &self.program.sprites {
            for datum in data(sprite).iter().filter(|datum| datum.name == name) {
                if let Some(created) = datum.created {
                    self.set(sprite.locals[created], Value::count(1));
                }
                found.push((sprite, datum.place));
            }
        }
        found
    }

    fn set_up_sprite(&mut self, setup: &SpriteSetup) {
        let Some(instance) = self.target_named(&setup.name) else {
            return self.record.missing.push(Missing::Sprite(setup.name.clone()));
        };
        let look = &mut self.instances[instance].look;
        if instance != STAGE {
            look.x = setup.x.unwrap_or(look.x);
            look.y = setup.y.unwrap_or(look.y);
            look.direction = setup.direction.map_or(look.direction, |direction| wrap(direction, -179.0, 180.0));
            look.size = setup.size.unwrap_or(look.size);
            look.visible = setup.visible.unwrap_or(look.visible);
        }
        if let Some(costume) = &setup.costume {
            match self.program.sprites[instance].costumes_by_name.get(&utf16(costume).collect::<Vec<_>>()) {
                Some(index) => look.costume = *index,
                None => {
                    self.record.missing.push(Missing::Costume { sprite: setup.name.clone(), costume: costume.clone() });
                }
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
