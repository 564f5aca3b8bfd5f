//! The criteria that the conditions on one value stand for.

use greenflag_project::number_to_text;

use super::{Bound, Conditions, Expected, Words};
use crate::spec::document::Primitive;
use crate::spec::game::{Form, Since, loosely};
use crate::spec::node::{Clauses, Comparison, Containment, Node, Operand};
use crate::value::{is_whole, numeric};
use crate::{SpecError, Value, composed};

type Result<T> = std::result::Result<T, SpecError>;
/// Gives the node that reads the value in some form, or says why there is none.
type Reader<'a> = &'a dyn Fn(Form) -> Result<Operand>;

/// How far a position may be off, and `near` unless `within` says otherwise.
const TOLERANCE: f64 = 0.01;
const MOST_CHOICES: usize = 100;

/// How an expected whole number is compared.
#[derive(Clone, Copy)]
pub(in crate::spec) enum Numbers {
    /// As exact text.
    Printed,
    /// By value.
    Counted,
    /// With the tolerance, since nobody can see a hundredth of a step.
    Measured,
}

pub(in crate::spec) fn nothing_expected(example: &str) -> SpecError {
    SpecError::new("Nothing is expected, so any project would pass.")
        .suggesting(format!("Say what should happen, as in {example}."))
}

/// All of them must be fulfilled.
pub(in crate::spec) fn clauses_for(read: Reader<'_>, expected: &Expected, numbers: Numbers) -> Result<Vec<Operand>> {
    let wanted = match expected {
        Expected::Object(conditions) => return conditions.clauses(read, numbers),
        Expected::Text(text) => Primitive::Text(text.clone()),
        Expected::Number(number) => Primitive::Number(*number),
        Expected::Boolean(value) => Primitive::Boolean(*value),
    };
    Ok(vec![equal(read(Form::Value)?, wanted, numbers).into()])
}

fn equal(found: Operand, wanted: Primitive, numbers: Numbers) -> Node {
    let wanted: Value = match (wanted, numbers) {
        (Primitive::Text(text), Numbers::Measured) if let Some(number) = numeric(&text) => {
            return equal(found, Primitive::Number(number), numbers);
        }
        (Primitive::Number(number), Numbers::Printed) if is_whole(number) => number_to_text(number).into(),
        (Primitive::Number(number), Numbers::Measured) if is_whole(number) => {
            return near(found, Operand::literal(number), TOLERANCE);
        }
        (wanted, _) => wanted.into(),
    };
    Node::SameValue(Comparison { l: found, r: Operand::literal(wanted), fexp: None })
}

