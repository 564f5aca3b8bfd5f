//! Names for the values that a spec looks at, such as "the last thing said" or "Cat's x".

use greenflag_decisions::node::{Property, Selector, View, short_constant};
use greenflag_decisions::{Node, Operand, Source, Test, Value};
use greenflag_project::{Opcode, shortened};

use crate::words;

/// Beyond this depth, or this many parts, a calculation is no longer spelt out.
const DEPTH: usize = 4;
const PARTS: usize = 6;
const NOUN_BYTES: usize = 600;
const UNNAMED: &str = "the value that the test works out";

/// Names values as they are in one test.
#[derive(Clone, Copy)]
pub(crate) struct Nouns<'a> {
    pub test: &'a Test,
    /// The frame that the sentence has named already.
    pub frame: Option<u64>,
}

impl<'a> Nouns<'a> {
    pub(crate) fn new(test: &'a Test) -> Self {
        Self { test, frame: None }
    }

    pub(crate) fn of(&self, node: &Node) -> String {
        shortened(&self.name(node, DEPTH), NOUN_BYTES)
    }

    /// The frame of the snapshot that a node reads.
    pub(crate) fn frame_of(&self, node: &Node) -> Option<u64> {
        let name = Selector::of(node)?.snapshot?;
        let index = self.test.snapshot_names.iter().position(|other| **other == *name)?;
        self.test.setup.snapshots.get(index).copied()
    }

    fn name(&self, node: &Node, depth: usize) -> String {
        if let Some(value) = node.constant() {
            return words::value(value);
        }
        let Some(depth) = depth.checked_sub(1) else { return "…".to_owned() };
        if let Some(selector) = Selector::of(node) {
            let noun = self.selected(&selector, depth).unwrap_or_else(|| UNNAMED.to_owned());
            return self.dated(noun, node);
        }
        let part = |operand: &Operand| match &**operand {
            node if node.constant().is_some() || Selector::of(node).is_some() => self.name(node, depth),
            node => format!("({})", self.name(node, depth)),
        };
        let sum = |left, sign, right| format!("{} {sign} {}", part(left), part(right));
        match node {
            Node::Property { p: Property::Length, v } => match Selector::of(v).as_ref().and_then(counted) {
                Some(things) => self.dated(format!("the number of {things}"), v),
                None => format!("the length of {}", part(v)),
            },
            Node::Property { p: Property::Sum, v } => format!("the sum of {}", part(v)),
            Node::View { p: View::Keys, m } => format!("the names in {}", part(m)),
            Node::View { p: View::Values, m } => format!("the values in {}", part(m)),
            Node::Mapitem { m, k } => match (&**m, k.as_slice()) {
                (_, []) | (Node::FirstCapture { .. } | Node::Network(_), _) => self.name(m, depth),
                (_, [.., key]) => format!("{} of {}", self.item(key, depth), part(m)),
            },
            Node::Concat { a } => {
                let (mut parts, mut bytes) = (Vec::new(), 0);
                for part in a.iter().take(PARTS).map(part) {
                    bytes += part.len();
                    parts.push(part);
                    if bytes > NOUN_BYTES {
                        break;
                    }
                }
                parts.extend((a.len() > parts.len()).then(|| "…".to_owned()));
                if parts.is_empty() { words::text("") } else { parts.join(" joined with ") }
            }
            Node::ToUpper { v } => format!("{} in capital letters", self.name(v, depth)),
            Node::ToLower { v } => format!("{} in small letters", self.name(v, depth)),
            Node::Trim { v } => format!("{} without spaces around it", self.name(v, depth)),
            Node::TrimStart { v } => format!("{} without spaces before it", self.name(v, depth)),
            Node::TrimEnd { v } => format!("{} without spaces after it", self.name(v, depth)),
            Node::Add { l, r } => sum(l, "+", r),
            Node::Sub { l, r } => sum(l, "-", r),
            Node::Mul { l, r } => sum(l, "*", r),
            Node::Truediv { l, r } => sum(l, "/", r),
            Node::Mod { l, r } => sum(l, "mod", r),
            Node::Pow { l, r } => sum(l, "to the power of", r),
            Node::Floordiv { l, r } => format!("floor of ({})", sum(l, "/", r)),
            Node::Neg { v } => format!("0 - {}", part(v)),
            Node::Abs { v } => format!("abs of {}", part(v)),
            Node::Floor { v } => format!("floor of {}", part(v)),
            Node::Ceil { v } => format!("ceiling of {}", part(v)),
            Node::Round { v } => format!("{} rounded", part(v)),
            Node::FirstCapture { p, sup } => format!("the part of {} that the pattern {} finds", part(sup), part(p)),
            Node::Network(_) => "the server's reply".to_owned(),
            Node::Catch(catch) => catch.v.as_ref().map_or_else(|| UNNAMED.to_owned(), |v| self.name(v, depth)),
            _ => UNNAMED.to_owned(),
        }
    }

    pub(crate) fn dated(&self, noun: String, node: &Node) -> String {
        match self.frame_of(node).filter(|frame| Some(*frame) != self.frame) {
            Some(0) => format!("{noun} at the start"),
            Some(frame) => format!("{noun} at frame {frame}"),
            None => noun,
        }
    }

