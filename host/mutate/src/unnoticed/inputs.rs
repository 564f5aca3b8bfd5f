//! Makes inputs that are like those of a spec's tests, and so are likely to be valid for the exercise.

use std::collections::BTreeSet;
use std::fmt;

use greenflag_decisions::Node;
use greenflag_project::{Scalar, number_to_text};
use greenflag_vm::{Ending, Setup};

use crate::blocks::{as_number, literal_text};
use crate::tested::TestRunner;

const MOST_INPUTS: usize = 400;
const MOST_TRIES: usize = 4_000;

pub(super) struct Input {
    pub setup: Setup,
    /// Whether the order in a list of results is free.
    pub takes_any_order: bool,
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setup { answers, lists, variables, randoms, .. } = &self.setup;
        let texts = |items: &[Scalar]| items.iter().map(Scalar::to_string).collect::<Vec<_>>();
        let answers = (!answers.is_empty()).then(|| format!("answers {answers:?}"));
        let lists = lists
            .iter()
            .filter(|(_, items)| !items.is_empty())
            .map(|(name, items)| format!("{name} = {:?}", texts(items)));
        let variables = variables.iter().map(|(name, value)| format!("{name} = {:?}", value.to_string()));
        let randoms = (!randoms.predefined.is_empty()).then(|| format!("random numbers {:?}", randoms.predefined));
        let parts: Vec<_> = answers.into_iter().chain(lists).chain(variables).chain(randoms).collect();
        f.write_str(&if parts.is_empty() { "no input".to_owned() } else { parts.join(", ") })
    }
}

/// The tests' own come first, and then the others from the shortest to the longest.
pub(super) fn like_the_tests(runner: &TestRunner<'_>, tests: &[usize]) -> Vec<Input> {
    let runs_to_its_end = |test: &usize| {
        let main = &runner.tests[*test].0.main;
        main.game.is_none() && main.setup.frames.is_none()
    };
    let own: Vec<_> = tests.iter().copied().filter(runs_to_its_end).map(|test| runner.setup_of(test)).collect();
    let literals =
        runner.tested.project.blocks().flat_map(|block| &block.inputs).filter_map(|(_, input)| literal_text(input));
    let mut varier =
        Varier { dice: fastrand::Rng::with_seed(0), constants: literals.filter_map(|it| as_number(&it)).collect() };

    let takes_any_order = runner.tested.spec.nodes().any(|node| matches!(**node, Node::SameItems(_)));
    let input = |setup| Input { setup, takes_any_order };
    let mut setups = own.clone();
    let mut seen: BTreeSet<_> = own.iter().map(|setup| input(setup.clone()).to_string()).collect();
    for _ in (0..MOST_TRIES).filter(|_| !own.is_empty()) {
        // Inputs that were made up are varied again, to get further from the tests.
        let parents = if varier.dice.bool() { own.len() } else { setups.len() };
        let mut setup = setups[varier.dice.usize(..parents)].clone();
        varier.vary(&mut setup, &own);
        if setups.len() < MOST_INPUTS && seen.insert(input(setup.clone()).to_string()) {
            setups.push(setup);
        }
    }
    // An input may lead to the kind of result that another test reads.
    let reads =
        |setup: &Setup| if let Ending::Settled { reads, .. } = &setup.ending { reads.clone() } else { BTreeSet::new() };
    let mut inputs: Vec<_> = setups.into_iter().map(input).collect();
    for Input { setup, .. } in &mut inputs[own.len()..] {
        let of_its_kind =
            own.iter().filter(|other| other.answers.len() == setup.answers.len()).flat_map(reads).collect();
        if let Ending::Settled { reads, .. } = &mut setup.ending {
            *reads = of_its_kind;
        }
    }
    inputs[own.len()..].sort_by_cached_key(|input| input.to_string().len());
    inputs
}

struct Varier {
    dice: fastrand::Rng,
    /// The project's own numbers, at which its result is likely to change.
    constants: Vec<f64>,
}

