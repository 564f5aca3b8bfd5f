//! Finds what a block names, as Scratch does.

use std::collections::HashMap;

use greenflag_project::{Field, Project, Scalar, Target};
use greenflag_sdk::wire;

/// How much of a list plugins see. The SDK's documentation promises this many.
const SAVED_ITEMS: usize = 1_000;
const STAGE: usize = 0;

/// A target, whether a list is meant, and an id or a name.
type Key<'p> = (usize, bool, &'p str);

#[derive(Default)]
pub(super) struct Names<'p> {
    pub(super) variables: Vec<wire::Variable>,
    pub(super) messages: Vec<String>,
    variables_by_id: HashMap<Key<'p>, u32>,
    variables_by_name: HashMap<Key<'p>, u32>,
    sprites: HashMap<&'p str, usize>,
    /// By id: the name, and its place in `messages` once a block has named it.
    declared_messages: HashMap<&'p str, (&'p str, Option<u32>)>,
    messages_in_capitals: HashMap<String, u32>,
}

impl<'p> Names<'p> {
    pub(super) fn of(project: &'p Project) -> Self {
        let mut names = Self::default();
        for (index, target) in project.targets().iter().enumerate() {
            names.declare_data(index, target);
            if index != STAGE {
                names.sprites.entry(&target.name).or_insert(index);
            }
        }
        for message in &project.stage().messages {
            names.declared_messages.insert(&message.id, (&message.name, None));
        }
        names
    }

    fn declare_data(&mut self, index: usize, target: &'p Target) {
        for variable in &target.variables {
            let saved = std::slice::from_ref(&variable.value);
            self.declare((index, false, &variable.name), Some(&variable.id), saved, variable.shown);
        }
        for list in &target.lists {
            self.declare((index, true, &list.name), Some(&list.id), &list.items, list.shown);
        }
    }

    fn declare(&mut self, key: Key<'p>, id: Option<&'p str>, saved: &[Scalar], shown: bool) -> u32 {
        let (target, is_list, name) = key;
        let index = self.variables.len() as u32;
        self.variables.push(wire::Variable {
            name: name.to_owned(),
            target,
            is_list,
            saved: saved.iter().take(SAVED_ITEMS).map(Scalar::to_string).collect(),
            length: if is_list { saved.len() } else { 0 },
            shown,
            used_by_tests: false,
        });
        self.variables_by_name.entry(key).or_insert(index);
        if let Some(id) = id {
            self.variables_by_id.insert((target, is_list, id), index);
        }
        index
    }

    /// By id and then by name, each in the target and then in the stage. Failing that, Scratch creates it.
    pub(super) fn variable(&mut self, target: usize, is_list: bool, field: &'p Field) -> u32 {
        let find = |table: &HashMap<Key<'p>, u32>, key| {
            [target, STAGE].into_iter().find_map(|owner| table.get(&(owner, is_list, key)).copied())
        };
        let id = field.id.as_deref();
        let found =
            id.and_then(|id| find(&self.variables_by_id, id)).or_else(|| find(&self.variables_by_name, &field.value));
        found.unwrap_or_else(|| {
            let saved: &[Scalar] = if is_list { &[] } else { &[Scalar::Number(0.0)] };
            self.declare((target, is_list, &field.value), id, saved, false)
        })
    }

    /// The variable that `[property] of [target]` reads. A built-in property of that name comes first.
    pub(super) fn property(&self, target: usize, property: &'p str) -> Option<u32> {
        let built_in: &[&str] = if target == STAGE {
            &["background #", "backdrop #", "backdrop name", "volume"]
        } else {
            &["x position", "y position", "direction", "costume #", "costume name", "size", "volume"]
        };
        self.variables_by_name.get(&(target, false, property)).copied().filter(|_| !built_in.contains(&property))
    }

    /// The target that a menu's choice means, in a block of `own`.
    pub(super) fn target(&self, own: usize, choice: &str) -> Option<usize> {
        match choice {
            "_myself_" => Some(own),
            "_stage_" => Some(STAGE),
            name => self.sprites.get(name).copied(),
        }
    }

    /// The message that a broadcast's menu sends. If the menu has an id, only that counts: a stale one sends nothing.
    pub(super) fn message_sent(&mut self, menu: &'p Field) -> Option<u32> {
        let Some(id) = menu.id.as_deref().filter(|id| !id.is_empty()) else { return Some(self.message(&menu.value)) };
        let (name, known) = *self.declared_messages.get(id)?;
        let index = known.unwrap_or_else(|| self.message(name));
        self.declared_messages.insert(id, (name, Some(index)));
        Some(index)
    }

    pub(super) fn message(&mut self, name: &str) -> u32 {
        *self.messages_in_capitals.entry(name.to_uppercase()).or_insert_with(|| {
            self.messages.push(name.to_owned());
            self.messages.len() as u32 - 1
        })
    }
}
