//! Turns a project's trees of blocks into the SDK's flat records, which hints and plugins both analyse.

mod names;

use std::borrow::Cow;
use std::collections::HashMap;

use crate::table::SlotKind as TableSlot;
use crate::{Block, BlockKind, Call, Definition, Input, Opcode, ParameterKind, Project, Script, Target};
use greenflag_sdk::wire::{self, Document};
use greenflag_sdk::{Category, Parameter, Shape, SlotKind};

use self::names::Names;

/// The document, and for each of its blocks that block of the project with those below it.
pub fn flatten(project: &Project) -> (Document, Vec<&[Block]>) {
    let mut flattener = Flattener {
        document: Document { blocks: Vec::with_capacity(project.block_ids()), ..Document::default() },
        sources: Vec::with_capacity(project.block_ids()),
        names: Names::of(project),
        signatures: HashMap::new(),
        parameters: HashMap::new(),
    };
    project.targets().iter().for_each(|target| flattener.target(target));

    let Flattener { mut document, sources, names, .. } = flattener;
    for (index, variable) in names.variables.iter().enumerate() {
        document.targets[variable.target].variables.push(index);
    }
    (Document { variables: names.variables, messages: names.messages, ..document }, sources)
}

struct Flattener<'p> {
    document: Document,
    sources: Vec<&'p [Block]>,
    names: Names<'p>,
    /// The current target's first definition of each signature.
    signatures: HashMap<&'p str, u32>,
    /// The current definition's last parameter of each name.
    parameters: HashMap<&'p str, u32>,
}

impl<'p> Flattener<'p> {
    /// The target being flattened, which is pushed when it is done.
    fn current_target(&self) -> usize {
        self.document.targets.len()
    }

    fn target(&mut self, target: &'p Target) {
        self.signatures = HashMap::new();
        let numbers = self.document.custom_blocks.len() as u32..;
        for (definition, number) in target.scripts.iter().filter_map(Script::definition).zip(numbers) {
            self.signatures.entry(&definition.signature).or_insert(number);
        }
        let first_script = self.document.scripts.len();
        for script in target.scripts.iter().filter(|script| script.top_level || script.definition().is_some()) {
            self.script(script);
        }
        self.document.targets.push(wire::Target {
            name: target.name.clone(),
            visible: target.placement.visible,
            costumes: target.costumes.iter().map(|costume| costume.name.clone()).collect(),
            sounds: target.sounds.iter().map(|sound| sound.name.clone()).collect(),
            variables: Vec::new(),
            scripts: (first_script..self.document.scripts.len()).collect(),
        });
    }

    fn script(&mut self, script: &'p Script) {
        let parameters = script.definition().into_iter().flat_map(|definition| &definition.parameters);
        self.parameters = parameters.map(|parameter| parameter.name.as_str()).zip(0..).collect();
        let blocks = self.stack(&script.blocks, Shape::Stack);
        let Some(&top) = blocks.first() else { return };
        if let BlockKind::Unknown(opcode) = &script.blocks[0].kind {
            // By convention, extensions name their hats like `makeymakey_whenMakeyKeyPressed`.
            self.document.blocks[top].shape = if opcode.contains("_when") { Shape::Hat } else { Shape::Other };
        }
        if let Some(definition) = script.definition() {
            self.document.blocks[top].custom_block = Some(self.document.custom_blocks.len() as u32);
            self.document.custom_blocks.push(custom_block(definition, self.document.scripts.len()));
        }
        self.document.scripts.push(wire::Script { target: self.current_target(), blocks });
    }

    /// Blocks that are not in the table get the shape that fits where they are.
    fn stack(&mut self, blocks: &'p [Block], fitting: Shape) -> Vec<usize> {
        let present = blocks.iter().take_while(|block| block.kind != BlockKind::Missing).count();
        (0..present).map(|position| self.block(&blocks[position..present], fitting)).collect()
    }

