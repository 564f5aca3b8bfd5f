//! Compiles modules in the background, one after another, so that neither threads nor memory add up.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use wasmtime::{Engine, InstancePre, Module};

use crate::cost::COMPILER_THREADS;
use crate::engine::HOST_STACK_BYTES;
use crate::log_line;
use crate::run::{self, Guest};
use crate::{CompileCache, Usage, engine, scan};
use crate::{Failure, Limits};

pub(crate) struct Compiled {
    pub(crate) module: InstancePre<Guest>,
    /// What is known before any run.
    pub(crate) usage: Usage,
}

pub(crate) type Outcome = Result<Compiled, Failure>;

pub(crate) struct Job {
    pub(crate) module: Vec<u8>,
    pub(crate) reply: Sender<Outcome>,
}

pub(crate) fn start(jobs: Vec<Job>, limits: Limits, cache: Option<CompileCache>) {
    // Without a thread the jobs are dropped, which `wait` reports.
    _ = thread::Builder::new().spawn(move || {
        let engine = engine::new(&limits, cache.as_ref()).map_err(Failure::host);
        for Job { module, reply } in jobs {
            _ = reply.send(engine.clone().and_then(|engine| compile_in_time(engine, module, limits)));
        }
    });
}

/// The outcome of a compilation, unless it is still going on when `patience` ends.
pub(crate) fn wait(reply: &Receiver<Outcome>, patience: Duration) -> Option<Outcome> {
    match reply.recv_timeout(patience) {
        Ok(outcome) => Some(outcome),
        Err(RecvTimeoutError::Disconnected) => Some(Err(Failure::host("the compiler crashed, or had no thread"))),
        Err(RecvTimeoutError::Timeout) => None,
    }
}

/// A compilation can't be stopped, only abandoned. It has threads of its own, so that it then holds no other up.
fn compile_in_time(engine: Engine, module: Vec<u8>, limits: Limits) -> Outcome {
    // Left alone, wasmtime starts one for each core, and their heaps use up what `ulimit -v` allows.
    let threads = rayon::ThreadPoolBuilder::new().num_threads(COMPILER_THREADS).stack_size(HOST_STACK_BYTES);
    // Without a handler, a panic ends the process.
    let threads = threads.panic_handler(drop).build().map_err(Failure::host)?;
    let (reply, outcome) = mpsc::channel();
    threads.spawn(move || _ = reply.send(compile(&engine, &module, &limits)));
    wait(&outcome, limits.clock()).unwrap_or(Err(Failure::SlowToCompile))
}

fn compile(engine: &Engine, bytes: &[u8], limits: &Limits) -> Outcome {
    let start = Instant::now();
    let usage = scan::scan(bytes, limits)?;
    let linker = run::linker(engine).map_err(Failure::host)?;
    let module = Module::new(engine, bytes).and_then(|module| linker.instantiate_pre(&module));
    let module = module.map_err(|error| Failure::Invalid(log_line(&format!("{error:#}"))))?;
    Ok(Compiled { module, usage: Usage { compile_time: start.elapsed(), ..usage } })
}
