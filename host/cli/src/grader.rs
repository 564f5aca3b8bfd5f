//! Takes each submission of a class from its bytes to its row.

use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};

use greenflag_decisions::{Options, Spec, evaluate_with};
use greenflag_feedback::{diagnose_project, test_names};
use greenflag_project::Project;
use greenflag_vm::Program;

use crate::backstop::Backstop;
use crate::class::{Ration, RationedRunner, Roster, Shard, Spool, Submission, workers};
use crate::examiner::Examination;
use crate::limits::Limits;
use crate::report::{Entry, Format, Obstacle, Row, Sheet};
use crate::threads;

pub(crate) struct Grader<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) options: Options<'a>,
    pub(crate) limits: &'a Limits,
    pub(crate) cores: NonZeroUsize,
}

impl<'a> Grader<'a> {
    pub(crate) fn grade(
        &self,
        roster: &'a Roster,
        shard: Option<Shard>,
        format: &dyn Format,
    ) -> anyhow::Result<Sheet<'a>> {
        let submissions = shard.unwrap_or(Shard::WHOLE).select(&roster.submissions);
        let workers = self.cores.get().min(submissions.len()).max(1);
        let shared_folders = roster.shared_folders().len();
        let pieces = Spool::new();
        let rows = workers::map(&submissions, workers, |index, submission| {
            let (number, path) = (index + 1, submission.path.as_str());
            let record = |examination: Result<&Examination<'_>, &Obstacle>| {
                let entry = Entry { number, path, name: &path[shared_folders..], examination };
                let piece = pieces.keep(&format.piece(&entry)?)?;
                Ok(Row::new(&entry, piece))
            };
            // A bug that one project brings out must not cost the others their marks.
            panic::catch_unwind(AssertUnwindSafe(|| self.examine(roster, submission, workers, record)))
                .unwrap_or_else(|_| record(Err(&Obstacle::plain(threads::BUG.to_owned()))))
        })?;
        Ok(Sheet { spec: self.spec, tests: test_names(self.spec).collect(), rows, left_out: &roster.left_out, pieces })
    }

    fn examine(
        &self,
        roster: &Roster,
        submission: &Submission,
        workers: usize,
        record: impl Fn(Result<&Examination<'_>, &Obstacle>) -> anyhow::Result<Row>,
    ) -> anyhow::Result<Row> {
        let Self { spec, limits, .. } = *self;
        tracing::info!(path = submission.path, "grading");
        let ration = Ration::new(&limits.class, workers);
        let project = match ration.load(&limits.project, |limits| load(roster, submission, limits)) {
            Ok(project) => project,
            Err(obstacle) => return record(Err(&obstacle)),
        };

        let backstop = Backstop::after(limits.clock)?;
        let cores = NonZeroUsize::new(self.cores.get() / workers);
        let mut options = Options { interrupt: Some(backstop.flag()), cores, ..self.options.clone() };
        let program = Program::new(&project).with_engine(options.engine);
        let runner = RationedRunner { runner: &program, ration: &ration, backstop: &backstop };
        let report = evaluate_with(spec, &project, &runner, &options);
        options.limits.memory_bytes = options.limits.memory_bytes.min(limits.class.evidence_memory_bytes);
        record(Ok(&Examination { spec, project: &project, report, runner: &runner, options, limits }))
    }
}

fn load(roster: &Roster, submission: &Submission, limits: &greenflag_project::Limits) -> Result<Project, Obstacle> {
    let bytes = roster.read(submission, limits.file_bytes);
    let bytes = bytes.map_err(|cause| Obstacle::plain(format!("The file cannot be read: {cause}.")))?;
    Project::load(bytes, limits).map_err(|error| Obstacle {
        reason: error.to_string(),
        explanation: diagnose_project(submission.file_name(), &error),
    })
}
