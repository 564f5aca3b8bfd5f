//! What a report shows for one test.

use anstyle::Style;
use greenflag_decisions::Verdict;
use greenflag_feedback::TestFeedback;
use serde::{Deserialize, Serialize};

use super::styles::{BAD, GOOD, WARNING};

/// The sign of a test that has no mark.
pub(super) const NOT_TESTED_SIGN: &str = "–";

/// A verdict, with a situation that never arose told apart from a wrong result.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Mark {
    Pass,
    Fail,
    NotReached,
    Error,
}

impl Mark {
    pub(super) fn new(verdict: Verdict, is_unreached: bool) -> Self {
        match verdict {
            Verdict::Pass => Self::Pass,
            Verdict::Fail if is_unreached => Self::NotReached,
            Verdict::Fail => Self::Fail,
            Verdict::Error => Self::Error,
        }
    }

    pub(super) fn of(test: &TestFeedback) -> Self {
        Self::new(test.verdict, test.is_unreached)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::NotReached => "not-reached",
            Self::Error => "error",
        }
    }

    /// Signs differ in shape, so that colour is never needed.
    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::Pass => "✓",
            Self::Fail => "✗",
            Self::NotReached => "?",
            Self::Error => "!",
        }
    }

    pub(super) fn style(self) -> Style {
        match self {
            Self::Pass => GOOD,
            Self::Fail => BAD,
            Self::NotReached | Self::Error => WARNING,
        }
    }
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        Self::new(verdict, false)
    }
}
