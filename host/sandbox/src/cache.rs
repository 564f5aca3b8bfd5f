//! Where compiled plugins are kept between runs.

use std::path::{Path, PathBuf};

/// A folder of machine code that is run unchecked, so no learner may be able to write to it. It may be read-only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileCache(PathBuf);

impl CompileCache {
    /// Wasmtime deletes whatever it doesn't recognise in its folder, so it gets a new one under `parent`.
    pub fn under(parent: &Path) -> Self {
        Self(parent.join("compiled-plugins"))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// A folder that can't be made only means compiling every time.
    #[cfg(feature = "wasmtime")]
    pub(crate) fn open(&self) -> Option<wasmtime::Cache> {
        use wasmtime::{Cache, CacheConfig};
        let mut config = CacheConfig::new();
        config.with_directory(std::path::absolute(&self.0).ok()?);
        // Otherwise a much used entry is compressed harder in the background, which takes over 100 MB.
        config.with_optimized_compression_usage_counter_threshold(u64::MAX);
        Cache::new(config).ok()
    }
}
