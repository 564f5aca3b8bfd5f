//! Reading from a folder whose contents a learner chose.

use std::ffi::{OsStr, OsString};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, Metadata, OpenOptions};
use icu_normalizer::ComposingNormalizerBorrowed;

/// Nothing outside it can be reached. Links are not followed even within it, since one could lead to the example.
#[derive(Debug)]
pub(crate) struct InputFolder(Dir);

impl InputFolder {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    /// The names of everything directly inside that is not a folder, sorted.
    pub(crate) fn file_names(&self) -> io::Result<Vec<PathBuf>> {
        let mut names = Vec::new();
        for entry in self.0.entries()? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                names.push(PathBuf::from(entry.file_name()));
            }
        }
        names.sort();
        Ok(names)
    }

    /// Like [`Self::file_names`], with sizes. `None` if it holds more than `limit` entries.
    pub(crate) fn names_and_sizes(&self, limit: usize) -> io::Result<Option<Vec<(PathBuf, u64)>>> {
        let mut files = Vec::new();
        for (count, entry) in self.0.entries()?.enumerate() {
            if count == limit {
                return Ok(None);
            }
            let entry = entry?;
            let metadata = entry.metadata()?;
            if !metadata.is_dir() {
                files.push((PathBuf::from(entry.file_name()), metadata.len()));
            }
        }
        files.sort();
        Ok(Some(files))
    }

    /// The folder at `path`, whose steps are plain names, or `None` if no folder is there.
    pub(crate) fn folder(&self, path: &str) -> io::Result<Option<Self>> {
        let mut folder = self.0.try_clone()?;
        for name in path.split('/') {
            match folder.symlink_metadata(name) {
                Ok(metadata) if metadata.is_symlink() => return Err(io::Error::other("it is a link, not a folder")),
                Ok(metadata) if metadata.is_dir() => folder = folder.open_dir_nofollow(name)?,
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => return Ok(None),
            }
        }
        Ok(Some(Self(folder)))
    }

    /// The ordinary file at `path`, or `None` if nothing is there.
    pub(crate) fn read(&self, path: impl AsRef<Path>, limit: usize) -> io::Result<Option<Vec<u8>>> {
        match self.read_existing(path.as_ref(), limit) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            result => result.map(Some),
        }
    }

    fn read_existing(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut steps = path.components().filter(|step| *step != Component::CurDir).peekable();
        let mut folder = self.0.try_clone()?;
        while let Some(Component::Normal(name)) = steps.next() {
            let name = &as_stored(&folder, name)?;
            let metadata = folder.symlink_metadata(name)?;
            if metadata.is_symlink() {
                return Err(io::Error::other("it is a link, not an ordinary file"));
            }
            if steps.peek().is_none() {
                return read_file(&folder, Path::new(name), &metadata, limit);
            }
            folder = folder.open_dir_nofollow(name)?;
        }
        Err(io::Error::other("it is not inside the exercise's folder"))
    }
}

fn read_file(folder: &Dir, name: &Path, metadata: &Metadata, limit: usize) -> io::Result<Vec<u8>> {
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder, a pipe or a device, not an ordinary file"));
    }
    if metadata.len() > limit as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is bigger than {limit} bytes")));
    }
    // A link or a pipe could have taken the file's place since it was looked at.
    let file = folder.open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The entry that `name` means. An accent can be part of its letter or follow it, and macOS has changed one to the other.
fn as_stored(folder: &Dir, name: &OsStr) -> io::Result<OsString> {
    if name.is_ascii() || folder.symlink_metadata(name).is_ok() {
        return Ok(name.to_owned());
    }
    let twin = folder.entries()?.flatten().map(|entry| entry.file_name()).filter(|other| same_path(other, name)).min();
    twin.ok_or_else(|| io::ErrorKind::NotFound.into())
}

/// Whether two paths within the folder are the same, as `./spec.json` and `spec.json` are.
pub(crate) fn same_path(one: impl AsRef<Path>, other: impl AsRef<Path>) -> bool {
    comparable(one) == comparable(other)
}

/// With its accents in one form, and with a leading `./`, the only one that comparing paths heeds.
pub(crate) fn comparable(path: impl AsRef<Path>) -> PathBuf {
    let path = Path::new(".").join(path);
    match path.to_str() {
        Some(text) if !text.is_ascii() => ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned().into(),
        _ => path,
    }
}
