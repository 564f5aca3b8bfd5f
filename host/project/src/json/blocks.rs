//! Turns a target's table of linked blocks into trees.

use std::borrow::Cow;
use std::collections::HashSet;

use indexmap::IndexMap;

use super::document::{Document, Json};
use crate::{
    Block, BlockKind, Call, Definition, Field, Input, Limits, LoadError, Opcode, Parameter, ParameterKind, Quantity,
    Scalar, Script,
};

/// The tags of the arrays that stand for small blocks. Those before `MESSAGE` are literals.
pub(super) const MESSAGE: u8 = 11;
pub(super) const VARIABLE: u8 = 12;
pub(super) const LIST: u8 = 13;

/// What a project has used of its limits. Blocks may share children, and each use is a copy, so
/// the file's size alone bounds neither blocks nor their texts.
pub(super) struct Budget<'l> {
    limits: &'l Limits,
    blocks: usize,
    slots: usize,
    copied_bytes: usize,
}

impl<'l> Budget<'l> {
    pub(super) fn new(limits: &'l Limits) -> Self {
        Self { limits, blocks: 0, slots: 0, copied_bytes: 0 }
    }

    fn spend(&mut self, block: Json<'_>, is_copy: bool) -> Result<(), LoadError> {
        self.blocks += 1;
        LoadError::check(self.blocks, self.limits.blocks, Quantity::Blocks)?;
        if is_copy {
            self.copied_bytes += weight(block);
        }
        LoadError::check(self.copied_bytes, self.limits.unpacked_bytes, Quantity::BlockBytes)
    }

    fn spend_slots(&mut self, count: usize) -> Result<(), LoadError> {
        self.slots += count;
        LoadError::check(self.slots, self.limits.slots, Quantity::Slots)
    }
}

/// Roughly the bytes that a copy takes.
fn weight(json: Json<'_>) -> usize {
    const VALUE_BYTES: usize = 24;
    let items = json.items().map(weight);
    let entries = json.entries().map(|(key, value)| key.len() + weight(value));
    VALUE_BYTES + json.as_str().map_or(0, str::len) + items.chain(entries).sum::<usize>()
}

pub(super) fn read(blocks: Json<'_>, target: &str, budget: &mut Budget<'_>) -> Result<Vec<Script>, LoadError> {
    /// The table also holds shadows, such as menus, which are not blocks.
    const ENTRIES_PER_BLOCK: usize = 4;
    LoadError::check(blocks.entries().len() / ENTRIES_PER_BLOCK, budget.limits.blocks, Quantity::Blocks)?;
    let blocks = blocks.entries_in_key_order();
    let mut reader = Reader { marks: vec![Mark::Unread; blocks.len()], blocks, target, budget };
    let mut scripts = Vec::new();
    for index in reader.tops() {
        let json = reader.blocks[index];
        let blocks = if json.is_array() {
            reader.budget.spend(json, false)?;
            data_reporter(json).into_iter().collect()
        } else {
            reader.stack(index, 0)?
        };
        if !blocks.is_empty() {
            let top_level = json.is_array() || json.get("topLevel").is_true();
            scripts.push(Script { blocks, top_level });
        }
    }
    Ok(scripts)
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Unread,
    Reading,
    Read,
}

struct Reader<'r, 'l> {
    blocks: IndexMap<&'r str, Json<'r>>,
    marks: Vec<Mark>,
    target: &'r str,
    budget: &'r mut Budget<'l>,
}

