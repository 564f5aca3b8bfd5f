//! On Linux with glibc, links the binary at a fixed address.
//!
//! Relocating it would take a third of a small test's time, since the supervisor and its worker would each do so. The
//! stack, the heap, native code and the C library still get random addresses.

use std::env;

fn main() {
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    if target("OS") == "linux" && target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