    fn block(&mut self, source: &'p [Block], fitting: Shape) -> usize {
        let (block, index) = (&source[0], self.document.blocks.len());
        self.sources.push(source);
        let record = match block.opcode() {
            Some(opcode) => self.known(block, opcode),
            None => wire::Block {
                opcode: block.opcode_name().unwrap_or_default().to_owned().into(),
                shape: fitting,
                ..wire::Block::default()
            },
        };
        self.document.blocks.push(record);
        self.document.blocks[index].slots = match &block.kind {
            BlockKind::Builtin(opcode) => self.listed_slots(block, *opcode),
            BlockKind::Call(call) => self.arguments(block, call),
            BlockKind::Unknown(_) => self.unlisted_slots(block),
            BlockKind::Define(_) | BlockKind::Missing => Vec::new(),
        };
        index
    }

    /// The record of a block of the table, with what it refers to but without its slots.
    fn known(&mut self, block: &'p Block, opcode: Opcode) -> wire::Block {
        let mut record = wire::Block {
            opcode: opcode.name().into(),
            shape: shape(block),
            category: category(opcode),
            ..wire::Block::default()
        };
        match &block.kind {
            BlockKind::Define(definition) => record.signature = Some(definition.signature.as_str().into()),
            BlockKind::Call(call) => {
                record.signature = Some(call.signature.as_str().into());
                record.custom_block = self.signatures.get(call.signature.as_str()).copied();
            }
            _ => self.resolve(block, opcode, &mut record),
        }
        record
    }

    fn resolve(&mut self, block: &'p Block, opcode: Opcode, record: &mut wire::Block) {
        let own = self.current_target();
        for slot in opcode.slots() {
            match (slot.kind, block.field(slot.name), block.input(slot.name)) {
                (TableSlot::VariableField | TableSlot::ListField, Some(field), _) => {
                    record.variable = Some(self.names.variable(own, slot.kind == TableSlot::ListField, field));
                }
                (TableSlot::MessageField, Some(field), _) => record.message = Some(self.names.message(&field.value)),
                (TableSlot::MessageMenu, _, Some(Input::Menu(menu))) => record.message = self.names.message_sent(menu),
                (TableSlot::MessageMenu, _, Some(Input::Literal(name))) => {
                    record.message = Some(self.names.message(&name.to_string()));
                }
                (TableSlot::Menu(_), _, Some(input)) if names_a_target(opcode) => {
                    record.named_target = self.names.target(own, &text_of(input)).map(|target| target as u32);
                }
                (TableSlot::Field, Some(name), _) if matches!(opcode, Opcode::Parameter | Opcode::BooleanParameter) => {
                    record.parameter = self.parameters.get(name.value.as_str()).copied();
                }
                _ => {}
            }
        }
        if let (Opcode::PropertyOf, Some(target)) = (opcode, record.named_target) {
            record.variable =
                block.field("PROPERTY").and_then(|name| self.names.property(target as usize, &name.value));
        }
    }

    fn listed_slots(&mut self, block: &'p Block, opcode: Opcode) -> Vec<wire::Slot> {
        let slots = opcode.slots().iter().map(|slot| {
            let mut record = self.slot(slot.name.into(), slot_kind(slot.kind), block.input(slot.name));
            if let Some(field) = block.field(slot.name).filter(|_| record.blocks.is_empty()) {
                record.text = field.value.as_str().into();
            }
            record
        });
        slots.collect()
    }

    fn arguments(&mut self, block: &'p Block, call: &'p Call) -> Vec<wire::Slot> {
        // Each is removed when used, so that a repeated id can't multiply the blocks.
        let mut inputs: HashMap<&str, &Input> = block.inputs.iter().map(|(id, input)| (id.as_ref(), input)).collect();
        let kinds = ParameterKind::all_in(&call.signature).chain(std::iter::repeat(ParameterKind::Value));
        let arguments = call.parameter_ids.iter().zip(kinds).zip(1_usize..).map(|((id, kind), number)| {
            let kind = if kind == ParameterKind::Boolean { SlotKind::Condition } else { SlotKind::Text };
            self.slot(number.to_string().into(), kind, inputs.remove(id.as_str()))
        });
        arguments.collect()
    }

