//! Project in, runs out. Nothing here touches a file, a clock, JSON or global randomness.

mod outcome;
mod setup;
pub mod stage;

pub use outcome::{
    Cut, End, Evidence, Incident, IncidentKind, Missing, Outcome, PenLine, Saying, SayingKind, State, TargetState,
};
pub use setup::{Action, Event, Host, Key, Limits, Player, Randoms, Setup, SpriteSetup, Variation};
