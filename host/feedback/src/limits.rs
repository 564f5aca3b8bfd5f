//! Bounds on gathering evidence.

/// Bounds on the runs that gather evidence, which share steps as tests do, and on what is kept of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps that every run gets, as long as all runs together stay within `pool_steps`.
    pub allowance_steps: u64,
    /// Steps that the longer runs share.
    pub pool_steps: u64,
    /// Incidents, waits and last sayings of one run.
    pub entries: usize,
    /// One saying or expected value.
    pub text_bytes: usize,
    /// Expected values of one test.
    pub expected_values: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { allowance_steps: 500_000, pool_steps: 60_000_000, entries: 12, text_bytes: 200, expected_values: 64 }
    }
}
