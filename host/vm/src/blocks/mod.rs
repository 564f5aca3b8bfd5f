//! The blocks that act on the world around a script, one module for each palette.
//! Operators, data and the flow of control have instructions of their own.
#![expect(clippy::unit_arg, reason = "`done` lets a block be one expression")]

mod bubbles;
mod color;
mod control;
mod date;
mod devices;
mod events;
mod extensions;
mod looks;
mod motion;
mod mouse;
mod music;
mod pen;
mod questions;
pub(crate) mod random;
mod sensing;
mod sound;
mod world;

use greenflag_project::{Category, Opcode};

pub(crate) use bubbles::Bubble;
pub(crate) use events::known_broadcast;
pub(crate) use motion::Glide;
pub(crate) use pen::Pen;
pub(crate) use sensing::{is_built_in_property, numbered_property, property_number};
pub(crate) use world::World;

use crate::machine::{InstanceId, Machine, Stop};
use crate::program::ByName;
use crate::value::{Constant, Digits, Value};

/// A block's code. It gets the values of the block's slots, in the table's order, and a stack block returns [`DONE`].
pub(crate) type Primitive = fn(&mut Machine<'_>, &[Value; 3]) -> Reply;
type Reply = Result<Value, Stop>;

const DONE: Reply = Ok(Value::ZERO);

pub(crate) fn find(opcode: Opcode) -> Option<Primitive> {
    match opcode.category() {
        Category::Motion => motion::find(opcode),
        Category::Looks => bubbles::find(opcode).or_else(|| looks::find(opcode)),
        Category::Sound => sound::find(opcode),
        Category::Events => events::find(opcode),
        Category::Control => control::find(opcode),
        Category::Sensing if opcode == Opcode::Online => extensions::find(opcode),
        Category::Sensing => questions::find(opcode).or_else(|| date::find(opcode)).or_else(|| sensing::find(opcode)),
        // Showing and hiding monitors.
        Category::Variables | Category::Lists => {
            matches!(opcode, Opcode::ShowVariable | Opcode::HideVariable | Opcode::ShowList | Opcode::HideList)
                .then_some(no_effect)
        }
        Category::Operators | Category::Custom => None,
        Category::Pen => pen::find(opcode),
        Category::Music => music::find(opcode),
        Category::Extension(_) => extensions::find(opcode),
    }
}

/// Whether the block takes no input and reports something that the run has at hand.
pub(crate) fn is_at_hand(opcode: Opcode) -> bool {
    use Opcode::{Answer, Direction, MouseDown, MouseX, MouseY, Size, Timer, XPosition, YPosition};
    matches!(opcode, Answer | Direction | MouseDown | MouseX | MouseY | Size | Timer | XPosition | YPosition)
}

/// For a block that does nothing that a project can notice, here or in Scratch. As a reporter it is `undefined`.
#[expect(clippy::unnecessary_wraps, reason = "it is a `Primitive`")]
fn no_effect(_: &mut Machine<'_>, _: &[Value; 3]) -> Reply {
    Ok(Constant::undefined().into())
}

/// Turns what a stack block's code returns into its reply.
#[expect(clippy::unnecessary_wraps, reason = "it ends a `Primitive`")]
fn done((): ()) -> Reply {
    Ok(Value::ZERO)
}

#[expect(clippy::unnecessary_wraps, reason = "it ends a `Primitive`")]
fn number(number: f64) -> Reply {
    Ok(Value::number(number))
}

/// Looks a value up by its text.
fn look_up<T: Copy>(names: &ByName<T>, name: &Value) -> Option<T> {
    names.get(name.to_units(&mut Digits::new())).copied()
}

impl Machine<'_> {
    fn sprite_named(&self, name: &Value) -> Option<InstanceId> {
        look_up(&self.program.sprites_by_name, name)
    }
}
