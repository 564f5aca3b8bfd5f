//! A test as steps that a learner could follow by hand.

use greenflag_decisions::node::Constant;
use greenflag_decisions::{MainTest, Node, Operand, Test};
use greenflag_vm::{Setup, SpriteSetup};

use crate::claim::Claim;
use crate::noun::Nouns;
use crate::{timeline, words};

/// How many steps of one kind, expectations and alternatives are spelt out.
const MOST_STEPS: usize = 12;
const MOST_CLAIMS: usize = 24;
const MOST_ALTERNATIVES: usize = 3;
/// How many criteria are looked at to find those expectations.
const MOST_VISITS: usize = 200;

/// What the test sets up, which answers it gives, and what it expects.
pub fn test_code(test: &MainTest) -> String {
    let mut parts = vec![attempt(&test.main)];
    for alternative in test.alternatives.iter().take(MOST_ALTERNATIVES) {
        let title = words::quoted(&alternative.title);
        parts.push(format!("If that fails, this counts too ({title}):\n{}", words::indented(&attempt(alternative))));
    }
    if let Some(more @ 1..) = test.alternatives.len().checked_sub(MOST_ALTERNATIVES) {
        parts.push(format!("… and {}.", words::count(more, "other way")));
    }
    parts.join("\n\n")
}

fn attempt(test: &Test) -> String {
    let mut lines = steps(&test.setup);
    let mut expectations = Expectations { nouns: Nouns::new(test), claims: 0, visits: 0, is_cut: false };
    let expected = expectations.lines(&test.criterion, true);
    lines.push(String::new());
    lines.extend(if expected.is_empty() { vec!["Your project should run to the end.".to_owned()] } else { expected });
    lines.extend(expectations.is_cut.then(|| "… and more.".to_owned()));
    lines.join("\n")
}

fn steps(setup: &Setup) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add = |steps: &mut dyn ExactSizeIterator<Item = String>| {
        let more = steps.len().saturating_sub(MOST_STEPS);
        lines.extend(steps.take(MOST_STEPS));
        lines.extend((more > 0).then(|| format!("… and {more} more like that.")));
    };
    add(&mut setup
        .variables
        .iter()
        .map(|(name, value)| format!("Set the variable {} to {}.", words::quoted(name), words::scalar(value))));
    add(&mut setup.lists.iter().map(|(name, items)| match items.len() {
        0 => format!("Empty the list {}.", words::quoted(name)),
        length => format!(
            "Fill the list {} with:{}",
            words::quoted(name),
            words::listing(items.iter().map(words::scalar), length)
        ),
    }));
    add(&mut setup.sprites.iter().map(sprite_start));

    let mut start = Vec::new();
    let randoms = &setup.randoms.predefined;
    if !randoms.is_empty() {
        let numbers = randoms.iter().map(|number| words::value(&(*number).into()));
        start.push(format!("Let \"pick random\" give:{}", words::listing(numbers, randoms.len())));
    }
    start.push("Click the green flag.".to_owned());
    let answers = words::listing(setup.answers.iter().map(|answer| words::text(answer)), setup.answers.len());
    match setup.answers.len() {
        0 => {}
        1 => start.push(format!("When asked, answer:{answers}")),
        _ => start.push(format!("When asked, answer one after the other:{answers}")),
    }
    add(&mut start.into_iter());
    add(&mut timeline::gestures(setup).iter().map(timeline::Gesture::instruction));
    lines.extend(setup.frames.map(|frames| format!("Stop after {}.", words::count(frames, "frame"))));
    lines
}

fn sprite_start(sprite: &SpriteSetup) -> String {
    let numbers = [("x", sprite.x), ("y", sprite.y), ("direction", sprite.direction), ("size", sprite.size)];
    let mut parts: Vec<_> = (numbers.into_iter())
        .filter_map(|(name, number)| Some(format!("{name}: {}", words::value(&number?.into()))))
        .collect();
    parts.extend(sprite.costume.as_ref().map(|costume| format!("costume: {}", words::quoted(costume))));
    parts.extend(sprite.visible.map(|visible| if visible { "shown" } else { "hidden" }.to_owned()));
    let name = words::plain(&sprite.name);
    if parts.is_empty() {
        format!("Start {name} as it was saved.")
    } else {
        format!("Start {name} with {}.", parts.join(", "))
    }
}

struct Expectations<'a> {
    nouns: Nouns<'a>,
    claims: usize,
    visits: usize,
    is_cut: bool,
}

impl Expectations<'_> {
    /// Lines that must all be true for the criterion to have the result `wanted`.
    fn lines(&mut self, criterion: &Operand, wanted: bool) -> Vec<String> {
        self.visits += 1;
        if self.claims >= MOST_CLAIMS || self.visits > MOST_VISITS {
            self.is_cut = true;
            return Vec::new();
        }
        match (&**criterion, wanted) {
            (Node::Negated { c, .. }, _) => self.lines(c, !wanted),
            (Node::Catch(catch), _) => catch.c.as_ref().map(|c| self.lines(c, wanted)).unwrap_or_default(),
            (Node::AllOf(clauses), true) | (Node::AnyOf(clauses), false) => {
                // That no error is said goes without saying beside other expectations.
                let is_worth_saying =
                    |clause: &&Operand| clauses.a.len() == 1 || !matches!(***clause, Node::NoErrorSaid { .. });
                let clauses = clauses.a.iter().take(MOST_VISITS).filter(is_worth_saying);
                clauses.flat_map(|clause| self.lines(clause, wanted)).collect()
            }
            (Node::AllOf(clauses) | Node::AnyOf(clauses), _) => {
                let choices = clauses.a.iter().take(MOST_VISITS).map(|clause| self.lines(clause, wanted));
                let choices: Vec<_> = choices.filter(|lines| !lines.is_empty()).collect();
                let headings = std::iter::once("Either:").chain(std::iter::repeat("Or:"));
                headings.zip(choices).map(|(heading, lines)| section(heading, &lines)).collect()
            }
            (Node::Cifte { i, t, e, .. }, _) => {
                let parts = [("If this check passes:", i, true), ("Then:", t, wanted), ("Otherwise:", e, wanted)];
                parts.map(|(heading, part, wanted)| section(heading, &self.lines(part, wanted))).into()
            }
            (Node::SpecialCrit { v, .. }, _) if (*v == Constant::Fulfilled) == wanted => Vec::new(),
            (Node::SpecialCrit { .. }, _) => vec!["This check never passes.".to_owned()],
            (node, _) => {
                self.claims += 1;
                let Some(claim) = Claim::of(node, wanted) else { return vec!["This check is broken.".to_owned()] };
                let stop = if claim.ends_in_list(&[]) { "" } else { "." };
                vec![words::capitalized(&claim.words(&self.nouns, &[])) + stop]
            }
        }
    }
}

fn section(heading: &str, lines: &[String]) -> String {
    let body = if lines.is_empty() { "Anything is fine.".to_owned() } else { lines.join("\n") };
    format!("{heading}\n{}", words::indented(&body))
}
