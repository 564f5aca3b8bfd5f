//! The list of a class's submissions, which holds where each is and not its bytes.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenflag_decisions::composed;
use greenflag_feedback::notices;
use greenflag_grader::report::NotTested;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::archive::{Bookmark, Entry};
use super::finder::Finder;
use super::{CodePage, names};

use super::spool::{Spool, Ticket};
use crate::files;
use crate::limits::Limits;
use crate::supervisor::{Finished, Order, Supervisor, Worker};

#[derive(Debug)]
pub(crate) struct Roster {
    /// In the order of the command line, and by path within a folder or a zip.
    pub(crate) submissions: Vec<Submission>,
    /// Files that are neither projects nor known litter.
    pub(crate) left_out: Vec<String>,
    /// What was in zips within zips, which would otherwise be unpacked again for each submission.
    pub(super) unpacked: Spool,
    /// A warning about the first zip whose names may be garbled.
    pub(crate) unclear_names: Option<String>,
}

#[derive(clap::Args)]
pub(crate) struct SearchOptions {
    /// Take only the files with this text in their paths, such as one assignment's name
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// The code page of names in a zip that are not UTF-8, such as 866, 932 or 720 [default: 850]
    #[arg(long, value_name = "NUMBER")]
    pub(super) zip_names: Option<CodePage>,
}

#[derive(Debug)]
pub(crate) struct Submission {
    /// Unique in the class. A zip appears in it like a folder.
    pub(crate) path: String,
    /// Whether the command line names this very file.
    pub(crate) is_named: bool,
    pub(super) source: Source,
}

#[derive(Debug)]
pub(super) enum Source {
    File(PathBuf),
    Zipped(Arc<Bookmark>, Entry),
    Unpacked(Ticket),
    /// With the reason.
    Unreadable(String),
}

impl Roster {
    /// Searches files, folders and zips. Only a path that doesn't exist is an error: any other trouble is a submission.
    pub(crate) fn find(paths: &[PathBuf], options: &SearchOptions, limits: &Limits) -> anyhow::Result<Self> {
        let mut roster =
            Self { submissions: Vec::new(), left_out: Vec::new(), unpacked: Spool::new(), unclear_names: None };
        for path in paths {
            let known = (roster.submissions.len(), roster.left_out.len());
            Finder { roster: &mut roster, limits, options }.search(path)?;
            let Some(text) = options.only.as_deref().map(|text| composed(text).to_lowercase()) else { continue };
            // The teacher's own folders may well be named after the assignment.
            let above = path.parent().map(|folder| names::spell(folder) + "/").unwrap_or_default();
            let is_other =
                |path: &str| !composed(path.strip_prefix(&above).unwrap_or(path)).to_lowercase().contains(&text);
            roster.submissions.extract_if(known.0.., |submission| is_other(&submission.path)).for_each(drop);
            roster.left_out.extract_if(known.1.., |path| is_other(path)).for_each(drop);
        }
        roster.number_namesakes();
        Ok(roster)
    }

    /// Gives a worker the job of one file.
    pub(crate) fn order<R: DeserializeOwned>(
        &self,
        file: &Submission,
        input: impl Serialize,
        limits: &Limits,
        supervisor: &Supervisor<'_>,
        worker: &mut Option<Worker>,
    ) -> anyhow::Result<Finished<R>> {
        tracing::info!(path = file.path, "grading");
        let mut full_memory = None;
        let bytes = self.read_source(&file.source, limits.class.small_file_bytes).or_else(|_| {
            full_memory = Some(supervisor.wait_for_full_memory());
            self.read_source(&file.source, limits.project.file_bytes)
        });
        match &bytes {
            Ok(bytes) => supervisor.run(worker, Order { name: &file.path, input, bytes, full_memory }),
            Err(cause) => {
                let reason = notices::unreadable_submission(&cause.to_string());
                Ok(Err(NotTested::unloaded(reason.clone(), reason)))
            }
        }
    }

    /// Whether the command line names just one file, and that is a project.
    pub(crate) fn is_one_project(&self, paths: &[PathBuf]) -> bool {
        matches!((paths, &*self.submissions), ([_], [one]) if one.is_named)
    }

    /// The folders that every path starts with, and the slash after them.
    pub(crate) fn shared_folders(&self) -> &str {
        let mut shared = self.submissions.first().map_or("", |first| &first.path);
        for Submission { path, .. } in &self.submissions {
            let same = shared.bytes().zip(path.bytes()).take_while(|(one, other)| one == other).count();
            shared = &shared
                [..shared.as_bytes()[..same].iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1)];
        }
        shared
    }

    /// Whether that file is a submission, or a zip of some.
    pub(crate) fn reads(&self, path: &Path) -> bool {
        let is_that = |file: &Path| file.file_name() == path.file_name() && files::is_same(file, path);
        self.submissions.iter().any(|submission| match &submission.source {
            Source::File(file) => is_that(file),
            Source::Zipped(zip, _) => is_that(&zip.path),
            Source::Unpacked(_) | Source::Unreadable(_) => false,
        })
    }

    pub(super) fn read_source(&self, source: &Source, limit: usize) -> io::Result<Vec<u8>> {
        match source {
            Source::File(path) => files::read_file(path, limit),
            Source::Zipped(zip, entry) => zip.open()?.unpack(entry, limit),
            Source::Unpacked(ticket) => self.unpacked.fetch(*ticket),
            Source::Unreadable(reason) => Err(io::Error::other(reason.clone())),
        }
    }

    /// Enough to tell a file's format, without reading all of a video.
    pub(super) fn first_bytes(&self, source: &Source) -> io::Result<Vec<u8>> {
        const ENOUGH: u64 = 256;
        let mut bytes = Vec::new();
        match source {
            Source::File(path) => files::open(path)?.take(ENOUGH).read_to_end(&mut bytes)?,
            Source::Zipped(zip, entry) => zip.open()?.reader(entry)?.take(ENOUGH).read_to_end(&mut bytes)?,
            Source::Unpacked(_) | Source::Unreadable(_) => return self.read_source(source, usize::MAX),
        };
        Ok(bytes)
    }

    /// A zip can hold several files of one name.
    fn number_namesakes(&mut self) {
        let mut uses = HashMap::new();
        for submission in &mut self.submissions {
            while let count @ 2.. = *uses.entry(submission.path.clone()).and_modify(|count| *count += 1).or_insert(1) {
                submission.path = format!("{} #{count}", submission.path);
            }
        }
    }
}
