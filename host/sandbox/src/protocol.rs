//! The names of the protocol's first version. Built plugins depend on them, so they never change.

pub(crate) const ENTRY: &str = "greenflag_analyze_v1";
pub(crate) const MEMORY: &str = "memory";
pub(crate) const IMPORTS: &str = "greenflag_v1";
pub(crate) const READ_INPUT: &str = "read_input";
pub(crate) const WRITE_OUTPUT: &str = "write_output";
pub(crate) const FAIL: &str = "fail";
