//! `greenflag convert`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{anyhow, bail};
use greenflag_project::{Format, LoadError, Loss, Package, Project};

use crate::limits::{Limits, Timing};
use crate::materials::{AssetArgs, ExerciseMaterials};
use crate::supervisor::{Order, Supervisor};
use crate::{files, terminal};

const EXAMPLES: &str = "\
Examples:
  greenflag convert leap.sb3 leap.scratchblocks     Text that a mentor can read
  greenflag convert leap.scratchblocks leap.sb3     A file that opens in Scratch
  greenflag convert game.sb3 small.sb3 --shrink     Small enough to upload to Exercism";

/// Change a project between .sb3, .json and .scratchblocks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An .sb3, a project.json or scratchblocks text
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, ending in .sb3, .json or .scratchblocks
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Drop what tests don't need, sounds first, to fit Exercism's upload limit
    #[arg(long)]
    shrink: bool,
    #[command(flatten)]
    assets: AssetArgs,
}

/// A converted project, and what its user should know about it.
struct Conversion {
    bytes: Vec<u8>,
    left_behind: Vec<String>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    format_named_by(&args.output)?;
    files::check_distinct(&args.output, [&args.input])?;
    let mut supervisor = Supervisor::new(Timing::UNLIMITED, &[]);
    // The input, its unpacked files and the output are all held at once.
    supervisor.limits.memory_bytes *= 2;
    let (left_behind, bytes) =
        supervisor.run(&mut None, Order::only())?.map_err(|stopped| anyhow!(stopped.explanation))?;
    files::write(&args.output, &bytes)?;
    report(&args.output, &Conversion { bytes, left_behind }, args.goal())?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    /// The size to shrink to.
    fn goal(&self) -> Option<usize> {
        self.shrink.then_some(Limits::default().exercism.upload_bytes)
    }
}

/// Returns the parts of a [`Conversion`].
pub(crate) fn work(args: &Args) -> anyhow::Result<(Vec<String>, Vec<u8>)> {
    let (limits, goal) = (Limits::default(), args.goal());
    let bytes = files::read(&args.input, limits.project.file_bytes)?;
    let format = format_named_by(&args.output)?;
    let materials = match format {
        Format::Text => ExerciseMaterials::default(),
        Format::Json | Format::Sb3 => {
            ExerciseMaterials::near(&args.input, args.assets.assets.as_deref(), None, &limits)?
        }
    };
    crate::worker::confine();
    let open = |bytes| Package::open_with(bytes, &materials.collection, &limits.project);
    let conversion = match format {
        Format::Text => Project::load(bytes, &limits.project).map(|project| to_text(&project)),
        Format::Json => open(bytes).and_then(|package| to_json(package, goal)),
        Format::Sb3 => open(bytes).and_then(|package| to_sb3(package, goal)),
    };
    let conversion = conversion.map_err(|error| files::cannot_load(&args.input, &error))?;
    Ok((conversion.left_behind, conversion.bytes))
}

fn format_named_by(path: &Path) -> anyhow::Result<Format> {
    Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("sb3") => Format::Sb3,
        Some("json") => Format::Json,
        Some("scratchblocks") => Format::Text,
        _ => bail!("cannot tell which format to write: end {} in .sb3, .json or .scratchblocks", path.display()),
    })
}

fn to_text(project: &Project) -> Conversion {
    let (text, losses) = project.to_text_with_losses();
    Conversion { bytes: text.into_bytes(), left_behind: losses.iter().map(ToString::to_string).collect() }
}

fn to_json(mut package: Package, goal: Option<usize>) -> Result<Conversion, LoadError> {
    if goal.is_some_and(|goal| package.json().len() > goal) {
        package.shorten_ids()?;
    }
    let mut left_behind = Vec::from_iter(counted(package.own_files(), "file", " of pictures and sounds"));
    left_behind.extend(package.lacks_comments().then(|| Loss::Comments.to_string()));
    Ok(Conversion { bytes: package.json().into(), left_behind })
}

fn to_sb3(mut package: Package, goal: Option<usize>) -> Result<Conversion, LoadError> {
    if let Some(slots) = counted(package.misfit_conditions(), "six-sided slot", "") {
        terminal::warning(&format!(
            "Scratch will run this project, but cannot draw all of its scripts: it has {slots} with a value in place \
             of a condition. Write `if <(done) = [true]> then`, not `if (done) then`"
        ));
    }
    let mut left_behind = Vec::from_iter(counted(package.missing_pictures(), "picture", " that the input lacks"));
    left_behind.extend(package.lacks_comments().then(|| Loss::Comments.to_string()));
    if let Some(goal) = goal {
        let dropped = package.shrink(goal)?;
        left_behind.extend(counted(dropped.sounds, "file", " of sounds (their names and lengths are kept)"));
        left_behind.extend(counted(dropped.pictures, "picture", " that no block depends on"));
    }
    Ok(Conversion { bytes: package.to_sb3()?, left_behind })
}

fn counted(count: usize, noun: &str, rest: &str) -> Option<String> {
    (count > 0).then(|| format!("{count} {noun}{}{rest}", if count == 1 { "" } else { "s" }))
}

fn report(path: &Path, conversion: &Conversion, goal: Option<usize>) -> std::io::Result<()> {
    let mut out = terminal::stdout();
    let size = conversion.bytes.len();
    let against_limit = match goal {
        Some(goal) if size <= goal => format!(", within Exercism's limit of {goal}"),
        Some(goal) => format!(", {} over Exercism's limit of {goal}", size - goal),
        None => String::new(),
    };
    writeln!(out, "Wrote {}: {size} bytes{against_limit}.", terminal::harmless(&path.to_string_lossy()))?;
    if !conversion.left_behind.is_empty() {
        writeln!(out, "Left behind:")?;
    }
    for loss in &conversion.left_behind {
        writeln!(out, "  - {}", terminal::harmless(loss))?;
    }
    if goal.is_some_and(|goal| size > goal) {
        terminal::warning("it is still too big to upload: remove blocks, list items or costumes that you don't need");
    }
    Ok(())
}
