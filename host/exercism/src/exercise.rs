//! An exercise's folder, and which of its files can be trusted.
//!
//! A learner can submit any file outside `.meta/`, `files.test` and `files.editor`.

use std::path::Path;

use greenflag_project::digest;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::input::InputFolder;
use crate::{Config, Limits, LookupError, Submission, submission};

pub(crate) const TRACK_CONFIG: &str = ".meta/config.json";
const DOWNLOADED_CONFIG: &str = ".exercism/config.json";
pub(crate) const DEFAULT_SPEC: &str = "spec.json";

/// The input folder of `test` and `analyze`: an exercise, with a learner's files among its own.
#[derive(Debug)]
pub struct Exercise {
    folder: InputFolder,
    config: Config,
    origin: Origin,
}

/// Whose word the config is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Origin {
    Track,
    /// From a learner's download, or empty because there is none.
    Learner,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpecFile {
    /// Its path from the exercise's folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Exercise {
    /// Opens the folder and reads its config.
    pub fn open(path: &Path, limits: &Limits) -> Result<Self, LookupError> {
        let folder = InputFolder::open(path).map_err(LookupError::Folder)?;
        for origin in [Origin::Track, Origin::Learner] {
            let file = origin.config_file();
            let bytes = folder.read(file, limits.config_bytes);
            if let Some(bytes) = bytes.map_err(|cause| LookupError::unreadable(file, cause))? {
                let config = Config::parse(&bytes).map_err(|problem| LookupError::Config { file, problem })?;
                return Ok(Self { folder, config, origin });
            }
        }
        Ok(Self { folder, config: Config::default(), origin: Origin::Learner })
    }

    /// Tells the solution in a folder from every other, without loading it.
    pub fn digest_of_solution(path: &Path, limits: &Limits) -> String {
        let folder = InputFolder::open(path);
        folder.map_or_else(|_| digest(&[]), |it| submission::digest_of_candidates(&it, limits.submitted_file_bytes))
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Whether the config is the track's own. No other may name plugins.
    pub fn is_from_track(&self) -> bool {
        self.origin == Origin::Track
    }

    /// The config's `custom.<key>`, if it is there.
    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, LookupError> {
        let value = self.config.custom.as_ref().and_then(|custom| custom.get(key)).filter(|value| !value.is_null());
        value.map(serde_path_to_error::deserialize).transpose().map_err(|error| {
            let inside =
                if error.path().iter().next().is_some() { format!(".{}", error.path()) } else { String::new() };
            let problem = format!("custom.{key}{inside}: {}", error.inner());
            LookupError::Config { file: self.origin.config_file(), problem }
        })
    }

    /// What a spec sees as its `my` parameters: all of `custom`, with the entries of `custom.params` laid over it.
    pub fn params(&self) -> Result<Map<String, Value>, LookupError> {
        let mut params = self.config.custom.clone().unwrap_or_default();
        params.extend(self.setting::<Map<String, Value>>("params")?.unwrap_or_default());
        Ok(params)
    }

    /// The exercise's own spec. [`LookupError::NoSpec`] and [`LookupError::NoSpecListed`] say that it has none.
    pub fn spec(&self, limit: usize) -> Result<SpecFile, LookupError> {
        let listed = self.config.files.test.first().map(String::as_str);
        // With the track's config, an unlisted `spec.json` could be the learner's.
        let unlisted = (self.origin == Origin::Learner).then_some(DEFAULT_SPEC);
        for name in listed.into_iter().chain(unlisted) {
            if let Some(bytes) = self.folder.read(name, limit).map_err(|cause| LookupError::unreadable(name, cause))? {
                return Ok(SpecFile { name: name.to_owned(), bytes });
            }
        }
        Err(listed.or(unlisted).map_or(LookupError::NoSpecListed, |name| LookupError::NoSpec(name.to_owned())))
    }

    /// Finds the learner's project and loads it.
    pub fn submission(&self, limits: &greenflag_project::Limits) -> Result<Submission, LookupError> {
        submission::find(&self.folder, &self.config.files, limits)
    }

    /// A plugin that the config names: `checks.wasm` or `.meta/checks.wasm`, which are the same file.
    pub fn plugin(&self, name: &str, limit: usize) -> Result<Vec<u8>, LookupError> {
        let file = name.strip_prefix(".meta/").unwrap_or(name);
        if !self.is_from_track() || file.starts_with('/') || file.split('/').any(|step| step == "..") {
            return Err(LookupError::ForbiddenPlugin(name.to_owned()));
        }
        self.read(&format!(".meta/{file}"), limit)
    }

    /// Any ordinary file, by its path from the exercise's folder.
    pub fn read(&self, path: &str, limit: usize) -> Result<Vec<u8>, LookupError> {
        let missing = || std::io::Error::new(std::io::ErrorKind::NotFound, "it is missing");
        let bytes = self.folder.read(path, limit).and_then(|bytes| bytes.ok_or_else(missing));
        bytes.map_err(|cause| LookupError::unreadable(path, cause))
    }
}

impl Origin {
    fn config_file(self) -> &'static str {
        match self {
            Self::Track => TRACK_CONFIG,
            Self::Learner => DOWNLOADED_CONFIG,
        }
    }
}
