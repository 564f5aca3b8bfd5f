//! Describes what a comparison expects, as in "Cat's x should be above 0".

use greenflag_decisions::node::short_constant;
use greenflag_decisions::{Operand, Source, Value};

use crate::criterion::{Comparison, Relation};
use crate::describe_value::{ValueNamer, last_thing_said};
use crate::messages::message;
use crate::phrase::Phrase;
use crate::show;

/// The most parts of a `contain-wgap` that are named.
const MOST_PARTS: usize = 12;

/// A main clause that says what should be true.
pub(crate) struct Expectation {
    pub clause: Phrase,
    /// Whether the clause ends in a list of items, which takes no full stop.
    pub ends_in_list: bool,
}

impl Expectation {
    /// `values` are those of a finding. Without a finding, they are empty.
    pub(crate) fn of(comparison: &Comparison<'_>, namer: &ValueNamer<'_>, values: &[Value]) -> Self {
        let known = comparison.expected_value(values);
        let ends_in_list = matches!(comparison.relation, Relation::SameItems { .. })
            && known.is_some_and(|list| !list.items().is_empty());
        let clause = visibility(comparison, namer, known).unwrap_or_else(|| clause(comparison, namer, known));
        Self { clause, ends_in_list }
    }

    pub(crate) fn sentence(self) -> Phrase {
        message!(ExpectationSentence { expectation: self.clause, ends_in_list: self.ends_in_list })
    }

    /// The sentence that also says what was found instead.
    pub(crate) fn not_met(self, actual: Phrase) -> Phrase {
        message!(ExpectationNotMet { expectation: self.clause, ends_in_list: self.ends_in_list, actual })
    }
}

/// `known` is the expected value, if the spec or a finding gives it.
fn clause(comparison: &Comparison<'_>, namer: &ValueNamer<'_>, known: Option<&Value>) -> Phrase {
    let negated = comparison.negated;
    let subject = comparison.subject.map_or_else(last_thing_said, |subject| namer.name(subject.node));
    let expected = || match (comparison.expected, known) {
        (Some(side), Some(value)) if side.node.constant().is_none() => {
            message!(ValueWithOrigin { value: show::value(value), origin: namer.name(side.node) })
        }
        (Some(side), _) => namer.name(side.node),
        (None, _) => message!(UnnamedValue),
    };
    let number = || match known {
        Some(_) => message!(KnownNumber { value: expected() }),
        None => message!(NumberGivenBy { value: expected() }),
    };
    let reads_list = || comparison.selector().is_some_and(|selector| selector.is_array());
    match comparison.relation {
        Relation::Near(tolerance) if !only_allows_for_rounding(comparison, tolerance) => {
            message!(ShouldBeNear { subject, expected: expected(), tolerance: namer.name(tolerance), negated })
        }
        Relation::Equal | Relation::Near(_) => message!(ShouldEqual { subject, expected: expected(), negated }),
        Relation::Order(order) => message!(ShouldBeInOrder { subject, expected: expected(), order, negated }),
        Relation::RoundsTo => message!(ShouldRoundTo { subject, expected: expected(), negated }),
        Relation::SameItems { any_order } => match known.map(Value::items) {
            Some([]) => message!(ShouldBeEmpty { subject, negated }),
            Some(items) => {
                let any_order = any_order && items.len() > 1;
                let items = show::items(items.iter().map(show::item), items.len());
                message!(ShouldHold { subject, items, any_order, negated })
            }
            None => message!(ShouldHoldSameItems { subject, expected: expected(), any_order, negated }),
        },
        Relation::SaysNothing => message!(ShouldSayNothing),
        Relation::SaysError if negated => message!(ShouldNotSayError),
        Relation::SaysError => message!(ShouldSayError),
        Relation::ContainsText => message!(ShouldContain { subject, expected: expected(), negated }),
        Relation::ContainsParts(parts) => {
            message!(ShouldContain { subject, expected: in_order(parts, namer), negated })
        }
        Relation::ContainsNumber => message!(ShouldContain { subject, expected: number(), negated }),
        Relation::ContainsOnlyNumber => message!(ShouldContainOnlyNumber { subject, expected: number(), negated }),
        Relation::FitsPattern => match (reads_list(), negated) {
            (true, true) => message!(ShouldHaveNoItemThatFitsPattern { subject, expected: expected() }),
            (true, false) => message!(ShouldHaveItemThatFitsPattern { subject, expected: expected() }),
            (false, _) => message!(ShouldFitPattern { subject, expected: expected(), negated }),
        },
    }
}

/// The clause for a comparison that checks whether a sprite is shown.
fn visibility(comparison: &Comparison<'_>, namer: &ValueNamer<'_>, known: Option<&Value>) -> Option<Phrase> {
    let (sprite, negated) = (show::plain(&comparison.visibility_of()?), comparison.negated);
    let expectation = if means_shown(known?) {
        message!(ShouldBeShown { sprite, negated })
    } else {
        message!(ShouldBeHidden { sprite, negated })
    };
    Some(match namer.frame_to_mention(comparison.subject?.node) {
        Some(frame) => message!(ExpectationAtFrame { expectation, frame }),
        None => expectation,
    })
}

pub(crate) fn means_shown(visible: &Value) -> bool {
    visible.text().as_deref() == Some("true")
}

fn in_order(parts: &[Operand], namer: &ValueNamer<'_>) -> Phrase {
    let names = parts.iter().take(MOST_PARTS).map(|part| namer.name(part));
    let first = names.reduce(|first, second| message!(OneThenAnother { first, second }));
    let first = first.unwrap_or_else(|| show::text(""));
    if parts.len() > MOST_PARTS { message!(ThenMore { first }) } else { first }
}

/// Whether the tolerance is too small to see on the stage, and so not worth a learner's attention.
fn only_allows_for_rounding(comparison: &Comparison<'_>, tolerance: &Operand) -> bool {
    const INVISIBLE: f64 = 0.01;
    short_constant(tolerance).and_then(Value::number).is_some_and(|tolerance| tolerance <= INVISIBLE)
        && comparison.selector().is_some_and(|selector| selector.source == Source::Sprites)
}
