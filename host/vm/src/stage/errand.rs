//! Work that can't be interrupted, done so that the wait for it can be.
//!
//! The cost of a costume is estimated before it is decoded. This is for a file that takes longer than that.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// How long a wait goes on before it looks at the flag.
pub(super) const PATIENCE: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 8 << 20;

/// `None` if the flag is raised first, in which case the job is left to finish unheard.
pub(super) fn run<T: Send + 'static>(
    interrupt: Option<&AtomicBool>,
    job: impl FnOnce() -> T + Clone + Send + 'static,
) -> Option<T> {
    let Some(interrupt) = interrupt else {
        return Some(job());
    };
    if interrupt.load(Ordering::Relaxed) {
        return None;
    }
    let ((sender, receiver), copy) = (mpsc::channel(), job.clone());
    let helper = thread::Builder::new().name("costume".to_owned()).stack_size(STACK_BYTES);
    if helper.spawn(move || sender.send(copy())).is_err() {
        return Some(job());
    }
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) if !interrupt.load(Ordering::Relaxed) => {}
            // It panicked, and that must not pass for an interruption.
            Err(RecvTimeoutError::Disconnected) => return Some(job()),
            result => return result.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier};

    use super::*;

    #[test]
    fn the_flag_ends_the_wait_for_a_job_that_is_stuck() {
        let (flag, release) = (Arc::new(AtomicBool::new(false)), Arc::new(Barrier::new(2)));
        assert_eq!(run(Some(&flag), || 7), Some(7));
        let (raised, released) = (Arc::clone(&flag), Arc::clone(&release));
        let stuck = move || {
            raised.store(true, Ordering::Relaxed);
            released.wait();
        };
        assert_eq!(run(Some(&flag), stuck), None);
        release.wait();
    }
}
