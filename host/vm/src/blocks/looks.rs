//! Costumes, backdrops, size, effects, visibility and layers.

use greenflag_project::Opcode;
use greenflag_stage::Effect;

use super::motion::{HALF_HEIGHT, HALF_WIDTH};
use super::{DONE, Primitive, Reply, done, look_up, no_effect, number};
use crate::machine::{Handle, InstanceId, Machine, STAGE, Stop};
use crate::ops::math::{clamp, round, wrap};
use crate::program::Trigger;
use crate::value::Value;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::SwitchCostume => |machine, [choice, ..]| {
            let index = costume_index(machine, machine.me, choice, ["next costume", "previous costume"]);
            index.map_or(DONE, |index| done(machine.wear(machine.me, index)))
        },
        Opcode::NextCostume => |machine, _| done(machine.wear(machine.me, machine.costume_number(machine.me))),
        Opcode::SwitchBackdrop => |machine, [choice, ..]| switch_backdrop(machine, choice).and(DONE),
        Opcode::SwitchBackdropAndWait => |machine, [choice, ..]| {
            let started = switch_backdrop(machine, choice)?;
            machine.wait_for(started)
        },
        Opcode::NextBackdrop => |machine, _| show_backdrop(machine, Some(machine.costume_number(STAGE))).and(DONE),
        Opcode::Costume => |machine, [what, ..]| Ok(machine.describe_costume(machine.me, what.spells("number"))),
        Opcode::Backdrop => |machine, [what, ..]| Ok(machine.describe_costume(STAGE, what.spells("number"))),
        Opcode::SetSize => |machine, [size, ..]| set_size(machine, size.to_number()),
        Opcode::ChangeSize => |machine, [by, ..]| set_size(machine, machine.me().look.size + by.to_number()),
        Opcode::Size => |machine, _| number(round(machine.me().look.size)),
        Opcode::SetEffect => |machine, [name, value, _]| update_effect(machine, name, |_| value.to_number()),
        Opcode::ChangeEffect => |machine, [name, by, _]| update_effect(machine, name, |old| old + by.to_number()),
        Opcode::ClearEffects => |machine, _| {
            machine.me_mut().look.effects = Default::default();
            done(machine.redraw_if_visible(machine.me))
        },
        Opcode::Show => |machine, _| set_visible(machine, true),
        Opcode::Hide => |machine, _| set_visible(machine, false),
        Opcode::GoToLayer => |machine, [end, ..]| {
            move_layers(machine, if end.spells("front") { f64::INFINITY } else { f64::NEG_INFINITY })
        },
        Opcode::MoveLayers => |machine, [way, count, _]| {
            move_layers(machine, if way.spells("forward") { count.to_number() } else { -count.to_number() })
        },
        Opcode::HideAllSprites | Opcode::ChangeStretch | Opcode::SetStretch => no_effect,
        _ => return None,
    })
}

/// A number is a position. Anything else is a name, then one of the two words, then a position.
fn costume_index(
    machine: &Machine<'_>,
    wearer: InstanceId,
    choice: &Value,
    [next, previous]: [&str; 2],
) -> Option<f64> {
    if choice.is_number() {
        Some(choice.known_number() - 1.0)
    } else if let Some(index) = look_up(&machine.sprite_of(wearer).costumes_by_name, choice) {
        Some(index as f64)
    } else if choice.spells(next) {
        Some(machine.costume_number(wearer))
    } else if choice.spells(previous) {
        Some(machine.costume_number(wearer) - 2.0)
    } else {
        Some(choice.strict_number() - 1.0).filter(|index| !index.is_nan())
    }
}

fn switch_backdrop(machine: &mut Machine<'_>, choice: &Value) -> Result<Vec<Handle>, Stop> {
    let others = machine.sprite_of(STAGE).costume_names.len() as u64 - 1;
    let index = costume_index(machine, STAGE, choice, ["next backdrop", "previous backdrop"]).or_else(|| {
        let is_random = choice.spells("random backdrop") && others > 0;
        is_random.then(|| machine.costume_number(STAGE) + machine.world.chance.u64(..others) as f64)
    });
    show_backdrop(machine, index)
}

