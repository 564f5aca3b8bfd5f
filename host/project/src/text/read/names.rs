//! What the names in a text project refer to.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use indexmap::{IndexMap, IndexSet};

use super::phrase::{Item, ItemKind};
use crate::signature;
use crate::text::tokens::single_spaced;
use crate::text::vocabulary::Key;
use crate::{DataKind, Field, List, Message, Scalar, Target, Variable};

/// The stage's place among the targets.
pub(super) const GLOBAL: usize = 0;

/// The names of the whole project, by target.
#[derive(Default)]
pub(super) struct Names {
    scopes: Vec<Scope>,
    messages: IndexSet<String>,
    /// Names whose unusual spaces are escaped somewhere in the text, which shows that they are intended.
    oddly_spaced: HashSet<String>,
    /// The words of those variables, lists and parameters that are worded like a built-in block.
    worded_values: HashSet<Key>,
    /// The targets' places, by sprite name.
    pub(super) sprites: HashMap<String, usize>,
}

#[derive(Default)]
struct Scope {
    variables: IndexMap<String, Variable>,
    lists: IndexMap<String, List>,
    signatures: IndexSet<String>,
    by_wording: HashMap<String, usize>,
    by_key: HashMap<Key, usize>,
}

impl Names {
    pub(super) fn add_target(&mut self) {
        self.scopes.push(Scope::default());
    }

    pub(super) fn keep_spacing_of(&mut self, name: &str) {
        if single_spaced(name) != name {
            self.oddly_spaced.insert(name.to_owned());
        }
    }

    /// Notes the name of a variable, list or parameter.
    pub(super) fn note_value(&mut self, name: &str) {
        self.worded_values.extend(Some(Key::of_name(name)).filter(|key| !key.entries().is_empty()));
    }

    pub(super) fn has_value_worded(&self, key: &Key) -> bool {
        self.worded_values.contains(key)
    }

    /// The name that a menu picks. A stray space or a capital `V` must not make it another name.
    pub(super) fn chosen_by<'i>(&self, item: &'i Item<'_>) -> Option<Cow<'i, str>> {
        match &item.kind {
            ItemKind::SquareMenu(Cow::Borrowed(name)) if !self.oddly_spaced.contains(*name) => {
                Some(single_spaced(name))
            }
            ItemKind::Text(Cow::Borrowed(text)) if !self.oddly_spaced.contains(*text) => {
                let text = single_spaced(text);
                let name = text.strip_suffix(['v', 'V']).and_then(|rest| rest.strip_suffix(' '));
                Some(name.map(str::to_owned).map_or(text, Cow::Owned))
            }
            _ => item.choice().map(Cow::Borrowed),
        }
    }

    /// False if the target has one of that name already.
    pub(super) fn declare_variable(&mut self, target: usize, name: String, value: Scalar, shown: bool) -> bool {
        self.note_value(&name);
        let variables = &mut self.scopes[target].variables;
        let id = format!("variable-{target}-{}", variables.len());
        variables.insert(name.clone(), Variable { id, name, value, shown }).is_none()
    }

    /// False if the target has one of that name already.
    pub(super) fn declare_list(&mut self, target: usize, name: String, items: Vec<Scalar>, shown: bool) -> bool {
        self.note_value(&name);
        let lists = &mut self.scopes[target].lists;
        let id = format!("list-{target}-{}", lists.len());
        lists.insert(name.clone(), List { id, name, items, shown }).is_none()
    }

    /// The target's own variable or list, or else the stage's.
    pub(super) fn find(&self, target: usize, kind: DataKind, name: &str) -> Option<Field> {
        let id = [target, GLOBAL].into_iter().find_map(|owner| match kind {
            DataKind::Variable => self.scopes[owner].variables.get(name).map(|variable| &variable.id),
            DataKind::List => self.scopes[owner].lists.get(name).map(|list| &list.id),
        })?;
        Some(Field { value: name.to_owned(), id: Some(id.clone()) })
    }

    /// A name that is declared nowhere is for all sprites.
    pub(super) fn find_or_declare(&mut self, target: usize, kind: DataKind, name: &str) -> Field {
        self.find(target, kind, name).unwrap_or_else(|| {
            match kind {
                DataKind::Variable => self.declare_variable(GLOBAL, name.to_owned(), Scalar::Number(0.0), false),
                DataKind::List => self.declare_list(GLOBAL, name.to_owned(), Vec::new(), false),
            };
            self.find_or_declare(target, kind, name)
        })
    }

    pub(super) fn data_names(&self, target: usize) -> impl Iterator<Item = &str> {
        let scopes = [target, GLOBAL].into_iter().map(|owner| &self.scopes[owner]);
        scopes.flat_map(|scope| scope.variables.keys().chain(scope.lists.keys())).map(String::as_str)
    }

    pub(super) fn message(&mut self, name: &str) -> Field {
        let (index, _) = self.messages.insert_full(name.to_owned());
        Field { value: name.to_owned(), id: Some(message_id(index)) }
    }

    pub(super) fn define(&mut self, target: usize, signature: String) {
        let scope = &mut self.scopes[target];
        let (wording, key) = (signature::wording(&signature), Key::of_signature(&signature));
        let (index, _) = scope.signatures.insert_full(signature);
        scope.by_wording.entry(wording).or_insert(index);
        scope.by_key.entry(key).or_insert(index);
    }

    /// The target's custom block that best matches a call as it is written.
    pub(super) fn called(&self, target: usize, written: &str, key: &Key) -> Option<&str> {
        let scope = &self.scopes[target];
        let index = (scope.signatures.get_index_of(written))
            .or_else(|| scope.by_wording.get(&signature::wording(written)).copied())
            .or_else(|| scope.by_key.get(key).copied())?;
        Some(&scope.signatures[index])
    }

    pub(super) fn signatures(&self, target: usize) -> impl Iterator<Item = &str> {
        self.scopes[target].signatures.iter().map(String::as_str)
    }

    /// Whether some target has a custom block with this key, or a variable or list with this name.
    pub(super) fn is_known_somewhere(&self, key: &Key, name: Option<&str>) -> bool {
        self.scopes.iter().any(|scope| match name {
            Some(name) => scope.variables.contains_key(name) || scope.lists.contains_key(name),
            None => scope.by_key.contains_key(key),
        })
    }

    pub(super) fn move_into(self, targets: &mut [Target]) {
        let message = |(index, name)| Message { id: message_id(index), name };
        targets[GLOBAL].messages = self.messages.into_iter().enumerate().map(message).collect();
        for (target, scope) in targets.iter_mut().zip(self.scopes) {
            target.variables = scope.variables.into_values().collect();
            target.lists = scope.lists.into_values().collect();
        }
    }
}

fn message_id(index: usize) -> String {
    format!("message-{index}")
}
