//! Hints on mistakes that beginners often make, recognised from the project and from what a run did.

use std::sync::Arc;

use greenflag_decisions::game::{Act, Aspect, Subject};
use greenflag_decisions::node::Selector;
use greenflag_decisions::{Finding, RunRecord, Source, Status, Value};
use greenflag_project::Opcode;
use greenflag_vm::{Action, End, Setup};

use super::FailedTest;
use crate::criterion::{Comparison, Relation};
use crate::messages::message;
use crate::phrase::Phrase;
use crate::project_facts::{ProjectFacts, UnstartedScript};
use crate::show;

pub(super) fn no_flag_script(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let has_input = match (&failed.attempt.status, failed.attempt.run.as_ref().and_then(|run| run.playthrough.as_ref()))
    {
        (Status::Game(failure), Some(playthrough)) => {
            playthrough.key.is_some() || failure.occasion.is_some() || !failure.has_started()
        }
        _ => !failed.test.setup.events.is_empty(),
    };
    (!failed.project.starts_by_itself && !has_input).then(|| message!(HintNoFlagScript))
}

/// For a game that had stopped while the test looked for a bubble.
pub(super) fn say_then_stop(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let Status::Game(failure) = &failed.attempt.status else { return None };
    let wants_bubble =
        game_subjects(failed).any(|subject| matches!(subject, Subject::Sprite(_, Aspect::Says | Aspect::Bubble)));
    (wants_bubble && failure.stopped_since.is_some() && failed.project.stops_after_say)
        .then(|| message!(HintSayThenStop))
}

pub(super) fn too_few_questions(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let (run, answers) = (wrong_run(failed)?, failed.test.setup.answers.len());
    let has_ended = matches!(run.end, End::Finished | End::Settled { stuck: None });
    (has_ended && run.questions < answers).then(|| message!(HintTooFewQuestions { answers, questions: run.questions }))
}

/// The result holds the name of a variable where its value should be.
pub(super) fn name_typed_as_text(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    findings(failed).find_map(|finding| {
        let [found, expected] = compared_texts(finding)?;
        let is_extra = |name: &&String| name.contains(char::is_alphabetic) && !expected.contains(*name);
        let is_word = |name: &str| found.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
        let name =
            failed.project.typed_names.iter().filter(is_extra).find(|name| *found == ***name || is_word(name))?;
        Some(message!(HintNameTypedAsText { name: show::quoted(name) }))
    })
}

pub(super) fn answer_unused(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    (wrong_run(failed)?.questions > 0 && !failed.project.uses(Opcode::Answer)).then(|| message!(HintAnswerUnused))
}

pub(super) fn answer_before_ask(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    (wrong_run(failed)?.questions > 0 && failed.project.reads_answer_early).then(|| message!(HintAnswerBeforeAsk))
}

/// The right text was joined to a variable's saved value. A project is saved with whatever its variables held last,
/// and a new variable holds 0.
pub(super) fn old_value(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    findings(failed).filter_map(wrong_last_saying).find_map(|[found, expected]| {
        let is_text = expected.contains(char::is_alphabetic);
        let extras = [found.strip_suffix(&*expected), found.strip_prefix(&*expected)];
        let extra = extras.into_iter().flatten().find(|extra| is_text && !extra.trim().is_empty())?;
        failed.project.saved_values.contains(extra).then(|| message!(HintOldValue { text: show::quoted(extra) }))
    })
}

/// The right text was said, but not last.
pub(super) fn said_more(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    // Among more sayings than this, as when counting, the right one could be there by chance.
    const MOST_SAYINGS: usize = 4;
    let run = wrong_run(failed).filter(|run| run.thoughts.is_empty())?;
    let sayings = Some(run.data.get(Source::Output.name())?.items()).filter(|all| all.len() <= MOST_SAYINGS)?;
    let was_said = |text: &str| !text.is_empty() && sayings.iter().filter_map(Value::text).any(|said| *said == *text);
    let [_, expected] = findings(failed).filter_map(wrong_last_saying).find(|[_, expected]| was_said(expected))?;
    Some(message!(HintSaidMore { expected: show::text(&expected) }))
}

pub(super) fn no_pen_down(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let reads_pen = findings(failed).flat_map(selectors).any(|selector| selector.source == Source::Pen)
        || game_subjects(failed).any(|subject| matches!(subject, Subject::PenLines | Subject::PenPath(_)));
    (reads_pen && !failed.project.uses(Opcode::PenDown)).then(|| message!(HintNoPenDown))
}

