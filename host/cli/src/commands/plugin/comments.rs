//! `greenflag plugin comments`

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use greenflag_grader::plugins::SPEC_MESSAGE;

use crate::files;
use crate::plugins::PluginArgs;
use crate::worker::link::Output;

const EXAMPLES: &str = "\
Examples:
  greenflag plugin comments website-copy/analyzer-comments
  greenflag plugin comments website-copy/analyzer-comments --plugin my_checks.wasm

The comment scratch.general.loose_blocks becomes DIR/scratch/general/loose_blocks.md.";

/// Write the Markdown of every comment, as Exercism's website-copy keeps it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The analyzer-comments folder. Files of the same names are replaced
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    plugins: PluginArgs,
}

pub(super) fn work(args: &Args) -> anyhow::Result<()> {
    let reports = super::probe(&args.plugins.load()?)?;
    let mut texts = BTreeMap::from([(SPEC_MESSAGE.pointer, SPEC_MESSAGE.markdown.trim())]);
    for report in &reports {
        for (pointer, text) in &report.markdown {
            let first = *texts.entry(pointer).or_insert(text.trim());
            ensure!(first == text.trim(), "the plugin {:?} words {pointer} differently from another", report.plugin);
        }
    }
    for (pointer, text) in &texts {
        let file = args.folder.join(pointer.replace('.', "/") + ".md");
        let folder = files::folder_of(&file);
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        files::write(&file, format!("{text}\n").as_bytes())?;
    }
    writeln!(Output::Styled, "Comments written to {}: {}", args.folder.display(), texts.len())?;
    Ok(())
}