impl<'r> Reader<'r, '_> {
    /// The blocks that start a script: those marked so, and those that nothing leads to.
    fn tops(&self) -> Vec<usize> {
        let mut held = HashSet::new();
        for block in self.blocks.values() {
            let inputs = block.get("inputs").entries().flat_map(|(_, input)| input.items());
            held.extend(inputs.chain([block.get("next")]).filter_map(|link| self.follow(link)));
        }
        (0..self.blocks.len())
            .filter(|index| {
                let block = self.blocks[*index];
                !block.get("shadow").is_true() && (block.get("topLevel").is_true() || !held.contains(index))
            })
            .collect()
    }

    fn follow(&self, link: Json<'_>) -> Option<usize> {
        self.blocks.get_index_of(link.as_str()?)
    }

    fn stack(&mut self, first: usize, depth: usize) -> Result<Vec<Block>, LoadError> {
        let (mut blocks, mut entered) = (Vec::new(), Vec::new());
        let mut next = Some(first);
        while let Some(index) = next {
            self.enter(index, depth)?;
            entered.push(index);
            blocks.push(self.block(self.blocks[index], depth)?);
            let link = self.blocks[index].get("next");
            next = self.follow(link);
            if next.is_none() && is_id(link) {
                blocks.push(Block::new(BlockKind::Missing));
            }
        }
        for index in entered {
            self.marks[index] = Mark::Read;
        }
        blocks.shrink_to_fit();
        Ok(blocks)
    }

    fn enter(&mut self, index: usize, depth: usize) -> Result<(), LoadError> {
        LoadError::check(depth, self.budget.limits.nesting, Quantity::Nesting)?;
        let mark = std::mem::replace(&mut self.marks[index], Mark::Reading);
        if mark == Mark::Reading {
            return Err(LoadError::Cycle { target: self.target.to_owned() });
        }
        self.budget.spend(self.blocks[index], mark == Mark::Read)
    }

    fn block(&mut self, json: Json<'r>, depth: usize) -> Result<Block, LoadError> {
        let name = json.get("opcode").as_str().unwrap_or_default();
        let opcode = Opcode::from_name(name);
        let mut block = Block::new(match opcode {
            _ if json.is_array() => {
                return Ok(data_reporter(json).unwrap_or(Block::new(BlockKind::Missing)));
            }
            Some(Opcode::Define) => return self.definition(json, depth),
            Some(Opcode::Call) => BlockKind::Call(Box::new(call(json.get("mutation")))),
            Some(opcode) => BlockKind::Builtin(opcode),
            None => BlockKind::Unknown(name.into()),
        });
        let ids = if let BlockKind::Call(call) = &block.kind { call.parameter_ids.len() } else { 0 };
        let (inputs, fields) = (json.get("inputs").entries(), json.get("fields").entries());
        self.budget.spend_slots(ids.max(inputs.len() + fields.len()))?;
        block.inputs.reserve_exact(inputs.len());
        block.fields.reserve_exact(fields.len());
        for (name, input) in inputs {
            let input = self.input(input.at(1), name.starts_with("SUBSTACK"), depth + 1)?;
            block.inputs.push((slot_name(opcode, name), input));
        }
        for (name, entry) in fields {
            block.fields.push((slot_name(opcode, name), field(entry, 0)));
        }
        Ok(block)
    }

    fn input(&mut self, content: Json<'r>, is_branch: bool, depth: usize) -> Result<Input, LoadError> {
        if content.is_array() {
            let input = compact_input(content);
            if let Input::Reporter(_) = input {
                self.budget.spend(content, false)?;
            }
            return Ok(match input {
                Input::Reporter(block) if is_branch => Input::Stack(vec![*block]),
                input => input,
            });
        }
        let Some(index) = self.follow(content) else {
            let missing = Block::new(BlockKind::Missing);
            return Ok(match (is_id(content), is_branch) {
                (false, _) => Input::Empty,
                (true, true) => Input::Stack(vec![missing]),
                (true, false) => Input::Reporter(Box::new(missing)),
            });
        };
        if is_branch {
            return self.stack(index, depth).map(Input::Stack);
        }
        self.enter(index, depth)?;
        let input = if let Some(input) = shadow_input(self.blocks[index]) {
            self.budget.blocks -= 1;
            input
        } else {
            let mut block = self.block(self.blocks[index], depth)?;
            if let BlockKind::Call(call) = &mut block.kind {
                call.returns.get_or_insert(ParameterKind::Value);
            }
            Input::Reporter(Box::new(block))
        };
        self.marks[index] = Mark::Read;
        Ok(input)
    }

    fn definition(&mut self, json: Json<'_>, depth: usize) -> Result<Block, LoadError> {
        let mut prototype = json.get("inputs").get("custom_block").at(1);
        if let Some(index) = self.follow(prototype) {
            self.enter(index, depth)?;
            self.marks[index] = Mark::Read;
            prototype = self.blocks[index];
        }
        let mutation = prototype.get("mutation");
        let Call { signature, parameter_ids, .. } = call(mutation);
        self.budget.spend_slots(parameter_ids.len())?;
        let mut names = embedded_array(mutation.get("argumentnames")).into_iter();
        let mut defaults = embedded_array(mutation.get("argumentdefaults")).into_iter();
        let kinds = ParameterKind::all_in(&signature).chain(std::iter::repeat(ParameterKind::Value));
        let parameters = (parameter_ids.into_iter().zip(kinds))
            .map(|(id, kind)| Parameter {
                id,
                name: names.next().map(|name| name.to_string()).unwrap_or_default(),
                kind,
                default: defaults.next(),
            })
            .collect();
        let warp = mutation.get("warp").is_true();
        Ok(Block::new(BlockKind::Define(Box::new(Definition { signature, parameters, warp }))))
    }
}

