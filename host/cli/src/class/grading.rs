//! Takes each learner of a class from the bytes of their files to their row.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::Context;
use greenflag_decisions::{Options, Spec};
use greenflag_feedback::{describe_load_error, diagnose_project};
use greenflag_grader::report::{Entry, Format, Html, Label, NotTested, Row};
use greenflag_grader::{GradedProject, Reviewer};
use greenflag_project::Project;
use serde::{Deserialize, Serialize};

use crate::class::learners::{Handin, Work};
use crate::class::replays::Replays;
use crate::class::{LineWriter, Roster, Spool, Submission, Ticket, parallel};
use crate::limits::Limits;
use crate::materials::ExerciseMaterials;
use crate::supervisor::{Supervisor, Worker};
use crate::{plugins, worker};

pub(crate) struct ClassGrader<'a> {
    pub(crate) outputs: Outputs<'a>,
    pub(crate) roster: &'a Roster,
    pub(crate) limits: &'a Limits,
    pub(crate) supervisor: &'a Supervisor<'a>,
    /// The folder for the pictures of games that went wrong.
    pub(crate) replays: Option<&'a Path>,
}

/// What is made for each learner.
#[derive(Clone, Copy)]
pub(crate) struct Outputs<'a> {
    pub(crate) spec: &'a Spec,
    pub(crate) format: &'a dyn Format,
    /// It makes each learner's own page.
    pub(crate) pages: Option<&'a Html>,
    pub(crate) reviewer: &'a Reviewer,
    pub(crate) has_replays: bool,
}

/// A job's bytes are its piece of the report, then the learner's page, and then the replays.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    row: Row,
    page_bytes: usize,
    replays: Replays,
}

/// What has been made for each row.
pub(crate) struct Pieces {
    spool: Spool,
    /// Of the piece of the report, and of the learner's page.
    tickets: BTreeMap<usize, [Ticket; 2]>,
}

impl Pieces {
    pub(crate) fn fetch(&self, index: usize) -> io::Result<Vec<u8>> {
        self.spool.fetch(self.tickets[&index][0])
    }

    /// Each with its name.
    pub(crate) fn pages<'a>(
        &'a self,
        handins: &'a [Handin<'_>],
    ) -> impl Iterator<Item = (&'a str, io::Result<Vec<u8>>)> {
        self.tickets.iter().map(|(index, [_, page])| (&*handins[*index].page_name, self.spool.fetch(*page)))
    }
}

impl ClassGrader<'_> {
    /// If the supervisor is cancelled or there is an error, the rows are those that were finished by then.
    pub(crate) fn grade(
        &self,
        handins: &[Handin<'_>],
        workers: usize,
        lines: Option<LineWriter>,
    ) -> (Vec<Row>, Pieces, Option<anyhow::Error>) {
        let (pieces, lines) = (Spool::new(), Mutex::new(lines));
        let (rows, error) = parallel::map(handins, workers, |worker, index, handin| {
            let Some((record, mut bytes)) = self.best(worker, handin)? else { return Ok(None) };
            self.replays.map_or(Ok(()), |folder| record.replays.write(&mut bytes, folder, record.row.label()))?;
            let start = bytes.len().checked_sub(record.page_bytes).context("a worker sent too little")?;
            let tickets = [pieces.keep(&bytes[..start])?, pieces.keep(&bytes[start..])?];
            if let Some(lines) = &mut *lines.lock().unwrap_or_else(PoisonError::into_inner) {
                lines.add(index, tickets[0], &pieces)?;
            }
            Ok(Some((record.row, (index, tickets))))
        });
        let lines = lines.into_inner().unwrap_or_else(PoisonError::into_inner);
        let error = error.or(lines.and_then(|lines| lines.finish(&pieces).err()));
        let (rows, tickets): (_, BTreeMap<_, _>) = rows.into_iter().unzip();
        (rows, Pieces { spool: pieces, tickets }, error)
    }

    /// Of two files that are as good as each other, the later one. There is no row once the supervisor is cancelled.
    fn best(&self, worker: &mut Option<Worker>, handin: &Handin<'_>) -> anyhow::Result<Option<(Record, Vec<u8>)>> {
        let files = match &handin.work {
            Work::Projects(files) => files,
            Work::Nothing(reason) => {
                let failure = NotTested::unloaded(reason.clone(), reason.clone());
                return Ok(Some(self.outputs.record(&handin.label, Err(&failure))?));
            }
        };
        let mut best: Option<(Record, _)> = None;
        for file in files {
            let next = self.order(worker, file, &Label { path: file.path.clone(), ..handin.label.clone() })?;
            if self.supervisor.is_cancelled() {
                return Ok(None);
            }
            best = Some(best.filter(|(best, _)| best.row.is_better_than(&next.0.row)).unwrap_or(next));
        }
        Ok(best)
    }

    /// Has the worker call [`grade_one`].
    fn order(
        &self,
        worker: &mut Option<Worker>,
        file: &Submission,
        label: &Label,
    ) -> anyhow::Result<(Record, Vec<u8>)> {
        let finished = self.roster.order(file, label, self.limits, self.supervisor, worker)?;
        Ok(finished.or_else(|failure| self.outputs.record(label, Err(&failure)))?)
    }
}

/// In a worker, gives a submission's row and all that is made for it.
pub(crate) fn grade_one(
    outputs: Outputs<'_>,
    options: &Options<'_>,
    materials: &ExerciseMaterials,
    label: &Label,
    bytes: Vec<u8>,
) -> io::Result<(Record, Vec<u8>)> {
    let limits = Limits::default();
    match Project::load(bytes, &limits.project).map(|project| worker::guarded(materials.dress(project))) {
        Ok(project) => {
            let options = match outputs.reviewer.measure(outputs.spec, &project, options.clone()) {
                Ok(options) => options,
                Err(reason) => return outputs.record(label, Err(&NotTested::unloaded(reason.clone(), reason))),
            };
            let mut graded = worker::grade(outputs.spec, &project, materials, options);
            let memory_bytes = &mut graded.options.limits.memory_bytes;
            *memory_bytes = limits.class.evidence_memory_bytes.min(*memory_bytes);
            outputs.record(label, Ok(&graded))
        }
        Err(error) => {
            let explanation = diagnose_project(label.file(), &error);
            outputs.record(label, Err(&NotTested::unloaded(describe_load_error(&error), explanation)))
        }
    }
}

impl Outputs<'_> {
    fn record(self, label: &Label, graded: Result<&GradedProject<'_>, &NotTested>) -> io::Result<(Record, Vec<u8>)> {
        let scope = self.pages.map_or(self.format.scope(), Format::scope);
        let entry = Entry::new(self.spec, label, graded, self.reviewer, scope);
        let (mut bytes, row) = (self.format.piece(&entry)?, Row::new(&entry, self.format));
        let page = self.pages.map(|html| html.own_page(&entry)).transpose()?.unwrap_or_default();
        bytes.extend(&page);
        plugins::log_for(&label.path, entry.plugin_reports());
        let replays = graded.ok().filter(|_| self.has_replays).map(|graded| Replays::append(graded, &mut bytes));
        Ok((Record { row, page_bytes: page.len(), replays: replays.unwrap_or_default() }, bytes))
    }
}
