//! What a single block does: to the flow of its script, to data, and to other scripts.

use crate::{Block, Message, Shape, Target, Variable};

/// What a block does to a variable or list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// Alters it, so that the result depends on what it held: `change`, `add`, `delete`, `insert`, `replace`.
    Change,
    /// Replaces all that it held: `set`, `delete all`.
    Set,
    /// Shows or hides its monitor.
    Monitor,
}

/// What one script does to start others. `None` stands for a menu filled by a reporter, which may name anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signal<'a> {
    Message(Option<Message<'a>>),
    Clone(Option<Target<'a>>),
    /// By name. `None` also stands for the next, previous or a random one.
    Backdrop(Option<&'a str>),
}

impl Signal<'_> {
    /// The signal of the same kind that may name anything.
    pub fn any(self) -> Self {
        match self {
            Self::Message(_) => Self::Message(None),
            Self::Clone(_) => Self::Clone(None),
            Self::Backdrop(_) => Self::Backdrop(None),
        }
    }
}

/// What it does.
impl<'a> Block<'a> {
    /// Whether it is an `if` or an `if else`.
    pub fn is_if(self) -> bool {
        matches!(self.opcode(), "control_if" | "control_if_else")
    }

    /// Whether it is a `say` or a `think`, timed or not.
    pub fn is_speech(self) -> bool {
        matches!(self.opcode(), "looks_say" | "looks_sayforsecs" | "looks_think" | "looks_thinkforsecs")
    }

    /// Whether it is a `<`, `=` or `>`.
    pub fn is_comparison(self) -> bool {
        matches!(self.opcode(), "operator_lt" | "operator_equals" | "operator_gt")
    }

    /// Whether it is the `stop` block with that choice: `all` or `this script`.
    pub fn is_stop(self, choice: &str) -> bool {
        self.is("control_stop") && self.choice("STOP_OPTION") == Some(choice)
    }

    /// Whether it is the hat of an event, rather than a `define`.
    pub fn is_event(self) -> bool {
        self.shape() == Shape::Hat && !self.is("procedures_definition")
    }

    /// Whether it picks something at random.
    pub fn is_random(self) -> bool {
        self.is("operator_random")
            || self.slot("INDEX").is_some_and(|index| matches!(index.text(), Some("random" | "any")))
            || self.slots().any(|slot| matches!(slot.choice(), Some("_random_" | "random backdrop")))
    }

    /// The variable or list that it names, and what it does to that.
    pub fn access(self) -> Option<(Variable<'a>, Access)> {
        let variable = self.variable()?;
        let access = match self.opcode() {
            "data_setvariableto" | "data_deletealloflist" | "control_for_each" => Access::Set,
            // This is how Scratch 2 wrote `delete all`.
            "data_deleteoflist" if self.literal("INDEX") == Some("all") => Access::Set,
            "data_showvariable" | "data_hidevariable" | "data_showlist" | "data_hidelist" => Access::Monitor,
            _ if self.is_statement() => Access::Change,
            _ => Access::Read,
        };
        Some((variable, access))
    }

    /// What it sends, if it is a broadcast, a `create clone` or a switch of backdrop.
    pub fn sends(self) -> Option<Signal<'a>> {
        let is_computed = || self.slots().any(|slot| slot.reporter().is_some());
        match self.opcode() {
            "event_broadcast" | "event_broadcastandwait" if self.message().is_some() || is_computed() => {
                Some(Signal::Message(self.message()))
            }
            "control_create_clone_of" if self.named_target().is_some() || is_computed() => {
                Some(Signal::Clone(self.named_target()))
            }
            "looks_switchbackdropto" | "looks_switchbackdroptoandwait" => {
                let is_name = |name: &&str| !is_relative_choice(name) || self.input.stage().has_costume(name);
                Some(Signal::Backdrop(self.choice("BACKDROP").filter(is_name)))
            }
            "looks_nextbackdrop" => Some(Signal::Backdrop(None)),
            _ => None,
        }
    }

    /// What it waits for, if it is a hat that only other scripts start.
    pub fn awaits(self) -> Option<Signal<'a>> {
        match self.opcode() {
            "event_whenbroadcastreceived" => Some(Signal::Message(self.message())),
            "control_start_as_clone" => Some(Signal::Clone(Some(self.target()))),
            "event_whenbackdropswitchesto" => Some(Signal::Backdrop(self.choice("BACKDROP"))),
            _ => None,
        }
    }

    /// Whether its menu names a costume, backdrop or sound that isn't there.
    pub fn names_missing_resource(self) -> bool {
        let name = |slot| self.choice(slot).filter(|name| !name.is_empty() && !is_relative_choice(name));
        match self.opcode() {
            "looks_switchcostumeto" => name("COSTUME").is_some_and(|name| !self.target().has_costume(name)),
            "sound_play" | "sound_playuntildone" => {
                name("SOUND_MENU").is_some_and(|name| !self.target().has_sound(name))
            }
            _ => name("BACKDROP").is_some_and(|name| !self.input.stage().has_costume(name)),
        }
    }
}

/// Whether a menu's choice picks a costume, backdrop or sound by its place rather than by its name.
fn is_relative_choice(choice: &str) -> bool {
    let is_entry = matches!(choice.split_once(' '), Some(("next" | "previous" | "random", "costume" | "backdrop")));
    is_entry || choice.trim().parse().is_ok_and(f64::is_finite)
}