    fn selected(&self, selector: &Selector<'_>, depth: usize) -> Option<String> {
        let name = |key: &Operand| match key.constant().and_then(Value::text) {
            Some(name) => words::quoted(&name),
            None => format!("named by {}", self.name(key, depth)),
        };
        let owner = selector.owner.as_ref().map_or_else(|| "the".to_owned(), |sprite| possessive(sprite));
        Some(match (selector.source, selector.keys.as_slice()) {
            (Source::Variables, []) => format!("{owner} variables"),
            (Source::Variables, [key]) => format!("{owner} variable {}", name(key)),
            (Source::Lists, []) => format!("{owner} lists"),
            (Source::Lists, [key]) => format!("{owner} list {}", name(key)),
            (Source::Lists, [key, index]) => format!("{} of {owner} list {}", self.item(index, depth), name(key)),
            (Source::Reply, []) => "the last thing said since the last answer".to_owned(),
            (Source::Sprites, []) => "the sprites".to_owned(),
            (Source::Sprites, [key]) => format!("the sprite {}", name(key)),
            (Source::Sprites, [_, _]) => sprite_property(&selector.key(0)?, &selector.key(1)?),
            (Source::Pen, [_]) if &*selector.key(0)? == "length" => "the length of all pen lines together".to_owned(),
            (Source::Pen, [_]) if &*selector.key(0)? == "count" => "the number of pen lines".to_owned(),
            (Source::Pen, [_, index, _]) => pen_line_property(&self.nth("pen line", index, depth), &selector.key(2)?),
            (Source::Pen, _) => "the pen lines".to_owned(),
            (Source::Flags, [.., key]) => format!("the test's note {}", name(key)),
            (Source::Param, [_, _, _]) if &*selector.key(2)? == "total" => "the number of blocks".to_owned(),
            (Source::Param, [_, _, _, _]) if &*selector.key(0)? == "doc" => {
                let opcode = selector.key(3)?;
                let block = Opcode::from_name(&opcode).map_or(&*opcode, |known| known.words());
                format!("the number of {} blocks", words::quoted(&block.replace('_', "()")))
            }
            (Source::Param, [.., key]) => format!("the setting {}", name(key)),
            (source, []) => format!("the {}", sequence(source)?.1),
            (source, [index]) => self.nth(sequence(source)?.0, index, depth),
            _ => return None,
        })
    }

    /// Scratch counts items from 1, and a spec from 0.
    fn item(&self, index: &Operand, depth: usize) -> String {
        match short_constant(index) {
            Some(key) => match key.number() {
                Some(index @ 0.0..) => format!("item {}", index + 1.0),
                Some(_) => self.nth("item", index, depth),
                None => format!("the part {}", words::value(key)),
            },
            None => self.nth("item", index, depth),
        }
    }

    fn nth(&self, thing: &str, index: &Operand, depth: usize) -> String {
        match short_constant(index).and_then(Value::number).map(|index| index as i64) {
            Some(-1) => format!("the last {thing}"),
            Some(index @ 0..) => format!("the {} {thing}", ordinal(index.unsigned_abs() + 1)),
            Some(index) => format!("the {} last {thing}", ordinal(index.unsigned_abs())),
            None => format!("the {thing} at a place given by {}", self.name(index, depth)),
        }
    }
}

/// One and several of what a source holds in order.
pub(crate) fn sequence(source: Source) -> Option<(&'static str, &'static str)> {
    match source {
        Source::Input => Some(("answer", "answers")),
        Source::Output => Some(("thing said or thought", "things said or thought")),
        Source::Said => Some(("thing said", "things said")),
        Source::Questions => Some(("question", "questions")),
        Source::Randoms => Some(("random number", "random numbers")),
        _ => None,
    }
}

fn counted(selector: &Selector<'_>) -> Option<&'static str> {
    sequence(selector.source).filter(|_| selector.keys.is_empty()).map(|(_, several)| several)
}

fn possessive(sprite: &str) -> String {
    format!("{}'s", words::plain(sprite))
}

fn sprite_property(sprite: &str, property: &str) -> String {
    match (sprite, property) {
        ("Stage", "costume") => "the backdrop".to_owned(),
        ("Stage", "costume_number") => "the backdrop number".to_owned(),
        (_, "clones") => format!("the number of clones of {}", words::plain(sprite)),
        (_, "bubble") => format!("{} speech bubble", possessive(sprite)),
        (_, "visible") => format!("{} \"shown\" setting", possessive(sprite)),
        _ => format!("{} {}", possessive(sprite), words::plain(&property.replace('_', " "))),
    }
}

fn pen_line_property(line: &str, property: &str) -> String {
    match property {
        "x1" | "y1" => format!("the {} at the start of {line}", &property[..1]),
        "x2" | "y2" => format!("the {} at the end of {line}", &property[..1]),
        _ => format!("the {} of {line}", words::plain(property)),
    }
}

fn ordinal(number: u64) -> String {
    match (number, number % 100 / 10 == 1, number % 10) {
        (1, ..) => "first".to_owned(),
        (2, ..) => "second".to_owned(),
        (3, ..) => "third".to_owned(),
        (_, false, 1) => format!("{number}st"),
        (_, false, 2) => format!("{number}nd"),
        (_, false, 3) => format!("{number}rd"),
        _ => format!("{number}th"),
    }
}
