//! A worker's side of `greenflag grade`.

use std::num::NonZeroUsize;

use greenflag_decisions::{Options, Spec};
use greenflag_exercism::Exercise;
use greenflag_grader::Reviewer;
use greenflag_grader::report::{Csv, Dialect, Format, Html, Json, Label, References, Table, Text, WrittenFeedback};
use greenflag_project::Project;
use serde::{Deserialize, Serialize};

use super::args::{Args, FormatName};
use crate::analyzer_config::reviewer_for;
use crate::class::{self, Outputs};
use crate::limits::Limits;
use crate::materials::ExerciseMaterials;
use crate::protocol::Request;
use crate::test_options::{ExerciseSettings, exercise_of};
use crate::{files, worker};

/// What a worker is told, with the bytes of the spec. It does not read those files itself, so that one which starts in
/// mid-class marks as the others did, even if they have been changed meanwhile.
#[derive(Serialize, Deserialize)]
pub(super) struct Setup {
    pub(super) settings: ExerciseSettings,
    pub(super) is_one_project: bool,
    pub(super) cores: NonZeroUsize,
    /// Whether a gradebook has a column for feedback.
    pub(super) wants_feedback: bool,
}

/// The report's format, and what makes the learners' pages. They are one if the report is a page too.
pub(super) struct Formats {
    html: Option<Html>,
    other: Option<Box<dyn Format>>,
    reviewer: Reviewer,
}

impl Formats {
    pub(super) fn new(
        args: &Args,
        setup: &Setup,
        reviewer: Reviewer,
        references: impl FnOnce() -> anyhow::Result<References>,
    ) -> anyhow::Result<Self> {
        let other: Option<Box<dyn Format>> = match args.format_name() {
            _ if args.gradebook.is_some() => Some(Box::new(WrittenFeedback { is_wanted: setup.wants_feedback })),
            FormatName::Text if setup.is_one_project => Some(Box::new(Text)),
            FormatName::Text => Some(Box::new(Table)),
            FormatName::Json => Some(Box::new(Json { is_class: !setup.is_one_project })),
            FormatName::Csv => Some(Box::new(Csv(if args.semicolons { Dialect::Semicolons } else { Dialect::Commas }))),
            FormatName::Html => None,
        };
        let references = (other.is_none() || args.pages.is_some()).then(references).transpose()?;
        Ok(Self { html: references.map(Html::new).transpose()?, other, reviewer })
    }

    pub(super) fn outputs<'a>(&'a self, spec: &'a Spec, args: &Args) -> Outputs<'a> {
        let format = self.other.as_deref().or(self.html.as_ref().map(|html| html as &dyn Format));
        Outputs {
            spec,
            format: format.expect("there is a page if there is no other format"),
            pages: self.html.as_ref().filter(|_| args.pages.is_some()),
            reviewer: &self.reviewer,
            has_replays: args.replays.is_some(),
        }
    }
}

/// A job is one submission. The worker is confined before it looks at any.
pub(crate) fn work(args: &Args) -> ! {
    let mut prepared = None;
    worker::serve(|label: Label, bytes| {
        let (spec, options, materials, formats) = match &mut prepared {
            Some(prepared) => prepared,
            None => prepared.insert(worker::apart(|| prepare(args))?),
        };
        Ok(class::grade_one(formats.outputs(spec, args), options, materials, &label, bytes)?)
    })
}

fn prepare(args: &Args) -> anyhow::Result<(Spec, Options<'static>, ExerciseMaterials, Formats)> {
    let limits = Limits::default();
    let (setup, spec): (Setup, _) = worker::link::ask(Request::Setup);
    let spec = Spec::parse(&spec, &limits.spec)?;
    let materials =
        ExerciseMaterials::near(&args.spec, args.assets.assets.as_deref(), args.starter.as_deref(), &limits)?;
    let (plugins, exercise) = (args.plugins.load()?, exercise_of(&args.spec, &limits)?);
    let reviewer = match &exercise {
        Some(exercise) => reviewer_for(exercise, plugins, Some(&args.plugins)),
        None => Reviewer::new(plugins),
    };
    reviewer.plugins.compile();
    let formats = Formats::new(args, &setup, reviewer, || references(args, exercise.as_ref(), &materials, &limits))?;
    let options = Options { cores: setup.cores, ..args.test_options.options(setup.settings, &limits) };
    worker::confine();
    Ok((spec, options, materials, formats))
}

/// A stub or an example that does not load is for `exercise verify` to report, and costs only the comparison.
fn references(
    args: &Args,
    exercise: Option<&Exercise>,
    materials: &ExerciseMaterials,
    limits: &Limits,
) -> anyhow::Result<References> {
    let load = |name: Option<&str>| {
        Project::load(exercise?.read(name?, limits.project.file_bytes).ok()?, &limits.project).ok()
    };
    let files_of_exercise = exercise.filter(|it| it.is_from_track()).map(|exercise| &exercise.config().files);
    let example = match &args.example {
        Some(path) => Some(files::load_project(path, &limits.project)?),
        None => load(files_of_exercise.and_then(|files| files.reference_solution())),
    };
    Ok(References {
        starter: materials.starter.clone().or_else(|| load(files_of_exercise?.solution.first().map(String::as_str))),
        example: example.map(|example| worker::guarded(materials.dress(example))),
    })
}
