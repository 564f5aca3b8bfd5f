//! What the supervisor and a worker say to each other, on the worker's stdin and stdout.
//!
//! A message is a line of JSON that ends with a number, and then that many raw bytes. Both sides are the same binary,
//! so the format may change freely.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;

use greenflag_grader::{Stoppage, Task, Verdict};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A worker is started with this argument, followed by the supervisor's own.
pub(crate) const WORKER_FLAG: &str = "--worker";
/// The exit code of a worker that has passed its cap on memory.
pub(crate) const OUT_OF_MEMORY: i32 = 75;
/// How often a busy worker reports its time.
pub(crate) const TICK: Duration = Duration::from_millis(25);
/// More than any line or any bytes that follow one.
const MOST_BYTES: u64 = 512 << 20;

/// One attempt at a job.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    /// Each command has a type of its own.
    pub(crate) input: Value,
    pub(crate) clock: Clock,
    /// After this long the runs are interrupted, and the worker answers with what it has.
    pub(crate) run_time: Duration,
    pub(crate) memory_bytes: u64,
    /// After a stoppage without a culprit, tests run one at a time, and each verdict is sent at once.
    pub(crate) is_second_chance: bool,
    /// The costumes and plugins that have stopped earlier attempts.
    pub(crate) refused: Vec<Stoppage>,
    /// What earlier attempts found out, by the index of the test.
    pub(crate) verdicts: BTreeMap<usize, Verdict>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Clock {
    /// Real time, which is what Exercism counts.
    Wall,
    /// The worker's own processor time, which a busy or sleeping machine does not use up.
    Processor,
}

/// From a worker.
#[derive(Serialize, Deserialize)]
pub(crate) enum Event {
    /// The time that the job has taken so far, and the task that is under way.
    Tick {
        job: Duration,
        task: Duration,
    },
    /// Tasks never overlap.
    TaskStarted {
        task: Task,
        time_limit: Duration,
    },
    TaskFinished,
    Verdicts(Vec<(usize, Verdict)>),
    /// The bytes are for stdout.
    Print {
        is_styled: bool,
    },
    /// The bytes are for the log.
    Log,
    /// A line for stderr, unless one with that key has been shown.
    Complaint {
        key: String,
        line: String,
    },
    Panic(String),
    /// The worker waits for one message in reply.
    Request(Request),
    /// The job's result, or an error that ends the command.
    Done(Result<Value, String>),
}

/// What a confined worker can't get by itself.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    /// What all jobs of the command share.
    Setup,
    /// The local date and time.
    Now,
    /// Asks the user this question.
    Answer(String),
    Http {
        url: String,
        body: Option<String>,
        time_limit: Duration,
        reply_bytes: usize,
    },
}

pub(crate) fn write(out: &mut impl Write, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    let mut line = serde_json::to_vec(&(message, bytes.len()))?;
    line.push(b'\n');
    out.write_all(&line)?;
    out.write_all(bytes)?;
    out.flush()
}

pub(crate) fn read<T: DeserializeOwned>(input: &mut impl BufRead) -> io::Result<(T, Vec<u8>)> {
    let mut line = Vec::new();
    input.take(MOST_BYTES).read_until(b'\n', &mut line)?;
    let (message, length): (T, u64) = serde_json::from_slice(&line)?;
    if length > MOST_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length as usize];
    input.read_exact(&mut bytes)?;
    Ok((message, bytes))
}
