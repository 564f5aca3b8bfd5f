//! Says why and where a run was stopped, and what to do about it.

use greenflag_decisions::{Form, RunRecord, Test, without_noise};
use greenflag_project::Opcode;
use greenflag_vm::Cut;

use crate::block_locations::BlockLocation;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::show;

pub(crate) fn describe(test: &Test, cut: Cut, location: Option<&BlockLocation<'_>>, run: Option<&RunRecord>) -> Phrase {
    let opcode = location.and_then(|location| location.block.opcode());
    let is_in_forever = location.is_some_and(|location| location.is_in_forever);
    let (reason, advice) = match cut {
        Cut::NeedsAnswer => needs_answer(test, is_in_forever, run),
        Cut::ForbiddenRandom => match test.setup.randoms.predefined.len() {
            0 => (message!(StoppedNoRandoms), message!(AdviceNoRandom)),
            count => (message!(StoppedTooManyRandoms { count }), message!(AdviceKeepRandom)),
        },
        Cut::Endless => {
            let was_waiting = opcode == Some(Opcode::WaitUntil);
            (message!(StoppedEndless { was_waiting }), how_to_end(test, cut, opcode))
        }
        Cut::Steps if test.game.is_some() => (message!(StoppedGameTooHeavy), message!(AdviceLighterGame)),
        Cut::Steps | Cut::Frames => {
            let was_waiting =
                matches!((cut, opcode), (_, Some(Opcode::WaitUntil | Opcode::Wait)) | (Cut::Frames, None));
            (message!(StoppedTooLong { was_waiting }), how_to_end(test, cut, opcode))
        }
        Cut::Memory => match opcode {
            Some(Opcode::Say | Opcode::Think) if is_in_forever => {
                (message!(StoppedSaidTooMuch), how_to_end(test, cut, Some(Opcode::Forever)))
            }
            Some(Opcode::Say | Opcode::Think) => (message!(StoppedSaidTooMuch), message!(AdviceSayInLoop)),
            Some(Opcode::Call | Opcode::Define) => (message!(StoppedOutOfMemory), message!(AdviceRecursion)),
            _ => (message!(StoppedOutOfMemory), message!(AdviceGrowingData)),
        },
        Cut::Interrupted => (message!(StoppedOutOfTime), message!(AdviceTryAgain)),
        Cut::Costume => (message!(StoppedAtCostume), message!(AdviceSimplerCostume)),
    };
    let location = location.map(|location| {
        let (location, blocks) = (location.description.clone(), location.excerpt());
        match cut {
            Cut::NeedsAnswer | Cut::ForbiddenRandom => message!(HappenedAtBlock { location, blocks }),
            _ => message!(BusyAtBlock { location, blocks }),
        }
    });
    Phrase::lines([Some(reason), location, Some(advice)].into_iter().flatten())
}

/// Returns the reason and the advice.
fn needs_answer(test: &Test, is_in_forever: bool, run: Option<&RunRecord>) -> (Phrase, Phrase) {
    let question = match run.and_then(|run| run.last_question.as_deref()) {
        None | Some("") => message!(QuestionWithoutText),
        Some(question) => show::quoted(&without_noise(question)),
    };
    let answers = &test.setup.answers;
    if answers.is_empty() {
        return (message!(StoppedNoAnswers { question }), message!(AdviceDoNotAsk));
    }
    let advice = match (is_in_forever, test.form) {
        (true, Form::Expect) => message!(AdviceResultBeforeNextQuestion),
        (true, Form::Criterion) => message!(AdviceStopAsking),
        (false, _) => message!(AdviceAskOnce),
    };
    let items = show::items(answers.iter().map(|answer| show::text(answer)), answers.len());
    (message!(StoppedNoAnswerLeft { question, count: answers.len(), items }), advice)
}

fn how_to_end(test: &Test, cut: Cut, opcode: Option<Opcode>) -> Phrase {
    match opcode {
        Some(Opcode::Forever) if test.setup.frames.is_none() => message!(AdviceForever),
        Some(Opcode::RepeatUntil) => message!(AdviceRepeatUntil),
        Some(Opcode::While) => message!(AdviceWhile),
        Some(Opcode::WaitUntil) => message!(AdviceWaitUntil),
        Some(Opcode::Call | Opcode::Define) => message!(AdviceRecursion),
        _ if cut == Cut::Frames => message!(AdviceLongWait),
        _ => message!(AdviceFewerRepeats),
    }
}
