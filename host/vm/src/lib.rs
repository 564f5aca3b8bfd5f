//! Project in, runs out. Nothing here touches a file, a clock, JSON or global randomness.

#![cfg_attr(not(feature = "native"), allow(dead_code, unused_imports, reason = "some parts serve only native code"))]

mod analysis;
mod blocks;
mod budget;
mod bytecode;
mod compile;
mod forecast;
mod live;
mod machine;
#[cfg_attr(not(feature = "native"), path = "without_native.rs")]
mod native;
mod ops;
mod outcome;
mod program;
mod reads;
mod setup;
mod value;

pub use greenflag_stage::{Effect, Look, PenLine, Pixels, SayingKind};
pub use live::{Actor, ActorId, Broadcast, Data, DataId, Input, MessageId, Touchable, Watch};
pub use machine::LiveRun;
pub use ops::math::{modulo, round};
pub use outcome::{Cut, End, Evidence, Incident, IncidentKind, Missing, Outcome, Saying, State, Stuck, TargetState};
pub use program::{Engine, Program};
pub use reads::{DataName, Read, SpriteProperty, is_error};
pub use setup::{Action, Ending, Event, Host, Key, Limits, Painting, Player, Randoms, Setup, SpriteSetup, Variation};

pub const FRAMES_A_SECOND: u64 = 30;
