//! Reading from a folder whose contents a learner chose.

use std::io::{self, Read};
use std::path::{Component, Path};

use cap_fs_ext::{DirExt, FollowSymlinks, OpenOptionsFollowExt, OpenOptionsSyncExt};
use cap_std::fs::{Dir, OpenOptions};

/// Nothing outside it can be reached. Links are not followed even within it, since one could lead to the example.
#[derive(Debug)]
pub(crate) struct InputFolder(Dir);

impl InputFolder {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    /// The names of everything directly inside that is not a folder, sorted.
    pub(crate) fn file_names(&self) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.0.entries()? {
            let entry = entry?;
            if !entry.file_type()?.is_dir() {
                names.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        names.sort();
        Ok(names)
    }

    /// The ordinary file at `path`, or `None` if nothing is there.
    pub(crate) fn read(&self, path: &str, limit: usize) -> io::Result<Option<Vec<u8>>> {
        match self.read_existing(Path::new(path), limit) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
            result => result.map(Some),
        }
    }

    /// Like [`Self::read`], for text as any editor saves it.
    pub(crate) fn read_text(&self, path: &str, limit: usize) -> io::Result<Option<String>> {
        Ok(self.read(path, limit)?.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    }

    fn read_existing(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let mut steps = path.components().filter(|step| *step != Component::CurDir).peekable();
        let mut folder = self.0.try_clone()?;
        while let Some(Component::Normal(name)) = steps.next() {
            if folder.symlink_metadata(name)?.is_symlink() {
                return Err(io::Error::other("it is a link, not an ordinary file"));
            }
            if steps.peek().is_none() {
                return read_file(&folder, Path::new(name), limit);
            }
            folder = folder.open_dir_nofollow(name)?;
        }
        Err(io::Error::other("it is not inside the exercise's folder"))
    }
}

fn read_file(folder: &Dir, name: &Path, limit: usize) -> io::Result<Vec<u8>> {
    // Without `nonblock`, opening a named pipe waits for a writer.
    let file = folder.open_with(name, OpenOptions::new().read(true).follow(FollowSymlinks::No).nonblock(true))?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder, a pipe or a device, not an ordinary file"));
    }
    if metadata.len() > limit as u64 {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is bigger than {limit} bytes")));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether two paths within the folder are the same, as `./spec.json` and `spec.json` are.
pub(crate) fn same_path(one: &str, other: &str) -> bool {
    Path::new(".").join(one) == Path::new(".").join(other)
}
