//! Writes the pieces of a report while the class is still being graded.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;

use super::{Spool, Ticket};
use crate::{files, terminal};

/// Keeps the order of the class, so a piece waits for those before it.
pub(crate) struct LineWriter {
    out: Destination,
    next: usize,
    waiting: BTreeMap<usize, Ticket>,
}

enum Destination {
    Stdout,
    /// It is made for the first line, so that an earlier run's file is not lost for nothing.
    NewFile(PathBuf),
    File(File),
}

impl LineWriter {
    /// To that file, or else to stdout.
    pub(crate) fn new(file: Option<PathBuf>) -> Self {
        Self { out: file.map_or(Destination::Stdout, Destination::NewFile), next: 0, waiting: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, index: usize, piece: Ticket, pieces: &Spool) -> anyhow::Result<()> {
        self.waiting.insert(index, piece);
        while let Some(piece) = self.waiting.remove(&self.next) {
            self.out.write(&pieces.fetch(piece)?)?;
            self.next += 1;
        }
        Ok(())
    }

    /// Writes the pieces that wait for a submission which was never finished.
    pub(super) fn finish(mut self, pieces: &Spool) -> anyhow::Result<()> {
        self.waiting.into_values().try_for_each(|piece| self.out.write(&pieces.fetch(piece)?))
    }
}

impl Destination {
    fn write(&mut self, line: &[u8]) -> anyhow::Result<()> {
        let written = match self {
            Self::Stdout => terminal::above_progress(|| io::stdout().write_all(line)),
            Self::File(file) => file.write_all(line),
            Self::NewFile(path) => {
                *self = Self::File(files::create(path)?);
                return self.write(line);
            }
        };
        written.context("cannot write the report")
    }
}
