//! Keeps an analysis that follows calls linear, even where thousands of custom blocks share thousands of variables.

use greenflag_sdk::Input;

/// Work that an analysis may still do. Once it is spent, the analysis stays quiet rather than guess.
pub(crate) struct Budget(usize);

impl Budget {
    const BASE: usize = 200_000;
    const PER_BLOCK: usize = 16;

    pub(crate) fn new(input: &Input) -> Self {
        Self(Self::BASE + Self::PER_BLOCK * input.blocks().len())
    }

    /// Whether there was enough left.
    pub(crate) fn spend(&mut self, work: usize) -> bool {
        let left = self.0.checked_sub(work);
        self.0 = left.unwrap_or(0);
        left.is_some()
    }
}
