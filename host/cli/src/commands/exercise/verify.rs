//! `greenflag exercise verify`

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, anyhow, bail, ensure};
use greenflag_decisions::{Options, Spec, Verdict};
use greenflag_exercism::{Exercise, MaterialFiles, Scaffold};
use greenflag_feedback::{Scope, describe_load_error};
use greenflag_grader::GradedProject;
use greenflag_project::{Materials, Package, Project};

use super::edits::{self, EditPolicy};
use crate::analyzer_config::{AnalyzerConfig, measurer_for};
use crate::limits::{Limits, Timing};
use crate::materials::ExerciseMaterials;
use crate::supervisor::{Order, Supervisor};
use crate::terminal::{self, BAD, GOOD, harmless, harmless_lines};
use crate::test_options::{self, ExerciseSettings};
use crate::{files, starter, worker};

const EXAMPLES: &str = "\
Examples:
  greenflag exercise verify exercises/practice/leap
  greenflag exercise verify exercises/*/* --edits deny

Exits with 0 if every exercise is sound, 1 if one is not, and 2 if a folder is not an exercise.";

/// Check that each exercise's example passes and its stub does not, and show the wrong edits that no test notices
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The exercises' folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// What to do about small edits of the example that change its results and still pass
    #[arg(long, value_enum, default_value_t = EditPolicy::Show)]
    edits: EditPolicy,
}

pub(super) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let (supervisor, mut worker) = (Supervisor::new(Timing::GRADE, &[]), None);
    let mut out = terminal::stdout();
    let (mut sound, mut code) = (0, 0);
    for (index, folder) in args.folders.iter().enumerate() {
        let name = folder.to_string_lossy();
        let order = Order { name: &name, input: index, bytes: &[], full_memory: None };
        let checked: Checked =
            supervisor.run(&mut worker, order)?.map_or_else(|stopped| Err((1, stopped.reason)), |it| it.0);
        match checked {
            Ok((tests, edits)) => {
                sound += 1;
                let edits = edits.replace('\n', "\n     ");
                writeln!(
                    out,
                    "{GOOD}ok{GOOD:#}   {}: {tests} of {tests} tests pass{}",
                    harmless(&name),
                    harmless_lines(&edits)
                )?;
            }
            Err((severity, error)) => {
                code = code.max(severity);
                let problem = error.replace('\n', "\n     ");
                writeln!(out, "{BAD}FAIL{BAD:#} {}: {}", harmless(&name), harmless_lines(&problem))?;
            }
        }
    }
    writeln!(out, "Sound exercises: {sound} of {}", args.folders.len())?;
    Ok(ExitCode::from(code))
}

/// How many tests a sound exercise has and what came of editing its example, or else the exit code and what is wrong.
type Checked = Result<(usize, String), (u8, String)>;

/// A job is the index of a folder. The worker is not confined, since it reads the next folder after running the last.
pub(super) fn work(args: &Args) -> ! {
    let limits = &Limits::default();
    worker::serve(|index: usize, _| {
        let folder = &args.folders[index];
        let check = |exercise| {
            Check { folder, exercise, materials: ExerciseMaterials::of(folder, limits)?, limits }.run(args.edits)
        };
        let checked: Checked = match open(folder, limits) {
            Ok(exercise) => check(exercise).map_err(|error| (1, format!("{error:#}"))),
            Err(error) => Err((2, format!("{error:#}"))),
        };
        Ok((checked, Vec::new()))
    })
}

fn open(folder: &Path, limits: &Limits) -> anyhow::Result<Exercise> {
    let exercise = Exercise::open(folder, &limits.exercism)?;
    ensure!(exercise.is_from_track(), "it is not an exercise, since it has no {}", Scaffold::CONFIG);
    Ok(exercise)
}

struct Check<'a> {
    folder: &'a Path,
    exercise: Exercise,
    materials: ExerciseMaterials,
    limits: &'a Limits,
}

impl Check<'_> {
    /// An error says what is wrong with the exercise.
    fn run(&self, policy: EditPolicy) -> anyhow::Result<(usize, String)> {
        let spec = self.spec()?;
        let options = ExerciseSettings::of(&self.exercise)?.options(self.limits);
        test_options::unknown_limits(&self.exercise).for_each(|problem| self.warn(&problem));
        if let Err(error) = AnalyzerConfig::of(&self.exercise) {
            self.warn(&error.to_string());
        }
        let name = self.exercise.config().files.reference_solution();
        let name = name.context("its config names no solution under files.example or files.exemplar")?;
        let example = self.load(name)?.with_context(|| format!("the example {name:?} does not load"))?;
        let graded = worker::apart(|| {
            let graded = self.grade(&spec, &example, &self.materials, &options)?;
            passes(name, &graded).map(|()| graded)
        })?;
        self.stub_does_not_pass(&spec, &options)?;
        worker::apart(|| self.starter_does_not_pass(&spec, &options))?;
        self.nothing_hides_the_stub()?;
        worker::apart(|| self.learners_starter_serves(name, &spec, &options))?;
        Ok((spec.tests().count(), edits::check(&graded, self.folder, policy, self.limits)?))
    }

    fn grade<'a>(
        &self,
        spec: &'a Spec,
        project: &'a Project,
        materials: &'a ExerciseMaterials,
        options: &Options<'a>,
    ) -> anyhow::Result<GradedProject<'a>> {
        let options = measurer_for(&self.exercise, spec).measure(spec, project, options.clone());
        Ok(worker::grade(spec, project, materials, options.map_err(anyhow::Error::msg)?))
    }

    fn spec(&self) -> anyhow::Result<Spec> {
        let file = self.exercise.spec(self.limits.spec.file_bytes)?;
        let spec = Spec::parse(&file.bytes, &self.limits.spec);
        let spec = spec.with_context(|| format!("the spec {:?} is not valid", file.name))?;
        spec.warnings.iter().for_each(|warning| self.warn(&format!("{}: {warning}", file.name)));
        let task_ids: Vec<_> = spec.tests().map(|test| test.task_id).collect();
        self.exercise.task_problems(&task_ids, &self.limits.exercism).iter().for_each(|problem| self.warn(problem));
        Ok(spec)
    }

    fn stub_does_not_pass(&self, spec: &Spec, options: &Options<'_>) -> anyhow::Result<()> {
        let name = self.exercise.config().files.solution.first();
        let name = name.context("its config names no stub under files.solution")?;
        match self.load(name)? {
            Ok(stub) => {
                let report = self.grade(spec, &stub, &self.materials, options)?.report;
                ensure!(report.verdict != Verdict::Pass, "the stub {name:?} already passes every test");
            }
            Err(error) => self.warn(&format!("the stub {name:?} does not load: {error}")),
        }
        Ok(())
    }

    fn starter_does_not_pass(&self, spec: &Spec, options: &Options<'_>) -> anyhow::Result<()> {
        if let Some(starter) = &self.materials.starter {
            let verdict = self.grade(spec, starter, &self.materials, options)?.report.verdict;
            ensure!(verdict != Verdict::Pass, "the starter project already passes every test");
        }
        Ok(())
    }

    /// It is all that a learner has of the exercise's art, in the editor and for running the tests at home.
    fn learners_starter_serves(&self, example: &str, spec: &Spec, options: &Options<'_>) -> anyhow::Result<()> {
        let limits = self.limits;
        let Some(file) = MaterialFiles::of(self.folder)?.learners_starter(limits.project.file_bytes)? else {
            return Ok(());
        };
        let (name, size, most) = (&file.name, file.bytes.len(), limits.exercism.upload_bytes);
        if size > most {
            self.warn(&format!("{name} has {size} bytes, but a learner can submit only {most}"));
        }
        let mut collection = Materials::default();
        let loaded = collection.load_starter(file.bytes.clone(), &limits.project);
        let loaded = loaded.map_err(|error| anyhow!("{name} does not load: {}", describe_load_error(&error)))?;
        let is_current =
            |new: Package| Package::open(file.bytes, &limits.project).is_ok_and(|old| old.json() == new.json());
        if !starter::make(self.folder, limits).is_ok_and(is_current) {
            self.warn(&format!("{name} is out of date: `greenflag exercise new` writes it again"));
            return Ok(());
        }
        let Ok(project) = Project::load(self.exercise.read(example, limits.project.file_bytes)?, &limits.project)
        else {
            return Ok(());
        };
        let at_home = ExerciseMaterials { collection, starter: Some(worker::guarded(loaded)) };
        let (home, here) = (at_home.dress(project.clone()), self.materials.dress(project));
        if home.targets() != here.targets() {
            let home = worker::guarded(home);
            ensure!(
                self.grade(spec, &home, &at_home, options)?.report.verdict == Verdict::Pass,
                "the example needs a picture or sound that {name} lacks: name it in the stub, with //Costume: or //Sound:"
            );
        }
        Ok(())
    }

    /// An upload that is left in the folder would be tested in place of every learner's solution.
    fn nothing_hides_the_stub(&self) -> anyhow::Result<()> {
        let tested = self.exercise.submission(&self.limits.project)?.name;
        let mut stubs = self.exercise.config().files.solution.iter();
        ensure!(
            stubs.any(|stub| files::is_same(&self.folder.join(stub), &self.folder.join(&tested))),
            "{tested:?} would be tested in place of a learner's solution: move it into .meta/"
        );
        Ok(())
    }

    /// The outer error is for a file that cannot be read.
    fn load(&self, name: &str) -> anyhow::Result<anyhow::Result<Project>> {
        let limits = &self.limits.project;
        Ok(Project::load(self.exercise.read(name, limits.file_bytes)?, limits)
            .map(|project| worker::guarded(self.materials.dress(project)))
            .map_err(|error| anyhow!(describe_load_error(&error))))
    }

    fn warn(&self, problem: &str) {
        terminal::warning(&format!("{}: {problem}", self.folder.display()));
    }
}

fn passes(name: &str, example: &GradedProject<'_>) -> anyhow::Result<()> {
    let tests = example.feedback(&example.evidence(Scope::FailingTests), None);
    let failing: Vec<_> = tests.iter().filter(|test| test.verdict != Verdict::Pass).collect();
    if let Some(first) = failing.first() {
        let (failed, all) = (failing.len(), tests.len());
        bail!("the example {name:?} fails {failed} of {all} tests, first {:?}:\n{}", first.name, first.message);
    }
    Ok(())
}
