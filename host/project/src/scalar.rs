//! Values as a project stores them.

use std::fmt;

/// A saved value or a typed literal. The type matters: Scratch treats `1` and `"1"` differently.
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar {
    Number(f64),
    Text(String),
    Bool(bool),
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(ryu_js::Buffer::new().format(*number)),
            Self::Text(text) => f.write_str(text),
            Self::Bool(value) => value.fmt(f),
        }
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Prints a number as JavaScript does: `2`, `1e+21`, `Infinity`, and `0` for negative zero.
pub fn number_to_text(number: f64) -> String {
    Scalar::Number(number).to_string()
}

/// Scratch text may hold half a surrogate pair, which a `str` cannot. The model stores such a half
/// as one of the last 2,048 private-use characters, starting here.
const FIRST_STAND_IN: u32 = 0x10_F800;
const FIRST_SURROGATE: u32 = 0xD800;

/// The character that stands for a lone surrogate in the model's texts. Any other unit gives U+FFFD.
pub fn stand_in_for(surrogate: u16) -> char {
    let offset = u32::from(surrogate).checked_sub(FIRST_SURROGATE);
    offset.and_then(|offset| char::from_u32(FIRST_STAND_IN + offset)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// The lone surrogate that a character of the model's texts stands for, if any.
pub(crate) fn surrogate_behind(character: char) -> Option<u16> {
    u32::from(character).checked_sub(FIRST_STAND_IN).map(|offset| (FIRST_SURROGATE + offset) as u16)
}

/// The UTF-16 units of a text of the model, lone surrogates included.
pub fn utf16(text: &str) -> impl Iterator<Item = u16> {
    text.chars().flat_map(|character| {
        let mut units = [0; 2];
        let length = if let Some(surrogate) = surrogate_behind(character) {
            units[0] = surrogate;
            1
        } else {
            character.encode_utf16(&mut units).len()
        };
        units.into_iter().take(length)
    })
}
