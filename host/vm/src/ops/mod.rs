//! What operators and list blocks do to values. Both engines call these, so each rule is written once.

pub(crate) mod compare;
pub(crate) mod list;
mod logarithms;
pub(crate) mod math;
pub(crate) mod text;
