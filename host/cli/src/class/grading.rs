//! Takes each submission of a class from its bytes to its row.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use greenflag_decisions::{Options, Spec};
use greenflag_feedback::{describe_load_error, diagnose_project, notices};
use greenflag_grader::GradedProject;
use greenflag_grader::report::{Entry, Format, NotTested, Row};
use greenflag_project::Project;
use serde::{Deserialize, Serialize};

use crate::class::replays::Replays;
use crate::class::{LineWriter, Roster, Spool, Submission, Ticket, names, parallel};
use crate::limits::Limits;
use crate::materials::ExerciseMaterials;
use crate::supervisor::{Order, Supervisor, Worker};
use crate::worker;

pub(crate) struct ClassGrader<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) format: &'a dyn Format,
    pub(crate) roster: &'a Roster,
    pub(crate) limits: &'a Limits,
    pub(crate) supervisor: &'a Supervisor<'a>,
    /// The folder for the pictures of games that went wrong.
    pub(crate) replays: Option<&'a Path>,
}

/// Where in the class a submission is.
#[derive(Serialize, Deserialize)]
pub(crate) struct Place {
    index: usize,
    path: String,
    /// The bytes at the start of the path that the whole class shares.
    shared_folders: usize,
    wants_replays: bool,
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

impl ClassGrader<'_> {
    /// If the supervisor is cancelled or there is an error, the rows are those that were finished by then.
    pub(crate) fn grade(
        &self,
        submissions: &[&Submission],
        workers: usize,
        lines: Option<LineWriter>,
    ) -> (Vec<Row>, Pieces, Option<anyhow::Error>) {
        let shared_folders = self.roster.shared_folders().len();
        let (pieces, lines) = (Spool::new(), Mutex::new(lines));
        let (rows, error) = parallel::map(submissions, workers, |worker, index, submission| {
            let place =
                Place { index, path: submission.path.clone(), shared_folders, wants_replays: self.replays.is_some() };
            let Some((row, piece)) = self.order(worker, submission, &place)? else { return Ok(None) };
            let piece = pieces.keep(&piece)?;
            if let Some(lines) = &mut *lines.lock().unwrap_or_else(PoisonError::into_inner) {
                lines.add(index, piece, &pieces)?;
            }
            Ok(Some((row, (index, piece))))
        });
        let lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
        let error = error.or(lines.and_then(|lines| lines.finish(&pieces).err()));
        let (rows, tickets): (_, BTreeMap<_, _>) = rows.into_iter().unzip();
        (rows, Pieces { spool: pieces, tickets }, error)
    }

    /// Has the worker call [`grade_one`]. There is no row once the supervisor is cancelled.
    fn order(
        &self,
        worker: &mut Option<Worker>,
        submission: &Submission,
        place: &Place,
    ) -> anyhow::Result<Option<(Row, Vec<u8>)>> {
        let Self { roster, limits, supervisor, .. } = self;
        tracing::info!(path = submission.path, "grading");
        let mut full_memory = None;
        let bytes = roster.read(submission, limits.class.small_file_bytes).or_else(|_| {
            full_memory = Some(supervisor.wait_for_full_memory());
            roster.read(submission, limits.project.file_bytes)
        });
        let finished = match &bytes {
            Ok(bytes) => supervisor.run(worker, Order { name: &place.path, input: place, bytes, full_memory })?,
            Err(cause) => {
                let reason = notices::unreadable_submission(&cause.to_string());
                Err(NotTested::unloaded(reason.clone(), reason))
            }
        };
        if supervisor.is_cancelled() {
            return Ok(None);
        }
        let ((row, replays), mut piece) =
            finished.or_else(|failure| place.record(self.spec, self.format, Err(&failure)))?;
        self.replays.map_or(Ok(()), |folder| replays.write(&mut piece, folder, place.index + 1, &place.path))?;
        Ok(Some((row, piece)))
    }
}

/// In a worker, gives a submission's row and its piece of the report.
pub(crate) fn grade_one(
    spec: &Spec,
    options: &Options<'_>,
    materials: &ExerciseMaterials,
    format: &dyn Format,
    place: &Place,
    bytes: Vec<u8>,
) -> io::Result<((Row, Replays), Vec<u8>)> {
    let limits = Limits::default();
    match Project::load(bytes, &limits.project).map(|project| worker::guarded(materials.dress(project))) {
        Ok(project) => {
            let mut graded = worker::grade(spec, &project, materials, options.clone());
            let memory_bytes = &mut graded.options.limits.memory_bytes;
            *memory_bytes = limits.class.evidence_memory_bytes.min(*memory_bytes);
            place.record(spec, format, Ok(&graded))
        }
        Err(error) => {
            let explanation = diagnose_project(names::split(&place.path).1, &error);
            place.record(spec, format, Err(&NotTested::unloaded(describe_load_error(&error), explanation)))
        }
    }
}

impl Place {
    fn record(
        &self,
        spec: &Spec,
        format: &dyn Format,
        graded: Result<&GradedProject<'_>, &NotTested>,
    ) -> io::Result<((Row, Replays), Vec<u8>)> {
        let Self { index, path, shared_folders, wants_replays } = self;
        let entry = Entry { spec, number: index + 1, path, name: &path[*shared_folders..], graded };
        let (row, mut bytes) = (Row::new(&entry), format.piece(&entry)?);
        let replays = graded.ok().filter(|_| *wants_replays).map(|graded| Replays::append(graded, &mut bytes));
        Ok(((row, replays.unwrap_or_default()), bytes))
    }
}
