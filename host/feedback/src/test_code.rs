//! Writes a test as steps that a learner could follow by hand.

use greenflag_decisions::{MainTest, Operand, Test};
use greenflag_project::Scalar;
use greenflag_vm::{DataName, SpriteSetup};
use jiff::civil::{DateTime, Time};

use crate::catalogue::{Catalogue, indented};
use crate::criterion::Criterion;
use crate::describe_criterion::Expectation;
use crate::describe_value::ValueNamer;
use crate::game::instructions;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::player_actions::{self, PlayerAction};
use crate::show;

/// The most steps of one kind that are listed.
const MOST_STEPS: usize = 12;
const MOST_EXPECTATIONS: usize = 24;
const MOST_ALTERNATIVES: usize = 3;
/// How many criteria are searched for expectations.
const MOST_VISITS: usize = 200;
/// How many choices and conditions inside one another are described.
const MOST_NESTING: usize = 6;

/// What the test sets up, which answers it gives, and what it expects. The expectations of each attempt take
/// about `max_bytes` at most.
pub(crate) fn test_code(test: &MainTest, max_bytes: usize, catalogue: &'static Catalogue) -> String {
    let mut parts = vec![attempt(&test.main, max_bytes, catalogue)];
    for alternative in test.alternatives.iter().take(MOST_ALTERNATIVES) {
        let heading = catalogue.render(&message!(HeadingAlternative { title: show::quoted(&alternative.title) }));
        parts.push(format!("{heading}\n{}", indented(&attempt(alternative, max_bytes, catalogue))));
    }
    if let Some(count @ 1..) = test.alternatives.len().checked_sub(MOST_ALTERNATIVES) {
        parts.push(catalogue.render(&message!(AlternativesLeftOut { count })));
    }
    parts.join("\n\n")
}

fn attempt(test: &Test, bytes_left: usize, catalogue: &'static Catalogue) -> String {
    let namer = ValueNamer::new(test);
    let mut writer = ExpectationWriter { catalogue, namer, written: 0, visits: 0, bytes_left, is_full: false };
    let mut lines = writer.lines(&test.criterion, true, 0);
    let mut steps = steps(test);
    if let Some(game) = &test.game {
        steps.extend(instructions(test, game, bytes_left));
        if lines.is_empty() && !writer.is_full {
            return catalogue.render(&Phrase::lines(steps));
        }
    }
    let last_line = match (lines.is_empty(), writer.is_full) {
        (true, false) => Some(message!(NoExpectations)),
        (true, true) => Some(message!(AllExpectationsLeftOut)),
        (false, true) => Some(message!(SomeExpectationsLeftOut)),
        (false, false) => None,
    };
    lines.extend(last_line.map(|line| catalogue.render(&line)));
    format!("{}\n\n{}", catalogue.render(&Phrase::lines(steps)), lines.join("\n"))
}

fn steps(Test { setup, game, .. }: &Test) -> Vec<Phrase> {
    let mut lines = Vec::new();
    let mut add = |steps: &mut dyn ExactSizeIterator<Item = Phrase>| {
        let count = steps.len().saturating_sub(MOST_STEPS);
        lines.extend(steps.take(MOST_STEPS));
        lines.extend((count > 0).then(|| message!(StepsLeftOut { count })));
    };
    let cleared = setup.results.iter().filter_map(|name| match name {
        DataName::Variable(name) => Some((name, &Scalar::Number(0.0))),
        DataName::List(_) => None,
    });
    let variables: Vec<_> = setup.variables.iter().map(|(name, value)| (name, value)).chain(cleared).collect();
    add(&mut variables.into_iter().map(|(name, value)| set_variable(name, value)));
    add(&mut setup.lists.iter().map(|(name, items)| fill_list(name, items)));
    add(&mut setup.sprites.iter().map(start_sprite));

    let mut start = Vec::from_iter(setup.date.map(set_date));
    let (randoms, answers) = (&setup.randoms.predefined, &setup.answers);
    if !randoms.is_empty() {
        let items = show::items(randoms.iter().copied().map(show::number), randoms.len());
        start.push(message!(StepSetRandoms { items }));
    }
    start.extend(game.is_none().then(|| message!(StepClickFlag)));
    if !answers.is_empty() {
        let items = show::items(answers.iter().map(|answer| show::text(answer)), answers.len());
        start.push(message!(StepAnswer { count: answers.len(), items }));
    }
    add(&mut start.into_iter());
    add(&mut player_actions::all(setup).iter().map(PlayerAction::as_step));
    lines.extend(setup.frames.map(|frames| message!(StepStop { frames })));
    lines
}

fn set_variable(name: &str, value: &Scalar) -> Phrase {
    message!(StepSetVariable { name: show::quoted(name), value: show::scalar(value) })
}

fn fill_list(name: &str, items: &[Scalar]) -> Phrase {
    let name = show::quoted(name);
    match items.len() {
        0 => message!(StepEmptyList { name }),
        length => message!(StepFillList { name, items: show::items(items.iter().map(show::scalar), length) }),
    }
}

