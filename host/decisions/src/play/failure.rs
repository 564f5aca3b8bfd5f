//! Why a game's test did not pass.

use std::sync::Arc;

use crate::game::{Lasting, Place, Role, Step};
use crate::{Check, Operand};

/// Times are in frames.
#[derive(Clone, Debug)]
pub struct GameFailure {
    pub fault: Fault,
    /// How many frames had been played.
    pub frame: u64,
    /// The last thing that the test had done or waited for.
    pub occasion: Option<Occasion>,
    /// The frame since which no script had run.
    pub stopped_since: Option<u64>,
    /// The author's own sentence.
    pub message: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Occasion {
    pub step: Arc<Step>,
    pub frame: u64,
    /// For an `until`, the result that ended it.
    pub check: Option<Check>,
}

#[derive(Clone, Debug)]
pub enum Fault {
    MissingRole(Role),
    MissingVariable(Role, String),
    MissingCostume(Role, String),
    MissingBackdrop(String),
    /// The colour is nowhere on the stage.
    MissingPlace(Place),
    /// The situation that the later steps are about never arose.
    NotReached {
        condition: Operand,
        within: u64,
    },
    Unmet {
        condition: Operand,
        within: u64,
        /// Of all frames, the one that tells most.
        check: Check,
        /// Whether a number kept changing, and this is the nearest that it came.
        is_nearest: bool,
    },
    /// An `always` or a `never`.
    RuleBroken {
        condition: Operand,
        wanted: bool,
        check: Check,
        /// What the rule's own step was waiting for.
        until: Option<Operand>,
    },
    /// The condition held for that many frames, and perhaps goes on.
    WrongDuration {
        condition: Operand,
        lasting: Lasting,
        frames: u64,
        goes_on: bool,
    },
    /// The condition was not met for that long.
    TooRare {
        condition: Operand,
        gap: u64,
    },
}

impl GameFailure {
    pub(super) fn before_start(fault: Fault) -> Self {
        Self { fault, frame: 0, occasion: None, stopped_since: None, message: None }
    }

    /// Whether the test never got to what it is about. That is no pass, but no wrong result either.
    pub fn is_unreached(&self) -> bool {
        matches!(self.fault, Fault::NotReached { .. })
    }

    /// Whether any of the game was played.
    pub fn has_started(&self) -> bool {
        !matches!(self.fault, Fault::MissingRole(_) | Fault::MissingVariable(..))
    }
}

impl Fault {
    /// The comparisons that went wrong.
    pub fn check(&self) -> Option<&Check> {
        if let Self::Unmet { check, .. } | Self::RuleBroken { check, .. } = self { Some(check) } else { None }
    }

    /// The condition that it is about.
    pub fn condition(&self) -> Option<&Operand> {
        match self {
            Self::NotReached { condition, .. }
            | Self::Unmet { condition, .. }
            | Self::RuleBroken { condition, .. }
            | Self::WrongDuration { condition, .. }
            | Self::TooRare { condition, .. } => Some(condition),
            Self::MissingRole(_)
            | Self::MissingVariable(..)
            | Self::MissingCostume(..)
            | Self::MissingBackdrop(_)
            | Self::MissingPlace(_) => None,
        }
    }

    /// For programs.
    pub fn name(&self) -> &'static str {
        match self {
            Self::MissingRole(_)
            | Self::MissingVariable(..)
            | Self::MissingCostume(..)
            | Self::MissingBackdrop(_)
            | Self::MissingPlace(_) => "missing",
            Self::NotReached { .. } => "not-reached",
            Self::Unmet { .. } => "expect",
            Self::RuleBroken { wanted: true, .. } => "always",
            Self::RuleBroken { wanted: false, .. } => "never",
            Self::WrongDuration { .. } => "lasting",
            Self::TooRare { .. } => "every",
        }
    }
}
