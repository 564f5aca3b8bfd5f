//! Decides which files are submissions. Each file ends up as a submission, as left out, or as known litter.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use anyhow::Context;
use greenflag_project::Format;
use walkdir::WalkDir;

use super::archive::{self, Archive, Bookmark, Entry};
use super::names::{self, Kind};
use super::roster::{Roster, SearchOptions, Source, Submission};
use super::{code_page, platforms};
use crate::files;
use crate::limits::Limits;

/// About what a submission takes in memory, besides its path.
const ROW_BYTES: usize = 200;

pub(super) struct Finder<'a> {
    pub(super) roster: &'a mut Roster,
    pub(super) limits: &'a Limits,
    pub(super) options: &'a SearchOptions,
}

struct Candidate {
    kind: Kind,
    submission: Submission,
}

/// The zips around a file.
#[derive(Default)]
struct Nest {
    depth: usize,
    /// What may still be unpacked from the outermost zip's entry.
    allowance: u64,
    /// The memory that the files of the outermost zip take so far.
    listing_bytes: usize,
}

impl Finder<'_> {
    pub(super) fn search(&mut self, path: &Path) -> anyhow::Result<()> {
        let metadata = fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        if metadata.is_dir() {
            self.search_folder(path);
        } else {
            let kind = Kind::of(&names::spell(path.file_name().unwrap_or_default().as_ref()));
            let submission = Submission { path: names::spell(path), is_named: true, source: Source::File(path.into()) };
            self.consider(Candidate { kind, submission }, &mut Nest::default());
        }
        Ok(())
    }

    fn search_folder(&mut self, root: &Path) {
        let candidate = |kind, path: &Path, source| {
            let path = names::spell(path.strip_prefix(".").unwrap_or(path));
            Candidate { kind, submission: Submission { path, is_named: false, source } }
        };
        let entries = WalkDir::new(root).min_depth(1).into_iter();
        let mut candidates = Vec::new();
        for entry in entries.filter_entry(|entry| !names::is_litter_folder(&entry.file_name().to_string_lossy())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => {
                    let kind = Kind::of(&names::spell(entry.file_name().as_ref()));
                    // A link could lead to a classmate's work, or to any file of the teacher's.
                    let link = entry.path_is_symlink().then(|| Source::Unreadable(files::IS_A_LINK.to_owned()));
                    candidates.push(candidate(kind, entry.path(), link.unwrap_or(Source::File(entry.path().into()))));
                }
                Err(error) => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    candidates.push(candidate(Kind::Project, error.path().unwrap_or(root), Source::Unreadable(reason)));
                }
            }
        }
        candidates.sort_by(|one, other| one.submission.path.cmp(&other.submission.path));
        for candidate in candidates {
            self.consider(candidate, &mut Nest::default());
        }
    }

    fn consider(&mut self, Candidate { kind, mut submission }: Candidate, nest: &mut Nest) {
        match kind {
            Kind::Project | Kind::ProjectJson => return self.roster.submissions.push(submission),
            Kind::OtherArchive => {
                submission.source = Source::Unreadable("it is an archive but not a zip; unpack it first".to_owned());
                return self.roster.submissions.push(submission);
            }
            Kind::Litter if !submission.is_named => return,
            Kind::Litter | Kind::Zip | Kind::Unknown => {}
        }
        let must_be_listed = submission.is_named || kind == Kind::Zip;
        let left_out_before = self.roster.left_out.len();
        match self.look_inside(&submission, nest) {
            Ok(Contents::Submissions) => return,
            Ok(Contents::Project) => return self.roster.submissions.push(submission),
            Ok(Contents::Other) => {}
            Err(reason) => submission.source = Source::Unreadable(reason.to_string()),
        }
        self.roster.left_out.truncate(left_out_before);
        if must_be_listed {
            self.roster.submissions.push(submission);
        } else {
            self.roster.left_out.push(submission.path);
        }
    }

    fn look_inside(&mut self, file: &Submission, nest: &mut Nest) -> io::Result<Contents> {
        match Format::of(&self.roster.first_bytes(&file.source)?) {
            Format::Sb3 => self.search_zip(file, nest),
            Format::Json if !file.is_named => {
                let json = self.roster.read_source(&file.source, self.limits.project.unpacked_bytes)?;
                let has_stage = memchr::memmem::find(&json, b"\"isStage\"").is_some();
                Ok(if has_stage { Contents::Project } else { Contents::Other })
            }
            Format::Json | Format::Text => Ok(Contents::Other),
        }
    }

    fn search_zip(&mut self, file: &Submission, nest: &mut Nest) -> io::Result<Contents> {
        let limits = self.limits.class;
        let (zip, on_disk) = if let Source::File(path) = &file.source {
            let (zip, bookmark) = Archive::on_disk(path)?;
            (zip, Some(Arc::new(bookmark)))
        } else {
            let bytes = self.roster.read_source(&file.source, self.limits.project.file_bytes)?;
            let size = bytes.len() as u64;
            (Archive::open(bytes, size)?, None)
        };
        let mut entries = zip.entries(&limits, self.options.zip_names)?;
        entries.retain(|entry| Kind::of(&entry.path) != Kind::Litter);
        if is_one_project(&entries) {
            return Ok(Contents::Project);
        }
        if nest.depth == limits.zip_nesting {
            return Err(io::Error::other(format!("it is a zip inside {} other zips", nest.depth)));
        }
        let listing_bytes: usize = entries.iter().map(|entry| ROW_BYTES + file.path.len() + entry.path.len()).sum();
        if nest.listing_bytes + listing_bytes > limits.listing_bytes {
            return Err(archive::too_much_to_list());
        }

        if let Some(name) = entries.iter().find_map(|entry| entry.unclear_name.as_deref()) {
            self.roster.unclear_names.get_or_insert_with(|| code_page::advice(&file.path, name));
        }
        let (found_before, left_out_before) = (self.roster.submissions.len(), self.roster.left_out.len());
        nest.listing_bytes += listing_bytes;
        nest.depth += 1;
        for entry in entries {
            if on_disk.is_some() {
                nest.allowance = limits.allowance(entry.place.compressed_size_hint());
            }
            let (kind, path) = (Kind::of(&entry.path), format!("{}/{}", file.path, entry.path));
            let source = self.source_of(entry, &zip, on_disk.as_ref(), nest);
            let source = source.unwrap_or_else(|reason| Source::Unreadable(reason.to_string()));
            self.consider(Candidate { kind, submission: Submission { path, is_named: false, source } }, nest);
        }
        nest.depth -= 1;
        // A platform's export may hold nothing but links and PDFs, and its learners still get their rows.
        let is_export = nest.depth == 0
            && self.roster.left_out[left_out_before..].iter().any(|it| platforms::is_certain(&it[file.path.len()..]));
        if self.roster.submissions.len() > found_before || is_export {
            return Ok(Contents::Submissions);
        }
        nest.listing_bytes -= listing_bytes;
        Ok(Contents::Other)
    }

    fn source_of(
        &self,
        entry: Entry,
        zip: &Archive,
        on_disk: Option<&Arc<Bookmark>>,
        nest: &mut Nest,
    ) -> io::Result<Source> {
        let size = entry.place.uncompressed_size_hint();
        let rest = nest.allowance.checked_sub(size);
        nest.allowance = rest.ok_or_else(|| io::Error::other("it unpacks to far more than any real project does"))?;
        Ok(match on_disk {
            Some(bookmark) => Source::Zipped(Arc::clone(bookmark), entry),
            None => Source::Unpacked(self.roster.unpacked.keep(&zip.unpack(&entry, self.limits.project.file_bytes)?)?),
        })
    }
}

enum Contents {
    Project,
    /// They have been added to the roster.
    Submissions,
    Other,
}

/// Whether these are the entries of an `.sb3` under another name, as some browsers save it.
fn is_one_project(entries: &[Entry]) -> bool {
    let Some(heart) = entries.iter().find(|entry| names::split(&entry.path).1 == "project.json") else { return false };
    let is_part_of_it = |entry: &Entry| {
        let is_beside = names::split(&entry.path).0 == names::split(&heart.path).0;
        std::ptr::eq(entry, heart)
            || names::is_asset(&entry.path)
            || (is_beside && !names::hints_at_project(&entry.path))
    };
    entries.iter().all(is_part_of_it) && !platforms::is_certain(&heart.path)
}
