//! What was expected and what was found, when a criterion is not fulfilled or cannot be checked.

use greenflag_decisions::node::Selector;
use greenflag_decisions::{
    Check, Difference, Failure, Finding, Node, Operand, Problem, Source, Test, Type, Value, without_noise,
};

use crate::claim::{Claim, Relation, shown_or_hidden};
use crate::noun::{self, Nouns};
use crate::{contrast, timeline, words};

/// How many criteria are looked at to learn what was wanted of the one that raised an error.
const MOST_VISITS: usize = 2_000;

/// There is nothing to say if the check compared no values.
pub(crate) fn unfulfilled(test: &Test, check: &Check) -> Option<String> {
    let findings: Vec<_> = check.findings.iter().filter_map(|found| finding(test, found)).collect();
    match findings.as_slice() {
        [] => None,
        [only] => Some(only.clone()),
        several => Some(format!("One of these has to be put right:\n{}", words::indented(&several.join("\n")))),
    }
}

fn finding(test: &Test, finding: &Finding) -> Option<String> {
    let claim = Claim::of(&finding.criterion, !finding.holds)?;
    let finding = &without_noise_in(finding);
    let found = claim.found(&finding.values)?;
    let expectation = expectation(test, &claim, &finding.values);
    if let Some(difference) = &finding.difference {
        let stop = if claim.ends_in_list(&finding.values) { "" } else { "." };
        return Some(format!("{expectation}{stop}\n{}", other_items(found, difference)));
    }
    let reality = match (claim.relation, found) {
        _ if claim.shown_sprite().is_some() => format!("it is {}", shown_or_hidden(found)),
        (Relation::Equal | Relation::List | Relation::ListInAnyOrder, _) if !claim.wanted => "it is".to_owned(),
        (Relation::Error, _) if !claim.wanted => format!("it said {}", words::value(found)),
        (Relation::Silence, _) => format!("it said {}", words::value(found)),
        (_, Value::Array(items)) if items.is_empty() => "there are none".to_owned(),
        (_, Value::Array(_)) => format!("they are {}", words::value(found)),
        _ => format!("it is {}", words::value(found)),
    };
    let expected = claim.held_against(&finding.values).filter(|_| claim.wanted);
    let note = match claim.relation {
        Relation::Equal if claim.shown_sprite().is_none() => {
            expected.and_then(|wanted| contrast::between(found, wanted))
        }
        Relation::ContainsText => expected.and_then(|part| contrast::within(found, part)),
        Relation::ContainsParts(_) => finding.values.get(1).map(|part| {
            let advice = contrast::within(found, part).filter(|_| !contains(found, part));
            format!("{} is not where it should be. {}", words::value(part), advice.unwrap_or_default())
                .trim_end()
                .to_owned()
        }),
        _ => None,
    };
    let sentence = but(&expectation, claim.ends_in_list(&finding.values), &reality);
    Some(note.into_iter().fold(sentence, |sentence, note| format!("{sentence}\n{note}")))
}

/// Texts are compared letter by letter from here on, and noise is no difference.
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

/// The claim, after the moment that it is about.
fn expectation(test: &Test, claim: &Claim<'_>, values: &[Value]) -> String {
    let frame = claim.subject.and_then(|(subject, _)| Nouns::new(test).frame_of(subject));
    let claim = claim.words(&Nouns { test, frame }, values);
    words::capitalized(&match timeline::moment(&test.setup, frame) {
        Some(moment) => format!("{moment}, {claim}"),
        None => claim,
    })
}

fn but(expectation: &str, ends_in_list: bool, reality: &str) -> String {
    if ends_in_list { format!("{expectation}\nBut {reality}.") } else { format!("{expectation}, but {reality}.") }
}

fn other_items(list: &Value, difference: &Difference) -> String {
    let Difference { position, found, wanted, found_length, wanted_length } = difference;
    if *found_length == 0 {
        return format!("But it is empty. It should have {}.", words::count(*wanted_length, "item"));
    }
    let mut lines =
        vec![format!("But it holds:{}", words::listing(list.items().iter().map(words::item), *found_length))];
    let (extra, missing) = (found.as_ref().map(words::item), wanted.as_ref().map(words::item));
    match (position, extra, missing) {
        (Some(at), Some(extra), Some(missing)) => {
            lines.push(format!("Item {at} should be {missing}, but it is {extra}."));
        }
        (Some(at), None, Some(missing)) => lines.push(format!("Item {at} is missing. It should be {missing}.")),
        (Some(at), Some(extra), None) => lines.push(format!("Item {at} is {extra}, but it should not be there.")),
        (_, extra, missing) => {
            lines.extend(missing.map(|item| format!("The item {item} is missing.")));
            lines.extend(extra.map(|item| format!("The item {item} is extra.")));
        }
    }
    lines.extend(found.as_ref().zip(wanted.as_ref()).and_then(|(found, wanted)| contrast::between(found, wanted)));
    let length = words::count(*found_length, "item");
    lines.push(match wanted_length {
        _ if found_length == wanted_length => format!("The list has {length}, as it should."),
        0 => format!("The list has {length}, but it should have none."),
        _ => format!("The list has {length}, but it should have {wanted_length}."),
    });
    lines.join("\n")
}

