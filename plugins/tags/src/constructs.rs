//! `construct:` tags, each of which shows in a single block.

use greenflag_sdk::{Block, Shape, Slot, SlotKind};

pub(crate) fn of(block: Block<'_>) -> impl Iterator<Item = &'static str> {
    let step = block.is("data_changevariableby").then(|| block.slot("VALUE")?.number()).flatten();
    let variable = block.variable();
    let is_c_block = |block: Block<'_>| block.is_if() || block.is_loop();
    let by_content = [
        ("variable", variable.is_some_and(|variable| !variable.is_list())),
        ("list", variable.is_some_and(greenflag_sdk::Variable::is_list)),
        ("global-variable", variable.is_some_and(|variable| variable.target().is_stage())),
        ("increment", step == Some(1.0)),
        ("decrement", step == Some(-1.0)),
        ("exponentiation", block.is("operator_mathop") && matches!(block.choice("OPERATOR"), Some("e ^" | "10 ^"))),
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
        "data_setvariableto" => &["assignment"],
        "data_changevariableby" => &["add-assignment"],
        "data_itemoflist" | "data_replaceitemoflist" | "data_insertatlist" | "data_deleteoflist" => &["indexing"],
        "data_listcontainsitem" => &["membership-test"],
        "operator_letter_of" => &["indexing", "string"],
        "operator_contains" => &["membership-test", "string"],
        "operator_join" => &["concatenation", "string"],
        "operator_length" => &["string"],
        "operator_add" => &["add"],
        "operator_subtract" => &["subtract"],
        "operator_multiply" => &["multiply"],
        "operator_divide" => &["divide"],
        "operator_mod" => &["modulo"],
        "operator_lt" | "operator_gt" => &["comparison"],
        "operator_equals" => &["comparison", "equality"],
        "operator_and" => &["logical-and"],
        "operator_or" => &["logical-or"],
        "operator_not" => &["logical-not"],
        "control_if" => &["conditional", "if"],
        "control_if_else" => &["conditional", "if", "else", "if-else"],
        "control_forever" => &["loop"],
        "control_repeat" | "control_for_each" => &["loop", "for-loop"],
        "control_repeat_until" | "control_while" => &["loop", "while-loop"],
        "procedures_definition" => &["function"],
        "procedures_call" => &["invocation"],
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
