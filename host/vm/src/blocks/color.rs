//! Scratch's cast to a colour.

use crate::ops::math::to_int32;
use crate::value::Value;

/// Red, green, blue and opacity, from `#rgb`, `#rrggbb` or the bytes of a number.
pub(super) fn to_color(value: &Value) -> [u8; 4] {
    const HASH: u16 = b'#' as u16;
    let [alpha, red, green, blue] = match value.as_string() {
        Some([HASH, digits @ ..]) => parse_hex(digits).unwrap_or(0).to_be_bytes(),
        _ => to_int32(value.to_number()).to_be_bytes(),
    };
    [red, green, blue, if alpha == 0 { u8::MAX } else { alpha }]
}

fn parse_hex(digits: &[u16]) -> Option<u32> {
    let (shift, repeat) = match digits.len() {
        3 => (8, 0x11),
        6 => (4, 1),
        _ => return None,
    };
    digits
        .iter()
        .try_fold(0, |color, digit| Some(color << shift | (repeat * char::from_u32((*digit).into())?.to_digit(16)?)))
}
