//! Finds the key that a project is started with, in place of the flag.

use std::collections::BTreeMap;

use greenflag_project::{Block, Input, Opcode, Project, Script};
use greenflag_vm::Key;

/// The key under which most blocks go on by themselves. Without any flag script, every key's blocks count.
pub(super) fn find(project: &Project) -> Option<Key> {
    let scripts = || project.targets().iter().flat_map(|target| &target.scripts).filter(|it| it.blocks.len() > 1);
    let hat = |script: &Script| script.hat()?.opcode();
    let has_flag_script = scripts().any(|script| hat(script) == Some(Opcode::WhenFlagClicked));
    let goes_on = |script: &Script| {
        script
            .walk()
            .any(|block| matches!(block.opcode(), Some(Opcode::Forever | Opcode::RepeatUntil | Opcode::Broadcast)))
    };
    let mut weights = BTreeMap::<&str, (bool, usize)>::new();
    for script in scripts().filter(|script| hat(script) == Some(Opcode::WhenKeyPressed)) {
        let Some(key) = script.blocks[0].field("KEY_OPTION") else { continue };
        let (has_loop, blocks) = weights.entry(&key.value).or_default();
        *has_loop |= goes_on(script);
        *blocks += script.walk().count();
    }
    for script in scripts().filter(|script| hat(script) == Some(Opcode::WhenFlagClicked)) {
        let Some(key) = awaited_key(script) else { continue };
        let (has_loop, blocks) = weights.entry(key).or_default();
        (*has_loop, *blocks) = (true, *blocks + script.walk().count());
    }
    let (name, _) = weights
        .into_iter()
        .filter(|(_, (has_loop, _))| *has_loop || !has_flag_script)
        .max_by_key(|(_, weight)| *weight)?;
    Key::from_name(if name == "any" { "space" } else { name })
}

/// The key of a `wait until <key pressed?>` that stands outside any loop.
fn awaited_key(script: &Script) -> Option<&str> {
    let waits = script.blocks.iter().filter(|block| block.opcode() == Some(Opcode::WaitUntil));
    let pressed = waits.flat_map(Block::walk).find(|block| block.opcode() == Some(Opcode::KeyPressed))?;
    if let Input::Menu(menu) = pressed.input("KEY_OPTION")? { Some(&menu.value) } else { None }
}
