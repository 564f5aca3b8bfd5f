//! The messages that a spec sends.

use std::collections::HashSet;

use greenflag_decisions::{Message, Report, TestReport, Verdict};
use greenflag_feedback::{TestFeedback, harmless_lines};

use super::Entry;

/// The others are part of a failing test's own.
pub(super) fn without_a_failure(report: &Report) -> impl Iterator<Item = &Message> {
    let has_passed = |test: &&TestReport| test.verdict == Verdict::Pass;
    let categories =
        report.categories.iter().filter(move |category| category.tests.iter().all(|test| has_passed(&test)));
    (report.tests().filter(has_passed).flat_map(TestReport::messages))
        .chain(categories.flat_map(|category| &category.messages))
        .chain(report.messages.iter().filter(|_| report.verdict == Verdict::Pass))
}

/// A failing test shows only its first few messages, and no error may be lost that way.
pub(super) fn errors_not_shown<'a>(entry: &Entry<'a>, tests: &[TestFeedback]) -> Vec<&'a str> {
    const MOST: usize = 20;
    let apart: HashSet<_> =
        entry.graded.into_iter().flat_map(|it| without_a_failure(&it.report)).map(|it| &*it.text).collect();
    let is_shown = |text: &str| tests.iter().any(|test| test.message.contains(&*harmless_lines(text)));
    entry.errors().filter(|text| !apart.contains(text)).take(MOST).filter(|text| !is_shown(text)).collect()
}
