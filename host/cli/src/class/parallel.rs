//! Spreads submissions over the workers, and shows the progress.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{io, panic, thread};

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::supervisor::Worker;

/// The result of `work` for each item and its index, in order. The first error ends it, and so does the first `None`.
pub(super) fn map<T: Sync, R: Send>(
    items: &[T],
    workers: usize,
    work: impl Fn(&mut Option<Worker>, usize, &T) -> anyhow::Result<Option<R>> + Sync,
) -> anyhow::Result<Vec<R>> {
    let progress = progress_bar(items.len());
    // Items are taken one at a time, so that an endless one holds up no other.
    let next = AtomicUsize::new(0);
    let work_through = || {
        let mut worker = None;
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let results = indices.map_while(|index| {
            Some(work(&mut worker, index, items.get(index)?).transpose()?.map(|result| (index, result)))
        });
        let results = results.inspect(|_| progress.inc(1)).collect::<anyhow::Result<Vec<_>>>();
        results.inspect_err(|_| next.store(items.len(), Ordering::Relaxed))
    };
    let results = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, work_through);
        let others = (1..workers).map(spawn).collect::<io::Result<Vec<_>>>()?;
        let mut results = work_through()?;
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| panic::resume_unwind(panic))?);
        }
        anyhow::Ok(results)
    });
    progress.finish_and_clear();
    let mut results = results?;
    results.sort_unstable_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// It shows only where stderr is a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    if length < 2 {
        return ProgressBar::hidden();
    }
    let style =
        ProgressStyle::with_template("Grading {wide_bar} {pos} of {len}, {eta} left").expect("the template is valid");
    let bar = ProgressBar::new(length as u64).with_style(style);
    if !bar.is_hidden() {
        // The first submission may take seconds.
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}
