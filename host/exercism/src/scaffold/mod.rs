//! The files of an exercise, made from a [`Suite`] or as a sample to change.

pub(crate) mod config;
mod instructions;
mod sample;
mod spec;
mod stub;

pub use config::ScaffoldError;

use crate::{Suite, Upstream};

/// What an exercise is made from, and what is already in its folder and must not be lost.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scaffold<'a> {
    pub suite: Option<&'a Suite>,
    pub upstream: Option<&'a Upstream>,
    /// For a new exercise. An existing config says so itself.
    pub is_concept: bool,
    /// The text of [`Self::CONFIG`].
    pub config: Option<&'a str>,
    /// The text of [`Self::INSTRUCTIONS_APPEND`].
    pub instructions: Option<&'a str>,
    /// The text of [`Self::INTRODUCTION_APPEND`].
    pub introduction: Option<&'a str>,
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
    /// The maintainer, and it only makes sense beside a spec that is written at the same time.
    Sample,
}

impl Scaffold<'_> {
    pub const CONFIG: &'static str = crate::exercise::TRACK_CONFIG;
    pub const INSTRUCTIONS: &'static str = ".docs/instructions.md";
    pub const INSTRUCTIONS_APPEND: &'static str = ".docs/instructions.append.md";
    pub const INTRODUCTION: &'static str = ".docs/introduction.md";
    pub const INTRODUCTION_APPEND: &'static str = ".docs/introduction.append.md";
    pub const ADDITIONAL_CASES: &'static str = ".meta/additional-cases.json";
    pub const TESTS_TOML: &'static str = ".meta/tests.toml";

    /// The spec comes first.
    pub fn files(&self, slug: &str) -> Result<Vec<ScaffoldFile>, ScaffoldError> {
        let metadata = self.upstream.map(|upstream| upstream.metadata.clone()).unwrap_or_default();
        let config = config::complete(slug, self.config, self.is_concept, &metadata)?;
        let file = |path: &str, text, owner| ScaffoldFile { path: path.to_owned(), text, owner };
        let mut files = Vec::new();
        if let Some(suite) = self.suite {
            let stub = stub::write(suite, self.stub_text);
            files.push(file(&config.spec, spec::write(slug, suite), Owner::Generator));
            files.extend([&config.stub, &config.example].map(|path| file(path, stub.clone(), Owner::Maintainer)));
            files.extend(self.upstream.map(|_| file(Self::TESTS_TOML, suite.tests_toml().into(), Owner::Maintainer)));
        }
        if let Some(Upstream { instructions, introduction, .. }) = self.upstream {
            let pages = [(Self::INSTRUCTIONS, instructions), (Self::INTRODUCTION, introduction)];
            files.extend(
                pages.into_iter().filter_map(|(path, text)| Some(file(path, text.clone()?, Owner::Maintainer))),
            );
        }
        if self.suite.is_none() {
            let mut samples = sample::files(slug, &config, self.stub_text);
            samples.retain(|(path, _)| files.iter().all(|file| file.path != *path));
            files.splice(..0, samples.into_iter().map(|(path, text)| file(path, text, Owner::Sample)));
        }
        let ways_to_work = instructions::ways_to_work(slug, &config);
        // In a concept exercise's instructions, each heading would be a task.
        files.push(if config.is_concept {
            let text = instructions::write("Introduction", self.suite, &ways_to_work, self.introduction);
            file(Self::INTRODUCTION_APPEND, text, Owner::Generator)
        } else {
            let text = instructions::write("Instructions", self.suite, &ways_to_work, self.instructions);
            file(Self::INSTRUCTIONS_APPEND, text, Owner::Generator)
        });
        files.push(file(Self::CONFIG, config.text, Owner::Generator));
        Ok(files)
    }
}

/// `Two fer` for `two-fer`.
pub(crate) fn title(slug: &str) -> String {
    let (first, rest) = slug.split_at(slug.ceil_char_boundary(1));
    first.to_ascii_uppercase() + &rest.replace('-', " ")
}
