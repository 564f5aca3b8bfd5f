//! Reading and writing the files that a command line names.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use greenflag_feedback::describe_load_error;
use greenflag_project::{LoadError, Project};

pub(crate) const IS_A_LINK: &str = "it is a link, not an ordinary file";
const IS_A_FOLDER: &str = "it is a folder, not a file";

/// Loads a project in any of its formats. Only a worker does this.
pub(crate) fn load_project(path: &Path, limits: &greenflag_project::Limits) -> anyhow::Result<Project> {
    let bytes = read(path, limits.file_bytes)?;
    Project::load(bytes, limits).map(crate::worker::guarded).map_err(|error| cannot_load(path, &error))
}

pub(crate) fn cannot_load(path: &Path, error: &LoadError) -> anyhow::Error {
    anyhow!(describe_load_error(error)).context(format!("cannot load {}", path.display()))
}

/// Reads an ordinary file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: usize) -> anyhow::Result<Vec<u8>> {
    read_file(path, limit).with_context(|| format!("cannot read {}", path.display()))
}

/// Like [`read`], with an error that leaves out the path.
pub(crate) fn read_file(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = open(path)?;
    read_up_to(&file, file.metadata()?.len(), limit)
}

/// Like [`read`], for UTF-8 or whatever a byte-order mark says. Nothing is guessed, since it may be written back.
pub(crate) fn read_text(path: &Path, limit: usize) -> anyhow::Result<String> {
    let bytes = read(path, limit)?;
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        bail!("cannot read {}: line {line} is not UTF-8, so save the file again as UTF-8", path.display());
    }
    Ok(text.into_owned())
}

/// Like [`read_text`], with the line ends that are written here, whichever an editor or Git has given it. configlet
/// creates an exercise's files empty, so an empty file counts as none.
pub(crate) fn read_text_if_any(path: &Path, limit: usize) -> anyhow::Result<Option<String>> {
    let text = path.exists().then(|| read_text(path, limit)).transpose()?;
    Ok(text.filter(|text| !text.is_empty()).map(|text| text.replace("\r\n", "\n")))
}

/// Opens an ordinary file. Opening a named pipe would wait for a writer forever.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    // A worker's own stdin carries its jobs.
    #[cfg(target_os = "linux")]
    if crate::worker::is_worker() && ["/dev/stdin", "/dev/fd/0"].map(Path::new).contains(&path) {
        return open(Path::new(&format!("/proc/{}/fd/0", std::os::unix::process::parent_id())));
    }
    match fs::metadata(path)?.file_type() {
        kind if kind.is_file() => File::open(path),
        kind if kind.is_dir() => Err(io::Error::other(IS_A_FOLDER)),
        _ => Err(io::Error::other("it is a pipe or a device, not an ordinary file")),
    }
}

/// Reads everything, or refuses it for being over `limit`. The `stated_size` is not trusted to be enough.
pub(crate) fn read_up_to(reader: impl Read, stated_size: u64, limit: usize) -> io::Result<Vec<u8>> {
    let too_big = || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is bigger than {limit} bytes"));
    if stated_size > limit as u64 {
        return Err(too_big());
    }
    let mut bytes = Vec::with_capacity(stated_size as usize);
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_big()) } else { Ok(bytes) }
}

/// Writes a file beside `path` and renames it, so that `path` is never half written.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    write_with(path, |out| out.write_all(bytes))
}

/// Like [`write()`], and makes the folders on the way.
pub(crate) fn write_in_new_folders(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let parent = folder_of(path);
    fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
    write(path, bytes)
}

/// Like [`write()`], for contents that come in pieces.
pub(crate) fn write_with(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    replace(path, fill).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill_file = |file: &File| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    };
    if is_device(path) {
        return fill_file(&File::options().append(true).open(path)?);
    }
    let draft = draft_of(path)?;
    if let Some(existing) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    fill_file(draft.as_file())?;
    draft.persist(path)?;
    Ok(())
}

/// Fails now where [`write()`] would fail after a long job.
pub(crate) fn check_writable(path: &Path) -> anyhow::Result<()> {
    let draft = if is_device(path) { Ok(()) } else { draft_of(path).map(drop) };
    draft.with_context(|| format!("cannot write {}", path.display()))
}

fn draft_of(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    if path.is_dir() {
        return Err(io::Error::other(IS_A_FOLDER));
    }
    // Made by hand because tempfile's own files are private to their owner, and its errors name them.
    tempfile::Builder::new().prefix(".greenflag-").make_in(folder_of(path), |draft| File::create_new(draft))
}

/// Where the rows go of a report that is not complete: `marks.partial.csv` for `marks.csv`. A device has no such place.
pub(crate) fn partial_of(path: &Path) -> Option<PathBuf> {
    let mut name = path.file_stem().filter(|_| !is_device(path))?.to_owned();
    name.push(".partial");
    Some(path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default()))
}

/// Starts a file that is written bit by bit. It replaces a link rather than following it.
pub(crate) fn create(path: &Path) -> anyhow::Result<File> {
    draft_of(path)
        .and_then(|draft| Ok(draft.persist(path)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// Such as `/dev/null` or `/dev/stdout`, which renaming would replace.
fn is_device(path: &Path) -> bool {
    let is_among_devices = ["/dev", "/dev/fd", "/dev/pts"].map(Path::new).contains(&folder_of(path));
    is_among_devices && fs::symlink_metadata(path).is_ok_and(|existing| !existing.is_file())
}

/// Refuses to write over a file that the same command reads.
pub(crate) fn check_distinct<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    let is_input = inputs.into_iter().any(|input| is_same(input, output));
    ensure!(!is_input, "{} is the input itself: choose another name for the result", output.display());
    Ok(())
}

/// Whether both paths lead to one file that exists.
pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// The folder that holds `path`, which is `.` for a bare name.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_holds_whatever_size_is_stated() {
        assert_eq!(read_up_to(&b"four"[..], 4, 4).unwrap(), b"four");
        assert_eq!(read_up_to(&b"four"[..], 4, 3).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
        assert_eq!(read_up_to(io::repeat(0), 1, 3).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("marks.csv");
        write(&path, b"old").unwrap();
        let failed = write_with(&path, |out| out.write_all(b"new").and(Err(io::Error::other("the disk is full"))));
        assert!(failed.is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
