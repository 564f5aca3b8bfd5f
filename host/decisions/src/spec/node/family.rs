//! Tells constants, selectors and criteria from other nodes.

use super::{Node, Operand, Source};
use crate::Value;

enum Family<'a> {
    Constant(&'a Value),
    /// Holds what it reads, and the keys that it looks up there.
    Selector(Source, &'a [Operand]),
    /// Holds its `op` and its failure explanation.
    Criterion(&'static str, Option<&'a Operand>),
    Transformation,
    Action,
}

impl Node {
    /// The value of a `lit`.
    pub fn constant(&self) -> Option<&Value> {
        let Family::Constant(value) = self.family() else { return None };
        Some(value)
    }

    /// What a selector reads, and the keys that it looks up there.
    pub fn selection(&self) -> Option<(Source, &[Operand])> {
        let Family::Selector(source, keys) = self.family() else { return None };
        Some((source, keys))
    }

    /// A criterion's `op` and its failure explanation.
    pub fn as_criterion(&self) -> Option<(&'static str, Option<&Operand>)> {
        let Family::Criterion(op, explanation) = self.family() else { return None };
        Some((op, explanation))
    }

    // Every node is listed, so that a new one does not compile until it is handled here.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn family(&self) -> Family<'_> {
        match self {
            Self::Lit { v } => Family::Constant(v),

            Self::Cmapitem { m, k } => Family::Selector(*m, k),
            Self::ReadInput => Family::Selector(Source::Input, &[]),
            Self::ReadOutput => Family::Selector(Source::Output, &[]),
            Self::ReadSaid => Family::Selector(Source::Said, &[]),
            Self::ReadReply => Family::Selector(Source::Reply, &[]),
            Self::ReadQuestions => Family::Selector(Source::Questions, &[]),
            Self::ReadRandoms => Family::Selector(Source::Randoms, &[]),
            Self::ReadVariables => Family::Selector(Source::Variables, &[]),
            Self::ReadLists => Family::Selector(Source::Lists, &[]),
            Self::ReadSprites => Family::Selector(Source::Sprites, &[]),
            Self::ReadPen => Family::Selector(Source::Pen, &[]),
            Self::ReadSnapshots => Family::Selector(Source::Snapshots, &[]),
            Self::ReadFlags => Family::Selector(Source::Flags, &[]),
            Self::ReadParam => Family::Selector(Source::Param, &[]),

            Self::SpecialCrit { fexp, .. } => Family::Criterion("special-crit", fexp.as_ref()),
            Self::Equal(sides) => Family::Criterion("==", sides.fexp.as_ref()),
            Self::Unequal(sides) => Family::Criterion("!=", sides.fexp.as_ref()),
            Self::Below(sides) => Family::Criterion("<", sides.fexp.as_ref()),
            Self::AtMost(sides) => Family::Criterion("<=", sides.fexp.as_ref()),
            Self::Above(sides) => Family::Criterion(">", sides.fexp.as_ref()),
            Self::AtLeast(sides) => Family::Criterion(">=", sides.fexp.as_ref()),
            Self::Near { fexp, .. } => Family::Criterion("near", fexp.as_ref()),
            Self::SameValue(sides) => Family::Criterion("same-value", sides.fexp.as_ref()),
            Self::EqualLists { fexp, .. } => Family::Criterion("equal-lists", fexp.as_ref()),
            Self::SameItems(sides) => Family::Criterion("same-items", sides.fexp.as_ref()),
            Self::ErrorSaid { fexp } => Family::Criterion("error-said", fexp.as_ref()),
            Self::NoErrorSaid { fexp } => Family::Criterion("no-error-said", fexp.as_ref()),
            Self::ContainText(parts) => Family::Criterion("contain-text", parts.fexp.as_ref()),
            Self::ContainWgap { fexp, .. } => Family::Criterion("contain-wgap", fexp.as_ref()),
            Self::ContainNum(parts) => Family::Criterion("contain-num", parts.fexp.as_ref()),
            Self::ContainOnlynum(parts) => Family::Criterion("contain-onlynum", parts.fexp.as_ref()),
            Self::Regex { fexp, .. } => Family::Criterion("regex", fexp.as_ref()),
            Self::Negated { fexp, .. } => Family::Criterion("negated", fexp.as_ref()),
            Self::AllOf(clauses) => Family::Criterion("all-of", clauses.fexp.as_ref()),
            Self::AnyOf(clauses) => Family::Criterion("any-of", clauses.fexp.as_ref()),
            Self::Cifte { fexp, .. } => Family::Criterion("cifte", fexp.as_ref()),
            Self::ForRole(_) => Family::Criterion("for-role", None),
            Self::Catch(catch) if catch.c.is_some() => Family::Criterion("catch", catch.fexp.as_ref()),

            Self::Catch(_)
            | Self::Network(_)
            | Self::ReadRole(_)
            | Self::Mapitem { .. }
            | Self::View { .. }
            | Self::Property { .. }
            | Self::Concat { .. }
            | Self::ToUpper { .. }
            | Self::ToLower { .. }
            | Self::Trim { .. }
            | Self::TrimStart { .. }
            | Self::TrimEnd { .. }
            | Self::Add { .. }
            | Self::Sub { .. }
            | Self::Mul { .. }
            | Self::Pow { .. }
            | Self::Truediv { .. }
            | Self::Floordiv { .. }
            | Self::Mod { .. }
            | Self::Neg { .. }
            | Self::Abs { .. }
            | Self::Floor { .. }
            | Self::Ceil { .. }
            | Self::Round { .. }
            | Self::FirstCapture { .. }
            | Self::Vifte { .. } => Family::Transformation,

            Self::SendMsg { .. } | Self::SetFlag { .. } | Self::EndThisTest { .. } | Self::Aifte { .. } => {
                Family::Action
            }
        }
    }
}
