//! What any node is made of, whatever its `op`.

use super::{Clauses, Node, Operand, Source};
use crate::Value;

impl Node {
    /// The value of a `lit`.
    pub fn constant(&self) -> Option<&Value> {
        match self {
            Self::Lit { v } => Some(v),
            _ => None,
        }
    }

    /// What a selector reads, and the keys that it looks up there.
    pub fn selection(&self) -> Option<(Source, &[Operand])> {
        let source = match self {
            Self::Cmapitem { m, k } => return Some((*m, k)),
            Self::ReadInput => Source::Input,
            Self::ReadOutput => Source::Output,
            Self::ReadSaid => Source::Said,
            Self::ReadReply => Source::Reply,
            Self::ReadQuestions => Source::Questions,
            Self::ReadRandoms => Source::Randoms,
            Self::ReadVariables => Source::Variables,
            Self::ReadLists => Source::Lists,
            Self::ReadSprites => Source::Sprites,
            Self::ReadPen => Source::Pen,
            Self::ReadSnapshots => Source::Snapshots,
            Self::ReadFlags => Source::Flags,
            Self::ReadParam => Source::Param,
            _ => return None,
        };
        Some((source, &[]))
    }

    /// A criterion's `op` and its failure explanation. Other nodes have neither.
    pub fn as_criterion(&self) -> Option<(&'static str, Option<&Operand>)> {
        let (op, explanation) = match self {
            Self::SpecialCrit { fexp, .. } => ("special-crit", fexp),
            Self::Equal(sides) => ("==", &sides.fexp),
            Self::Unequal(sides) => ("!=", &sides.fexp),
            Self::Below(sides) => ("<", &sides.fexp),
            Self::AtMost(sides) => ("<=", &sides.fexp),
            Self::Above(sides) => (">", &sides.fexp),
            Self::AtLeast(sides) => (">=", &sides.fexp),
            Self::Near { fexp, .. } => ("near", fexp),
            Self::SameValue(sides) => ("same-value", &sides.fexp),
            Self::EqualLists { fexp, .. } => ("equal-lists", fexp),
            Self::SameItems(sides) => ("same-items", &sides.fexp),
            Self::ErrorSaid { fexp } => ("error-said", fexp),
            Self::NoErrorSaid { fexp } => ("no-error-said", fexp),
            Self::ContainText(parts) => ("contain-text", &parts.fexp),
            Self::ContainWgap { fexp, .. } => ("contain-wgap", fexp),
            Self::ContainNum(parts) => ("contain-num", &parts.fexp),
            Self::ContainOnlynum(parts) => ("contain-onlynum", &parts.fexp),
            Self::Regex { fexp, .. } => ("regex", fexp),
            Self::Negated { fexp, .. } => ("negated", fexp),
            Self::AllOf(clauses) => ("all-of", &clauses.fexp),
            Self::AnyOf(clauses) => ("any-of", &clauses.fexp),
            Self::Cifte { fexp, .. } => ("cifte", fexp),
            Self::Catch(catch) if catch.c.is_some() => ("catch", &catch.fexp),
            _ => return None,
        };
        Some((op, explanation.as_ref()))
    }

    /// Its operands, with the failure explanation last.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let listed = match self {
            Self::Cmapitem { k: all, .. }
            | Self::Mapitem { k: all, .. }
            | Self::Concat { a: all }
            | Self::ContainWgap { a: all, .. }
            | Self::AllOf(Clauses { a: all, .. })
            | Self::AnyOf(Clauses { a: all, .. }) => all.as_slice(),
            _ => &[],
        };
        let pairs = if let Self::Network(call) = self { call.json.as_slice() } else { &[] };
        (self.leading_operands().into_iter())
            .chain(listed)
            .chain(pairs.iter().flat_map(|(key, value)| [key, value]))
            .chain(self.as_criterion().and_then(|(_, explanation)| explanation))
    }

    /// The few that come before any list of unbounded length.
    fn leading_operands(&self) -> Vec<&Operand> {
        match self {
            Self::Lit { .. }
            | Self::ReadInput
            | Self::ReadOutput
            | Self::ReadSaid
            | Self::ReadReply
            | Self::ReadQuestions
            | Self::ReadRandoms
            | Self::ReadVariables
            | Self::ReadLists
            | Self::ReadSprites
            | Self::ReadPen
            | Self::ReadSnapshots
            | Self::ReadFlags
            | Self::ReadParam
            | Self::Cmapitem { .. }
            | Self::Concat { .. }
            | Self::AllOf(_)
            | Self::AnyOf(_)
            | Self::SpecialCrit { .. }
            | Self::ErrorSaid { .. }
            | Self::NoErrorSaid { .. } => Vec::new(),
            Self::View { m: only, .. }
            | Self::Mapitem { m: only, .. }
            | Self::ContainWgap { sup: only, .. }
            | Self::Property { v: only, .. }
            | Self::ToUpper { v: only }
            | Self::ToLower { v: only }
            | Self::Trim { v: only }
            | Self::TrimStart { v: only }
            | Self::TrimEnd { v: only }
            | Self::Neg { v: only }
            | Self::Abs { v: only }
            | Self::Floor { v: only }
            | Self::Ceil { v: only }
            | Self::Round { v: only }
            | Self::Negated { c: only, .. }
            | Self::SendMsg { t: only, .. }
            | Self::EndThisTest { e: only, .. } => vec![only],
            Self::Add { l, r }
            | Self::Sub { l, r }
            | Self::Mul { l, r }
            | Self::Pow { l, r }
            | Self::Truediv { l, r }
            | Self::Floordiv { l, r }
            | Self::Mod { l, r }
            | Self::FirstCapture { p: l, sup: r }
            | Self::Regex { pattern: l, sup: r, .. } => vec![l, r],
            Self::Equal(sides)
            | Self::Unequal(sides)
            | Self::Below(sides)
            | Self::AtMost(sides)
            | Self::Above(sides)
            | Self::AtLeast(sides)
            | Self::SameValue(sides)
            | Self::SameItems(sides) => vec![&sides.l, &sides.r],
            Self::ContainText(parts) | Self::ContainNum(parts) | Self::ContainOnlynum(parts) => {
                vec![&parts.sub, &parts.sup]
            }
            Self::Near { l, r, within, .. } => vec![l, r, within],
            Self::EqualLists { l, r, within, .. } => [l, r].into_iter().chain(within).collect(),
            Self::Vifte { i, t, e } | Self::Cifte { i, t, e, .. } | Self::Aifte { i, t, e } => vec![i, t, e],
            Self::SetFlag { k, v } => k.iter().chain([v]).collect(),
            Self::Network(call) => vec![&call.server, &call.route],
            Self::Catch(catch) => {
                let all = [&catch.v, &catch.c, &catch.only_if, &catch.action, &catch.default_value, &catch.fallback];
                all.into_iter().flatten().collect()
            }
        }
    }
}
