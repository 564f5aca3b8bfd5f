//! A plugin as a wasm module.

use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use greenflag_sdk::{Input, Output};

use crate::compile::{self, Compiled, Job, Outcome};
use crate::{CompileCache, Failure, Limits, Usage, log_line, run};

/// A module that is compiled once, and then run any number of times from any thread.
pub struct WasmPlugin(Mutex<Stage>);

enum Stage {
    /// The job is there until it has been handed to the compiler.
    Pending(Option<Job>, Receiver<Outcome>),
    Done(Result<Arc<Compiled>, Failure>),
}

/// Starts compiling, in this order, those that have not been started.
pub fn start_compiling<'w>(
    plugins: impl Iterator<Item = &'w WasmPlugin>,
    limits: &Limits,
    cache: Option<&CompileCache>,
) {
    let jobs = plugins.filter_map(|plugin| match &mut *plugin.stage() {
        Stage::Pending(job, _) => job.take(),
        Stage::Done(_) => None,
    });
    let jobs: Vec<_> = jobs.collect();
    if !jobs.is_empty() {
        compile::start(jobs, *limits, cache.cloned());
    }
}

impl WasmPlugin {
    pub fn new(module: Vec<u8>) -> Self {
        let (reply, outcome) = mpsc::channel();
        Self(Mutex::new(Stage::Pending(Some(Job { module, reply }), outcome)))
    }

    /// Runs it in a fresh instance, after [`start_compiling`]. The usage is as far as it got.
    pub fn run(&self, input: &Input, limits: &Limits, deadline: Option<Instant>) -> (Result<Output, Failure>, Usage) {
        let mut usage = Usage::default();
        let output = self.compiled(deadline).and_then(|compiled| {
            usage = compiled.usage;
            let json = encode(input, limits)?;
            let own_deadline = Instant::now() + limits.clock();
            let deadline = deadline.map_or(own_deadline, |deadline| deadline.min(own_deadline));
            let json = run::run(&compiled, json, limits, deadline, &mut usage)?;
            serde_json::from_slice(&json).map_err(|error| Failure::Rubbish(log_line(&error.to_string())))
        });
        (output, usage)
    }

    fn compiled(&self, deadline: Option<Instant>) -> Result<Arc<Compiled>, Failure> {
        let mut stage = self.stage();
        let patience = deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let compiled = match &*stage {
            Stage::Pending(_, outcome) => compile::wait(outcome, patience).ok_or(Failure::SlowToCompile)?.map(Arc::new),
            Stage::Done(compiled) => return compiled.clone(),
        };
        *stage = Stage::Done(compiled.clone());
        compiled
    }

    fn stage(&self) -> MutexGuard<'_, Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The input as JSON, which escapes can make six times the size of the project.
fn encode(input: &Input, limits: &Limits) -> Result<Vec<u8>, Failure> {
    let mut json = Bounded { kept: Vec::new(), written: 0, limit: limits.input_bytes };
    serde_json::to_writer(&mut json, input.document()).map_err(Failure::host)?;
    Failure::check("input_bytes", json.written, json.limit)?;
    Ok(json.kept)
}

/// Past its limit, it only counts.
struct Bounded {
    kept: Vec<u8>,
    written: u64,
    limit: u64,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written += bytes.len() as u64;
        if self.written <= self.limit {
            self.kept.extend_from_slice(bytes);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
