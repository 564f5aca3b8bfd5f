//! The sensing palette, but for questions and the date.

use greenflag_project::Opcode;
use greenflag_stage::Bounds;

use super::color::to_color;
use super::motion::{HALF_HEIGHT, HALF_WIDTH};
use super::{DONE, Primitive, Reply, look_up, no_effect, number};
use crate::Touchable;
use crate::machine::{InstanceId, Machine, STAGE};
use crate::value::{Constant, Value};

/// The loudness that Scratch reports without a microphone.
pub(super) const NO_MICROPHONE: f64 = -1.0;
/// The distance to something that isn't there.
const FAR: f64 = 10_000.0;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Touching => touching,
        Opcode::TouchingColor => |machine, [color, ..]| touching_color(machine, color, None),
        Opcode::ColorTouchingColor => |machine, [mine, color, _]| touching_color(machine, color, Some(mine)),
        Opcode::DistanceTo => |machine, [place, ..]| {
            let [x, y] = machine.position();
            let distance = |[to_x, to_y]: [f64; 2]| ((x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)).sqrt();
            number(machine.place_of(place).filter(|_| machine.me != STAGE).map_or(FAR, distance))
        },
        Opcode::KeyPressed => |machine, [key, ..]| Ok(Value::boolean(machine.world.devices.is_pressed(key))),
        Opcode::MouseDown => |machine, _| Ok(Value::boolean(machine.world.devices.press.is_some())),
        Opcode::MouseX => |machine, _| number(machine.world.devices.reported_pointer()[0]),
        Opcode::MouseY => |machine, _| number(machine.world.devices.reported_pointer()[1]),
        Opcode::Loudness => |_, _| number(NO_MICROPHONE),
        Opcode::Loud => |_, _| Ok(Value::boolean(false)),
        Opcode::Timer => |machine, _| number(machine.world.timer()),
        Opcode::ResetTimer => |machine, _| {
            machine.world.timer_start = machine.world.now;
            DONE
        },
        Opcode::PropertyOf => property_of,
        Opcode::Username => |_, _| Ok(Constant::empty().into()),
        Opcode::SetDragMode => |machine, [mode, ..]| {
            machine.me_mut().is_draggable = machine.me != STAGE && mode.spells("draggable");
            DONE
        },
        Opcode::UserId => no_effect,
        _ => return None,
    })
}

pub(super) fn touching(machine: &mut Machine<'_>, [what, ..]: &[Value; 3]) -> Reply {
    let thing = if what.spells("_mouse_") {
        Some(Touchable::Pointer)
    } else if what.spells("_edge_") {
        Some(Touchable::Edge)
    } else if let Some(sprite) = machine.sprite_named(what) {
        machine.budget.charge(2 * machine.instances.clones.len())?;
        Some(Touchable::Sprite(sprite))
    } else {
        None
    };
    let is_touching = thing.is_some_and(|thing| machine.touches(machine.me, thing));
    Ok(Value::boolean(machine.note_sensed(is_touching)))
}

impl Machine<'_> {
    #[inline]
    pub(crate) fn touches(&mut self, me: InstanceId, thing: Touchable) -> bool {
        let (instances, dragged) = (&self.instances, self.dragged());
        let look = &instances[me].look;
        match thing {
            Touchable::Pointer => self.stage.touches_point(look, self.world.devices.pointer),
            Touchable::Edge => self.stage.bounds_near_edge(look).is_some_and(|Bounds { left, right, top, bottom }| {
                left < -HALF_WIDTH || right > HALF_WIDTH || top > HALF_HEIGHT || bottom < -HALF_HEIGHT
            }),
            Touchable::Sprite(sprite) => {
                let all = std::iter::once(sprite).chain(instances.clones.iter().copied());
                #[expect(clippy::needless_bitwise_bool, reason = "it saves a branch for each clone")]
                let others = all.filter(move |&other| (other != me) & (Some(other) != dragged));
                let looks = others.map(|other| &instances[other].look).filter(move |look| look.target == sprite);
                self.stage.touches(look, looks)
            }
            Touchable::Color(color) => self.touches_color(me, color, None),
        }
    }

    fn touches_color(&mut self, me: InstanceId, color: [u8; 3], mine: Option<[u8; 3]>) -> bool {
        let instances = &self.instances;
        let others = instances.back_to_front().filter(|other| *other != me);
        self.stage.touches_color(&instances[me].look, color, mine, others.map(|other| &instances[other].look))
    }
}

