//! An SVG as text, before it is parsed.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{LIMITS, Meter};

const REPLACEMENTS: [(&str, &str); 6] = [
    ("<svg:", "<"),
    ("</svg:", "</"),
    // Only the prefix `xml` may stand for this namespace, and it does so unasked.
    (r#"xmlns:xml="http://www.w3.org/XML/1998/namespace""#, ""),
    (r#"="http://www.w3.org/XML/1998/namespace""#, r#"="reserved""#),
    // Markers are left out by renaming them, since they multiply with every corner of every path.
    ("<marker", "<Marker"),
    ("/marker>", "/Marker>"),
];

/// Left, top, width and height. Only the root's tag is read, since most projects never need more than this.
pub(super) fn view_box(text: &str) -> Option<[f32; 4]> {
    let value = &text[attribute(text, "viewBox")?];
    let words = value.split(|letter: char| letter == ',' || letter.is_whitespace()).filter(|word| !word.is_empty());
    words.take(5).map(|word| word.parse().ok()).collect::<Option<Vec<f32>>>()?.try_into().ok()
}

/// From after the root's name to before its `>`.
fn root_tag(text: &str) -> Option<Range<usize>> {
    let start = ["<svg:svg", "<svg"].iter().find_map(|name| Some(text.find(name)? + name.len()))?;
    Some(start..start + text[start..].find('>')?)
}

/// Where the value of one of the root's attributes is.
fn attribute(text: &str, name: &str) -> Option<Range<usize>> {
    let tag = root_tag(text)?;
    let (before, text) = (tag.start, &text[tag]);
    text.match_indices(name).filter(|(at, _)| text[..*at].ends_with(char::is_whitespace)).find_map(|(at, _)| {
        let quoted = text[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let quote = quoted.chars().next().filter(|quote| ['"', '\''].contains(quote))?;
        let start = before + text.len() - quoted.len() + 1;
        Some(start..start + quoted[1..].find(quote)?)
    })
}

/// Mends the faults that drawing programs leave and Scratch forgives. `None` if it is no SVG.
pub(super) fn repair(text: &str) -> Option<String> {
    let root = root_tag(text)?;
    let mut text = text.to_owned();
    if !text[..root.start].contains("<!ENTITY") {
        let tag = text[root.clone()].replace("&ns_", "ns_");
        text.replace_range(root.clone(), &tag);
    }
    if attribute(&text, "xmlns").is_none() {
        text.insert_str(root.start, r#" xmlns="http://www.w3.org/2000/svg""#);
    }
    for (open, close) in [("<metadata>", "</metadata>"), ("<script", "</script>")] {
        if let Some((start, end)) = text.find(open).zip(text.rfind(close)).filter(|(start, end)| start < end) {
            text.replace_range(start..end + close.len(), "");
        }
    }
    for (from, to) in REPLACEMENTS {
        text = text.replace(from, to);
    }
    Some(text)
}

/// Enters the cost of parsing it as XML, and returns the bytes that are held for that.
///
/// roxmltree searches plain lists for attributes, namespaces and entities, and limits only the number of nodes.
pub(super) fn plan(text: &str, meter: &mut Meter) -> Option<f64> {
    let (mut tags, mut attributes) = (0.0, 0.0);
    for tag in text.split('<') {
        let count = tag.matches('=').count() as f64;
        meter.plan(count * (count + tag.len() as f64 / 64.0))?;
        (tags, attributes) = (tags + 1.0, attributes + count);
    }
    let namespaces = namespaces(text)? as f64;
    meter.plan((tags + attributes) * (20.0 + namespaces))?;

    let (entities, longest) = entities(text)?;
    let uses = if entities == 0 { 0.0 } else { text.matches('&').count() as f64 };
    let length = text.len() as f64 + uses * longest as f64;
    if length > LIMITS.svg_bytes as f64 {
        return None;
    }
    meter.plan(length + uses * (20.0 + entities as f64))?;

    let bytes = 3.0 * length + tags * (80.0 + 4.0 * namespaces) + 100.0 * attributes + 150.0 * uses;
    meter.hold(bytes).map(|()| bytes)
}

/// At least how many prefixes there are. `None` if they are too many.
fn namespaces(text: &str) -> Option<usize> {
    let mut prefixes = BTreeSet::new();
    for declaration in text.split("xmlns:").skip(1) {
        prefixes.insert(declaration.split('=').next());
        if prefixes.len() > LIMITS.svg_names {
            return None;
        }
    }
    Some(prefixes.len())
}

/// How many entities there are, and the length of the longest. `None` if they are too many, or hold more than text.
fn entities(text: &str) -> Option<(usize, usize)> {
    let (mut count, mut longest) = (0, 0);
    for declaration in text.split("<!ENTITY").skip(1) {
        let (name, rest) = declaration.split_at(declaration.find(['"', '\''])? + 1);
        let (value, _) = rest.split_once(name.chars().next_back()?).filter(|(value, _)| !value.contains(['&', '<']))?;
        (count, longest) = (count + 1, longest.max(value.len()));
    }
    (count <= LIMITS.svg_names).then_some((count, longest))
}
