//! The threads on which projects are handled.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use anyhow::anyhow;

/// Code recurses over scripts.
const STACK_BYTES: usize = 16 << 20;

pub(crate) const BUG: &str = "Testing this project ran into a bug in greenflag, which is not your fault.";
const STUCK: &str = "This project took too long to load or to test, so it was stopped. \
    Delete the sprites, costumes and blocks that you don't need, and try again.";

pub(crate) fn with_a_big_stack() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_BYTES)
}

pub(crate) fn on_a_big_stack<T: Send>(work: impl FnOnce() -> anyhow::Result<T> + Send) -> anyhow::Result<T> {
    thread::scope(|scope| joined(with_a_big_stack().spawn_scoped(scope, work)?))
}

/// Passes the thread's panic on.
pub(crate) fn joined<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// Returns within `time`, whatever the work does. If it panics, or is left running, the error is for the learner.
pub(crate) fn supervised<T: Send + 'static>(
    time: Duration,
    work: impl FnOnce() -> anyhow::Result<T> + Send + 'static,
) -> anyhow::Result<T> {
    let (sender, result) = mpsc::channel();
    with_a_big_stack().spawn(move || sender.send(work()))?;
    result.recv_timeout(time).map_err(|error| match error {
        RecvTimeoutError::Timeout => anyhow!(STUCK),
        RecvTimeoutError::Disconnected => anyhow!(BUG),
    })?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn supervised_work_gives_an_answer_whatever_it_does() {
        let answer = |time, work: fn() -> anyhow::Result<String>| {
            supervised(time, work).unwrap_or_else(|error| error.to_string())
        };
        let stuck = || loop {
            thread::park();
        };
        assert_eq!(answer(Duration::from_hours(1), || Ok("done".to_owned())), "done");
        assert_eq!(answer(Duration::from_hours(1), || panic!("on purpose")), BUG);
        assert_eq!(answer(Duration::from_millis(1), stuck), STUCK);
    }
}
