//! `greenflag exercise new`

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use greenflag_exercism::{LeftOut, Misfit, Owner, Scaffold, ScaffoldFile, Suite, Upstream};

use crate::commands::track;
use crate::limits::Limits;
use crate::terminal::{self, FAINT, harmless};
use crate::{files, starter, upstream};

const EXAMPLES: &str = "\
Examples:
  greenflag exercise new leap exercises/practice/leap --problem-specifications ../problem-specifications
  greenflag exercise new leap specs/leap --canonical-data specs/leap/.meta/cases.json
  greenflag exercise new pet-shop exercises/concept/pet-shop --concept

Without cases it writes a small sample to change. Run again, it brings the starter up to date, and
with cases the spec and .docs/instructions.append.md too. It keeps the stub, the example solution
and all that .meta/config.json says, and obeys .meta/tests.toml.";

/// Make a folder an exercise, with tests from Exercism's canonical data or as a sample to change
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The exercise's name, such as two-fer
    slug: String,
    /// The exercise's folder, which need not exist
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A checkout of Exercism's repository of that name, for the cases, instructions, blurb and source
    #[arg(long, value_name = "DIR", conflicts_with = "canonical_data")]
    problem_specifications: Option<PathBuf>,
    /// The exercise's canonical-data.json. A metadata.toml and instructions beside it are used too
    #[arg(long, value_name = "FILE")]
    canonical_data: Option<PathBuf>,
    /// Make a concept exercise, which has tasks and an exemplar
    #[arg(long)]
    concept: bool,
}

/// Returns what to print. Nothing is printed until all is written, since a closed pipe would stop it half way.
pub(super) fn work(args: &Args) -> anyhow::Result<String> {
    let all_limits = Limits::default();
    let limits = &all_limits.exercism;
    let existing = |name| files::read_text_if_any(&args.folder.join(name), limits.canonical_data_bytes);

    check_slug(args)?;
    let (upstream, data) = sources(args, limits)?;
    let suite = data.map(|(path, data)| {
        let (additional, tests_toml) = (existing(Scaffold::ADDITIONAL_CASES)?, existing(Scaffold::TESTS_TOML)?);
        Suite::with_additional(&data, additional.as_deref(), tests_toml.as_deref(), limits)
            .with_context(|| format!("cannot make an exercise from {}", path.display()))
    });
    let suite = suite.transpose()?;
    let [config, instructions, introduction] =
        [Scaffold::CONFIG, Scaffold::INSTRUCTIONS_APPEND, Scaffold::INTRODUCTION_APPEND].map(existing);
    let (config, instructions, introduction) = (config?, instructions?, introduction?);
    let scaffold = Scaffold {
        suite: suite.as_ref(),
        upstream: upstream.as_ref(),
        is_concept: args.concept,
        config: config.as_deref(),
        instructions: instructions.as_deref(),
        introduction: introduction.as_deref(),
        stub_text: greenflag_feedback::STUB_TEXT,
    };

    let mut files = scaffold.files(&args.slug)?;
    if has_contents(&args.folder.join(&files[0].path)) {
        files.retain(|file| file.owner != Owner::Sample);
    }
    let mut lines = Vec::new();
    for file in &files {
        lines.push(format!("{:>9} {}", put(&args.folder, file, limits.canonical_data_bytes)?, harmless(&file.path)));
    }
    let (name, sb3) = (greenflag_exercism::starter::path(&args.slug), starter::sb3(&args.folder, &all_limits));
    let is_from_upstream = suite.is_some() && upstream.is_some();
    let mut generated = Vec::from_iter(is_from_upstream.then(|| (&*files[0].path, files[0].text.as_bytes(), true)));
    match &sb3 {
        Ok(bytes) => {
            let path = args.folder.join(&name);
            let is_same = files::read(&path, bytes.len()).is_ok_and(|old| old == *bytes);
            lines.push(format!("{:>9} {name}", replace(&path, bytes, is_same)?));
            generated.push((&name, bytes, false));
        }
        Err(error) => terminal::warning(&format!("{name} is not written: {error:#}")),
    }
    track::note_generated(&args.folder, &generated, &all_limits)?;
    if let Some(suite) = suite {
        warn_of_unsolvable(&args.slug, suite.unsolvable());
        for LeftOut { title, reason } in suite.left_out() {
            lines.push(format!("{FAINT} left out {title:?}: {reason}{FAINT:#}"));
        }
        let count = suite.test_count();
        lines.push(format!("{} has {count} test{}.", args.slug, if count == 1 { "" } else { "s" }));
    } else if files[0].owner == Owner::Sample {
        lines.push(format!("{} has sample tests. Write your own into {}.", args.slug, harmless(&files[0].path)));
    }
    Ok(lines.join("\n"))
}

pub(crate) fn warn_of_unsolvable(slug: &str, cases: &[Misfit]) {
    for case in cases {
        terminal::warning(&format!(
            "{slug}: {} keeps a case that a Scratch project may be unable to pass, {case}. Give it `include = false` \
             there, and run this again",
            Scaffold::TESTS_TOML
        ));
    }
}

/// A slip in the slug would fill another exercise's folder with this one's tests.
fn check_slug(args: &Args) -> anyhow::Result<()> {
    let Ok(folder) = args.folder.canonicalize() else { return Ok(()) };
    let own = folder.file_name().unwrap_or_default().to_string_lossy();
    ensure!(
        own == args.slug || !folder.join(format!("{own}.scratchblocks")).exists(),
        "{} holds the exercise {own:?}, not {:?}",
        args.folder.display(),
        args.slug
    );
    Ok(())
}

/// The text of canonical data, after its path.
type Data = (PathBuf, String);

fn sources(args: &Args, limits: &greenflag_exercism::Limits) -> anyhow::Result<(Option<Upstream>, Option<Data>)> {
    if let Some(path) = &args.canonical_data {
        let data = files::read_text(path, limits.canonical_data_bytes)?;
        return Ok((upstream::read(files::folder_of(path), limits)?, Some((path.clone(), data))));
    }
    let Some(checkout) = &args.problem_specifications else { return Ok((None, None)) };
    let folder = upstream::exercises_in(checkout)?.join(&args.slug);
    let upstream = upstream::read(&folder, limits)?;
    let upstream = upstream.with_context(|| format!("{} has no exercise {:?}", checkout.display(), args.slug))?;
    let data = upstream.canonical_data.clone().map(|data| (folder.join("canonical-data.json"), data));
    Ok((Some(upstream), data))
}

/// configlet creates an exercise's files empty.
fn has_contents(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|existing| existing.len() > 0)
}

/// Says what became of the file.
fn put(folder: &Path, file: &ScaffoldFile, limit: usize) -> anyhow::Result<&'static str> {
    let path = folder.join(&file.path);
    if has_contents(&path) && file.owner != Owner::Generator {
        return Ok("kept");
    }
    let is_same = files::read_text_if_any(&path, limit).is_ok_and(|text| text.as_ref() == Some(&file.text));
    replace(&path, file.text.as_bytes(), is_same)
}

fn replace(path: &Path, bytes: &[u8], is_same: bool) -> anyhow::Result<&'static str> {
    if is_same {
        return Ok("unchanged");
    }
    let outcome = if has_contents(path) { "updated" } else { "created" };
    files::write_in_new_folders(path, bytes).map(|()| outcome)
}
