//! Writes the pieces of a report while the class is still being graded.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::{Spool, Ticket};

/// Keeps the order of the class, so a piece waits for those before it.
pub(crate) struct LineWriter {
    out: Box<dyn Write + Send>,
    next: usize,
    waiting: BTreeMap<usize, Ticket>,
}

impl LineWriter {
    pub(crate) fn new(out: impl Write + Send + 'static) -> Self {
        Self { out: Box::new(out), next: 0, waiting: BTreeMap::new() }
    }

    pub(super) fn add(&mut self, index: usize, piece: Ticket, pieces: &Spool) -> io::Result<()> {
        self.waiting.insert(index, piece);
        while let Some(piece) = self.waiting.remove(&self.next) {
            self.out.write_all(&pieces.fetch(piece)?)?;
            self.next += 1;
        }
        self.out.flush()
    }

    /// Writes the pieces that wait for a submission which was never finished.
    pub(super) fn finish(mut self, pieces: &Spool) -> io::Result<()> {
        self.waiting.into_values().try_for_each(|piece| self.out.write_all(&pieces.fetch(piece)?))?;
        self.out.flush()
    }
}
