//! Turns trees of blocks into a target's table of linked blocks.

use std::collections::HashMap;

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::{Map, Value, json};

use super::{layout, object, scalar};
use crate::json::blocks::{LIST, MESSAGE, VARIABLE};
use crate::menus::Menu;
use crate::table::{Slot, SlotKind};
use crate::{
    Block, BlockKind, Call, Definition, Field, Input, Message, Opcode, ParameterKind, Scalar, Script, Shape, Target,
};

/// What an input holds: a shadow block, a block, or a block that covers a shadow.
const SHADOW: u8 = 1;
const BLOCK: u8 = 2;
const COVERED_SHADOW: u8 = 3;

const MARGIN: usize = 48;

/// A target's blocks. Each is written out as soon as it is made, since a [`Value`] takes many times the room of its text.
pub(super) struct Table<'a> {
    pub(super) target: &'a Target,
    pub(super) messages: &'a [Message],
}

impl Serialize for Table<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_map(None)?;
        let mut outcome = Ok(());
        let mut emit = |id: &str, entry: Value| {
            if outcome.is_ok() {
                outcome = table.serialize_entry(id, &entry);
            }
        };
        let definitions = self.target.scripts.iter().rev().filter_map(Script::definition);
        let warps = definitions.map(|definition| (definition.signature.as_str(), definition.warp)).collect();
        Writer { emit: &mut emit, ids: 0, warps, messages: self.messages }.scripts(&self.target.scripts);
        outcome?;
        table.end()
    }
}

struct Writer<'a> {
    emit: &'a mut dyn FnMut(&str, Value),
    ids: usize,
    /// By signature.
    warps: HashMap<&'a str, bool>,
    messages: &'a [Message],
}

