//! Which scripts count, and which of them one event starts.

use std::collections::{HashMap, HashSet};

use crate::changes::unguarded;
use crate::{Block, BlockKind, Input, Opcode, Part, Script, Target};

/// Drops loose blocks, hats that nothing waits for and that start nothing, and custom blocks that are never called.
pub(super) fn keep_those_that_can_run(targets: &mut [Target]) {
    for target in targets.iter_mut() {
        target.scripts.retain(|script| script.can_run() || has_unknown_hat(script));
        keep_called_definitions(target);
    }
    let mut blocks = targets.iter().flat_map(|target| &target.scripts).flat_map(Script::walk);
    let waits = blocks.any(|it| matches!(it.opcode(), Some(Opcode::BroadcastAndWait | Opcode::SwitchBackdropAndWait)));
    for target in targets {
        target
            .scripts
            .retain(|it| it.blocks.len() > 1 || it.definition().is_some() || (waits && can_be_waited_for(it)));
        target.scripts.iter_mut().for_each(|script| remove_guards(&mut script.blocks));
    }
}

fn keep_called_definitions(target: &mut Target) {
    let mut definitions = HashMap::new();
    let mut pending = Vec::new();
    for (index, script) in target.scripts.iter().enumerate() {
        match script.definition() {
            Some(definition) => _ = definitions.entry(definition.signature.as_str()).or_insert(index),
            None => pending.push(index),
        }
    }
    let mut reached = HashSet::new();
    while let Some(index) = pending.pop() {
        reached.insert(index);
        pending.extend(target.scripts[index].walk().filter_map(|block| definitions.remove(called_by(block)?)));
    }
    let mut indices = 0..;
    target.scripts.retain(|_| indices.next().is_some_and(|index| reached.contains(&index)));
}

pub(super) fn called_by(block: &Block) -> Option<&str> {
    if let BlockKind::Call(call) = &block.kind { Some(&call.signature) } else { None }
}

/// An editor other than Scratch's may start it.
fn has_unknown_hat(script: &Script) -> bool {
    script.top_level && matches!(&script.blocks[0].kind, BlockKind::Unknown(opcode) if opcode.contains("_when"))
}

fn can_be_waited_for(script: &Script) -> bool {
    matches!(script.blocks[0].opcode(), Some(Opcode::WhenReceived | Opcode::WhenBackdropSwitches))
}

fn remove_guards(blocks: &mut [Block]) {
    for block in blocks {
        for (_, input) in &mut block.inputs {
            if let Input::Stack(inner) = input {
                remove_guards(inner);
            }
        }
        if let Some(cap) = Some(unguarded(block)).filter(|cap| cap.id != block.id) {
            *block = cap.clone();
        }
    }
}

/// Scripts with the same key start together, so their order matters. That of the others doesn't.
pub(super) fn event_of(script: &Script) -> (Option<Opcode>, String) {
    let hat = &script.blocks[0];
    let key = if hat.opcode() == Some(Opcode::WhenKeyPressed) { hat.choice("KEY_OPTION") } else { "" };
    (hat.opcode(), key.to_uppercase())
}

/// Its blocks and what is typed into them, without any name.
pub(super) fn outline(script: &Script) -> Vec<(Option<Opcode>, Vec<String>)> {
    let typed = |block: &Block| {
        let values = block.parts().into_iter().filter_map(|part| match part {
            Part::Literal(value, _) => Some(value.to_string()),
            _ => None,
        });
        values.collect()
    };
    script.walk().map(|block| (block.opcode(), typed(block))).collect()
}
