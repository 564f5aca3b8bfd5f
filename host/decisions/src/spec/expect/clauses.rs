//! The nodes that an `expect` stands for.

use greenflag_project::number_to_text;
use greenflag_vm::DataName;

use super::{Bound, Conditions, Expect, Expected, ExpectedSprite};
use crate::spec::document::Primitive;
use crate::spec::error::quoted;
use crate::spec::node::{Clauses, Comparison, Containment, Node, Operand, Source};
use crate::value::{is_whole, numeric};
use crate::{SpecError, Value};

/// How far a position may be off, and `near` unless `within` says otherwise.
const TOLERANCE: f64 = 0.01;

/// How an expected whole number is compared.
#[derive(Clone, Copy)]
enum Numbers {
    /// As exact text.
    Printed,
    /// By value.
    Counted,
    /// With the tolerance, since nobody can see a hundredth of a step.
    Measured,
}

impl Expect {
    /// The variables and lists that it names.
    pub(in crate::spec) fn names(&self) -> Vec<DataName> {
        let lists = self.lists.keys().chain(self.lists_in_any_order.keys()).cloned().map(DataName::List);
        let own = self.variables.keys().cloned().map(DataName::Variable).chain(lists);
        own.chain(self.snapshots.values().flat_map(Self::names)).collect()
    }

    /// The criterion that it stands for. `snapshots` are the names that the test defines.
    pub(in crate::spec) fn lower(mut self, snapshots: &[&str], checks: &mut Checks) -> Result<Operand, SpecError> {
        match self.error.take() {
            Some(true) => checks.add(Node::ErrorSaid { fexp: None })?,
            None if self.is_empty() => return Err(nothing_expected()),
            Some(false) => checks.add(Node::NoErrorSaid { fexp: None })?,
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
            Moment { snapshot: Some(Operand::literal(name)), checks }.expect(expect)?;
        }
        Moment { snapshot: None, checks }.expect(self)?;
        Ok(checks.take_all())
    }

    fn is_empty(&self) -> bool {
        [&self.says, &self.backdrop, &self.pen_lines].iter().all(|expected| expected.is_none())
            && self.names().is_empty()
            && self.sprites.is_empty()
            && self.snapshots.is_empty()
    }
}

fn nothing_expected() -> SpecError {
    SpecError::new("Nothing is expected, so any project would pass.")
        .suggesting(r#"Say what should happen, as in {"says": "Hello"}."#)
}

/// Collects the clauses of one test after another, and counts them all.
pub(in crate::spec) struct Checks {
    clauses: Vec<Operand>,
    count: usize,
    limit: usize,
}

impl Checks {
    pub(in crate::spec) fn up_to(limit: usize) -> Self {
        Self { clauses: Vec::new(), count: 0, limit }
    }

    fn add(&mut self, clause: Node) -> Result<(), SpecError> {
        self.count += 1;
        self.clauses.push(clause.into());
        SpecError::check_limit(self.count, self.limit, "expectations")
    }

    fn take_all(&mut self) -> Operand {
        match <[Operand; 1]>::try_from(std::mem::take(&mut self.clauses)) {
            Ok([only]) => only,
            Err(clauses) => Node::AllOf(Clauses { a: clauses, fexp: None }).into(),
        }
    }
}

/// Adds the clauses about one snapshot, or about the end of the run.
struct Moment<'a> {
    /// Its name, which all its clauses share.
    snapshot: Option<Operand>,
    checks: &'a mut Checks,
}

impl Moment<'_> {
    fn expect(&mut self, expect: Expect) -> Result<(), SpecError> {
        let items = |items: Vec<Primitive>| Operand::literal(Value::array(items));
        match expect.says {
            // An empty `say` is not among the things said, so it can never be the last of them.
            Some(Expected::Text(text)) if text.is_empty() => {
                self.value(Source::Reply, &[], Some(Expected::Text(text)), Numbers::Printed)?;
            }
            says => self.value(Source::Said, &["-1"], says, Numbers::Printed)?,
        }
        for (name, wanted) in expect.lists {
            let (l, r) = (self.select(Source::Lists, &[&name]), items(wanted));
            self.checks.add(Node::EqualLists { l, r, within: None, fexp: None })?;
        }
        for (name, wanted) in expect.lists_in_any_order {
            let (l, r) = (self.select(Source::Lists, &[&name]), items(wanted));
            self.checks.add(Node::SameItems(Comparison { l, r, fexp: None }))?;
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
        let (m, mut k) = match &self.snapshot {
            Some(name) => (Source::Snapshots, vec![name.clone(), Operand::literal(source.name())]),
            None => (source, Vec::new()),
        };
        k.extend(keys.iter().copied().map(Operand::literal));
        Node::Cmapitem { m, k }.into()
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
        let wanted: Value = match (expected, numbers) {
            (Expected::Object(conditions), _) => return self.conditions(&found, *conditions),
            (Expected::Text(text), _) => text.into(),
            (Expected::Boolean(value), _) => value.into(),
            (Expected::Number(number), Numbers::Printed) if is_whole(number) => number_to_text(number).into(),
            (Expected::Number(number), Numbers::Measured) if is_whole(number) => {
                return self.checks.add(near(found, Operand::literal(number), TOLERANCE));
            }
            (Expected::Number(number), _) => number.into(),
        };
        self.checks.add(Node::SameValue(Comparison { l: found, r: Operand::literal(wanted), fexp: None }))
    }

    fn conditions(&mut self, found: &Operand, conditions: Conditions) -> Result<(), SpecError> {
        let Conditions { is, not, above, below, at_least, at_most, near: target, within, contains, matches } =
            conditions;
        if within.is_some() && target.is_none() {
            return Err(SpecError::new(r#""within" needs "near" beside it."#));
        }
        let sides = |bound: Bound| Comparison { l: found.clone(), r: bound.into(), fexp: None };
        // Only a fraction that the spec writes has a number of decimals to round to.
        let same = |bound: Bound| match bound {
            Bound::Object(_) => Node::Equal(sides(bound)),
            _ => Node::SameValue(sides(bound)),
        };
        let ordered = |bound: Bound| sides(bound.by_value());
        let nodes = [
            is.map(same),
            not.map(|bound| Node::Negated { c: same(bound).into(), fexp: None }),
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
        nodes.into_iter().flatten().try_for_each(|node| self.checks.add(node))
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
