//! What came of a spec. A report is bounded in size, whatever the project did.

mod json;

use std::sync::Arc;

use greenflag_project::BlockId;
use greenflag_vm::{Cut, DataName, End, Missing};
use serde::{Deserialize, Serialize};

use crate::{Failure, GameFailure, MainTest, Mapping, Operand, Order, Playthrough, Severity, Test, Value};

/// Its categories and tests are in the spec's order, one for each.
#[derive(Clone, Debug)]
pub struct Report {
    pub title: String,
    pub description: Option<String>,
    /// `Pass` if every test passed, else `Fail`.
    pub verdict: Verdict,
    pub categories: Vec<CategoryReport>,
    /// Only those filed with the spec itself; see [`Report::all_messages`].
    pub messages: Vec<Message>,
    pub hooks: Vec<HookRun>,
    pub flags: Arc<Mapping>,
}

#[derive(Clone, Debug)]
pub struct CategoryReport {
    pub title: String,
    pub tests: Vec<TestReport>,
    pub messages: Vec<Message>,
    pub hooks: Vec<HookRun>,
}

#[derive(Clone, Debug)]
pub struct TestReport {
    pub verdict: Verdict,
    pub main: Attempt,
    /// Those that were tried.
    pub alternatives: Vec<Attempt>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    Pass,
    Fail,
    /// The run was cut short, or the criterion could not be evaluated.
    Error,
}

/// A main test by itself, or one alternative.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub title: String,
    pub status: Status,
    /// Absent if a hook ended the attempt before its run, or time ran out.
    pub run: Option<RunRecord>,
    pub hooks: Vec<HookRun>,
    pub messages: Vec<Message>,
}

#[derive(Clone, Debug)]
pub enum Status {
    Checked(Check),
    /// By `end-this-test`.
    Ended(Ending),
    /// An `expect` looked for a saying, and there was none.
    NothingSaid(Arc<Failure>),
    /// An `expect` held only because this variable or list starts that way: no script writes it.
    NeverWritten(DataName),
    /// The steps of a game did not come to their end.
    Game(Arc<GameFailure>),
    /// The criterion raised an error.
    Failed(Arc<Failure>),
    CutShort {
        cut: Cut,
        block: Option<BlockId>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub passed: bool,
    pub explanation: Arc<str>,
}

/// A criterion's result.
#[derive(Clone, Debug)]
pub struct Check {
    pub op: &'static str,
    pub fulfilled: bool,
    /// The spec's own words on why it is not fulfilled.
    pub explanation: Option<Arc<str>>,
    /// The first few comparisons that decided it. For the opposite result, one of them would have to turn.
    pub findings: Vec<Arc<Finding>>,
}

/// The result of a criterion that looks at values.
#[derive(Clone, Debug)]
pub struct Finding {
    pub criterion: Operand,
    pub holds: bool,
    /// Its operands' values in order, shortened. `contain-wgap` has the text and then the first part not found;
    /// `error-said` and `no-error-said` have the last thing said.
    pub values: Vec<Value>,
    pub difference: Option<Difference>,
}

impl Finding {
    /// The operands that it is mainly about.
    pub fn compared(&self) -> impl Iterator<Item = &Operand> {
        const MOST_OPERANDS: usize = 3;
        self.criterion.operands().take(MOST_OPERANDS)
    }
}

/// The first way in which a list differs from the wanted one.
#[derive(Clone, Debug)]
pub struct Difference {
    /// From 1. Absent if the order doesn't matter.
    pub position: Option<usize>,
    /// The item that should not be there.
    pub found: Option<Value>,
    /// The item that is missing.
    pub wanted: Option<Value>,
    pub found_length: usize,
    pub wanted_length: usize,
}

/// What is kept of a run. Its texts are shortened.
#[derive(Clone, Debug)]
pub struct RunRecord {
    pub end: End,
    pub steps: u64,
    /// See [`greenflag_vm::Outcome::decoding_steps`].
    pub decoding_steps: u64,
    pub frames: u64,
    /// For a game, the run that the result comes from. Then `steps` counts those of all its runs.
    pub playthrough: Option<Playthrough>,
    /// What the run needed but the project lacks.
    pub missing: Vec<Missing>,
    /// The first `ask` for which no answer was left.
    pub extra_question: Option<BlockId>,
    /// The last `say` that was not empty.
    pub last_said: Option<String>,
    /// The first things thought, a line for each.
    pub thoughts: String,
    /// How many were asked.
    pub questions: usize,
    pub last_question: Option<String>,
    /// How many were picked.
    pub randoms: usize,
    /// A mapping of `input`, `output`, `randoms`, `lists` and `variables`, with `…` for what is left out.
    pub data: Value,
}

#[derive(Clone, Debug)]
pub struct HookRun {
    pub order: Order,
    pub result: HookResult,
}

#[derive(Clone, Debug)]
pub enum HookResult {
    Checked { op: &'static str, fulfilled: bool, explanation: Option<Arc<str>> },
    CriterionFailed(Arc<Failure>),
    ActionFailed(Arc<Failure>),
}

/// From `send-msg`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub severity: Severity,
    pub text: String,
}

impl Report {
    /// The main tests of all categories, in order.
    pub fn tests(&self) -> impl Iterator<Item = &TestReport> {
        self.categories.iter().flat_map(|category| &category.tests)
    }

