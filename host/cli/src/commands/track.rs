//! `greenflag track`

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use greenflag_exercism::track::{Change, Checkout, Files, Track, Update};

use super::exercise::warn_of_unsolvable;
use crate::limits::Limits;
use crate::terminal::{self, harmless};
use crate::{files, starter, upstream};

/// The files of `specs/`, which `build.rs` lists. There are none if it was not beside the source.
const BUILT_IN_SPECS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/specs.rs"));

const EXAMPLES: &str = "\
Examples:
  greenflag track new scratch --problem-specifications problem-specifications --author GITHUB_NAME

Run again, it brings the track up to date, and keeps whatever has been changed or deleted there.";

/// Make an Exercism track
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    New(NewArgs),
}

/// Write a whole track, with its exercises, concepts, pages and workflows
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
struct NewArgs {
    /// The track's folder, which need not exist
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A checkout of Exercism's repository of that name, for its cases, instructions, blurbs and sources
    #[arg(long, value_name = "DIR")]
    problem_specifications: Option<PathBuf>,
    /// A maintainer's name on GitHub. Give it once for each
    #[arg(long = "author", value_name = "NAME", value_parser = author)]
    authors: Vec<String>,
    /// Take the exercises from a folder like greenflag's specs/ [default: those that are built in]
    #[arg(long, value_name = "DIR")]
    specs: Option<PathBuf>,
}

fn author(name: &str) -> Result<String, &'static str> {
    let name = name.trim().trim_start_matches('@');
    let is_account = !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    if is_account { Ok(name.to_owned()) } else { Err("a name on GitHub has only letters, digits and hyphens") }
}

/// Returns what to print.
pub(crate) fn work(Args { command: Command::New(args) }: &Args) -> anyhow::Result<String> {
    let limits = Limits::default();
    let specs = args.specs.as_deref().map_or_else(built_in_specs, |folder| read_specs(folder, &limits))?;
    let checkout = args.problem_specifications.as_deref().map(|it| read_checkout(it, &specs, &limits)).transpose()?;
    let track = Track {
        specs: &specs,
        checkout: checkout.as_ref(),
        stub_text: greenflag_feedback::STUB_TEXT,
        limits: &limits.exercism,
    };
    let authors = Vec::from_iter(args.authors.iter().cloned().collect::<indexmap::IndexSet<_>>());
    let mut update = Update::of(&args.folder, &authors, &limits.exercism)?;
    let exercises = track.write(&mut update)?;
    let mut changes = apply(&mut update, &args.folder)?;

    // A starter is made from the files as they now are, with the maintainers' changes.
    for exercise in &exercises {
        warn_of_unsolvable(&exercise.slug, &exercise.unsolvable);
        let path = format!("{}/{}", exercise.folder, greenflag_exercism::starter::path(&exercise.slug));
        match starter::sb3(&args.folder.join(&exercise.folder), &limits) {
            Ok(bytes) => update.offer(&path, bytes)?,
            Err(error) => terminal::warning(&format!("{path} is not written: {error:#}")),
        }
    }
    changes.extend(apply(&mut update, &args.folder)?);
    let stale = exercises.iter().filter(|exercise| exercise.lacks_upstream).count();
    if stale > 0 {
        terminal::note(&format!(
            "Exercises whose tests and pages are only updated with --problem-specifications: {stale}."
        ));
    }
    if update.lacks_authors() {
        terminal::warning("the track names no author yet: run this again with --author and your name on GitHub");
    }
    Ok(summary(&args.folder, exercises.len(), &changes))
}

fn built_in_specs() -> anyhow::Result<Files> {
    let specs: Files = BUILT_IN_SPECS.iter().map(|(path, bytes)| ((*path).to_owned(), bytes.to_vec())).collect();
    ensure!(!specs.is_empty(), "this greenflag was built without its exercises: name their folder with --specs");
    Ok(specs)
}

fn read_specs(folder: &Path, limits: &Limits) -> anyhow::Result<Files> {
    let mut specs = Files::new();
    ensure!(folder.join(".track").is_dir(), "{} is not like greenflag's specs/: it has no .track/", folder.display());
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if !entry.file_type().is_dir() {
            specs.insert(
                slashed(entry.path().strip_prefix(folder)?),
                files::read(entry.path(), limits.exercism.asset_bytes)?,
            );
        }
    }
    Ok(specs)
}

fn read_checkout(folder: &Path, specs: &Files, limits: &Limits) -> anyhow::Result<Checkout> {
    let (exercises, limits) = (upstream::exercises_in(folder)?, &limits.exercism);
    let license = files::read_text_if_any(&folder.join("LICENSE"), limits.config_bytes)?;
    let mut checkout = Checkout { license, ..Checkout::default() };
    for slug in Track::slugs(specs) {
        checkout.exercises.extend(upstream::read(&exercises.join(slug), limits)?.map(|it| (slug.to_owned(), it)));
    }
    ensure!(!checkout.exercises.is_empty(), "{} has a metadata.toml for none of the exercises", exercises.display());
    Ok(checkout)
}

/// The record is written last, so that it never counts a file as ours that was not written.
fn apply(update: &mut Update, folder: &Path) -> anyhow::Result<Vec<(String, Change)>> {
    let changes = update.take_changes();
    for (name, change) in &changes {
        if let Change::Created(bytes) | Change::Updated(bytes) = change {
            let path = folder.join(name);
            files::write_in_new_folders(&path, bytes)?;
            #[cfg(unix)]
            if bytes.starts_with(b"#!") {
                std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
                    .with_context(|| format!("cannot make {} executable", path.display()))?;
            }
        }
    }
    files::write_in_new_folders(&folder.join(Update::RECORD), update.record().as_bytes())?;
    Ok(changes)
}

fn summary(folder: &Path, exercises: usize, changes: &[(String, Change)]) -> String {
    let (mut lines, mut created, mut unchanged) = (Vec::new(), 0, 0);
    for (path, change) in changes {
        match change {
            Change::Created(_) => created += 1,
            Change::Unchanged => unchanged += 1,
            Change::Updated(_) => lines.push(format!("  updated {}", harmless(path))),
            Change::Kept => lines.push(format!("     kept {}", harmless(path))),
            Change::StaysDeleted => lines.push(format!("  deleted {}, as you left it", harmless(path))),
        }
    }
    let folder = folder.to_string_lossy();
    lines.push(format!(
        "{} has {exercises} of our exercises. New files: {created}. Unchanged: {unchanged}.",
        harmless(&folder)
    ));
    lines.join("\n")
}

/// If the exercise is in a track, keeps `track new` from taking these files for the maintainers' own changes. Each comes
/// with whether it is made from `problem-specifications`.
pub(super) fn note_generated(
    exercise: &Path,
    generated: &[(&str, &[u8], bool)],
    limits: &Limits,
) -> anyhow::Result<()> {
    let exercise = exercise.canonicalize()?;
    let Some(track) = exercise.ancestors().nth(3).filter(|track| track.join(Update::RECORD).is_file()) else {
        return Ok(());
    };
    let mut update = Update::of(track, &[], &limits.exercism)?;
    for (file, bytes, is_from_upstream) in generated {
        update.adopt(&slashed(exercise.strip_prefix(track)?), file, bytes, *is_from_upstream);
    }
    apply(&mut update, track).map(drop)
}

fn slashed(path: &Path) -> String {
    path.iter().map(|step| step.to_string_lossy()).collect::<Vec<_>>().join("/")
}
