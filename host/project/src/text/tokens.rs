//! Which pieces of text are spaces, numbers, booleans and colours.

use std::borrow::Cow;

use super::escape::COMPOSER;
use crate::{Scalar, number_to_text};

/// What separates words. A byte-order mark can turn up anywhere in files that were joined, and a zero-width space in
/// what is copied from a web page.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{FEFF}' | '\u{200B}')
}

/// With one plain space between its words, and none around them.
pub(super) fn single_spaced(name: &str) -> Cow<'_, str> {
    let name = name.trim_matches(is_space);
    if !name.contains("  ") && !name.contains(|character| character != ' ' && is_space(character)) {
        return name.into();
    }
    let mut spaced = String::with_capacity(name.len());
    spaced.extend(name.split(is_space).filter(|word| !word.is_empty()).flat_map(|word| [word, " "]));
    spaced.pop();
    spaced.into()
}

/// The same for two texts that differ only in letter case, or in whether an accent is part of its letter.
pub(crate) fn folded(text: &str) -> String {
    COMPOSER.normalize(text).to_lowercase()
}

/// Whether `(text)` is a number, not a name.
pub(crate) fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) && text.parse::<f64>().is_ok()
}

pub(crate) fn is_color(text: &str) -> bool {
    let is_hex = |digits: &str| matches!(digits.len(), 3 | 6) && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    text.strip_prefix('#').is_some_and(is_hex)
}

/// The number or boolean that a word spells.
pub(super) fn typed_value(word: &str) -> Option<Scalar> {
    if is_number(word) || matches!(word, "Infinity" | "-Infinity" | "NaN") {
        return word.parse().ok().map(Scalar::Number);
    }
    word.parse().ok().map(Scalar::Bool)
}

/// As Scratch prints it, but keeping the sign of negative zero.
pub(super) fn exact_number(number: f64) -> String {
    if number == 0.0 && number.is_sign_negative() { "-0".to_owned() } else { number_to_text(number) }
}
