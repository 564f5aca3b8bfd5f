//! Refuses a module that is too big, or does not follow the protocol, before it is compiled.

use wasmparser::{Import, Parser, Payload, SectionLimited};

use crate::Usage;
use crate::log_line;
use crate::protocol::{ENTRY, FAIL, IMPORTS, MEMORY, READ_INPUT, WRITE_OUTPUT};
use crate::{Failure, Limits};

/// Checks a module's size, imports and exports, and says how big it is.
pub(crate) fn scan(module: &[u8], limits: &Limits) -> Result<Usage, Failure> {
    let mut usage = Usage { module_bytes: module.len() as u64, ..Usage::default() };
    Failure::check("module_bytes", usage.module_bytes, limits.module_bytes)?;
    if !Parser::is_core_wasm(module) {
        let what = if Parser::is_component(module) { "it is a component" } else { "it does not start like one" };
        return Err(Failure::Invalid(format!("{what}. Build it for wasm32-unknown-unknown")));
    }
    let mut missing = vec![ENTRY, MEMORY];
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                usage.count(&imports);
                imports.into_imports().try_for_each(|import| check_import(&import?))?;
            }
            Payload::ExportSection(exports) => {
                for export in exports {
                    let name = export?.name;
                    missing.retain(|wanted| *wanted != name);
                }
            }
            Payload::TableSection(tables) if tables.count() > 1 => {
                return Err(Failure::Invalid("it has more than one table".to_owned()));
            }
            Payload::TypeSection(types) => usage.count_as_code(&types),
            Payload::GlobalSection(globals) => usage.count_as_code(&globals),
            Payload::ElementSection(segments) => usage.count_as_code(&segments),
            Payload::DataSection(segments) => usage.count(&segments),
            Payload::FunctionSection(functions) => usage.count(&functions),
            Payload::CodeSectionEntry(body) => {
                let bytes = body.as_bytes().len() as u64;
                usage.function_bytes = usage.function_bytes.max(bytes);
                usage.code_bytes += bytes;
            }
            _ => {}
        }
    }
    Failure::check("functions", usage.functions, limits.functions)?;
    Failure::check("function_bytes", usage.function_bytes, limits.function_bytes)?;
    Failure::check("code_bytes", usage.code_bytes, limits.code_bytes)?;
    if let Some(name) = missing.first() {
        return Err(Failure::MissingExport(name));
    }
    Ok(usage)
}

impl Usage {
    fn count<T>(&mut self, section: &SectionLimited<'_, T>) {
        self.functions = self.functions.max(section.count().into());
    }

    /// For a section from which the compiler makes code of its own.
    fn count_as_code<T>(&mut self, section: &SectionLimited<'_, T>) {
        self.count(section);
        self.function_bytes = self.function_bytes.max(section.range().len() as u64);
    }
}

fn check_import(import: &Import<'_>) -> Result<(), Failure> {
    if import.module == IMPORTS && [READ_INPUT, WRITE_OUTPUT, FAIL].contains(&import.name) {
        return Ok(());
    }
    let name = log_line(&format!("{}::{}", import.module, import.name));
    if import.module.starts_with("greenflag_") {
        return Err(Failure::NewerImport(name));
    }
    Err(Failure::ForeignImport { name, advice: advice_on(import) })
}

/// Each toolchain has imports of its own, but for WASI, which many share.
fn advice_on(import: &Import<'_>) -> &'static str {
    match (import.module, import.name) {
        ("env", "abort") => "Build AssemblyScript with `--use abort=`",
        ("env", name)
            if ["trace", "seed"].contains(&name) || name.starts_with("console.") || name.starts_with("Date.") =>
        {
            "In AssemblyScript, do without `trace`, `console`, `Date` and `Math.random`"
        }
        ("env", "memory") => {
            "Have the module define and export its memory, without `--import-memory` or `--importMemory`"
        }
        ("env", name) if name.contains("emscripten") => {
            "Build C with `clang --target=wasm32 -nostdlib`, and not with Emscripten"
        }
        ("go" | "gojs", _) => "Build Go with TinyGo and `-target=wasm-unknown`",
        (module, name) if module.contains("wbindgen") || name.starts_with("__wb") => {
            "Build it without wasm-bindgen, which a dependency's `js` feature may have brought in"
        }
        (module, _) if module.starts_with("wasi") => {
            "Build it without WASI: for wasm32-unknown-unknown in Rust, `--target=wasm32 -nostdlib` in C, wasm32-freestanding \
             in Zig, or `-target=wasm-unknown` in TinyGo"
        }
        _ => "Define it in the module, or remove the code that needs it",
    }
}

impl From<wasmparser::BinaryReaderError> for Failure {
    fn from(error: wasmparser::BinaryReaderError) -> Self {
        Self::Invalid(log_line(&error.to_string()))
    }
}