impl Conditions {
    fn clauses(&self, read: Reader<'_>, numbers: Numbers) -> Result<Vec<Operand>> {
        if self.within.is_some() && self.near.is_none() {
            return Err(SpecError::new(r#""within" needs "near" beside it."#));
        }
        let found = read(Form::Value)?;
        let sides = |r: Operand| Comparison { l: found.clone(), r, fexp: None };
        // Only a fraction that the spec writes has a number of decimals to round to.
        let same = |bound: &Bound| match bound {
            Bound::Object(_) => Node::Equal(sides(bound.into())),
            _ => Node::SameValue(sides(bound.into())),
        };
        let ordered = |bound: &Option<Bound>| bound.as_ref().map(|bound| sides(bound.by_value()));
        let nodes = [
            self.is.as_ref().map(same),
            self.not.as_ref().map(|bound| Node::Negated { c: same(bound).into(), fexp: None }),
            ordered(&self.above).map(Node::Above),
            ordered(&self.at_least).map(Node::AtLeast),
            ordered(&self.below).map(Node::Below),
            ordered(&self.at_most).map(Node::AtMost),
            self.near.as_ref().map(|target| near(found.clone(), target.into(), self.within.unwrap_or(TOLERANCE))),
            self.contains.as_ref().map(|sub| contains(sub.into(), found.clone())),
            self.matches.as_ref().map(|pattern| Node::Regex {
                pattern: pattern.into(),
                sup: found.clone(),
                fexp: None,
            }),
            self.mentions.as_ref().map(|words| mentions(words, &read(Form::Lowercase)?)).transpose()?,
            self.one_of
                .as_ref()
                .map(|all| any_of(all.iter().map(|it| equal(found.clone(), it.clone(), numbers))))
                .transpose()?,
            self.multiple_of.map(|number| multiple_of(&found, number)).transpose()?,
        ];
        let mut clauses: Vec<_> = nodes.into_iter().flatten().map(Operand::from).collect();
        clauses.extend(self.changes(read, numbers)?);
        if clauses.is_empty() { Err(nothing_expected(r#"{"above": 0}"#)) } else { Ok(clauses) }
    }

    fn changes(&self, read: Reader<'_>, numbers: Numbers) -> Result<Vec<Operand>> {
        if self.since.is_some() && self.changed.is_none() && self.changed_by.is_none() {
            return Err(SpecError::new(r#""since" needs "changed" or "changed_by" beside it."#));
        }
        let since = self.since.as_deref().map_or(Since::Baseline, |mark| Since::Mark(mark.into()));
        let mut clauses = Vec::new();
        if let Some(has_changed) = self.changed {
            clauses.push(equal(read(Form::Changed(since.clone()))?, Primitive::Boolean(has_changed), numbers).into());
        }
        for (expected, since) in [(&self.changed_by, since), (&self.step, Since::PreviousFrame)] {
            let Some(expected) = expected else { continue };
            let difference = |form| match form {
                Form::Value => read(Form::Difference(since.clone())),
                _ => Err(SpecError::new("A change is a number, so compare it with one.")),
            };
            let numbers = if matches!(numbers, Numbers::Printed) { Numbers::Counted } else { numbers };
            clauses.extend(clauses_for(&difference, expected, numbers)?);
        }
        Ok(clauses)
    }
}

fn near(l: Operand, r: Operand, within: f64) -> Node {
    Node::Near { l, r, within: Operand::literal(within), fexp: None }
}

fn contains(sub: Operand, sup: Operand) -> Node {
    Node::ContainText(Containment { sub, sup, fexp: None })
}

fn mentions(words: &Words, lowercase: &Operand) -> Result<Node> {
    let plain =
        |word: &String| if lowercase.reading().is_some() { loosely(word) } else { composed(word).to_lowercase() };
    let words = match words {
        Words::Text(word) => std::slice::from_ref(word),
        Words::List(words) => words,
    };
    any_of(words.iter().map(|word| contains(Operand::literal(plain(word)), lowercase.clone())))
}

/// The value is compared with the nearest multiple, so that a hair less than one passes too.
fn multiple_of(found: &Operand, number: f64) -> Result<Node> {
    if number <= 0.0 {
        return Err(SpecError::new(r#""multiple_of" takes a number above 0."#));
    }
    let times = Node::Round { v: Node::Truediv { l: found.clone(), r: Operand::literal(number) }.into() };
    Ok(near(found.clone(), Node::Mul { l: times.into(), r: Operand::literal(number) }.into(), TOLERANCE))
}

fn any_of(mut choices: impl ExactSizeIterator<Item = Node>) -> Result<Node> {
    SpecError::check_limit(choices.len(), MOST_CHOICES, "choices")?;
    if choices.len() > 1 {
        return Ok(Node::AnyOf(Clauses { a: choices.map(Operand::from).collect(), fexp: None }));
    }
    choices.next().ok_or_else(|| SpecError::new("An empty list leaves no choice, so no project would pass."))
}

impl Bound {
    /// Compared as a text, `"5"` would be below any word.
    fn by_value(&self) -> Operand {
        match self {
            Self::Text(text) if let Some(number) = numeric(text) => Operand::literal(number),
            other => other.into(),
        }
    }
}

impl From<&Bound> for Operand {
    fn from(bound: &Bound) -> Self {
        match bound {
            Bound::Text(text) => Self::literal(text.as_str()),
            Bound::Number(number) => Self::literal(*number),
            Bound::Boolean(value) => Self::literal(*value),
            Bound::Object(node) => node.clone(),
        }
    }
}
