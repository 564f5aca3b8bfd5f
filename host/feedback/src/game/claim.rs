//! A step's condition in the shape in which it is told: facts joined by "and" and "or", with each "not" inside a fact.

use greenflag_decisions::game::{ForRole, Reading};
use greenflag_decisions::{Check, Finding, Node, Operand};

use crate::criterion::{Comparison, Criterion, Relation};

/// How many criteria of one condition are looked at.
const MOST_VISITS: usize = 60;

pub(super) enum Claim<'a> {
    Fact(Fact<'a>),
    All(Vec<Self>),
    Any(Vec<Self>),
    If {
        condition: Box<Self>,
        then: Box<Self>,
        otherwise: Box<Self>,
    },
    /// It also was so a frame earlier, or it was not.
    Earlier(bool, Box<Self>),
    /// It is always true, or too long to tell.
    Nothing,
}

/// One value of the game, compared with one thing or with any of several.
pub(super) struct Fact<'a> {
    pub reading: &'a Reading,
    pub choices: Vec<(&'a Node, Comparison<'a>)>,
    pub negated: bool,
    /// What picks among the sprite's clones.
    pub clones: Option<&'a ForRole>,
}

impl<'a> Claim<'a> {
    /// What must be so for the condition to have the result `wanted`.
    pub(super) fn of(condition: &'a Operand, wanted: bool) -> Self {
        Self::build(condition, wanted, None, &mut { MOST_VISITS })
    }

    fn build(node: &'a Operand, wanted: bool, clones: Option<&'a ForRole>, visits: &mut usize) -> Self {
        let Some(left) = visits.checked_sub(1) else { return Self::Nothing };
        *visits = left;
        if let Node::ForRole(of) = &**node {
            let claim = Self::build(&of.criterion, wanted, Some(of), visits);
            return match of.earlier.filter(|_| wanted) {
                Some(held) => Self::Earlier(held, claim.into()),
                None => claim,
            };
        }
        let mut part = |node, wanted| Self::build(node, wanted, clones, visits);
        match Criterion::of(node, wanted) {
            Some(Criterion::Comparison(comparison)) => match comparison.subject.and_then(|it| it.node.reading()) {
                Some(reading) => {
                    Self::Fact(Fact { reading, negated: comparison.negated, choices: vec![(node, comparison)], clones })
                }
                None => Self::Nothing,
            },
            Some(Criterion::Not(inner)) => part(inner, !wanted),
            Some(criterion @ (Criterion::AllOf(clauses) | Criterion::AnyOf(clauses))) => {
                let is_choice = matches!(criterion, Criterion::AnyOf(_));
                let parts = clauses.iter().take(MOST_VISITS).map(|clause| part(clause, wanted));
                let mut kept = Vec::<Self>::new();
                for part in parts.filter(|part| !matches!(part, Self::Nothing)) {
                    match (kept.last_mut(), part) {
                        (Some(Self::Fact(last)), Self::Fact(next)) if is_choice && last.takes_in(&next, wanted) => {
                            last.choices.extend(next.choices);
                        }
                        (_, Self::All(parts)) if is_choice != wanted => kept.extend(parts),
                        (_, Self::Any(parts)) if is_choice == wanted => kept.extend(parts),
                        (_, part) => kept.push(part),
                    }
                }
                match kept.len() {
                    0 | 1 => kept.pop().unwrap_or(Self::Nothing),
                    _ if is_choice == wanted => Self::Any(kept),
                    _ => Self::All(kept),
                }
            }
            Some(Criterion::If { condition, then, otherwise }) => Self::If {
                condition: part(condition, true).into(),
                then: part(then, wanted).into(),
                otherwise: part(otherwise, wanted).into(),
            },
            Some(Criterion::Catch(_) | Criterion::Constant(_)) | None => Self::Nothing,
        }
    }

    /// Its facts that the check has decided by, each with its first finding.
    pub(super) fn deciding<'c>(&self, check: &'c Check) -> Vec<(&Fact<'a>, &'c Finding)> {
        match self {
            Self::Fact(fact) => {
                let is_own = |finding: &Finding| {
                    fact.choices.iter().any(|(node, _)| std::ptr::eq(*node, &raw const *finding.criterion))
                };
                Vec::from_iter(check.findings.iter().find(|finding| is_own(finding)).map(|finding| (fact, &**finding)))
            }
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(|part| part.deciding(check)).collect(),
            Self::If { then, otherwise, .. } => {
                [then, otherwise].iter().flat_map(|part| part.deciding(check)).collect()
            }
            Self::Earlier(_, part) => part.deciding(check),
            Self::Nothing => Vec::new(),
        }
    }
}

impl<'a> Fact<'a> {
    pub(super) fn comparison(&self) -> &Comparison<'a> {
        &self.choices[0].1
    }

    /// Whether the two differ only in what they compare with.
    fn takes_in(&self, other: &Self, wanted: bool) -> bool {
        let relations = [self, other].map(|fact| fact.comparison().relation);
        let is_alike = matches!(relations, [Relation::ContainsText, Relation::ContainsText])
            || relations
                .iter()
                .all(|relation| matches!(relation, Relation::Equal | Relation::Near(_) | Relation::RoundsTo));
        is_alike && std::ptr::eq(self.reading, other.reading) && self.negated != wanted && other.negated != wanted
    }
}
