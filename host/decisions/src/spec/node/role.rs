//! Tells constants, selectors and criteria from other nodes.

use super::{Node, Operand, Source};
use crate::Value;

enum Role<'a> {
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
        let Role::Constant(value) = self.role() else { return None };
        Some(value)
    }

    /// What a selector reads, and the keys that it looks up there.
    pub fn selection(&self) -> Option<(Source, &[Operand])> {
        let Role::Selector(source, keys) = self.role() else { return None };
        Some((source, keys))
    }

    /// A criterion's `op` and its failure explanation.
    pub fn as_criterion(&self) -> Option<(&'static str, Option<&Operand>)> {
        let Role::Criterion(op, explanation) = self.role() else { return None };
        Some((op, explanation))
    }

    // Every node is listed, so that a new one does not compile until it is handled here.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn role(&self) -> Role<'_> {
        match self {
            Self::Lit { v } => Role::Constant(v),

            Self::Cmapitem { m, k } => Role::Selector(*m, k),
            Self::ReadInput => Role::Selector(Source::Input, &[]),
            Self::ReadOutput => Role::Selector(Source::Output, &[]),
            Self::ReadSaid => Role::Selector(Source::Said, &[]),
            Self::ReadReply => Role::Selector(Source::Reply, &[]),
            Self::ReadQuestions => Role::Selector(Source::Questions, &[]),
            Self::ReadRandoms => Role::Selector(Source::Randoms, &[]),
            Self::ReadVariables => Role::Selector(Source::Variables, &[]),
            Self::ReadLists => Role::Selector(Source::Lists, &[]),
            Self::ReadSprites => Role::Selector(Source::Sprites, &[]),
            Self::ReadPen => Role::Selector(Source::Pen, &[]),
            Self::ReadSnapshots => Role::Selector(Source::Snapshots, &[]),
            Self::ReadFlags => Role::Selector(Source::Flags, &[]),
            Self::ReadParam => Role::Selector(Source::Param, &[]),

            Self::SpecialCrit { fexp, .. } => Role::Criterion("special-crit", fexp.as_ref()),
            Self::Equal(sides) => Role::Criterion("==", sides.fexp.as_ref()),
            Self::Unequal(sides) => Role::Criterion("!=", sides.fexp.as_ref()),
            Self::Below(sides) => Role::Criterion("<", sides.fexp.as_ref()),
            Self::AtMost(sides) => Role::Criterion("<=", sides.fexp.as_ref()),
            Self::Above(sides) => Role::Criterion(">", sides.fexp.as_ref()),
            Self::AtLeast(sides) => Role::Criterion(">=", sides.fexp.as_ref()),
            Self::Near { fexp, .. } => Role::Criterion("near", fexp.as_ref()),
            Self::SameValue(sides) => Role::Criterion("same-value", sides.fexp.as_ref()),
            Self::EqualLists { fexp, .. } => Role::Criterion("equal-lists", fexp.as_ref()),
            Self::SameItems(sides) => Role::Criterion("same-items", sides.fexp.as_ref()),
            Self::ErrorSaid { fexp } => Role::Criterion("error-said", fexp.as_ref()),
            Self::NoErrorSaid { fexp } => Role::Criterion("no-error-said", fexp.as_ref()),
            Self::ContainText(parts) => Role::Criterion("contain-text", parts.fexp.as_ref()),
            Self::ContainWgap { fexp, .. } => Role::Criterion("contain-wgap", fexp.as_ref()),
            Self::ContainNum(parts) => Role::Criterion("contain-num", parts.fexp.as_ref()),
            Self::ContainOnlynum(parts) => Role::Criterion("contain-onlynum", parts.fexp.as_ref()),
            Self::Regex { fexp, .. } => Role::Criterion("regex", fexp.as_ref()),
            Self::Negated { fexp, .. } => Role::Criterion("negated", fexp.as_ref()),
            Self::AllOf(clauses) => Role::Criterion("all-of", clauses.fexp.as_ref()),
            Self::AnyOf(clauses) => Role::Criterion("any-of", clauses.fexp.as_ref()),
            Self::Cifte { fexp, .. } => Role::Criterion("cifte", fexp.as_ref()),
            Self::Catch(catch) if catch.c.is_some() => Role::Criterion("catch", catch.fexp.as_ref()),

            Self::Catch(_)
            | Self::Network(_)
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
            | Self::Vifte { .. } => Role::Transformation,

            Self::SendMsg { .. } | Self::SetFlag { .. } | Self::EndThisTest { .. } | Self::Aifte { .. } => Role::Action,
        }
    }
}
