//! Saying and thinking.

use greenflag_project::Opcode;

use super::{DONE, Primitive, Reply};
use crate::budget::ALLOCATION_BYTES;
use crate::bytecode::{PrimitiveSite, SlotKind};
use crate::machine::{InstanceId, Machine, Stop};
use crate::value::{Digits, Value};
use crate::{Cut, Saying, SayingKind};

const MAX_UNITS: usize = 330;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::Say => |machine, [message, ..]| say(machine, SayingKind::Say, message, None),
        Opcode::Think => |machine, [message, ..]| say(machine, SayingKind::Think, message, None),
        Opcode::SayFor => |machine, [message, seconds, _]| say(machine, SayingKind::Say, message, Some(seconds)),
        Opcode::ThinkFor => |machine, [message, seconds, _]| say(machine, SayingKind::Think, message, Some(seconds)),
        _ => return None,
    })
}

/// An instance's speech bubble. A hidden sprite keeps the text, to show it later.
#[derive(Default)]
pub(crate) struct Bubble {
    is_thought: bool,
    text: String,
    is_up: bool,
    /// Tells a timeout whether this is still the bubble it was set for.
    pub(super) number: u64,
}

impl Bubble {
    pub(crate) fn shown(&self) -> Option<(SayingKind, &str)> {
        self.is_up.then_some((if self.is_thought { SayingKind::Think } else { SayingKind::Say }, &self.text))
    }
}

fn say(machine: &mut Machine<'_>, kind: SayingKind, message: &Value, seconds: Option<&Value>) -> Reply {
    let saying = Saying { kind, text: machine.keep_text(message)?, shortened: shortened(message) };
    machine.budget.hold(size_of::<Saying>() + saying.shortened.as_ref().map_or(0, String::len))?;
    machine.note_saying(&saying)?;
    if saying.counts_as_said() {
        (machine.record.last_said, machine.record.is_silent) = (Some(machine.record.sayings.len()), false);
    } else if kind == SayingKind::Say && !machine.only_clears_bubble() {
        machine.record.is_silent = true;
    }
    machine.set_bubble(machine.me, kind, saying.bubble());
    if let Some(player) = &mut machine.player {
        player.hear(&saying);
    }
    machine.record.sayings.push(saying);
    let Some(seconds) = seconds else { return DONE };
    machine.set_bubble_timeout(1000.0 * seconds.to_number())?;
    Err(Stop::Park)
}

/// What a bubble shows of a value, if that is not all of it.
pub(super) fn shortened(message: &Value) -> Option<String> {
    let number = message.plain();
    match message.letters() {
        Some(units) => (units.len() > MAX_UNITS).then(|| String::from_utf16_lossy(&units[..MAX_UNITS])),
        None if number.abs() >= 0.01 && number.is_finite() && number.fract() != 0.0 => {
            Some(ryu_js::Buffer::new().format_to_fixed(number, 2).to_owned())
        }
        None => None,
    }
}

impl Machine<'_> {
    /// Whether the running `say` is a typed blank that takes a bubble down.
    fn only_clears_bubble(&self) -> bool {
        let code = &self.program.code;
        let is_typed = |site: &PrimitiveSite| code.slot_kinds[site.operands[0] as usize] == SlotKind::Constant;
        !self.me().bubble.text.is_empty() && code.primitive_at(self.stopped_at).is_some_and(is_typed)
    }

    /// A value's text, paid for and held until the run ends.
    pub(super) fn keep_text(&mut self, value: &Value) -> Result<String, Cut> {
        let length = value.to_units(&mut Digits::new()).len();
        self.budget.charge(150 + 3 * length)?;
        self.budget.make_sure_of(3 * length)?;
        let text = value.to_text();
        self.budget.hold(ALLOCATION_BYTES + text.len())?;
        Ok(text)
    }

    pub(super) fn set_bubble(&mut self, instance: InstanceId, kind: SayingKind, text: &str) {
        self.world.bubbles_made += 1;
        let bubble = &mut self.instances[instance].bubble;
        (bubble.is_thought, bubble.number) = (kind == SayingKind::Think, self.world.bubbles_made);
        text.clone_into(&mut bubble.text);
        self.update_bubble(instance);
    }

    pub(super) fn clear_bubble(&mut self, instance: InstanceId) {
        self.set_bubble(instance, SayingKind::Say, "");
    }

    /// Puts the bubble up or takes it down, as its text and its sprite's visibility ask.
    pub(crate) fn update_bubble(&mut self, instance: InstanceId) {
        let instance = &mut self.instances[instance];
        let is_up = instance.look.visible && !instance.bubble.text.is_empty();
        if std::mem::replace(&mut instance.bubble.is_up, is_up) || is_up {
            self.request_redraw();
        }
    }
}
