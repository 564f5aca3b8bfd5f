//! `greenflag plugin run`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Context;
use greenflag_grader::Reviewer;
use greenflag_grader::plugins::{Plugins, Report, Subject, Usage, plugin_name};
use greenflag_grader::report::{findings, metrics};
use greenflag_sdk::Value;

use crate::limits::{Limits, Timing};
use crate::materials::ExerciseMaterials;
use crate::plugins::{self, SandboxArgs};
use crate::supervisor::Supervisor;
use crate::terminal::{STRONG, harmless};
use crate::test_options::{ExerciseSettings, TestOptionArgs, load_spec};
use crate::worker::link::Output;
use crate::worker::progress::Guard;
use crate::{files, terminal, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag plugin run my_checks.wasm leap.sb3
  greenflag plugin run my_checks.wasm leap.sb3 --spec spec.json --save-input tests/leap.json
  greenflag plugin run my_checks.wasm leap.sb3 --settings '{\"max_blocks\": 40}'

Exits with 1 if the plugin fails or any of its output is refused.";

/// Run one plugin on a project, and show its output, its log and its use of each limit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The built plugin
    #[arg(value_name = "FILE.wasm")]
    plugin: PathBuf,
    /// An .sb3, a project.json or scratchblocks text
    project: PathBuf,
    /// Run these tests first, so that the plugin sees what happened in them
    #[arg(long, value_name = "FILE")]
    spec: Option<PathBuf>,
    /// The exercise's name, as the plugin sees it
    #[arg(long, default_value = "", hide_default_value = true)]
    slug: String,
    /// The plugin's own settings, as an exercise would give them
    #[arg(long, value_name = "JSON", value_parser = |json: &str| serde_json::from_str::<Value>(json))]
    settings: Option<Value>,
    /// Write what the plugin sees to this file, for a unit test
    #[arg(long, value_name = "FILE")]
    save_input: Option<PathBuf>,
    #[command(flatten)]
    sandbox: SandboxArgs,
    #[command(flatten)]
    test_options: TestOptionArgs,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    if let Some(file) = &args.save_input {
        files::check_distinct(file, args.spec.iter().chain([&args.project, &args.plugin]))?;
    }
    let timing = Timing { runs: Timing::ANALYZE.runs, ..Timing::UNLIMITED };
    Supervisor::new(timing, &args.test_options.allowed_servers).run_command(args.save_input.as_deref())
}

/// Returns the exit code, and what `--save-input` saves.
pub(super) fn work(args: &Args) -> anyhow::Result<(u8, Vec<u8>)> {
    let limits = Limits::default();
    let mut plugins = Plugins::first_party(args.sandbox.limits(), args.sandbox.cache()).guarded_by(Arc::new(Guard));
    plugins::add_file(&mut plugins, &args.plugin)?;
    worker::apart(|| plugins.compile());
    let mut reviewer = Reviewer::new(plugins);
    reviewer.exercise.slug.clone_from(&args.slug);
    reviewer.settings.extend(args.settings.clone().map(|settings| (plugin_name(&args.plugin), settings)));

    let project = files::load_project(&args.project, &limits.project)?;
    let tests = args.spec.as_deref().map(|path| {
        let options = args.test_options.options(ExerciseSettings::of_spec(path, &limits)?, &limits);
        anyhow::Ok((load_spec(path, &limits)?, options))
    });
    let tests = tests.transpose()?;
    let materials = args.spec.as_deref().map(|spec| ExerciseMaterials::near(spec, None, None, &limits));
    let materials = materials.transpose()?.unwrap_or_default();
    let project = materials.dress(project);
    worker::confine();
    let review = match &tests {
        Some((spec, options)) => {
            let options = reviewer.measure(spec, &project, options.clone()).map_err(anyhow::Error::msg)?;
            reviewer.review_with_messages(&worker::grade(spec, &project, &materials, options))
        }
        None => reviewer.review(&project),
    };
    let input = args.save_input.as_ref().map(|_| {
        let mut input = review.subject.input().clone();
        input.exercise_mut().settings = args.settings.clone().unwrap_or_default();
        serde_json::to_vec(input.document())
    });
    let input = input.transpose()?;
    // The others have run for the sake of a spec that reads their metrics.
    let report = review
        .reports
        .iter()
        .find(|report| report.plugin == plugin_name(&args.plugin))
        .context("the plugin has not run")?;
    let mut out = Output::Styled.buffered();
    print_output(&mut out, report, &review.subject)?;
    print_usage(&mut out, &report.usage.unwrap_or_default(), reviewer.plugins.limits())?;
    out.flush()?;
    report.problems().for_each(|problem| terminal::error(&problem));
    Ok((report.problems().next().is_some().into(), input.unwrap_or_default()))
}

fn print_output(out: &mut impl Write, report: &Report, subject: &Subject<'_>) -> io::Result<()> {
    for finding in &report.findings {
        findings::print(out, finding, subject)?;
    }
    metrics::print(out, &report.metrics)?;
    for (heading, lines) in [("Tags", &report.tags), ("Log", &report.log)] {
        if !lines.is_empty() {
            writeln!(out, "{STRONG}{heading}{STRONG:#}")?;
            lines.iter().try_for_each(|line| writeln!(out, "  {}", harmless(line)))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

fn print_usage(out: &mut impl Write, usage: &Usage, limits: &greenflag_grader::plugins::Limits) -> io::Result<()> {
    let rows = [
        ("input_bytes", usage.input_bytes, limits.input_bytes),
        ("fuel", usage.fuel, limits.fuel_for(usage.input_bytes)),
        ("memory_bytes", usage.memory_bytes, limits.memory_for(usage.input_bytes)),
        ("table_elements", usage.table_elements, limits.table_elements),
        ("output_bytes", usage.output_bytes, limits.output_bytes),
        ("milliseconds (compile)", usage.compile_time.as_millis() as u64, limits.milliseconds),
        ("milliseconds (run)", usage.run_time.as_millis() as u64, limits.milliseconds),
        ("module_bytes", usage.module_bytes, limits.module_bytes),
        ("functions", usage.functions, limits.functions),
        ("function_bytes", usage.function_bytes, limits.function_bytes),
        ("code_bytes", usage.code_bytes, limits.code_bytes),
        ("compile_bytes", usage.compile_bytes, limits.compile_bytes),
    ];
    writeln!(out, "{STRONG}{:<24} {:>12} {:>12}{STRONG:#}", "Limit", "Used", "Allowed")?;
    for (name, used, allowed) in rows {
        writeln!(out, "  {name:<22} {used:>12} {allowed:>12} {:>5.1}%", 100.0 * used as f64 / allowed.max(1) as f64)?;
    }
    writeln!(out, "  {:<22} {:>12} {:>12}", "stack_bytes", "-", limits.stack_bytes)?;
    writeln!(
        out,
        "Each byte of input adds {} fuel (fuel_per_input_byte) and {} memory_bytes (memory_per_input_byte).",
        limits.fuel_per_input_byte, limits.memory_per_input_byte
    )
}