fn touching_color(machine: &mut Machine<'_>, color: &Value, mine: Option<&Value>) -> Reply {
    let rgb = |color| {
        let [red, green, blue, _] = to_color(color);
        [red, green, blue]
    };
    machine.budget.charge(2 * machine.instances.layers.len())?;
    let is_touching = machine.touches_color(machine.me, rgb(color), mine.map(rgb));
    Ok(Value::boolean(machine.note_sensed(is_touching)))
}

type Property = (&'static str, fn(&Machine<'_>, InstanceId) -> Value);

const MOST_PROPERTIES: usize = 8;
const VOLUME: Property = ("volume", |machine, owner| Value::number(machine.instances[owner].volume));
const STAGE_PROPERTIES: &[Property] = &[
    ("backdrop #", |machine, stage| machine.describe_costume(stage, true)),
    ("background #", |machine, stage| machine.describe_costume(stage, true)),
    ("backdrop name", |machine, stage| machine.describe_costume(stage, false)),
    VOLUME,
];
const SPRITE_PROPERTIES: &[Property] = &[
    ("x position", |machine, sprite| Value::number(machine.instances[sprite].look.x)),
    ("y position", |machine, sprite| Value::number(machine.instances[sprite].look.y)),
    ("direction", |machine, sprite| Value::number(machine.instances[sprite].look.direction)),
    ("costume #", |machine, sprite| machine.describe_costume(sprite, true)),
    ("costume name", |machine, sprite| machine.describe_costume(sprite, false)),
    ("size", |machine, sprite| Value::number(machine.instances[sprite].look.size)),
    VOLUME,
];

/// Whether `of` may take this name for something other than a variable.
pub(crate) fn is_built_in_property(name: &str) -> bool {
    STAGE_PROPERTIES.iter().chain(SPRITE_PROPERTIES).any(|(known, _)| *known == name)
}

fn properties_of(owner: InstanceId) -> &'static [Property] {
    if owner == STAGE { STAGE_PROPERTIES } else { SPRITE_PROPERTIES }
}

/// One number for a target and a built-in property of it.
pub(crate) fn property_number(owner: InstanceId, name: &str) -> Option<f64> {
    let index = properties_of(owner).iter().position(|(known, _)| *known == name)?;
    Some((owner * MOST_PROPERTIES + index) as f64)
}

/// `of`, with a [`property_number`] as its third operand.
#[expect(clippy::unnecessary_wraps, reason = "it is a `Primitive`")]
pub(crate) fn numbered_property(machine: &mut Machine<'_>, [.., number]: &[Value; 3]) -> Reply {
    let number = number.whole_part() as usize;
    let owner = number / MOST_PROPERTIES;
    Ok(properties_of(owner)[number % MOST_PROPERTIES].1(machine, owner))
}

fn property_of(machine: &mut Machine<'_>, [property, object, _]: &[Value; 3]) -> Reply {
    machine.budget.charge(20)?;
    let Some(owner) = (if object.spells("_stage_") { Some(STAGE) } else { machine.sprite_named(object) }) else {
        return number(0.0);
    };
    if let Some((_, read)) = properties_of(owner).iter().find(|(name, _)| property.spells(name)) {
        return Ok(read(machine, owner));
    }
    let local = look_up(&machine.sprite_of(owner).variables_by_name, property);
    Ok(local.map_or(Value::ZERO, |local| machine.local(owner, local).clone()))
}
