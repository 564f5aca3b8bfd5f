//! The files of an exercise, made from a [`Suite`].

mod config;
mod instructions;
mod spec;
mod stub;

use crate::Suite;

pub use config::ScaffoldError;

/// What is already in an exercise's folder and must not be lost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scaffold<'a> {
    /// The text of [`Self::CONFIG`].
    pub config: Option<&'a str>,
    /// The text of [`Self::INSTRUCTIONS`].
    pub instructions: Option<&'a str>,
    /// What the block says that the learner should replace.
    pub stub_text: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScaffoldFile {
    /// From the exercise's folder, and inside it.
    pub path: String,
    pub text: String,
    pub owner: Owner,
}

/// Who keeps a file up to date once it exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Generator,
    Maintainer,
}

impl Scaffold<'_> {
    pub const CONFIG: &'static str = crate::exercise::TRACK_CONFIG;
    pub const INSTRUCTIONS: &'static str = ".docs/instructions.append.md";
    pub const TESTS_TOML: &'static str = ".meta/tests.toml";

    pub fn files(&self, slug: &str, suite: &Suite) -> Result<Vec<ScaffoldFile>, ScaffoldError> {
        let config = config::complete(slug, self.config)?;
        let stub = stub::write(suite, self.stub_text);
        let file = |path: &str, text, owner| ScaffoldFile { path: path.to_owned(), text, owner };
        Ok(vec![
            file(&config.spec, spec::write(slug, suite), Owner::Generator),
            file(&config.stub, stub.clone(), Owner::Maintainer),
            file(&config.example, stub, Owner::Maintainer),
            file(Self::INSTRUCTIONS, instructions::write(suite, self.instructions), Owner::Generator),
            file(Self::CONFIG, config.text, Owner::Generator),
        ])
    }
}
