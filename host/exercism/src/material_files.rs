//! The files of an exercise's pictures, sounds and starter project.

use std::io;
use std::path::Path;

use greenflag_project::Materials;

use crate::input::InputFolder;
use crate::{Limits, LookupError};

const META: &str = ".meta";
const ASSETS: &str = ".meta/assets";
/// The first of these that exists is the starter.
const STARTERS: [&str; 3] = [".meta/starter.sb3", ".meta/starter.json", ".meta/starter.scratchblocks"];

/// Reads from an exercise's `.meta/`, which a learner cannot write. No link is followed.
#[derive(Debug)]
pub struct MaterialFiles(Option<InputFolder>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StarterFile {
    /// Its path from the exercise's folder.
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

impl MaterialFiles {
    /// Of the exercise in this folder, which needs no config.
    pub fn of(exercise: &Path) -> Result<Self, LookupError> {
        let folder = InputFolder::open(exercise).map_err(LookupError::Folder)?;
        let meta = folder.folder(META).map_err(|cause| LookupError::unreadable(META, cause))?;
        Ok(Self(meta.map(|_| folder)))
    }

    /// Of the exercise whose `.meta/` is beside this file, or holds it.
    pub fn near(file: &Path) -> Result<Self, LookupError> {
        let file = std::path::absolute(file).map_err(LookupError::Folder)?;
        let beside = file.parent().unwrap_or(&file);
        Self::of(beside.parent().filter(|_| beside.ends_with(META)).unwrap_or(beside))
    }

    /// The pictures and sounds in `.meta/assets/`.
    pub fn assets(&self, limits: &Limits) -> Result<Materials, LookupError> {
        let folder = self.0.as_ref().map(|exercise| exercise.folder(ASSETS)).transpose();
        match folder.map_err(|cause| LookupError::unreadable(ASSETS, cause))?.flatten() {
            Some(folder) => read_assets(&folder, Path::new(ASSETS), limits),
            None => Ok(Materials::default()),
        }
    }

    /// The pictures and sounds in a folder that the user has named.
    pub fn assets_in(path: &Path, limits: &Limits) -> Result<Materials, LookupError> {
        read_assets(&InputFolder::open(path).map_err(LookupError::Folder)?, path, limits)
    }

    pub fn starter(&self, limit: usize) -> Result<Option<StarterFile>, LookupError> {
        let Some(exercise) = &self.0 else { return Ok(None) };
        for name in STARTERS {
            if let Some(bytes) = exercise.read(name, limit).map_err(|cause| LookupError::unreadable(name, cause))? {
                return Ok(Some(StarterFile { name, bytes }));
            }
        }
        Ok(None)
    }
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
