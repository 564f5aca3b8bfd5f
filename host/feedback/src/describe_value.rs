//! Names the values that a spec looks at, as in "the last thing said" or "Cat's x".

use greenflag_decisions::node::{Property, Selector, View, short_constant};
use greenflag_decisions::{Node, Operand, Source, Test, Value};
use greenflag_project::Opcode;

use crate::game::RoleNamer;
use crate::messages::{LineProperty, Operator, Sequence, SpriteProperty, message};
use crate::phrase::Phrase;
use crate::show::{self, ELLIPSIS};

/// How many calculations inside one another are described.
const MOST_DEPTH: usize = 4;
/// How many parts of a joined text are described.
const MOST_PARTS: usize = 6;
/// The longest name.
const NAME_BYTES: usize = 600;

/// Names values for the sentences about one test.
#[derive(Clone, Copy)]
pub(crate) struct ValueNamer<'a> {
    pub test: &'a Test,
    /// The frame that the sentence mentions already, so that a name need not repeat it.
    pub mentioned_frame: Option<u64>,
}

impl<'a> ValueNamer<'a> {
    pub(crate) fn new(test: &'a Test) -> Self {
        Self { test, mentioned_frame: None }
    }

    pub(crate) fn name(&self, node: &Node) -> Phrase {
        self.name_within(node, MOST_DEPTH).truncated(NAME_BYTES)
    }

    /// The frame of the snapshot that the node reads, unless the sentence mentions it already.
    pub(crate) fn frame_to_mention(&self, node: &Node) -> Option<u64> {
        let name = Selector::of(node)?.snapshot?;
        let index = self.test.snapshot_names.iter().position(|other| **other == *name)?;
        self.test.setup.snapshots.get(index).copied().filter(|frame| Some(*frame) != self.mentioned_frame)
    }

    fn name_within(&self, node: &Node, depth: usize) -> Phrase {
        if let Some(value) = node.constant() {
            return show::value(value);
        }
        let Some(depth) = depth.checked_sub(1) else { return ELLIPSIS.into() };
        let name = match Selector::of(node) {
            Some(selector) => self.selection(&selector, depth),
            None => self.calculation(node, depth),
        };
        self.with_frame(name.unwrap_or_else(|| message!(UnnamedValue)), node)
    }

    /// Puts a calculation in brackets, as a part of another one.
    fn operand(&self, node: &Node, depth: usize) -> Phrase {
        let value = self.name_within(node, depth);
        if node.constant().is_some() || Selector::of(node).is_some() { value } else { message!(InBrackets { value }) }
    }

