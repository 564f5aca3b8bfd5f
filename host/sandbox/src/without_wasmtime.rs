//! Takes the place of `plugin` in a build without wasmtime.

use greenflag_sdk::{Input, Output};

use crate::{CompileCache, Failure, Limits, Usage};

pub enum WasmPlugin {}

impl WasmPlugin {
    pub fn compile(_module: &[u8], _: &Limits, _: Option<&CompileCache>) -> Result<Self, Failure> {
        Err(Failure::host("this build of greenflag has no wasm runtime"))
    }

    pub fn run(&self, _: &Input, _: &Limits) -> (Result<Output, Failure>, Usage) {
        match *self {}
    }
}
