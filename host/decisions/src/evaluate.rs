//! A whole spec against one project.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use greenflag_project::{Opcode, Project};
use greenflag_vm::{Engine, Program};
use jiff::civil::{Date, date};

use crate::budget::{Budget, Runner};
use crate::eval::{Context, Patterns, Stage};
use crate::network::Gate;
use crate::scope::Scope;
use crate::spec::Level;
use crate::trial::Trial;
use crate::value::MappingKind;
use crate::{
    AllowedServer, CategoryReport, Hook, HookRun, Http, Limits, MainTest, Network, Order, Report, Spec, Spellings,
    Value, Verdict,
};

/// The most of [`Limits::report_bytes`] that one test gets, however few there are.
const MOST_ROOM: usize = 1 << 20;

/// What the host decides about an evaluation. By default no server is allowed, and one thread is used.
#[derive(Clone)]
pub struct Options<'a> {
    pub limits: Limits,
    /// The `my` parameters.
    pub params: serde_json::Map<String, serde_json::Value>,
    /// The `metrics` parameters, which plugins have measured.
    pub metrics: serde_json::Map<String, serde_json::Value>,
    pub allowed_servers: Vec<AllowedServer>,
    pub network: &'a dyn Network,
    pub engine: Engine,
    /// What the learners began with, for `unchanged`.
    pub starter: Option<&'a Project>,
    /// Gives the day for tests that fix none, which start at its midnight. It must give the same day each time, and is
    /// called only for a project that has a date block.
    pub today: fn() -> Date,
    /// Once this is set, finished tests keep their verdicts and the rest become errors.
    pub interrupt: Option<&'a AtomicBool>,
    /// Is told each main test's index and verdict as soon as it has one, in any order. A test that the host stops has none.
    pub on_verdict: &'a (dyn Fn(usize, Verdict) + Sync),
    /// How many threads may run tests. The report is the same with any number.
    pub cores: NonZeroUsize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            limits: Limits::default(),
            params: serde_json::Map::new(),
            metrics: serde_json::Map::new(),
            allowed_servers: Vec::new(),
            network: &Http,
            engine: Engine::Auto,
            starter: None,
            today: || date(2020, 1, 1),
            interrupt: None,
            on_verdict: &|_, _| (),
            cores: NonZeroUsize::MIN,
        }
    }
}

impl Options<'_> {
    /// Today's date, if the project can tell. Finding the time zone takes longer than most tests do.
    pub fn today_for(&self, project: &Project) -> Option<Date> {
        project
            .blocks()
            .any(|block| matches!(block.opcode(), Some(Opcode::Current | Opcode::DaysSince2000)))
            .then(self.today)
    }
}

/// Runs every test of the spec on the project.
pub fn evaluate(spec: &Spec, project: &Project, options: &Options<'_>) -> Report {
    evaluate_with(spec, project, &Program::new(project).with_engine(options.engine), options)
}

/// Like [`evaluate`], with the runs coming from `runner`.
pub fn evaluate_with(spec: &Spec, project: &Project, runner: &dyn Runner, options: &Options<'_>) -> Report {
    let context = context(spec, project, options);
    let child_of = |parent: &Scope| Scope::new(Arc::clone(&parent.flags), context.room);
    let run_hooks = |scope: &mut Scope, hooks: &[Hook], order: Order, runs: &mut Vec<HookRun>| {
        // Outside a test, only the clock can stop hooks, and that changes no verdict.
        let _ = Stage { context: &context, scope, owner: order.level(), run: None }.hooks(hooks, order, runs);
    };

    let (mut spec_scope, mut spec_hooks) = (Scope::new(Arc::default(), context.room), Vec::new());
    run_hooks(&mut spec_scope, &spec.hooks, Order::BeforeAllCategories, &mut spec_hooks);

    // Siblings never see each other's flags, so the tests of all categories can be settled together.
    let (mut opened, mut trials) = (Vec::new(), Vec::new());
    for category in &spec.categories {
        let (mut scope, mut hooks) = (child_of(&spec_scope), Vec::new());
        run_hooks(&mut scope, &category.hooks, Order::BeforeAllTests, &mut hooks);
        for test in &category.tests {
            trials.push(Trial::new(test, trials.len(), &context, runner, child_of(&scope)));
        }
        opened.push((category, scope, hooks));
    }
    Budget { limits: context.limits, cores: options.cores, interrupt: options.interrupt }.settle(&mut trials);

    let mut finished = trials.into_iter().map(Trial::finish);
    let mut categories = Vec::new();
    for (category, mut scope, mut hooks) in opened {
        let mut tests = Vec::new();
        for (test, test_scope) in finished.by_ref().take(category.tests.len()) {
            scope.absorb(test_scope);
            tests.push(test);
        }
        run_hooks(&mut scope, &category.hooks, Order::AfterAllTests, &mut hooks);
        let messages = scope.take_messages(Level::Category);
        categories.push(CategoryReport { title: category.title.clone(), tests, messages, hooks });
        spec_scope.absorb(scope);
    }
    run_hooks(&mut spec_scope, &spec.hooks, Order::AfterAllCategories, &mut spec_hooks);

    let all_passed = categories.iter().flat_map(|category| &category.tests).all(|test| test.verdict == Verdict::Pass);
    Report {
        title: spec.title.clone(),
        description: spec.description.clone(),
        verdict: if all_passed { Verdict::Pass } else { Verdict::Fail },
        categories,
        messages: spec_scope.take_messages(Level::Spec),
        hooks: spec_hooks,
        flags: spec_scope.flags,
    }
}

pub(crate) fn context<'a>(spec: &'a Spec, project: &'a Project, options: &'a Options<'a>) -> Context<'a> {
    let attempts = || spec.tests().flat_map(MainTest::attempts);
    let mut limits = options.limits.with(&spec.limits);
    if spec.limits.total_steps.is_none() {
        limits.pool_steps = attempts().map(|test| limits.with(&test.limits).pool_steps).max().unwrap_or(0);
    }

    let counts = project.opcode_counts();
    let total = counts.values().sum::<usize>();
    let opcodes =
        Value::mapping(MappingKind::OpcodeCounts, counts.into_iter().map(|(name, count)| (name, count.into())));
    let blockcount = Value::record([("total", total.into()), ("opcode", opcodes)]);
    let record = |map: &serde_json::Map<_, _>| {
        Value::record(map.iter().map(|(key, value): (&String, _)| (key.as_str(), value.into())))
    };
    let params = [("doc", Value::record([("blockcount", blockcount)])), ("my", record(&options.params))];
    let metrics = spec.metrics.as_ref().map(|_| (crate::spec::reads::METRICS, record(&options.metrics)));
    Context {
        project,
        starter: options.starter,
        spec,
        role_holders: OnceLock::new(),
        limits,
        params: Value::record(params.into_iter().chain(metrics)),
        spellings: Spellings::of(project),
        today: options.today_for(project),
        network: Gate::new(&options.allowed_servers, options.network),
        patterns: Patterns::default(),
        interrupt: options.interrupt,
        on_verdict: options.on_verdict,
        room: MOST_ROOM.min(limits.report_bytes / (1 + spec.categories.len() + attempts().count())),
    }
}
