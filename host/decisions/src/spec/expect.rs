//! `expect`, the short way to write the common criteria, and the nodes that it stands for.

use std::collections::BTreeMap;

use greenflag_project::number_to_text;
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::SpecError;
use super::document::Primitive;
use super::error::quoted;
use super::node::{Clauses, Comparison, Containment, Node, Operand, Source};
use crate::Value;
use crate::value::{is_whole, numeric};

/// How far a fraction or a position may be off, unless `within` says otherwise.
const TOLERANCE: f64 = 0.01;

/// What should come of a run. Everything in it must hold.
// A misspelt key would drop a check unnoticed, so here unknown keys are errors.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Expect {
    /// The last thing said, as exact text. A fraction passes within 0.01.
    says: Option<Expected>,
    /// Whether the last thing said starts with "error". Without `says`, this is false unless given.
    error: Option<bool>,
    /// The items of lists, in order. Each is emptied before the run, unless `initial_lists` fills it.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Primitive>>")]
    lists: IndexMap<String, Vec<Primitive>>,
    /// Like `lists`, but the order of the items does not matter.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Vec<Primitive>>")]
    lists_in_any_order: IndexMap<String, Vec<Primitive>>,
    /// The values of variables.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expected>")]
    variables: IndexMap<String, Expected>,
    /// The state of sprites.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ExpectedSprite>")]
    sprites: IndexMap<String, ExpectedSprite>,
    /// The name of the backdrop.
    backdrop: Option<Expected>,
    /// How many lines the pen has drawn.
    pen_lines: Option<Expected>,
    /// What should hold at each of the test's snapshots.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, Expect>")]
    snapshots: IndexMap<String, Expect>,
}

/// Numbers for `x`, `y`, `direction` and `size` pass within 0.01.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ExpectedSprite {
    x: Option<Expected>,
    y: Option<Expected>,
    direction: Option<Expected>,
    size: Option<Expected>,
    visible: Option<Expected>,
    /// The name of its costume.
    costume: Option<Expected>,
    /// The number of its costume, from 1.
    costume_number: Option<Expected>,
    /// Higher is further to the front.
    layer: Option<Expected>,
    /// The text in its speech bubble.
    bubble: Option<Expected>,
    /// How many clones of it there are.
    clones: Option<Expected>,
}

/// A value, or conditions on it.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
enum Expected {
    Text(String),
    Number(f64),
    Boolean(bool),
    Object(Box<Conditions>),
}

/// All of these must hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Conditions {
    is: Option<Bound>,
    not: Option<Bound>,
    above: Option<Bound>,
    below: Option<Bound>,
    at_least: Option<Bound>,
    at_most: Option<Bound>,
    /// A number that may be missed by `within`.
    near: Option<Bound>,
    /// The tolerance of `near`; 0.01 unless given.
    within: Option<f64>,
    /// A text that must occur in it.
    contains: Option<Bound>,
    /// A regular expression that must match somewhere in it.
    matches: Option<Bound>,
}

/// A value, or a node that yields one. A number here is just a number.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
enum Bound {
    Text(String),
    Number(f64),
    Boolean(bool),
    Object(Node),
}

/// How an expected number is compared.
#[derive(Clone, Copy)]
enum Numbers {
    /// Whole ones as exact text, fractions with the tolerance.
    Printed,
    /// Whole ones by value, fractions with the tolerance.
    Counted,
    /// All with the tolerance, since moving at an angle leaves rounding errors.
    Measured,
}

impl Expect {
    /// The lists whose items it names.
    pub(super) fn list_names(&self) -> Vec<&str> {
        let own = self.lists.keys().chain(self.lists_in_any_order.keys()).map(String::as_str);
        own.chain(self.snapshots.values().flat_map(Self::list_names)).collect()
    }

