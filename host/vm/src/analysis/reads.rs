//! The cells and `say` blocks that stand behind what a test reads.

use std::collections::BTreeSet;

use greenflag_project::Opcode;

use super::{Aspect, Cell, Global, Owner};
use crate::bytecode::Pc;
use crate::{Program, Read, SpriteProperty};

/// The cells that hold what is read, but for sayings and random numbers.
pub(crate) fn cells_read(program: &Program, reads: &BTreeSet<Read>) -> Vec<Cell> {
    let mut cells = Vec::new();
    let globals = [
        (Read::Silence, Global::Answer),
        (Read::Questions, Global::Questions),
        (Read::PenCount, Global::PenLines),
        (Read::PenLength, Global::PenLines),
        (Read::PenLines, Global::PenLines),
        (Read::PenLines, Global::PenStyles),
    ];
    cells.extend(globals.iter().filter(|(read, _)| reads.contains(read)).map(|(_, global)| Cell::Global(*global)));
    let is_read = |read: &dyn Fn(Option<String>) -> Read, name: &String| {
        reads.contains(&read(None)) || reads.contains(&read(Some(name.clone())))
    };
    for (index, sprite) in program.sprites.iter().enumerate() {
        let variables = sprite.variables.iter().filter(|datum| is_read(&Read::Variable, &datum.name));
        cells.extend(variables.map(|datum| Cell::Slot(sprite.locals[datum.place])));
        let lists = sprite.lists.iter().filter(|datum| is_read(&Read::List, &datum.name));
        cells.extend(lists.map(|datum| Cell::List(datum.place)));
        let reads_property = |property| is_read(&|name| Read::Sprite { name, property }, &sprite.name);
        let reads_all = reads_property(None);
        for property in SpriteProperty::ALL.into_iter().filter(|property| reads_all || reads_property(Some(*property)))
        {
            cells.extend(property_cells(index, property));
        }
    }
    cells
}

fn property_cells(sprite: usize, property: SpriteProperty) -> Vec<Cell> {
    let own = |aspect| Cell::Of(Owner::Original(sprite), aspect);
    // The stop sign takes bubbles down and deletes clones.
    let stop = Cell::Global(Global::Stopped);
    match property {
        SpriteProperty::X => vec![own(Aspect::X)],
        SpriteProperty::Y => vec![own(Aspect::Y)],
        SpriteProperty::Direction => vec![own(Aspect::Direction)],
        SpriteProperty::Size => vec![own(Aspect::Size)],
        SpriteProperty::Visible => vec![own(Aspect::Visible)],
        SpriteProperty::Costume => vec![own(Aspect::Costume)],
        SpriteProperty::Layer => vec![Cell::Global(Global::Layers), stop],
        SpriteProperty::Bubble => vec![own(Aspect::Bubble), stop],
        SpriteProperty::Clones => {
            vec![Cell::Of(Owner::Clones(sprite), Aspect::Existence), Cell::Global(Global::UnknownClone), stop]
        }
    }
}

/// What a test reads of the things that are said and thought.
#[derive(Clone, Copy)]
pub(crate) struct SayingsRead<'r>(pub(crate) &'r BTreeSet<Read>);

impl SayingsRead<'_> {
    pub(crate) fn has(self, read: &Read) -> bool {
        self.0.contains(read)
    }

    /// The `say` and `think` blocks whose texts are read.
    pub(crate) fn sites(self, program: &Program) -> Vec<Pc> {
        let reads_thoughts = self.has(&Read::LastOutput) || self.has(&Read::AllOutput);
        let reads_says = reads_thoughts || [Read::LastSaid, Read::AllSaid, Read::Silence].iter().any(|it| self.has(it));
        let is_read = |opcode| match opcode {
            Opcode::Say | Opcode::SayFor => reads_says,
            Opcode::Think | Opcode::ThinkFor => reads_thoughts,
            _ => false,
        };
        program.code.primitive_sites().filter(|(_, site)| is_read(site.opcode)).map(|(pc, _)| pc).collect()
    }

    /// Whether a later saying makes all earlier ones irrelevant.
    pub(crate) fn only_the_last(self) -> bool {
        !self.has(&Read::AllSaid) && !self.has(&Read::AllOutput)
    }
}
