//! Each test's result, in the words that a learner sees.

use std::num::NonZeroU32;

use greenflag_decisions::{
    Attempt, MainTest, Message, Options, Report, Severity, Spec, Status, Test, TestReport, Verdict, evaluate,
};
use greenflag_project::{Project, shortened};
use greenflag_vm::{Cut, End};

use crate::hints::Hints;
use crate::missing::never_written;
use crate::test_code::test_code;
use crate::words::{self, harmless_lines};
use crate::{Evidence, Limits, Observation, Scope, cut_short, mismatch};

/// How many of the spec's messages join one test's.
const MOST_MESSAGES: usize = 10;
/// What the tests share evenly for their messages, and again for their expectations. They can all lead to one
/// criterion that takes pages to tell.
const WORDS_BYTES: usize = 24 << 20;

/// No text in here has a control character other than a line break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestFeedback {
    pub name: String,
    pub verdict: Verdict,
    pub test_code: String,
    /// Empty if the test passed.
    pub message: String,
    /// The first things that were thought, a line for each.
    pub output: String,
    pub task_id: Option<NonZeroU32>,
}

/// How a project reached Exercism.
#[derive(Clone, Copy, Debug)]
pub struct Upload<'a> {
    pub file: &'a str,
    /// Whether another file could be taken for the solution.
    pub has_rival: bool,
}

#[derive(Clone, Debug)]
pub struct Judged {
    pub report: Report,
    /// One for each main test, in order.
    pub tests: Vec<TestFeedback>,
}

/// Runs the tests, gathers evidence on those that fail, and puts the results into words.
pub fn judge(spec: &Spec, project: &Project, options: &Options<'_>, upload: Option<Upload<'_>>) -> Judged {
    let report = evaluate(spec, project, options);
    let evidence = Evidence::gather(spec, project, &report, Scope::FailingTests, options, &Limits::default());
    Judged { tests: explain(spec, project, &report, &evidence, upload), report }
}

/// Each main test's title, after its category's if there are several.
pub fn test_names(spec: &Spec) -> impl Iterator<Item = String> {
    spec.categories.iter().flat_map(|category| {
        category.tests.iter().map(|test| match spec.categories.len() {
            1 => words::plain(&test.main.title),
            _ => format!("{} > {}", words::plain(&category.title), words::plain(&test.main.title)),
        })
    })
}

/// Puts the report of that spec and project into words.
pub fn explain(
    spec: &Spec,
    project: &Project,
    report: &Report,
    evidence: &Evidence,
    upload: Option<Upload<'_>>,
) -> Vec<TestFeedback> {
    let room = WORDS_BYTES / spec.tests().flat_map(MainTest::attempts).count();
    let mut hints = None;
    let mut names = test_names(spec);
    let mut observations = evidence.tests.iter();
    // These go with the first failure that there is.
    let mut spec_messages = report.messages.as_slice();
    let mut tested_file = upload.filter(|upload| upload.has_rival).map(|upload| upload.file);

    let mut feedback = Vec::new();
    for (category, category_report) in spec.categories.iter().zip(&report.categories) {
        let mut category_messages = category_report.messages.as_slice();
        for (test, result) in category.tests.iter().zip(&category_report.tests) {
            let observation = observations.next();
            let mut paragraphs = Vec::new();
            if result.verdict != Verdict::Pass {
                let hints = hints.get_or_insert_with(|| Hints::new(spec, project, upload));
                paragraphs = failure(test, result, observation, hints);
                let inherited = std::mem::take(&mut category_messages).iter().chain(std::mem::take(&mut spec_messages));
                paragraphs.extend(result.messages().chain(inherited).take(MOST_MESSAGES).map(message));
                paragraphs.extend(
                    tested_file.take().map(|file| format!("The file that was tested is {}.", words::quoted(file))),
                );
                paragraphs.dedup();
            }
            let thoughts = result.deciding(test).1.run.as_ref().map_or("", |run| &run.thoughts);
            feedback.push(TestFeedback {
                name: names.next().unwrap_or_default(),
                verdict: result.verdict,
                test_code: test_code(test, room),
                message: shortened(&harmless_lines(&paragraphs.join("\n\n")), room),
                output: harmless_lines(thoughts.strip_suffix('\n').unwrap_or(thoughts)).into_owned(),
                task_id: test.task_id.and_then(NonZeroU32::new),
            });
        }
    }
    feedback
}

fn failure(
    test: &MainTest,
    result: &TestReport,
    observation: Option<&Observation>,
    hints: &mut Hints<'_>,
) -> Vec<String> {
    let (main, attempt) = (&test.main, &result.main);
    let mut paragraphs = match &attempt.status {
        Status::Checked(check) => {
            let found = mismatch::unfulfilled(main, check).unwrap_or_else(|| unexplained(main, attempt));
            check.explanation.iter().map(ToString::to_string).chain([found]).collect()
        }
        Status::Ended(ending) => vec![ending.explanation.to_string(), unexplained(main, attempt)],
        Status::Failed(failure) | Status::NothingSaid(failure) => vec![mismatch::unchecked(main, failure)],
        Status::NeverWritten(name) => vec![never_written(name)],
        Status::CutShort { cut, block } => {
            let place = block.and_then(|block| hints.places.find(block));
            vec![cut_short::describe(main, *cut, place, attempt.run.as_ref())]
        }
    };
    paragraphs.retain(|paragraph| !paragraph.trim().is_empty());
    let was_judged = !matches!(attempt.status, Status::Ended(_) | Status::CutShort { .. });
    if let Some(run) = attempt.run.as_ref().filter(|_| was_judged) {
        if let Some(ask) = run.extra_question {
            paragraphs.push(cut_short::describe(main, Cut::NeedsAnswer, hints.places.find(ask), Some(run)));
        }
        if let End::Settled { stuck: Some(greenflag_vm::Stuck { block, .. }) } = run.end {
            paragraphs.push(cut_short::describe(main, Cut::Endless, hints.places.find(block), Some(run)));
        }
    }
    paragraphs.extend(hints.unsupported.paragraphs(attempt, observation, &mut hints.places));
    if was_judged && !result.alternatives.is_empty() {
        let ways = words::count(result.alternatives.len(), "other way");
        paragraphs.push(format!("The test also tried {ways} to pass, without success."));
    }
    paragraphs.extend(hints.for_attempt(main, attempt, observation).into_iter().map(|hint| format!("Hint: {hint}")));
    paragraphs
}

/// For a failure that no comparison led to.
fn unexplained(test: &Test, attempt: &Attempt) -> String {
    match attempt.run.as_ref().map(|run| run.last_said.as_deref()) {
        Some(Some(said)) => format!("This test did not pass. The last thing said was {}.", words::text(said)),
        Some(None) if test.setup.frames.is_none() => "This test did not pass. Your project said nothing.".to_owned(),
        Some(None) => "This test did not pass.".to_owned(),
        None => "This test was ended before your project ran.".to_owned(),
    }
}

fn message(message: &Message) -> String {
    format!("{}: {}", severity_label(message.severity), message.text)
}

/// The word in front of a spec's message.
pub fn severity_label(severity: Severity) -> &'static str {
    match severity {
        Severity::Info => "Note",
        Severity::Warning => "Warning",
        Severity::Error => "Problem",
    }
}
