//! A class: finding its submissions, and working through them on every core in bounded memory.

mod archive;
mod code_page;
mod finder;
mod grading;
pub(crate) mod learners;
mod line_writer;
mod names;
pub(crate) mod pages;
pub(crate) mod parallel;
mod platforms;
mod replays;
mod roster;
mod shard;
mod spool;

use code_page::CodePage;
pub(crate) use grading::{ClassGrader, Outputs, Pieces, grade_one};
pub(crate) use line_writer::LineWriter;

pub(crate) use roster::{Roster, SearchOptions, Submission};
pub(crate) use shard::Shard;
pub(crate) use spool::{Spool, Ticket};

/// Bounds on the zips in which platforms export a class. The number of submissions has none.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Files and folders in one zip.
    pub(crate) zip_entries: usize,
    /// The memory for listing a zip's files, with those of any zips inside it.
    pub(crate) listing_bytes: usize,
    /// Zips inside one another. An `.sb3` doesn't count.
    pub(crate) zip_nesting: usize,
    /// A file in a zip, with any zips inside it, may unpack to this many times its packed size...
    pub(crate) unpacking_ratio: u64,
    /// ...and this much more, as far as packing once can account for it.
    pub(crate) unpacking_bytes: u64,
    /// Bigger files are read and graded one at a time.
    pub(crate) small_file_bytes: usize,
    /// A sheet to fill in.
    pub(crate) gradebook_bytes: usize,
    /// For a run that only gathers evidence.
    pub(crate) evidence_memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            zip_entries: 200_000,
            listing_bytes: 64 << 20,
            zip_nesting: 3,
            unpacking_ratio: 200,
            unpacking_bytes: 4 << 20,
            small_file_bytes: 16 << 20,
            gradebook_bytes: 16 << 20,
            evidence_memory_bytes: 16 << 20,
        }
    }
}

impl Limits {
    /// What a file of that size in a zip may unpack to.
    fn allowance(&self, packed_bytes: u64) -> u64 {
        const BEST_RATIO_OF_DEFLATE: u64 = 1032;
        let extra = self.unpacking_bytes.min(packed_bytes.saturating_mul(BEST_RATIO_OF_DEFLATE));
        packed_bytes.saturating_mul(self.unpacking_ratio).saturating_add(extra)
    }
}
