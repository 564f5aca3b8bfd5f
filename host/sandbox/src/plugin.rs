//! A plugin as a wasm module.

use std::io::{self, Write};

use greenflag_sdk::{Input, Output};
use wasmtime::{InstancePre, Module};

use crate::engine::HOST_STACK_BYTES;
use crate::run::Guest;
use crate::{CompileCache, Failure, Limits, Usage, engine, log_line, run, scan};

/// With one for each core, the memory that compiling takes would depend on the machine.
const COMPILER_THREADS: usize = 2;

/// A compiled module, which can be run any number of times from any thread.
pub struct WasmPlugin {
    module: InstancePre<Guest>,
    /// What is known before any run.
    usage: Usage,
}

impl WasmPlugin {
    pub fn compile(bytes: &[u8], limits: &Limits, cache: Option<&CompileCache>) -> Result<Self, Failure> {
        let usage = scan::scan(bytes, limits)?;
        let engine = engine::new(limits, cache).map_err(Failure::host)?;
        let linker = run::linker(&engine).map_err(Failure::host)?;
        let threads = rayon::ThreadPoolBuilder::new().num_threads(COMPILER_THREADS).stack_size(HOST_STACK_BYTES);
        let module = threads.build().map_err(Failure::host)?.install(|| Module::new(&engine, bytes));
        let module = module.and_then(|module| linker.instantiate_pre(&module));
        Ok(Self { module: module.map_err(|error| Failure::Invalid(log_line(&format!("{error:#}"))))?, usage })
    }

    /// Runs it in a fresh instance. The usage is as far as it got.
    pub fn run(&self, input: &Input, limits: &Limits) -> (Result<Output, Failure>, Usage) {
        let mut usage = self.usage;
        let output = encode(input, limits).and_then(|json| {
            let json = run::run(&self.module, json, limits, &mut usage)?;
            serde_json::from_slice(&json).map_err(|error| Failure::Rubbish(log_line(&error.to_string())))
        });
        (output, usage)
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
