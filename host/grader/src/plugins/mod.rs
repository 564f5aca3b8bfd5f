//! Runs analyzer plugins, linked or as sandboxed wasm, and checks what they return.
//!
//! An [`InputBuilder`] turns a project into a [`Subject`]. [`Plugins::run`] gives a [`Report`] for each plugin,
//! and [`Policy`] picks from their [`Finding`]s what a learner is shown.

mod check;
mod finding;
mod guard;
mod input;
mod markdown;
pub(crate) mod metric;
mod policy;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub use finding::{Finding, SPEC_MESSAGE};
use greenflag_feedback::Task;
pub use greenflag_sandbox::{CompileCache, Failure, Limits, Usage};
use greenflag_sandbox::{WasmPlugin, log_line};
use greenflag_sdk::{Input, Output, Plugin, Value};
pub use guard::{Allowance, Cost, PluginGuard};
pub use input::{InputBuilder, Subject};
pub use metric::{Metric, Metrics};
pub use policy::{Policy, Treatment};

/// The plugins that are linked in. A wasm plugin replaces the one of its name.
pub const FIRST_PARTY: &[(&str, &dyn Plugin)] = &[
    (COMMENTS, &greenflag_comments::Comments),
    ("tags", &greenflag_tags::Tags),
    ("metrics", &greenflag_metrics::Metrics),
];
pub(crate) const COMMENTS: &str = "comments";

/// Each plugin's own settings, by its name.
pub type Settings = BTreeMap<String, Value>;

/// Plugins by name. Each is compiled once, and any number of threads can run them.
pub struct Plugins {
    named: Vec<(String, Code)>,
    limits: Limits,
    cache: Option<CompileCache>,
    guard: Option<Arc<dyn PluginGuard>>,
}

enum Code {
    Linked(&'static dyn Plugin),
    Wasm { module: Vec<u8>, compiled: OnceLock<Compiled> },
}

type Compiled = Result<(Box<WasmPlugin>, Cost), Failure>;

/// What came of running one plugin. All of it has been checked.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub plugin: String,
    pub findings: Vec<Finding>,
    /// Sorted, without repeats.
    pub tags: Vec<String>,
    pub metrics: Metrics,
    /// The text of the comments that it can make, by pointer.
    pub markdown: BTreeMap<String, Arc<str>>,
    /// Its own lines.
    pub log: Vec<String>,
    /// What the host dropped from its output, and why.
    pub dropped: Vec<String>,
    /// With this there is nothing else, but for the usage.
    pub failure: Option<Failure>,
    /// Linked plugins are not metered.
    pub usage: Option<Usage>,
}

/// Whether a plugin of this name is greenflag's own, or takes the place of one.
pub fn is_first_party(name: &str) -> bool {
    FIRST_PARTY.iter().any(|(linked, _)| *linked == name)
}

impl Report {
    /// What went wrong, as sentences that name the plugin.
    pub fn problems(&self) -> impl Iterator<Item = String> {
        let problems = self.failure.iter().map(Failure::to_string).chain(self.dropped.iter().cloned());
        problems.map(|problem| format!("the plugin {:?} {problem}", self.plugin))
    }
}

impl Plugins {
    /// None yet.
    pub fn new(limits: Limits, cache: Option<CompileCache>) -> Self {
        Self { named: Vec::new(), limits, cache, guard: None }
    }

    pub fn first_party(limits: Limits, cache: Option<CompileCache>) -> Self {
        let mut plugins = Self::new(limits, cache);
        for (name, plugin) in FIRST_PARTY {
            plugins.link(name, *plugin);
        }
        plugins
    }

    /// Without a guard, the limits `milliseconds` and `compile_bytes` do not hold.
    pub fn guarded_by(self, guard: Arc<dyn PluginGuard>) -> Self {
        Self { guard: Some(guard), ..self }
    }

    /// Adds a plugin that is part of this program, and runs without a sandbox.
    pub fn link(&mut self, name: &str, plugin: &'static dyn Plugin) {
        self.add(name, Code::Linked(plugin));
    }

    /// Adds a wasm module. Whatever is wrong with it shows in its reports.
    pub fn add_wasm(&mut self, name: &str, module: Vec<u8>) {
        self.add(name, Code::Wasm { module, compiled: OnceLock::new() });
    }

