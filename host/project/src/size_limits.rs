//! The bounds on a loaded project that are the same for every format. They cover what is small in a file but
//! costly to run or review, such as a name that each clone repeats.

use std::collections::{HashMap, HashSet};

use crate::{Block, BlockKind, Definition, Limits, LoadError, Project, Quantity, Scalar, Script, Target, footprint};

pub(crate) fn check(project: &Project, limits: &Limits) -> Result<(), LoadError> {
    let targets = || project.targets().iter();
    LoadError::check(targets().flat_map(names).count(), limits.names, Quantity::Names)?;
    LoadError::check(data_in_blocks(project), limits.names, Quantity::Names)?;

    let signatures = project.blocks().filter_map(signature);
    let all_names = targets().flat_map(|target| names(target).chain([target.name.as_str()])).chain(signatures);
    LoadError::check(all_names.map(str::len).max().unwrap_or(0), limits.name_bytes, Quantity::NameBytes)?;

    let items = targets().flat_map(|target| &target.lists).map(|list| list.items.len());
    LoadError::check(items.sum(), limits.saved_items, Quantity::SavedItems)?;
    LoadError::check(targets().map(slots).sum(), limits.slots, Quantity::Slots)?;
    LoadError::check(footprint::of(project), limits.held_bytes, Quantity::HeldBytes)
}
pub(crate) fn names(target: &Target) -> impl Iterator<Item = &str> {
    (target.variables.iter().map(|variable| variable.name.as_str()))
        .chain(target.lists.iter().map(|list| list.name.as_str()))
        .chain(target.messages.iter().map(|message| message.name.as_str()))
        .chain(target.costumes.iter().map(|costume| costume.name.as_str()))
        .chain(target.sounds.iter().map(|sound| sound.name.as_str()))
}

/// How many variables and lists the blocks name. Scratch creates those that the file does not declare.
fn data_in_blocks(project: &Project) -> usize {
    let fields = project.blocks().flat_map(|block| &block.fields);
    let data = fields.filter(|(slot, _)| matches!(slot.as_ref(), "VARIABLE" | "LIST"));
    data.map(|(_, field)| field.value.as_str()).collect::<HashSet<_>>().len()
}

fn signature(block: &Block) -> Option<&str> {
    match &block.kind {
        BlockKind::Call(call) => Some(&call.signature),
        BlockKind::Define(definition) => Some(&definition.signature),
        _ => None,
    }
}

fn slots(target: &Target) -> usize {
    let mut parameters = HashMap::new();
    for definition in target.scripts.iter().filter_map(Script::definition) {
        parameters.entry(&*definition.signature).or_insert_with(|| weight_of_parameters(definition));
    }
    let of_block = |block: &Block| {
        let filled = block.inputs.len() + block.fields.len();
        // A call shows each word of its signature, and passes each parameter, whether or not it fills the slot.
        let implied = signature(block).map_or(0, |signature| {
            signature.split_whitespace().count().max(signature.matches('%').count())
                + parameters.get(signature).unwrap_or(&0)
        });
        filled.max(implied)
    };
    target.scripts.iter().flat_map(Script::walk).map(of_block).sum()
}

/// Each parameter counts as one, or as more if its id or default is long.
fn weight_of_parameters(definition: &Definition) -> usize {
    const BYTES_PER_SLOT: usize = 64;
    let bytes = |default: &Option<Scalar>| if let Some(Scalar::Text(text)) = default { text.len() } else { 0 };
    definition.parameters.iter().map(|it| 1 + (it.id.len() + bytes(&it.default)) / BYTES_PER_SLOT).sum()
}
