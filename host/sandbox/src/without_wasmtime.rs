//! Takes the place of `plugin` in a build without wasmtime.

use std::time::Instant;

use greenflag_sdk::{Input, Output};

use crate::{CompileCache, Failure, Limits, Usage};

pub struct WasmPlugin;

pub fn start_compiling<'w>(_: impl Iterator<Item = &'w WasmPlugin>, _: &Limits, _: Option<&CompileCache>) {}

impl WasmPlugin {
    pub fn new(_module: Vec<u8>) -> Self {
        Self
    }

    pub fn run(&self, _: &Input, _: &Limits, _: Option<Instant>) -> (Result<Output, Failure>, Usage) {
        (Err(Failure::host("this build of greenflag has no wasm runtime")), Usage::default())
    }
}
