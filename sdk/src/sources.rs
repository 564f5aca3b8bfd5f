//! The SDK's own files, so that a new plugin builds without fetching it.

macro_rules! files {
    ($($name:literal),*) => {
        /// A crate that needs no workspace: each file's path in it, and its text.
        pub const FILES: &[(&str, &str)] =
            &[("Cargo.toml", MANIFEST), $((concat!("src/", $name), include_str!($name))),*];
    };
}

files!(
    "block.rs",
    "calls.rs",
    "data.rs",
    "decode.rs",
    "effects.rs",
    "evidence.rs",
    "exercise.rs",
    "flow.rs",
    "guest.rs",
    "input.rs",
    "lib.rs",
    "metric.rs",
    "opcode.rs",
    "output.rs",
    "script.rs",
    "slot.rs",
    "sources.rs",
    "target.rs",
    "triggers.rs",
    "wire.rs"
);

const MANIFEST: &str = concat!(
    r#"[package]
name = "greenflag-sdk"
version = ""#,
    env!("CARGO_PKG_VERSION"),
    r#""
edition = "2024"
rust-version = ""#,
    env!("CARGO_PKG_RUST_VERSION"),
    r#""
license = "MIT"

[features]
sources = []

[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
"#
);

#[cfg(test)]
mod tests {
    use super::FILES;

    #[test]
    fn every_source_file_is_listed() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
            let path = format!("src/{}", entry.unwrap().file_name().display());
            assert!(FILES.iter().any(|(listed, _)| *listed == path), "{path} is not listed");
        }
    }
}
