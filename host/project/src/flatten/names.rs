//! Numbers the variables, lists and messages that blocks name, for a plugin's input.

use std::collections::HashMap;

use crate::{Broadcast, DataKind, DataRef, Field, Messages, Project, Scalar};
use greenflag_sdk::wire;

/// How much of a list plugins see. The SDK's documentation promises this many.
const SAVED_ITEMS: usize = 1_000;
const STAGE: usize = 0;

pub(super) struct Names<'p> {
    pub(super) variables: Vec<wire::Variable>,
    pub(super) messages: Vec<String>,
    owners: crate::Names,
    /// Indexes into `variables`.
    variable_numbers: HashMap<(DataKind, DataRef), u32>,
    declared_messages: Messages<'p>,
    /// Indexes into `messages`. The one by id saves putting a long name into capitals for each broadcast.
    messages_by_id: HashMap<&'p str, u32>,
    messages_in_capitals: HashMap<String, u32>,
}

impl<'p> Names<'p> {
    pub(super) fn of(project: &'p Project) -> Self {
        let mut names = Self {
            variables: Vec::new(),
            messages: Vec::new(),
            owners: crate::Names::of(project.targets()),
            variable_numbers: HashMap::new(),
            declared_messages: Messages::new(&project.stage().messages),
            messages_by_id: HashMap::new(),
            messages_in_capitals: HashMap::new(),
        };
        for (owner, target) in project.targets().iter().enumerate() {
            for (index, variable) in target.variables.iter().enumerate() {
                let saved = std::slice::from_ref(&variable.value);
                names.declare(DataKind::Variable, DataRef { owner, index }, &variable.name, saved, variable.shown);
            }
            for (index, list) in target.lists.iter().enumerate() {
                names.declare(DataKind::List, DataRef { owner, index }, &list.name, &list.items, list.shown);
            }
        }
        names
    }

    fn declare(&mut self, kind: DataKind, data: DataRef, name: &str, saved: &[Scalar], shown: bool) {
        let is_list = kind == DataKind::List;
        self.variable_numbers.insert((kind, data), self.variables.len() as u32);
        self.variables.push(wire::Variable {
            name: name.to_owned(),
            target: data.owner,
            is_list,
            saved: saved.iter().take(SAVED_ITEMS).map(Scalar::to_string).collect(),
            length: if is_list { saved.len() } else { 0 },
            shown,
            used_by_tests: false,
        });
    }

    pub(super) fn variable(&mut self, target: usize, is_list: bool, field: &Field) -> u32 {
        let kind = if is_list { DataKind::List } else { DataKind::Variable };
        let (data, is_new) = self.owners.find_or_create(target, kind, field);
        if is_new {
            let saved: &[Scalar] = if is_list { &[] } else { &[Scalar::Number(0.0)] };
            self.declare(kind, data, &field.value, saved, false);
        }
        self.variable_numbers[&(kind, data)]
    }

    /// The variable that `[property] of [target]` reads. A built-in property of that name comes first.
    pub(super) fn property(&self, target: usize, property: &str) -> Option<u32> {
        let built_in: &[&str] = if target == STAGE {
            &["background #", "backdrop #", "backdrop name", "volume"]
        } else {
            &["x position", "y position", "direction", "costume #", "costume name", "size", "volume"]
        };
        let variable = self.owners.variable_of(target, property).filter(|_| !built_in.contains(&property))?;
        Some(self.variable_numbers[&(DataKind::Variable, variable)])
    }

    /// The target that a menu's choice means, in a block of `own`.
    pub(super) fn target(&self, own: usize, choice: &str) -> Option<usize> {
        if choice == "_myself_" { Some(own) } else { self.owners.target(choice) }
    }

    /// The message that a broadcast's menu sends.
    pub(super) fn message_sent(&mut self, menu: &Field) -> Option<u32> {
        match self.declared_messages.find(menu) {
            Broadcast::Declared(message) => {
                let known = self.messages_by_id.get(&*message.id).copied();
                let index = known.unwrap_or_else(|| self.message(&message.name));
                self.messages_by_id.insert(&message.id, index);
                Some(index)
            }
            Broadcast::ByName => Some(self.message(&menu.value)),
            Broadcast::Nothing => None,
        }
    }

    pub(super) fn message(&mut self, name: &str) -> u32 {
        *self.messages_in_capitals.entry(name.to_uppercase()).or_insert_with(|| {
            self.messages.push(name.to_owned());
            self.messages.len() as u32 - 1
        })
    }
}
