//! Project in, runs out. Nothing here touches a file, a clock, JSON or global randomness.

mod analysis;
mod blocks;
mod budget;
mod bytecode;
mod compile;
mod forecast;
mod machine;
mod native;
mod ops;
mod outcome;
mod program;
mod reads;
mod setup;
mod stage;
mod value;

pub use ops::math::{modulo, round};
pub use outcome::{
    Cut, End, Evidence, Incident, IncidentKind, Missing, Outcome, PenLine, Saying, SayingKind, State, TargetState,
};
pub use program::{Engine, Program};
pub use reads::{DataName, Read, SpriteProperty, is_error};
pub use setup::{Action, Ending, Event, Host, Key, Limits, Player, Randoms, Setup, SpriteSetup, Variation};
