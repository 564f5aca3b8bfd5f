//! `greenflag exercise new`

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use greenflag_exercism::{LeftOut, Owner, Scaffold, ScaffoldFile, Suite};

use crate::files;
use crate::limits::Limits;
use crate::terminal::{self, FAINT, harmless};

const EXAMPLES: &str = "\
Examples:
  greenflag exercise new leap exercises/practice/leap --canonical-data canonical-data.json
  greenflag exercise new leap specs/leap --canonical-data specs/leap/.meta/cases.json

Run again, it brings the spec and .docs/instructions.append.md up to date, and keeps the stub,
the example solution and all that .meta/config.json says. It obeys .meta/tests.toml.";

/// Make a folder an exercise, with tests from Exercism's canonical data
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The exercise's name, such as two-fer
    slug: String,
    /// The exercise's folder, which need not exist
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The exercise's canonical-data.json
    #[arg(long, value_name = "FILE")]
    canonical_data: PathBuf,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let limits = Limits::default().exercism;
    let read = |path: &Path| read(path, limits.canonical_data_bytes);
    let read_existing =
        |name| Some(args.folder.join(name)).filter(|path| path.exists()).as_deref().map(read).transpose();

    let data = read(&args.canonical_data)?;
    let suite = Suite::new(&data, read_existing(Scaffold::TESTS_TOML)?.as_deref(), &limits)
        .with_context(|| format!("cannot make an exercise from {}", args.canonical_data.display()))?;
    let (config, instructions) = (read_existing(Scaffold::CONFIG)?, read_existing(Scaffold::INSTRUCTIONS)?);
    let scaffold = Scaffold {
        config: config.as_deref(),
        instructions: instructions.as_deref(),
        stub_text: greenflag_feedback::STUB_TEXT,
    };

    // Nothing is printed until all is written, since a closed pipe would stop it half way.
    let mut lines = Vec::new();
    for file in scaffold.files(&args.slug, &suite)? {
        lines.push(format!("{:>9} {}", put(&args.folder, &file, limits.canonical_data_bytes)?, harmless(&file.path)));
    }
    for LeftOut { title, reason } in suite.left_out() {
        lines.push(format!("{FAINT} left out {title:?}: {reason}{FAINT:#}"));
    }
    let count = suite.test_count();
    lines.push(format!("{} has {count} test{}.", args.slug, if count == 1 { "" } else { "s" }));
    writeln!(terminal::stdout(), "{}", lines.join("\n"))?;
    Ok(ExitCode::SUCCESS)
}

/// With the line ends that are written here, whichever an editor or Git has given it.
fn read(path: &Path, limit: usize) -> anyhow::Result<String> {
    Ok(files::read_text(path, limit)?.replace("\r\n", "\n"))
}

/// Says what became of the file.
fn put(folder: &Path, file: &ScaffoldFile, limit: usize) -> anyhow::Result<&'static str> {
    let path = folder.join(&file.path);
    // configlet creates an exercise's files empty.
    let exists = fs::symlink_metadata(&path).is_ok_and(|existing| existing.len() > 0);
    if exists && file.owner == Owner::Maintainer {
        return Ok("kept");
    }
    if exists && read(&path, limit).is_ok_and(|text| text == file.text) {
        return Ok("unchanged");
    }
    let parent = files::folder_of(&path);
    fs::create_dir_all(parent).with_context(|| format!("cannot make the folder {}", parent.display()))?;
    files::write(&path, file.text.as_bytes())?;
    Ok(if exists { "updated" } else { "created" })
}
