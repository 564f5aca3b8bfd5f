//! The nodes that a spec's decisions are built from. Their fields are named as in the JSON.

mod family;
mod keywords;
mod list_operands;
mod operand;

mod selector;

pub use keywords::{Constant, Method, Mode, Property, Recipient, Severity, Source, View, WrittenMode};
pub use operand::Operand;
pub(super) use operand::how_to_write_number;
use schemars::JsonSchema;
pub use selector::{Selector, short_constant};
use serde::{Deserialize, Deserializer};

use super::document::Primitive;
use super::game::{ForRole, RoleValue};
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
    /// The last thing said since the last answer, which may be the empty text.
    ReadReply,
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
    /// In steps: the value of a variable's role, or a property of a sprite's.
    ReadRole(Box<RoleValue>),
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
    /// `l` is the text or whole number `r`, or rounds to the fraction `r`.
    SameValue(Comparison),
    /// The lists `l` and `r` have the same items, as text. An item may round to a fraction that is written in `r`
    /// or, with `within`, miss it by that much.
    EqualLists { l: Operand, r: Operand, within: Option<Operand>, fexp: Option<Operand> },
    /// The lists `l` and `r` have the same items as for `equal-lists`, in any order.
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

    /// Only the conditions of steps make this.
    #[serde(skip)]
    ForRole(Box<ForRole>),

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
