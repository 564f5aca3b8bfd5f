//! The conditions on one sprite or clone.

use greenflag_vm::{Effect, Watch};

use super::criteria::{all_of, any_of, holds, is, negated, plays};
use super::{MOST_NESTING, Result};
use crate::game::steps::TestLowering;
use crate::game::written::{Places, SpriteCondition, WrittenPlace};
use crate::game::{Aspect, Form, Place, Reading, Role, Since, Subject};
use crate::spec::expect::{Expected, Numbers, clauses_for};
use crate::{Operand, SpecError};

const EFFECTS: [(&str, Effect); 7] = [
    ("color", Effect::Color),
    ("fisheye", Effect::Fisheye),
    ("whirl", Effect::Whirl),
    ("pixelate", Effect::Pixelate),
    ("mosaic", Effect::Mosaic),
    ("brightness", Effect::Brightness),
    ("ghost", Effect::Ghost),
];

impl TestLowering<'_, '_> {
    pub(super) fn of_sprite(&mut self, role: &Role, condition: &SpriteCondition, depth: usize) -> Result<Operand> {
        SpecError::check_limit(depth, MOST_NESTING, "conditions inside one another")?;
        if condition.lasting.is_some() {
            return Err(SpecError::new(r#""lasting" belongs to the step."#).suggesting(r#"Put it beside "expect"."#));
        }
        if condition.newly && condition.already {
            return Err(SpecError::new(r#""newly" and "already" cannot both hold."#));
        }
        if depth > 0 && (condition.which.is_some() || condition.newly || condition.already) {
            return Err(SpecError::new(r#""which", "newly" and "already" cannot stand inside "any" or "not"."#));
        }
        let of = |aspect| Subject::Sprite(role.clone(), aspect);
        let mut clauses = Vec::from_iter(condition.visible.map(|visible| holds(of(Aspect::Visible), visible)));
        if let Some(places) = &condition.touching {
            let contacts = self.places(places).and_then(|places| {
                any_of(
                    places
                        .into_iter()
                        .map(|place| Ok(holds(of(self.contact(role, place)?), true)))
                        .collect::<Result<_>>()?,
                )
            });
            clauses.push(contacts.map_err(|error| error.inside("touching"))?);
        }
        // Scratch keeps a direction above -180 and up to 180.
        let wrapped = match condition.direction {
            Some(Expected::Number(degrees)) => Some(Expected::Number(180.0 - (180.0 - degrees).rem_euclid(360.0))),
            _ => None,
        };
        for (key, aspect, expected, numbers) in [
            ("x", Aspect::X, &condition.x, Numbers::Measured),
            ("y", Aspect::Y, &condition.y, Numbers::Measured),
            (
                "direction",
                Aspect::Direction,
                if wrapped.is_some() { &wrapped } else { &condition.direction },
                Numbers::Measured,
            ),
            ("size", Aspect::Size, &condition.size, Numbers::Measured),
            ("costume", Aspect::Costume, &condition.costume, Numbers::Printed),
            ("costume_number", Aspect::CostumeNumber, &condition.costume_number, Numbers::Counted),
            ("layer", Aspect::Layer, &condition.layer, Numbers::Counted),
            ("clones", Aspect::Clones, &condition.clones, Numbers::Counted),
            ("count", Aspect::Count, &condition.count, Numbers::Counted),
        ] {
            clauses
                .extend(expected.as_ref().map(|expected| self.value(key, &of(aspect), expected, numbers)).transpose()?);
        }
        for (key, aspect, expected) in [
            ("says", Aspect::Says, &condition.says),
            ("thinks", Aspect::Thinks, &condition.thinks),
            ("bubble", Aspect::Bubble, &condition.bubble),
        ] {
            clauses.extend(expected.as_ref().map(|expected| self.text(key, of(aspect), expected)).transpose()?);
        }
        if let Some(expected) = &condition.moved {
            clauses.push(self.movement(role, Since::Baseline, expected).map_err(|error| error.inside("moved"))?);
        }
        clauses.extend(match &condition.speed {
            Some(expected @ Expected::Boolean(_)) => Some(self.movement(role, Since::PreviousFrame, expected)?),
            Some(expected) => {
                self.reads_changes.set(true);
                Some(self.value("speed", &of(Aspect::Speed), expected, Numbers::Measured)?)
            }
            None => None,
        });
        clauses
            .extend(self.broadcasts(Some(role), [condition.broadcast.as_ref(), condition.broadcast_and_wait.as_ref()]));
        self.of_sprite_by_name(role, condition, &mut clauses)?;
        clauses.extend(condition.sound.as_ref().map(|sound| plays(Some(role.clone()), sound)));
        clauses.extend(condition.blocks.as_ref().map(|blocks| self.blocks(Some(role.clone()), blocks)).transpose()?);
        if let Some(choices) = &condition.any {
            let inner = |(index, it)| {
                self.of_sprite(role, it, depth + 1).map_err(|error| error.inside(&format!("any[{index}]")))
            };
            clauses.push(any_of(choices.iter().enumerate().map(inner).collect::<Result<_>>()?)?);
        }
        if let Some(not) = &condition.not {
            clauses.push(negated(self.of_sprite(role, not, depth + 1).map_err(|error| error.inside("not"))?));
        }
        all_of(clauses)
    }

    /// The keys that take a place, an effect or a variable.
    fn of_sprite_by_name(
        &mut self,
        role: &Role,
        condition: &SpriteCondition,
        clauses: &mut Vec<Operand>,
    ) -> Result<()> {
        let of = |aspect| Subject::Sprite(role.clone(), aspect);
        self.reads_changes.update(|reads| reads || !condition.nearer_to.is_empty());
        for (key, aspect, places) in [
            ("distance_to", Aspect::Distance as fn(_) -> _, &condition.distance_to),
            ("nearer_to", Aspect::Approach, &condition.nearer_to),
        ] {
            for (name, expected) in places {
                let aspect = self.point(&WrittenPlace::Text(name.clone())).map(aspect);
                let clause = aspect.and_then(|aspect| self.value(name, &of(aspect), expected, Numbers::Measured));
                clauses.push(clause.map_err(|error| error.inside(key))?);
            }
        }
        if let Some(place) = &condition.facing {
            clauses.push(holds(of(Aspect::Facing(self.point(place).map_err(|error| error.inside("facing"))?)), true));
        }
        for (name, expected) in &condition.effects {
            let found = EFFECTS.into_iter().find(|(known, _)| known == name);
            let effect = found.ok_or_else(|| SpecError::unknown("effect", name, &EFFECTS.map(|(known, _)| known)));
            let clause = effect
                .and_then(|(_, effect)| self.value(name, &of(Aspect::Effect(effect)), expected, Numbers::Measured));
            clauses.push(clause.map_err(|error| error.inside("effects"))?);
        }
        for (name, expected) in &condition.variables {
            let number = numbered(&mut self.needs.own_variables, (role.clone(), name.clone()), "variables of sprites")?;
            let clause = self.value(name, &of(Aspect::OwnVariable(name.clone(), number)), expected, Numbers::Counted);
            clauses.push(clause.map_err(|error| error.inside("variables"))?);
        }
        Ok(())
    }

    fn contact(&mut self, role: &Role, place: Place) -> Result<Aspect> {
        if matches!(place, Place::Point(_)) {
            return Err(SpecError::new("A point cannot be touched.").suggesting(r#"Use "x" and "y"."#));
        }
        let number = numbered(&mut self.needs.contacts, (role.clone(), place.clone()), "contacts in one test")?;
        Ok(Aspect::Touching(place, number))
    }

    fn movement(&mut self, role: &Role, since: Since, expected: &Expected) -> Result<Operand> {
        self.reads_changes.set(true);
        let position = |form| Operand::from(Reading { subject: Subject::Sprite(role.clone(), Aspect::Position), form });
        if let Expected::Boolean(has_moved) = expected {
            return Ok(is(position(Form::Changed(since)), *has_moved));
        }
        let distance = |form| match form {
            Form::Value => Ok(position(Form::Difference(since.clone()))),
            _ => Err(SpecError::new("This is a change already, so compare it with a number.")),
        };
        all_of(clauses_for(&distance, expected, Numbers::Measured)?)
    }

    fn places(&mut self, places: &Places) -> Result<Vec<Place>> {
        places.all().iter().map(|place| self.place(place)).collect()
    }

    /// A place that has coordinates.
    fn point(&mut self, place: &WrittenPlace) -> Result<Place> {
        match self.place(place)? {
            Place::Edge | Place::Color(_) => Err(SpecError::new(r#"This takes a sprite's role or "mouse"."#)),
            place => Ok(place),
        }
    }
}

/// The item's place in the list, to which it is added if it is new.
fn numbered<T: PartialEq>(list: &mut Vec<T>, item: T, what: &str) -> Result<usize> {
    let number = list.iter().position(|other| *other == item).unwrap_or(list.len());
    list.extend((number == list.len()).then_some(item));
    SpecError::check_limit(list.len(), Watch::MOST, what).map(|()| number)
}
