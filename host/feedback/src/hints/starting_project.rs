//! Hints for a project that is still, wholly or in part, as the learner got it.

use greenflag_decisions::{Source, Value};

use super::FailedTest;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::project_facts::ProjectFacts;
use crate::{STUB_TEXT, show};

pub(super) fn untouched(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let is_unchanged = failed.upload.is_some_and(|upload| upload.is_unchanged);
    let hint = match stub_block(failed.project) {
        _ if failed.project.has_only_hats => message!(HintNoBlocks),
        Some(hint) if failed.project.has_only_stub_blocks || is_unchanged => hint,
        _ => is_unchanged.then(|| message!(HintUnchanged))?,
    };
    // The learner may have sent the real solution under a name that Exercism drops.
    let may_be_dropped = failed.upload.is_some_and(|upload| !upload.has_rival);
    Some(Phrase::lines([hint].into_iter().chain(may_be_dropped.then(|| message!(HintFileDropped)))))
}

/// The stub's text was said last, or is in one of the project's lists.
pub(super) fn stub_block_left(failed: &FailedTest<'_, '_>) -> Option<Phrase> {
    let (hint, run) = (stub_block(failed.project)?, failed.attempt.run.as_ref()?);
    let is_stub = |item: &Value| item.text().as_deref() == Some(STUB_TEXT);
    let is_in_list = matches!(run.data.get(Source::Lists.name()),
        Some(Value::Mapping(lists)) if lists.entries.values().flat_map(Value::items).any(is_stub));
    (is_in_list || run.last_said.as_deref() == Some(STUB_TEXT)).then_some(hint)
}

fn stub_block(project: &ProjectFacts) -> Option<Phrase> {
    Some(message!(HintStubBlock { block: show::plain(project.stub_block.as_ref()?).indented() }))
}
