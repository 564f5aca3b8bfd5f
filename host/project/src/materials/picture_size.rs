//! How a picture's file becomes a costume, from its header alone.

use crate::svg_markup;

/// The editor takes a bitmap that fits the stage at one pixel to the unit, and a bigger one at two.
const STAGE: [u32; 2] = [480, 360];
/// Ends the name of a bitmap that has two pixels to the unit, whatever its size.
const DOUBLE: &str = "@2x";

pub(super) struct Layout {
    /// Its middle, unless the header does not tell.
    pub(super) centre: Option<[f64; 2]>,
    pub(super) resolution: f64,
}

/// Also gives the costume's name, for a file that has this `name` before its ending.
pub(super) fn layout<'n>(name: &'n str, file: &[u8]) -> (&'n str, Layout) {
    let Some(size) = png_size(file).or_else(|| jpeg_size(file)) else {
        let view = svg_markup::view_box(&String::from_utf8_lossy(file)).map(|view| view.map(f64::from));
        let centre = view.map(|[left, top, width, height]| [left + width / 2.0, top + height / 2.0]);
        return (name, Layout { centre: centre.filter(|it| it.iter().all(|side| side.is_finite())), resolution: 1.0 });
    };
    let is_double = name.ends_with(DOUBLE) || size[0] > STAGE[0] || size[1] > STAGE[1];
    let centre = Some(size.map(|side| f64::from(side) / 2.0));
    (name.strip_suffix(DOUBLE).unwrap_or(name), Layout { centre, resolution: if is_double { 2.0 } else { 1.0 } })
}

fn png_size(file: &[u8]) -> Option<[u32; 2]> {
    let sides = file.strip_prefix(b"\x89PNG")?.get(12..20)?.as_chunks().0;
    Some([sides[0], sides[1]].map(u32::from_be_bytes))
}

fn jpeg_size(file: &[u8]) -> Option<[u32; 2]> {
    let number = |bytes: &[u8], at: usize| Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?));
    let mut rest = file.strip_prefix(b"\xFF\xD8")?;
    loop {
        rest = match *rest.first_chunk()? {
            [0xFF, 0xFF] => &rest[1..],
            // These start a frame. The three others in their range hold tables.
            [0xFF, marker @ 0xC0..=0xCF] if ![0xC4, 0xC8, 0xCC].contains(&marker) => {
                return Some([number(rest, 7)?, number(rest, 5)?].map(u32::from));
            }
            [0xFF, _] => rest.get(2 + usize::from(number(rest, 2)?)..)?,
            _ => return None,
        };
    }
}
