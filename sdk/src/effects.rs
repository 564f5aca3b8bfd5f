//! What a single block does: to the flow of its script, to data, and to other scripts.

use crate::{Block, Message, Shape, Target, Variable, opcode};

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
        matches!(self.opcode(), opcode::IF | opcode::IF_ELSE)
    }

    /// Whether it is a `say` or a `think`, timed or not.
    pub fn is_speech(self) -> bool {
        matches!(self.opcode(), opcode::SAY | opcode::SAY_FOR | opcode::THINK | opcode::THINK_FOR)
    }

    /// Whether it is a `<`, `=` or `>`.
    pub fn is_comparison(self) -> bool {
        matches!(self.opcode(), opcode::LESS_THAN | opcode::EQUALS | opcode::GREATER_THAN)
    }

    /// Whether it is the `stop` block with that choice: `all` or `this script`.
    pub fn is_stop(self, choice: &str) -> bool {
        self.is(opcode::STOP) && self.choice("STOP_OPTION") == Some(choice)
    }

    /// Whether it is the hat of an event, rather than a `define`.
    pub fn is_event(self) -> bool {
        self.shape() == Shape::Hat && !self.is(opcode::DEFINE)
    }

    /// Whether it picks something at random.
    pub fn is_random(self) -> bool {
        self.is(opcode::RANDOM)
            || self.slot("INDEX").is_some_and(|index| matches!(index.text(), Some("random" | "any")))
            || self.slots().any(|slot| matches!(slot.choice(), Some("_random_" | "random backdrop")))
    }

    /// The variable or list that it names, and what it does to that.
    pub fn access(self) -> Option<(Variable<'a>, Access)> {
        let variable = self.variable()?;
        let access = match self.opcode() {
            opcode::SET_VARIABLE | opcode::DELETE_ALL | opcode::FOR_EACH => Access::Set,
            // This is how Scratch 2 wrote `delete all`.
            opcode::DELETE_ITEM if self.literal("INDEX") == Some("all") => Access::Set,
            opcode::SHOW_VARIABLE | opcode::HIDE_VARIABLE | opcode::SHOW_LIST | opcode::HIDE_LIST => Access::Monitor,
            _ if self.is_statement() => Access::Change,
            _ => Access::Read,
        };
        Some((variable, access))
    }

    /// What it sends, if it is a broadcast, a `create clone` or a switch of backdrop.
    pub fn sends(self) -> Option<Signal<'a>> {
        let is_computed = || self.slots().any(|slot| slot.reporter().is_some());
        match self.opcode() {
            opcode::BROADCAST | opcode::BROADCAST_AND_WAIT if self.message().is_some() || is_computed() => {
                Some(Signal::Message(self.message()))
            }
            opcode::CREATE_CLONE if self.named_target().is_some() || is_computed() => {
                Some(Signal::Clone(self.named_target()))
            }
            opcode::SWITCH_BACKDROP | opcode::SWITCH_BACKDROP_AND_WAIT => {
                let is_name = |name: &&str| !is_relative_choice(name) || self.input.stage().has_costume(name);
                Some(Signal::Backdrop(self.choice("BACKDROP").filter(is_name)))
            }
            opcode::NEXT_BACKDROP => Some(Signal::Backdrop(None)),
            _ => None,
        }
    }

    /// What it waits for, if it is a hat that only other scripts start.
    pub fn awaits(self) -> Option<Signal<'a>> {
        match self.opcode() {
            opcode::WHEN_RECEIVED => Some(Signal::Message(self.message())),
            opcode::WHEN_CLONED => Some(Signal::Clone(Some(self.target()))),
            opcode::WHEN_BACKDROP_SWITCHES => Some(Signal::Backdrop(self.choice("BACKDROP"))),
            _ => None,
        }
    }

    /// Whether its menu names a costume, backdrop or sound that isn't there.
    pub fn names_missing_resource(self) -> bool {
        let name = |slot| self.choice(slot).filter(|name| !name.is_empty() && !is_relative_choice(name));
        match self.opcode() {
            opcode::SWITCH_COSTUME => name("COSTUME").is_some_and(|name| !self.target().has_costume(name)),
            opcode::START_SOUND | opcode::PLAY_SOUND_UNTIL_DONE => {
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
