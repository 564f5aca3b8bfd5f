//! The picture on a learner's page.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenflag_decisions::{TestReport, Verdict};
use greenflag_feedback::notices;
use greenflag_project::Opcode;
use minijinja::{Value, context};

use crate::GradedProject;

/// The first wrong moment of a game. For a project that uses the pen, the end of the first test that fails, or else of
/// the first one.
pub(super) fn values(graded: &GradedProject<'_>) -> Option<Value> {
    let GradedProject { spec, project, report, .. } = graded;
    let uses_pen = project.blocks().any(|block| matches!(block.opcode(), Some(Opcode::PenDown | Opcode::Stamp)));
    let frame = |result: &TestReport| {
        result.game_failure().filter(|failure| failure.has_started()).map(|failure| failure.frame)
    };
    let tests = spec
        .tests()
        .zip(report.tests())
        .filter(|(test, result)| frame(result).is_some() || uses_pen && result.deciding(test).1.run.is_some());
    let (test, result) = tests.min_by_key(|(_, result)| (result.verdict == Verdict::Pass, result.is_unreached()))?;
    let title = &result.deciding(test).0.title;
    let caption =
        frame(result).map_or_else(|| notices::picture_caption(title), |frame| notices::failure_caption(title, frame));
    Some(context! { png => Value::from_safe_string(BASE64_STANDARD.encode(graded.picture(test, result)?)), caption })
}
