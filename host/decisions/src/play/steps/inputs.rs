//! The steps that do something to the game.

use std::sync::Arc;

use greenflag_vm::{Action, ActorId, Input, Key, SpriteSetup};

use super::{Result, StepRunner};
use crate::game::{Place, Role, Setting, Step};
use crate::play::Reader;
use crate::play::players::point_of;
use crate::play::role_search::{Id, small};
use crate::{Fault, Occasion};

impl StepRunner<'_, '_, '_> {
    /// Makes the step what later ones are about.
    pub(super) fn set_occasion(&mut self, step: &Arc<Step>) {
        self.count_from_now();
        self.occasion = Some(Occasion { step: Arc::clone(step), frame: self.run.frame(), check: None });
    }

    pub(super) fn send(&mut self, step: &Arc<Step>, input: Input, frames: u64) -> Result {
        self.set_occasion(step);
        self.run.send(input)?;
        self.frames(frames)
    }

    pub(super) fn hold(&mut self, step: &Arc<Step>, key: &Key, frames: u64) -> Result {
        self.send(step, Input::Action(Action::KeyDown(key.clone())), frames)?;
        Ok(self.run.send(Input::Action(Action::KeyUp(key.clone())))?)
    }

    pub(super) fn set(&mut self, role: &Role, setting: &Setting) -> Result {
        let input = match (setting, self.history.assignment.holder(role).map(|holder| holder.id)) {
            (Setting::Variable(value), Some(Id::Data(id))) => Input::SetVariable(id, value.clone()),
            (Setting::Backdrop(name), _) => {
                let costume =
                    self.costume(0, name).ok_or_else(|| self.failure(Fault::MissingBackdrop(name.clone())))?;
                Input::Change(
                    ActorId::original(0),
                    SpriteSetup { costume: Some(costume), ..SpriteSetup::default() }.into(),
                )
            }
            (Setting::List(items), Some(Id::Data(id))) => Input::SetList(id, items.clone()),
            (Setting::Sprite(place, setup), Some(Id::Target(target))) => {
                let point = place.as_ref().map(|place| self.point_of(place, Some(role))).transpose()?;
                let costume = setup.costume.as_ref().map(|name| {
                    self.costume(target, name)
                        .ok_or_else(|| self.failure(Fault::MissingCostume(role.clone(), name.clone())))
                });
                let (x, y) = (setup.x.or(point.map(|[x, _]| x)), setup.y.or(point.map(|[_, y]| y)));
                let setup = SpriteSetup { x, y, costume: costume.transpose()?, ..(**setup).clone() };
                let actor = self.reader(&self.focus).member(role).map_or(ActorId::original(target), |member| member.id);
                self.follow([(role.clone(), actor)]);
                Input::Change(actor, setup.into())
            }
            _ => return Ok(()),
        };
        self.run.send(input)?;
        self.restart_history()
    }

    /// The project's own name for the costume with that name, or else with that number.
    fn costume(&self, target: usize, wanted: &str) -> Option<String> {
        let costumes = &self.context.project.targets()[target].costumes;
        let by_number = || costumes.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        costumes
            .iter()
            .find(|costume| small(&costume.name) == small(wanted))
            .or_else(by_number)
            .map(|it| it.name.clone())
    }

    pub(super) fn point_of(&mut self, place: &Place, from: Option<&Role>) -> Result<[f64; 2]> {
        let reader = Reader::new(&self.history, &self.focus, self.context, &self.block_facts);
        let point = point_of(place, from.and_then(|role| reader.member(role)), &reader, self.run)?;
        point.ok_or_else(|| self.failure(Fault::MissingPlace(place.clone())))
    }

    pub(super) fn restart_history(&mut self) -> Result {
        let steps = self.history.restart(self.run, &self.focus.followed);
        Ok(self.run.charge(steps)?)
    }
}
