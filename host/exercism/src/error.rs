//! Why an exercise's folder did not yield a file.

use std::io;

/// Each message is for whoever keeps the exercise. It names files only by their place in the exercise, since a learner
/// may be shown it too.
#[derive(Debug, thiserror::Error)]
pub enum LookupError {
    #[error("the folder cannot be opened: {0}")]
    Folder(io::Error),
    #[error("the file {name:?} cannot be read: {cause}")]
    Unreadable { name: String, cause: io::Error },
    #[error("in {file}: {problem}")]
    Config { file: &'static str, problem: String },
    /// The folder of pictures and sounds, or the starter project, cannot be used.
    #[error("in {file}: {problem}")]
    Material { file: String, problem: String },
    #[error("the spec {0:?} is missing")]
    NoSpec(String),
    #[error("its config names no spec under files.test")]
    NoSpecListed,
    #[error("the plugin {0:?} is not loaded: only .meta/config.json can name one, and it must be a file in .meta/")]
    ForbiddenPlugin(String),
    #[error("it holds no Scratch project")]
    NoSubmission,
    #[error("it holds several projects: {}", listed(.0))]
    SeveralSubmissions(Vec<String>),
}

impl LookupError {
    pub(crate) fn unreadable(name: &str, cause: io::Error) -> Self {
        Self::Unreadable { name: name.to_owned(), cause }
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
