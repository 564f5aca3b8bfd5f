//! The plugin's side of the wasm boundary.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;

use crate::{Input, Plugin};

#[link(wasm_import_module = "greenflag_v1")]
unsafe extern "C" {
    fn read_input(buffer: *mut u8);
    // The host only reads, and checks the bounds itself.
    safe fn write_output(json: *const u8, length: usize);
    safe fn fail(message: *const u8, length: usize);
}

/// The body of the entry point that [`crate::export`] makes.
pub fn serve(plugin: &dyn Plugin, input_length: usize) {
    std::panic::set_hook(Box::new(|panic| give_up(&panic.to_string())));
    let mut json = vec![0; input_length];
    // SAFETY: the host writes exactly as many bytes as it told the entry point.
    unsafe { read_input(json.as_mut_ptr()) };
    let Some(Ok(input)) = String::from_utf8(json).ok().map(|json| Input::from_json(&json)) else {
        return give_up("the input is not one that this SDK can read");
    };
    // The instance is thrown away whole, so freeing these would only cost fuel and code.
    let input = ManuallyDrop::new(input);
    let output = ManuallyDrop::new(plugin.run(&input));
    let json = serde_json::to_vec(&*output).unwrap_or_default();
    write_output(json.as_ptr(), json.len());
}

fn give_up(message: &str) {
    fail(message.as_ptr(), message.len());
}
