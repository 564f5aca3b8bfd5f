//! The file's tree of groups, as one row of cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::Deserialize;
use serde_json::{Map, Value};

use super::DataError;
use crate::{Limits, json};

#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a case")]
pub(super) struct Case {
    /// Its description, after those of its groups.
    #[serde(rename = "description")]
    pub(super) title: String,
    /// The same, as configlet writes it.
    #[serde(skip)]
    pub(super) listed_title: String,
    pub(super) uuid: Option<String>,
    pub(super) reimplements: Option<String>,
    #[serde(default)]
    pub(super) scenarios: Vec<String>,
    pub(super) property: String,
    pub(super) input: Map<String, Value>,
    pub(super) expected: Value,
}

pub(super) fn read(data: &str, additional: Option<&str>, limits: &Limits) -> Result<Vec<Case>, DataError> {
    let read = |data: &str| {
        let (document, mut cases) = (json::parse(data.as_bytes()).map_err(DataError::Malformed)?, Vec::new());
        walk(&document, &mut Vec::new(), &mut cases, limits).map(|()| cases)
    };
    let mut cases = read(data)?;
    if let Some(additional) = additional {
        let mut more = read(additional).map_err(|error| DataError::Additional(error.to_string()))?;
        // Another property or input would change the answers of every test.
        let inputs: HashSet<_> =
            cases.iter().flat_map(|case| case.input.keys().map(|key| (&case.property, key))).collect();
        let properties: HashSet<_> = cases.iter().map(|case| &case.property).collect();
        for Case { title, property, input, .. } in &more {
            let unknown = match input.keys().find(|key| !inputs.contains(&(property, key))) {
                _ if !properties.contains(property) => format!("property {property:?}"),
                Some(key) => format!("input {key:?}"),
                None => continue,
            };
            let problem = format!("the case {title:?} has the {unknown}, which the canonical data lacks");
            return Err(DataError::Additional(problem));
        }
        let known: HashSet<_> = cases.iter().map(|case| (&case.property, &case.input)).collect();
        more.retain(|case| !known.contains(&(&case.property, &case.input)));
        cases.append(&mut more);
    }
    let mut orders = FieldOrders::default();
    for case in &mut cases {
        case.input.values_mut().chain([&mut case.expected]).for_each(|value| orders.align(value));
    }
    Ok(cases)
}

/// A record becomes its bare values, so all records with the same fields must have them in one order: the first's.
#[derive(Default)]
struct FieldOrders(BTreeMap<BTreeSet<String>, Vec<String>>);

impl FieldOrders {
    fn align(&mut self, value: &mut Value) {
        match value {
            Value::Object(fields) => fields.values_mut().for_each(|inner| self.align(inner)),
            Value::Array(items) => {
                for record in items.iter_mut().filter_map(Value::as_object_mut) {
                    let names = || record.keys().cloned();
                    let order = self.0.entry(names().collect()).or_insert_with(|| names().collect());
                    *record = order.iter().filter_map(|name| record.swap_remove_entry(name)).collect();
                }
            }
            _ => {}
        }
    }
}

fn walk<'a>(
    group: &'a Value,
    path: &mut Vec<&'a str>,
    cases: &mut Vec<Case>,
    limits: &Limits,
) -> Result<(), DataError> {
    let Some(entries) = group.get("cases").and_then(Value::as_array) else {
        let owner = if path.is_empty() { "the file".to_owned() } else { format!("the group {:?}", path.join(" > ")) };
        return Err(DataError::Malformed(format!("{owner} has no array called `cases`")));
    };
    for entry in entries {
        let depth = path.len();
        path.extend(entry.get("description").and_then(Value::as_str));
        if path.iter().map(|part| part.len()).sum::<usize>() > limits.case_title_bytes {
            let (number, limit) = (cases.len() + 1, limits.case_title_bytes);
            return Err(DataError::Malformed(format!("the descriptions of case {number} are over {limit} bytes long")));
        }
        if entry.get("cases").is_some() {
            walk(entry, path, cases, limits)?;
        } else if cases.len() == limits.cases {
            return Err(DataError::TooManyCases(limits.cases));
        } else {
            let title = path.join(" > ");
            let case: Case = serde_path_to_error::deserialize(entry)
                .map_err(|error| DataError::Malformed(format!("case {}, {title:?}: {error}", cases.len() + 1)))?;
            cases.push(Case { title, listed_title: path.join(" -> "), ..case });
        }
        path.truncate(depth);
    }
    Ok(())
}
