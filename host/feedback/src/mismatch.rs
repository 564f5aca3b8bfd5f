//! Says what was expected and what was found, when a criterion is not fulfilled or cannot be checked.

use greenflag_decisions::node::Selector;
use greenflag_decisions::{
    Check, Difference, Failure, Finding, Node, Operand, Problem, Source, Test, Type, Value, without_noise,
};

use crate::criterion::{Comparison, Criterion, Relation};
use crate::describe_criterion::{Expectation, means_shown};
use crate::describe_value::{ValueNamer, sequence};
use crate::messages::{WantedType, message};
use crate::phrase::Phrase;
use crate::{player_actions, show, text_difference};

/// How many criteria are searched for the one that raised an error.
const MOST_VISITS: usize = 2_000;

/// Returns nothing if the check compared no values.
pub(crate) fn unfulfilled(test: &Test, check: &Check) -> Option<Phrase> {
    let mut mismatches: Vec<_> = check.findings.iter().filter_map(|finding| mismatch(test, finding)).collect();
    if mismatches.len() <= 1 {
        return mismatches.pop();
    }
    Some(message!(SeveralMismatches { mismatches: Phrase::lines(mismatches).indented() }))
}

fn mismatch(test: &Test, finding: &Finding) -> Option<Phrase> {
    let finding = &without_noise_in(finding);
    let comparison = Comparison::failed_in(finding)?;
    let found = comparison.found_value(&finding.values)?;
    let expectation = expectation(test, &comparison, &finding.values);
    if let Some(difference) = &finding.difference {
        return Some(Phrase::lines([expectation.sentence(), list_difference(found, difference)]));
    }
    let is_about_visibility = comparison.visibility_of().is_some();
    let actual = match (comparison.relation, comparison.negated, found) {
        _ if is_about_visibility && means_shown(found) => message!(ActualShown),
        _ if is_about_visibility => message!(ActualHidden),
        (Relation::Equal | Relation::SameItems { .. }, true, _) => message!(ActualIsEqual),
        (Relation::SaysError, true, _) | (Relation::SaysNothing, ..) => {
            message!(ActualSaid { value: show::value(found) })
        }
        (.., Value::Array(items)) if items.is_empty() => message!(ActualNoValues),
        (.., Value::Array(_)) => message!(ActualValues { values: show::value(found) }),
        _ => message!(ActualValue { value: show::value(found) }),
    };
    let expected = comparison.compared_value(&finding.values).filter(|_| !comparison.negated);
    let note = match comparison.relation {
        Relation::Equal if !is_about_visibility => {
            expected.and_then(|expected| text_difference::between(found, expected))
        }
        Relation::ContainsText => {
            expected.filter(|part| contains_in_any_case(found, part)).map(|_| message!(PartInWrongCase))
        }
        Relation::ContainsParts(_) => finding.values.get(1).map(|part| {
            let case_differs = contains_in_any_case(found, part) && !contains(found, part);
            message!(PartNotFound { part: show::value(part), case_differs })
        }),
        _ => None,
    };
    Some(Phrase::lines([expectation.not_met(actual)].into_iter().chain(note)))
}

/// Removes rounding errors from the values, so that they are not pointed out as the difference.
fn without_noise_in(finding: &Finding) -> Finding {
    let clean = |value: &Value| value.text().map_or_else(|| value.clone(), |text| (*without_noise(&text)).into());
    let difference = finding.difference.as_ref().map(|difference| Difference {
        found: difference.found.as_ref().map(clean),
        wanted: difference.wanted.as_ref().map(clean),
        ..*difference
    });
    Finding { values: finding.values.iter().map(clean).collect(), difference, ..finding.clone() }
}

fn contains(whole: &Value, part: &Value) -> bool {
    whole.text().zip(part.text()).is_some_and(|(whole, part)| whole.contains(&*part))
}

fn contains_in_any_case(whole: &Value, part: &Value) -> bool {
    whole.text().zip(part.text()).is_some_and(|(whole, part)| whole.to_lowercase().contains(&part.to_lowercase()))
}

/// What the comparison expects, and at which moment of the run.
fn expectation(test: &Test, comparison: &Comparison<'_>, values: &[Value]) -> Expectation {
    let frame = comparison.subject.and_then(|subject| ValueNamer::new(test).frame_to_mention(subject.node));
    let expectation = Expectation::of(comparison, &ValueNamer { test, mentioned_frame: frame }, values);
    Expectation { clause: player_actions::with_moment(expectation.clause, &test.setup, frame), ..expectation }
}

