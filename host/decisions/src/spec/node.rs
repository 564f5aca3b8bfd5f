//! The fixed stages that a decision is plugged together from. Fields are named as in the JSON.

use std::collections::HashSet;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::document::Primitive;
use crate::Value;

/// A selector, transformation, criterion or action.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(tag = "op")]
pub enum Node {
    /// A fixed text, number or list.
    Lit {
        #[serde(deserialize_with = "literal")]
        #[schemars(with = "Literal")]
        v: Value,
    },
    /// The test's answers.
    ReadInput,
    /// Everything said or thought.
    ReadOutput,
    /// Everything said, without thoughts and empty texts.
    ReadSaid,
    /// The questions asked.
    ReadQuestions,
    /// The numbers that `pick random` returned.
    ReadRandoms,
    /// The variables after the run, by name.
    ReadVariables,
    /// The lists after the run, by name.
    ReadLists,
    /// The sprites and the stage after the run, by name.
    ReadSprites,
    /// What the pen has drawn.
    ReadPen,
    /// The test's snapshots, by name.
    ReadSnapshots,
    /// The flags.
    ReadFlags,
    /// The parameters.
    ReadParam,
    /// Looks up the keys `k`, one after the other, in the source `m`.
    Cmapitem {
        m: Source,
        #[serde(default)]
        k: Vec<Operand>,
    },
    /// Looks up the keys `k`, one after the other, in the value `m`.
    Mapitem {
        m: Operand,
        #[serde(default)]
        k: Vec<Operand>,
    },
    /// The keys or the values of `m`, as an array.
    View { p: View, m: Operand },
    /// The length or the sum of `v`.
    Property { p: Property, v: Operand },
    /// The texts `a`, joined.
    Concat {
        #[serde(default)]
        a: Vec<Operand>,
    },
    /// `v` in capital letters.
    ToUpper { v: Operand },
    /// `v` in small letters.
    ToLower { v: Operand },
    /// `v` without whitespace at either end.
    Trim { v: Operand },
    /// `v` without whitespace at its start.
    TrimStart { v: Operand },
    /// `v` without whitespace at its end.
    TrimEnd { v: Operand },
    /// `l` plus `r`.
    Add { l: Operand, r: Operand },
    /// `l` minus `r`.
    Sub { l: Operand, r: Operand },
    /// `l` times `r`.
    Mul { l: Operand, r: Operand },
    /// `l` to the power of `r`.
    Pow { l: Operand, r: Operand },
    /// `l` divided by `r`.
    Truediv { l: Operand, r: Operand },
    /// `l` divided by `r`, rounded down.
    Floordiv { l: Operand, r: Operand },
    /// The remainder of `l` divided by `r`, with the sign of `r`.
    Mod { l: Operand, r: Operand },
    /// Minus `v`.
    Neg { v: Operand },
    /// `v` without its sign.
    Abs { v: Operand },
    /// `v` rounded down.
    Floor { v: Operand },
    /// `v` rounded up.
    Ceil { v: Operand },
    /// `v` rounded, halves upwards.
    Round { v: Operand },
    /// The groups of the first match of the pattern `p` in `sup`.
    FirstCapture { p: Operand, sup: Operand },
    /// The value `t` if the criterion `i` is fulfilled, else `e`.
    Vifte { i: Operand, t: Operand, e: Operand },
    /// A server's reply.
    Network(Box<NetworkCall>),
    /// The value `v` or the criterion `c`, with a way out of the listed errors.
    Catch(Box<Catch>),

