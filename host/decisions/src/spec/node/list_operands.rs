//! Lists the operands of any node.

use super::{Clauses, Node, Operand};

/// A node's operands, in the order of these fields. Lists can be huge, so they are borrowed and not copied.
#[derive(Default)]
struct Groups<'a> {
    fixed: Vec<&'a Operand>,
    list: &'a [Operand],
    pairs: &'a [(Operand, Operand)],
}

impl Node {
    /// Its operands, with the failure explanation last.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        let Groups { fixed, list, pairs } = self.operand_groups();
        (fixed.into_iter())
            .chain(list)
            .chain(pairs.iter().flat_map(|(key, value)| [key, value]))
            .chain(self.as_criterion().and_then(|(_, explanation)| explanation))
    }

    // Every node is listed, so that a new one does not compile until it is handled here.
    #[deny(clippy::wildcard_enum_match_arm)]
    fn operand_groups(&self) -> Groups<'_> {
        let fixed = match self {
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
            | Self::ReadRole(_)
            | Self::SpecialCrit { .. }
            | Self::ErrorSaid { .. }
            | Self::NoErrorSaid { .. } => Vec::new(),
            Self::View { m: only, .. }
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
            Self::ForRole(node) => vec![&node.criterion],
            Self::Near { l, r, within, .. } => vec![l, r, within],
            Self::EqualLists { l, r, within, .. } => [l, r].into_iter().chain(within).collect(),
            Self::Vifte { i, t, e } | Self::Cifte { i, t, e, .. } | Self::Aifte { i, t, e } => vec![i, t, e],
            Self::SetFlag { k, v } => k.iter().chain([v]).collect(),
            Self::Catch(catch) => {
                let all = [&catch.v, &catch.c, &catch.only_if, &catch.action, &catch.default_value, &catch.fallback];
                all.into_iter().flatten().collect()
            }

            Self::Cmapitem { k: list, .. }
            | Self::Concat { a: list }
            | Self::AllOf(Clauses { a: list, .. })
            | Self::AnyOf(Clauses { a: list, .. }) => return Groups { list, ..Groups::default() },
            Self::Mapitem { m: first, k: list } | Self::ContainWgap { sup: first, a: list, .. } => {
                return Groups { fixed: vec![first], list, pairs: &[] };
            }
            Self::Network(call) => {
                return Groups { fixed: vec![&call.server, &call.route], list: &[], pairs: &call.json };
            }
        };
        Groups { fixed, ..Groups::default() }
    }
}