fn is_id(link: Json<'_>) -> bool {
    link.as_str().is_some_and(|id| !id.is_empty())
}

/// Borrows the name from the table where it can, which saves an allocation for nearly every slot.
fn slot_name(opcode: Option<Opcode>, name: &str) -> Cow<'static, str> {
    let known = opcode.and_then(|opcode| opcode.slots().iter().find(|slot| slot.name == name));
    known.map_or_else(|| Cow::Owned(name.to_owned()), |slot| Cow::Borrowed(slot.name))
}

/// From an array that has the value at `first`, and then the id.
fn field(array: Json<'_>, first: usize) -> Field {
    Field { value: array.at(first).text(), id: array.at(first + 1).as_str().map(str::to_owned) }
}

fn literal(value: Json<'_>) -> Input {
    Input::Literal(value.scalar().unwrap_or(Scalar::Text(String::new())))
}

fn tag(array: Json<'_>) -> Option<u8> {
    array.at(0).number().map(|tag| tag as u8)
}

fn compact_input(array: Json<'_>) -> Input {
    match tag(array) {
        Some(4..MESSAGE) => literal(array.at(1)),
        Some(MESSAGE) => Input::Menu(field(array, 1)),
        _ => data_reporter(array).map_or(Input::Empty, |block| Input::Reporter(Box::new(block))),
    }
}

fn data_reporter(array: Json<'_>) -> Option<Block> {
    let opcode = match tag(array)? {
        VARIABLE => Opcode::Variable,
        LIST => Opcode::ListContents,
        _ => return None,
    };
    Some(Block::named_reporter(opcode, field(array, 1)))
}

/// To Scratch, any block it has no code for, with one field and no inputs, is that field's value.
fn shadow_input(json: Json<'_>) -> Option<Input> {
    let opcode = json.get("opcode").as_str()?;
    let mut fields = json.get("fields").entries();
    let (_, entry) = fields.next().filter(|_| fields.len() == 0)?;
    let from_extension = !json.get("shadow").is_true() && !opcode.contains("menu") && !is_literal(opcode);
    if Opcode::from_name(opcode).is_some() || json.get("inputs").entries().len() > 0 || from_extension {
        return None;
    }
    let is_text = entry.at(0).as_str().is_some();
    Some(if is_literal(opcode) || !is_text { literal(entry.at(0)) } else { Input::Menu(field(entry, 0)) })
}

fn is_literal(opcode: &str) -> bool {
    opcode.starts_with("math_") || matches!(opcode, "text" | "note" | "colour_picker")
}

fn call(mutation: Json<'_>) -> Call {
    let ids = embedded_array(mutation.get("argumentids"));
    let returns = match mutation.get("return").text().as_str() {
        "1" | "true" => Some(ParameterKind::Value),
        "2" => Some(ParameterKind::Boolean),
        _ => None,
    };
    let parameter_ids = ids.iter().map(Scalar::to_string).collect();
    Call { signature: mutation.get("proccode").text(), parameter_ids, returns }
}

/// A mutation keeps its arrays as JSON inside a string.
fn embedded_array(json: Json<'_>) -> Vec<Scalar> {
    const MAX_PARAMETERS: usize = 10_000;
    let embedded = json.as_str().and_then(|text| Document::parse(text, MAX_PARAMETERS).ok());
    let items = embedded.as_ref().map_or(json, Document::root).items();
    items.map(|item| item.scalar().unwrap_or(Scalar::Number(0.0))).collect()
}
