//! A specification: categories of tests, each a run and a criterion, with hooks around them.

mod date;
mod document;
mod error;
mod events;
mod expect;
pub mod game;
mod link;
mod lower;
pub mod node;
mod observed;
mod reader;
pub(crate) mod reads;
mod syntax;
mod typos;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use date::read_date;
pub use error::{SpecError, nearest};
pub use events::read_events;
use greenflag_vm::Setup;
use jiff::civil::{Date, DateTime};
use node::{Node, Operand};
pub use observed::Observed;
use schemars::JsonSchema;
use serde::Deserialize;
pub use syntax::parse as read_json;

use crate::{LimitChanges, Limits, Spellings};

/// A valid spec, which has at least one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spec {
    pub title: String,
    pub description: Option<String>,
    pub categories: Vec<Category>,
    pub hooks: Vec<Hook>,
    pub limits: LimitChanges,
    pub roles: Vec<game::Role>,
    /// The plugins' metrics that it names. Nothing if it reads none, by any name.
    pub metrics: Option<BTreeSet<String>>,
    /// Keys that were ignored, and are probably slips.
    pub warnings: Vec<SpecError>,
}

#[derive(Clone, Debug)]
pub struct Category {
    pub title: String,
    pub description: Option<String>,
    pub tests: Vec<MainTest>,
    pub hooks: Vec<Hook>,
}

/// A test that gets a verdict.
#[derive(Clone, Debug)]
pub struct MainTest {
    pub main: Test,
    /// Tried in turn if `main` does not pass.
    pub alternatives: Vec<Test>,
    /// Its own, or else its category's.
    pub task_id: Option<u32>,
    pub uuid: Option<String>,
    pub points: Option<f64>,
}

/// One run, and the criterion that judges it.
#[derive(Clone, Debug)]
pub struct Test {
    pub title: String,
    pub criterion: Operand,
    pub form: Form,
    /// If there is one, it is played first, and the criterion judges its end.
    pub game: Option<Arc<game::Game>>,
    pub setup: Setup,
    /// One for each of [`Setup::snapshots`].
    pub snapshot_names: Vec<String>,
    pub limits: LimitChanges,
    pub hooks: Vec<Hook>,
}

/// How a test is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Expect,
    /// Bast3St's form, in which a question too many, a script that is stuck and a missing saying are errors.
    Criterion,
}

/// An action to perform at some stage, if a criterion is fulfilled.
#[derive(Clone, Debug)]
pub struct Hook {
    pub order: Order,
    pub criterion: Operand,
    pub action: Operand,
}

impl Spec {
    /// Reads a spec's JSON.
    pub fn parse(bytes: &[u8], limits: &Limits) -> Result<Self, SpecError> {
        let mut warnings = Vec::new();
        match reader::read(bytes, limits, &mut warnings).and_then(|read| lower::lower(read, limits, &mut warnings)) {
            Ok(spec) => Ok(Self { warnings, metrics: reads::metrics(&spec), ..spec }),
            Err(mut error) => {
                // What seems to be missing is often there, but misspelt.
                let is_inside =
                    |warning: &&SpecError| warning.path.rsplit_once('.').map_or("", |(parent, _)| parent) == error.path;
                if error.suggestion.is_none()
                    && let Some(warning) = warnings.iter().find(is_inside)
                {
                    let slip = SpecError { path: String::new(), ..warning.clone() };
                    error.suggestion = Some(slip.to_string());
                }
                Err(error)
            }
        }
    }

    /// The JSON Schema of a spec, for editors.
    pub fn json_schema() -> serde_json::Value {
        let settings = schemars::generate::SchemaSettings::draft07();
        settings.into_generator().into_root_schema_for::<document::Document>().to_value()
    }

    /// The main tests of all categories, in order.
    pub fn tests(&self) -> impl Iterator<Item = &MainTest> {
        self.categories.iter().flat_map(|category| &category.tests)
    }

    /// The points of the main tests that have passed, in order. Nothing if no test has any.
    pub fn points(&self, passed: impl IntoIterator<Item = bool>) -> Option<f64> {
        let earned = self.tests().zip(passed).filter(|(_, has_passed)| *has_passed).filter_map(|(test, _)| test.points);
        // Tenths do not add up exactly in binary, and Rust's empty sum is negative zero.
        self.tests().any(|test| test.points.is_some()).then(|| (earned.sum::<f64>() * 1e6).round() / 1e6 + 0.0)
    }

    pub fn total_points(&self) -> Option<f64> {
        self.points(std::iter::repeat(true))
    }

    /// Every node that a test or hook uses.
    pub fn nodes(&self) -> impl Iterator<Item = &Operand> {
        let tests = || self.tests().flat_map(MainTest::attempts);
        let hooks = (self.hooks.iter())
            .chain(self.categories.iter().flat_map(|category| &category.hooks))
            .chain(tests().flat_map(|test| &test.hooks));
        let criteria = tests().map(|test| &test.criterion);
        Operand::reachable(criteria.chain(hooks.flat_map(|hook| [&hook.criterion, &hook.action])))
    }
}

impl Test {
    /// Its setup with the names as a project spells them, and with today's date unless it has its own.
    pub fn setup_for(&self, spellings: &Spellings, today: Option<Date>) -> Setup {
        let date = self.setup.date.or(today.map(DateTime::from));
        spellings.applied_to(Setup { date, ..self.setup.clone() })
    }
}

impl MainTest {
    /// The main attempt, then the alternatives.
    pub fn attempts(&self) -> impl Iterator<Item = &Test> {
        std::iter::once(&self.main).chain(&self.alternatives)
    }
}

/// The stage at which a hook runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Order {
    BeforeAllCategories,
    BeforeAllTests,
    BeforeMain,
    AfterMain,
    BeforeAlternatives,
    BeforeAlt,
    AfterAlt,
    AfterComplete,
    AfterAllTests,
    AfterAllCategories,
}

impl Order {
    const ALL: [Self; 10] = [
        Self::BeforeAllCategories,
        Self::BeforeAllTests,
        Self::BeforeMain,
        Self::AfterMain,
        Self::BeforeAlternatives,
        Self::BeforeAlt,
        Self::AfterAlt,
        Self::AfterComplete,
        Self::AfterAllTests,
        Self::AfterAllCategories,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::BeforeAllCategories => "before-all-categories",
            Self::BeforeAllTests => "before-all-tests",
            Self::BeforeMain => "before-main",
            Self::AfterMain => "after-main",
            Self::BeforeAlternatives => "before-alternatives",
            Self::BeforeAlt => "before-alt",
            Self::AfterAlt => "after-alt",
            Self::AfterComplete => "after-complete",
            Self::AfterAllTests => "after-all-tests",
            Self::AfterAllCategories => "after-all-categories",
        }
    }

    /// What hooks of this order belong to.
    pub(crate) fn level(self) -> Level {
        match self {
            Self::BeforeAllCategories | Self::AfterAllCategories => Level::Spec,
            Self::BeforeAllTests | Self::AfterAllTests => Level::Category,
            Self::BeforeMain | Self::AfterMain | Self::BeforeAlternatives | Self::AfterComplete => Level::MainTest,
            Self::BeforeAlt | Self::AfterAlt => Level::Alternative,
        }
    }
}

/// What owns hooks and messages, outermost first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Spec,
    Category,
    MainTest,
    Alternative,
}

impl Level {
    fn words(self) -> &'static str {
        match self {
            Self::Spec => "the spec",
            Self::Category => "a category",
            Self::MainTest => "a main test",
            Self::Alternative => "an alternative",
        }
    }
}
