//! Runs a wasm plugin under wasmtime. All that it can reach is the three functions of the protocol.
//!
//! The limits `milliseconds` and `compile_bytes` are for the host to enforce, since nothing here can stop the compiler.
//! Without the feature `wasmtime`, every plugin fails with [`Failure::Host`].

#![cfg_attr(not(feature = "wasmtime"), allow(dead_code, reason = "the limits are never put to use"))]

mod cache;

#[cfg(feature = "wasmtime")]
mod engine;
mod failure;
mod limits;
#[cfg_attr(not(feature = "wasmtime"), path = "without_wasmtime.rs")]
mod plugin;
mod protocol;
#[cfg(feature = "wasmtime")]
mod run;
#[cfg(feature = "wasmtime")]
mod scan;

pub use cache::CompileCache;
pub use failure::{Failure, log_line};
pub use limits::{Limits, Usage};
pub use plugin::WasmPlugin;
