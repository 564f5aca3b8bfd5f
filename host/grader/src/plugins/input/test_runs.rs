//! Tells plugins what a spec asks for, and what happened in its tests.

use std::collections::BTreeSet;

use greenflag_decisions::game::{Act, Game};
use greenflag_decisions::{Attempt, Limits, MainTest, Playthrough, Report, Spec, Status, Verdict, without_noise};
use greenflag_feedback::{Evidence, Names, Observation, expected_values, test_names};
use greenflag_project::{Opcode, Scalar, truncate_bytes};
use greenflag_sdk::{self as sdk, Ending, Event, Preset, Wait};
use greenflag_vm::{Action, Cut, End, Incident, IncidentKind, Key, Setup, Stuck};

use super::InputBuilder;

/// Of a test's answers, or of a list that it fills.
const VALUES: usize = 1_000;
const VALUE_BYTES: usize = 1_000;

impl InputBuilder<'_> {
    /// Adds to what [`Self::set_exercise`] has set. `limits` are those that the report was made with.
    pub fn add_test_runs(&mut self, spec: &Spec, report: &Report, evidence: &Evidence, limits: &Limits) {
        let mut names = Names::used_by(spec);
        for (role, holder) in playthroughs(spec, report).flat_map(|(_, played)| played.assignment.holders()) {
            names.of_mut(role.kind).insert(holder.name.clone());
        }
        let [variables, lists] = [&names.variables, &names.lists].map(|set| set.iter().map(String::as_str).collect());
        self.set_names_used_by_tests(&variables, &lists);
        self.document.exercise.is_ask_and_say = !names.uses_stage;
        self.document.exercise.events = events(spec, report);
        if let Some(runs) = &evidence.times_run {
            self.set_times_run(runs);
        }

        let mut observations = evidence.tests.iter();
        for ((main_test, result), name) in spec.tests().zip(report.tests()).zip(test_names(spec)) {
            let (source, attempt) = result.deciding(main_test);
            let mut test = sdk::Test::default();
            test.name = name;
            test.verdict = match result.verdict {
                Verdict::Pass => sdk::Verdict::Pass,
                Verdict::Fail => sdk::Verdict::Fail,
                Verdict::Error => sdk::Verdict::Error,
            };
            test.answers =
                source.setup.answers.iter().take(VALUES).map(|text| truncate_bytes(text, VALUE_BYTES)).collect();
            test.presets = presets(&source.setup);
            test.expected = expected_values(source, &greenflag_feedback::Limits::default());
            test.frame_limit = limits.with(&spec.limits).with(&source.limits).frames;
            self.describe_run(&mut test, attempt);
            if let Some(observation) = observations.next() {
                self.describe_observation(&mut test, observation);
            }
            self.add_test(test);
        }
    }

    fn describe_run(&self, test: &mut sdk::Test, attempt: &Attempt) {
        if let Status::CutShort { block, .. } = attempt.status {
            test.stuck_at = block.and_then(|block| self.index_of(block));
        }
        let Some(run) = &attempt.run else { return };
        (test.frames, test.steps) = (run.frames, run.steps);
        test.said.extend(run.last_said.clone());
        let has_failed = test.verdict != sdk::Verdict::Pass;
        test.ending = match run.end {
            End::Settled { stuck: Some(Stuck { block, .. }) } if has_failed => {
                test.stuck_at = self.index_of(block);
                Ending::TimedOut
            }
            _ if has_failed && let Some(ask) = run.extra_question => {
                test.stuck_at = self.index_of(ask);
                Ending::NeedsAnswer
            }
            End::Finished | End::Settled { .. } | End::Frames => Ending::Finished,
            End::CutShort { cut, .. } => match cut {
                Cut::Endless | Cut::Steps | Cut::Frames => Ending::TimedOut,
                Cut::Memory => Ending::OutOfMemory,
                Cut::NeedsAnswer => Ending::NeedsAnswer,
                Cut::ForbiddenRandom => Ending::ForbiddenRandom,
                Cut::Interrupted | Cut::Costume => Ending::Other,
            },
        };
    }

    fn describe_observation(&self, test: &mut sdk::Test, observation: &Observation) {
        if observation.is_complete {
            test.said.clone_from(&observation.said);
        }
        let waits = observation.waits.iter().filter_map(|&(block, frames)| {
            let mut wait = Wait::default();
            (wait.block, wait.frames) = (self.index_of(block)?, frames);
            Some(wait)
        });
        test.waits = waits.collect();
        test.incidents = observation.incidents.iter().filter_map(|incident| self.incident(incident)).collect();
        test.second_click = observation.second_click.as_ref().map(rerun);
        test.reverse_order = observation.reverse_order.as_ref().map(rerun);
    }

    fn incident(&self, source: &Incident) -> Option<sdk::Incident> {
        use sdk::IncidentKind as Kind;
        let mut incident = sdk::Incident::default();
        incident.block = self.index_of(source.block)?;
        let value;
        (incident.kind, value, incident.length) = match source.kind.clone() {
            IncidentKind::ListPosition { position, length } => (Kind::ListPosition, position, length),
            IncidentKind::LetterPosition { position, length } => (Kind::LetterPosition, position, length),
            IncidentKind::TextAsNumber { text } => (Kind::TextAsNumber, text, 0),
            IncidentKind::DivisionByZero => (Kind::DivisionByZero, String::new(), 0),
            IncidentKind::Unsupported => (Kind::Unsupported, String::new(), 0),
        };
        incident.value = without_noise(&value).into_owned();
        Some(incident)
    }
}

