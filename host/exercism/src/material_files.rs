//! The files of an exercise's pictures, sounds and starter project.

use std::io;
use std::path::Path;

use greenflag_project::Materials;

use crate::input::InputFolder;
use crate::scaffold::config::is_slug;
use crate::{Limits, LookupError, starter};

const META: &str = ".meta";
const ASSETS: &str = ".meta/assets";
/// The first of these that exists is the starter.
const STARTERS: [&str; 3] = [".meta/starter.sb3", ".meta/starter.json", ".meta/starter.scratchblocks"];

const DOWNLOAD: &str = ".exercism";

/// No link is followed.
#[derive(Debug)]
pub struct MaterialFiles(Source);

/// Each holds the exercise's folder.
#[derive(Debug)]
enum Source {
    /// Its `.meta/`, which a learner cannot write.
    Track(InputFolder),
    /// A learner's download has no `.meta/`, but its starter has the same art.
    Download(InputFolder),
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StarterFile {
    /// Its path from the exercise's folder.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl MaterialFiles {
    /// Of the exercise in this folder, which needs no config.
    pub fn of(exercise: &Path) -> Result<Self, LookupError> {
        let folder = InputFolder::open(exercise).map_err(LookupError::Folder)?;
        let has =
            |name| folder.folder(name).map(|it| it.is_some()).map_err(|cause| LookupError::unreadable(name, cause));
        Ok(Self(if has(META)? {
            Source::Track(folder)
        } else if has(DOWNLOAD)? {
            Source::Download(folder)
        } else {
            Source::Nothing
        }))
    }

    /// Of the exercise whose `.meta/` is beside this file, or holds it.
    pub fn near(file: &Path) -> Result<Self, LookupError> {
        let file = std::path::absolute(file).map_err(LookupError::Folder)?;
        let beside = file.parent().unwrap_or(&file);
        Self::of(beside.parent().filter(|_| beside.ends_with(META)).unwrap_or(beside))
    }

    /// The pictures and sounds in `.meta/assets/`.
    pub fn assets(&self, limits: &Limits) -> Result<Materials, LookupError> {
        let Source::Track(exercise) = &self.0 else { return Ok(Materials::default()) };
        match exercise.folder(ASSETS).map_err(|cause| LookupError::unreadable(ASSETS, cause))? {
            Some(folder) => read_assets(&folder, Path::new(ASSETS), limits),
            None => Ok(Materials::default()),
        }
    }

    /// The pictures and sounds in a folder that the user has named.
    pub fn assets_in(path: &Path, limits: &Limits) -> Result<Materials, LookupError> {
        read_assets(&InputFolder::open(path).map_err(LookupError::Folder)?, path, limits)
    }

    pub fn starter(&self, limit: usize) -> Result<Option<StarterFile>, LookupError> {
        match &self.0 {
            Source::Track(exercise) => first_of(exercise, STARTERS.map(str::to_owned), limit),
            Source::Download(_) => self.learners_starter(limit),
            Source::Nothing => Ok(None),
        }
    }

    /// The one that learners download.
    pub fn learners_starter(&self, limit: usize) -> Result<Option<StarterFile>, LookupError> {
        let (Source::Track(exercise) | Source::Download(exercise)) = &self.0 else { return Ok(None) };
        let names = exercise.folder(starter::FOLDER).and_then(|folder| folder.map(|it| it.file_names()).transpose());
        let names = names.map_err(|cause| LookupError::unreadable(starter::FOLDER, cause))?.unwrap_or_default();
        let slugs = names.iter().filter_map(|name| name.to_str()?.strip_suffix(".sb3").filter(|it| is_slug(it)));
        first_of(exercise, slugs.map(starter::path), limit)
    }
}

fn first_of(
    exercise: &InputFolder,
    names: impl IntoIterator<Item = String>,
    limit: usize,
) -> Result<Option<StarterFile>, LookupError> {
    for name in names {
        if let Some(bytes) = exercise.read(&name, limit).map_err(|cause| LookupError::unreadable(&name, cause))? {
            return Ok(Some(StarterFile { name, bytes }));
        }
    }
    Ok(None)
}

/// `shown` is how errors name the folder. All sizes are added up before any file is read.
fn read_assets(folder: &InputFolder, shown: &Path, limits: &Limits) -> Result<Materials, LookupError> {
    let unreadable = |path: &Path, cause: io::Error| LookupError::unreadable(&path.to_string_lossy(), cause);
    let too_much = |limit: usize, unit: &str| LookupError::Material {
        file: shown.to_string_lossy().into_owned(),
        problem: format!("it holds more than {limit} {unit}"),
    };
    let listed = folder.names_and_sizes(limits.asset_files).map_err(|cause| unreadable(shown, cause))?;
    let mut files = listed.ok_or_else(|| too_much(limits.asset_files, "files"))?;
    files.retain(|(name, _)| Materials::takes(&name.to_string_lossy()));
    if files.iter().fold(0, |total: u64, (_, size)| total.saturating_add(*size)) > limits.asset_bytes as u64 {
        return Err(too_much(limits.asset_bytes, "bytes of pictures and sounds"));
    }
    let (mut read, mut room) = (Vec::new(), limits.asset_bytes);
    for (name, _) in files {
        if let Some(bytes) = folder.read(&name, room).map_err(|cause| unreadable(&shown.join(&name), cause))? {
            room -= bytes.len();
            read.push((name.to_string_lossy().into_owned(), bytes));
        }
    }
    Ok(Materials::new(read))
}
