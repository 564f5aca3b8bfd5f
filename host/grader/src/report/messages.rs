//! The messages that a spec sends.

use greenflag_decisions::{Message, Report, TestReport, Verdict};

/// The others are part of a failing test's own.
pub(super) fn without_a_failure(report: &Report) -> impl Iterator<Item = &Message> {
    let has_passed = |test: &&TestReport| test.verdict == Verdict::Pass;
    let categories =
        report.categories.iter().filter(move |category| category.tests.iter().all(|test| has_passed(&test)));
    (report.tests().filter(has_passed).flat_map(TestReport::messages))
        .chain(categories.flat_map(|category| &category.messages))
        .chain(report.messages.iter().filter(|_| report.verdict == Verdict::Pass))
}
