//! Criteria.

use std::cmp::Ordering;
use std::sync::Arc;

use super::lists::Fractions;
use super::numbers::{for_each_number, is_near, is_same_value, print_alike};
use super::{Evaluated, Evaluation, NODE_WORK, Stop, lists, values};
use crate::node::{Comparison, Constant, Containment, Selector};
use crate::noise::{are_same, without_noise};
use crate::run_data::BUBBLES;
use crate::{Check, Difference, Finding, Key, Node, Operand, Source, Type, Value};

/// How many of the comparisons that decided a criterion are kept to explain it.
const MOST_FINDINGS: usize = 4;

impl Evaluation<'_, '_, '_> {
    pub(super) fn evaluate_criterion(&mut self, node: &Operand) -> Evaluated<Check> {
        let Some((op, explanation)) = node.as_criterion() else {
            return Err(self.wrong_type(node, Type::Criterion, None));
        };
        let outer = self.criterion.replace(node.clone());
        let check = self.decide(node);
        self.criterion = outer;

        let mut check = Check { op, ..check? };
        if !check.fulfilled
            && let Some(explanation) = explanation
        {
            match self.kept_text(explanation) {
                Ok(text) => check.explanation = Some(text),
                Err(Stop::Failed(failure)) if !failure.problem.kinds().is_empty() => {}
                Err(stop) => return Err(stop),
            }
        }
        Ok(check)
    }

    fn decide(&mut self, node: &Operand) -> Evaluated<Check> {
        match &**node {
            Node::Negated { c, .. } => {
                self.check(c).map(|check| Check { fulfilled: !check.fulfilled, explanation: None, ..check })
            }
            Node::AllOf(clauses) => self.first_that_is(false, &clauses.a),
            Node::ForRole(of) => self.for_role(node, of),
            Node::AnyOf(clauses) => self.first_that_is(true, &clauses.a),
            Node::Cifte { i, t, e, .. } => self.choose(i, t, e).and_then(|branch| self.check(branch)),
            Node::Catch(catch) => {
                let fallback = catch.fallback.as_ref().or(catch.default_value.as_ref());
                self.catch(catch, [catch.c.as_ref(), fallback], Self::check)
            }
            _ => self.compare(node),
        }
    }

    /// The first clause with the `decisive` result, or else the opposite result.
    fn first_that_is(&mut self, decisive: bool, clauses: &[Operand]) -> Evaluated<Check> {
        let mut findings = Vec::new();
        for clause in clauses {
            let check = self.check(clause)?;
            if check.fulfilled == decisive {
                return Ok(check);
            }
            findings.extend(check.findings.into_iter().take(MOST_FINDINGS - findings.len()));
        }
        Ok(Check { op: "", fulfilled: !decisive, explanation: None, findings })
    }

    /// A criterion that looks at values rather than at other criteria.
    fn compare(&mut self, node: &Operand) -> Evaluated<Check> {
        let mut difference = None;
        let (holds, values) = match &**node {
            Node::SpecialCrit { v, .. } => (*v == Constant::Fulfilled, Vec::new()),
            Node::Equal(sides) => self.equality(sides, true)?,
            Node::Unequal(sides) => self.equality(sides, false)?,
            Node::Below(sides) => self.order(sides, Ordering::is_lt)?,
            Node::AtMost(sides) => self.order(sides, Ordering::is_le)?,
            Node::Above(sides) => self.order(sides, Ordering::is_gt)?,
            Node::AtLeast(sides) => self.order(sides, Ordering::is_ge)?,
            Node::Near { l, r, within, .. } => {
                let (found, wanted, within) = (self.primitive(l)?, self.number(r)?, self.number(within)?);
                (is_near(&found, wanted, within), vec![found, wanted.into(), within.into()])
            }
            Node::SameValue(sides) => {
                let (found, wanted) = (self.comparable_primitive(&sides.l)?, self.comparable_primitive(&sides.r)?);
                let is_shown = |bubble: Arc<str>| matches!(&wanted, Value::Text(text) if *text == bubble);
                (is_same_value(&found, &wanted) || self.bubble(&sides.l)?.is_some_and(is_shown), vec![found, wanted])
            }
            Node::EqualLists { l, r, within, .. } => {
                let (found, wanted) = (self.comparable_array(l)?, self.comparable_array(r)?);
                let within = within.as_ref().map(|within| self.number(within)).transpose()?;
                let fractions = within.map_or_else(|| fractions_in(r), Fractions::Within);
                difference = lists::first_difference(found.items(), wanted.items(), fractions);
                (difference.is_none(), vec![found, wanted])
            }
            Node::SameItems(sides) => {
                let (found, wanted) = (self.comparable_array(&sides.l)?, self.comparable_array(&sides.r)?);
                difference = lists::difference_in_any_order(found.items(), wanted.items(), fractions_in(&sides.r));
                (difference.is_none(), vec![found, wanted])
            }
            Node::ErrorSaid { .. } => {
                let last = values::item(&self.source(node, Source::Said)?, &Key::Integer(-1));
                let last = last.map_err(|problem| self.fail(node, problem))?;
                (is_error(&last), vec![last])
            }
            Node::NoErrorSaid { .. } => {
                let last = self.source(node, Source::Said)?.items().last().cloned();
                (!last.as_ref().is_some_and(is_error), Vec::from_iter(last))
            }
            Node::ContainText(parts) => {
                let (part, whole) = (self.comparable_text(&parts.sub)?, self.comparable_text(&parts.sup)?);
                let is_there = whole.contains(&*part)
                    || self
                        .other_readings(&parts.sup, &whole)?
                        .iter()
                        .any(|text| text.contains(&*without_noise(&part)));
                (is_there, vec![Value::Text(part), self.as_written(&parts.sup).unwrap_or(Value::Text(whole))])
            }
            Node::ContainWgap { sup, a, .. } => self.contains_in_order(sup, a)?,
            Node::ContainNum(parts) => self.contains_number(parts, |equal, _| equal > 0)?,
            Node::ContainOnlynum(parts) => self.contains_number(parts, |equal, all| equal == 1 && all == 1)?,
            Node::Regex { pattern, sup, .. } => self.matches(node, pattern, sup)?,
            _ => return Err(self.wrong_type(node, Type::Criterion, None)),
        };
        let finding = Finding { criterion: node.clone(), holds, values, difference };
        Ok(Check { op: "", fulfilled: holds, explanation: None, findings: vec![Arc::new(finding)] })
    }

    fn equality(&mut self, sides: &Comparison, wanted: bool) -> Evaluated<(bool, Vec<Value>)> {
        let (left, right) = (self.comparable_primitive(&sides.l)?, self.comparable_primitive(&sides.r)?);
        let equal = match (&left, &right) {
            (Value::Text(left), Value::Text(right)) => left == right,
            _ => left.number().is_some_and(|left| right.number() == Some(left)),
        };
        let is_nearly_equal = || match (&left, &right) {
            (Value::Text(_), Value::Text(_)) => print_alike(&left, &right),
            _ => left.number().zip(right.number()).is_some_and(|(left, right)| are_same(left, right)),
        };
        let equal = equal || is_nearly_equal() && self.reads_run(&[&sides.l, &sides.r])?;
        Ok((equal == wanted, vec![left, right]))
    }

    fn order(&mut self, sides: &Comparison, wanted: fn(Ordering) -> bool) -> Evaluated<(bool, Vec<Value>)> {
        let (left, right) = (self.comparable_primitive(&sides.l)?, self.comparable_primitive(&sides.r)?);
        let order = match (left.number(), right.number(), &left, &right) {
            (Some(left), Some(right), ..) if left != right && are_same(left, right) => {
                if self.reads_run(&[&sides.l, &sides.r])? { Some(Ordering::Equal) } else { left.partial_cmp(&right) }
            }
            (Some(left), Some(right), ..) => left.partial_cmp(&right),
            (.., Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
            (None, ..) => return Err(self.wrong_type(&sides.l, Type::Number, Some(&left))),
            (Some(_), None, ..) => return Err(self.wrong_type(&sides.r, Type::Number, Some(&right))),
        };
        Ok((order.is_some_and(wanted), vec![left, right]))
    }

    fn contains_in_order(&mut self, whole: &Operand, parts: &[Operand]) -> Evaluated<(bool, Vec<Value>)> {
        let whole = self.comparable_text(whole)?;
        let cleaned = without_noise(&whole);
        let mut rest = &*cleaned;
        for part in parts {
            let part = self.comparable_text(part)?;
            match rest.split_once(&*without_noise(&part)) {
                Some((_, after)) => rest = after,
                None => return Ok((false, vec![Value::Text(whole), Value::Text(part)])),
            }
        }
        Ok((true, vec![Value::Text(whole)]))
    }

    /// `wanted` gets how many of the text's numbers are the right one, and how many it has in all.
    fn contains_number(
        &mut self,
        parts: &Containment,
        wanted: fn(usize, usize) -> bool,
    ) -> Evaluated<(bool, Vec<Value>)> {
        let (number, whole) = (self.number(&parts.sub)?, self.text(&parts.sup)?);
        let (mut equal, mut all) = (0, 0);
        for_each_number(&whole, |found| {
            equal += usize::from(are_same(found, number));
            all += 1;
        });
        Ok((wanted(equal, all), vec![number.into(), Value::Text(whole)]))
    }

    /// Only what a project has worked out is forgiven its noise. A spec's own arithmetic is exact, as in Bast3St.
    fn reads_run(&mut self, operands: &[&Operand]) -> Evaluated<bool> {
        for node in Operand::reachable(operands.iter().copied()) {
            self.spend(node, NODE_WORK)?;
            if node.reading().is_some() || node.selection().is_some_and(|(source, _)| source.is_from_run()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What the speech bubble showed, if the operand selects one of the things said.
    fn bubble(&mut self, operand: &Operand) -> Evaluated<Option<Arc<str>>> {
        let (Some(selector), Some(run)) = (Selector::of(operand), self.stage.run) else { return Ok(None) };
        let (Source::Said, [index]) = (selector.source, selector.keys.as_slice()) else { return Ok(None) };
        let moment = match &selector.snapshot {
            Some(name) => run.get(Source::Snapshots.name()).and_then(|snapshots| snapshots.get(name)),
            None => Some(run),
        };
        let index = self.key(index)?;
        let shown = moment.and_then(|moment| values::item(moment.get(BUBBLES)?, &index).ok()?.text());
        shown.map(|text| self.compose(operand, text)).transpose()
    }

    /// What else a teacher would take a text for: itself without noise, and what its bubble showed.
    pub(super) fn other_readings(&mut self, operand: &Operand, text: &str) -> Evaluated<Vec<Arc<str>>> {
        let cleaned = without_noise(text);
        Ok(self.bubble(operand)?.into_iter().chain([cleaned.into()]).filter(|other| **other != *text).collect())
    }
}

/// Only a fraction that the spec writes has a number of decimals to round to.
fn fractions_in(wanted: &Operand) -> Fractions {
    if wanted.constant().is_some() { Fractions::Rounded } else { Fractions::Exact }
}

fn is_error(said: &Value) -> bool {
    said.text().is_some_and(|text| greenflag_vm::is_error(&text))
}

impl Finding {
    /// With each of its values cut down to about `room` bytes.
    pub(super) fn abridged(&self, room: usize) -> Self {
        let abridged = |value: &Option<Value>| value.as_ref().map(|value| value.abridged(room));
        Self {
            criterion: self.criterion.clone(),
            holds: self.holds,
            values: self.values.iter().map(|value| value.abridged(room)).collect(),
            difference: self.difference.as_ref().map(|difference| Difference {
                found: abridged(&difference.found),
                wanted: abridged(&difference.wanted),
                ..*difference
            }),
        }
    }
}
