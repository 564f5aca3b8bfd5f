//! A project that has been tested.

use greenflag_decisions::{Options, Report, Spec, Verdict, evaluate_with};
use greenflag_feedback::{Evidence, Scope, Stoppage, TestFeedback, Upload, describe_enforced_cut};
use greenflag_project::Project;
use greenflag_vm::{Cut, Program};

/// The verdicts, with all that is needed to look further into the project.
pub struct GradedProject<'a> {
    pub spec: &'a Spec,
    pub project: &'a Project,
    pub report: Report,
    /// For the further runs that gather evidence.
    pub options: Options<'a>,
    /// Why the project's guard refuses costumes, if it does.
    pub refused_costumes: Vec<Stoppage>,
    pub(crate) program: Program,
}

impl<'a> GradedProject<'a> {
    /// Runs every test of the spec.
    pub fn new(spec: &'a Spec, project: &'a Project, options: Options<'a>) -> Self {
        let program = Program::new(project).with_engine(options.engine);
        let report = evaluate_with(spec, project, &program, &options);
        Self { spec, project, report, options, refused_costumes: Vec::new(), program }
    }

    /// In one line, why some tests have no verdict, if the host stopped any.
    pub fn not_tested(&self) -> Option<String> {
        let cut = self.report.tests().find_map(greenflag_decisions::TestReport::enforced_cut)?;
        Some(describe_enforced_cut(cut, &self.refused_costumes))
    }

    /// Runs the tests again, to see what happens in them.
    pub fn evidence(&self, scope: Scope) -> Evidence {
        let limits = greenflag_feedback::Limits::default();
        Evidence::gather(self.spec, self.project, &self.report, scope, &self.options, &limits)
    }

    /// Each test's result in a learner's words. For a project that fails, this looks for the mistake.
    pub fn feedback(&self, evidence: &Evidence, upload: Option<Upload<'_>>) -> Vec<TestFeedback> {
        let diagnosed = (self.report.verdict != Verdict::Pass)
            .then(|| Evidence { diagnosis: self.diagnosis(evidence), ..evidence.clone() });
        let evidence = diagnosed.as_ref().unwrap_or(evidence);
        let mut tests = greenflag_feedback::explain(self.spec, self.project, &self.report, evidence, upload);
        let failures = tests.iter_mut().zip(self.report.tests()).filter(|(test, _)| test.verdict != Verdict::Pass);
        for (index, (test, result)) in failures.enumerate() {
            let reasons = self.refused_costumes.iter().map(Stoppage::reason);
            if result.enforced_cut() == Some(Cut::Costume) {
                test.message = reasons.chain([std::mem::take(&mut test.message)]).collect::<Vec<_>>().join("\n");
            } else if index == 0 {
                test.message
                    .extend(self.refused_costumes.iter().map(|costume| format!("\n\n{}", costume.as_harmless())));
            }
        }
        tests
    }
}
