//! Decides when a block needs a `::` mark to be read back, or drawn, as what it is.

use std::collections::{HashMap, HashSet};

use crate::menus::Menu;
use crate::signature::{self, Piece};
use crate::table::SlotKind;
use crate::text::escape::{Place, escape};
use crate::text::tokens::{is_color, typed_value};
use crate::text::vocabulary::{Key, category_mark, is_face_part, renderers_know};
use crate::{Block, BlockKind, Call, Definition, Input, Opcode, ParameterKind, Scalar, Script, Shape, Target};

/// The names that a target's blocks can be confused with.
pub(super) struct Scope<'a> {
    globals: &'a HashSet<&'a str>,
    locals: HashSet<&'a str>,
    /// By signature, whether the `define` has only plain names.
    definitions: HashMap<&'a str, bool>,
    custom_words: HashSet<Key>,
}

pub(super) fn variable_and_list_names(target: &Target) -> HashSet<&str> {
    let variables = target.variables.iter().map(|variable| variable.name.as_str());
    variables.chain(target.lists.iter().map(|list| list.name.as_str())).collect()
}

impl<'a> Scope<'a> {
    pub(super) fn new(target: &'a Target, globals: &'a HashSet<&'a str>) -> Self {
        let is_plain = |definition: &Definition| {
            // A slot that a damaged file gives no parameter is printed with an empty name.
            definition.parameters.len() >= ParameterKind::all_in(&definition.signature).count()
                && definition.parameters.iter().all(|it| is_plain_name(&it.name))
        };
        let definitions = target.scripts.iter().filter_map(Script::definition);
        let custom_words = definitions.clone().map(|definition| Key::of_signature(&definition.signature)).collect();
        let definitions = definitions.map(|definition| (definition.signature.as_str(), is_plain(definition))).collect();
        Self { globals, locals: variable_and_list_names(target), definitions, custom_words }
    }
}

/// Where a block stands.
pub(super) struct Context<'a> {
    /// `None` for a script or block that is shown on its own.
    pub(super) scope: Option<&'a Scope<'a>>,
    /// The parameters of the script's `define`.
    pub(super) parameters: HashSet<&'a str>,
}

impl Context<'_> {
    pub(super) fn mark(&self, block: &Block) -> Option<&'static str> {
        match &block.kind {
            BlockKind::Builtin(opcode) => self.builtin_mark(*opcode, block),
            BlockKind::Call(call) if call.returns.is_some() => Some("custom call"),
            BlockKind::Call(call) if starts_like_a_definition(&call.signature) => Some("custom stack"),
            BlockKind::Call(call) => self.is_unclear(call).then_some("custom"),
            BlockKind::Define(_) => None,
            BlockKind::Unknown(_) => Some("extension"),
            BlockKind::Missing => Some("grey"),
        }
    }

    fn builtin_mark(&self, opcode: Opcode, block: &Block) -> Option<&'static str> {
        let name = || block.choice(opcode.slots()[0].name);
        let is_needed = match opcode {
            Opcode::ListContents => true,
            Opcode::Variable => {
                !is_plain_name(name()) || self.parameters.contains(name()) || !Key::of_name(name()).entries().is_empty()
            }
            Opcode::Parameter | Opcode::BooleanParameter => {
                let is_stray = self.scope.is_some() && !self.parameters.contains(name());
                return (is_stray || !is_plain_name(name())).then_some("custom-arg");
            }
            Opcode::WhenTouching => return Some("events hat"),
            Opcode::PropertyOf => looks_like_maths(block),
            Opcode::GoTo => matches!(block.input("TO"), Some(Input::Menu(to)) if is_face_part(&to.value)),
            _ if opcode.extension().is_some() => self.has_namesake(opcode) || has_unlisted_choice(opcode, block),
            _ => !renderers_know(opcode) || self.is_hidden_by_a_name(opcode) || has_unlisted_choice(opcode, block),
        };
        is_needed.then(|| category_mark(opcode.category()))
    }

    /// Whether the words of an extension's block could also be another block, or a name.
    fn has_namesake(&self, opcode: Opcode) -> bool {
        let key = Key::of_words(opcode.words());
        key.entries().len() > 1
            || (matches!(opcode.shape(), Shape::Reporter | Shape::Boolean) && opcode.slots().is_empty())
            || self.scope.is_some_and(|scope| scope.custom_words.contains(&key))
    }

    fn is_hidden_by_a_name(&self, opcode: Opcode) -> bool {
        let words = opcode.words();
        let names_data = |scope: &Scope<'_>| scope.locals.contains(words) || scope.globals.contains(words);
        matches!(opcode.shape(), Shape::Reporter | Shape::Boolean)
            && opcode.slots().is_empty()
            && (self.parameters.contains(words) || self.scope.is_some_and(names_data))
    }

    fn is_unclear(&self, call: &Call) -> bool {
        let key = Key::of_signature(&call.signature);
        let pieces = signature::split(&call.signature);
        let mut words = pieces.iter().filter_map(|piece| if let Piece::Word(word) = piece { Some(word) } else { None });
        !key.entries().is_empty()
            || matches!(key.as_str().split(' ').next(), Some("end" | "else"))
            || words.clone().next().is_none()
            || words.any(|word| word.contains('%') || needs_escape(word))
            || self.scope.is_some_and(|scope| scope.definitions.get(call.signature.as_str()) != Some(&true))
    }
}

/// Whether `(name)` is read as a name, by us and by renderers.
fn is_plain_name(name: &str) -> bool {
    let looks_like_number = name.bytes().all(|byte| byte.is_ascii_digit() || b"e.-".contains(&byte))
        || matches!(typed_value(name), Some(Scalar::Number(_)));
    !looks_like_number && !is_color(name) && !needs_escape(name) && !starts_like_a_definition(name)
}

pub(super) fn starts_like_a_definition(words: &str) -> bool {
    Key::of_name(words.split(' ').next().unwrap_or_default()).as_str() == "define"
}

fn needs_escape(name: &str) -> bool {
    let mut escaped = String::with_capacity(name.len());
    escape(&mut escaped, name, Place::Name);
    escaped.len() != name.len()
}

fn looks_like_maths(block: &Block) -> bool {
    let functions = Menu::of(Opcode::MathFunction, Opcode::MathFunction.slots()[0]);
    !matches!(block.input("OBJECT"), Some(Input::Menu(_))) && functions.meant_by(block.choice("PROPERTY")).is_some()
}

fn has_unlisted_choice(opcode: Opcode, block: &Block) -> bool {
    let mut fields = opcode.slots().iter().filter(|slot| slot.kind == SlotKind::Field);
    fields.any(|slot| !Menu::offers(opcode, *slot, block.choice(slot.name)))
}