    /// Always or never fulfilled.
    SpecialCrit { v: Constant, fexp: Option<Operand> },
    /// `l` equals `r`.
    #[serde(rename = "==")]
    Equal(Comparison),
    /// `l` differs from `r`.
    #[serde(rename = "!=")]
    Unequal(Comparison),
    /// `l` is below `r`.
    #[serde(rename = "<")]
    Below(Comparison),
    /// `l` is at most `r`.
    #[serde(rename = "<=")]
    AtMost(Comparison),
    /// `l` is above `r`.
    #[serde(rename = ">")]
    Above(Comparison),
    /// `l` is at least `r`.
    #[serde(rename = ">=")]
    AtLeast(Comparison),
    /// `l` is a number no further than `within` from `r`.
    Near { l: Operand, r: Operand, within: Operand, fexp: Option<Operand> },
    /// The lists `l` and `r` have the same items, as text. With `within`, a fraction in `r` may be missed by that much.
    EqualLists { l: Operand, r: Operand, within: Option<Operand>, fexp: Option<Operand> },
    /// The lists `l` and `r` have the same items, as text, in any order.
    SameItems(Comparison),
    /// The last thing said starts with "error", in any letter case.
    ErrorSaid { fexp: Option<Operand> },
    /// Nothing was said, or the last thing said does not start with "error".
    NoErrorSaid { fexp: Option<Operand> },
    /// The text `sub` occurs in `sup`.
    ContainText(Containment),
    /// The texts `a` occur in `sup`, in this order.
    #[serde(alias = "contain-wgaps")]
    ContainWgap {
        sup: Operand,
        #[serde(default)]
        a: Vec<Operand>,
        fexp: Option<Operand>,
    },
    /// The number `sub` is among the numbers in `sup`.
    ContainNum(Containment),
    /// The number `sub` is the only number in `sup`.
    ContainOnlynum(Containment),
    /// The regular expression matches somewhere in `sup`.
    Regex { pattern: Operand, sup: Operand, fexp: Option<Operand> },
    /// The criterion `c` is not fulfilled.
    Negated { c: Operand, fexp: Option<Operand> },
    /// All of the criteria `a` are fulfilled.
    AllOf(Clauses),
    /// One of the criteria `a` is fulfilled.
    AnyOf(Clauses),
    /// The criterion `t` if `i` is fulfilled, else `e`.
    Cifte { i: Operand, t: Operand, e: Operand, fexp: Option<Operand> },

