//! Chooses which frame to tell of, when something was expected within some time and never came.

use crate::game::{Aspect, Form, Since, Subject};
use crate::{Check, Fault, Finding, Operand, Value};

/// How many nodes of a condition are told apart by their place.
const MOST_NODES: usize = 100;

pub(super) struct NearestMiss<'a> {
    condition: &'a Operand,
    best: Option<(Nearness, Check)>,
    /// Whether the number that is told of was further off in another frame.
    has_varied: bool,
}

/// Greater is nearer, and the fields decide in their order.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Nearness {
    /// The later the comparison that failed, the more of the condition held.
    place: Option<usize>,
    is_reaction: bool,
    /// The distance between two numbers, with a minus.
    closeness: Option<f64>,
}

impl<'a> NearestMiss<'a> {
    pub(super) fn new(condition: &'a Operand) -> Self {
        Self { condition, best: None, has_varied: false }
    }

    pub(super) fn add(&mut self, check: Check) {
        let nearness = self.nearness(&check);
        let Some((best, _)) = self.best else {
            self.best = Some((nearness, check));
            return;
        };
        if (nearness.place, nearness.is_reaction) == (best.place, best.is_reaction) {
            self.has_varied |= nearness.closeness != best.closeness;
        } else if nearness > best {
            self.has_varied = false;
        }
        // Of equal reactions the first tells most, and of anything else the last.
        if nearness > best || nearness == best && !best.is_reaction {
            self.best = Some((nearness, check));
        }
    }

    pub(super) fn into_fault(self, within: u64) -> Fault {
        let (_, check) = self.best.expect("a condition is checked at least once");
        Fault::Unmet { condition: self.condition.clone(), within, check, is_nearest: self.has_varied }
    }

    fn nearness(&self, check: &Check) -> Nearness {
        let first = check.findings.first();
        let is_first =
            |node: &Operand| first.is_some_and(|it| std::ptr::eq(&raw const *it.criterion, &raw const **node));
        let is_reaction = check.findings.iter().any(|it| is_reaction(it));
        let closeness = match (first.map(|finding| &finding.values[..]), first.is_some_and(|it| is_total_change(it))) {
            (Some([found, wanted, ..]), false) => found.number().zip(wanted.number()).map(|(a, b)| -(a - b).abs()),
            _ => None,
        };
        let place = Operand::reachable([self.condition]).take(MOST_NODES).position(is_first);
        Nearness { place, is_reaction, closeness: closeness.filter(|it| !it.is_nan()) }
    }
}

/// Whether a variable changed or a sprite spoke, but not as expected.
fn is_reaction(finding: &Finding) -> bool {
    let has_text = |value: &Value| value.text().is_some_and(|text| !text.is_empty());
    finding.compared().zip(&finding.values).any(|(operand, value)| {
        match operand.reading().map(|it| (&it.subject, &it.form)) {
            Some((Subject::Variable(_), Form::Difference(_))) => value.number() != Some(0.0),
            Some((
                Subject::Sprite(_, Aspect::Bubble | Aspect::Says | Aspect::Thinks),
                Form::Value | Form::Lowercase,
            )) => has_text(value),
            _ => false,
        }
    })
}

/// Whether it is about all that a variable has changed by, of which later changes hide the first.
fn is_total_change(finding: &Finding) -> bool {
    finding.compared().filter_map(|operand| operand.reading()).any(|reading| {
        matches!(
            (&reading.subject, &reading.form),
            (Subject::Variable(_), Form::Difference(Since::Baseline | Since::Mark(_)))
        )
    })
}
