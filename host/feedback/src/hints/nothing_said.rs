//! Hints for a test that needs something said, when nothing was.

use greenflag_decisions::node::Selector;
use greenflag_decisions::{Node, Source, Status};
use greenflag_project::Opcode;

use super::FailedTest;
use super::common_mistakes::unstarted_script;
use crate::messages::message;
use crate::phrase::Phrase;

pub(super) fn think_instead_of_say(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let has_thought = !failed.attempt.run.as_ref()?.thoughts.is_empty();
    (has_thought && lacks_saying(failed)).then(|| message!(HintThinkInsteadOfSay))
}

pub(super) fn script_never_starts(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    unstarted_script(failed.project).filter(|_| lacks_saying(failed))
}

pub(super) fn say_not_reached(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let has_say = failed.project.uses(Opcode::Say) || failed.project.uses(Opcode::SayFor);
    (has_say && lacks_saying(failed)).then(|| message!(HintSayNotReached))
}

pub(super) fn loose_say(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    (failed.project.has_loose_say && lacks_saying(failed)).then(|| message!(HintLooseSay))
}

pub(super) fn no_say(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    lacks_saying(failed).then(|| message!(HintNoSay))
}

/// Whether the test failed on what was said, and the project said nothing.
fn lacks_saying(failed: &FailedTest<'_, '_>) -> bool {
    let Some(run) = &failed.attempt.run else { return false };
    // A script that was stopped at a question has its own explanation.
    if run.last_said.is_some() || run.extra_question.is_some() {
        return false;
    }
    let needs_saying = |node: &Node| match Selector::of(node) {
        Some(selector) if selector.source == Source::Output => run.thoughts.is_empty(),
        Some(selector) => selector.source == Source::Said,
        None => matches!(node, Node::ErrorSaid { .. }),
    };
    match &failed.attempt.status {
        Status::Failed(failure) | Status::NothingSaid(failure) => needs_saying(&failure.node),
        Status::Checked(check) => {
            check.findings.iter().flat_map(|finding| finding.compared()).any(|node| needs_saying(node))
        }
        Status::Game(_) | Status::Ended(_) | Status::NeverWritten(_) | Status::CutShort { .. } => false,
    }
}
