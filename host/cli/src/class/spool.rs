//! Keeps bytes for later without keeping them in memory.

use std::env;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

/// A small class never touches the disk. A larger one gets a nameless file, which vanishes however the process ends.
const BYTES_IN_MEMORY: usize = 16 << 20;

#[derive(Debug)]
pub(crate) struct Spool(Mutex<SpooledTempFile>);

/// Where in its [`Spool`] something is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    start: u64,
    length: usize,
}

impl Spool {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(SpooledTempFile::new(BYTES_IN_MEMORY)))
    }

    /// For a job that should take the same memory at any size.
    pub(crate) fn mostly_on_disk() -> Self {
        Self(Mutex::new(SpooledTempFile::new(BYTES_IN_MEMORY / 16)))
    }

    pub(crate) fn keep(&self, bytes: &[u8]) -> io::Result<Ticket> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes).map_err(|cause| {
            io::Error::other(format!("a temporary file cannot be written in {}: {cause}", env::temp_dir().display()))
        })?;
        Ok(Ticket { start, length: bytes.len() })
    }

    pub(crate) fn fetch(&self, ticket: Ticket) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; ticket.length];
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(ticket.start))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn things_come_back_in_any_order_from_memory_or_disk() {
        let spool = Spool::new();
        let first = spool.keep(b"first").unwrap();
        assert_eq!(spool.fetch(first).unwrap(), b"first");
        spool.keep(&vec![0; BYTES_IN_MEMORY]).unwrap();
        let last = spool.keep(b"last").unwrap();
        assert_eq!(spool.fetch(last).unwrap(), b"last");
        assert_eq!(spool.fetch(first).unwrap(), b"first");
    }
}
