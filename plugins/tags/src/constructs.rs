//! `construct:` tags, each of which shows in a single block.

use greenflag_sdk::{Block, Shape, Slot, SlotKind, opcode};

pub(crate) fn of(block: Block<'_>) -> impl Iterator<Item = &'static str> {
    let step = block.is(opcode::CHANGE_VARIABLE).then(|| block.slot("VALUE")?.number()).flatten();
    let variable = block.variable();
    let is_c_block = |block: Block<'_>| block.is_if() || block.is_loop();
    let by_content = [
        ("variable", variable.is_some_and(|variable| !variable.is_list())),
        ("list", variable.is_some_and(greenflag_sdk::Variable::is_list)),
        ("global-variable", variable.is_some_and(|variable| variable.target().is_stage())),
        ("increment", step == Some(1.0)),
        ("decrement", step == Some(-1.0)),
        ("exponentiation", block.is(opcode::MATH_FUNCTION) && matches!(block.choice("OPERATOR"), Some("e ^" | "10 ^"))),
        ("boolean", block.shape() == Shape::Boolean),
        ("print", block.is_speech()),
        ("event", block.is_event()),
        ("nesting", is_c_block(block) && block.parent().is_some_and(is_c_block)),
        ("parameter", block.custom_block().is_some_and(|custom_block| !custom_block.parameters().is_empty())),
        ("return", block.is_stop("this script") && block.script().custom_block().is_some()),
    ];
    let by_content = by_content.into_iter().filter_map(|(construct, applies)| applies.then_some(construct));
    by_content.chain(of_opcode(block.opcode()).iter().chain(block.slots().flat_map(of_literal)).copied())
}

fn of_opcode(opcode: &str) -> &'static [&'static str] {
    match opcode {
        opcode::SET_VARIABLE => &["assignment"],
        opcode::CHANGE_VARIABLE => &["add-assignment"],
        opcode::ITEM | opcode::REPLACE_ITEM | opcode::INSERT_ITEM | opcode::DELETE_ITEM => &["indexing"],
        opcode::LIST_CONTAINS => &["membership-test"],
        opcode::LETTER_OF => &["indexing", "string"],
        opcode::CONTAINS => &["membership-test", "string"],
        opcode::JOIN => &["concatenation", "string"],
        opcode::LENGTH => &["string"],
        opcode::ADD => &["add"],
        opcode::SUBTRACT => &["subtract"],
        opcode::MULTIPLY => &["multiply"],
        opcode::DIVIDE => &["divide"],
        opcode::MOD => &["modulo"],
        opcode::LESS_THAN | opcode::GREATER_THAN => &["comparison"],
        opcode::EQUALS => &["comparison", "equality"],
        opcode::AND => &["logical-and"],
        opcode::OR => &["logical-or"],
        opcode::NOT => &["logical-not"],
        opcode::IF => &["conditional", "if"],
        opcode::IF_ELSE => &["conditional", "if", "else", "if-else"],
        opcode::FOREVER => &["loop"],
        opcode::REPEAT | opcode::FOR_EACH => &["loop", "for-loop"],
        opcode::REPEAT_UNTIL | opcode::WHILE => &["loop", "while-loop"],
        opcode::DEFINE => &["function"],
        opcode::CALL => &["invocation"],
        _ => &[],
    }
}

fn of_literal(slot: Slot<'_>) -> &'static [&'static str] {
    match (slot.number(), slot.literal()) {
        (Some(number), _) if number.fract() == 0.0 => &["number"],
        (Some(_), _) => &["number", "floating-point-number"],
        (None, Some(text)) if !text.is_empty() && slot.kind() == SlotKind::Text && !is_colour(slot) => &["string"],
        _ => &[],
    }
}

fn is_colour(slot: Slot<'_>) -> bool {
    slot.name().starts_with("COLOR")
}