    /// A plugin takes the place of an earlier one of its name.
    fn add(&mut self, name: &str, code: Code) {
        match self.named.iter_mut().find(|(existing, _)| existing == name) {
            Some((_, earlier)) => *earlier = code,
            None => self.named.push((name.to_owned(), code)),
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    pub(crate) fn are_all_first_party(&self) -> bool {
        self.named.iter().all(|(name, _)| is_first_party(name))
    }

    /// Compiles the modules now, and not when they are first run. After this the cache is not used.
    pub fn compile(&self) {
        for (name, code) in &self.named {
            if let Code::Wasm { module, compiled } = code {
                compiled.get_or_init(|| self.compile_one(name, module));
            }
        }
    }

    fn compile_one(&self, name: &str, module: &[u8]) -> Compiled {
        let (task, allowance) = (Task::CompilePlugin(name.to_owned()), Allowance::for_compiling(&self.limits));
        let compile = || WasmPlugin::compile(module, &self.limits, self.cache.as_ref());
        let (plugin, cost) = guard::watched(self.guard.as_deref(), task, allowance, compile)?;
        Ok((plugin?.into(), cost))
    }

    /// Runs each in turn.
    pub fn run(&self, subject: &mut Subject<'_>, settings: &Settings) -> Vec<Report> {
        self.run_some(|_| true, subject, settings)
    }

    pub(crate) fn run_some(
        &self,
        is_wanted: impl Fn(&str) -> bool,
        subject: &mut Subject<'_>,
        settings: &Settings,
    ) -> Vec<Report> {
        let reports = self.named.iter().filter(|(name, _)| is_wanted(name)).map(|(name, code)| {
            let own_settings = settings.iter().find(|(key, _)| plugin_name(Path::new(key)) == *name);
            subject.input.exercise_mut().settings = own_settings.map(|(_, value)| value.clone()).unwrap_or_default();
            let (output, usage) =
                self.run_one(name, code, &subject.input).unwrap_or_else(|failure| (Err(failure), None));
            let report = match output {
                Ok(output) => check::report(output, &subject.input),
                Err(failure) => Report { failure: Some(failure), ..Report::default() },
            };
            Report { plugin: name.clone(), usage, ..report }
        });
        reports.collect()
    }

    /// The outer error is for a plugin of which no usage is known.
    fn run_one(
        &self,
        name: &str,
        code: &Code,
        input: &Input,
    ) -> Result<(Result<Output, Failure>, Option<Usage>), Failure> {
        let (guard, task) = (self.guard.as_deref(), Task::RunPlugin(name.to_owned()));
        match code {
            Code::Linked(plugin) => {
                Ok((guard::watched(guard, task, Allowance::default(), || run_linked(*plugin, input))?.0, None))
            }
            Code::Wasm { module, compiled } => {
                let (plugin, compiling) =
                    compiled.get_or_init(|| self.compile_one(name, module)).as_ref().map_err(Failure::clone)?;
                let run = || plugin.run(input, &self.limits);
                let ((output, usage), running) =
                    guard::watched(guard, task, Allowance::for_running(&self.limits), run)?;
                let usage = Usage {
                    compile_time: compiling.time,
                    compile_bytes: compiling.bytes,
                    run_time: running.time,
                    ..usage
                };
                Ok((output, Some(usage)))
            }
        }
    }
}

fn run_linked(plugin: &dyn Plugin, input: &Input) -> Result<Output, Failure> {
    panic::catch_unwind(AssertUnwindSafe(|| plugin.run(input))).map_err(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        Failure::GaveUp(log_line(&format!("panicked: {}", message.unwrap_or_default())))
    })
}

/// A plugin is named by its file, so it can't choose whose place or settings it takes. Cargo's
/// `greenflag_my_checks.wasm` is `my-checks`.
pub fn plugin_name(file: &Path) -> String {
    let is_wasm = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"));
    let name = if is_wasm { file.file_stem() } else { file.file_name() };
    let name = name.unwrap_or_default().to_string_lossy().replace('_', "-");
    name.strip_prefix("greenflag-").unwrap_or(&name).to_owned()
}
