//! Turns the written document into a [`Spec`], and checks what its types alone cannot.

use std::collections::BTreeSet;

use greenflag_project::Scalar;
use greenflag_vm::{DataName, Ending, Randoms, Setup, SpriteSetup};
use jiff::civil::DateTime;

use super::document::{Document, Hooks, Primitive, RandomGeneration, SpriteStart, WrittenCategory, WrittenTest};
use super::expect::{Checks, Expect};
use super::game::{GameDefaults, GameLowering};
use super::link::Linker;
use super::node::{Constant, Node};
use super::reads::ReadFinder;
use super::{Category, Form, Hook, Level, MainTest, Operand, Order, Spec, SpecError, Test, events, read_date};
use crate::value::is_whole;
use crate::{Limits, Value};

type Result<T> = std::result::Result<T, SpecError>;

pub(super) fn lower(document: Document, limits: &Limits, warnings: &mut Vec<SpecError>) -> Result<Spec> {
    let tests = || document.categories.iter().flat_map(|category| &category.tests);
    SpecError::check_limit(tests().map(|test| 1 + test.alternatives.len()).sum(), limits.tests, "tests")?;
    SpecError::check_limit(document.categories.len(), limits.tests, "categories")?;
    let has_tests = tests().next().is_some();

    let (linker, checks) = (Linker::new(document.nodes, limits)?, Checks::up_to(limits.nodes));
    let date = document.date.as_deref().map(read_date).transpose().map_err(|error| error.at("date"))?;
    let Document { start, before, seeds, may_fail, retries, .. } = document;
    let defaults = GameDefaults { start, before: before.unwrap_or_default().into(), seeds, may_fail, retries };
    let games = GameLowering::new(document.roles, &document.players, document.routines, defaults, limits.nodes)?;
    let mut lowering =
        Lowering { linker, games, checks, reads: ReadFinder::default(), date, limits, warnings, hooks: 0 };
    let hooks = lowering.hooks(document.hooks, Level::Spec, "hooks")?;
    let mut categories = Vec::new();
    for (index, category) in document.categories.into_iter().enumerate() {
        categories.push(lowering.category(category, &format!("categories[{index}]"))?);
    }
    if !has_tests {
        return Err(SpecError::new("The spec has no tests.")
            .suggesting(r#"They go in "categories": [{"title": "...", "tests": [...]}]."#));
    }
    Ok(Spec {
        title: document.title,
        description: document.description,
        categories,
        hooks,
        limits: document.limits.unwrap_or_default(),
        roles: lowering.games.into_roles(),
        metrics: None,
        warnings: Vec::new(),
    })
}

struct Lowering<'a> {
    linker: Linker<'a>,
    checks: Checks,
    games: GameLowering,
    reads: ReadFinder,
    date: Option<DateTime>,
    limits: &'a Limits,
    warnings: &'a mut Vec<SpecError>,
    /// How many there have been so far.
    hooks: usize,
}

impl Lowering<'_> {
    fn category(&mut self, category: WrittenCategory, path: &str) -> Result<Category> {
        let titled = |error: SpecError| error.titled(Some(&category.title));
        let hooks = self.hooks(category.hooks, Level::Category, &format!("{path}.hooks")).map_err(titled)?;
        let task_id = checked_task(category.task_id, path).map_err(titled)?;
        let mut tests = Vec::new();
        for (index, test) in category.tests.into_iter().enumerate() {
            let title = test.title.clone();
            let test = self.main_test(test, index, task_id, &format!("{path}.tests[{index}]"));
            tests.push(test.map_err(|error| titled(error.titled(title.as_deref())))?);
        }
        Ok(Category { title: category.title, description: category.description, tests, hooks })
    }

    fn main_test(&mut self, mut test: WrittenTest, index: usize, task_id: Option<u32>, path: &str) -> Result<MainTest> {
        let task_id = checked_task(test.task_id, path)?.or(task_id);
        let points = test.points.take();
        if points.is_some_and(|points| !(0.0..=1e6).contains(&points)) {
            return Err(SpecError::new("Points are from 0 to a million.").at(format_args!("{path}.points")));
        }
        let (uuid, written_alternatives) = (test.uuid.take(), std::mem::take(&mut test.alternatives));
        let main = self.test(test, format!("Test {}", index + 1), Level::MainTest, path)?;
        let mut alternatives = Vec::new();
        for (index, alternative) in written_alternatives.into_iter().enumerate() {
            let path = format!("{path}.alternatives[{index}]");
            if !alternative.alternatives.is_empty() {
                let warning = SpecError::new("The alternatives of an alternative are never tried.");
                self.warnings.push(warning.at(format_args!("{path}.alternatives")));
            }
            alternatives.push(self.test(
                alternative,
                format!("Alternative {}", index + 1),
                Level::Alternative,
                &path,
            )?);
        }
        Ok(MainTest { main, alternatives, task_id, uuid, points })
    }

    fn test(&mut self, mut test: WrittenTest, default_title: String, level: Level, path: &str) -> Result<Test> {
        let at = |key: &'static str| move |error: SpecError| error.at(format_args!("{path}.{key}"));
        let limits = test.limits.unwrap_or_default();
        if limits.total_steps.is_some() {
            let error = SpecError::new(r#""total_steps" is shared by all tests."#);
            return Err(error.suggesting(r#"Put it in the spec's "limits", or use "steps"."#)).map_err(at("limits"));
        }
        self.check_snapshots(&test).map_err(at("snapshots"))?;

        let game = self.games.lower(&test, &mut self.linker).map_err(|error| error.inside(path))?;
        let results = take_results(&mut test);
        let form = if test.criterion.is_none() { Form::Expect } else { Form::Criterion };
        let criterion = match (test.criterion, test.expect) {
            (Some(criterion), None) => self.linked(criterion).map_err(at("criterion"))?,
            (None, Some(expect)) => {
                let snapshots: Vec<_> = test.snapshots.keys().map(String::as_str).collect();
                let criterion = expect.lower(&snapshots, &mut self.checks);
                criterion.and_then(|criterion| self.linked(criterion)).map_err(at("expect"))?
            }
            (None, None) if game.is_some() => Node::SpecialCrit { v: Constant::Fulfilled, fexp: None }.into(),
            (None, None) => return Err(SpecError::new(r#"A test needs "expect", "steps" or "criterion"."#).at(path)),
            (Some(_), Some(_)) => {
                return Err(SpecError::new(r#"A test cannot have both "expect" and "criterion"."#).at(path));
            }
        };
        let hooks = self.hooks(test.hooks, level, &format!("{path}.hooks"))?;
        let reads = self.reads.find(&criterion, &hooks);
        // A rubric is about the blocks, so a project that asks or never ends still earns its points.
        let needs_no_run = self.reads.has_read_a_metric && reads.is_empty() && game.is_none();
        let scalars = |items: Vec<Primitive>| items.into_iter().map(Scalar::from).collect();
        let mut setup = Setup {
            answers: test.input.into_iter().map(|answer| Scalar::from(answer).to_string()).collect(),
            variables: test.initial_variables.into_iter().map(|(name, value)| (name, value.into())).collect(),
            lists: test.initial_lists.into_iter().map(|(name, items)| (name, scalars(items))).collect(),
            results,
            sprites: test.initial_sprites.into_iter().map(sprite_setup).collect(),
            randoms: Randoms {
                predefined: numbers(test.predefined_randoms).map_err(at("predefined_randoms"))?,
                ..randoms(test.random_generation).map_err(at("random_generation"))?
            },
            events: events::lower(test.events, &format!("{path}.events"))?,
            frames: test.frames.or(needs_no_run.then_some(0)),
            snapshots: test.snapshots.values().copied().collect(),
            date: test.date.as_deref().map(read_date).transpose().map_err(at("date"))?.or(self.date),
            ending: Ending::Settled { reads, allows_extra_question: form == Form::Expect },
            ..Setup::default()
        };
        if game.is_some() {
            (setup.ending, setup.randoms.forbid_more) = (Ending::NoScriptRuns, false);
        }
        Ok(Test {
            game: game.map(Into::into),
            title: test.title.filter(|title| !title.trim().is_empty()).unwrap_or(default_title),
            criterion,
            form,
            setup,
            snapshot_names: test.snapshots.into_keys().collect(),
            limits,
            hooks,
        })
    }

    fn check_snapshots(&self, test: &WrittenTest) -> Result<()> {
        SpecError::check_limit(test.snapshots.len(), self.limits.snapshots, "snapshots")?;
        match (test.snapshots.values().max(), test.frames) {
            (Some(&latest), Some(last)) if latest > last => {
                Err(SpecError::new(format!("Frame {latest} never comes: the test stops after frame {last}.")))
            }
            _ => Ok(()),
        }
    }

    fn hooks(&mut self, written: Option<Hooks>, level: Level, path: &str) -> Result<Vec<Hook>> {
        let mut hooks = Vec::new();
        for (order, pairs) in written.into_iter().flatten() {
            let path = format!("{path}.{}", order.name());
            if order.level() != level {
                let known: Vec<_> = Order::ALL.into_iter().filter(|o| o.level() == level).map(Order::name).collect();
                let error = SpecError::new(format!("These hooks belong to {}.", order.level().words()));
                return Err(error.suggesting(format!("Known here: {}.", known.join(", "))).at(path));
            }
            self.hooks += pairs.len();
            SpecError::check_limit(self.hooks, self.limits.hooks, "hooks").map_err(|error| error.at(&path))?;
            for (index, (criterion, action)) in pairs.into_iter().enumerate() {
                let at = |error: SpecError| error.at(format_args!("{path}[{index}]"));
                let (criterion, action) = (self.linked(criterion).map_err(at)?, self.linked(action).map_err(at)?);
                hooks.push(Hook { order, criterion, action });
            }
        }
        Ok(hooks)
    }

    fn linked(&mut self, operand: Operand) -> Result<Operand> {
        self.linker.link(&operand).map(|()| operand)
    }
}

/// What a test expects but does not set up. A project is saved with whatever its variables and lists held last, which
/// must not count as a result, so those lists start empty.
fn take_results(test: &mut WrittenTest) -> Vec<DataName> {
    let mut results = Vec::from_iter(test.expect.iter().flat_map(Expect::names).collect::<BTreeSet<_>>());
    results.retain(|name| match name {
        DataName::Variable(name) => !test.initial_variables.contains_key(name),
        DataName::List(name) => {
            let is_given = test.initial_lists.contains_key(name);
            test.initial_lists.entry(name.clone()).or_default();
            !is_given
        }
    });
    results
}

fn checked_task(task_id: Option<u32>, path: &str) -> Result<Option<u32>> {
    if task_id == Some(0) {
        return Err(SpecError::new("Tasks count from 1.").at(format_args!("{path}.task_id")));
    }
    Ok(task_id)
}

fn sprite_setup((name, start): (String, SpriteStart)) -> SpriteSetup {
    let SpriteStart { x, y, direction, size, visible, costume } = start;
    SpriteSetup { name, x, y, direction, size, visible, costume }
}

fn numbers(items: Vec<Primitive>) -> Result<Vec<f64>> {
    let number = |item| Value::from(item).number().ok_or_else(|| SpecError::new("These must all be numbers."));
    items.into_iter().map(number).collect()
}

fn randoms(generation: Option<RandomGeneration>) -> Result<Randoms> {
    match generation.unwrap_or(RandomGeneration::Boolean(false)) {
        RandomGeneration::Boolean(allowed) => Ok(Randoms { forbid_more: !allowed, ..Randoms::default() }),
        RandomGeneration::Number(seed) if is_whole(seed) => {
            Ok(Randoms { seed: seed as i64 as u64, ..Randoms::default() })
        }
        RandomGeneration::Number(_) => Err(SpecError::new("A seed must be a whole number.")),
    }
}