/// Starts the scripts of the resulting backdrop, even if it is the same.
fn show_backdrop(machine: &mut Machine<'_>, index: Option<f64>) -> Result<Vec<Handle>, Stop> {
    if let Some(index) = index {
        machine.wear(STAGE, index);
    }
    let name = machine.describe_costume(STAGE, false).to_text();
    machine.budget.charge(100 + 10 * name.len())?;
    Ok(machine.start_scripts(&Trigger::Backdrop(name.to_uppercase()))?)
}

/// The costume must stay at least 5 wide and high, and at most half again as large as the stage.
fn set_size(machine: &mut Machine<'_>, percent: f64) -> Reply {
    if machine.me == STAGE {
        return DONE;
    }
    let look = &mut machine.instances[machine.me].look;
    let [width, height] = machine.stage.costume_size(look);
    let least = (5.0 / width).max(5.0 / height).min(1.0);
    let most = (3.0 * HALF_WIDTH / width).min(3.0 * HALF_HEIGHT / height);
    look.size = clamp(percent / 100.0, least, most) * 100.0;
    done(machine.redraw_if_visible(machine.me))
}

fn update_effect(machine: &mut Machine<'_>, name: &Value, update: impl Fn(f64) -> f64) -> Reply {
    const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];
    const EFFECTS: [(&str, Effect, [f64; 2]); 7] = [
        ("color", Effect::Color, ANY),
        ("ghost", Effect::Ghost, [0.0, 100.0]),
        ("brightness", Effect::Brightness, [-100.0, 100.0]),
        ("fisheye", Effect::Fisheye, ANY),
        ("whirl", Effect::Whirl, ANY),
        ("pixelate", Effect::Pixelate, ANY),
        ("mosaic", Effect::Mosaic, ANY),
    ];
    if let Some((_, effect, [least, most])) = EFFECTS.into_iter().find(|(known, ..)| name.spells_in_any_case(known)) {
        let value = &mut machine.me_mut().look.effects[effect as usize];
        *value = clamp(update(*value), least, most);
        machine.redraw_if_visible(machine.me);
    }
    DONE
}

fn set_visible(machine: &mut Machine<'_>, visible: bool) -> Reply {
    if machine.me != STAGE {
        machine.me_mut().look.visible = visible;
        machine.redraw_if_visible(machine.me);
    }
    done(machine.update_bubble(machine.me))
}

fn move_layers(machine: &mut Machine<'_>, by: f64) -> Reply {
    let Some(old) = machine.instances.layer_of(machine.me).filter(|_| machine.me != STAGE) else { return DONE };
    let layers = &mut machine.instances.layers;
    layers.remove(old);
    let wanted = old as f64 + by;
    let new = if wanted <= 0.0 { usize::from(layers[0] == STAGE) } else { (wanted as usize).min(layers.len()) };
    layers.insert(new, machine.me);
    done(machine.budget.charge(layers.len())?)
}

impl Machine<'_> {
    fn costume_number(&self, wearer: InstanceId) -> f64 {
        self.instances[wearer].look.costume as f64 + 1.0
    }

    pub(super) fn describe_costume(&self, wearer: InstanceId, by_number: bool) -> Value {
        let index = self.instances[wearer].look.costume;
        if by_number {
            Value::count(index + 1)
        } else {
            self.texts.literal(self.sprite_of(wearer).costume_names[index])
        }
    }

    fn wear(&mut self, wearer: InstanceId, index: f64) {
        let last = self.sprite_of(wearer).costume_names.len() - 1;
        let index = if index.is_finite() { wrap(round(index), 0.0, last as f64) } else { 0.0 };
        self.instances[wearer].look.costume = (index as usize).min(last);
        self.redraw_if_visible(wearer);
    }
}
