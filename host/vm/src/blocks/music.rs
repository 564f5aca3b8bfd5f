//! The music extension. Notes are silent, but take their time.

use greenflag_project::Opcode;

use super::{DONE, Primitive, Reply, no_effect, number};
use crate::machine::Machine;
use crate::ops::math::clamp;
use crate::value::Value;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::PlayDrum | Opcode::PlayMidiDrum => |machine, [_, beats, _]| wait_beats(machine, beats),
        Opcode::Rest => |machine, [beats, ..]| wait_beats(machine, beats),
        Opcode::PlayNote => {
            |machine, [_, beats, _]| if beats.to_number() > 0.0 { wait_beats(machine, beats) } else { DONE }
        }
        Opcode::SetInstrument | Opcode::SetMidiInstrument => no_effect,
        Opcode::SetTempo => |machine, [tempo, ..]| set_tempo(machine, tempo.to_number()),
        Opcode::ChangeTempo => |machine, [by, ..]| set_tempo(machine, machine.world.tempo + by.to_number()),
        Opcode::Tempo => |machine, _| number(machine.world.tempo),
        _ => return None,
    })
}

fn wait_beats(machine: &mut Machine<'_>, beats: &Value) -> Reply {
    machine.wait(60.0 / machine.world.tempo * clamp(beats.to_number(), 0.0, 100.0))
}

fn set_tempo(machine: &mut Machine<'_>, tempo: f64) -> Reply {
    machine.world.tempo = clamp(tempo, 20.0, 500.0);
    DONE
}
