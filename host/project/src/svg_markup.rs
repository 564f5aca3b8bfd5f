//! An SVG as text, before it is parsed.

use std::ops::Range;

const REPLACEMENTS: [(&str, &str); 4] = [
    ("<svg:", "<"),
    ("</svg:", "</"),
    // Only the prefix `xml` may stand for this namespace, and it does so unasked.
    (r#"xmlns:xml="http://www.w3.org/XML/1998/namespace""#, ""),
    (r#"="http://www.w3.org/XML/1998/namespace""#, r#"="reserved""#),
];

/// Left, top, width and height. Only the root's tag is read, since most projects never need more than this.
pub fn view_box(text: &str) -> Option<[f32; 4]> {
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
pub fn repair(text: &str) -> Option<String> {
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