fn list_difference(list: &Value, difference: &Difference) -> Phrase {
    let Difference { position, found, wanted, found_length: count, wanted_length } = difference;
    if *count == 0 {
        return message!(ListIsEmpty { expected: *wanted_length });
    }
    let mut lines = vec![message!(ListHolds { items: show::items(list.items().iter().map(show::item), *count) })];
    match (*position, found.as_ref().map(show::item), wanted.as_ref().map(show::item)) {
        (Some(position), Some(found), Some(expected)) => {
            lines.push(message!(WrongItemAt { position, found, expected }));
        }
        (Some(position), None, Some(expected)) => lines.push(message!(MissingItemAt { position, expected })),
        (Some(position), Some(found), None) => lines.push(message!(ExtraItemAt { position, found })),
        (_, found, expected) => {
            lines.extend(expected.map(|expected| message!(MissingItem { expected })));
            lines.extend(found.map(|found| message!(ExtraItem { found })));
        }
    }
    if let (Some(found), Some(wanted)) = (found, wanted) {
        lines.extend(text_difference::between(found, wanted));
    }
    lines.push(if count == wanted_length {
        message!(ListHasRightLength { count: *count })
    } else {
        message!(ListHasWrongLength { count: *count, expected: *wanted_length })
    });
    Phrase::lines(lines)
}

/// Explains the error that a criterion raised.
pub(crate) fn unchecked(test: &Test, failure: &Failure) -> Phrase {
    let Some(actual) = cause_in_project(test, failure) else {
        return match failure.problem {
            Problem::TooMuchWork | Problem::NoRoom => message!(TooMuchToCheck),
            _ => message!(TestIsBroken { problem: show::plain(&failure.problem.to_string()) }),
        };
    };
    let comparison = (failure.criterion.as_ref())
        .and_then(|criterion| Comparison::of(criterion, wanted_result(criterion, &test.criterion)?));
    match comparison {
        Some(comparison) => expectation(test, &comparison, &[]).not_met(actual),
        None => message!(ValueNotAvailable { subject: ValueNamer::new(test).name(&failure.node), actual }),
    }
}

/// The error in a learner's terms, if the project can have caused it.
fn cause_in_project(test: &Test, failure: &Failure) -> Option<Phrase> {
    Some(match &failure.problem {
        Problem::NoSuchName { kind, name } => message!(ActualNoSuchName { kind: *kind, name: show::quoted(name) }),
        Problem::NoItem { length, .. } => {
            let reads_error = matches!(*failure.node, Node::ErrorSaid { .. });
            let source = Selector::of(&failure.node).map(|selector| selector.source);
            too_few(source.or(reads_error.then_some(Source::Said)), *length)?
        }
        Problem::NoMatch { pattern, haystack } => {
            message!(ActualNoMatch { pattern: show::quoted(pattern), text: show::value(haystack) })
        }
        Problem::WrongType { wanted, found: Some(found) }
            if failure.node.constant().is_none() && found.text().is_some() =>
        {
            let wanted_type = match wanted {
                Type::Number => WantedType::Number,
                Type::Key => WantedType::Key,
                Type::Iterable => WantedType::Text,
                _ => return None,
            };
            let subject = failure.criterion.as_deref().and_then(|criterion| Comparison::of(criterion, true)?.subject);
            let value = show::value(found);
            if subject.is_some_and(|subject| is_same(subject.node, &failure.node)) {
                message!(ActualWrongType { value, wanted_type })
            } else {
                message!(ActualWrongTypeOfPart { part: ValueNamer::new(test).name(&failure.node), value, wanted_type })
            }
        }
        _ => return None,
    })
}

fn too_few(source: Option<Source>, count: usize) -> Option<Phrase> {
    Some(match (source, count) {
        (Some(Source::Input | Source::Param | Source::Flags), _) => return None,
        (Some(Source::Said | Source::Output), 0) => message!(ActualNothingSaid),
        (Some(Source::Questions), 0) => message!(ActualNothingAsked),
        (Some(Source::Randoms), 0) => message!(ActualNoRandomNumber),
        (Some(Source::Pen), _) => message!(ActualTooFewPenLines { count }),
        _ => match source.and_then(sequence) {
            Some(sequence) => message!(ActualTooFew { sequence, count }),
            None => message!(ActualTooFewItems { count }),
        },
    })
}

/// The result that `target` must have for `root` to be fulfilled. The condition of an `if` has none.
fn wanted_result(target: &Operand, root: &Operand) -> Option<bool> {
    let mut pending = vec![(root, true)];
    let mut visits_left = MOST_VISITS;
    while let Some((node, wanted)) = pending.pop() {
        if is_same(node, target) {
            return Some(wanted);
        }
        let (mut parts, wanted) = match Criterion::of(node, wanted) {
            Some(Criterion::Not(inner)) => (vec![inner], !wanted),
            Some(Criterion::AllOf(clauses) | Criterion::AnyOf(clauses)) => {
                (clauses.iter().take(visits_left).collect(), wanted)
            }
            Some(Criterion::If { then, otherwise, .. }) => (vec![then, otherwise], wanted),
            Some(Criterion::Catch(catch)) => (catch.c.iter().chain(&catch.fallback).collect(), wanted),
            Some(Criterion::Comparison(_) | Criterion::Constant(_)) | None => continue,
        };
        parts.truncate(visits_left);
        visits_left -= parts.len();
        pending.extend(parts.into_iter().rev().map(|part| (part, wanted)));
    }
    None
}

fn is_same(one: &Node, other: &Node) -> bool {
    std::ptr::eq(one, other)
}