    fn unlisted_slots(&mut self, block: &'p Block) -> Vec<wire::Slot> {
        let fields = block.fields.iter().map(|(name, field)| wire::Slot {
            name: name.clone(),
            kind: SlotKind::Field,
            text: field.value.as_str().into(),
            blocks: Vec::new(),
        });
        let inputs = block.inputs.iter().map(|(name, input)| {
            let kind = match input {
                Input::Stack(_) => SlotKind::Branch,
                Input::Menu(_) => SlotKind::Menu,
                Input::Empty | Input::Literal(_) | Input::Reporter(_) => SlotKind::Text,
            };
            self.slot(name.clone(), kind, Some(input))
        });
        fields.chain(inputs).collect()
    }

    fn slot(&mut self, name: Cow<'static, str>, kind: SlotKind, input: Option<&'p Input>) -> wire::Slot {
        let input = input.unwrap_or(&Input::Empty);
        let fitting = match kind {
            SlotKind::Branch => Shape::Stack,
            SlotKind::Condition => Shape::Boolean,
            _ => Shape::Reporter,
        };
        wire::Slot { name, kind, text: text_of(input).into(), blocks: self.stack(input.blocks(), fitting) }
    }
}

fn text_of(input: &Input) -> String {
    match input {
        Input::Literal(value) => value.to_string(),
        Input::Menu(choice) => choice.value.clone(),
        Input::Empty | Input::Reporter(_) | Input::Stack(_) => String::new(),
    }
}

fn custom_block(definition: &Definition, script: usize) -> wire::CustomBlock {
    let parameters = definition.parameters.iter().map(|source| {
        let mut parameter = Parameter::default();
        parameter.name.clone_from(&source.name);
        parameter.is_boolean = source.kind == ParameterKind::Boolean;
        parameter
    });
    wire::CustomBlock { script, parameters: parameters.collect(), warp: definition.warp }
}

fn names_a_target(opcode: Opcode) -> bool {
    use Opcode::{CreateClone, DistanceTo, GlideTo, GoTo, PointTowards, PropertyOf, Touching, WhenTouching};
    matches!(opcode, CreateClone | DistanceTo | GlideTo | GoTo | PointTowards | PropertyOf | Touching | WhenTouching)
}

fn shape(block: &Block) -> Shape {
    use crate::Shape as Table;
    match block.shape() {
        Table::Cap if block.field("STOP_OPTION").is_some_and(|what| what.value.starts_with("other")) => Shape::Stack,
        Table::Cap => Shape::Cap,
        Table::Hat => Shape::Hat,
        Table::Stack => Shape::Stack,
        Table::Reporter => Shape::Reporter,
        Table::Boolean => Shape::Boolean,
    }
}

fn category(opcode: Opcode) -> Category {
    use crate::Category as Table;
    match opcode.category() {
        Table::Motion => Category::Motion,
        Table::Looks => Category::Looks,
        Table::Sound => Category::Sound,
        Table::Events => Category::Events,
        Table::Control => Category::Control,
        Table::Sensing => Category::Sensing,
        Table::Operators => Category::Operators,
        Table::Variables => Category::Variables,
        Table::Lists => Category::Lists,
        Table::Custom => Category::Custom,
        Table::Pen => Category::Pen,
        Table::Music => Category::Music,
        Table::Extension(_) => Category::Other,
    }
}

fn slot_kind(kind: TableSlot) -> SlotKind {
    use TableSlot as Table;
    match kind {
        Table::Number | Table::PositiveNumber | Table::WholeNumber | Table::Integer | Table::Angle | Table::Note => {
            SlotKind::Number
        }
        Table::Text | Table::Color => SlotKind::Text,
        Table::Condition => SlotKind::Condition,
        Table::Branch => SlotKind::Branch,
        Table::Menu(_) | Table::MessageMenu => SlotKind::Menu,
        Table::Field | Table::VariableField | Table::ListField | Table::MessageField => SlotKind::Field,
    }
}
