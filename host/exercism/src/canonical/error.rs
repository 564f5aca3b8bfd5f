//! Why canonical data gave no exercise.

use std::fmt;

use super::LeftOut;
use super::cases::Case;
use crate::error::first_few;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DataError {
    #[error("it is not canonical data: {0}")]
    Malformed(String),
    #[error(".meta/tests.toml is not valid: {0}")]
    TestsToml(String),
    #[error("in {file}: {0}", file = crate::Scaffold::ADDITIONAL_CASES)]
    Additional(String),
    #[error("it has more than {0} cases")]
    TooManyCases(usize),
    #[error("{}", no_cases(.0.as_ref()))]
    NoCases(Option<LeftOut>),
    #[error(
        "some cases do not fit Scratch:\n  {}\nTo go on without a case, give its UUID `include = false` in .meta/tests.toml.",
        first_few(.0.iter().map(Misfit::to_string), "\n  ")
    )]
    Misfits(Vec<Misfit>),
}

/// A case whose data the convention cannot carry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Misfit {
    pub title: String,
    pub uuid: Option<String>,
    pub reason: String,
}

impl Misfit {
    pub(super) fn new(case: &Case, reason: String) -> Self {
        Self { title: case.title.clone(), uuid: case.uuid.clone(), reason }
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let uuid = self.uuid.as_ref().map(|uuid| format!(" ({uuid})")).unwrap_or_default();
        write!(out, "{:?}{uuid}: {}", self.title, self.reason)
    }
}

fn no_cases(first: Option<&LeftOut>) -> String {
    first.map_or("it has no cases".to_owned(), |LeftOut { title, reason }| {
        format!("every case is left out, such as {title:?}: {reason}")
    })
}
