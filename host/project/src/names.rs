//! Finds the variable, list, sprite or message that a block names, as Scratch does.

use std::collections::HashMap;

use crate::{Field, Message, Target};

const STAGE: usize = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DataKind {
    Variable,
    List,
}

/// A variable or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DataRef {
    /// The index of the target that owns it. The stage is 0.
    pub owner: usize,
    /// Its index among the owner's variables or lists. Those that blocks create follow the declared ones.
    pub index: usize,
}

/// The variables, lists and sprites of a project. A `target` is an index into [`crate::Project::targets`].
#[derive(Debug)]
pub struct Names {
    /// By target, and then by [`DataKind`].
    tables: Vec<[Table; 2]>,
    sprites: HashMap<Box<str>, usize>,
}

/// One target's variables, or its lists.
#[derive(Debug, Default)]
struct Table {
    by_id: HashMap<Box<str>, usize>,
    by_name: HashMap<Box<str>, usize>,
    count: usize,
}

impl Table {
    fn of<'a>(ids_and_names: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut table = Self::default();
        for (id, name) in ids_and_names {
            table.add(Some(id), name);
        }
        table
    }

    fn add(&mut self, id: Option<&str>, name: &str) -> usize {
        let index = self.count;
        self.by_id.extend(id.map(|id| (id.into(), index)));
        self.by_name.entry(name.into()).or_insert(index);
        self.count += 1;
        index
    }
}

impl Names {
    /// `targets` are the stage and then the sprites.
    pub fn of(targets: &[Target]) -> Self {
        let tables = |target: &Target| {
            let variables = target.variables.iter().map(|variable| (&*variable.id, &*variable.name));
            [Table::of(variables), Table::of(target.lists.iter().map(|list| (&*list.id, &*list.name)))]
        };
        // Reversed, so that the first of two sprites with one name is kept.
        let sprites = targets.iter().enumerate().skip(1).rev();
        Self {
            tables: targets.iter().map(tables).collect(),
            sprites: sprites.map(|(index, sprite)| (sprite.name.as_str().into(), index)).collect(),
        }
    }

    /// What a field in a block of `target` names. Scratch tries the id and then the name, each in the target and then
    /// in the stage.
    pub fn find(&self, target: usize, kind: DataKind, field: &Field) -> Option<DataRef> {
        let search = |key: &str, map: fn(&Table) -> &HashMap<Box<str>, usize>| {
            [target, STAGE].into_iter().find_map(|owner| {
                map(&self.tables[owner][kind as usize]).get(key).map(|&index| DataRef { owner, index })
            })
        };
        let by_id = field.id.as_deref().and_then(|id| search(id, |table| &table.by_id));
        by_id.or_else(|| search(&field.value, |table| &table.by_name))
    }

    /// Like [`Self::find`], but gives `target` a new variable or list if there is none, as Scratch does when the block
    /// runs. Also returns whether it is new.
    pub fn find_or_create(&mut self, target: usize, kind: DataKind, field: &Field) -> (DataRef, bool) {
        if let Some(found) = self.find(target, kind, field) {
            return (found, false);
        }
        let index = self.tables[target][kind as usize].add(field.id.as_deref(), &field.value);
        (DataRef { owner: target, index }, true)
    }

    /// The variable that `(name) of (owner)` reads. That block never falls back on the stage's variables.
    pub fn variable_of(&self, owner: usize, name: &str) -> Option<DataRef> {
        self.tables[owner][DataKind::Variable as usize].by_name.get(name).map(|&index| DataRef { owner, index })
    }

    /// The target that a menu's choice means: the stage for `_stage_`, and otherwise the sprite of that name.
    pub fn target(&self, choice: &str) -> Option<usize> {
        if choice == "_stage_" { Some(STAGE) } else { self.sprites.get(choice).copied() }
    }
}

/// The messages that the stage declares.
#[derive(Debug)]
pub struct Messages<'p> {
    by_id: HashMap<&'p str, &'p Message>,
}

/// What the menu of a `broadcast` block sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Broadcast<'p> {
    /// The message with the menu's id. The name saved in the menu may be an old one.
    Declared(&'p Message),
    /// The menu has no id, so Scratch looks its name up when the block runs.
    ByName,
    /// No message has the menu's id, so the block sends nothing.
    Nothing,
}

impl<'p> Messages<'p> {
    pub fn new(declared: &'p [Message]) -> Self {
        Self { by_id: declared.iter().map(|message| (message.id.as_str(), message)).collect() }
    }

    pub fn find(&self, menu: &Field) -> Broadcast<'p> {
        let Some(id) = menu.id.as_deref().filter(|id| !id.is_empty()) else { return Broadcast::ByName };
        self.by_id.get(id).map_or(Broadcast::Nothing, |message| Broadcast::Declared(message))
    }

    /// The name of the message that a broadcast's menu sends. A `when I receive` hat matches it in any letter case.
    pub fn name_sent_by(&self, menu: &'p Field) -> Option<&'p str> {
        match self.find(menu) {
            Broadcast::Declared(message) => Some(&message.name),
            Broadcast::ByName => Some(&menu.value),
            Broadcast::Nothing => None,
        }
    }
}
