//! A test as steps that a learner could follow by hand.

use greenflag_decisions::node::Constant;
use greenflag_decisions::{MainTest, Node, Operand, Test};
use greenflag_project::Scalar;
use greenflag_vm::{DataName, Setup, SpriteSetup};
use jiff::civil::Time;

use crate::claim::Claim;
use crate::noun::Nouns;
use crate::{timeline, words};

/// How many steps of one kind, expectations and alternatives are spelt out.
const MOST_STEPS: usize = 12;
const MOST_CLAIMS: usize = 24;
const MOST_ALTERNATIVES: usize = 3;
/// How many criteria are looked at to find those expectations.
const MOST_VISITS: usize = 200;
/// How many choices and conditions inside one another are spelt out.
const MOST_NESTING: usize = 6;

/// What the test sets up, which answers it gives, and what it expects. The expectations of each attempt take
/// about `room` bytes at most.
pub(crate) fn test_code(test: &MainTest, room: usize) -> String {
    let mut parts = vec![attempt(&test.main, room)];
    for alternative in test.alternatives.iter().take(MOST_ALTERNATIVES) {
        let title = words::quoted(&alternative.title);
        parts.push(format!(
            "If that fails, this counts too ({title}):\n{}",
            words::indented(&attempt(alternative, room))
        ));
    }
    if let Some(more @ 1..) = test.alternatives.len().checked_sub(MOST_ALTERNATIVES) {
        parts.push(format!("… and {}.", words::count(more, "other way")));
    }
    parts.join("\n\n")
}

fn attempt(test: &Test, room: usize) -> String {
    let mut lines = steps(&test.setup);
    let mut expectations = Expectations { nouns: Nouns::new(test), claims: 0, visits: 0, room, is_cut: false };
    let expected = expectations.lines(&test.criterion, true, 0);
    lines.push(String::new());
    match (expected.is_empty(), expectations.is_cut) {
        (true, false) => lines.push("Your project should run to the end.".to_owned()),
        (true, true) => lines.push("What should happen takes too long to tell here.".to_owned()),
        (false, is_cut) => lines.extend(expected.into_iter().chain(is_cut.then(|| "… and more.".to_owned()))),
    }
    lines.join("\n")
}

fn steps(setup: &Setup) -> Vec<String> {
    let mut lines = Vec::new();
    let mut add = |steps: &mut dyn ExactSizeIterator<Item = String>| {
        let more = steps.len().saturating_sub(MOST_STEPS);
        lines.extend(steps.take(MOST_STEPS));
        lines.extend((more > 0).then(|| format!("… and {more} more like that.")));
    };
    let cleared = setup.results.iter().filter_map(|name| match name {
        DataName::Variable(name) => Some((name, &Scalar::Number(0.0))),
        DataName::List(_) => None,
    });
    let variables: Vec<_> = setup.variables.iter().map(|(name, value)| (name, value)).chain(cleared).collect();
    add(&mut variables
        .into_iter()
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

    let mut start = Vec::from_iter(setup.date.map(|date| {
        let format = if date.time() == Time::midnight() { "%-d %B %Y" } else { "%-d %B %Y, %H:%M:%S" };
        format!("Pretend that it is {}.", date.strftime(format))
    }));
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
    /// Bytes left.
    room: usize,
    /// Once one has been left out, so are all after it.
    is_cut: bool,
}

impl Expectations<'_> {
    /// Lines that must all be true for the criterion to have the result `wanted`, inside `nesting` sections.
    fn lines(&mut self, criterion: &Operand, wanted: bool, nesting: usize) -> Vec<String> {
        self.visits += 1;
        self.is_cut |=
            self.claims >= MOST_CLAIMS || self.visits > MOST_VISITS || self.room == 0 || nesting > MOST_NESTING;
        if self.is_cut {
            return Vec::new();
        }
        match (&**criterion, wanted) {
            (Node::Negated { c, .. }, _) => self.lines(c, !wanted, nesting),
            (Node::Catch(catch), _) => catch.c.as_ref().map(|c| self.lines(c, wanted, nesting)).unwrap_or_default(),
            (Node::AllOf(clauses), true) | (Node::AnyOf(clauses), false) => {
                self.each(clauses.a.iter().take(MOST_VISITS), wanted, nesting).concat()
            }
            (Node::AllOf(clauses) | Node::AnyOf(clauses), _) => {
                let choices = self.each(clauses.a.iter(), wanted, nesting + 1);
                let headings = std::iter::once("Either:").chain(std::iter::repeat("Or:"));
                headings.zip(choices).map(|(heading, lines)| self.section(heading, &lines)).collect()
            }
            (Node::Cifte { i, t, e, .. }, _) => {
                let parts = [("If this check passes:", i, true), ("Then:", t, wanted), ("Otherwise:", e, wanted)];
                let sections = parts.into_iter().map_while(|(heading, part, wanted)| {
                    let lines = self.lines(part, wanted, nesting + 1);
                    (!(self.is_cut && lines.is_empty())).then(|| self.section(heading, &lines))
                });
                sections.collect()
            }
            (Node::SpecialCrit { v, .. }, _) if (*v == Constant::Fulfilled) == wanted => Vec::new(),
            (node, _) => vec![self.claim(node, wanted)],
        }
    }

    /// The lines of each clause that has any.
    fn each<'n>(
        &mut self,
        clauses: impl Iterator<Item = &'n Operand>,
        wanted: bool,
        nesting: usize,
    ) -> Vec<Vec<String>> {
        let lines = clauses.map_while(|clause| (!self.is_cut).then(|| self.lines(clause, wanted, nesting)));
        lines.filter(|lines| !lines.is_empty()).collect()
    }

    fn claim(&mut self, criterion: &Node, wanted: bool) -> String {
        let line = match Claim::of(criterion, wanted) {
            Some(claim) => {
                let stop = if claim.ends_in_list(&[]) { "" } else { "." };
                words::capitalized(&claim.words(&self.nouns, &[])) + stop
            }
            None if matches!(criterion, Node::SpecialCrit { .. }) => "This check never passes.".to_owned(),
            None => "This check is broken.".to_owned(),
        };
        self.claims += 1;
        self.room = self.room.saturating_sub(line.len());
        line
    }

    fn section(&mut self, heading: &str, lines: &[String]) -> String {
        let body = if lines.is_empty() { "Anything is fine.".to_owned() } else { lines.join("\n") };
        let section = format!("{heading}\n{}", words::indented(&body));
        self.room = self.room.saturating_sub(section.len().saturating_sub(body.len()));
        section
    }
}
