//! The plugin's side of the wasm boundary.
#![allow(unsafe_code)]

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
    match answer(plugin, input_length) {
        Ok(json) => write_output(json.as_ptr(), json.len()),
        Err(error) => give_up(&format!("cannot read the input: {error}")),
    }
}

fn answer(plugin: &dyn Plugin, input_length: usize) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let mut json = vec![0; input_length];
    // SAFETY: the host writes exactly as many bytes as it told the entry point.
    unsafe { read_input(json.as_mut_ptr()) };
    // The instance is thrown away whole, so freeing the input would only burn fuel.
    let input = std::mem::ManuallyDrop::new(Input::from_json(&String::from_utf8(json)?)?);
    Ok(serde_json::to_vec(&plugin.run(&input))?)
}

fn give_up(message: &str) {
    fail(message.as_ptr(), message.len());
}
