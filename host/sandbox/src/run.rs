//! One run of a compiled module: the host's side of the protocol, under the limits.

use std::thread;

use wasmtime::{Caller, Engine, Extern, InstancePre, Linker, ResourceLimiter, Store, Trap, WasmBacktrace};

use crate::Usage;
use crate::engine::HOST_STACK_BYTES;
use crate::log_line;
use crate::protocol::{ENTRY, FAIL, IMPORTS, MEMORY, READ_INPUT, WRITE_OUTPUT};
use crate::{Failure, Limits};

/// What the host holds for a running plugin.
pub(crate) struct Guest {
    limits: Limits,
    usage: Usage,
    /// Until it is read. Host calls cost no fuel, so each is allowed only once.
    input: Option<Vec<u8>>,
    output: Option<Vec<u8>>,
}

/// Gives the plugin's output, and adds to `usage` whether it fails or not.
pub(crate) fn run(
    module: &InstancePre<Guest>,
    input: Vec<u8>,
    limits: &Limits,
    usage: &mut Usage,
) -> Result<Vec<u8>, Failure> {
    let engine = module.module().engine();
    usage.input_bytes = input.len() as u64;
    let fuel = limits.fuel_for(usage.input_bytes);
    let mut store = Store::new(engine, Guest { limits: *limits, usage: *usage, input: Some(input), output: None });
    // All before instantiating, which runs the start function.
    store.limiter(|guest| guest);
    // Wasmtime looks at the fuel only in loops and calls. The spare unit shows whether a run ended over its limit.
    let tank = fuel.saturating_add(1);
    store.set_fuel(tank).map_err(Failure::host)?;

    let stack_bytes = (limits.stack_bytes as usize).saturating_add(HOST_STACK_BYTES);
    let result = with_stack(stack_bytes, || call(module, &mut store))?;
    let fuel_used = tank.saturating_sub(store.get_fuel().unwrap_or_default());
    let guest = store.into_data();
    *usage = Usage { fuel: fuel_used.min(fuel), ..guest.usage };
    result.map_err(|error| explain(&error, fuel, limits))?;
    if fuel_used > fuel {
        return Err(Failure::OutOfFuel(fuel));
    }
    guest.output.ok_or(Failure::NoOutput)
}

fn call(module: &InstancePre<Guest>, store: &mut Store<Guest>) -> wasmtime::Result<()> {
    let instance = module.instantiate(&mut *store)?;
    let entry = instance.get_typed_func::<u32, ()>(&mut *store, ENTRY);
    let entry = entry.map_err(|_| Failure::Invalid(format!("`{ENTRY}` must take one i32 and return nothing")))?;
    let input_bytes = u32::try_from(store.data().usage.input_bytes)?;
    entry.call(store, input_bytes)
}

fn with_stack<T: Send>(bytes: usize, work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
    thread::scope(|scope| {
        let thread = thread::Builder::new().stack_size(bytes).spawn_scoped(scope, work);
        thread.map_err(Failure::host)?.join().map_err(|_| Failure::host("wasmtime crashed"))
    })
}

fn explain(error: &wasmtime::Error, fuel: u64, limits: &Limits) -> Failure {
    if let Some(failure) = error.downcast_ref::<Failure>() {
        return failure.clone();
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => Failure::OutOfFuel(fuel),
        Some(Trap::StackOverflow) => Failure::StackOverflow(limits.stack_bytes),
        Some(Trap::MemoryOutOfBounds) => Failure::OutOfBounds,
        Some(trap) => {
            let frames = error.downcast_ref::<WasmBacktrace>().map_or(&[][..], WasmBacktrace::frames);
            let place = frames.iter().find_map(|frame| frame.func_name()).map(|name| format!(", in `{name}`"));
            Failure::Crashed(log_line(&format!("{trap}{}", place.unwrap_or_default())))
        }
        None => Failure::Host(log_line(&format!("{error:#}"))),
    }
}

pub(crate) fn linker(engine: &Engine) -> wasmtime::Result<Linker<Guest>> {
    let mut linker = Linker::new(engine);
    linker.func_wrap(IMPORTS, READ_INPUT, read_input)?;
    linker.func_wrap(IMPORTS, WRITE_OUTPUT, write_output)?;
    linker.func_wrap(IMPORTS, FAIL, fail)?;
    Ok(linker)
}

fn read_input(mut caller: Caller<'_, Guest>, address: u32) -> wasmtime::Result<()> {
    let input = caller.data_mut().input.take().ok_or(Failure::RepeatedCall(READ_INPUT))?;
    region(&mut caller, READ_INPUT, address, input.len())?.copy_from_slice(&input);
    Ok(())
}

fn write_output(mut caller: Caller<'_, Guest>, address: u32, length: u32) -> wasmtime::Result<()> {
    let guest = caller.data_mut();
    if guest.output.is_some() {
        return Err(Failure::RepeatedCall(WRITE_OUTPUT).into());
    }
    guest.usage.output_bytes = length.into();
    Failure::check("output_bytes", length.into(), guest.limits.output_bytes)?;
    let output = region(&mut caller, WRITE_OUTPUT, address, length as usize)?.to_vec();
    caller.data_mut().output = Some(output);
    Ok(())
}

fn fail(mut caller: Caller<'_, Guest>, address: u32, length: u32) -> wasmtime::Result<()> {
    const ENOUGH: u32 = 4096;
    let message = region(&mut caller, FAIL, address, length.min(ENOUGH) as usize)?;
    Err(Failure::GaveUp(log_line(&String::from_utf8_lossy(message))).into())
}

/// The part of its memory that a plugin has pointed `import` to.
fn region<'c>(
    caller: &'c mut Caller<'_, Guest>,
    import: &'static str,
    address: u32,
    length: usize,
) -> Result<&'c mut [u8], Failure> {
    let memory = caller.get_export(MEMORY).and_then(Extern::into_memory).ok_or(Failure::MissingExport(MEMORY))?;
    let from_there = memory.data_mut(caller).get_mut(address as usize..);
    from_there.and_then(|bytes| bytes.get_mut(..length)).ok_or(Failure::WildPointer(import))
}

/// Refusing with an error names the limit. With `false`, a plugin would end in a bare `unreachable`.
/// These bound each memory and table, of which a module that was compiled has one at most.
impl ResourceLimiter for Guest {
    fn memory_growing(&mut self, _: usize, desired: usize, own_maximum: Option<usize>) -> wasmtime::Result<bool> {
        if own_maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        Failure::check("memory_bytes", desired as u64, self.limits.memory_for(self.usage.input_bytes))?;
        self.usage.memory_bytes = desired as u64;
        Ok(true)
    }

    /// The machine had no memory to give, which is not for the plugin to answer for.
    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(Failure::host(error).into())
    }

    fn table_growing(&mut self, _: usize, desired: usize, _: Option<usize>) -> wasmtime::Result<bool> {
        Failure::check("table_elements", desired as u64, self.limits.table_elements)?;
        self.usage.table_elements = desired as u64;
        Ok(true)
    }
}
