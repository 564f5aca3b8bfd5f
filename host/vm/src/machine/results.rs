//! Which of a run's variables and lists are its results, and what the project lacked for getting them.

use std::collections::BTreeMap;

use super::Machine;
use super::decoration::ReadSayings;
use crate::analysis::{Aspect, Cell, Owner};
use crate::program::Sprite;
use crate::value::{Digits, Value};
use crate::{Data, DataId, DataName, Missing, Program};

/// A variable or list whose name another target uses too.
pub(super) struct Namesake {
    name: DataName,
    sprite: usize,
    /// Among the sprite's variables, or its lists.
    position: usize,
    cell: Cell,
    at_start: Vec<Value>,
}

/// Each variable and list of a sprite, with its position.
fn data_of(sprite: &Sprite) -> impl Iterator<Item = (DataName, usize, Cell)> {
    let variables = (sprite.variables.iter().enumerate())
        .map(|(position, it)| (DataName::Variable(it.name.clone()), position, Cell::Slot(sprite.locals[it.place])));
    let lists = sprite.lists.iter().enumerate();
    variables.chain(lists.map(|(position, it)| (DataName::List(it.name.clone()), position, Cell::List(it.place))))
}

/// The variables and lists of each name, with their sprites and positions.
pub(crate) type DataByName = BTreeMap<DataName, Vec<(usize, usize, Cell)>>;

impl Program {
    /// Every variable and list, in the order of their names.
    pub fn data(&self) -> impl Iterator<Item = Data<'_>> {
        self.data_by_name().iter().flat_map(move |(name, places)| {
            let (DataName::Variable(text) | DataName::List(text)) = name;
            let is_list = matches!(name, DataName::List(_));
            places.iter().map(move |&(owner, position, cell)| Data {
                id: DataId { owner, is_list, position },
                name: text,
                is_written: self.is_written(cell),
            })
        })
    }
    fn data_by_name(&self) -> &DataByName {
        self.data_by_name.get_or_init(|| {
            let mut by_name = DataByName::new();
            for (index, sprite) in self.sprites.iter().enumerate() {
                for (name, position, cell) in data_of(sprite) {
                    by_name.entry(name).or_default().push((index, position, cell));
                }
            }
            by_name
        })
    }
}

impl Machine<'_> {
    /// Clears the results, and notes how the data starts whose names are used twice.
    pub(super) fn set_up_results(&mut self) {
        let program = self.program;
        for name in &self.setup.results {
            let cells = || program.data_by_name().get(name).into_iter().flatten().map(|(.., cell)| *cell);
            for cell in cells() {
                if let Cell::Slot(slot) = cell {
                    self.set(slot, Value::ZERO);
                }
            }
            if !cells().any(|cell| program.is_written(cell)) {
                self.record.missing.push(Missing::Writer(name.clone()));
            }
        }
        if self.reads().is_none() {
            return;
        }
        for (name, places) in program.data_by_name().iter().filter(|(_, places)| places.len() > 1) {
            for &(sprite, position, cell) in places {
                let at_start = self.values_of(name, sprite, position).to_vec();
                self.namesakes.push(Namesake { name: name.clone(), sprite, position, cell, at_start });
            }
        }
    }

    fn values_of(&self, name: &DataName, sprite: usize, position: usize) -> &[Value] {
        match name {
            DataName::Variable(_) => {
                std::slice::from_ref(self.local(sprite, self.sprite_of(sprite).variables[position].place))
            }
            DataName::List(_) => self.own_list(sprite, position),
        }
    }

    /// Of those with one name, the first that the run has changed, else the first that a script can write.
    pub(super) fn shared_names(&self) -> BTreeMap<DataName, usize> {
        let is_same = |(a, b): (&Value, &Value)| a.to_units(&mut Digits::new()) == b.to_units(&mut Digits::new());
        let rank = |it: &&Namesake| {
            let now = self.values_of(&it.name, it.sprite, it.position);
            let is_unchanged = now.len() == it.at_start.len() && now.iter().zip(&it.at_start).all(is_same);
            (is_unchanged, !self.program.is_written(it.cell))
        };
        let groups = self.namesakes.chunk_by(|one, next| one.name == next.name);
        groups.filter_map(|group| group.iter().min_by_key(rank)).map(|it| (it.name.clone(), it.sprite)).collect()
    }

    /// The costumes that were replaced by the placeholder, as far as what is read can depend on them.
    pub(super) fn replaced_costumes_that_matter(&self) -> Vec<(usize, usize)> {
        let mut replaced: Vec<_> = self.stage.replaced_costumes().collect();
        if let Some(reads) = self.reads().filter(|_| !replaced.is_empty()) {
            let cells = self.read_cells(reads, &ReadSayings::All);
            // A picture that only delays the result may delay it for ever, as in `wait until <touching color>`.
            let influences = [self.influences(&cells), self.program.influence().causes_and_delays(&cells)];
            let matters =
                |sprite| influences.iter().any(|set| set.contains(Cell::Of(Owner::Original(sprite), Aspect::Pictures)));
            replaced.retain(|(sprite, _)| matters(*sprite));
        }
        replaced
    }

    pub(super) fn missing_picture(&self, (sprite, costume): (usize, usize)) -> Missing {
        let sprite = &self.program.sprites[sprite];
        Missing::Picture {
            sprite: sprite.name.clone(),
            costume: self.texts.literal(sprite.costume_names[costume]).to_text(),
        }
    }
}
