//! Rewrites a target's blocks into forms that text can spell and that run the same.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::mem::take;

use super::Loss;
use crate::menus::Menu;
use crate::parts::BRANCHES;
use crate::table::{Slot, SlotKind};
use crate::text::tokens::exact_number;
use crate::{Block, BlockKind, Definition, Field, Input, Opcode, ParameterKind, Scalar, Script, Shape, Target};

pub(super) fn simplify(target: &mut Target, losses: &mut BTreeSet<Loss>) {
    let mut definitions = HashMap::new();
    for definition in target.scripts.iter().filter_map(Script::definition) {
        definitions.entry(definition.signature.clone()).or_insert_with(|| definition.clone());
    }
    let mut simplifier = Simplifier { definitions: &definitions, losses, has_dropped: false, has_filled: false };
    target.scripts.retain_mut(|script| simplifier.script(script));
    let Simplifier { has_dropped, has_filled, .. } = simplifier;
    losses.extend(has_dropped.then(|| Loss::DamagedBlocks(target.name.clone())));
    losses.extend(has_filled.then(|| Loss::AbsentValues(target.name.clone())));
}

struct Simplifier<'a> {
    definitions: &'a HashMap<String, Definition>,
    losses: &'a mut BTreeSet<Loss>,
    has_dropped: bool,
    has_filled: bool,
}

impl Simplifier<'_> {
    /// False if nothing of it is kept.
    fn script(&mut self, script: &mut Script) -> bool {
        if !script.top_level && script.definition().is_none() {
            self.has_dropped = true;
            return false;
        }
        let mut rest = script.blocks.split_off(usize::from(!fits_in_stack(&script.blocks[0])));
        if let Some(top) = script.blocks.first_mut() {
            self.block(top);
            if is_reporter(top) {
                self.has_dropped |= !take(&mut rest).is_empty();
            }
        }
        self.stack(&mut rest);
        script.blocks.append(&mut rest);
        !script.blocks.is_empty()
    }

    fn stack(&mut self, blocks: &mut Vec<Block>) {
        blocks.retain_mut(|block| {
            self.has_dropped |= !fits_in_stack(block) || block.kind == BlockKind::Missing;
            if block.kind == BlockKind::Missing {
                block.kind = BlockKind::Builtin(Opcode::Stop);
                block.fields = vec![("STOP_OPTION".into(), Field::new("this script"))];
            }
            self.block(block);
            fits_in_stack(block)
        });
    }

    fn block(&mut self, block: &mut Block) {
        self.has_filled |= lacks_a_value(block);
        for (_, input) in &mut block.inputs {
            match input {
                Input::Stack(blocks) => self.stack(blocks),
                Input::Reporter(inner) if is_reporter(inner) || matches!(inner.kind, BlockKind::Unknown(_)) => {
                    inner.inputs.retain(|(_, input)| !matches!(input, Input::Stack(_)));
                    self.block(inner);
                }
                Input::Reporter(_) => (*input, self.has_dropped) = (Input::Empty, true),
                Input::Empty | Input::Literal(_) | Input::Menu(_) => {}
            }
        }
        match &mut block.kind {
            BlockKind::Builtin(opcode) => {
                let opcode = *opcode;
                opcode.slots().iter().for_each(|slot| simplify_slot(block, opcode, *slot));
                let has_slot = |name: &str| opcode.slots().iter().any(|slot| slot.name == name);
                block.inputs.retain(|(name, _)| has_slot(name));
            }
            BlockKind::Call(call) => {
                let definition = self.definitions.get(&call.signature);
                if let Some(definition) = definition {
                    call.parameter_ids = definition.parameters.iter().map(|it| it.id.clone()).collect();
                }
                call.parameter_ids.truncate(ParameterKind::all_in(&call.signature).count());
                let ids: HashSet<_> = call.parameter_ids.iter().map(String::as_str).collect();
                block.inputs.retain(|(id, _)| ids.contains(id.as_ref()));
                simplify_arguments(&mut block.inputs, definition);
            }
            BlockKind::Unknown(opcode) => {
                self.losses.insert(Loss::ForeignBlock(opcode.to_string()));
                let word = identifier(opcode);
                let is_usable = word.contains('_') && Opcode::from_name(&word).is_none();
                *opcode = if is_usable { word } else { format!("unknown_{word}") }.into();
                block
                    .inputs
                    .retain(|(name, input)| matches!(input, Input::Stack(_)) == BRANCHES.contains(&name.as_ref()));
                let names = block.inputs.iter_mut().map(|(name, _)| name);
                names
                    .chain(block.fields.iter_mut().map(|(name, _)| name))
                    .for_each(|name| *name = identifier(name).into());
            }
            BlockKind::Define(definition) => {
                definition.parameters.truncate(ParameterKind::all_in(&definition.signature).count());
            }
            BlockKind::Missing => {}
        }
    }
}

