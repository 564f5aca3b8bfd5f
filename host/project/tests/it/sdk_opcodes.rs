//! The SDK cannot depend on the table of blocks, so its constants are compared with the table here.

use greenflag_project::Opcode;
use greenflag_sdk::opcode;

/// `SAY_FOR` for `Opcode::SayFor`.
fn constant_name(opcode: Opcode) -> String {
    let mut name = String::new();
    for letter in format!("{opcode:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_uppercase());
    }
    name
}

#[test]
fn every_constant_is_a_block_of_the_table_with_that_name() {
    for (constant, value) in opcode::ALL {
        assert_eq!(Opcode::from_name(value).map(constant_name).as_deref(), Some(*constant), "for {value}");
    }
}

#[test]
fn every_core_pen_and_music_block_has_a_constant() {
    for block in Opcode::ALL.iter().filter(|block| block.extension().is_none()) {
        let (constant, value) = (constant_name(*block), block.name());
        assert!(opcode::ALL.contains(&(&constant, value)), "sdk/src/opcode.rs lacks {constant} = {value:?}");
    }
}
