//! Limits on gathering evidence.

/// Limits on the runs that gather evidence, and on what is kept of them. The runs share steps as tests do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps that every run gets, as long as all runs together stay within `pool_steps`.
    pub allowance_steps: u64,
    /// Steps that the longer runs share.
    pub pool_steps: u64,
    /// The most incidents, waits and last sayings that are kept of one run.
    pub entries: usize,
    /// The most bytes that are kept of one saying or expected value.
    pub text_bytes: usize,
    /// The most expected values that are kept of one test.
    pub expected_values: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { allowance_steps: 500_000, pool_steps: 60_000_000, entries: 12, text_bytes: 200, expected_values: 64 }
    }
}
