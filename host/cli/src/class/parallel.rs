//! Spreads submissions over the workers.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::thread;

use crate::supervisor::Worker;
use crate::terminal::Progress;

/// The result of `work` for each item and its index, in order. The first `None` ends it, and so does the first error,
/// which is returned with what was finished.
pub(crate) fn map<T: Sync, R: Send>(
    items: &[T],
    workers: usize,
    work: impl Fn(&mut Option<Worker>, usize, &T) -> anyhow::Result<Option<R>> + Sync,
) -> (Vec<R>, Option<anyhow::Error>) {
    let (progress, results, error) = (Progress::start(items.len()), Mutex::new(Vec::new()), OnceLock::new());
    // Items are taken one at a time, so that an endless one holds up no other.
    let next = AtomicUsize::new(0);
    let work_through = || {
        let mut worker = None;
        while error.get().is_none() {
            let index = next.fetch_add(1, Ordering::Relaxed);
            match items.get(index).and_then(|item| work(&mut worker, index, item).transpose()) {
                Some(Ok(result)) => results.lock().unwrap_or_else(PoisonError::into_inner).push((index, result)),
                Some(Err(cause)) => _ = error.set(cause),
                None => break,
            }
            progress.advance();
        }
    };
    thread::scope(|scope| {
        // A thread that cannot start leaves its work to the others.
        (1..workers).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work_through));
        work_through();
    });
    let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
    results.sort_unstable_by_key(|(index, _)| *index);
    (results.into_iter().map(|(_, result)| result).collect(), error.into_inner())
}