pub(super) fn key_checked_once(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    use Opcode::{Forever, KeyPressed, Repeat, RepeatUntil, WaitUntil, WhenKeyPressed, While};
    let reads_motion = findings(failed).flat_map(selectors).any(|selector| {
        selector.source == Source::Sprites && matches!(selector.key(1).as_deref(), Some("x" | "y" | "direction"))
    });
    let uses = |opcode| failed.project.uses(opcode);
    let can_check_again = [Forever, Repeat, RepeatUntil, While, WaitUntil, WhenKeyPressed].into_iter().any(uses);
    let is_stuck = reads_motion && holds_a_key(&failed.test.setup)
        || matches!(&failed.attempt.status, Status::Game(failure)
if failure.occasion.as_ref().is_some_and(|it| matches!(it.step.act, Act::Hold(..) | Act::Press(_))));
    (is_stuck && uses(KeyPressed) && !can_check_again).then(|| message!(HintKeyCheckedOnce))
}

pub(super) fn script_never_starts(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let is_game = matches!(&failed.attempt.status, Status::Game(failure) if failure.has_started());
    unstarted_script(failed.project).filter(|_| is_game || wrong_run(failed).is_some())
}

pub(super) fn unstarted_script(project: &ProjectFacts) -> Option<Phrase> {
    Some(match project.unstarted_script.as_ref()? {
        UnstartedScript::CustomBlockUnused { hat } => message!(HintCustomBlockUnused { hat: show::quoted(hat) }),
        UnstartedScript::MessageNeverSent { hat } => message!(HintMessageNeverSent { hat: show::quoted(hat) }),
    })
}

/// The comparisons that failed on what the run did, and not on a parameter such as the number of blocks.
fn findings<'a>(failed: &FailedTest<'a, '_>) -> impl Iterator<Item = &'a Finding> {
    let findings = match (&failed.attempt.status, &failed.attempt.run) {
        (Status::Checked(check), Some(_)) => check.findings.as_slice(),
        _ => &[],
    };
    findings.iter().map(Arc::as_ref).filter(|finding| selectors(finding).all(|read| read.source != Source::Param))
}

/// What the failed comparisons of a game read.
fn game_subjects<'a>(failed: &FailedTest<'a, '_>) -> impl Iterator<Item = &'a Subject> {
    let check = if let Status::Game(failure) = &failed.attempt.status { failure.fault.check() } else { None };
    let compared = check.into_iter().flat_map(|check| &check.findings).flat_map(|finding| finding.compared());
    compared.filter_map(|node| node.reading()).map(|reading| &reading.subject)
}

/// The run, if the test failed on what it did.
fn wrong_run<'a>(failed: &FailedTest<'a, '_>) -> Option<&'a RunRecord> {
    findings(failed).next().and(failed.attempt.run.as_ref())
}

fn selectors(finding: &Finding) -> impl Iterator<Item = Selector<'_>> {
    finding.compared().filter_map(|node| Selector::of(node))
}

/// The text that was found and the one that was expected.
fn compared_texts(finding: &Finding) -> Option<[Arc<str>; 2]> {
    let comparison = Comparison::failed_in(finding).filter(|comparison| !comparison.negated)?;
    Some([comparison.found_value(&finding.values)?.text()?, comparison.compared_value(&finding.values)?.text()?])
}

/// What was said last and what should have been, if the finding is about that.
fn wrong_last_saying(finding: &Finding) -> Option<[Arc<str>; 2]> {
    let comparison = Comparison::failed_in(finding).filter(|it| matches!(it.relation, Relation::Equal))?;
    let selector = comparison.selector().filter(|selector| selector.snapshot.is_none())?;
    let is_last_saying = matches!(selector.source, Source::Said | Source::Output) && &*selector.key(0)? == "-1";
    compared_texts(finding).filter(|_| is_last_saying)
}

/// Whether the first key that is pressed stays down for longer than a tap.
fn holds_a_key(setup: &Setup) -> bool {
    const TAP_FRAMES: u64 = 5;
    let pressed = setup.events.iter().find_map(|event| match &event.action {
        Action::KeyDown(key) => Some((event.frame, Action::KeyUp(key.clone()))),
        _ => None,
    });
    pressed.is_some_and(|(frame, release)| {
        let tap = frame..=frame.saturating_add(TAP_FRAMES);
        !setup.events.iter().any(|event| event.action == release && tap.contains(&event.frame))
    })
}