fn rerun(source: &greenflag_feedback::Rerun) -> sdk::Rerun {
    let mut rerun = sdk::Rerun::default();
    (rerun.differs, rerun.said) = (source.differs, source.said.clone());
    rerun
}

fn presets(setup: &Setup) -> Vec<Preset> {
    let preset = |name: &String, is_list, values: &[Scalar]| {
        let mut preset = Preset::default();
        (preset.name, preset.is_list) = (name.clone(), is_list);
        preset.values =
            values.iter().take(VALUES).map(|value| truncate_bytes(&value.to_string(), VALUE_BYTES)).collect();
        preset
    };
    let variables = setup.variables.iter().map(|(name, value)| preset(name, false, std::slice::from_ref(value)));
    variables.chain(setup.lists.iter().map(|(name, items)| preset(name, true, items))).collect()
}

fn playthroughs<'a>(spec: &'a Spec, report: &'a Report) -> impl Iterator<Item = (&'a Game, &'a Playthrough)> {
    spec.tests().zip(report.tests()).filter_map(|(test, result)| {
        let (test, attempt) = result.deciding(test);
        test.game.as_deref().zip(attempt.run.as_ref()?.playthrough.as_ref())
    })
}

/// Every test clicks the flag, and some go on to play.
fn events(spec: &Spec, report: &Report) -> Vec<Event> {
    let press = |key: &Key| Event::new(Opcode::WhenKeyPressed.name(), Some(&key.name().to_lowercase()));
    let click = |name: &str| {
        let hat = if name == "Stage" { Opcode::WhenStageClicked } else { Opcode::WhenSpriteClicked };
        Event::new(hat.name(), Some(name))
    };
    let mut played = BTreeSet::new();
    for event in spec.tests().flat_map(MainTest::attempts).flat_map(|test| &test.setup.events) {
        played.extend(match &event.action {
            Action::KeyDown(key) => Some(press(key)),
            Action::Click(name) => Some(click(name)),
            Action::KeyUp(_) | Action::Mouse { .. } => None,
        });
    }
    for (game, playthrough) in playthroughs(spec, report) {
        played.extend(playthrough.key.as_ref().map(press));
        for act in game.acts() {
            match act {
                Act::Press(key) | Act::Hold(key, _) => played.extend([press(key)]),
                Act::Play(Some(player)) => played.extend(player.keys().into_iter().map(press)),
                Act::ClickStage => played.extend([click("Stage")]),
                Act::Click(role, _) => played.extend(playthrough.assignment.holder(role).map(|it| click(&it.name))),
                _ => {}
            }
        }
    }
    [Event::new(Opcode::WhenFlagClicked.name(), None)].into_iter().chain(played).collect()
}
