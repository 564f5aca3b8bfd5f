//! Plugins as wasm modules. All that one can reach is the three functions of the protocol.

mod cache;
mod compile;
mod run;
mod scan;

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{panic, thread};

use greenflag_sdk::{Input, Output};

pub use self::cache::CompileCache;
use self::compile::Compiled;
use crate::{Failure, Limits};

/// The names of the protocol's first version. Built plugins depend on them, so they never change.
const ENTRY: &str = "greenflag_analyze_v1";
const MEMORY: &str = "memory";
const IMPORTS: &str = "greenflag_v1";
const READ_INPUT: &str = "read_input";
const WRITE_OUTPUT: &str = "write_output";
const FAIL: &str = "fail";

/// For the host's own frames: the compiler's, or those above and below a plugin's.
const HOST_STACK_BYTES: usize = 8 << 20;

/// What one run of a wasm plugin used of its [`Limits`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub input_bytes: u64,
    pub fuel: u64,
    pub memory_bytes: u64,
    pub table_elements: u64,
    pub output_bytes: u64,
    pub compile_time: Duration,
    pub run_time: Duration,
    pub module_bytes: u64,
    pub functions: u64,
    pub function_bytes: u64,
    pub code_bytes: u64,
}

/// A module that is compiled once, in the background, and then run any number of times from any thread.
pub(crate) struct WasmPlugin {
    limits: Limits,
    compiling: Arc<Compiling>,
    /// A compilation can't be stopped, only abandoned.
    abandon_at: Instant,
}

#[derive(Default)]
struct Compiling {
    result: Mutex<Option<Result<Arc<Compiled>, Failure>>>,
    done: Condvar,
}

impl Compiling {
    fn finish(&self, result: Result<Compiled, Failure>) {
        *self.result.lock().unwrap_or_else(PoisonError::into_inner) = Some(result.map(Arc::new));
        self.done.notify_all();
    }
}

impl WasmPlugin {
    pub(crate) fn new(module: Vec<u8>, limits: Limits, cache: Option<CompileCache>) -> Self {
        let compiling = Arc::new(Compiling::default());
        let shared = Arc::clone(&compiling);
        let spawned = thread::Builder::new().stack_size(HOST_STACK_BYTES).spawn(move || {
            let result = panic::catch_unwind(|| compile::compile(&module, &limits, cache.as_ref()));
            shared.finish(result.unwrap_or_else(|_| Err(Failure::host("the compiler crashed"))));
        });
        if let Err(error) = spawned {
            compiling.finish(Err(Failure::host(error)));
        }
        Self { limits, compiling, abandon_at: Instant::now() + limits.clock() }
    }

    /// Runs it in a fresh instance. The usage is as far as it got.
    pub(crate) fn run(&self, input: &Input, deadline: Option<Instant>) -> (Result<Output, Failure>, Usage) {
        let no_later = |time: Instant| deadline.map_or(time, |deadline| deadline.min(time));
        let mut usage = Usage::default();
        let output = self.compiled(no_later(self.abandon_at)).and_then(|compiled| {
            usage = compiled.usage;
            let json = serde_json::to_vec(input.document()).map_err(Failure::host)?;
            let json =
                run::run(&compiled, json, &self.limits, no_later(Instant::now() + self.limits.clock()), &mut usage)?;
            serde_json::from_slice(&json).map_err(|error| Failure::Rubbish(crate::check::log_line(&error.to_string())))
        });
        (output, usage)
    }

    fn compiled(&self, deadline: Instant) -> Result<Arc<Compiled>, Failure> {
        let result = self.compiling.result.lock().unwrap_or_else(PoisonError::into_inner);
        let patience = deadline.saturating_duration_since(Instant::now());
        let waited = self.compiling.done.wait_timeout_while(result, patience, |result| result.is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.clone().unwrap_or(Err(Failure::SlowToCompile))
    }
}
