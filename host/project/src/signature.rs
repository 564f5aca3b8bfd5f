//! A custom block's signature: its words, with `%s`, `%n` or `%b` for each slot and `\%` for a plain `%`.

use std::borrow::Cow;

use crate::ParameterKind;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Word(Cow<'a, str>),
    Slot(ParameterKind),
}

pub(crate) fn split(signature: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in signature.match_indices('%') {
        let kind = match signature.as_bytes().get(at + 1) {
            _ if signature[..at].ends_with('\\') => continue,
            Some(b's' | b'n') => ParameterKind::Value,
            Some(b'b') => ParameterKind::Boolean,
            _ => continue,
        };
        pieces.extend(words(&signature[start..at]));
        pieces.push(Piece::Slot(kind));
        start = at + "%s".len();
    }
    pieces.extend(words(&signature[start..]));
    pieces
}

fn words(label: &str) -> impl Iterator<Item = Piece<'_>> {
    let unescape = |word| if str::contains(word, r"\%") { word.replace(r"\%", "%").into() } else { Cow::from(word) };
    label.split_whitespace().map(unescape).map(Piece::Word)
}

pub fn join<'a>(pieces: impl IntoIterator<Item = Piece<'a>>) -> String {
    let mut signature = String::new();
    for piece in pieces {
        if !signature.is_empty() {
            signature.push(' ');
        }
        match piece {
            Piece::Slot(ParameterKind::Value) => signature.push_str("%s"),
            Piece::Slot(ParameterKind::Boolean) => signature.push_str("%b"),
            Piece::Word(word) => {
                for (at, character) in word.char_indices() {
                    let misleads = || signature.is_empty() || signature.ends_with('\\');
                    if character == '%' && (misleads() || word[at + 1..].starts_with(['s', 'n', 'b'])) {
                        signature.push('\\');
                    }
                    signature.push(character);
                }
            }
        }
    }
    signature
}

/// The signature without its spacing and the kinds of its slots, which a call written as text does not show.
pub fn wording(signature: &str) -> String {
    join(split(signature).into_iter().map(|piece| match piece {
        Piece::Slot(_) => Piece::Slot(ParameterKind::Value),
        word @ Piece::Word(_) => word,
    }))
}
