//! Takes each submission of a class from its bytes to its row.

use std::collections::BTreeMap;
use std::io;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use greenflag_decisions::{Options, Spec};
use greenflag_feedback::{describe_load_error, diagnose_project};
use greenflag_grader::GradedProject;
use greenflag_grader::report::{Entry, Format, LoadFailure, Row};
use greenflag_project::Project;
use greenflag_vm::Program;

use crate::backstop::Backstop;
use crate::class::{LineWriter, Ration, RationedRunner, Roster, Shard, Spool, Submission, Ticket, workers};
use crate::limits::Limits;
use crate::threads;

pub(crate) struct ClassGrader<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) options: Options<'a>,
    pub(crate) limits: &'a Limits,
    pub(crate) cores: NonZeroUsize,
    /// Once it is set, no further submission is finished.
    pub(crate) stop: Arc<AtomicBool>,
}

/// What the format made for each row.
pub(crate) struct Pieces {
    spool: Spool,
    tickets: BTreeMap<usize, Ticket>,
}

impl Pieces {
    pub(crate) fn fetch(&self, index: usize) -> io::Result<Vec<u8>> {
        self.spool.fetch(self.tickets[&index])
    }
}

impl<'a> ClassGrader<'a> {
    pub(crate) fn grade(
        &self,
        roster: &'a Roster,
        shard: Option<Shard>,
        format: &dyn Format,
        lines: Option<LineWriter>,
    ) -> anyhow::Result<(Vec<Row>, Pieces)> {
        let submissions = shard.unwrap_or(Shard::WHOLE).select(&roster.submissions);
        let workers = self.cores.get().min(submissions.len()).max(1);
        let shared_folders = roster.shared_folders().len();
        let (pieces, lines) = (Spool::new(), Mutex::new(lines));
        let is_stopped = || self.stop.load(Ordering::Relaxed);
        let rows = workers::map(&submissions, workers, |index, submission| {
            if is_stopped() {
                return Ok(None);
            }
            let (number, path) = (index + 1, submission.path.as_str());
            let record = |graded: Result<&GradedProject<'_>, &LoadFailure>| {
                let entry = Entry { number, path, name: &path[shared_folders..], graded };
                let piece = pieces.keep(&format.piece(&entry)?)?;
                Ok((Row::new(&entry), piece))
            };
            // A bug that one project brings out must not cost the others their marks.
            let (row, piece) =
                panic::catch_unwind(AssertUnwindSafe(|| self.grade_one(roster, submission, workers, record)))
                    .unwrap_or_else(|_| record(Err(&LoadFailure::plain(threads::BUG.to_owned()))))?;
            // Its tests may have been cut short.
            if is_stopped() {
                return Ok(None);
            }
            if let Some(lines) = &mut *lines.lock().unwrap_or_else(PoisonError::into_inner) {
                lines.add(index, piece, &pieces).context("cannot write the report")?;
            }
            Ok(Some((row, (index, piece))))
        })?;
        if let Some(lines) = lines.into_inner().unwrap_or_else(PoisonError::into_inner) {
            lines.finish(&pieces).context("cannot write the report")?;
        }
        let (rows, tickets): (_, BTreeMap<_, _>) = rows.into_iter().unzip();
        Ok((rows, Pieces { spool: pieces, tickets }))
    }

    fn grade_one(
        &self,
        roster: &Roster,
        submission: &Submission,
        workers: usize,
        record: impl Fn(Result<&GradedProject<'_>, &LoadFailure>) -> anyhow::Result<(Row, Ticket)>,
    ) -> anyhow::Result<(Row, Ticket)> {
        let Self { spec, limits, .. } = *self;
        tracing::info!(path = submission.path, "grading");
        let ration = Ration::new(&limits.class, workers);
        let project = match ration.load(&limits.project, |limits| load(roster, submission, limits)) {
            Ok(project) => project,
            Err(failure) => return record(Err(&failure)),
        };

        let backstop = Backstop::after_work_of(limits.clock, Arc::clone(&self.stop))?;
        let cores = NonZeroUsize::new(self.cores.get() / workers);
        let options = Options { interrupt: Some(backstop.flag()), cores, ..self.options.clone() };
        let program = Program::new(&project).with_engine(options.engine);
        let runner = RationedRunner { runner: &program, ration: &ration, backstop: &backstop };
        let mut graded = GradedProject::with_runner(spec, &project, options, runner);
        let memory_bytes = &mut graded.options.limits.memory_bytes;
        *memory_bytes = limits.class.evidence_memory_bytes.min(*memory_bytes);
        record(Ok(&graded))
    }
}

fn load(roster: &Roster, submission: &Submission, limits: &greenflag_project::Limits) -> Result<Project, LoadFailure> {
    let bytes = roster.read(submission, limits.file_bytes);
    let bytes = bytes.map_err(|cause| LoadFailure::plain(format!("The file cannot be read: {cause}.")))?;
    Project::load(bytes, limits).map_err(|error| LoadFailure {
        reason: describe_load_error(&error),
        explanation: diagnose_project(submission.file_name(), &error),
    })
}
