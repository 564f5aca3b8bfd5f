//! Brings our changes to a JSON file together with the maintainers'.

use indexmap::IndexMap;
use serde_json::Value;

/// `base` is what we wrote last time. Where both have changed a value, theirs stays. An absent value has been removed.
pub(super) fn merge(base: Option<&Value>, ours: Option<&Value>, theirs: Option<&Value>) -> Option<Value> {
    if theirs == base {
        return ours.cloned();
    }
    let (Some(our_parts), Some(their_parts)) = (ours.and_then(parts), theirs.and_then(parts)) else {
        return theirs.cloned();
    };
    let base_parts = base.and_then(parts).unwrap_or_default();
    let keys = their_parts.keys().chain(our_parts.keys().filter(|key| !their_parts.contains_key(*key)));
    let merged = keys.filter_map(|key| {
        let [base, ours, theirs] = [&base_parts, &our_parts, &their_parts].map(|parts| parts.get(key).copied());
        Some(((*key).to_owned(), merge(base, ours, theirs)?))
    });
    match (ours?, theirs?) {
        (Value::Object(_), Value::Object(_)) => Some(Value::Object(merged.collect())),
        (Value::Array(_), Value::Array(_)) => Some(merged.map(|(_, entry)| entry).collect()),
        (_, theirs) => Some(theirs.clone()),
    }
}

/// An object's values by their keys, or a list's entries by their slugs.
fn parts(value: &Value) -> Option<IndexMap<&str, &Value>> {
    match value {
        Value::Object(fields) => Some(fields.iter().map(|(key, value)| (key.as_str(), value)).collect()),
        Value::Array(entries) => {
            let by_slug: IndexMap<_, _> = entries.iter().filter_map(|it| Some((it["slug"].as_str()?, it))).collect();
            (by_slug.len() == entries.len()).then_some(by_slug)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::merge;

    #[test]
    fn each_side_keeps_its_own_changes() {
        let entry = |slug, level| json!({"slug": slug, "level": level});
        let base = json!({"a": 1, "b": 1, "tags": ["x"], "list": [entry("p", 1), entry("q", 1), entry("gone", 1)]});
        let ours = json!({"a": 2, "b": 2, "tags": ["y"], "list": [entry("p", 2), entry("q", 1), entry("gone", 2), entry("new", 1)]});
        let theirs =
            json!({"a": 1, "b": 3, "tags": ["z"], "c": 3, "list": [entry("q", 3), entry("own", 3), entry("p", 1)]});
        let list = [entry("q", 3), entry("own", 3), entry("p", 2), entry("new", 1)];
        let wanted = json!({"a": 2, "b": 3, "tags": ["z"], "c": 3, "list": list});
        assert_eq!(merge(Some(&base), Some(&ours), Some(&theirs)), Some(wanted));
    }
}
