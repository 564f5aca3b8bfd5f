//! Work that can't be interrupted, done so that the wait for it can be.
//!
//! The cost of a costume is estimated before it is decoded. This is for a file that takes longer than that.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How long a wait goes on before it looks at the flag.
pub(crate) const PATIENCE: Duration = Duration::from_millis(20);
const STACK_BYTES: usize = 8 << 20;

/// A thread that takes jobs until this is dropped.
type Helper = Sender<Box<dyn FnOnce() + Send>>;

/// The allocator keeps what a thread has freed for that thread, so big jobs all go to the same one.
static BIG_JOBS_HELPER: Mutex<Option<Helper>> = Mutex::new(None);

/// `None` if the flag is raised first, in which case the job is left to finish unheard.
pub(crate) fn run<T: Send + 'static>(
    interrupt: Option<&AtomicBool>,
    is_big: bool,
    job: impl FnOnce() -> T + Clone + Send + 'static,
) -> Option<T> {
    let Some(interrupt) = interrupt else {
        return Some(job());
    };
    let kept = || BIG_JOBS_HELPER.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(helper) = is_big.then(|| kept().take()).flatten().or_else(hire) else {
        return Some(job());
    };
    let ((sender, receiver), copy) = (mpsc::channel(), job.clone());
    // A helper that is gone drops the sender with the job, which is noticed below.
    let _ = helper.send(Box::new(move || drop(sender.send(copy()))));
    loop {
        match receiver.recv_timeout(PATIENCE) {
            Ok(result) => {
                if is_big {
                    *kept() = Some(helper);
                }
                return Some(result);
            }
            Err(RecvTimeoutError::Timeout) if interrupt.load(Ordering::Relaxed) => return None,
            Err(RecvTimeoutError::Timeout) => {}
            // It panicked, and that must not pass for an interruption.
            Err(RecvTimeoutError::Disconnected) => return Some(job()),
        }
    }
}

fn hire() -> Option<Helper> {
    let (helper, jobs): (Helper, _) = mpsc::channel();
    let thread = thread::Builder::new().name("costume".to_owned()).stack_size(STACK_BYTES);
    thread.spawn(move || jobs.into_iter().for_each(|job| job())).ok().map(|_| helper)
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Barrier};

    use super::*;

    #[test]
    fn the_flag_ends_the_wait_for_a_job_that_is_stuck() {
        let (flag, release) = (Arc::new(AtomicBool::new(false)), Arc::new(Barrier::new(2)));
        assert_eq!(run(Some(&flag), false, || 7), Some(7));
        let (raised, released) = (Arc::clone(&flag), Arc::clone(&release));
        let stuck = move || {
            raised.store(true, Ordering::Relaxed);
            released.wait();
        };
        assert_eq!(run(Some(&flag), true, stuck), None);
        assert_eq!(run(Some(&AtomicBool::new(false)), true, || 8), Some(8));
        release.wait();
    }
}
