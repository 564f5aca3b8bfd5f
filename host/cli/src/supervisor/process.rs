//! A worker process, from the outside.

use std::env;
use std::io::{self, BufReader, BufWriter, Read};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Context;
use greenflag_grader::Cause;
use serde::Serialize;

use crate::protocol::{self, Event, OUT_OF_MEMORY, WORKER_FLAG};

/// A worker that prints faster than its output is read waits after this many events.
const WAITING_EVENTS: usize = 16;
const LAST_WORDS_BYTES: u64 = 1000;

/// Dropping it kills the process. On Linux, so does the end of the thread that started it.
pub(crate) struct Worker {
    child: Child,
    input: BufWriter<ChildStdin>,
    events: Receiver<(Event, Vec<u8>)>,
}

impl Worker {
    pub(crate) fn start() -> anyhow::Result<Self> {
        Self::spawn().context("greenflag cannot start its worker process")
    }

    fn spawn() -> io::Result<Self> {
        // After an upgrade the file is gone, but Linux still has the running program.
        let program = env::current_exe().ok().filter(|file| file.exists()).unwrap_or_else(|| "/proc/self/exe".into());
        let mut command = Command::new(program);
        command.arg(WORKER_FLAG).args(env::args_os().skip(1));
        // With this, which `perf` sets, Cranelift writes a file for the profiler, and a confined worker cannot.
        command.env_remove("PERF_BUILDID_DIR");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (sender, events) = mpsc::sync_channel(WAITING_EVENTS);
        let worker = Self { child, input: BufWriter::new(input), events };
        // Reading a pipe can't time out, and waiting on a channel can.
        thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            while protocol::read(&mut output).is_ok_and(|event| sender.send(event).is_ok()) {}
        })?;
        Ok(worker)
    }

    /// If the worker has died, [`Self::receive`] says so.
    pub(super) fn send(&mut self, message: &impl Serialize, bytes: &[u8]) {
        let _ = protocol::write(&mut self.input, message, bytes);
    }

    pub(super) fn receive(&self, patience: Duration) -> Result<(Event, Vec<u8>), RecvTimeoutError> {
        self.events.recv_timeout(patience)
    }

    /// Why its events have ended, and how the system and the runtime put it.
    pub(super) fn cause_of_death(&mut self) -> io::Result<(Cause, String)> {
        self.child.kill()?;
        let status = self.child.wait()?;
        let mut last_words = Vec::new();
        self.child
            .stderr
            .take()
            .map(|stderr| stderr.take(LAST_WORDS_BYTES).read_to_end(&mut last_words))
            .transpose()?;
        let last_words = String::from_utf8_lossy(&last_words);
        let cause = match status.code() {
            Some(OUT_OF_MEMORY) => Cause::Memory,
            // Rust's runtime aborts, and only its message tells this from any other abort.
            _ if last_words.contains("stack overflow") || last_words.contains("overflowed its stack") => Cause::Stack,
            _ => Cause::Crash,
        };
        Ok((cause, format!("{status} {last_words}").trim().to_owned()))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
