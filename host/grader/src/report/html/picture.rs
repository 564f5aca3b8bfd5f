//! The stage at the end of a test.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenflag_decisions::{Spellings, Verdict};
use greenflag_project::Opcode;
use greenflag_vm::{Host, Limits, Setup};
use minijinja::{Value, context};

use crate::GradedProject;

/// For a project that uses the pen: of the first test that fails, or else of the first one.
pub(super) fn values(graded: &GradedProject<'_>) -> Option<Value> {
    let GradedProject { spec, project, report, program, options, .. } = graded;
    project.blocks().find(|block| matches!(block.opcode(), Some(Opcode::PenDown | Opcode::Stamp)))?;

    let runs = spec.tests().zip(report.tests()).filter_map(|(test, result)| {
        let (test, attempt) = result.deciding(test);
        Some((result.verdict, test, attempt.run.as_ref()?))
    });
    let (_, test, run) = runs.min_by_key(|(verdict, ..)| *verdict == Verdict::Pass)?;
    let own = options.limits.with(&spec.limits).with(&test.limits);
    // An endless run is not worth repeating in full, and any other ends by itself within the steps that it took.
    let is_endless = matches!(run.end, greenflag_vm::End::CutShort { cut: greenflag_vm::Cut::Steps, .. });
    let steps = if is_endless { run.steps.min(greenflag_feedback::Limits::default().pool_steps) } else { run.steps };
    let run_limits = Limits { steps, frames: own.frames.max(run.frames), ..Limits::default() };
    let setup = Setup { picture: true, ..test.setup_for(&Spellings::of(project), options.today_for(project)) };
    let png = program.run(&setup, &run_limits, Host { interrupt: options.interrupt, player: None }).picture?;
    Some(
        context! { png => Value::from_safe_string(BASE64_STANDARD.encode(png)), caption => greenflag_feedback::notices::picture_caption(&test.title) },
    )
}
