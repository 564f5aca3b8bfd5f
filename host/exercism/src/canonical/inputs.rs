//! How inputs reach a project: single values as answers, arrays as lists.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::RESULT_LIST;
use super::text::{self, Side};
use crate::Limits;

/// A name has to be readable in the palette, and a long one would be repeated for every field inside it.
const NAME_BYTES: usize = 200;

/// One case's inputs, under names such as `position.x`.
pub(super) type Given = Vec<(String, Input)>;

pub(super) enum Input {
    /// `null`, which stands in for a single value or for an array.
    Nothing,
    Single(String),
    List {
        items: Vec<String>,
        slot: Slot,
    },
}

/// All the inputs that the cases of one property have, in order of first appearance.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Signature {
    pub(crate) property: String,
    pub(crate) slots: Vec<(String, Slot)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Slot {
    /// An answer, since no case has given it anything but `null`.
    Unused,
    Answer,
    List,
    /// A list whose items are rows of values.
    Rows,
    /// A list whose items are the values of these fields.
    Records(Vec<String>),
}

impl Slot {
    pub(crate) fn is_list(&self) -> bool {
        !self.is_answer()
    }

    pub(crate) fn is_answer(&self) -> bool {
        matches!(self, Self::Unused | Self::Answer)
    }
}

impl Signature {
    pub(super) fn new(property: &str, given: &Given, limits: &Limits) -> Result<Self, String> {
        let mut signature = Self { property: property.to_owned(), slots: Vec::new() };
        signature.widen(given, limits)?;
        Ok(signature)
    }

    pub(crate) fn names(&self, wanted: fn(&Slot) -> bool) -> impl Iterator<Item = &str> {
        self.slots.iter().filter(move |(_, slot)| wanted(slot)).map(|(name, _)| name.as_str())
    }

    pub(super) fn widen(&mut self, given: &Given, limits: &Limits) -> Result<(), String> {
        for (name, input) in given {
            let new = match input {
                Input::Nothing => Slot::Unused,
                Input::Single(_) => Slot::Answer,
                Input::List { slot, .. } => slot.clone(),
            };
            let is_full = self.slots.len() == limits.case_inputs;
            match self.slots.iter_mut().find(|(known, _)| known == name).map(|(_, slot)| slot) {
                None if is_full => return Err(format!("its property has more than {} inputs", limits.case_inputs)),
                None => self.slots.push((name.clone(), new)),
                Some(_) if new == Slot::Unused => {}
                Some(old @ Slot::Unused) => *old = new,
                Some(old) if old.is_list() != new.is_list() => {
                    return Err(format!("its input {name:?} is an array in one case and a single value in another"));
                }
                Some(old @ Slot::List) => *old = new,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// A case's answers and lists, empty where it has no such input.
    pub(super) fn arrange(&self, given: &Given) -> (Vec<String>, Vec<(String, Vec<String>)>) {
        let find = |wanted: &str| given.iter().find(|(name, _)| name == wanted).map(|(_, input)| input);
        let answers = self.names(Slot::is_answer).map(|name| match find(name) {
            Some(Input::Single(text)) => text.clone(),
            _ => String::new(),
        });
        let lists = self.names(Slot::is_list).map(|name| match find(name) {
            Some(Input::List { items, .. }) => (name.to_owned(), items.clone()),
            _ => (name.to_owned(), Vec::new()),
        });
        (answers.collect(), lists.collect())
    }
}

pub(super) fn flatten(input: &Map<String, Value>) -> Result<Given, String> {
    let mut given = Vec::new();
    flatten_into(&mut given, "", input)?;
    Ok(given)
}

fn flatten_into(given: &mut Given, prefix: &str, fields: &Map<String, Value>) -> Result<(), String> {
    for (key, value) in fields {
        let name = nested_name(prefix, key).map_err(|problem| format!("its input {problem}"))?;
        let blame = |problem| format!("its input {name:?} {problem}");
        if !is_field_name(key) {
            return Err(blame("is a key of a map, not the name of a field, and Scratch has no maps".to_owned()));
        }
        let input = match value {
            Value::Object(inner) => {
                flatten_into(given, &name, inner)?;
                continue;
            }
            Value::Null => Input::Nothing,
            Value::Array(values) => list(&name, values).map_err(blame)?,
            value => Input::Single(text::single(value, Side::Input).map_err(blame)?),
        };
        given.push((name, input));
    }
    Ok(())
}

fn list(name: &str, values: &[Value]) -> Result<Input, String> {
    if name == RESULT_LIST {
        return Err("has the name of the list for results".to_owned());
    }
    let mut keys = values.iter().filter_map(Value::as_object).flat_map(Map::keys);
    if let Some(key) = keys.find(|key| key.starts_with("expect") || key.starts_with("should")) {
        return Err(format!("is a sequence of operations with checks of its own, such as {key:?}"));
    }
    let slot = match values.first() {
        Some(Value::Object(first)) if values.iter().all(|value| has_keys_of(first, value)) => {
            Slot::Records(first.keys().cloned().collect())
        }
        Some(Value::Object(_) | Value::Array(_)) => Slot::Rows,
        _ => Slot::List,
    };
    Ok(Input::List { items: text::items(values, Side::Input)?, slot })
}

fn has_keys_of(model: &Map<String, Value>, value: &Value) -> bool {
    value.as_object().is_some_and(|record| record.keys().eq(model.keys()))
}

/// The name of `key` inside the object called `prefix`, in an input or a result.
pub(super) fn nested_name(prefix: &str, key: &str) -> Result<String, String> {
    let name = if prefix.is_empty() { key.to_owned() } else { format!("{prefix}.{key}") };
    if name.len() > NAME_BYTES {
        Err(format!("has a name of more than {NAME_BYTES} bytes"))
    } else if !prefix.is_empty() && prefix.split('.').any(|outer| outer == key) {
        Err(format!("is a tree, as {name:?} shows, and Scratch has no trees"))
    } else {
        Ok(name)
    }
}

/// Such a name needs no escaping in a stub or in Markdown.
fn is_field_name(key: &str) -> bool {
    key.starts_with(char::is_alphabetic) && key.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter))
}

/// The inputs whose keys are data. A record has some field in every case that has it, but a map need not.
pub(super) fn maps<'a>(inputs: impl Iterator<Item = &'a Map<String, Value>>) -> BTreeSet<&'a str> {
    let mut keys: BTreeMap<&str, Vec<BTreeSet<&str>>> = BTreeMap::new();
    for (name, value) in inputs.flatten() {
        if let Some(fields) = value.as_object().filter(|fields| !fields.is_empty()) {
            keys.entry(name).or_default().push(fields.keys().map(String::as_str).collect());
        }
    }
    let is_map = |each: &[BTreeSet<&str>]| {
        // Canonical data starts each field's name with a small letter.
        each.iter().flatten().any(|key| key.starts_with(char::is_uppercase))
            || (each.len() > 2 && !each[0].iter().any(|key| each.iter().all(|keys| keys.contains(key))))
    };
    keys.into_iter().filter(|(_, each)| is_map(each)).map(|(name, _)| name).collect()
}
