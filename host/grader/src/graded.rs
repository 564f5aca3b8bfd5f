//! A project that has been tested.

use greenflag_decisions::{Options, Report, Runner, Spec, evaluate_with};
use greenflag_feedback::{Evidence, Scope, TestFeedback, Upload};
use greenflag_project::Project;
use greenflag_vm::Program;

/// The verdicts, with all that is needed to look further into the project.
pub struct GradedProject<'a> {
    pub spec: &'a Spec,
    pub project: &'a Project,
    pub report: Report,
    /// For the further runs that gather evidence.
    pub options: Options<'a>,
    pub(crate) runner: Box<dyn Runner + 'a>,
}

impl<'a> GradedProject<'a> {
    /// Runs every test of the spec.
    pub fn new(spec: &'a Spec, project: &'a Project, options: Options<'a>) -> Self {
        let program = Program::new(project).with_engine(options.engine);
        Self::with_runner(spec, project, options, program)
    }

    /// Like [`Self::new`], for a caller that has a say in each run.
    pub fn with_runner(spec: &'a Spec, project: &'a Project, options: Options<'a>, runner: impl Runner + 'a) -> Self {
        let report = evaluate_with(spec, project, &runner, &options);
        Self { spec, project, report, options, runner: Box::new(runner) }
    }

    /// Runs the tests again, to see what happens in them.
    pub fn evidence(&self, scope: Scope) -> Evidence {
        let limits = greenflag_feedback::Limits::default();
        Evidence::gather(self.spec, self.project, &self.report, scope, &self.options, &limits)
    }

    /// Each test's result in a learner's words.
    pub fn feedback(&self, evidence: &Evidence, upload: Option<Upload<'_>>) -> Vec<TestFeedback> {
        greenflag_feedback::explain(self.spec, self.project, &self.report, evidence, upload)
    }
}
