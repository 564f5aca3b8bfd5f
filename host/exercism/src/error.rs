//! Why an exercise's folder did not yield a file.

use std::io;

/// Each message is meant for `results.json`, so it names files only by their place in the exercise.
#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("The folder with the solution cannot be opened: {0}.")]
    Folder(io::Error),
    #[error("The file {name:?} cannot be read: {cause}.")]
    Unreadable { name: String, cause: io::Error },
    #[error("This exercise is set up wrongly, which is not your fault. In {file}: {problem}")]
    Config { file: &'static str, problem: String },
    #[error("This exercise is set up wrongly, which is not your fault. Its tests, {0:?}, are missing.")]
    NoSpec(String),
    #[error(
        "This exercise is set up wrongly, which is not your fault. \
         Its .meta/config.json names no tests under files.test."
    )]
    NoSpecListed,
    #[error("The plugin {0:?} is not loaded: only .meta/config.json can name one, and it must be a file in .meta/.")]
    ForbiddenPlugin(String),
    #[error(
        "No Scratch project was found. Submit one file whose name ends in .sb3 or .scratchblocks.\n\n\
         Exercism drops files with spaces or brackets in their names, such as \"Scratch Project.sb3\" or \
         \"leap (1).sb3\". If yours has a name like that, rename it to \"solution.sb3\" and submit it again."
    )]
    NoSubmission,
    #[error("There are several projects here: {}. Submit only the one that should be tested.", listed(.0))]
    SeveralSubmissions(Vec<String>),
}

impl LookupError {
    pub(crate) fn unreadable(name: &str, cause: io::Error) -> Self {
        Self::Unreadable { name: name.to_owned(), cause }
    }

    /// For whoever keeps the exercise, who needs no comforting.
    pub fn for_maintainer(&self) -> String {
        match self {
            Self::Folder(cause) => format!("the folder cannot be opened: {cause}"),
            Self::Config { file, problem } => format!("in {file}: {problem}"),
            Self::NoSpec(name) => format!("the spec {name:?} is missing"),
            Self::NoSpecListed => "its config names no spec under files.test".to_owned(),
            other => other.to_string(),
        }
    }
}

fn listed(names: &[String]) -> String {
    first_few(names.iter().map(|name| format!("{name:?}")), ", ")
}

/// Joins as many entries as a person will read, and counts the rest.
pub(crate) fn first_few(entries: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    const SHOWN: usize = 20;
    let rest = entries.len().saturating_sub(SHOWN);
    let shown: Vec<_> = entries.take(SHOWN).chain((rest > 0).then(|| format!("and {rest} more"))).collect();
    shown.join(separator)
}
