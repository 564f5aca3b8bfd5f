//! Makes and reads blocks.

use greenflag_project::table::SlotKind;
use greenflag_project::{Block, BlockId, BlockKind, Field, Input, Opcode, Scalar, number_to_text};

/// The id of a block that an edit has added.
pub(crate) const ADDED: BlockId = BlockId(u32::MAX);

/// The values go into its slots in order. A menu's choice stands for a field too.
pub(crate) fn block<const N: usize>(opcode: Opcode, values: [Input; N]) -> Block {
    filled(opcode, values)
}

fn filled(opcode: Opcode, values: impl IntoIterator<Item = Input>) -> Block {
    let mut block = Block { id: ADDED, ..Block::new(BlockKind::Builtin(opcode)) };
    for (slot, value) in opcode.slots().iter().zip(values) {
        match value {
            Input::Menu(field) if slot.kind.is_field() => block.fields.push((slot.name.into(), field)),
            Input::Empty => {}
            value => block.inputs.push((slot.name.into(), value)),
        }
    }
    block
}

pub(crate) fn reporter<const N: usize>(opcode: Opcode, values: [Input; N]) -> Input {
    Input::Reporter(block(opcode, values).into())
}

pub(crate) fn text(text: &str) -> Input {
    Input::Literal(Scalar::from(text))
}

pub(crate) fn number(number: f64) -> Input {
    text(&number_to_text(number))
}

pub(crate) fn choice(field: &Field) -> Input {
    Input::Menu(field.clone())
}

/// What is in the slot at that position.
pub(crate) fn value(block: &Block, position: usize) -> Input {
    let Some(slot) = block.opcode().and_then(|opcode| opcode.slots().get(position)) else { return Input::Empty };
    block.field(slot.name).map(choice).or_else(|| block.input(slot.name).cloned()).unwrap_or(Input::Empty)
}

/// Makes it another block, with the values of the slots at those positions.
pub(crate) fn rebuild(block: &mut Block, opcode: Opcode, positions: &[usize]) {
    *block = Block { id: block.id, ..filled(opcode, positions.iter().map(|position| value(block, *position))) };
}

/// Puts another block in its place. A literal cannot stand there, so it is ignored.
pub(crate) fn replace(block: &mut Block, with: Input) {
    if let Input::Reporter(other) = with {
        *block = *other;
    }
}

pub(crate) fn set_input(block: &mut Block, name: &str, value: Input) {
    match block.inputs.iter_mut().find(|(key, _)| key == name) {
        Some((_, input)) => *input = value,
        None => block.inputs.push((name.to_owned().into(), value)),
    }
}

/// The blocks in a mouth, which is made if the block has none yet.
pub(crate) fn mouth<'b>(block: &'b mut Block, name: &str) -> &'b mut Vec<Block> {
    if !matches!(block.input(name), Some(Input::Stack(_))) {
        set_input(block, name, Input::Stack(Vec::new()));
    }
    let stack = block.inputs.iter_mut().find_map(|(key, input)| match input {
        Input::Stack(blocks) if key == name => Some(blocks),
        _ => None,
    });
    stack.expect("it was just made")
}

/// Takes a statement out of the block's mouths, at any depth.
pub(crate) fn take(block: &mut Block, id: BlockId) -> Option<Block> {
    block.inputs.iter_mut().find_map(|(_, input)| {
        let Input::Stack(stack) = input else { return None };
        let place = stack.iter().position(|block| block.id == id);
        place.map(|place| stack.remove(place)).or_else(|| stack.iter_mut().find_map(|block| take(block, id)))
    })
}

pub(crate) fn mouths(block: &Block) -> impl Iterator<Item = &'static str> + use<> {
    let slots = block.opcode().map_or(&[][..], Opcode::slots);
    slots.iter().filter(|slot| slot.kind == SlotKind::Branch).map(|slot| slot.name)
}

pub(crate) fn is(block: &Block, opcodes: &[Opcode]) -> bool {
    block.opcode().is_some_and(|opcode| opcodes.contains(&opcode))
}

pub(crate) fn is_loop(block: &Block) -> bool {
    is(block, &[Opcode::Repeat, Opcode::RepeatUntil, Opcode::Forever, Opcode::While, Opcode::ForEach])
}

/// Whether it is `set ... to (answer)`.
pub(crate) fn keeps_answer(block: &Block) -> bool {
    is(block, &[Opcode::SetVariable])
        && block.input("VALUE").is_some_and(|value| value.blocks().iter().any(|it| is(it, &[Opcode::Answer])))
}

/// The block and the reporters in it, without the blocks in its mouths.
pub(crate) fn line(block: &Block) -> impl Iterator<Item = &Block> {
    let reporters = block.inputs.iter().filter(|(_, input)| matches!(input, Input::Reporter(_)));
    std::iter::once(block).chain(reporters.flat_map(|(_, input)| input.blocks()).flat_map(Block::walk))
}

/// The variable or list that it names.
pub(crate) fn data(block: &Block) -> Option<&Field> {
    block.field("VARIABLE").or_else(|| block.field("LIST"))
}

pub(crate) fn read(block: &Block) -> Option<&Field> {
    data(block).filter(|_| written(block).is_none())
}

pub(crate) fn written(block: &Block) -> Option<&Field> {
    use Opcode::{AddToList, ChangeVariable, DeleteAll, DeleteItem, ForEach, InsertItem, ReplaceItem, SetVariable};
    data(block).filter(|_| {
        is(block, &[SetVariable, ChangeVariable, ForEach, AddToList, DeleteItem, DeleteAll, InsertItem, ReplaceItem])
    })
}

/// A very long one is left alone, since each edit of it would hold a copy.
pub(crate) fn literal_text(input: &Input) -> Option<String> {
    const MOST_BYTES: usize = 1_000;
    match input {
        Input::Literal(Scalar::Text(text)) if text.len() > MOST_BYTES => None,
        Input::Literal(value) => Some(value.to_string()),
        _ => None,
    }
}

pub(crate) fn as_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
