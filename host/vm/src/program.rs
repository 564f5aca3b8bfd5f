//! A compiled project.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use greenflag_project::{Placement, Project};
use greenflag_stage::CostumeStore;

use crate::analysis::Analysis;
use crate::bytecode::{Code, ListId, Slot};
use crate::machine::{self, DataByName};
use crate::native::NativeCode;
use crate::value::{Literal, Pool, heap};
use crate::{Host, Limits, Outcome, Setup, compile};

/// A project, compiled once to be run many times, from any number of threads.
pub struct Program {
    pub(crate) code: Code,
    pub(crate) start: StartState,
    /// The stage, then the sprites.
    pub(crate) sprites: Vec<Sprite>,
    pub(crate) sprites_by_name: ByName<usize>,
    pub(crate) triggers: BTreeMap<Trigger, TriggerId>,
    /// By lower-case name.
    pub(crate) messages: ByName<TriggerId>,
    pub(crate) costumes: std::sync::Arc<CostumeStore>,
    /// How many blocks evidence is kept for, if it is instrumented.
    pub(crate) observed_blocks: Option<usize>,
    pub(crate) engine: Engine,
    pub(crate) native: NativeCode,
    pub(crate) analysis: OnceLock<Analysis>,
    pub(crate) data_by_name: OnceLock<DataByName>,
}

/// What runs the bytecode. Every engine gives the same [`Outcome`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Engine {
    /// The interpreter, and native code for what turns out to be hot.
    #[default]
    Auto,
    Interpreter,
    /// Native code from the first instruction.
    Native,
    /// Like `Auto`, but code counts as hot at once. With it, short programs test all that `Auto` does.
    Eager,
}

impl Program {
    pub fn new(project: &Project) -> Self {
        compile::compile(project, false)
    }

    /// A slower program, always interpreted, whose outcomes have [`crate::Evidence`].
    pub fn instrumented(project: &Project) -> Self {
        compile::compile(project, true).with_engine(Engine::Interpreter)
    }

    /// For a project that differs from this program's only in its scripts. The two decode each picture once between them.
    pub fn for_other_scripts(&self, project: &Project) -> Self {
        Self { costumes: self.costumes.clone(), engine: self.engine, ..Self::new(project) }
    }

    pub fn with_engine(mut self, engine: Engine) -> Self {
        self.engine = if self.observed_blocks.is_some() { Engine::Interpreter } else { engine };
        self
    }

    /// Clicks the green flag on a fresh copy of the project.
    pub fn run(&self, setup: &Setup, limits: &Limits, host: Host<'_>) -> Outcome {
        let outcome = machine::run(self, setup, *limits, host);
        heap::empty_free_lists();
        outcome
    }

    /// Most runs never need it, so it is made on demand.
    pub(crate) fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::of(self))
    }
}

/// Keyed by UTF-16 units, as texts at run time are.
pub(crate) type ByName<T> = BTreeMap<Vec<u16>, T>;

#[derive(Default)]
pub(crate) struct StartState {
    pub(crate) slots: Vec<Literal>,
    pub(crate) lists: Vec<Vec<Literal>>,
    pub(crate) tempo: f64,
    /// Owns the texts of all the program's literals.
    pub(crate) pool: Pool,
}

/// What the stage, or a sprite and its clones, have in common.
pub(crate) struct Sprite {
    pub(crate) name: String,
    pub(crate) placement: Placement,
    pub(crate) costume: usize,
    pub(crate) volume: f64,
    pub(crate) costume_names: Vec<Literal>,
    pub(crate) costumes_by_name: ByName<usize>,
    /// In milliseconds.
    pub(crate) sound_lengths: Vec<f64>,
    pub(crate) sounds_by_name: ByName<usize>,
    /// The slots that each clone has its own values for.
    pub(crate) locals: Vec<Slot>,
    /// Each with its index in `locals`.
    pub(crate) variables: Vec<Datum<usize>>,
    pub(crate) variables_by_name: ByName<usize>,
    pub(crate) lists: Vec<Datum<ListId>>,
    /// The routines that events start, sorted by trigger and otherwise in Scratch's order.
    pub(crate) scripts: Vec<(TriggerId, u32)>,
}

/// A variable or a list.
pub(crate) struct Datum<T> {
    pub(crate) name: String,
    pub(crate) place: T,
    /// For one that the file doesn't declare: the index in `locals` of whether a block has created it yet.
    pub(crate) created: Option<usize>,
}

/// What starts a script. Names are in capitals.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Trigger {
    Flag,
    SpriteClick,
    StageClick,
    Clone,
    Touching,
    GreaterThan,
    Key(String),
    Backdrop(String),
    Message(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct TriggerId {
    pub(crate) number: u32,
    /// Whether it restarts a running script. If not, it is ignored while the script runs.
    pub(crate) restarts: bool,
}

impl Trigger {
    pub(crate) fn restarts(&self) -> bool {
        !matches!(self, Self::Clone | Self::Touching | Self::GreaterThan | Self::Key(_))
    }
}
