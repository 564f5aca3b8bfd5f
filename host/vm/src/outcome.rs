//! Everything that a run leaves behind.

use std::collections::BTreeMap;

use greenflag_project::{BlockId, Scalar};
use greenflag_stage::{PenLine, SayingKind};

use crate::DataName;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    pub end: End,
    pub frames: u64,
    /// A run that ends by itself does so under any limit of at least this many steps.
    pub steps: u64,
    /// Those of them that were for decoding pictures. Every run counts them, but later runs of a program do not redo that work.
    pub decoding_steps: u64,
    /// Every `say` and `think`, empty ones too.
    pub sayings: Vec<Saying>,
    /// Each question when it comes up, the unanswered one included.
    pub questions: Vec<String>,
    /// The first `ask` that got no answer, in a run that allows an extra question.
    pub extra_question: Option<BlockId>,
    /// What each `pick random` returned, but for those that are decoration.
    pub randoms: Vec<f64>,
    /// After [`Cut::Memory`], only its first megabyte of values.
    pub state: State,
    /// One for each of [`crate::Setup::snapshots`]. Frames after the end get the final state.
    pub snapshots: Vec<State>,
    /// What the run needed but the project lacks.
    pub missing: Vec<Missing>,
    /// Only from [`crate::Program::instrumented`].
    pub evidence: Option<Evidence>,
    /// The final stage as a PNG file, if the setup asks for it.
    pub picture: Option<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    /// No script is left, and no event is still to come.
    Finished,
    /// Scripts are left, but they cannot change what the test reads.
    Settled { stuck: Option<Stuck> },
    /// That was the last of [`crate::Setup::frames`].
    Frames,
    /// With the block at fault: the `ask` or `pick random`, or the loop, wait or call that didn't end.
    CutShort { cut: Cut, block: Option<BlockId> },
}

impl End {
    pub fn cut(&self) -> Option<Cut> {
        if let Self::CutShort { cut, .. } = self { Some(*cut) } else { None }
    }
}

/// A loop or wait that never ends, and so keeps its script from blocks that could change what the test reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stuck {
    pub block: BlockId,
    /// Whether only the loop itself could have ended it. Otherwise it may wait for the player or for another script.
    pub is_a_mistake: bool,
}

/// Why a run was cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    NeedsAnswer,
    ForbiddenRandom,
    /// A loop that cannot end keeps changing what the test reads.
    Endless,
    Steps,
    Frames,
    Memory,
    /// By [`crate::Host::interrupt`].
    Interrupted,
    /// The result may depend on a costume that the project's guard refuses. The run went on with the placeholder.
    Costume,
}

impl Cut {
    /// Whether the host stopped the run for its own sake, which says nothing about the project's scripts.
    pub fn is_enforced(self) -> bool {
        matches!(self, Self::Interrupted | Self::Costume)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Saying {
    pub kind: SayingKind,
    /// The whole value.
    pub text: String,
    /// As the bubble shows it, where that differs: two decimals, and 330 letters at most.
    pub shortened: Option<String>,
}

impl Saying {
    /// Whether it is a `say` that shows a bubble.
    pub fn counts_as_said(&self) -> bool {
        self.kind == SayingKind::Say && !self.text.is_empty()
    }

    pub fn bubble(&self) -> &str {
        self.shortened.as_ref().unwrap_or(&self.text)
    }
}

/// The stage at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    /// The stage, then the original sprites in file order.
    pub targets: Vec<TargetState>,
    /// Oldest first, without their variables and lists.
    pub clones: Vec<TargetState>,
    /// What the pen has drawn since the last `erase all`, without dots.
    pub pen_lines: Vec<PenLine>,
    /// How many of [`Outcome::sayings`] had been said.
    pub sayings: usize,
    /// Whether the project's reply is nothing: it has said nothing since its last answer, or an empty text last.
    /// A typed blank that only takes a bubble down does not count.
    pub is_silent: bool,
    /// For each name that several targets use, the index of the one whose value is the result.
    pub shared_names: BTreeMap<DataName, usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TargetState {
    pub name: String,
    pub variables: Vec<(String, Scalar)>,
    pub lists: Vec<(String, Vec<Scalar>)>,
    pub x: f64,
    pub y: f64,
    pub direction: f64,
    pub size: f64,
    pub visible: bool,
    pub costume: String,
    /// From 1.
    pub costume_number: usize,
    /// The stage's is 0.
    pub layer: usize,
    /// The text of its speech bubble, or nothing.
    pub bubble: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Missing {
    Variable(String),
    List(String),
    Sprite(String),
    Costume {
        sprite: String,
        costume: String,
    },
    /// A script that writes this one of [`crate::Setup::results`].
    Writer(DataName),
    /// This sprite was hidden when it was to be clicked.
    VisibleSprite(String),
    /// The picture of a costume that the result may depend on. The placeholder stood in for it.
    Picture {
        sprite: String,
        costume: String,
    },
}

/// What an instrumented run noticed. It is complete only if the run was not cut short by its own budget.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Evidence {
    /// How often each block ran, by [`BlockId::index`]. A hat counts its starts, a `define` its calls.
    pub runs: Vec<u64>,
    /// How many frames ended while a script was in this loop or wait, by [`BlockId::index`].
    pub frames_waited: Vec<u64>,
    /// The first of each kind at each block, in the order in which they happened.
    pub incidents: Vec<Incident>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Incident {
    pub block: BlockId,
    pub kind: IncidentKind,
}

/// Texts in here are cut to a few dozen letters.
#[derive(Clone, Debug, PartialEq)]
pub enum IncidentKind {
    ListPosition {
        position: String,
        length: usize,
    },
    LetterPosition {
        position: String,
        length: usize,
    },
    TextAsNumber {
        text: String,
    },
    DivisionByZero,
    /// A block that greenflag doesn't know was reached, and skipped.
    Unsupported,
}
