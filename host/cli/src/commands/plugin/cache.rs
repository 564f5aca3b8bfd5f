//! `greenflag plugin cache`

use std::io::Write;

use anyhow::Context;

use crate::plugins::PluginArgs;
use crate::worker::link::Output;

const EXAMPLES: &str = "\
Examples:
  greenflag plugin cache --plugin-dir /opt/analyzer/plugins --plugin-cache /opt/analyzer/cache

Run it when an image is built. The cache may then be read-only, and suits any CPU of that architecture.";

/// Compile plugins ahead of time, so that later commands start quickly
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    plugins: PluginArgs,
}

pub(super) fn work(args: &Args) -> anyhow::Result<()> {
    let cache = args.plugins.sandbox.cache().context("there is no cache folder: name one with --plugin-cache")?;
    let folder = cache.folder();
    // Wasmtime passes over a folder that it can't write to in silence.
    std::fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    let reports = super::probe(&args.plugins.load()?)?;
    let compiled = reports.iter().filter(|report| report.usage.is_some()).count();
    writeln!(Output::Styled, "Plugins compiled into {}: {compiled}", folder.display())?;
    Ok(())
}
