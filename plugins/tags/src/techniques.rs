//! `technique:` tags, which come from what the code does and never from its names.

use std::collections::HashSet;

use greenflag_sdk::{Access, Block, Shape, Slot, opcode};

use crate::code::Code;
use crate::{concurrency, sorting};

pub(crate) fn of(code: &Code<'_>) -> impl Iterator<Item = &'static str> + use<> {
    let is_logic = |block: Block<'_>| matches!(block.opcode(), opcode::AND | opcode::OR | opcode::NOT);
    let items = sorting::Items::new(code);
    let sorts = items.are_sorted();
    let techniques = [
        ("boolean-logic", code.blocks().any(is_logic)),
        ("concurrency", concurrency::has_overlapping_scripts(code)),
        ("enumeration", enumerates(code)),
        ("looping", code.blocks().any(Block::is_loop)),
        ("math", code.blocks().any(is_arithmetic)),
        ("ordering", sorts || items.are_compared()),
        ("randomness", code.blocks().any(Block::is_random)),
        ("recursion", code.blocks().any(|block| code.flow.calls().is_recursive(block))),
        ("sorting", sorts),
        ("type-conversion", code.blocks().any(converts)),
    ];
    techniques.into_iter().filter_map(|(technique, applies)| applies.then_some(technique))
}

fn is_arithmetic(block: Block<'_>) -> bool {
    matches!(
        block.opcode(),
        opcode::ADD
            | opcode::SUBTRACT
            | opcode::MULTIPLY
            | opcode::DIVIDE
            | opcode::MOD
            | opcode::ROUND
            | opcode::MATH_FUNCTION
    )
}

/// Whether something repeated goes through a list or a text: with a moving position, or by using up the list.
fn enumerates(code: &Code<'_>) -> bool {
    let writes = code.repeated_blocks().filter_map(Block::access);
    let moving: HashSet<_> =
        writes.filter(|(_, access)| matches!(access, Access::Set | Access::Change)).map(|(it, _)| it).collect();
    let deletions = code.repeated_blocks().filter(|block| block.is(opcode::DELETE_ITEM));
    let shrinking: HashSet<_> = deletions.filter_map(Block::variable).collect();

    // Backwards, so that each reporter is judged after those that it holds.
    let mut varies = vec![false; code.input.blocks().len()];
    for block in code.input.blocks().rev().filter(|&block| code.repeats(block)) {
        varies[block.index()] = block.parameter_index().is_some() && code.repeats(block.script().top())
            || block.is(opcode::VARIABLE) && block.variable().is_some_and(|variable| moving.contains(&variable))
            || block.slots().filter_map(Slot::reporter).any(|part| varies[part.index()]);
    }
    code.repeated_blocks().filter(|block| block.is(opcode::ITEM) || block.is(opcode::LETTER_OF)).any(|block| {
        let position = block.reporter("INDEX").or(block.reporter("LETTER"));
        position.is_some_and(|position| varies[position.index()])
            || block.variable().is_some_and(|list| shrinking.contains(&list))
    })
}

/// Whether it uses a text or a boolean as a number, or a number as a text.
fn converts(block: Block<'_>) -> bool {
    let is_not_a_number =
        |part: Block<'_>| part.shape() == Shape::Boolean || matches!(part.opcode(), opcode::JOIN | opcode::LETTER_OF);
    let mut parts = block.slots().filter_map(Slot::reporter);
    let has_number = |number| block.slots().any(|slot| slot.number() == Some(number));
    match block.opcode() {
        // These do nothing but convert.
        opcode::ADD if has_number(0.0) => true,
        opcode::MULTIPLY if has_number(1.0) => true,
        opcode::JOIN => block.slots().any(Slot::is_empty) && parts.next().is_some(),
        opcode::LETTER_OF | opcode::LENGTH => block.reporter("STRING").is_some_and(is_arithmetic),
        _ => (is_arithmetic(block) || block.is(opcode::CHANGE_VARIABLE)) && parts.any(is_not_a_number),
    }
}
