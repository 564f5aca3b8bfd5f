//! How wasmtime is set up.

use wasmtime::{Config, Engine, OptLevel, WasmBacktraceDetails, WasmFeatures};

use crate::CompileCache;
use crate::Limits;

/// For the host's own frames: the compiler's, or those above and below a plugin's.
pub(crate) const HOST_STACK_BYTES: usize = 8 << 20;

/// What a plugin may use. It is a list of what is on, so that a later wasmtime adds nothing unseen.
const FEATURES: WasmFeatures = WasmFeatures::WASM2
    .difference(WasmFeatures::GC_TYPES)
    .union(WasmFeatures::EXTENDED_CONST)
    .union(WasmFeatures::FUNCTION_REFERENCES)
    .union(WasmFeatures::TAIL_CALL);

/// Address space set aside for a memory at first. The default, 4 GiB, fails under `ulimit -v`.
const RESERVATION_BYTES: u64 = 32 << 20;
/// A memory that outgrows its space is copied, and is there twice meanwhile. With this much more, the default limits
/// need no second move.
const GROWTH_BYTES: u64 = 176 << 20;
const GUARD_BYTES: u64 = 64 << 10;

pub(crate) fn new(limits: &Limits, cache: Option<&CompileCache>) -> wasmtime::Result<Engine> {
    let stack_bytes = usize::try_from(limits.stack_bytes)?;
    let mut config = Config::new();
    config
        .consume_fuel(true)
        .max_wasm_stack(stack_bytes)
        // Nothing here is async, but wasmtime refuses a wasm stack that is bigger than this.
        .async_stack_size(stack_bytes.saturating_add(HOST_STACK_BYTES))
        .wasm_features(FEATURES.complement(), false)
        // A plugin's own compiler has optimised it. Doing so again costs more than a first run gains.
        .cranelift_opt_level(OptLevel::None)
        .cranelift_nan_canonicalization(true)
        .memory_reservation(RESERVATION_BYTES)
        .memory_reservation_for_growth(GROWTH_BYTES)
        .memory_guard_size(GUARD_BYTES)
        // It needs a file, which a confined process cannot make, and fuel must not depend on that.
        .memory_init_cow(false)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .generate_address_map(false)
        .cache(cache.and_then(CompileCache::open));
    // Naming the target leaves this CPU's extensions out, so that a cache filled on another machine still fits.
    let host = cranelift_native::builder_with_options(false).map_err(wasmtime::Error::msg)?;
    config.target(&host.triple().to_string())?;
    Engine::new(&config)
}
