//! Bounds on a spec, on the runs it asks for, and on the work of judging them.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Bounds on one spec and its evaluation against one project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps that every run gets, whatever the others use.
    pub allowance_steps: u64,
    /// Steps that the longer runs share. Each, in spec order, may take at least half of what remains.
    pub pool_steps: u64,
    /// The most steps for any one run.
    pub run_steps: u64,
    /// Virtual time of one run, at 30 frames a second.
    pub frames: u64,
    /// Logical bytes that one run may hold. Runs on further cores share as much again.
    pub memory_bytes: u64,
    /// Runs of one project at a time. Each also needs a stack, and room to draw costumes.
    pub workers: usize,

    /// A spec or events file.
    pub file_bytes: usize,
    /// Numbers, texts, lists and objects in that file.
    pub json_values: usize,
    /// What its objects take once they are read. A test needs most of a kilobyte, even if it is written as `{}`.
    pub document_bytes: usize,
    /// Entries of `nodes`, and as many checks in all of `expect`.
    pub nodes: usize,
    /// Nodes inside one another. Code may recurse over a criterion because of this bound.
    pub depth: usize,
    /// Tests, with their alternatives.
    pub tests: usize,
    /// Hooks of all levels together.
    pub hooks: usize,
    /// Snapshots of one test.
    pub snapshots: usize,
    /// Keys of one `set-flag`.
    pub flag_keys: usize,

    /// Work of one criterion or action: about one unit for a byte read, and eight for a byte made.
    pub criterion_work: usize,
    /// A regular expression as it is written. Compiling one cannot be interrupted.
    pub pattern_bytes: usize,
    /// A compiled regular expression.
    pub regex_bytes: usize,
    /// Pen lines that a spec can look at one by one. All are counted and measured.
    pub pen_lines: usize,
    /// One message, explanation or compared value in the report. Longer ones are shortened.
    pub text_bytes: usize,
    /// Flags and messages, shared evenly among the tests. The report keeps as much again of the runs' data.
    pub report_bytes: usize,

    /// Network requests for one project.
    pub requests: usize,
    /// One request, from the name look-up to the last byte.
    pub request_time: Duration,
    /// The body of a request or of a reply.
    pub body_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        let run = greenflag_vm::Limits::default();
        Self {
            allowance_steps: 2_000_000,
            pool_steps: 10_000_000_000,
            run_steps: u64::MAX,
            frames: run.frames,
            memory_bytes: run.memory_bytes,
            workers: 4,
            file_bytes: 8 << 20,
            json_values: 1_000_000,
            document_bytes: 96 << 20,
            nodes: 200_000,
            depth: 256,
            tests: 10_000,
            hooks: 50_000,
            snapshots: 32,
            flag_keys: 32,
            criterion_work: 256 << 20,
            pattern_bytes: 4 << 10,
            regex_bytes: 4 << 20,
            pen_lines: 2_000,
            text_bytes: 4_000,
            report_bytes: 32 << 20,
            requests: 100,
            request_time: Duration::from_secs(3),
            body_bytes: 1 << 20,
        }
    }
}

/// Changes to the limits on runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Limits", deny_unknown_fields)]
pub struct LimitChanges {
    /// The most steps for one run. A step is about one block.
    pub steps: Option<u64>,
    /// The steps that all long runs share. Not on a single test.
    pub total_steps: Option<u64>,
    /// The most frames for one run, at 30 a second. A run that needs more is an error.
    pub frames: Option<u64>,
    /// The most bytes that one run may hold. This can only lower the host's limit.
    pub memory_bytes: Option<u64>,
}

impl Limits {
    /// These limits as an exercise, a spec or a test changes them.
    pub fn with(self, changes: &LimitChanges) -> Self {
        // A run is sure of only half of the pool, so asking for more steps has to deepen it.
        let pool_for_steps = changes.steps.unwrap_or(0).saturating_mul(2);
        Self {
            run_steps: changes.steps.unwrap_or(self.run_steps),
            pool_steps: changes.total_steps.unwrap_or(self.pool_steps.max(pool_for_steps)),
            frames: changes.frames.unwrap_or(self.frames),
            memory_bytes: changes.memory_bytes.unwrap_or(u64::MAX).min(self.memory_bytes),
            ..self
        }
    }
}
