//! Showing values inside sentences: short, and harmless whatever they hold.

use std::borrow::Cow;

use greenflag_decisions::{Value, without_noise};
use greenflag_project::{Scalar, is_disruptive, number_to_text, shortened};

/// The most of one text that a sentence shows.
const TEXT_BYTES: usize = 400;
/// The most of a list that is shown, in items and in bytes.
const LIST_ITEMS: usize = 40;
const LIST_BYTES: usize = 1_500;
/// Lists of longer items than this get a line for each.
const INLINE_ITEM_BYTES: usize = 24;
/// What stands for the items that a report has left out.
const LEFT_OUT: &str = "…";

const INDENT: &str = "    ";

/// The longest line of blocks that is shown.
pub(crate) const LINE_LETTERS: usize = 100;

/// Spells out whatever could move the cursor, change colours, start a line or reorder the text around it.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, is_disruptive)
}

/// Like [`harmless`], but keeps line breaks.
pub fn harmless_lines(text: &str) -> Cow<'_, str> {
    escape(text, |letter| letter != '\n' && is_disruptive(letter))
}

fn escape(text: &str, must_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&must_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for letter in text.chars() {
        if must_escape(letter) {
            escaped.extend(letter.escape_default());
        } else {
            escaped.push(letter);
        }
    }
    Cow::Owned(escaped)
}

/// A name or title, as it is but short.
pub(crate) fn plain(text: &str) -> String {
    harmless(&shortened(text, TEXT_BYTES)).into_owned()
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", plain(text))
}

/// In quotes, unless it is a number just as Scratch would print it.
pub(crate) fn text(text: &str) -> String {
    let text = &*without_noise(text);
    let is_number = text.len() <= TEXT_BYTES && text.parse().is_ok_and(|number| number_to_text(number) == text);
    match text {
        "" => "\"\" (empty)".to_owned(),
        _ if is_number => text.to_owned(),
        _ => quoted(text),
    }
}

pub(crate) fn scalar(scalar: &Scalar) -> String {
    text(&scalar.to_string())
}

pub(crate) fn value(value: &Value) -> String {
    match value {
        Value::Text(letters) => text(letters),
        Value::Number(number) => without_noise(&number_to_text(*number)).into_owned(),
        Value::Array(items) if items.is_empty() => "nothing".to_owned(),
        Value::Array(items) => shown(items.iter().map(item), None).join(", "),
        Value::Mapping(_) => "a table of values".to_owned(),
    }
}

pub(crate) fn item(item: &Value) -> String {
    match item {
        Value::Text(letters) if **letters == *LEFT_OUT => LEFT_OUT.to_owned(),
        Value::Array(_) => "a list".to_owned(),
        _ => value(item),
    }
}

/// The items of a list of that `length`, to follow a colon.
pub(crate) fn listing(items: impl Iterator<Item = String>, length: usize) -> String {
    let items = shown(items, Some(length));
    if items.iter().filter(|item| !item.starts_with(LEFT_OUT)).all(|item| item.len() <= INLINE_ITEM_BYTES) {
        format!(" {}", items.join(", "))
    } else {
        format!("\n{}", indented(&items.join("\n")))
    }
}

fn shown(mut items: impl Iterator<Item = String>, length: Option<usize>) -> Vec<String> {
    let (mut shown, mut bytes) = (Vec::new(), 0);
    let mut is_complete = true;
    while is_complete && let Some(item) = items.next() {
        is_complete = shown.len() < LIST_ITEMS && bytes < LIST_BYTES && item != LEFT_OUT;
        bytes += item.len();
        shown.push(match length {
            _ if is_complete => item,
            Some(length) => format!("{LEFT_OUT} ({} in all)", count(length, "item")),
            None => LEFT_OUT.to_owned(),
        });
    }
    shown
}

/// Such as `1 frame` or `2 frames`.
pub(crate) fn count(number: impl TryInto<u64>, thing: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        0 => format!("no {thing}s"),
        1 => format!("1 {thing}"),
        number => format!("{number} {thing}s"),
    }
}

/// Such as `a, b and c`.
pub(crate) fn joined(parts: &[String]) -> String {
    match parts {
        [] => String::new(),
        [only] => only.clone(),
        [first @ .., last] => format!("{} and {last}", first.join(", ")),
    }
}

pub(crate) fn indented(lines: &str) -> String {
    lines
        .lines()
        .map(|line| if line.is_empty() { String::new() } else { format!("{INDENT}{line}") })
        .collect::<Vec<_>>()
        .join("\n")
}

/// With a capital in place of one of our own first words. A sprite's name keeps its spelling.
pub(crate) fn capitalized(words: &str) -> String {
    let is_ours = ["the ", "your ", "item ", "after ", "at ", "none "].iter().any(|word| words.starts_with(word));
    if is_ours { words[..1].to_uppercase() + &words[1..] } else { words.to_owned() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out_and_letters_are_kept() {
        assert_eq!(harmless("Zoë 猫\x1b[2J\r\n\u{9b}\u{202e}"), r"Zoë 猫\u{1b}[2J\r\n\u{9b}\u{202e}");
        assert_eq!(harmless_lines("one\ntwo\x07"), "one\ntwo\\u{7}");
    }
}
