//! Write plugins that comment on, tag and measure Scratch 3 projects for greenflag.
//!
//! A [`Plugin`] reads an [`Input`] and fills an [`Output`]. This is a whole one, which builds with
//! `cargo build --target wasm32-unknown-unknown`:
//!
//! ```
//! use greenflag_sdk::{Input, Kind, Output, Plugin, Template, opcode};
//!
//! const TIMED_SAY: Template =
//!     Template::new("scratch.general.timed_say", Kind::Actionable, "Use the plain `say` block here:\n\n%{block}");
//!
//! struct TimedSay;
//! greenflag_sdk::export!(TimedSay);
//!
//! impl Plugin for TimedSay {
//!     fn analyze(&self, input: &Input, output: &mut Output) {
//!         for block in input.blocks().filter(|block| block.is(opcode::SAY_FOR)) {
//!             output.comment(TIMED_SAY.at(block).with("block", block));
//!         }
//!     }
//! }
//! ```
//!
//! [`Target`], [`Script`], [`Block`], [`Variable`] and the other views are cheap copies that point into the
//! input. Each kind is numbered from 0 by its `index`, so a `Vec` can hold what a plugin works out about them.
//! Opcodes and slots have the names that `project.json` gives them, and [`opcode`] has constants for the opcodes.
//! [`Flow`] tells which blocks can run, and [`CallGraph`] what calls what.

/// Declares a view of one of the input's numbered records. Views are equal if they are of the same record.
macro_rules! view {
    ($(#[$doc:meta])* $name:ident of $records:ident: $record:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a> {
            pub(crate) input: &'a $crate::Input,
            index: usize,
        }

        impl<'a> $name<'a> {
            pub(crate) fn new(input: &'a $crate::Input, index: usize) -> Self {
                Self { input, index }
            }

            /// Its place among all of its kind in the input, from 0.
            pub fn index(self) -> usize {
                self.index
            }

            fn record(self) -> &'a $record {
                &self.input.document().$records[self.index]
            }
        }

        impl PartialEq for $name<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.index == other.index
            }
        }

        impl Eq for $name<'_> {}

        impl PartialOrd for $name<'_> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Ord for $name<'_> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.index.cmp(&other.index)
            }
        }

        impl std::hash::Hash for $name<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.index.hash(state);
            }
        }

        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{} {}: {:?}", stringify!($name), self.index, self.record())
            }
        }
    };
}

mod block;
mod calls;
mod data;
mod decode;
mod effects;
mod evidence;
mod exercise;
mod flow;
#[cfg(target_family = "wasm")]
#[doc(hidden)]
pub mod guest;
mod input;
mod metric;
pub mod opcode;
mod output;
mod script;
mod slot;
#[cfg(feature = "sources")]
pub mod sources;
mod target;
mod triggers;
pub mod wire;

pub use block::{Block, Category, Shape, Walk};
pub use calls::CallGraph;
pub use data::{Message, Variable};
pub use effects::{Access, Signal};
pub use evidence::{Ending, Incident, IncidentKind, Preset, Rerun, Test, Verdict, Wait};
pub use exercise::{Event, Exercise, ExerciseKind};
pub use flow::{Exits, Flow};
pub use input::{Input, Purpose};
pub use metric::Metric;
pub use output::{Comment, Kind, Output, Param, Template};
pub use script::{CustomBlock, Parameter, Script, Stack};
pub use serde_json::Value;
pub use slot::{Slot, SlotKind};
pub use target::Target;
pub use triggers::Triggers;

/// Looks at a project, and says something about it.
pub trait Plugin: Sync {
    /// Adds comments, tags, metrics and lines of the log to `output`.
    fn analyze(&self, input: &Input, output: &mut Output);

    /// Every comment that the plugin can make, for `greenflag plugin comments` to write out.
    fn templates(&self) -> Vec<Template> {
        Vec::new()
    }

    /// What the host gets back for an input. Call this in unit tests.
    fn run(&self, input: &Input) -> Output {
        let mut output = Output::default();
        self.analyze(input, &mut output);
        for template in self.templates() {
            output.markdown.insert(template.pointer.into(), template.markdown.into());
        }
        output
    }
}

/// Makes a [`Plugin`] the entry point of a wasm module. On other targets it exports nothing, so that several
/// plugins can be linked into one program.
#[macro_export]
macro_rules! export {
    ($plugin:expr) => {
        #[cfg(target_family = "wasm")]
        #[allow(unsafe_code, reason = "the host finds the entry point by its name")]
        #[unsafe(no_mangle)]
        extern "C" fn greenflag_analyze_v1(input_length: usize) {
            $crate::guest::serve(&$plugin, input_length);
        }

        const _: &dyn $crate::Plugin = &$plugin;
    };
}
