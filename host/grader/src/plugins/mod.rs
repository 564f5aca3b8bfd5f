//! Runs analyzer plugins, linked or as sandboxed wasm, and checks what they return.
//!
//! An [`InputBuilder`] turns a project into a [`Subject`]. [`Plugins::run`] gives a [`Report`] for each plugin,
//! and [`Policy`] picks from their [`Finding`]s what a learner is shown.

mod check;
mod finding;
mod input;
mod markdown;
mod policy;

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

pub use finding::{Finding, SPEC_MESSAGE};
pub use greenflag_sandbox::{CompileCache, Failure, Limits, Usage};
use greenflag_sandbox::{WasmPlugin, log_line};
use greenflag_sdk::{Input, Output, Plugin, Value};
pub use input::{InputBuilder, Subject};
pub use policy::{Policy, Treatment};

/// The plugins that are linked in. A wasm plugin replaces the one of its name.
pub const FIRST_PARTY: &[(&str, &dyn Plugin)] =
    &[("comments", &greenflag_comments::Comments), ("tags", &greenflag_tags::Tags)];

/// Each plugin's own settings, by its name.
pub type Settings = BTreeMap<String, Value>;

/// Plugins by name. Each is compiled once, and any number of threads can run them.
pub struct Plugins {
    named: Vec<(String, Code)>,
    limits: Limits,
    cache: Option<CompileCache>,
}

enum Code {
    Linked(&'static dyn Plugin),
    Wasm(WasmPlugin),
}

/// What came of running one plugin. All of it has been checked.
#[derive(Clone, Debug, Default)]
pub struct Report {
    pub plugin: String,
    pub findings: Vec<Finding>,
    /// Sorted, without repeats.
    pub tags: Vec<String>,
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
        Self { named: Vec::new(), limits, cache }
    }

    pub fn first_party(limits: Limits, cache: Option<CompileCache>) -> Self {
        let mut plugins = Self::new(limits, cache);
        for (name, plugin) in FIRST_PARTY {
            plugins.link(name, *plugin);
        }
        plugins
    }

    /// Adds a plugin that is part of this program, and runs without a sandbox.
    pub fn link(&mut self, name: &str, plugin: &'static dyn Plugin) {
        self.add(name, Code::Linked(plugin));
    }

    /// Adds a wasm module. Whatever is wrong with it shows in its reports.
    pub fn add_wasm(&mut self, name: &str, module: Vec<u8>) {
        self.add(name, Code::Wasm(WasmPlugin::new(module)));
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

    /// Lets the modules be compiled while the caller does other work. Otherwise the first run does this.
    pub fn start_compiling(&self) {
        let modules = self.named.iter().filter_map(|(_, code)| match code {
            Code::Wasm(plugin) => Some(plugin),
            Code::Linked(_) => None,
        });
        greenflag_sandbox::start_compiling(modules, &self.limits, self.cache.as_ref());
    }

    /// Runs each in turn. Each may take an equal share of the time that is left before the `deadline`. A linked one
    /// can't be stopped, but is not started after it.
    pub fn run(&self, subject: &mut Subject<'_>, settings: &Settings, deadline: Option<Instant>) -> Vec<Report> {
        self.start_compiling();
        let reports = self.named.iter().enumerate().map(|(position, (name, code))| {
            let own_settings = settings.iter().find(|(key, _)| plugin_name(Path::new(key)) == *name);
            subject.input.exercise_mut().settings = own_settings.map(|(_, value)| value.clone()).unwrap_or_default();
            let (output, usage) = match code {
                Code::Linked(_) if deadline.is_some_and(|it| it <= Instant::now()) => (Err(Failure::TooLate), None),
                Code::Linked(plugin) => (run_linked(*plugin, &subject.input), None),
                Code::Wasm(plugin) => {
                    let (now, waiting) = (Instant::now(), (self.named.len() - position) as u32);
                    let share = deadline.map(|deadline| now + deadline.saturating_duration_since(now) / waiting);
                    let (output, usage) = plugin.run(&subject.input, &self.limits, share);
                    (output, Some(usage))
                }
            };
            let report = match output {
                Ok(output) => check::report(output, &subject.input),
                Err(failure) => Report { failure: Some(failure), ..Report::default() },
            };
            Report { plugin: name.clone(), usage, ..report }
        });
        reports.collect()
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
