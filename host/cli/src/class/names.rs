//! What a file's name says about it.

use std::fmt::Write;
use std::path::Path;

const PROJECT_ENDINGS: [&str; 5] = [".sb3", ".scratchblocks", ".sb2", ".sb", ".sprite3"];
const ASSET_ENDINGS: [&str; 7] = [".svg", ".png", ".jpg", ".jpeg", ".gif", ".wav", ".mp3"];
/// What operating systems and tools leave in a folder. `.meta` holds an exercise's own solution.
const LITTER_FOLDERS: [&str; 15] = [
    "__macosx",
    ".fseventsd",
    ".spotlight-v100",
    ".temporaryitems",
    ".trash",
    ".trashes",
    "$recycle.bin",
    "system volume information",
    ".trash-1000",
    "lost+found",
    "@eadir",
    ".git",
    ".meta",
    ".docs",
    ".exercism",
];
const LITTER_FILES: [&str; 6] = [".ds_store", ".localized", "icon\r", "thumbs.db", "desktop.ini", ".directory"];
const LITTER_PREFIXES: [&str; 3] = ["._", "~$", ".~lock."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A submission, whatever it holds.
    Project,
    /// The same, but also the heart of every `.sb3`.
    ProjectJson,
    Zip,
    /// An archive of a kind that greenflag cannot open.
    OtherArchive,
    Litter,
    /// Its contents must tell.
    Unknown,
}

impl Kind {
    /// From a path with forward slashes, below the folder or zip that is being searched.
    pub(super) fn of(path: &str) -> Self {
        let path = path.to_lowercase();
        let (folders, file) = split(&path);
        if folders.split('/').any(is_litter_folder)
            || file.ends_with(":zone.identifier")
            || LITTER_FILES.contains(&file)
            || LITTER_PREFIXES.iter().any(|prefix| file.starts_with(prefix))
        {
            return Self::Litter;
        }
        let file = file.trim_end();
        match ending(file) {
            ending if PROJECT_ENDINGS.contains(&ending) => Self::Project,
            // Some editors add their own ending, and text has no first bytes to tell it by.
            ".txt" if file.ends_with(".scratchblocks.txt") => Self::Project,
            // Some platforms put the learner's name in front of the file's.
            ".json" if file.ends_with("project.json") => Self::ProjectJson,
            ".zip" => Self::Zip,
            ".7z" | ".rar" | ".tar" | ".tgz" | ".gz" | ".bz2" | ".xz" => Self::OtherArchive,
            _ => Self::Unknown,
        }
    }
}

/// Its folders and its file.
pub(super) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn ending(file: &str) -> &str {
    file.rfind('.').map_or("", |dot| &file[dot..])
}

/// Whether it could be a costume or a sound.
pub(super) fn is_asset(path: &str) -> bool {
    ASSET_ENDINGS.contains(&ending(&path.to_lowercase()))
}

/// Whether it could be somebody's work, as `ada.json`, `ada.sb3.txt` and a name without an ending could.
pub(super) fn hints_at_project(path: &str) -> bool {
    let file = split(path).1.to_lowercase();
    Kind::of(&file) != Kind::Unknown || file.contains(".sb3") || matches!(ending(&file), ".json" | "")
}

pub(super) fn is_litter_folder(name: &str) -> bool {
    LITTER_FOLDERS.iter().any(|litter| litter.eq_ignore_ascii_case(name))
}

/// A path as text, with forward slashes. Bytes that are not UTF-8 are spelt out, so that different paths stay different.
pub(super) fn spell(path: &Path) -> String {
    let mut text = String::new();
    for chunk in path.as_os_str().as_encoded_bytes().utf8_chunks() {
        text.push_str(&chunk.valid().replace(std::path::MAIN_SEPARATOR, "/"));
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_judged_in_any_letter_case() {
        for (path, kind) in [
            ("7b/Zoë (1).SB3", Kind::Project),
            (".sb3", Kind::Project),
            ("ada_17_Project.JSON", Kind::ProjectJson),
            ("late.ZIP", Kind::Zip),
            ("__MACOSX/7b/ada.sb3", Kind::Litter),
            ("7b/._ada.sb3", Kind::Litter),
            ("ada/.meta/example.sb3", Kind::Litter),
            ("Thumbs.db", Kind::Litter),
            ("7b/Icon\r", Kind::Litter),
            ("ada.sb3 ", Kind::Project),
            ("ada.scratchblocks.TXT", Kind::Project),
            ("ada.sb3.txt", Kind::Unknown),
            ("ada.sb3/notes", Kind::Unknown),
        ] {
            assert_eq!(Kind::of(path), kind, "{path}");
        }
    }
}
