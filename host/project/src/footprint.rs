//! About how much memory a loaded project holds. The figures are fixed, so that every build refuses the same projects.

use std::collections::HashMap;

use crate::{Block, BlockKind, Field, Input, Project, Scalar, Target};

const BLOCK: usize = 96;
const SLOT: usize = 80;
/// A saved value, or the place of a text.
const VALUE: usize = 24;
/// What the allocator adds to a text.
const ALLOCATION: usize = 24;

pub(crate) fn of(project: &Project) -> usize {
    let mut names = HashMap::new();
    for (id, name) in project.targets().iter().flat_map(ids_and_names) {
        names.entry(id).and_modify(|longest| *longest = name.len().max(*longest)).or_insert(name.len());
    }
    let blocks: usize = project.blocks().map(|block| of_block(block, &names)).sum();
    project.assets().archive.picture_bytes() + blocks + project.targets().iter().map(of_data).sum::<usize>()
}

fn ids_and_names(target: &Target) -> impl Iterator<Item = (&str, &str)> {
    (target.variables.iter().map(|it| (&*it.id, &*it.name)))
        .chain(target.lists.iter().map(|it| (&*it.id, &*it.name)))
        .chain(target.messages.iter().map(|it| (&*it.id, &*it.name)))
}

fn of_data(target: &Target) -> usize {
    let values = target.variables.iter().map(|it| &it.value).chain(target.lists.iter().flat_map(|it| &it.items));
    let names = ids_and_names(target).map(|(id, name)| of_text(id) + of_text(name));
    values.map(|value| VALUE + of_scalar(value)).chain(names).sum()
}

/// `names` has the length of the name that each id stands for.
fn of_block(block: &Block, names: &HashMap<&str, usize>) -> usize {
    let of_field = |field: &Field| {
        // Text shows the name that the id leads to, whatever name the block has saved.
        let shown = field.id.as_deref().and_then(|id| names.get(id)).copied().unwrap_or(0);
        ALLOCATION + field.value.len().max(shown) + field.id.as_deref().map_or(0, of_text)
    };
    let of_input = |input: &Input| match input {
        Input::Literal(value) => of_scalar(value),
        Input::Menu(field) => of_field(field),
        Input::Empty | Input::Reporter(_) | Input::Stack(_) => 0,
    };
    let inputs = block.inputs.iter().map(|(name, input)| SLOT + name.len() + of_input(input));
    let fields = block.fields.iter().map(|(name, field)| SLOT + name.len() + of_field(field));
    BLOCK + of_kind(&block.kind) + inputs.chain(fields).sum::<usize>()
}

fn of_kind(kind: &BlockKind) -> usize {
    match kind {
        BlockKind::Call(call) => call.parameter_ids.iter().chain([&call.signature]).map(|it| VALUE + of_text(it)).sum(),
        BlockKind::Define(definition) => {
            let parameters = definition.parameters.iter();
            let parameters = parameters
                .map(|it| SLOT + of_text(&it.id) + of_text(&it.name) + it.default.as_ref().map_or(0, of_scalar));
            of_text(&definition.signature) + parameters.sum::<usize>()
        }
        BlockKind::Unknown(opcode) => of_text(opcode),
        BlockKind::Builtin(_) | BlockKind::Missing => 0,
    }
}

/// A text counts twice, because compiling copies it.
fn of_scalar(value: &Scalar) -> usize {
    if let Scalar::Text(text) = value { of_text(text) + text.len() } else { 0 }
}

fn of_text(text: &str) -> usize {
    ALLOCATION + text.len()
}
