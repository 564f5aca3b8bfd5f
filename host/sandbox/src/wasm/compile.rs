//! Sets wasmtime up, and compiles one module with it.

use std::time::Instant;

use wasmtime::{Config, Engine, InstancePre, Module, OptLevel, WasmBacktraceDetails, WasmFeatures};

use super::run::{self, Guest};
use super::{CompileCache, HOST_STACK_BYTES, Usage, scan};
use crate::check::log_line;
use crate::{Failure, Limits};

/// Address space set aside for a memory at a time. The default, 4 GiB, fails under `ulimit -v`.
const RESERVATION_BYTES: u64 = 64 << 20;
const GUARD_BYTES: u64 = 64 << 10;

pub(super) struct Compiled {
    pub(super) module: InstancePre<Guest>,
    /// What is known before any run.
    pub(super) usage: Usage,
}

pub(super) fn compile(bytes: &[u8], limits: &Limits, cache: Option<&CompileCache>) -> Result<Compiled, Failure> {
    let start = Instant::now();
    let usage = scan::scan(bytes, limits)?;
    let engine = engine(limits, cache).map_err(Failure::host)?;
    let linker = run::linker(&engine).map_err(Failure::host)?;
    let module = Module::new(&engine, bytes).and_then(|module| linker.instantiate_pre(&module));
    let module = module.map_err(|error| Failure::Invalid(log_line(&format!("{error:#}"))))?;
    Ok(Compiled { module, usage: Usage { compile_time: start.elapsed(), ..usage } })
}

fn engine(limits: &Limits, cache: Option<&CompileCache>) -> wasmtime::Result<Engine> {
    let stack_bytes = usize::try_from(limits.stack_bytes)?;
    let unwanted = WasmFeatures::MULTI_MEMORY | WasmFeatures::MEMORY64 | WasmFeatures::RELAXED_SIMD;
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .epoch_interruption(true)
        .max_wasm_stack(stack_bytes)
        .async_stack_size(stack_bytes.saturating_add(HOST_STACK_BYTES))
        .wasm_features(unwanted, false)
        // A plugin's own compiler has optimised it. Doing so again costs more than a first run gains.
        .cranelift_opt_level(OptLevel::None)
        .cranelift_nan_canonicalization(true)
        .memory_reservation(RESERVATION_BYTES)
        .memory_reservation_for_growth(RESERVATION_BYTES)
        .memory_guard_size(GUARD_BYTES)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .generate_address_map(false)
        .cache(cache.and_then(CompileCache::open));
    // Naming the target leaves this CPU's extensions out, so that a cache filled on another machine still fits.
    let host = cranelift_native::builder_with_options(false).map_err(wasmtime::Error::msg)?;
    config.target(&host.triple().to_string())?;
    Engine::new(&config)
}
