mod cases;
mod docs;
mod registry;
mod size;

use greenflag_sdk::Template;

/// The last part of a pointer.
fn name(template: &Template) -> &'static str {
    template.pointer.trim_start_matches("scratch.general.")
}
