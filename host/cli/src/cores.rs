//! How many cores to use.

use std::num::NonZeroUsize;
use std::{fs, thread};

use crate::limits::Limits;

/// Those that are `wanted`, or else all, as far as `ulimit -v` leaves room for them.
pub(crate) fn usable(wanted: Option<NonZeroUsize>, limits: &Limits) -> NonZeroUsize {
    let cores = wanted.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let Some(bytes) = fs::read_to_string("/proc/self/limits").ok().as_deref().and_then(address_space) else {
        return cores;
    };
    NonZeroUsize::new(bytes / limits.address_space_per_core).map_or(NonZeroUsize::MIN, |room| cores.min(room))
}

/// The soft limit in Linux's table, unless it is `unlimited`.
fn address_space(table: &str) -> Option<usize> {
    table.lines().find_map(|line| line.strip_prefix("Max address space"))?.split_whitespace().next()?.parse().ok()
}
