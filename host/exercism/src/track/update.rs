//! Decides which of a track's files may be written, from a record of what was written last time.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use greenflag_project::digest;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::merge::merge;
use super::{TrackError, object_in, text_of};
use crate::Limits;
use crate::input::InputFolder;

/// It has spaces, so the website can never take it for someone's account.
const NO_AUTHOR: &str = "YOUR GITHUB NAME";
const RECORD_VERSION: u32 = 1;

/// The changes that bring a track's folder up to date. Nothing is written here.
#[derive(Debug)]
pub struct Update {
    /// Absent if the folder does not exist yet.
    folder: Option<InputFolder>,
    file_bytes: usize,
    record: Record,
    changes: Vec<(String, Change)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    Created(Vec<u8>),
    Updated(Vec<u8>),
    Unchanged,
    /// The maintainers have changed it, and it differs from ours.
    Kept,
    /// The maintainers have deleted it.
    StaysDeleted,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
struct Record {
    version: u32,
    authors: Vec<String>,
    /// The folders of the exercises that were made with `problem-specifications`.
    from_upstream: BTreeSet<String>,
    /// What was last offered for each file: a config itself, and of any other file its digest.
    files: BTreeMap<String, Value>,
}

impl Update {
    pub const RECORD: &str = ".greenflag-track.json";

    /// Without `authors`, those of the last time stay.
    pub fn of(track: &Path, authors: &[String], limits: &Limits) -> Result<Self, TrackError> {
        let folder = match InputFolder::open(track) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            opened => Some(opened.map_err(|error| TrackError::in_file(&track.to_string_lossy(), error.to_string()))?),
        };
        let mut update =
            Self { folder, file_bytes: limits.asset_bytes, record: Record::default(), changes: Vec::new() };
        if let Some(bytes) = update.read(Self::RECORD)? {
            update.record = serde_path_to_error::deserialize(object_in(Self::RECORD, &bytes)?)
                .map_err(|error| TrackError::in_file(Self::RECORD, error.to_string()))?;
        }
        if update.record.version > RECORD_VERSION {
            return Err(TrackError::in_file(Self::RECORD, "a later greenflag wrote it, so use that one"));
        }
        update.record.version = RECORD_VERSION;
        if !authors.is_empty() {
            update.record.authors = authors.to_vec();
        } else if update.record.authors.is_empty() {
            update.record.authors = vec![NO_AUTHOR.to_owned()];
        }
        Ok(update)
    }

    pub fn lacks_authors(&self) -> bool {
        self.record.authors == [NO_AUTHOR]
    }

    /// The text of [`Self::RECORD`], which is to be written after the changes.
    pub fn record(&self) -> String {
        serde_json::to_string_pretty(&self.record).expect("texts always serialize") + "\n"
    }

    /// Those since the last call, each with its path from the track's folder.
    pub fn take_changes(&mut self) -> Vec<(String, Change)> {
        std::mem::take(&mut self.changes)
    }

    /// The file gets these bytes, unless the maintainers have changed or deleted it.
    pub fn offer(&mut self, path: &str, ours: Vec<u8>) -> Result<(), TrackError> {
        let (offered, last) = (fingerprint(&ours), self.record.files.get(path));
        let change = match self.read(path)?.as_deref().map(fingerprint) {
            None if last.is_some() => Change::StaysDeleted,
            None => Change::Created(ours),
            Some(found) if found == offered => Change::Unchanged,
            Some(found) if Some(&found) == last => Change::Updated(ours),
            Some(_) => Change::Kept,
        };
        self.note(path, offered, change);
        Ok(())
    }

    /// Like [`Self::offer`], value by value. Returns what the file then holds.
    pub(super) fn offer_json(
        &mut self,
        path: &str,
        ours: Value,
        format: fn(Value) -> String,
    ) -> Result<Value, TrackError> {
        let theirs = self.read(path)?.map(|bytes| object_in(path, &bytes)).transpose()?;
        let merged = merge(self.record.files.get(path), Some(&ours), theirs.as_ref());
        let change = match (merged.clone(), theirs) {
            (None, _) => Change::StaysDeleted,
            (Some(merged), None) => Change::Created(format(merged).into_bytes()),
            (Some(merged), Some(theirs)) if merged != theirs => Change::Updated(format(merged).into_bytes()),
            (Some(merged), Some(_)) if merged == ours => Change::Unchanged,
            (Some(_), Some(_)) => Change::Kept,
        };
        self.note(path, ours, change);
        Ok(merged.unwrap_or_default())
    }

    /// Notes that `exercise new` has written this file of one of our exercises, so that it still counts as ours.
    pub fn adopt(&mut self, exercise: &str, file: &str, bytes: &[u8], is_from_upstream: bool) {
        if let Some(last) = self.record.files.get_mut(&format!("{exercise}/{file}")) {
            *last = fingerprint(bytes);
            self.record.from_upstream.extend(is_from_upstream.then(|| exercise.to_owned()));
        }
    }

    pub(super) fn last_json(&self, path: &str) -> Option<Value> {
        self.record.files.get(path).filter(|last| last.is_object()).cloned()
    }

    pub(super) fn keep(&mut self, path: &str) {
        self.changes.push((path.to_owned(), Change::Kept));
    }

    /// The file, if the maintainers have written or changed it.
    pub(super) fn theirs(&self, path: &str) -> Result<Option<Vec<u8>>, TrackError> {
        Ok(self.read(path)?.filter(|bytes| self.record.files.get(path) != Some(&fingerprint(bytes))))
    }

    /// What the file would hold after an offer of these bytes.
    pub(super) fn current(&self, path: &str, ours: Option<&[u8]>) -> Result<Option<Vec<u8>>, TrackError> {
        let is_deleted = self.record.files.contains_key(path) && self.read(path)?.is_none();
        Ok(self.theirs(path)?.or_else(|| ours.filter(|_| !is_deleted).map(<[u8]>::to_vec)))
    }

    pub(super) fn authors(&self) -> &[String] {
        &self.record.authors
    }

    pub(super) fn has_upstream_cases(&self, exercise: &str) -> bool {
        self.record.from_upstream.contains(exercise)
    }

    pub(super) fn note_upstream_cases(&mut self, exercise: &str) {
        self.record.from_upstream.insert(exercise.to_owned());
    }

    fn note(&mut self, path: &str, offered: Value, change: Change) {
        self.record.files.insert(path.to_owned(), offered);
        self.changes.push((path.to_owned(), change));
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, TrackError> {
        let read = self.folder.as_ref().map(|folder| folder.read(path, self.file_bytes)).transpose();
        Ok(read.map_err(|error| TrackError::in_file(path, error.to_string()))?.flatten())
    }
}

/// Git or an editor may change a text's line ends, or mark its encoding, without anyone having changed the text.
fn fingerprint(bytes: &[u8]) -> Value {
    text_of("", bytes).map_or_else(|_| digest(bytes), |text| digest(text.as_bytes())).into()
}