    // Every node is listed, so that a new one does not compile until it is handled here.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn calculation(&self, node: &Node, depth: usize) -> Option<Phrase> {
        let name = |node: &Operand| self.name_within(node, depth);
        let operand = |node: &Operand| self.operand(node, depth);
        let binary = |operator: Operator, l, r| message!(Calculation { operator, left: operand(l), right: operand(r) });
        Some(match node {
            Node::Property { p: Property::Length, v } => match Selector::of(v).as_ref().and_then(whole_sequence) {
                Some(sequence) => self.with_frame(message!(SequenceLength { sequence }), v),
                None => message!(LengthOf { value: operand(v) }),
            },
            Node::Property { p: Property::Sum, v } => message!(SumOf { value: operand(v) }),
            Node::View { p: View::Keys, m } => message!(KeysOf { value: operand(m) }),
            Node::View { p: View::Values, m } => message!(ValuesOf { value: operand(m) }),
            Node::Mapitem { m, k } => match (&**m, k.as_slice()) {
                (_, []) | (Node::FirstCapture { .. } | Node::Network(_), _) => name(m),
                (_, [.., key]) => message!(PartOf { part: self.item(key, depth), whole: operand(m) }),
            },
            Node::Concat { a } => self.joined_text(a, depth),
            Node::ToUpper { v } => message!(InUpperCase { value: name(v) }),
            Node::ToLower { v } => message!(InLowerCase { value: name(v) }),
            Node::Trim { v } => message!(Trimmed { value: name(v) }),
            Node::TrimStart { v } => message!(TrimmedAtStart { value: name(v) }),
            Node::TrimEnd { v } => message!(TrimmedAtEnd { value: name(v) }),
            Node::Add { l, r } => binary(Operator::Add, l, r),
            Node::Sub { l, r } => binary(Operator::Subtract, l, r),
            Node::Mul { l, r } => binary(Operator::Multiply, l, r),
            Node::Truediv { l, r } => binary(Operator::Divide, l, r),
            Node::Floordiv { l, r } => binary(Operator::DivideAndFloor, l, r),
            Node::Mod { l, r } => binary(Operator::Modulo, l, r),
            Node::Pow { l, r } => binary(Operator::Power, l, r),
            Node::Neg { v } => message!(NegativeOf { value: operand(v) }),
            Node::Abs { v } => message!(AbsOf { value: operand(v) }),
            Node::Floor { v } => message!(FloorOf { value: operand(v) }),
            Node::Ceil { v } => message!(CeilingOf { value: operand(v) }),
            Node::Round { v } => message!(Rounded { value: operand(v) }),
            Node::FirstCapture { p, sup } => message!(PatternMatch { text: operand(sup), pattern: operand(p) }),
            Node::Network(_) => message!(ServerReply),
            Node::ReadRole(_) => RoleNamer::default().reading(node.reading()?),
            Node::Catch(catch) => name(catch.v.as_ref()?),

            // The caller names constants and selectors. A conditional value, a criterion and an action have no name.
            Node::Lit { .. }
            | Node::ReadInput
            | Node::ReadOutput
            | Node::ReadSaid
            | Node::ReadReply
            | Node::ReadQuestions
            | Node::ReadRandoms
            | Node::ReadVariables
            | Node::ReadLists
            | Node::ReadSprites
            | Node::ReadPen
            | Node::ReadSnapshots
            | Node::ReadFlags
            | Node::ReadParam
            | Node::Cmapitem { .. }
            | Node::Vifte { .. }
            | Node::ForRole(_)
            | Node::SpecialCrit { .. }
            | Node::Equal(_)
            | Node::Unequal(_)
            | Node::Below(_)
            | Node::AtMost(_)
            | Node::Above(_)
            | Node::AtLeast(_)
            | Node::Near { .. }
            | Node::SameValue(_)
            | Node::EqualLists { .. }
            | Node::SameItems(_)
            | Node::ErrorSaid { .. }
            | Node::NoErrorSaid { .. }
            | Node::ContainText(_)
            | Node::ContainWgap { .. }
            | Node::ContainNum(_)
            | Node::ContainOnlynum(_)
            | Node::Regex { .. }
            | Node::Negated { .. }
            | Node::AllOf(_)
            | Node::AnyOf(_)
            | Node::Cifte { .. }
            | Node::SendMsg { .. }
            | Node::SetFlag { .. }
            | Node::EndThisTest { .. }
            | Node::Aifte { .. } => return None,
        })
    }

    fn joined_text(&self, parts: &[Operand], depth: usize) -> Phrase {
        let (mut names, mut bytes) = (Vec::new(), 0);
        for part in parts.iter().take(MOST_PARTS) {
            let name = self.operand(part, depth);
            bytes += name.approximate_bytes();
            names.push(name);
            if bytes > NAME_BYTES {
                break;
            }
        }
        names.extend((parts.len() > names.len()).then(|| ELLIPSIS.into()));
        names.into_iter().reduce(|left, right| message!(JoinedWith { left, right })).unwrap_or_else(|| show::text(""))
    }

    fn with_frame(&self, value: Phrase, node: &Node) -> Phrase {
        match self.frame_to_mention(node) {
            Some(frame) => message!(ValueAtFrame { value, frame }),
            None => value,
        }
    }

    fn selection(&self, selector: &Selector<'_>, depth: usize) -> Option<Phrase> {
        let name = |key: &Operand| match key.constant().and_then(Value::text) {
            Some(name) => show::quoted(&name),
            None => message!(NamedBy { value: self.name_within(key, depth) }),
        };
        let owner = || selector.owner.as_deref().map(show::plain);
        let list = |key| match owner() {
            Some(sprite) => message!(ListOfSprite { sprite, name: name(key) }),
            None => message!(List { name: name(key) }),
        };
        Some(match (selector.source, selector.keys.as_slice()) {
            (Source::Variables, []) => match owner() {
                Some(sprite) => message!(AllVariablesOfSprite { sprite }),
                None => message!(AllVariables),
            },
            (Source::Variables, [key]) => match owner() {
                Some(sprite) => message!(VariableOfSprite { sprite, name: name(key) }),
                None => message!(Variable { name: name(key) }),
            },
            (Source::Lists, []) => match owner() {
                Some(sprite) => message!(AllListsOfSprite { sprite }),
                None => message!(AllLists),
            },
            (Source::Lists, [key]) => list(key),
            (Source::Lists, [key, index]) => message!(PartOf { part: self.item(index, depth), whole: list(key) }),
            (Source::Reply, []) => message!(Reply),
            (Source::Sprites, []) => message!(AllSprites),
            (Source::Sprites, [key]) => message!(Sprite { name: name(key) }),
            (Source::Sprites, [_, _]) => sprite_property(&selector.key(0)?, &selector.key(1)?),
            (Source::Pen, [_]) if &*selector.key(0)? == "length" => message!(TotalPenLength),
            (Source::Pen, [_]) if &*selector.key(0)? == "count" => {
                message!(SequenceLength { sequence: Sequence::PenLines })
            }
            (Source::Pen, [_, index, _]) => {
                pen_line_property(self.nth(Sequence::PenLines, index, depth), &selector.key(2)?)
            }
            (Source::Pen, _) => message!(WholeSequence { sequence: Sequence::PenLines }),
            (Source::Flags, [.., key]) => message!(Flag { name: name(key) }),
            (Source::Param, [_, _, _]) if &*selector.key(2)? == "total" => message!(BlockCount),
            (Source::Param, [_, _, _, _]) if &*selector.key(0)? == "doc" => {
                let opcode = selector.key(3)?;
                let block = Opcode::from_name(&opcode).map_or(&*opcode, |known| known.words());
                message!(BlockCountOfKind { block: show::quoted(&block.replace('_', "()")) })
            }
            (Source::Param, [_, key]) if selector.key(0).as_deref() == Some("metrics") => {
                message!(Metric { name: name(key) })
            }
            (Source::Param, [.., key]) => message!(Setting { name: name(key) }),
            (source, []) => message!(WholeSequence { sequence: sequence(source)? }),
            (source, [index]) => self.nth(sequence(source)?, index, depth),
            _ => return None,
        })
    }

    fn item(&self, index: &Operand, depth: usize) -> Phrase {
        match short_constant(index).map(|key| (key, key.number())) {
            // Scratch counts items from 1, and a spec from 0.
            Some((_, Some(index @ 0.0..))) => message!(NumberedItem { position: show::number(index + 1.0) }),
            Some((key, None)) => message!(NamedPart { name: show::value(key) }),
            _ => self.nth(Sequence::Items, index, depth),
        }
    }

    fn nth(&self, sequence: Sequence, index: &Operand, depth: usize) -> Phrase {
        match short_constant(index).and_then(Value::number).map(|index| index as i64) {
            Some(index @ 0..) => message!(NthFromStart { sequence, position: index.unsigned_abs() + 1 }),
            Some(index) => message!(NthFromEnd { sequence, position: index.unsigned_abs() }),
            None => message!(NthByValue { sequence, value: self.name_within(index, depth) }),
        }
    }
}

