//! Blocks that need much memory for costumes take turns, in the order of asking, however many cores there are.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use super::background_job::PATIENCE;

/// It is the turn of the first.
static QUEUE: Mutex<VecDeque<ThreadId>> = Mutex::new(VecDeque::new());
static QUEUE_MOVED: Condvar = Condvar::new();

/// Lasts until it is dropped. Its holder must not wait for another run meanwhile.
pub(crate) struct BigCostumeLock(ThreadId);

impl BigCostumeLock {
    /// `None` if the flag is raised first.
    pub(crate) fn wait(interrupt: Option<&AtomicBool>) -> Option<Self> {
        let turn = Self(thread::current().id());
        let mut queue = lock_queue();
        queue.push_back(turn.0);
        while queue.front() != Some(&turn.0) {
            if interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed)) {
                return None;
            }
            (queue, _) = QUEUE_MOVED.wait_timeout(queue, PATIENCE).unwrap_or_else(PoisonError::into_inner);
        }
        Some(turn)
    }
}

impl Drop for BigCostumeLock {
    fn drop(&mut self) {
        let mut queue = lock_queue();
        if let Some(place) = queue.iter().position(|&thread| thread == self.0) {
            queue.remove(place);
        }
        QUEUE_MOVED.notify_all();
    }
}

fn lock_queue() -> MutexGuard<'static, VecDeque<ThreadId>> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_thread_has_the_turn_and_the_flag_ends_the_wait_of_another() {
        let wait_elsewhere = |is_raised| {
            thread::spawn(move || BigCostumeLock::wait(Some(&AtomicBool::new(is_raised))).is_some()).join().unwrap()
        };
        let turn = BigCostumeLock::wait(None);
        assert!(!wait_elsewhere(true));
        drop(turn);
        assert!(wait_elsewhere(false));
    }
}
