//! Writing to a folder in which a learner may have put anything, under any name.

use std::io::{self, Write};
use std::path::Path;

use cap_std::fs::{Dir, OpenOptions};

/// Where the output files go. In production it is also the input folder.
#[derive(Debug)]
pub struct OutputFolder(Dir);

impl OutputFolder {
    /// Opens the folder, making it first if need be.
    pub fn create(path: &Path) -> io::Result<Self> {
        Dir::create_ambient_dir_all(path, cap_std::ambient_authority())?;
        Dir::open_ambient_dir(path, cap_std::ambient_authority()).map(Self)
    }

    /// Puts a whole file under `name` by renaming, so that a link or a pipe there is replaced and never opened.
    pub fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        self.replace(name, bytes).inspect_err(|_| {
            // What is left might be a learner's own file, or an earlier run's, that says `pass`.
            let _ = self.0.remove_file(name);
        })
    }

    fn replace(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        if self.0.symlink_metadata(name).is_ok_and(|existing| existing.is_dir()) {
            self.0.rename(name, &self.0, self.unused_name(name))?;
        }
        let draft = self.unused_name(name);
        let mut file = self.0.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
        file.write_all(bytes).and_then(|()| self.0.rename(&draft, &self.0, name)).inspect_err(|_| {
            let _ = self.0.remove_file(&draft);
        })
    }

    fn unused_name(&self, like: &str) -> String {
        let mut name = format!(".{like}.{}", std::process::id());
        while self.0.symlink_metadata(&name).is_ok() {
            name.push('_');
        }
        name
    }
}
