//! Project in, runs out. Nothing here touches a file, a clock, JSON or global randomness.

#![expect(dead_code, reason = "the layouts are for native code")]

mod blocks;
mod budget;
mod bytecode;
mod compile;
mod machine;
mod ops;
mod outcome;
mod program;
mod setup;
pub mod stage;
mod value;

pub use outcome::{
    Cut, End, Evidence, Incident, IncidentKind, Missing, Outcome, PenLine, Saying, SayingKind, State, TargetState,
};
pub use program::{Engine, Program};
pub use setup::{Action, Event, Host, Key, Limits, Player, Randoms, Setup, SpriteSetup, Variation};
