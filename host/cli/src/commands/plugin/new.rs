//! `greenflag plugin new`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, ensure};
use deunicode::deunicode;
use greenflag_feedback::describe_load_error;
use greenflag_grader::plugins::{Subject, is_first_party, plugin_name};
use greenflag_project::{Limits, Project};
use greenflag_sdk::{Purpose, sources};

use crate::{files, terminal};

const EXAMPLES: &str = "\
Examples:
  greenflag plugin new my-checks
  cd my-checks && cargo build --release --target wasm32-unknown-unknown";

const SAMPLE: &str = include_str!("scaffold/sample.scratchblocks");
/// In these, `NAME` stands for the package's name and `MODULE` for that of its wasm file.
const FILES: [(&str, &str); 5] = [
    ("Cargo.toml", include_str!("scaffold/manifest.toml")),
    ("README.md", include_str!("scaffold/README.md")),
    ("src/lib.rs", include_str!("scaffold/lib.rs")),
    ("tests/sample.scratchblocks", SAMPLE),
    (".gitignore", "/target\n"),
];

/// Start a plugin: a Rust crate that builds as it is, with a copy of the SDK
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A new or empty folder, whose name becomes the plugin's
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let folder = &args.folder;
    let name = package_name(folder);
    let module = name.replace('-', "_");
    let sample =
        Project::load(SAMPLE.into(), &Limits::default()).map_err(|error| anyhow!(describe_load_error(&error)))?;
    let input = serde_json::to_string(Subject::new(&sample, Purpose::Feedback).input().document())?;

    let own = FILES.map(|(path, text)| (folder.join(path), text.replace("NAME", &name).replace("MODULE", &module)));
    let sdk = sources::FILES.iter().map(|&(path, text)| (folder.join("sdk").join(path), text.to_owned()));
    let all: Vec<_> = own.into_iter().chain(sdk).chain([(folder.join("tests/sample.json"), input)]).collect();
    for (file, _) in &all {
        ensure!(file.symlink_metadata().is_err(), "{} exists already: choose a new folder", file.display());
    }
    for (file, text) in &all {
        let parent = files::folder_of(file);
        fs::create_dir_all(parent).with_context(|| format!("cannot make {}", parent.display()))?;
        files::write(file, text.as_bytes())?;
    }
    writeln!(
        terminal::stdout(),
        "Made the plugin {name} in {}. From there:\n\n  \
         rustup target add wasm32-unknown-unknown\n  \
         cargo build --release --target wasm32-unknown-unknown\n  \
         greenflag plugin run target/wasm32-unknown-unknown/release/{module}.wasm tests/sample.scratchblocks",
        folder.display()
    )?;
    if is_first_party(&plugin_name(Path::new(&name))) {
        terminal::warning(&format!("a plugin called {name} runs in place of greenflag's own of that name"));
    }
    Ok(ExitCode::SUCCESS)
}

/// The folder's name, as far as Cargo allows it for a package.
fn package_name(folder: &Path) -> String {
    let folder = std::path::absolute(folder).unwrap_or_default();
    let wanted = deunicode(&folder.file_name().unwrap_or_default().to_string_lossy()).to_ascii_lowercase();
    let words: Vec<_> =
        wanted.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let name = words.join("-");
    if name.starts_with(|letter: char| letter.is_ascii_alphabetic()) && name != "greenflag-sdk" {
        name
    } else {
        [&["plugin"], &words[..]].concat().join("-")
    }
}