pub(crate) fn sprite_settings(setup: &SpriteSetup) -> Vec<Phrase> {
    let settings = [
        setup.x.map(|x| message!(StartX { value: show::number(x) })),
        setup.y.map(|y| message!(StartY { value: show::number(y) })),
        setup.direction.map(|direction| message!(StartDirection { value: show::number(direction) })),
        setup.size.map(|size| message!(StartSize { value: show::number(size) })),
        setup.costume.as_ref().map(|costume| message!(StartCostume { name: show::quoted(costume) })),
        setup.visible.map(|visible| if visible { message!(StartShown) } else { message!(StartHidden) }),
    ];
    settings.into_iter().flatten().collect()
}

fn start_sprite(setup: &SpriteSetup) -> Phrase {
    let (sprite, settings) = (show::plain(&setup.name), sprite_settings(setup));
    if settings.is_empty() {
        message!(StepStartSpriteAsSaved { sprite })
    } else {
        message!(StepStartSprite { sprite, settings: show::comma_separated(settings) })
    }
}

fn set_date(date: DateTime) -> Phrase {
    let (day, month, year) = (date.day().unsigned_abs(), date.month().unsigned_abs(), date.year().to_string());
    if date.time() == Time::midnight() {
        message!(StepSetDate { day, month, year })
    } else {
        message!(StepSetDateAndTime { day, month, year, time: date.strftime("%H:%M:%S").to_string() })
    }
}

/// Writes a test's expectations until one of the limits is reached.
struct ExpectationWriter<'a> {
    catalogue: &'static Catalogue,
    namer: ValueNamer<'a>,
    written: usize,
    visits: usize,
    bytes_left: usize,
    /// Once one expectation has been left out, all later ones are left out too.
    is_full: bool,
}

impl ExpectationWriter<'_> {
    /// Lines that must all be true for the criterion to have the result `wanted`, inside `nesting` sections.
    fn lines(&mut self, criterion: &Operand, wanted: bool, nesting: usize) -> Vec<String> {
        self.visits += 1;
        self.is_full |= self.written >= MOST_EXPECTATIONS
            || self.visits > MOST_VISITS
            || self.bytes_left == 0
            || nesting > MOST_NESTING;
        if self.is_full {
            return Vec::new();
        }
        let Some(criterion) = Criterion::of(criterion, wanted) else { return self.line(&message!(CheckIsBroken)) };
        match (criterion, wanted) {
            (Criterion::Comparison(comparison), _) => {
                self.line(&Expectation::of(&comparison, &self.namer, &[]).sentence())
            }
            (Criterion::Not(inner), _) => self.lines(inner, !wanted, nesting),
            (Criterion::Catch(catch), _) => {
                catch.c.as_ref().map(|inner| self.lines(inner, wanted, nesting)).unwrap_or_default()
            }
            (Criterion::AllOf(clauses), true) | (Criterion::AnyOf(clauses), false) => {
                self.lines_of_each(clauses, wanted, nesting).concat()
            }
            (Criterion::AllOf(clauses) | Criterion::AnyOf(clauses), _) => {
                let choices = self.lines_of_each(clauses, wanted, nesting + 1);
                let headings = std::iter::once(message!(HeadingEither)).chain(std::iter::repeat(message!(HeadingOr)));
                headings.zip(choices).map(|(heading, lines)| self.section(&heading, &lines)).collect()
            }
            (Criterion::If { condition, then, otherwise }, _) => {
                let parts = [
                    (message!(HeadingIf), condition, true),
                    (message!(HeadingThen), then, wanted),
                    (message!(HeadingOtherwise), otherwise, wanted),
                ];
                let sections = parts.into_iter().map_while(|(heading, part, wanted)| {
                    let lines = self.lines(part, wanted, nesting + 1);
                    (!(self.is_full && lines.is_empty())).then(|| self.section(&heading, &lines))
                });
                sections.collect()
            }
            (Criterion::Constant(result), _) if result == wanted => Vec::new(),
            (Criterion::Constant(_), _) => self.line(&message!(CheckNeverPasses)),
        }
    }

    /// The lines of each clause that has any.
    fn lines_of_each(&mut self, clauses: &[Operand], wanted: bool, nesting: usize) -> Vec<Vec<String>> {
        let lines = clauses.iter().map_while(|clause| (!self.is_full).then(|| self.lines(clause, wanted, nesting)));
        lines.filter(|lines| !lines.is_empty()).collect()
    }

    fn line(&mut self, sentence: &Phrase) -> Vec<String> {
        let line = self.catalogue.render(sentence);
        self.written += 1;
        self.bytes_left = self.bytes_left.saturating_sub(line.len());
        vec![line]
    }

    fn section(&mut self, heading: &Phrase, lines: &[String]) -> String {
        let body = match lines {
            [] => self.catalogue.render(&message!(NoExpectationsInSection)),
            lines => lines.join("\n"),
        };
        let section = format!("{}\n{}", self.catalogue.render(heading), indented(&body));
        self.bytes_left = self.bytes_left.saturating_sub(section.len().saturating_sub(body.len()));
        section
    }
}
