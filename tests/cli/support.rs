//! A scratch folder to run the binary in, and a small exercise.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

/// Solutions to [`spec`]: they pass two, one and none of its tests.
pub(crate) const RIGHT: &str = "when green flag clicked\nask [Number?] and wait\nsay ((answer) * (2))";
pub(crate) const HALF_RIGHT: &str = "when green flag clicked\nask [Number?] and wait\nsay ((answer) + (2))";
pub(crate) const ENDLESS: &str =
    "when green flag clicked\nrepeat until <(n) < (m)>\nchange [n v] by (1)\nchange [m v] by (1)\nend\nsay (n)";

/// A `results.json` that a learner submitted, or an earlier run left.
pub(crate) const STALE_PASS: &str = r#"{"version": 1, "status": "pass"}"#;

/// Its limit on steps keeps endless tests quick.
pub(crate) fn spec() -> Value {
    json!({"title": "Double", "limits": {"steps": 100_000}, "categories": [{"title": "All", "tests": [
        {"title": "two", "input": [2], "expect": {"says": "4"}},
        {"title": "five", "input": [5], "expect": {"says": "10"}},
    ]}]})
}

/// [`spec`], with an action that is performed after its tests.
pub(crate) fn spec_ending_with(actions: &[Value]) -> Value {
    let hooks: Vec<_> =
        actions.iter().map(|action| json!([{"op": "special-crit", "v": "fulfilled"}, action])).collect();
    let mut spec = spec();
    spec["hooks"] = json!({"after-all-categories": hooks});
    spec
}

pub(crate) fn sb3(text: &str) -> Vec<u8> {
    greenflag_project::Package::of(greenflag_project::Project::from_text(text).unwrap()).to_sb3().unwrap()
}

/// A zip that stores its entries as they are.
pub(crate) fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with(zip::CompressionMethod::Stored, entries)
}

pub(crate) fn zip_with(method: zip::CompressionMethod, entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// The folders in one of the repository's own, sorted, without hidden ones.
pub(crate) fn folders_in(name: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap();
    let mut folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
    folders.retain(|path| !path.file_name().unwrap().to_str().unwrap().starts_with('.'));
    folders.sort();
    folders
}

/// The binary's working folder, which is removed afterwards.
pub(crate) struct Folder(tempfile::TempDir);

pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With [`spec`] as `spec.json`.
    pub(crate) fn with_spec() -> Self {
        let folder = Self::new();
        folder.write("spec.json", spec().to_string());
        folder
    }

    /// The same, without its limit on steps.
    pub(crate) fn with_unlimited_spec() -> Self {
        let (folder, mut spec) = (Self::new(), spec());
        spec.as_object_mut().unwrap().remove("limits");
        folder.write("spec.json", spec.to_string());
        folder
    }

    pub(crate) fn copy_of(original: &Path) -> Self {
        let folder = Self::new();
        let paths = walkdir::WalkDir::new(original).into_iter().map(|entry| entry.unwrap().into_path());
        for file in paths.filter(|path| path.is_file()) {
            folder.write(file.strip_prefix(original).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Makes the folders on the way, too.
    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn read_json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    #[cfg(unix)]
    pub(crate) fn make_pipe(&self, name: &str) {
        assert!(Command::new("mkfifo").arg(self.path(name)).status().unwrap().success());
    }

    /// The binary with these arguments, which are split at spaces, and none of the user's settings.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_greenflag"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).stdin(Stdio::null());
        command.env_clear().env("XDG_CACHE_HOME", self.path(".cache"));
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        Ran::of(&mut self.command(arguments))
    }

    /// In a shell that has done `setup`.
    #[cfg(unix)]
    pub(crate) fn run_after(&self, setup: &str, arguments: &str) -> Ran {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("{setup} && exec \"$0\" {arguments}"), env!("CARGO_BIN_EXE_greenflag")]);
        Ran::of(shell.current_dir(self.0.path()).env_clear())
    }
}

impl Ran {
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

#[track_caller]
pub(crate) fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// Changes bytes in place, to make what a zip writer refuses to.
pub(crate) fn patched(mut bytes: Vec<u8>, old: &[u8], new: &[u8]) -> Vec<u8> {
    for start in memchr::memmem::find_iter(&bytes, old).collect::<Vec<_>>() {
        bytes[start..start + new.len()].copy_from_slice(new);
    }
    bytes
}

/// A plugin that does `first`, and then returns `output`.
pub(crate) fn plugin(first: &str, output: &Value) -> Vec<u8> {
    let output = output.to_string();
    let (length, data) = (output.len(), output.replace('\\', "\\\\").replace('"', "\\\""));
    let text = format!(
        r#"(module (import "greenflag_v1" "write_output" (func $write (param i32 i32)))
            (memory (export "memory") 1) (data (i32.const 0) "{data}")
            (func (export "greenflag_analyze_v1") (param i32) {first} (call $write (i32.const 0) (i32.const {length}))))"#
    );
    wat::parse_str(text).unwrap()
}

/// For CSV in which no metric's cell, and none before it, holds a separator.
pub(crate) fn without_metrics(csv: &str) -> String {
    let separator = if csv.contains(";metrics.") { ";" } else { "," };
    let headings: Vec<_> = csv.lines().next().unwrap().split(separator).collect();
    let is_kept = |column: usize| !headings.get(column).is_some_and(|heading| heading.starts_with("metrics."));
    let line = |line: &str| {
        let cells = line.split(separator).enumerate().filter(|(column, _)| is_kept(*column));
        cells.map(|(_, cell)| cell).collect::<Vec<_>>().join(separator)
    };
    csv.split_inclusive('\n').map(line).collect()
}
