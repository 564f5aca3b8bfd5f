//! Sorts a spec's criteria into the few shapes that feedback can describe.

use std::sync::Arc;

use greenflag_decisions::node::{self, Catch, Constant, Selector};
use greenflag_decisions::{Finding, Node, Operand, Source, Value};

use crate::messages::Order;

pub(crate) enum Criterion<'a> {
    Comparison(Comparison<'a>),
    Not(&'a Operand),
    AllOf(&'a [Operand]),
    AnyOf(&'a [Operand]),
    If { condition: &'a Operand, then: &'a Operand, otherwise: &'a Operand },
    Catch(&'a Catch),
    Constant(bool),
}

/// A criterion that looks at values.
pub(crate) struct Comparison<'a> {
    /// What it is about. If this is absent, it is about the last thing said.
    pub subject: Option<Side<'a>>,
    /// What the subject is compared with.
    pub expected: Option<Side<'a>>,
    pub relation: Relation<'a>,
    /// Whether the relation should not hold.
    pub negated: bool,
}

/// One side of a comparison.
#[derive(Clone, Copy)]
pub(crate) struct Side<'a> {
    pub node: &'a Operand,
    /// Where its value is in [`Finding::values`].
    index: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Relation<'a> {
    Equal,
    Order(Order),
    /// Holds the tolerance.
    Near(&'a Operand),
    RoundsTo,
    SameItems {
        any_order: bool,
    },
    /// The project's reply is the empty text.
    SaysNothing,
    SaysError,
    ContainsText,
    ContainsParts(&'a [Operand]),
    ContainsNumber,
    ContainsOnlyNumber,
    FitsPattern,
}

impl<'a> Criterion<'a> {
    /// The shape of a node that should have the result `wanted`. Values and actions have none.
    // Every node is listed, so that a new one does not compile until it is handled here.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn of(node: &'a Node, wanted: bool) -> Option<Self> {
        let side = |node, index| Some(Side { node, index });
        let new = |subject, expected, relation| Comparison { subject, expected, relation, negated: !wanted };
        let left_first = |left, right, relation| new(side(left, 0), side(right, 1), relation);
        let right_first = |left, right, relation| new(side(right, 1), side(left, 0), relation);
        // A sentence is about the side that is not constant, so `2 > x` becomes "x should be below 2".
        let either_first = |sides: &'a node::Comparison, relation, mirrored| {
            if sides.l.constant().is_some() && sides.r.constant().is_none() {
                right_first(&sides.l, &sides.r, mirrored)
            } else {
                left_first(&sides.l, &sides.r, relation)
            }
        };
        let equal = |sides| either_first(sides, Relation::Equal, Relation::Equal);
        let order = |sides, order, mirrored| either_first(sides, Relation::Order(order), Relation::Order(mirrored));
        Some(Self::Comparison(match node {
            Node::Equal(sides) => equal(sides),
            Node::Unequal(sides) => Comparison { negated: wanted, ..equal(sides) },
            Node::Below(sides) => order(sides, Order::Below, Order::Above),
            Node::Above(sides) => order(sides, Order::Above, Order::Below),
            Node::AtMost(sides) => order(sides, Order::AtMost, Order::AtLeast),
            Node::AtLeast(sides) => order(sides, Order::AtLeast, Order::AtMost),
            Node::Near { l, r, within, .. } => left_first(l, r, Relation::Near(within)),
            Node::SameValue(sides) => left_first(&sides.l, &sides.r, same_value_relation(sides, wanted)),
            Node::EqualLists { l, r, .. } => left_first(l, r, Relation::SameItems { any_order: false }),
            Node::SameItems(sides) => left_first(&sides.l, &sides.r, Relation::SameItems { any_order: true }),
            Node::ErrorSaid { .. } => new(None, None, Relation::SaysError),
            Node::NoErrorSaid { .. } => Comparison { negated: wanted, ..new(None, None, Relation::SaysError) },
            Node::ContainText(parts) => right_first(&parts.sub, &parts.sup, Relation::ContainsText),
            Node::ContainNum(parts) => right_first(&parts.sub, &parts.sup, Relation::ContainsNumber),
            Node::ContainOnlynum(parts) => right_first(&parts.sub, &parts.sup, Relation::ContainsOnlyNumber),
            Node::Regex { pattern, sup, .. } => right_first(pattern, sup, Relation::FitsPattern),
            Node::ContainWgap { sup, a, .. } => new(side(sup, 0), None, Relation::ContainsParts(a)),

            Node::Negated { c, .. } => return Some(Self::Not(c)),
            Node::AllOf(clauses) => return Some(Self::AllOf(&clauses.a)),
            Node::AnyOf(clauses) => return Some(Self::AnyOf(&clauses.a)),
            Node::Cifte { i, t, e, .. } => return Some(Self::If { condition: i, then: t, otherwise: e }),
            Node::Catch(catch) => return Some(Self::Catch(catch)),
            Node::SpecialCrit { v, .. } => return Some(Self::Constant(*v == Constant::Fulfilled)),

            Node::Lit { .. }
            | Node::ReadRole(_)
            | Node::ForRole(_)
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
            | Node::Mapitem { .. }
            | Node::View { .. }
            | Node::Property { .. }
            | Node::Concat { .. }
            | Node::ToUpper { .. }
            | Node::ToLower { .. }
            | Node::Trim { .. }
            | Node::TrimStart { .. }
            | Node::TrimEnd { .. }
            | Node::Add { .. }
            | Node::Sub { .. }
            | Node::Mul { .. }
            | Node::Pow { .. }
            | Node::Truediv { .. }
            | Node::Floordiv { .. }
            | Node::Mod { .. }
            | Node::Neg { .. }
            | Node::Abs { .. }
            | Node::Floor { .. }
            | Node::Ceil { .. }
            | Node::Round { .. }
            | Node::FirstCapture { .. }
            | Node::Vifte { .. }
            | Node::Network(_)
            | Node::SendMsg { .. }
            | Node::SetFlag { .. }
            | Node::EndThisTest { .. }
            | Node::Aifte { .. } => return None,
        }))
    }
}

fn same_value_relation(sides: &node::Comparison, wanted: bool) -> Relation<'static> {
    let is_reply = || Selector::of(&sides.l).is_some_and(|selector| selector.source == Source::Reply);
    match sides.r.constant() {
        Some(Value::Number(number)) if number.fract() != 0.0 => Relation::RoundsTo,
        Some(Value::Text(text)) if wanted && text.is_empty() && is_reply() => Relation::SaysNothing,
        _ => Relation::Equal,
    }
}

impl<'a> Comparison<'a> {
    /// What must be true for the node to have the result `wanted`, if it is a comparison.
    pub(crate) fn of(node: &'a Node, wanted: bool) -> Option<Self> {
        let Criterion::Comparison(comparison) = Criterion::of(node, wanted)? else { return None };
        Some(comparison)
    }

    /// What would have had to be true for the finding to come out the other way.
    pub(crate) fn failed_in(finding: &'a Finding) -> Option<Self> {
        Self::of(&finding.criterion, !finding.holds)
    }

    /// The subject's value, from a finding's values.
    pub(crate) fn found_value<'v>(&self, values: &'v [Value]) -> Option<&'v Value> {
        values.get(self.subject.map_or(0, |subject| subject.index))
    }

    /// The expected value, from a finding's values. It is shortened in the same way as the found one.
    pub(crate) fn compared_value<'v>(&self, values: &'v [Value]) -> Option<&'v Value> {
        values.get(self.expected?.index)
    }

    /// The expected value in full if the spec has it as a constant, or else from a finding's values.
    pub(crate) fn expected_value<'v>(&'v self, values: &'v [Value]) -> Option<&'v Value> {
        self.expected?.node.constant().or_else(|| self.compared_value(values))
    }

    /// The part of the run that the subject reads.
    pub(crate) fn selector(&self) -> Option<Selector<'a>> {
        Selector::of(self.subject?.node)
    }

    /// The sprite's name, if this checks whether a sprite is shown.
    pub(crate) fn visibility_of(&self) -> Option<Arc<str>> {
        let selector = self.selector()?;
        let reads_visibility = selector.source == Source::Sprites && &*selector.key(1)? == "visible";
        selector.key(0).filter(|_| reads_visibility && matches!(self.relation, Relation::Equal))
    }
}
