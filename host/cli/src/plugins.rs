//! Which plugins a command runs, and where they may come from.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use anyhow::{Context, anyhow, ensure};
use clap::builder::{OsStringValueParser, TypedValueParser};
use greenflag_grader::plugins::{CompileCache, Limits, Plugins, Report, plugin_name};

use crate::worker::progress::Guard;
use crate::{files, terminal};

#[derive(clap::Args)]
#[command(next_help_heading = "Plugins")]
pub(crate) struct PluginArgs {
    /// Run this plugin too. It replaces any other of the same name
    #[arg(long = "plugin", value_name = "FILE.wasm")]
    plugin_files: Vec<PathBuf>,
    /// Run every .wasm file in this folder too
    #[arg(long, env = "GREENFLAG_PLUGIN_DIR", value_name = "DIR", value_parser = folder_or_nothing())]
    plugin_dir: Option<PathBuf>,
    #[command(flatten)]
    pub(crate) sandbox: SandboxArgs,
}

#[derive(clap::Args)]
pub(crate) struct SandboxArgs {
    /// Keep compiled plugins under this folder [default: greenflag in the user's cache folder]
    #[arg(long, env = "GREENFLAG_PLUGIN_CACHE", value_name = "DIR", value_parser = folder_or_nothing())]
    plugin_cache: Option<PathBuf>,
    /// Change limits on each wasm plugin, as in fuel=5000000000,milliseconds=9000. `plugin run` lists them
    #[arg(long, env = "GREENFLAG_PLUGIN_LIMITS", value_name = "NAME=NUMBER,...", value_parser = parse_limits)]
    plugin_limits: Option<Box<Limits>>,
}

impl PluginArgs {
    /// The linked plugins and those that the arguments name. A file that can't be read is an error.
    pub(crate) fn load(&self) -> anyhow::Result<Plugins> {
        let (plugins, errors) = self.load_avoiding(&[]);
        errors.into_iter().next().map_or(Ok(plugins), Err)
    }

    /// Loads all that it can. Neither the plugin folder nor the cache may be in a folder that learners fill.
    pub(crate) fn load_avoiding(&self, learners: &[&Path]) -> (Plugins, Vec<anyhow::Error>) {
        let cache = self.sandbox.cache().filter(|cache| {
            !learners.iter().any(|folder| leads_into(cache.folder(), folder) || leads_into(folder, cache.folder()))
        });
        let mut plugins = Plugins::first_party(self.sandbox.limits(), cache).guarded_by(Arc::new(Guard));
        let mut errors = Vec::new();
        let listed = given(self.plugin_dir.as_deref()).map_or(Ok(Vec::new()), |folder| modules_in(folder, learners));
        for file in listed.map_err(|error| errors.push(error)).unwrap_or_default().iter().chain(&self.plugin_files) {
            errors.extend(add_file(&mut plugins, file).err());
        }
        (plugins, errors)
    }

    /// Whether `--plugin` gives one of this name, which then beats an exercise's.
    pub(crate) fn insists_on(&self, name: &str) -> bool {
        self.plugin_files.iter().any(|file| plugin_name(file) == name)
    }
}

impl SandboxArgs {
    pub(crate) fn limits(&self) -> Limits {
        self.plugin_limits.as_deref().copied().unwrap_or_default()
    }

    pub(crate) fn cache(&self) -> Option<CompileCache> {
        let users = || {
            let from_xdg = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
            from_xdg.or_else(|| Some(env::home_dir()?.join(".cache"))).map(|folder| folder.join("greenflag"))
        };
        given(self.plugin_cache.as_deref())
            .map(Path::to_owned)
            .or_else(users)
            .map(|parent| CompileCache::under(&parent))
    }
}

pub(crate) fn add_file(plugins: &mut Plugins, file: &Path) -> anyhow::Result<()> {
    let module = files::read(file, plugins.limits().module_bytes as usize)?;
    plugins.add_wasm(&plugin_name(file), module);
    Ok(())
}

/// Warns of what went wrong, and passes the plugins' own logs on to `--log info`.
pub(crate) fn log(reports: &[Report]) {
    for report in reports {
        for line in &report.log {
            tracing::info!(plugin = report.plugin, "{line}");
        }
        report.problems().for_each(|problem| terminal::warning(&problem));
    }
}

/// For one of many projects. Only the first problem of each plugin is a warning, since a broken one has the same with all.
pub(crate) fn log_for(path: &str, reports: &[Report]) {
    for report in reports {
        report.log.iter().for_each(|line| tracing::info!(plugin = report.plugin, path, "{line}"));
        for problem in report.problems() {
            terminal::first_warning(&report.plugin, &format!("{}: {problem}", terminal::harmless(path)));
        }
    }
}

fn modules_in(folder: &Path, learners: &[&Path]) -> anyhow::Result<Vec<PathBuf>> {
    ensure!(
        !learners.iter().any(|theirs| leads_into(folder, theirs)),
        "the plugin folder {} is not used, since a learner could have put files there",
        folder.display()
    );
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut modules: Vec<PathBuf> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    modules.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !is_hidden && file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wasm"))
    });
    modules.sort();
    Ok(modules)
}

/// Whether `path` ends in `folder` or takes a name from it, even a link's that leads out again. It need not exist.
fn leads_into(path: &Path, folder: &Path) -> bool {
    let Ok(folder) = folder.canonicalize() else { return false };
    let Ok(path) = std::path::absolute(path) else { return true };
    // A step to `..` has no name: where it leads is not up to those who fill the folder.
    let searched = path.ancestors().filter(|step| step.file_name().is_some()).filter_map(Path::parent);
    searched.chain([&*path]).any(|step| step.canonicalize().is_ok_and(|real| real.starts_with(&folder)))
}

/// Unlike clap's parser of paths, it takes an empty one. That is how `docker run -e` unsets an image's variable.
fn folder_or_nothing() -> impl TypedValueParser<Value = PathBuf> {
    OsStringValueParser::new().map(PathBuf::from)
}

fn given(folder: Option<&Path>) -> Option<&Path> {
    folder.filter(|folder| !folder.as_os_str().is_empty())
}

fn parse_limits(list: &str) -> anyhow::Result<Box<Limits>> {
    let mut limits = serde_json::Map::new();
    for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let parsed = entry.split_once('=').and_then(|(name, number)| Some((name, number.trim().parse::<u64>().ok()?)));
        let (name, number) = parsed.ok_or_else(|| anyhow!("{entry:?} is not a name, `=` and a whole number"))?;
        limits.insert(name.trim().to_owned(), number.into());
    }
    Ok(serde_json::from_value(limits.into())?)
}
