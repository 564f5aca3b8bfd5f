//! Changes that mostly keep an input's syntax, so that they reach the code behind the parser.

use fastrand::Rng;
use serde_json::Value;

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "", " ", "0", "-0", "-1", "2", "0.5", "1e308", "-1e308", "1e-320", "2147483648", "9007199254740993",
    "18446744073709551615", "NaN", "Infinity", "-Infinity", "0x1F", "null", "true", "[]", "{}", "é", "😀", "İß",
    "\u{202e}", "\u{feff}", "\n", "\r", "\t", "\\", "last", "all", "random", "_stage_", "_myself_", "_mouse_", "_edge_",
    "%s", "%b %n", "%{name}", "%{", "```", "#ff", "(", ")", "[", "]", "<", ">", " v", "::", "//", "end", "(a*)*",
];

/// The input with one change, which may bring in a part of the `donor`.
pub(crate) fn mutated(input: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    match (serde_json::from_slice(input), serde_json::from_slice(donor)) {
        (Ok(json), Ok(donor)) => mutated_json(json, donor, rng).to_string().into_bytes(),
        _ => mutated_text(input, donor, rng),
    }
}

fn awkward(rng: &mut Rng) -> &'static str {
    AWKWARD[rng.usize(..AWKWARD.len())]
}

fn mutated_json(mut json: Value, mut donor: Value, rng: &mut Rng) -> Value {
    let graft = match rng.u8(..4) {
        0 => awkward(rng).into(),
        1 => serde_json::from_str(awkward(rng)).unwrap_or_default(),
        _ => somewhere(&mut donor, rng).take(),
    };
    match (somewhere(&mut json, rng), graft, rng.u8(..3)) {
        (Value::Array(items), _, 0) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
        (Value::Array(items), graft, 1) => items.insert(rng.usize(..=items.len()), graft),
        (Value::Object(entries), _, 0) => entries.retain(|_, _| rng.u8(..4) > 0),
        (Value::Object(entries), Value::Object(more), _) => entries.extend(more),
        (place, graft, _) => *place = graft,
    }
    json
}

/// Any of the values in `json`, each as likely as the next.
fn somewhere<'j>(json: &'j mut Value, rng: &mut Rng) -> &'j mut Value {
    fn nth<'j>(json: &'j mut Value, left: &mut usize) -> Option<&'j mut Value> {
        let Some(fewer) = left.checked_sub(1) else { return Some(json) };
        *left = fewer;
        match json {
            Value::Array(items) => items.iter_mut().find_map(|item| nth(item, left)),
            Value::Object(entries) => entries.values_mut().find_map(|value| nth(value, left)),
            _ => None,
        }
    }
    let mut left = usize::MAX;
    nth(json, &mut left);
    nth(json, &mut rng.usize(..usize::MAX - left)).expect("it was counted")
}

/// Replaces a line, or what stands between two brackets.
fn mutated_text(input: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let separators: &[u8] = if rng.bool() { b"\n" } else { b"()[]<>\n" };
    let piece_of = |text: &[u8], rng: &mut Rng| {
        let (inside, is_separator) = (rng.usize(..=text.len()), |byte| separators.contains(byte));
        let start = text[..inside].iter().rposition(is_separator).map_or(0, |before| before + 1);
        start..text[inside..].iter().position(is_separator).map_or(text.len(), |length| inside + length)
    };
    let (old, new) = (piece_of(input, rng), &donor[piece_of(donor, rng)]);
    let replacement = match rng.u8(..3) {
        0 => awkward(rng).into(),
        1 => new.to_vec(),
        _ => [&input[old.clone()], &separators[..1], new].concat(),
    };
    [&input[..old.start], &replacement, &input[old.end..]].concat()
}
