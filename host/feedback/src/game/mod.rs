//! Words for the tests that play a game: how to play along, and what went wrong when.

mod claim;
mod clause;
mod failure;
mod instructions;
mod names;

pub(crate) use failure::{Cause, describe};
pub(crate) use instructions::instructions;
pub(crate) use names::RoleNamer;
pub(crate) use names::duration;