impl Varier {
    /// Changes one answer or one list.
    fn vary(&mut self, setup: &mut Setup, tests: &[Setup]) {
        let lists: Vec<_> =
            (0..setup.lists.len()).filter(|index| !items_of(tests, &setup.lists[*index].0).is_empty()).collect();
        let Some(choice) = self.dice.choice(0..setup.answers.len() + lists.len()) else { return };
        if choice < setup.answers.len() {
            let alike = tests.iter().filter(|test| test.answers.len() == setup.answers.len());
            let samples: Vec<_> = alike.map(|test| test.answers[choice].clone()).collect();
            setup.answers[choice] = self.value(&setup.answers[choice], &samples);
            return;
        }
        let (name, items) = &mut setup.lists[lists[choice - setup.answers.len()]];
        let (samples, place) = (items_of(tests, name), self.dice.usize(..items.len().max(1)));
        // If the tests never vary its length, no other length is valid.
        let mut lengths =
            tests.iter().flat_map(|test| &test.lists).filter(|(other, _)| other == name).map(|(_, items)| items.len());
        match if lengths.all(|length| length == items.len()) { 1 } else { self.dice.u8(..4) } {
            0 if !items.is_empty() => drop(items.remove(place)),
            1 | 2 if !items.is_empty() => items[place] = Scalar::Text(self.value(&items[place].to_string(), &samples)),
            _ => {
                let like = items.get(place).map_or_else(|| samples[0].clone(), Scalar::to_string);
                items.insert(place, Scalar::Text(self.value(&like, &samples)));
            }
        }
    }

    /// Another value for a place at which the tests have `samples`.
    fn value(&mut self, old: &str, samples: &[String]) -> String {
        let sample = &samples[self.dice.usize(..samples.len())];
        let numbers: Vec<_> = samples.iter().filter_map(|it| as_number(it)).collect();
        // A few words that come again and again are a choice, and no other word is valid.
        let is_choice = samples.iter().all(|it| it.chars().all(char::is_alphabetic))
            && samples.iter().collect::<BTreeSet<_>>().len() * 3 <= samples.len() * 2;
        match as_number(old) {
            _ if is_choice || self.dice.u8(..4) == 0 => sample.clone(),
            Some(old) if numbers.len() * 2 > samples.len() => number_to_text(self.number(old, &numbers)),
            _ => self.text(old, sample),
        }
    }

    /// It has no sign and no fraction that none of the samples has.
    fn number(&mut self, old: f64, samples: &[f64]) -> f64 {
        let (least, most) = samples.iter().fold((old, old), |(least, most), it| (it.min(least), it.max(most)));
        let constant = self.dice.choice(&self.constants).copied().unwrap_or(old);
        let nudge = f64::from(self.dice.i8(-1..=1));
        let number = match self.dice.u8(..6) {
            0 => old + f64::from(self.dice.i8(-3..=3)),
            1 | 2 => constant + nudge,
            3 => constant * (old / constant).round() + constant * nudge,
            4 => f64::from(self.dice.i8(-12..=30)) / if self.dice.bool() { 1.0 } else { 4.0 },
            _ => least + self.dice.f64() * (most - least),
        };
        let scale = if samples.iter().all(|it| it.fract() == 0.0) { 1.0 } else { 10.0 };
        let lowest = if least < 0.0 { -most.abs().max(-least) } else { least.min(1.0) };
        Some((number * scale).round() / scale + 0.0)
            .filter(|it| (lowest..=most.max(-least)).contains(it))
            .unwrap_or(old)
    }

    /// With one word or letter left out, doubled or taken from the sample.
    fn text(&mut self, old: &str, sample: &str) -> String {
        let by_words = old.contains(' ') && self.dice.u8(..4) > 0;
        let pieces = |text: &str| -> Vec<String> {
            if by_words {
                text.split(' ').map(str::to_owned).collect()
            } else {
                text.chars().map(String::from).collect()
            }
        };
        let (mut own, others) = (pieces(old), pieces(sample));
        let (Some(place), Some(other)) = (self.dice.choice(0..own.len()), self.dice.choice(others)) else {
            return sample.to_owned();
        };
        match self.dice.u8(..5) {
            0 => drop(own.remove(place)),
            1 => own.insert(place, other),
            2 => own.truncate(place + 1),
            _ => own[place] = other,
        }
        own.join(if by_words { " " } else { "" })
    }
}

/// The items that the tests put into the list of that name.
fn items_of(tests: &[Setup], name: &str) -> Vec<String> {
    tests
        .iter()
        .flat_map(|test| &test.lists)
        .filter(|(other, _)| other == name)
        .flat_map(|(_, items)| items)
        .map(Scalar::to_string)
        .collect()
}
