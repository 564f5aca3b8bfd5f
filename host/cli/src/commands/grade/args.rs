//! The arguments of `greenflag grade`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::class::{SearchOptions, Shard};
use crate::commands::report_file;
use crate::files;
use crate::materials::AssetArgs;
use crate::plugins::PluginArgs;
use crate::test_options::TestOptionArgs;

const EXAMPLES: &str = "\
Examples:
  greenflag grade leap.sb3 --spec spec.json
  greenflag grade class/ --spec spec.json
  greenflag grade export.zip late/ --spec spec.json --out marks.csv
  greenflag grade export.zip --spec spec.json --out report.html
  greenflag grade export.zip --spec spec.json --gradebook sheet.csv --grade-column Grade --out filled.csv
  greenflag grade export.zip --spec spec.json --pages feedback.zip
  greenflag grade school/ --spec spec.json --format json --shard 1/4

Exits with 0 if every submission passes every test, with 1 if not, and with 2 if the spec
or the call is unusable, or the one project that is named cannot be tested. Ctrl-C keeps
the rows that are finished, and exits with 130.";

/// Test one project or a whole class, and report the marks
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Projects, folders to search, and zips of submissions
    #[arg(value_name = "PATH", required = true)]
    pub(super) paths: Vec<PathBuf>,
    /// The tests
    #[arg(long, value_name = "FILE")]
    pub(super) spec: PathBuf,
    /// The project that the class started from [default: the exercise's .meta/starter.sb3, .json or .scratchblocks]
    #[arg(long, value_name = "FILE")]
    pub(super) starter: Option<PathBuf>,
    /// A right solution, whose drawings are shown beside the learners' [default: the exercise's example]
    #[arg(long, value_name = "FILE")]
    pub(super) example: Option<PathBuf>,
    #[command(flatten)]
    pub(super) assets: AssetArgs,
    /// What to write [default: by the ending of --out, or else text]
    #[arg(long, value_enum)]
    pub(super) format: Option<FormatName>,
    /// Write to this file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    pub(super) out: Option<PathBuf>,
    /// Fill in this CSV sheet from Moodle or Canvas, in place of a report
    #[arg(long, value_name = "SHEET", requires = "grade_column", conflicts_with_all = ["format", "semicolons"])]
    pub(super) gradebook: Option<PathBuf>,
    /// The heading of the sheet's column for the grades
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub(super) grade_column: Option<String>,
    /// The heading of its column for feedback in words [default: Moodle's, if it is there]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    pub(super) feedback_column: Option<String>,
    /// The grade for a project that passes every test [default: the sheet's maximum]
    #[arg(long, value_name = "NUMBER", requires = "gradebook", value_parser = positive)]
    pub(super) max_grade: Option<f64>,
    /// Also write a page for each learner to this folder or .zip, named so that Moodle or Canvas hands it back
    #[arg(long, value_name = "PATH")]
    pub(super) pages: Option<PathBuf>,
    /// For each test of a game that fails, save a picture of that moment and a short animation in this folder
    #[arg(long, value_name = "DIR")]
    pub(super) replays: Option<PathBuf>,
    /// Write CSV with semicolons and decimal commas, as Excel expects in much of Europe
    #[arg(long)]
    pub(super) semicolons: bool,
    /// Grade only the Ith of N equal shares of the class, counting from 1
    #[arg(long, value_name = "I/N")]
    pub(super) shard: Option<Shard>,
    /// Use this many cores [default: all]
    #[arg(long, short, value_name = "N")]
    pub(super) jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    pub(super) search: SearchOptions,
    #[command(flatten)]
    pub(super) test_options: TestOptionArgs,
    #[command(flatten)]
    pub(super) plugins: PluginArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum FormatName {
    /// Each test of one project, or a table of a class
    Text,
    /// One project's report, or a line of JSON for each learner of a class
    Json,
    /// A spreadsheet with a row for each learner
    Csv,
    /// One web page, with each learner's tests, comments and scripts
    Html,
}

impl Args {
    pub(super) fn format_name(&self) -> FormatName {
        self.format.unwrap_or_else(|| match report_file::ending(self.out.as_deref()).as_str() {
            _ if self.gradebook.is_some() => FormatName::Csv,
            "json" | "jsonl" => FormatName::Json,
            "csv" => FormatName::Csv,
            "html" | "htm" => FormatName::Html,
            _ => FormatName::Text,
        })
    }

    /// Teachers keep these in the folder of submissions.
    pub(super) fn is_own_file(&self, path: &Path) -> bool {
        let partial = self.out.as_deref().and_then(files::partial_of);
        let mut own = [&self.out, &partial, &self.gradebook, &self.pages].into_iter().flatten().chain([&self.spec]);
        // An earlier run's pages have the names of a platform's files.
        let is_page = |pages: &PathBuf| {
            path.ancestors().any(|above| above.file_name() == pages.file_name() && files::is_same(pages, above))
        };
        own.any(|own| own.file_name() == path.file_name() && files::is_same(own, path))
            || (self.pages.iter().any(is_page) && path.extension().is_some_and(|ending| ending == "html"))
    }
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_normal() && *number > 0.0)
        .ok_or("give a number above 0")
}