pub(crate) fn last_thing_said() -> Phrase {
    message!(NthFromEnd { sequence: Sequence::Said, position: 1_u64 })
}

/// What a source holds, if it is a sequence.
pub(crate) fn sequence(source: Source) -> Option<Sequence> {
    match source {
        Source::Input => Some(Sequence::Answers),
        Source::Output => Some(Sequence::Output),
        Source::Said => Some(Sequence::Said),
        Source::Questions => Some(Sequence::Questions),
        Source::Randoms => Some(Sequence::Randoms),
        Source::Reply
        | Source::Variables
        | Source::Lists
        | Source::Sprites
        | Source::Pen
        | Source::Snapshots
        | Source::Flags
        | Source::Param => None,
    }
}

fn whole_sequence(selector: &Selector<'_>) -> Option<Sequence> {
    sequence(selector.source).filter(|_| selector.keys.is_empty())
}

fn sprite_property(name: &str, property: &str) -> Phrase {
    let sprite = show::plain(name);
    let sprite_property = match property {
        "costume" if name == "Stage" => return message!(Backdrop),
        "costume_number" if name == "Stage" => return message!(BackdropNumber),
        "x" => SpriteProperty::X,
        "y" => SpriteProperty::Y,
        "direction" => SpriteProperty::Direction,
        "size" => SpriteProperty::Size,
        "costume" => SpriteProperty::Costume,
        "costume_number" => SpriteProperty::CostumeNumber,
        "layer" => SpriteProperty::Layer,
        "bubble" => SpriteProperty::Bubble,
        "visible" => SpriteProperty::Visible,
        "clones" => SpriteProperty::Clones,
        _ => return message!(UnknownPropertyOfSprite { sprite, property: show::plain(property) }),
    };
    message!(PropertyOfSprite { sprite, sprite_property })
}

fn pen_line_property(line: Phrase, property: &str) -> Phrase {
    let line_property = match property {
        "x1" => LineProperty::StartX,
        "y1" => LineProperty::StartY,
        "x2" => LineProperty::EndX,
        "y2" => LineProperty::EndY,
        "length" => LineProperty::Length,
        "size" => LineProperty::Size,
        "color" => LineProperty::Color,
        _ => return message!(UnknownPropertyOfPenLine { line, property: show::plain(property) }),
    };
    message!(PropertyOfPenLine { line, line_property })
}
