//! What a block shows outside its mouths, in a form that is quick to compare.
//!
//! Blocks are told apart by their words, not their opcodes, so a gap fits each of the blocks that share their words.

use crate::text::{folded, is_number};
use crate::{Block, Part};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Face(Vec<Piece>);

#[derive(Clone, Debug, PartialEq)]
enum Piece {
    Words(&'static str),
    Name(String),
    Empty,
    Number(f64),
    Text(String),
    Reporter(Face),
}

impl Face {
    /// With the block's mouths.
    pub(super) fn of(block: &Block) -> (Self, Vec<&[Block]>) {
        let (mut pieces, mut mouths) = (Vec::new(), Vec::new());
        for part in block.parts() {
            pieces.push(match part {
                Part::Words(words) => Piece::Words(words),
                Part::Name(name) => Piece::Name(folded(&name)),
                Part::Literal(value, _) => Piece::value(&value.to_string()),
                Part::Menu { label: text, .. } | Part::Parameter { name: text, .. } => Piece::value(text),
                Part::EmptyCondition => Piece::Empty,
                Part::Reporter(reporter) => Piece::Reporter(Self::of(reporter).0),
                Part::Branch(blocks) => {
                    mouths.push(blocks);
                    continue;
                }
            });
        }
        (Self(pieces), mouths)
    }

    pub(super) fn add_names<'a>(&'a self, names: &mut Vec<&'a str>) {
        for piece in &self.0 {
            match piece {
                Piece::Name(name) | Piece::Text(name) => names.push(name),
                Piece::Reporter(inner) => inner.add_names(names),
                Piece::Words(_) | Piece::Empty | Piece::Number(_) => {}
            }
        }
    }

    /// Whether a project's block is this one of a pattern, whose empty slots take anything.
    pub(super) fn fits(&self, found: &Self) -> bool {
        let fits = |pieces: (&Piece, &Piece)| match pieces {
            (Piece::Empty, found) => !matches!(found, Piece::Words(_) | Piece::Name(_)),
            (Piece::Reporter(wanted), Piece::Reporter(found)) => wanted.fits(found),
            (wanted, found) => wanted == found,
        };
        self.0.len() == found.0.len() && self.0.iter().zip(&found.0).all(fits)
    }

    /// Whether that reporter of a pattern is in one of its slots, at any depth.
    pub(super) fn holds(&self, wanted: &Self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Reporter(found) if wanted.fits(found) || found.holds(wanted)))
    }
}

impl Piece {
    /// Two of these are equal when Scratch's `=` says so.
    fn value(text: &str) -> Self {
        match number(text.trim()) {
            Some(number) => Self::Number(number),
            None if text.is_empty() => Self::Empty,
            None => Self::Text(folded(text)),
        }
    }
}

fn number(text: &str) -> Option<f64> {
    let radix = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => 16,
        [b'0', b'o' | b'O', ..] => 8,
        [b'0', b'b' | b'B', ..] => 2,
        _ => return is_number(text).then(|| text.parse().ok())?,
    };
    u128::from_str_radix(&text[2..], radix).ok().filter(|_| !text.contains('+')).map(|number| number as f64)
}
