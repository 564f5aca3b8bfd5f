//! What must hold for any bytes, one target for each kind of input. A fault is a panic.

use std::sync::atomic::AtomicBool;
use std::sync::{LazyLock, Mutex};

use greenflag_decisions::{Options, Runner, Spec, evaluate_with, read_events};
use greenflag_feedback::{Evidence, Scope, diagnose_project, diagnose_spec, explain};
use greenflag_grader::plugins::{Plugins, Policy, Settings, Subject};
use greenflag_project::{Package, Project};
use greenflag_sdk::{Input, Output, Plugin, Purpose};
use greenflag_vm::{Engine, Host, Limits, Outcome, Program, Setup};

use crate::samples;

pub(crate) struct Target {
    pub(crate) name: &'static str,
    /// Sound inputs to start from.
    pub(crate) samples: fn() -> Vec<Vec<u8>>,
    /// Returns whether the input was accepted.
    pub(crate) check: fn(&[u8]) -> bool,
}

pub(crate) fn named(name: &str) -> &'static Target {
    const ALL: &[Target] = &[
        Target { name: "project", samples: samples::saved_projects, check: convert_and_review },
        Target { name: "text", samples: samples::text_projects, check: convert_and_review },
        Target { name: "spec", samples: samples::specs, check: judge },
        Target { name: "plugin-output", samples: samples::plugin_outputs, check: word_comments },
        Target { name: "run", samples: samples::all_projects, check: run_on_every_engine },
    ];
    ALL.iter().find(|target| target.name == name).expect("the name of a target")
}

/// Low enough that an endless project takes a millisecond.
const RUN_LIMITS: Limits = Limits { steps: 100_000, frames: 1_000, memory_bytes: 1 << 20 };

static SOLUTION: LazyLock<Project> = LazyLock::new(|| Project::from_text(samples::SOLUTION).unwrap());

fn load(bytes: &[u8]) -> Option<Project> {
    let loaded = Project::load(bytes.to_vec(), &greenflag_project::Limits::default());
    loaded.inspect_err(|error| assert!(!diagnose_project("upload", error).is_empty())).ok()
}

/// Whatever loads can be written in both forms, read back, represented and commented on.
fn convert_and_review(bytes: &[u8]) -> bool {
    let Some(project) = load(bytes) else { return false };
    let text = project.to_text();
    let read_back = Project::from_text(&text).unwrap_or_else(|error| panic!("{error:?}\nin its own text:\n{text}"));
    assert_eq!(read_back.to_text(), text, "the text changes when it is read back");

    let representation = greenflag_grader::represent(&project, None).text;
    assert!(Project::from_text(&representation).is_ok(), "its representation does not load:\n{representation}");
    review(&project, &Plugins::first_party(greenflag_grader::plugins::Limits::default(), None));
    assert!(load(Package::of(project).json().as_bytes()).is_some(), "its own project.json does not load");
    true
}

/// Words each comment in every way.
fn review(project: &Project, plugins: &Plugins) {
    let mut subject = Subject::new(project, Purpose::Lint);
    for report in plugins.run(&mut subject, &Settings::new()) {
        assert!(report.failure.is_none(), "{:?}", report.failure);
        for line in report.problems().chain(report.log.clone()) {
            assert!(!line.contains(char::is_control), "{line:?} is not one line");
        }
        for finding in &report.findings {
            finding.markdown(&subject);
            finding.text(&subject);
            finding.target(&subject);
            finding.excerpts(&subject);
        }
        Policy::default().select(report.findings, true);
    }
}

fn word_comments(bytes: &[u8]) -> bool {
    struct Echo(Mutex<Option<Output>>);
    impl Plugin for Echo {
        fn analyze(&self, _: &Input, output: &mut Output) {
            *output = self.0.lock().unwrap().take().unwrap();
        }
    }
    static ECHO: Echo = Echo(Mutex::new(None));

    let Ok(output) = serde_json::from_slice(bytes) else { return false };
    *ECHO.0.lock().unwrap() = Some(output);
    let mut plugins = Plugins::new(greenflag_grader::plugins::Limits::default(), None);
    plugins.link("echo", &ECHO);
    review(&SOLUTION, &plugins);
    true
}

/// Whatever reads as a spec gives a verdict and words for each test.
fn judge(bytes: &[u8]) -> bool {
    /// Ignores the limits that the spec asks for.
    struct Hasty(Program);
    impl Runner for Hasty {
        fn run(&self, setup: &Setup, _: &Limits, _: Option<&AtomicBool>) -> Outcome {
            self.0.run(setup, &RUN_LIMITS, Host::default())
        }

        fn program(&self) -> &Program {
            &self.0
        }
    }

    let options = Options::default();
    let are_events = read_events(bytes, &options.limits).is_ok();
    let parsed = Spec::parse(bytes, &options.limits);
    let Ok(spec) = parsed.inspect_err(|error| assert!(!diagnose_spec(error).is_empty())) else { return are_events };

    let report = evaluate_with(&spec, &SOLUTION, &Hasty(Program::new(&SOLUTION)), &options);
    assert!(report.to_json().is_object());
    let limits = greenflag_feedback::Limits::default();
    let evidence = Evidence::gather(&spec, &SOLUTION, &report, Scope::FailingTests, &options, &limits);
    assert_eq!(explain(&spec, &SOLUTION, &report, &evidence, None).len(), spec.tests().count());
    true
}

fn run_on_every_engine(bytes: &[u8]) -> bool {
    let Some(project) = load(bytes) else { return false };
    let answers = ["12", "two words", "-0.5", ""].map(String::from).into();
    let setup = Setup { answers, frames: Some(10), snapshots: vec![1], ..Setup::default() };
    // As text, since NaN is not equal to itself.
    let run = |program: Program| format!("{:?}", program.run(&setup, &RUN_LIMITS, Host::default()));
    let interpreted = run(Program::new(&project).with_engine(Engine::Interpreter));
    for engine in [Engine::Native, Engine::Auto] {
        assert_eq!(interpreted, run(Program::new(&project).with_engine(engine)), "{engine:?} disagrees");
    }
    run(Program::instrumented(&project));
    true
}
