//! The reporters that read a device, a camera or the network, with what Scratch gives when there is none.

use greenflag_project::{Opcode, Shape};

use super::{Primitive, Reply, number};
use crate::machine::Machine;
use crate::value::{Constant, Digits, Value};

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::VideoOn => |_, _| number(-1.0),
        Opcode::FaceTilt => |_, _| number(90.0),
        Opcode::FaceSize => |_, _| number(100.0),
        Opcode::Translate => translate,
        _ if opcode.shape() == Shape::Reporter => |_, _| number(0.0),
        _ if opcode.shape() == Shape::Boolean => |_, _| Ok(Value::boolean(false)),
        _ => return None,
    })
}

/// Digits need no translator, so Scratch gives them back.
fn translate(machine: &mut Machine<'_>, [words, ..]: &[Value; 3]) -> Reply {
    let mut digits = Digits::new();
    let units = words.to_units(&mut digits);
    machine.budget.charge(units.len())?;
    let is_digit = |unit: &u16| u8::try_from(*unit).is_ok_and(|byte| byte.is_ascii_digit());
    Ok(if units.iter().all(is_digit) { words.clone() } else { Constant::empty().into() })
}
