//! A [`Spec`] and a project in, a [`Report`] out: selectors, transformations, criteria, actions, hooks and flags.
//!
//! Runs come through [`Runner`] and network replies through [`Network`]. Nothing here knows Exercism or wasm.

pub mod budget;
mod eval;
mod evaluate;
mod failure;
mod limits;
mod network;
mod nfc_names;
mod noise;
mod play;
mod report;
mod retest;
mod run_data;
mod scope;
mod spec;
mod trial;
mod value;

pub use budget::Runner;
pub use evaluate::{Options, evaluate, evaluate_with};
pub use failure::{Failure, NameKind, Problem, Type};
pub use limits::{LimitChanges, Limits};
pub use network::{AllowedServer, Http, Network, NetworkError, Reply, Request};
pub use nfc_names::{Spellings, composed};
pub use noise::without_noise;
pub use play::{Assignment, Fault, GameFailure, Holder, Occasion, Playthrough, Replay, Replayer};
pub use report::{
    Attempt, CategoryReport, Check, Difference, Ending, Finding, HookResult, HookRun, Message, Report, RunRecord,
    Status, TestReport, Verdict,
};
pub use retest::Retester;
pub use spec::game;
pub use spec::node::{self, Node, Operand, Severity, Source};
pub use spec::{
    Category, Form, Hook, MainTest, Observed, Order, Spec, SpecError, Test, nearest, read_date, read_events, read_json,
};
pub use value::{Items, Key, Mapping, Value};