impl Writer<'_> {
    /// Ids are not plain numbers, which Scratch would put in another order.
    fn new_id(&mut self) -> String {
        self.ids += 1;
        format!("b{}", self.ids - 1)
    }

    fn scripts(&mut self, scripts: &[Script]) {
        let mut y = MARGIN;
        for script in scripts {
            if let Some(Value::Array(mut reporter)) = script.blocks.first().and_then(data_reporter) {
                reporter.extend([MARGIN.into(), y.into()]);
                let id = self.new_id();
                (self.emit)(&id, reporter.into());
            } else {
                self.stack(&script.blocks, None, script.top_level.then_some(y));
            }
            y += layout::script_height(&script.blocks);
        }
    }

    /// Writes a stack, and returns the first block's id. `y` is where a script stands in the workspace.
    fn stack(&mut self, blocks: &[Block], parent: Option<&str>, mut y: Option<usize>) -> Option<String> {
        let length = blocks.iter().take_while(|block| block.kind != BlockKind::Missing).count();
        let first = (length > 0).then(|| self.new_id())?;
        let (mut id, mut previous) = (first.clone(), parent.map(str::to_owned));
        for (index, block) in blocks[..length].iter().enumerate() {
            let guard = (block.shape() == Shape::Cap && index + 1 < blocks.len()).then(|| guarded(block));
            let mut json = self.block(guard.as_ref().unwrap_or(block), &id, previous.as_deref());
            if let Some(y) = y.take() {
                (json["topLevel"], json["x"], json["y"]) = (true.into(), MARGIN.into(), y.into());
            }
            let next = (index + 1 < length).then(|| self.new_id());
            json["next"] = next.as_deref().into();
            (self.emit)(&id, json);
            previous = next.map(|next| std::mem::replace(&mut id, next));
        }
        Some(first)
    }

    /// Writes a block, and returns its id.
    fn reporter(&mut self, block: &Block, parent: &str) -> String {
        let id = self.new_id();
        let json = self.block(block, &id, Some(parent));
        (self.emit)(&id, json);
        id
    }

    /// Writes the blocks in an input, and returns the input's entry.
    fn block(&mut self, block: &Block, id: &str, parent: Option<&str>) -> Value {
        let mut json = entry(block.opcode_name().unwrap_or_default(), parent, false);
        let mut inputs = Map::new();
        let slots = block.opcode().map_or(&[][..], Opcode::slots);
        let kinds: HashMap<&str, _> = match &block.kind {
            BlockKind::Call(call) => {
                let warp = self.warps.get(call.signature.as_str()).is_some_and(|warp| *warp);
                json["mutation"] = mutation(call, warp);
                call.parameter_ids.iter().map(String::as_str).zip(ParameterKind::all_in(&call.signature)).collect()
            }
            BlockKind::Define(definition) => {
                inputs.insert("custom_block".to_owned(), json!([SHADOW, self.prototype(definition, id)]));
                HashMap::new()
            }
            _ => HashMap::new(),
        };
        for (name, input) in &block.inputs {
            let other = Slot { name: "", kind: kinds.get(name.as_ref()).map_or(SlotKind::Text, |it| it.slot_kind()) };
            let slot = slots.iter().find(|slot| slot.name == name).copied().unwrap_or(other);
            inputs.insert(name.to_string(), self.input(input, block, slot, id));
        }
        json["inputs"] = inputs.into();
        json["fields"] = block.fields.iter().map(|(name, it)| (name.as_ref(), json!([it.value, it.id]))).collect();
        if block.opcode() == Some(Opcode::Stop) {
            let has_next = (block.shape() == Shape::Stack).to_string();
            json["mutation"] = json!({"tagName": "mutation", "children": [], "hasnext": has_next});
        }
        json
    }

    fn input(&mut self, input: &Input, block: &Block, slot: Slot, parent: &str) -> Value {
        match input {
            Input::Empty => json!([SHADOW, null]),
            Input::Stack(blocks) => json!([BLOCK, self.stack(blocks, Some(parent), None)]),
            Input::Literal(value) => json!([SHADOW, self.shadow(value, slot, parent)]),
            Input::Menu(Field { value, id: Some(id) }) if slot.kind == SlotKind::MessageMenu => {
                json!([SHADOW, [MESSAGE, value, id]])
            }
            Input::Menu(field) => json!([SHADOW, self.shadow(&field.value.as_str().into(), slot, parent)]),
            Input::Reporter(reporter) if reporter.kind == BlockKind::Missing => json!([SHADOW, null]),
            Input::Reporter(reporter) => {
                let reporter = data_reporter(reporter).unwrap_or_else(|| self.reporter(reporter, parent).into());
                if slot.kind == SlotKind::Condition {
                    return json!([BLOCK, reporter]);
                }
                let covered = self.covered_value(block, slot);
                json!([COVERED_SHADOW, reporter, self.shadow(&covered, slot, parent)])
            }
        }
    }

    /// What shows when a reporter is dragged out of the slot.
    fn covered_value(&self, block: &Block, slot: Slot) -> Scalar {
        let first_choice = block.opcode().and_then(|opcode| Menu::of(opcode, slot).choices.first());
        Scalar::from(match slot.kind {
            SlotKind::Color => "#000000",
            SlotKind::MessageMenu => self.messages.first().map_or("message1", |message| &message.name),
            _ => first_choice.map_or("", |(value, _)| value),
        })
    }

    /// The small block that holds a typed value or a menu's choice: in place where Scratch allows, else by id.
    fn shadow(&mut self, value: &Scalar, slot: Slot, parent: &str) -> Value {
        let is_color = |text: &str| text.len() == "#rrggbb".len() && crate::text::is_color(text);
        let (opcode, field) = match (slot.kind, value) {
            (SlotKind::MessageMenu, _) => {
                let name = value.to_string();
                let message = self.messages.iter().find(|message| message.name == name);
                return json!([MESSAGE, name, message.map_or("message", |message| &message.id)]);
            }
            // An extension's menu has a field of its own name, and a core menu one named after the slot.
            (SlotKind::Menu(opcode), _) => (opcode, opcode.split_once("_menu_").map_or(slot.name, |(_, name)| name)),
            (SlotKind::Note, _) => ("note", "NOTE"),
            (_, Scalar::Bool(_)) => ("text", "TEXT"),
            (kind, _) => {
                let tag = match (kind, value) {
                    (SlotKind::Number, _) => 4,
                    (SlotKind::PositiveNumber, _) => 5,
                    (SlotKind::WholeNumber, _) => 6,
                    (SlotKind::Integer, _) => 7,
                    (SlotKind::Angle, _) => 8,
                    (SlotKind::Color, Scalar::Text(text)) if is_color(text) => 9,
                    _ => 10,
                };
                return json!([tag, scalar(value)]);
            }
        };
        self.leaf(opcode, field, scalar(value), parent).into()
    }

    fn leaf(&mut self, opcode: &str, field: &str, value: Value, parent: &str) -> String {
        let id = self.new_id();
        let mut json = entry(opcode, Some(parent), true);
        json["fields"] = object([(field, Value::Array(vec![value, Value::Null]))]);
        (self.emit)(&id, json);
        id
    }

    /// The picture of a custom block inside its `define` hat.
    fn prototype(&mut self, definition: &Definition, parent: &str) -> String {
        let id = self.new_id();
        let mut json = entry("procedures_prototype", Some(parent), true);
        let Definition { signature, parameters, warp } = definition;
        for parameter in parameters {
            let opcode = parameter.kind.reporter();
            let reporter = self.leaf(opcode.name(), "VALUE", parameter.name.as_str().into(), &id);
            json["inputs"][&parameter.id] = json!([SHADOW, reporter]);
        }
        let parameter_ids = parameters.iter().map(|parameter| parameter.id.clone()).collect();
        let names: Value = parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        let defaults: Value = parameters.iter().map_while(|it| it.default.as_ref()).map(scalar).collect();
        json["mutation"] = mutation(&Call { signature: signature.clone(), parameter_ids, returns: None }, *warp);
        json["mutation"]["argumentnames"] = names.to_string().into();
        json["mutation"]["argumentdefaults"] = defaults.to_string().into();
        (self.emit)(&id, json);
        id
    }
}

fn entry(opcode: &str, parent: Option<&str>, is_shadow: bool) -> Value {
    json!({
        "opcode": opcode, "next": null, "parent": parent, "inputs": {}, "fields": {},
        "shadow": is_shadow, "topLevel": false,
    })
}

fn mutation(call: &Call, warp: bool) -> Value {
    let mut json = json!({
        "tagName": "mutation",
        "children": [],
        "proccode": call.signature,
        "argumentids": json!(call.parameter_ids).to_string(),
        "warp": warp.to_string(),
    });
    if let Some(kind) = call.returns {
        json["return"] = if kind == ParameterKind::Boolean { "2" } else { "1" }.into();
    }
    json
}

fn data_reporter(block: &Block) -> Option<Value> {
    let tag = match block.opcode()? {
        Opcode::Variable => VARIABLE,
        Opcode::ListContents => LIST,
        _ => return None,
    };
    let (_, field) = block.fields.first()?;
    Some(json!([tag, field.value, field.id.as_ref().unwrap_or(&field.value)]))
}

/// The editor cannot join anything below a cap, but it can below `if <not <>> then` around the cap.
fn guarded(cap: &Block) -> Block {
    let always = Input::Reporter(Box::new(Block::new(BlockKind::Builtin(Opcode::Not))));
    let inputs = vec![("CONDITION".into(), always), ("SUBSTACK".into(), Input::Stack(vec![cap.clone()]))];
    Block { inputs, ..Block::new(BlockKind::Builtin(Opcode::If)) }
}