    /// The messages of the spec, then those of each category and its tests.
    pub fn all_messages(&self) -> impl Iterator<Item = &Message> {
        let below = (self.categories.iter())
            .flat_map(|category| category.messages.iter().chain(category.tests.iter().flat_map(TestReport::messages)));
        self.messages.iter().chain(below)
    }
}

impl TestReport {
    /// The main attempt, then the alternatives that were tried.
    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> {
        std::iter::once(&self.main).chain(&self.alternatives)
    }

    /// The attempt that its verdict comes from, with that attempt's part of `test`.
    pub fn deciding<'a>(&'a self, test: &'a MainTest) -> (&'a Test, &'a Attempt) {
        let has_passed = |attempt: &Attempt| self.verdict == Verdict::Pass && attempt.status.verdict() == Verdict::Pass;
        test.attempts()
            .zip(self.attempts())
            .find(|(_, attempt)| has_passed(attempt))
            .unwrap_or((&test.main, &self.main))
    }

    /// Why it has no verdict that counts, if the host stopped it.
    pub fn enforced_cut(&self) -> Option<Cut> {
        self.attempts().find_map(|attempt| attempt.status.enforced_cut()).filter(|_| self.verdict == Verdict::Error)
    }

    /// What went wrong in its game, if it did not pass.
    pub fn game_failure(&self) -> Option<&GameFailure> {
        match &self.main.status {
            Status::Game(failure) if self.verdict == Verdict::Fail => Some(failure),
            _ => None,
        }
    }

    /// Whether it failed only because its situation never arose.
    pub fn is_unreached(&self) -> bool {
        self.game_failure().is_some_and(GameFailure::is_unreached)
    }

    pub fn messages(&self) -> impl Iterator<Item = &Message> {
        self.attempts().flat_map(|attempt| &attempt.messages)
    }
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Error => "error",
        }
    }
}

impl Status {
    pub(crate) fn enforced_cut(&self) -> Option<Cut> {
        if let Self::CutShort { cut, .. } = *self
            && cut.is_enforced()
        {
            Some(cut)
        } else {
            None
        }
    }
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Checked(Check { fulfilled: true, .. }) | Self::Ended(Ending { passed: true, .. }) => Verdict::Pass,
            Self::Checked(_) | Self::Ended(_) | Self::NothingSaid(_) | Self::NeverWritten(_) | Self::Game(_) => {
                Verdict::Fail
            }
            Self::Failed(_) | Self::CutShort { .. } => Verdict::Error,
        }
    }
}
