//! Why and where a run was stopped.

use greenflag_decisions::{Form, RunRecord, Test};
use greenflag_project::Opcode;
use greenflag_vm::Cut;

use crate::places::Place;
use crate::words;

pub(crate) fn describe(test: &Test, cut: Cut, place: Option<&Place<'_>>, run: Option<&RunRecord>) -> String {
    let opcode = place.and_then(|place| place.block.opcode());
    let (why, advice) = match cut {
        Cut::NeedsAnswer => needs_answer(test, place, run),
        Cut::ForbiddenRandom => forbidden_random(test),
        Cut::Endless => {
            let why = if opcode == Some(Opcode::WaitUntil) { "have kept waiting" } else { "have kept running" };
            (format!("Your project would {why} for ever, so the test stopped it."), how_to_end(test, cut, opcode))
        }
        Cut::Steps | Cut::Frames => {
            let why = match (cut, opcode) {
                (_, Some(Opcode::WaitUntil | Opcode::Wait)) | (Cut::Frames, None) => "kept waiting",
                _ => "kept running",
            };
            (format!("Your project {why} for too long, so the test stopped it."), how_to_end(test, cut, opcode))
        }
        Cut::Memory if matches!(opcode, Some(Opcode::Say | Opcode::Think)) => (
            "Your project said so much that it ran out of memory, so the test stopped it.".to_owned(),
            match place {
                Some(place) if place.is_in_forever => how_to_end(test, cut, Some(Opcode::Forever)),
                _ => "Is that block inside a loop that never ends?",
            },
        ),
        Cut::Memory => (
            "Your project ran out of memory, so the test stopped it.".to_owned(),
            match opcode {
                Some(Opcode::Call | Opcode::Define) => CALLS_ITSELF,
                _ => "Look for a text or a list that keeps growing, or a loop that never ends.",
            },
        ),
        Cut::Interrupted => (
            "The time for all the tests ran out before this one was finished.".to_owned(),
            "Look for a loop that never ends, or for a way to do the same with fewer repeats.",
        ),
    };
    let lead = if matches!(cut, Cut::NeedsAnswer | Cut::ForbiddenRandom) { "That happened" } else { "It was busy" };
    let place = place.map(|place| format!("{lead} {}", place.with_contents()));
    [Some(why), place, Some(advice.to_owned())].into_iter().flatten().collect::<Vec<_>>().join("\n")
}

const CALLS_ITSELF: &str = "If a custom block uses itself, it needs an \"if\" that makes it stop at some point.";

fn needs_answer(test: &Test, place: Option<&Place<'_>>, run: Option<&RunRecord>) -> (String, &'static str) {
    let asked = match run.and_then(|run| run.last_question.as_deref()) {
        None | Some("") => "a question".to_owned(),
        Some(question) => words::quoted(question),
    };
    let answers = &test.setup.answers;
    if answers.is_empty() {
        let why = format!("Your project asked {asked}, but this test gives no answers.");
        return (why, "Your project has to work here without \"ask and wait\".");
    }
    let given = words::listing(answers.iter().map(|answer| words::text(answer)), answers.len());
    let count = words::count(answers.len(), "answer");
    let why = format!(
        "Your project asked once too often. The test had no answer left for {asked}.\nIt gives only {count}:{given}"
    );
    if place.is_some_and(|place| place.is_in_forever) {
        let advice = match test.form {
            Form::Expect => {
                "The test looks at your result when your project asks again, so it has to be right by then."
            }
            Form::Criterion => {
                "That block is inside a \"forever\" loop, so it keeps asking. It has to stop after the last answer."
            }
        };
        return (why, advice);
    }
    (why, "Ask once for each answer, and leave out any other question. To use an answer again, keep it in a variable.")
}

fn forbidden_random(test: &Test) -> (String, &'static str) {
    match test.setup.randoms.predefined.len() {
        0 => (
            "Your result depends on a random number, but this test does not allow that.".to_owned(),
            "Work the result out without \"pick random\".",
        ),
        allowed => (
            format!("Your project picked too many random numbers. This test allows only {allowed}."),
            "To use a random number again, keep it in a variable.",
        ),
    }
}

fn how_to_end(test: &Test, cut: Cut, opcode: Option<Opcode>) -> &'static str {
    match opcode {
        Some(Opcode::Forever) if test.setup.frames.is_none() => {
            "A \"forever\" loop never ends by itself, and the test waits until your result can no longer change. \
             Try \"repeat until\", or use a \"stop\" block when the work is done."
        }
        Some(Opcode::RepeatUntil) => {
            "Can the condition of this loop ever become true? If it can, look for a way that needs fewer repeats."
        }
        Some(Opcode::While) => {
            "Can the condition of this loop ever become false? If it can, look for a way that needs fewer repeats."
        }
        Some(Opcode::WaitUntil) => "What it waits for never happened in this test.",
        Some(Opcode::Call | Opcode::Define) => CALLS_ITSELF,
        _ if cut == Cut::Frames => "Look for a wait that is very long, or a loop that never ends.",
        _ => "Look for a loop that never ends, or for a way to do the same with fewer repeats.",
    }
}
