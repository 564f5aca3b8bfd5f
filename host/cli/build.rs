//! Lists the files of `specs/` for `track new`, and on Linux with glibc links the binary at a fixed address.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    link_at_a_fixed_address();
    list_specs();
}

/// Relocating the binary would take a third of a small test's time, since the supervisor and its worker would each do
/// so. The stack, the heap, native code and the C library still get random addresses.
fn link_at_a_fixed_address() {
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
}

/// The images and a packaged crate are built without that folder.
fn list_specs() {
    let folder = |key| PathBuf::from(env::var_os(key).expect("cargo sets it"));
    let (specs, mut list) = (folder("CARGO_MANIFEST_DIR").join("../../specs"), String::new());
    if specs.join(".track").is_dir() {
        println!("cargo::rerun-if-changed={}", specs.display());
        // Starters are made afresh.
        let entries = walkdir::WalkDir::new(&specs).sort_by_file_name().into_iter();
        for entry in
            entries.filter_entry(|it| !matches!(it.file_name().to_str(), Some("starter" | "__pycache__" | ".DS_Store")))
        {
            let path = entry.expect("specs/ can be read").into_path();
            if path.is_file() {
                let name = name_in(&specs, &path);
                _ = writeln!(list, "({name:?}, include_bytes!({:?})),", path.to_string_lossy());
            }
        }
    }
    fs::write(folder("OUT_DIR").join("specs.rs"), format!("&[{list}]")).expect("OUT_DIR can be written");
}

fn name_in(folder: &Path, file: &Path) -> String {
    let steps = file.strip_prefix(folder).expect("it was found there").iter().map(|step| step.to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}
