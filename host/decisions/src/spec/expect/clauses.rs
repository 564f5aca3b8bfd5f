//! The nodes that an `expect` stands for.

use greenflag_vm::DataName;

use super::{Expect, Expected, ExpectedSprite, Numbers, clauses_for, nothing_expected};
use crate::spec::document::Primitive;
use crate::spec::error::quoted;
use crate::spec::game::Form;
use crate::spec::node::{Clauses, Comparison, Node, Operand, Source};
use crate::{SpecError, Value};

const EXAMPLE: &str = r#"{"says": "Hello"}"#;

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
            None if self.is_empty() => return Err(nothing_expected(EXAMPLE)),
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
                return Err(nothing_expected(EXAMPLE));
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

    fn add(&mut self, clause: impl Into<Operand>) -> Result<(), SpecError> {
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
        let reading = |form| match form {
            Form::Value => Ok(found.clone()),
            Form::Lowercase => Ok(Node::ToLower { v: found.clone() }.into()),
            _ => Err(SpecError::new("Changes can be expected only in \"steps\".")),
        };
        clauses_for(&reading, &expected, numbers)?.into_iter().try_for_each(|clause| self.checks.add(clause))
    }
}
