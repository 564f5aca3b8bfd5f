//! A text that is the same for two stacks exactly when they look the same in the editor.

use std::collections::HashMap;
use std::fmt::Write;

use crate::{Block, LiteralKind, Opcode, Part, Shape};

/// What becomes of a sprite's name in a menu. The editor changes those when the sprite is renamed.
#[derive(Clone, Copy)]
pub(super) enum SpriteNames<'a> {
    Kept,
    Ignored,
    Replaced(&'a HashMap<&'a str, &'a str>),
}

pub(super) fn of(blocks: &[Block], names: SpriteNames<'_>) -> String {
    let mut print = String::new();
    add_stack(&mut print, blocks, names);
    print
}

fn add_stack(print: &mut String, blocks: &[Block], names: SpriteNames<'_>) {
    print.push('{');
    for block in blocks {
        add_block(print, unguarded(block), names);
    }
    print.push('}');
}

fn add_block(print: &mut String, block: &Block, names: SpriteNames<'_>) {
    print.push('(');
    add_text(print, 'o', block.opcode_name().unwrap_or_default());
    print.extend(block.definition().filter(|definition| definition.warp).map(|_| 'w'));
    for part in block.parts() {
        match part {
            Part::Words(_) => {}
            Part::Name(name) => add_text(print, 'n', &name),
            // The editor saves colours in small letters.
            Part::Literal(value, LiteralKind::Color) => add_text(print, 'v', &value.to_string().to_ascii_lowercase()),
            Part::Literal(value, _) => add_text(print, 'v', &value.to_string()),
            Part::Menu { label, takes_reporters: true } if block.opcode().is_some_and(Opcode::names_a_sprite) => {
                match names {
                    SpriteNames::Kept => add_text(print, 'v', label),
                    SpriteNames::Ignored => add_text(print, 'v', ""),
                    SpriteNames::Replaced(old_names) => add_text(print, 'v', old_names.get(label).unwrap_or(&label)),
                }
            }
            Part::Menu { label: text, .. } | Part::Parameter { name: text, .. } => add_text(print, 'v', text),
            Part::EmptyCondition => add_text(print, 'v', ""),
            Part::Reporter(reporter) => add_block(print, reporter, names),
            Part::Branch(blocks) => add_stack(print, blocks, names),
        }
    }
    print.push(')');
}

/// The length keeps a user's text from passing for anything else.
fn add_text(print: &mut String, tag: char, text: &str) {
    _ = write!(print, "{tag}{}:{text}", text.len());
}

/// A cap with blocks below it is saved inside `if <not <>> then`.
pub(crate) fn unguarded(block: &Block) -> &Block {
    let is_always =
        |condition: &Block| condition.opcode() == Some(Opcode::Not) && condition.stack("OPERAND").is_empty();
    match (block.opcode(), block.stack("CONDITION"), block.stack("SUBSTACK")) {
        (Some(Opcode::If), [condition], [cap]) if is_always(condition) && cap.shape() == Shape::Cap => cap,
        _ => block,
    }
}
