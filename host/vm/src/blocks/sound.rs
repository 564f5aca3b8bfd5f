//! The sound palette. Sounds are silent, but take their time.

use greenflag_project::Opcode;

use super::{DONE, Primitive, Reply, done, look_up, number};
use crate::machine::{Handle, InstanceId, Machine, Stop};
use crate::ops::math::{clamp, wrap};
use crate::value::{Digits, Value, is_space};

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::StartSound => |machine, [choice, ..]| start(machine, choice).and(DONE),
        Opcode::PlaySoundUntilDone => play_until_done,
        Opcode::StopAllSounds => |machine, _| done(machine.end_sounds(|_| true)),
        Opcode::SetSoundEffect => |machine, [name, value, _]| update_effect(machine, name, value.to_number()),
        Opcode::ChangeSoundEffect => {
            |machine, [name, by, _]| update_effect(machine, name, machine.me().pitch + by.to_number())
        }
        Opcode::ClearSoundEffects => |machine, _| {
            machine.me_mut().pitch = 0.0;
            DONE
        },
        Opcode::SetVolume => |machine, [volume, ..]| set_volume(machine, volume.to_number()),
        Opcode::ChangeVolume => |machine, [by, ..]| set_volume(machine, machine.me().volume + by.to_number()),
        Opcode::Volume => |machine, _| number(machine.me().volume),
        _ => return None,
    })
}

/// A sound that a thread is parked on. Nothing can notice the others.
pub(super) struct AwaitedSound {
    /// A sprite and its clones share one player for each sound.
    player: (usize, usize),
    pub(super) instance: InstanceId,
    pub(super) due: u64,
    thread: Handle,
}

/// Starts the sound from its beginning, which releases whoever waits for it. Returns its index.
fn start(machine: &mut Machine<'_>, choice: &Value) -> Result<Option<usize>, Stop> {
    let sprite = machine.sprite_of(machine.me);
    let Some(last) = sprite.sound_lengths.len().checked_sub(1) else { return Ok(None) };
    machine.budget.charge(20 + machine.world.sounds.len() + choice.letters().map_or(0, <[u16]>::len))?;
    let by_name = choice.as_string().and_then(|_| look_up(&sprite.sounds_by_name, choice));
    let by_position =
        || leading_integer(choice).map(|number| (wrap(number - 1.0, 0.0, last as f64) as usize).min(last));
    let Some(index) = by_name.or_else(by_position) else { return Ok(None) };
    let player = (machine.me().sprite(), index);
    machine.end_sounds(|sound| sound.player == player);
    if let Some(notes) = &mut machine.notes {
        notes.sounds.insert(player);
    }
    Ok(Some(index))
}

/// JavaScript's `parseInt`.
fn leading_integer(value: &Value) -> Option<f64> {
    let mut digits = Digits::new();
    let units = value.to_units(&mut digits).iter().skip_while(|unit| is_space(**unit));
    let letters = units.map_while(|unit| u8::try_from(*unit).ok()).map(char::from).enumerate();
    let number =
        letters.take_while(|(index, letter)| letter.is_ascii_digit() || (*index == 0 && "+-".contains(*letter)));
    number.map(|(_, letter)| letter).collect::<String>().parse().ok()
}

fn play_until_done(machine: &mut Machine<'_>, [choice, ..]: &[Value; 3]) -> Reply {
    let Some(index) = start(machine, choice)? else { return DONE };
    let speed = libm::pow(2.0, machine.me().pitch / 120.0);
    let due = machine.world.due_in(machine.sprite_of(machine.me).sound_lengths[index] / speed);
    let player = (machine.me().sprite(), index);
    machine.world.sounds.push(AwaitedSound { player, instance: machine.me, due, thread: machine.thread });
    Err(Stop::Park)
}

/// Only pitch makes a difference here, but pan takes a frame too.
fn update_effect(machine: &mut Machine<'_>, name: &Value, pitch: f64) -> Reply {
    if name.spells_in_any_case("pitch") {
        machine.me_mut().pitch = clamp(pitch, -360.0, 360.0);
    } else if !name.spells_in_any_case("pan") {
        return DONE;
    }
    park_for_this_frame(machine)
}

fn set_volume(machine: &mut Machine<'_>, volume: f64) -> Reply {
    machine.me_mut().volume = clamp(volume, 0.0, 100.0);
    park_for_this_frame(machine)
}

fn park_for_this_frame(machine: &mut Machine<'_>) -> Reply {
    machine.world.released.push(machine.thread);
    Err(Stop::Park)
}

impl Machine<'_> {
    pub(super) fn end_sounds(&mut self, is_over: impl Fn(&AwaitedSound) -> bool) {
        let ended = self.world.sounds.extract_if(.., |sound| is_over(sound));
        self.world.released.extend(ended.map(|sound| sound.thread));
    }
}
