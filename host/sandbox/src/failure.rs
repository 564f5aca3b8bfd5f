//! Why a plugin gave no output.

use greenflag_project::one_line;

/// Each message continues a sentence that starts with the plugin's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    #[error("is not a valid WebAssembly module: {0}")]
    Invalid(String),
    #[error("is over the limit `{name}`: it needs at least {needed}, and may have {limit}")]
    OverLimit { name: &'static str, needed: u64, limit: u64 },
    #[error("imports `{name}`, but a plugin has no files, network, clock or randomness. {advice}")]
    ForeignImport { name: String, advice: &'static str },
    #[error("imports `{0}`, which this greenflag lacks. It may have been built with a newer SDK")]
    NewerImport(String),
    #[error(
        "does not export `{0}`. In Rust, it needs `greenflag_sdk::export!` and `crate-type = [\"cdylib\"]`, \
         and an SDK no newer than this greenflag"
    )]
    MissingExport(&'static str),
    #[error("used up its {0} units of `fuel`. Look for a loop that never ends")]
    OutOfFuel(u64),
    #[error("was still being compiled when its time was up (`milliseconds`)")]
    SlowToCompile,
    #[error("was still running when its time was up (`milliseconds`)")]
    OutOfTime,

    #[error("was stopped: {0}")]
    Stopped(String),
    #[error("used up its {0} `stack_bytes`. Look for recursion that never ends")]
    StackOverflow(u64),
    #[error("reached outside its memory. Look for deep recursion, or very large local variables")]
    OutOfBounds,
    /// In the plugin's own words. The SDK's give a panic's file, line and message.
    #[error("failed: {0}")]
    GaveUp(String),
    #[error("crashed: {0}")]
    Crashed(String),
    #[error("called `{0}` more than once")]
    RepeatedCall(&'static str),
    #[error("gave `{0}` an address outside its memory")]
    WildPointer(&'static str),
    #[error("ended without calling `write_output`")]
    NoOutput,
    #[error("returned output that cannot be read: {0}")]
    Rubbish(String),
    /// No fault of the plugin's.
    #[error("could not be run: {0}")]
    Host(String),
}

impl Failure {
    pub(crate) fn check(name: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed > limit { Err(Self::OverLimit { name, needed, limit }) } else { Ok(()) }
    }

    pub(crate) fn host(error: impl std::fmt::Display) -> Self {
        Self::Host(format!("{error:#}"))
    }
}

/// A plugin's own words, made fit for one line of a log.
pub fn log_line(text: &str) -> String {
    const LETTERS: usize = 500;
    one_line(text, LETTERS)
}