    /// Sends the message `t`, with the severity `s`, to the level `l`.
    SendMsg { t: Operand, s: Severity, l: Option<Recipient> },
    /// Sets the flag with the keys `k` to `v`.
    SetFlag { k: Vec<Operand>, v: Operand },
    /// Ends the test at once, with the explanation `e`. It fails unless `m` is "pass".
    EndThisTest { e: Operand, m: Option<WrittenMode> },
    /// The action `t` if the criterion `i` is fulfilled, else `e`.
    Aifte { i: Operand, t: Operand, e: Operand },
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Comparison {
    pub l: Operand,
    pub r: Operand,
    pub fexp: Option<Operand>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Containment {
    pub sub: Operand,
    pub sup: Operand,
    pub fexp: Option<Operand>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Clauses {
    #[serde(default)]
    pub a: Vec<Operand>,
    pub fexp: Option<Operand>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Catch {
    pub v: Option<Operand>,
    pub c: Option<Operand>,
    /// The kinds of error to catch, joined by `|`.
    pub error: String,
    #[serde(alias = "only-if")]
    pub only_if: Option<Operand>,
    pub action: Option<Operand>,
    #[serde(alias = "default-value")]
    pub default_value: Option<Operand>,
    pub fallback: Option<Operand>,
    pub fexp: Option<Operand>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct NetworkCall {
    pub server: Operand,
    pub route: Operand,
    pub method: Method,
    /// The keys and values of the object that a POST sends.
    #[serde(default)]
    pub json: Vec<(Operand, Operand)>,
    /// With any other status, the reply's `text` and `json` cannot be read.
    #[serde(rename = "allowed-status")]
    pub allowed_status: Option<Vec<u16>>,
}

/// Something that a selector reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Input,
    Output,
    Said,
    Questions,
    Randoms,
    #[serde(alias = "vars")]
    Variables,
    Lists,
    Sprites,
    Pen,
    Snapshots,
    Flags,
    Param,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Output => "output",
            Self::Said => "said",
            Self::Questions => "questions",
            Self::Randoms => "randoms",
            Self::Variables => "variables",
            Self::Lists => "lists",
            Self::Sprites => "sprites",
            Self::Pen => "pen",
            Self::Snapshots => "snapshots",
            Self::Flags => "flags",
            Self::Param => "param",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Keys,
    Values,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Property {
    Length,
    Sum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Constant {
    Fulfilled,
    NotFulfilled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Info,
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What a message is filed with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Recipient {
    Spec,
    Category,
    Maintest,
    Alttest,
    Thistest,
    Current,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Pass,
    Fail,
}

/// "pass" or "fail". Of a list, the first item counts.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub enum WrittenMode {
    Text(Mode),
    List(Vec<Mode>),
}

impl WrittenMode {
    pub fn passes(&self) -> bool {
        match self {
            Self::Text(mode) => *mode == Mode::Pass,
            Self::List(modes) => modes.first() == Some(&Mode::Pass),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
enum Literal {
    Text(String),
    Number(f64),
    Boolean(bool),
    List(Vec<Primitive>),
}

fn literal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    Ok(match Literal::deserialize(deserializer)? {
        Literal::Text(text) => text.into(),
        Literal::Number(number) => number.into(),
        Literal::Boolean(value) => value.into(),
        Literal::List(items) => Value::array(items),
    })
}

/// The place of a node in another node, a test or a hook. It dereferences to that node.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenOperand")]
#[schemars(with = "WrittenOperand")]
pub struct Operand {
    /// Its key in `nodes`, unless it is written in place.
    pub(super) id: Option<u64>,
    /// Set for every operand by the time a [`crate::Spec`] exists.
    pub(super) node: OnceLock<Arc<Node>>,
}

/// A whole number is the id of an entry of `nodes`, a text is that text, and an object is a node written in place.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged, rename = "Operand")]
enum WrittenOperand {
    Number(#[schemars(with = "u64")] f64),
    Text(String),
    Object(Node),
}

impl TryFrom<WrittenOperand> for Operand {
    type Error = String;

    fn try_from(written: WrittenOperand) -> Result<Self, String> {
        match written {
            WrittenOperand::Number(number) => match crate::value::integer(number).map(u64::try_from) {
                Some(Ok(id)) => Ok(Self { id: Some(id), node: OnceLock::new() }),
                _ => Err(format!("{number} is not a node id. {}", how_to_write_number(number))),
            },
            WrittenOperand::Text(text) => Ok(Self::literal(text)),
            WrittenOperand::Object(node) => Ok(node.into()),
        }
    }
}

pub(super) fn how_to_write_number(number: impl std::fmt::Display) -> String {
    format!(r#"For the number itself, write {{"op": "lit", "v": {number}}}."#)
}

impl From<Node> for Operand {
    fn from(node: Node) -> Self {
        Self { id: None, node: Arc::new(node).into() }
    }
}

impl Deref for Operand {
    type Target = Node;

    fn deref(&self) -> &Node {
        self.node.get().expect("a spec links its operands when it is read")
    }
}

/// Shared nodes are named, not repeated: written out, they can multiply without bound.
impl std::fmt::Debug for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.id {
            Some(id) => write!(f, "#{id}"),
            None => (**self).fmt(f),
        }
    }
}

impl Operand {
    pub(crate) fn literal(value: impl Into<Value>) -> Self {
        Node::Lit { v: value.into() }.into()
    }

    /// Every node that these operands lead to, each once, in the order in which they are written.
    pub fn reachable<'a>(roots: impl IntoIterator<Item = &'a Self>) -> impl Iterator<Item = &'a Self> {
        let mut pending: Vec<_> = roots.into_iter().collect();
        pending.reverse();
        let mut seen = HashSet::new();
        std::iter::from_fn(move || {
            let operand =
                std::iter::from_fn(|| pending.pop()).find(|operand| operand.id.is_none_or(|id| seen.insert(id)))?;
            pending.extend(operand.operands().into_iter().rev());
            Some(operand)
        })
    }
}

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
    pub fn operands(&self) -> Vec<&Operand> {
        let mut operands = match self {
            Self::Lit { .. }
            | Self::ReadInput
            | Self::ReadOutput
            | Self::ReadSaid
            | Self::ReadQuestions
            | Self::ReadRandoms
            | Self::ReadVariables
            | Self::ReadLists
            | Self::ReadSprites
            | Self::ReadPen
            | Self::ReadSnapshots
            | Self::ReadFlags
            | Self::ReadParam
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
            | Self::SameItems(sides) => vec![&sides.l, &sides.r],
            Self::ContainText(parts) | Self::ContainNum(parts) | Self::ContainOnlynum(parts) => {
                vec![&parts.sub, &parts.sup]
            }
            Self::Near { l, r, within, .. } => vec![l, r, within],
            Self::EqualLists { l, r, within, .. } => [l, r].into_iter().chain(within).collect(),
            Self::Vifte { i, t, e } | Self::Cifte { i, t, e, .. } | Self::Aifte { i, t, e } => vec![i, t, e],
            Self::Cmapitem { k: all, .. }
            | Self::Concat { a: all }
            | Self::AllOf(Clauses { a: all, .. })
            | Self::AnyOf(Clauses { a: all, .. }) => all.iter().collect(),
            Self::Mapitem { m: first, k: rest } | Self::ContainWgap { sup: first, a: rest, .. } => {
                std::iter::once(first).chain(rest).collect()
            }
            Self::SetFlag { k, v } => k.iter().chain([v]).collect(),
            Self::Network(call) => {
                let pairs = call.json.iter().flat_map(|(key, value)| [key, value]);
                [&call.server, &call.route].into_iter().chain(pairs).collect()
            }
            Self::Catch(catch) => {
                let all = [&catch.v, &catch.c, &catch.only_if, &catch.action, &catch.default_value, &catch.fallback];
                all.into_iter().flatten().collect()
            }
        };
        operands.extend(self.as_criterion().and_then(|(_, explanation)| explanation));
        operands
    }
}
