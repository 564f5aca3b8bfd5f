//! The backslash escapes that keep a text or a name from being read as something else.

use std::borrow::Cow;
use std::fmt::Write;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::tokens::is_space;
use crate::scalar::{stand_in_for, surrogate_behind};
use crate::utf16;

/// Text is read with its accents composed, since nobody can see which form an editor saved.
pub(super) const COMPOSER: ComposingNormalizerBorrowed<'_> = ComposingNormalizerBorrowed::new_nfc();

pub(super) fn unescape(raw: &str) -> Cow<'_, str> {
    if !raw.contains('\\') {
        return Cow::Borrowed(raw);
    }
    let mut text = String::with_capacity(raw.len());
    let mut rest = raw;
    while let Some(at) = rest.find('\\') {
        text.push_str(&rest[..at]);
        rest = &rest[at..];
        let mut units = Vec::new();
        while let Some(unit) = unit_escape(rest) {
            units.push(unit);
            rest = &rest[r"\u0000".len()..];
        }
        if units.is_empty() {
            let mut characters = rest[1..].chars();
            text.push(characters.next().map_or('\\', |next| if next == 'n' { '\n' } else { next }));
            rest = characters.as_str();
        }
        text.extend(
            char::decode_utf16(units).map(|c| c.unwrap_or_else(|half| stand_in_for(half.unpaired_surrogate()))),
        );
    }
    Cow::Owned(text + rest)
}

fn unit_escape(text: &str) -> Option<u16> {
    let digits = text.strip_prefix(r"\u")?.get(..4).filter(|digits| !digits.starts_with('+'))?;
    u16::from_str_radix(digits, 16).ok()
}

/// Where a text is written, which decides what could be misread in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// Between `[` and `]`.
    Text,
    /// Between `[` and ` v]`.
    Menu,
    /// Among a block's words, or between `(` and `)`.
    Name,
    /// After the colon of a directive.
    Directive,
}

pub(super) fn escape(out: &mut String, text: &str, place: Place) {
    let start = out.len();
    escape_with(out, text, place, |_| false);
    // An accent could also join the bracket before it.
    let with_bracket = out.floor_char_boundary(start.saturating_sub(1));
    if !text.is_ascii() && !COMPOSER.is_normalized(&out[with_bracket..]) {
        out.truncate(start);
        escape_with(out, text, place, |character| !character.is_ascii());
    }
}

fn escape_with(out: &mut String, text: &str, place: Place, needs_number: impl Fn(char) -> bool) {
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_odd_space = place != Place::Text && is_space(character) && (character != ' ' || after.is_empty());
        if character == '\n' {
            out.push_str(r"\n");
        } else if is_odd_space || is_invisible(character) || needs_number(character) {
            for unit in utf16(&text[at..at + character.len_utf8()]) {
                _ = write!(out, r"\u{unit:04x}");
            }
        } else {
            if could_mislead(before, character, after, place) {
                out.push('\\');
            }
            out.push(character);
        }
    }
}

/// Control characters, line separators, marks that reorder a line, and halves of a pair.
pub(super) fn is_invisible(character: char) -> bool {
    crate::is_disruptive(character) || character == '\u{FEFF}' || surrogate_behind(character).is_some()
}

fn could_mislead(before: &str, character: char, after: &str, place: Place) -> bool {
    match (character, place) {
        ('\\', _) | (']', Place::Text | Place::Menu) | ('=', Place::Directive) => true,
        ('v', Place::Text | Place::Menu | Place::Name) => before.ends_with(is_space) && after.is_empty(),
        (' ', Place::Menu | Place::Name | Place::Directive) => before.is_empty() || before.ends_with(' '),
        (':', Place::Name | Place::Directive) => before.ends_with(':'),
        ('/', Place::Name) => before.ends_with('/'),
        ('/', Place::Directive) => before.ends_with(" /"),
        // Renderers decode `&lt;` and `&gt;`.
        (';', Place::Name) => before.ends_with("&lt") || before.ends_with("&gt"),
        (_, Place::Name) => "()[]<>{}@◂▸".contains(character),
        _ => false,
    }
}