    /// The criterion that it stands for. `snapshots` are the names that the test defines.
    pub(super) fn lower(mut self, snapshots: &[&str]) -> Result<Operand, SpecError> {
        let mut clauses = Vec::new();
        match self.error.take() {
            Some(true) => clauses.push(Node::ErrorSaid { fexp: None }.into()),
            Some(false) => clauses.push(Node::NoErrorSaid { fexp: None }.into()),
            None if self.is_empty() => return Err(nothing_expected()),
            None if self.says.is_none() => clauses.push(Node::NoErrorSaid { fexp: None }.into()),
            None => {}
        }
        for (name, expect) in std::mem::take(&mut self.snapshots) {
            if !snapshots.contains(&name.as_str()) {
                return Err(SpecError::unknown("snapshot", &name, snapshots));
            }
            if expect.error.is_some() || !expect.snapshots.is_empty() {
                return Err(SpecError::new(r#"A snapshot cannot expect "error" or "snapshots"."#));
            }
            if expect.is_empty() {
                return Err(nothing_expected());
            }
            Moment { snapshot: Some(&name), clauses: &mut clauses }.expect(expect)?;
        }
        Moment { snapshot: None, clauses: &mut clauses }.expect(self)?;
        Ok(match <[Operand; 1]>::try_from(clauses) {
            Ok([only]) => only,
            Err(clauses) => Node::AllOf(Clauses { a: clauses, fexp: None }).into(),
        })
    }

    fn is_empty(&self) -> bool {
        [&self.says, &self.backdrop, &self.pen_lines].iter().all(|expected| expected.is_none())
            && self.list_names().is_empty()
            && self.variables.is_empty()
            && self.sprites.is_empty()
            && self.snapshots.is_empty()
    }
}

fn nothing_expected() -> SpecError {
    SpecError::new("Nothing is expected, so any project would pass.")
        .suggesting(r#"Say what should happen, as in {"says": "Hello"}."#)
}

/// Collects the clauses about one snapshot, or about the end of the run.
struct Moment<'a> {
    snapshot: Option<&'a str>,
    clauses: &'a mut Vec<Operand>,
}

impl Moment<'_> {
    fn expect(&mut self, expect: Expect) -> Result<(), SpecError> {
        match expect.says {
            // An empty `say` is not among the things said, so it can never be the last of them.
            Some(Expected::Text(text)) if text.is_empty() => {
                let (l, r) = (self.select(Source::Said, &[]), Operand::literal(Value::array(Vec::<Primitive>::new())));
                self.clauses.push(Node::EqualLists { l, r, within: None, fexp: None }.into());
            }
            says => self.value(Source::Said, &["-1"], says, Numbers::Printed)?,
        }
        for (name, items) in expect.lists {
            let (l, r) = (self.select(Source::Lists, &[&name]), Operand::literal(Value::array(items)));
            self.clauses.push(Node::EqualLists { l, r, within: Some(Operand::literal(TOLERANCE)), fexp: None }.into());
        }
        for (name, items) in expect.lists_in_any_order {
            let (l, r) = (self.select(Source::Lists, &[&name]), Operand::literal(Value::array(items)));
            self.clauses.push(Node::SameItems(Comparison { l, r, fexp: None }).into());
        }
        for (name, expected) in expect.variables {
            self.value(Source::Variables, &[&name], Some(expected), Numbers::Counted)?;
        }
        for (name, sprite) in expect.sprites {
            self.sprite(&name, sprite)?;
        }
        self.value(Source::Sprites, &["Stage", "costume"], expect.backdrop, Numbers::Printed)?;
        self.value(Source::Pen, &["count"], expect.pen_lines, Numbers::Counted)
    }

    fn sprite(&mut self, name: &str, sprite: ExpectedSprite) -> Result<(), SpecError> {
        let properties = [
            ("x", sprite.x, Numbers::Measured),
            ("y", sprite.y, Numbers::Measured),
            ("direction", sprite.direction, Numbers::Measured),
            ("size", sprite.size, Numbers::Measured),
            ("visible", sprite.visible, Numbers::Printed),
            ("costume", sprite.costume, Numbers::Printed),
            ("costume_number", sprite.costume_number, Numbers::Counted),
            ("layer", sprite.layer, Numbers::Counted),
            ("bubble", sprite.bubble, Numbers::Printed),
            ("clones", sprite.clones, Numbers::Counted),
        ];
        if properties.iter().all(|(_, expected, _)| expected.is_none()) {
            return Err(SpecError::new(format!("Nothing is expected of the sprite {}.", quoted(name))));
        }
        properties
            .into_iter()
            .try_for_each(|(key, expected, numbers)| self.value(Source::Sprites, &[name, key], expected, numbers))
    }

    fn select(&self, source: Source, keys: &[&str]) -> Operand {
        let (m, prefix) = match self.snapshot {
            Some(name) => (Source::Snapshots, vec![name, source.name()]),
            None => (source, Vec::new()),
        };
        Node::Cmapitem { m, k: prefix.iter().chain(keys).map(|key| Operand::literal(*key)).collect() }.into()
    }

    fn value(
        &mut self,
        source: Source,
        keys: &[&str],
        expected: Option<Expected>,
        numbers: Numbers,
    ) -> Result<(), SpecError> {
        let Some(expected) = expected else { return Ok(()) };
        let found = self.select(source, keys);
        let expected = match (expected, numbers) {
            (Expected::Text(text), Numbers::Measured) if let Some(number) = numeric(&text) => Expected::Number(number),
            (expected, _) => expected,
        };
        let exact: Value = match (expected, numbers) {
            (Expected::Object(conditions), _) => return self.conditions(&found, *conditions),
            (Expected::Text(text), _) => text.into(),
            (Expected::Boolean(value), _) => value.into(),
            (Expected::Number(number), Numbers::Printed) if is_whole(number) => number_to_text(number).into(),
            (Expected::Number(number), Numbers::Counted) if is_whole(number) => number.into(),
            (Expected::Number(number), _) => {
                self.clauses.push(near(found, Operand::literal(number), TOLERANCE).into());
                return Ok(());
            }
        };
        self.clauses.push(Node::Equal(Comparison { l: found, r: Operand::literal(exact), fexp: None }).into());
        Ok(())
    }

    fn conditions(&mut self, found: &Operand, conditions: Conditions) -> Result<(), SpecError> {
        let Conditions { is, not, above, below, at_least, at_most, near: target, within, contains, matches } =
            conditions;
        if within.is_some() && target.is_none() {
            return Err(SpecError::new(r#""within" needs "near" beside it."#));
        }
        let sides = |bound: Bound| Comparison { l: found.clone(), r: bound.into(), fexp: None };
        let ordered = |bound: Bound| sides(bound.by_value());
        let nodes = [
            is.map(sides).map(Node::Equal),
            not.map(sides).map(Node::Unequal),
            above.map(ordered).map(Node::Above),
            at_least.map(ordered).map(Node::AtLeast),
            below.map(ordered).map(Node::Below),
            at_most.map(ordered).map(Node::AtMost),
            target.map(|target| near(found.clone(), target.into(), within.unwrap_or(TOLERANCE))),
            contains.map(|sub| Node::ContainText(Containment { sub: sub.into(), sup: found.clone(), fexp: None })),
            matches.map(|pattern| Node::Regex { pattern: pattern.into(), sup: found.clone(), fexp: None }),
        ];
        if nodes.iter().all(Option::is_none) {
            return Err(nothing_expected());
        }
        self.clauses.extend(nodes.into_iter().flatten().map(Operand::from));
        Ok(())
    }
}

fn near(l: Operand, r: Operand, within: f64) -> Node {
    Node::Near { l, r, within: Operand::literal(within), fexp: None }
}

impl Bound {
    /// Compared as a text, `"5"` would be below any word.
    fn by_value(self) -> Self {
        match self {
            Self::Text(text) if let Some(number) = numeric(&text) => Self::Number(number),
            other => other,
        }
    }
}

impl From<Bound> for Operand {
    fn from(bound: Bound) -> Self {
        match bound {
            Bound::Text(text) => Self::literal(text),
            Bound::Number(number) => Self::literal(number),
            Bound::Boolean(value) => Self::literal(value),
            Bound::Object(node) => node.into(),
        }
    }
}