fn lacks_a_value(block: &Block) -> bool {
    let slots = block.opcode().map_or(&[][..], Opcode::slots).iter();
    slots.filter(|slot| !matches!(slot.kind, SlotKind::Condition | SlotKind::Branch)).any(|slot| {
        block.field(slot.name).is_none() && block.input(slot.name).is_none_or(|input| *input == Input::Empty)
    })
}

fn is_reporter(block: &Block) -> bool {
    matches!(block.shape(), Shape::Reporter | Shape::Boolean)
}

fn fits_in_stack(block: &Block) -> bool {
    matches!(block.shape(), Shape::Stack | Shape::Cap)
}

fn identifier(name: &str) -> String {
    name.replace(|character: char| !character.is_ascii_alphanumeric(), "_")
}

/// Text has no way to give a parameter an unusual default, so calls that rely on one get it written in.
fn simplify_arguments(inputs: &mut Vec<(Cow<'static, str>, Input)>, definition: Option<&Definition>) {
    inputs.retain(|(_, input)| *input != Input::Empty);
    for (_, input) in inputs.iter_mut() {
        if let Input::Menu(field) = input {
            *input = Input::Literal(Scalar::Text(take(&mut field.value)));
        }
    }
    let given: HashSet<_> = inputs.iter().map(|(id, _)| id.clone()).collect();
    for parameter in definition.iter().flat_map(|it| &it.parameters).filter(|it| !given.contains(it.id.as_str())) {
        let unusual = parameter.default.clone().filter(|default| *default != parameter.kind.usual_default());
        inputs.extend(unusual.map(|default| (parameter.id.clone().into(), Input::Literal(default))));
    }
}

fn simplify_slot(block: &mut Block, opcode: Opcode, slot: Slot) {
    // Scratch finds a slot's value by name, whether it is stored as a field or as an input.
    if slot.kind.is_field() {
        if block.field(slot.name).is_none() {
            let choice = block.input(slot.name).and_then(constant).unwrap_or_default();
            block.fields.push((slot.name.into(), Field::new(&choice)));
        }
        block.inputs.retain(|(name, _)| name != slot.name);
        return;
    }
    if block.input(slot.name).is_none() {
        let input = block.field(slot.name).map_or(Input::Empty, |field| Input::Menu(field.clone()));
        block.inputs.push((slot.name.into(), input));
    }
    let Some((_, input)) = block.inputs.iter_mut().find(|(name, _)| name == slot.name) else {
        return;
    };
    let keeps_type = matches!(input, Input::Literal(value) if type_matters(opcode, slot, value));
    let Some(text) = constant(input).filter(|_| !keeps_type) else {
        return;
    };
    *input = match slot.kind {
        SlotKind::MessageMenu if matches!(input, Input::Menu(_)) => return,
        SlotKind::Condition | SlotKind::Branch if *input == Input::Empty => return,
        SlotKind::Menu(_) if could_be_misread(opcode, slot, &text) => Input::Literal(Scalar::Text(text)),
        SlotKind::Menu(_) | SlotKind::MessageMenu => Input::Menu(Field::new(&text)),
        _ => Input::Literal(Scalar::Text(text)),
    };
}

fn constant(input: &Input) -> Option<String> {
    match input {
        Input::Empty => Some(String::new()),
        Input::Literal(Scalar::Number(number)) => Some(exact_number(*number)),
        Input::Literal(value) => Some(value.to_string()),
        Input::Menu(field) => Some(field.value.clone()),
        Input::Reporter(_) | Input::Stack(_) => None,
    }
}

/// Whether the block could tell this literal from its text. Projects from Scratch 2 store numbers as numbers.
fn type_matters(opcode: Opcode, slot: Slot, value: &Scalar) -> bool {
    use Opcode as O;
    let number = match value {
        Scalar::Text(_) => return false,
        Scalar::Bool(_) => return true,
        Scalar::Number(number) => *number,
    };
    let is_ordinary = number.is_finite() && (number != 0.0 || number.is_sign_positive());
    match opcode {
        _ if !is_ordinary => true,
        O::Random => number.fract() != 0.0 || number.abs() >= 1e21,
        O::Say | O::SayFor | O::Think | O::ThinkFor if slot.kind == SlotKind::Text => number.fract() != 0.0,
        O::SetVariable | O::AddToList | O::InsertItem | O::ReplaceItem => slot.kind == SlotKind::Text,
        O::PlayDrum | O::PlayMidiDrum | O::SetInstrument => false,
        _ => matches!(slot.kind, SlotKind::Menu(_)),
    }
}

/// Whether `(value v)` would be taken for a built-in choice, as for a sprite called `edge`.
fn could_be_misread(opcode: Opcode, slot: Slot, value: &str) -> bool {
    let menu = Menu::of(opcode, slot);
    let is_numbered = opcode.category() == crate::Category::Music && value.starts_with('(');
    let is_odd_key = opcode == Opcode::KeyPressed && value.chars().count() > 1;
    is_numbered || (menu.label(value).is_none() && (is_odd_key || menu.meant_by(value).is_some()))
}