/// For a criterion that raised an error.
pub(crate) fn unchecked(test: &Test, failure: &Failure) -> String {
    let Some(cause) = cause(test, failure) else {
        let problem = words::plain(&failure.problem.to_string());
        return match failure.problem {
            Problem::TooMuchWork | Problem::NoRoom => {
                "Your project made so much text, or such long lists, that the test cannot check them.".to_owned()
            }
            _ => format!(
                "This test could not be checked: {problem}.\n\
                 That is probably not your fault. Please tell the person who made the exercise."
            ),
        };
    };
    let claim = failure.criterion.as_ref().and_then(|criterion| {
        let wanted = wanted_of(criterion, &test.criterion)?;
        Claim::of(criterion, wanted)
    });
    match claim {
        Some(claim) => but(&expectation(test, &claim, &[]), claim.ends_in_list(&[]), &cause),
        None => format!("This test looks at {}, but {cause}.", Nouns::new(test).of(&failure.node)),
    }
}

/// The error in a learner's terms, if it can be the project's doing.
fn cause(test: &Test, failure: &Failure) -> Option<String> {
    let nouns = Nouns::new(test);
    Some(match &failure.problem {
        Problem::NoSuchName { kind, name } => {
            format!("your project has no {} named {}", kind.word(), words::quoted(name))
        }
        Problem::NoItem { length, .. } => {
            let is_about_error = matches!(*failure.node, Node::ErrorSaid { .. });
            too_few(
                Selector::of(&failure.node).map(|found| found.source).or(is_about_error.then_some(Source::Said)),
                *length,
            )?
        }
        Problem::NoMatch { pattern, haystack } => {
            format!("nothing fits the pattern {} in {}", words::quoted(pattern), words::value(haystack))
        }
        Problem::WrongType { wanted: wanted @ (Type::Number | Type::Key | Type::Iterable), found: Some(found) }
            if failure.node.constant().is_none() && found.text().is_some() =>
        {
            let wanted = if *wanted == Type::Iterable { Type::Text } else { *wanted };
            let is_subject = (failure.criterion.as_deref().and_then(|criterion| Claim::of(criterion, true)?.subject))
                .is_some_and(|(subject, _)| is_same(subject, &failure.node));
            let subject = if is_subject { "it".to_owned() } else { nouns.of(&failure.node) };
            format!("{subject} is {}, which is not {}", words::value(found), wanted.words())
        }
        _ => return None,
    })
}

fn too_few(source: Option<Source>, length: usize) -> Option<String> {
    Some(match (source, length) {
        (Some(Source::Input | Source::Param | Source::Flags), _) => return None,
        (Some(Source::Said | Source::Output), 0) => "your project said nothing".to_owned(),
        (Some(Source::Questions), 0) => "your project asked nothing".to_owned(),
        (Some(Source::Randoms), 0) => "your project picked no random number".to_owned(),
        (Some(Source::Pen), 0) => "the pen drew nothing".to_owned(),
        (Some(Source::Pen), _) => format!("the pen drew only {}", words::count(length, "line")),
        (_, 0) => "the list is empty".to_owned(),
        _ => match source.and_then(noun::sequence) {
            Some((one, _)) if length == 1 => format!("there was only 1 {one}"),
            Some((_, several)) => format!("there were only {length} {several}"),
            None => format!("the list has only {}", words::count(length, "item")),
        },
    })
}

/// The result that `root` wants of `target`. There is none for a mere condition.
fn wanted_of(target: &Operand, root: &Operand) -> Option<bool> {
    let mut pending = vec![(root, true)];
    let mut visits_left = MOST_VISITS;
    while let Some((criterion, wanted)) = pending.pop() {
        if is_same(criterion, target) {
            return Some(wanted);
        }
        let (mut parts, wanted) = match &**criterion {
            Node::Negated { c, .. } => (vec![c], !wanted),
            Node::AllOf(clauses) | Node::AnyOf(clauses) => (clauses.a.iter().take(visits_left).collect(), wanted),
            Node::Cifte { t, e, .. } => (vec![t, e], wanted),
            Node::Catch(catch) => (catch.c.iter().chain(&catch.fallback).collect(), wanted),
            _ => continue,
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
