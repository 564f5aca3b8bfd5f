//! Puts each test's result into the words that a learner reads.

use std::num::NonZeroU32;

use greenflag_decisions::{
    Attempt, MainTest, Message, Options, Report, Severity, Spec, Status, Test, TestReport, Verdict, evaluate,
};
use greenflag_mutate::Mistake;
use greenflag_project::{Project, truncate_bytes};
use greenflag_vm::{Cut, End, Stuck};

use crate::block_locations::BlockLocations;
use crate::catalogue::Catalogue;
use crate::diagnosis::{describe_bug, describe_mistake};
use crate::hints::{self, FailedTest, NameAdvisor, never_written};
use crate::messages::message;
use crate::phrase::Phrase;
use crate::project_facts::ProjectFacts;
use crate::test_code::test_code;
use crate::unsupported::Unsupported;
use crate::{
    Bug, Diagnosis, Evidence, Limits, Observation, Scope, TestHint, cut_short, game, harmless_lines, mismatch, show,
};

/// The most messages from the spec that are added to one test's message.
const MOST_MESSAGES: usize = 10;
/// How many causes a later failure is compared with.
const MOST_CAUSES: usize = 100;
/// The bytes that all tests share evenly for their messages, and again for their `test_code`. Without a limit, many
/// tests could each describe the same huge criterion.
const TOTAL_BYTES: usize = 24 << 20;

/// No text in here has a control character other than a line break.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestFeedback {
    pub name: String,
    pub verdict: Verdict,
    /// Whether it failed only because the situation that it is about never arose.
    pub is_unreached: bool,
    /// Whether its message only points to an earlier test that failed for the same cause.
    pub has_same_cause: bool,
    pub test_code: String,
    /// For a teacher: an edit that makes it pass, as lines with `-` and `+`. It is empty if none was found.
    pub edit: String,
    /// Empty if the test passed.
    pub message: String,
    /// The first part of the message: what went wrong.
    pub failure: String,
    /// The part after that: why.
    pub hints: Vec<TestHint>,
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
    /// Whether it is the exercise's starter, just as the learner got it.
    pub is_unchanged: bool,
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
    let tests = spec.categories.iter().flat_map(|category| category.tests.iter().map(move |test| (category, test)));
    tests.zip(1_usize..).map(|((category, test), number)| {
        let title = &test.main.title;
        let test = if title.trim().is_empty() { message!(UntitledTest { number }) } else { show::plain(title) };
        Catalogue::english().render(&match spec.categories.len() {
            1 => test,
            _ => message!(TestInCategory { category: show::plain(&category.title), test }),
        })
    })
}

/// Each main test as an error with that message, for a project that there is no report of.
pub fn outline(spec: &Spec, message: &str) -> Vec<TestFeedback> {
    let tests = spec.tests().zip(test_names(spec)).map(|(test, name)| TestFeedback {
        name,
        verdict: Verdict::Error,
        is_unreached: false,
        has_same_cause: false,
        edit: String::new(),
        test_code: test_code(test, bytes_per_test(spec), Catalogue::english()),
        message: message.to_owned(),
        failure: message.to_owned(),
        hints: Vec::new(),
        output: String::new(),
        task_id: test.task_id.and_then(NonZeroU32::new),
    });
    tests.collect()
}

fn bytes_per_test(spec: &Spec) -> usize {
    TOTAL_BYTES / spec.tests().flat_map(MainTest::attempts).count()
}

/// Puts the report of that spec and project into words.
pub fn explain(
    spec: &Spec,
    project: &Project,
    report: &Report,
    evidence: &Evidence,
    upload: Option<Upload<'_>>,
) -> Vec<TestFeedback> {
    let catalogue = Catalogue::english();
    let max_bytes = bytes_per_test(spec);
    let mut explainer = None;
    let mut names = test_names(spec);
    let mut observations = evidence.tests.iter();
    // These are shown once, with the first test that fails.
    let mut spec_messages = report.messages.as_slice();
    let mut tested_file = upload.filter(|upload| upload.has_rival).map(|upload| upload.file);

    let mut feedback = Vec::new();
    for (category, category_report) in spec.categories.iter().zip(&report.categories) {
        let mut category_messages = category_report.messages.as_slice();
        for (test, result) in category.tests.iter().zip(&category_report.tests) {
            let (name, observation) = (names.next().unwrap_or_default(), observations.next());
            let (mut paragraphs, mut has_same_cause) = (Vec::new(), false);
            let (mut failure, mut hints) = (String::new(), Vec::new());
            let mistake = evidence.diagnosis.mistakes.iter().find(|mistake| mistake.test == feedback.len());
            if result.verdict != Verdict::Pass {
                let explainer =
                    explainer.get_or_insert_with(|| FailureExplainer::new(spec, project, upload, &evidence.diagnosis));
                let (mut phrases, found) = explainer
                    .paragraphs(&name, test, result, observation, mistake)
                    .unwrap_or_else(|SameCause(first)| {
                        has_same_cause = true;
                        (vec![message!(GameSameCause { test: first })], Vec::new())
                    });
                paragraphs.extend(phrases.drain(..).map(|phrase| catalogue.render(&phrase)));
                failure = joined(paragraphs.clone(), max_bytes);
                for (phrase, hint) in found {
                    phrases.push(phrase);
                    hints.push(hint);
                }
                let inherited = std::mem::take(&mut category_messages).iter().chain(std::mem::take(&mut spec_messages));
                phrases.extend(result.messages().chain(inherited).take(MOST_MESSAGES).map(message_from_spec));
                phrases.extend(tested_file.take().map(|file| message!(TestedFile { file: show::quoted(file) })));
                paragraphs.extend(phrases.iter().map(|phrase| catalogue.render(phrase)));
            }
            let thoughts = result.deciding(test).1.run.as_ref().map_or("", |run| &run.thoughts);
            feedback.push(TestFeedback {
                name,
                is_unreached: result.is_unreached(),
                has_same_cause,
                edit: mistake
                    .and_then(|it| it.edit.as_ref())
                    .map(|edit| harmless_lines(&edit.to_string()).into_owned())
                    .unwrap_or_default(),
                verdict: result.verdict,
                test_code: test_code(test, max_bytes, catalogue),
                message: joined(paragraphs, max_bytes),
                failure,
                hints,
                output: harmless_lines(thoughts.strip_suffix('\n').unwrap_or(thoughts)).into_owned(),
                task_id: test.task_id.and_then(NonZeroU32::new),
            });
        }
    }
    feedback
}

fn joined(mut paragraphs: Vec<String>, max_bytes: usize) -> String {
    paragraphs.retain(|paragraph| !paragraph.trim().is_empty());
    paragraphs.dedup();
    truncate_bytes(&harmless_lines(&paragraphs.join("\n\n")), max_bytes)
}

/// What went wrong, and then each hint with its paragraph.
type Paragraphs = (Vec<Phrase>, Vec<(Phrase, TestHint)>);

/// The name of the earlier test that tells it.
struct SameCause(Phrase);

/// Keeps what is known about the project from one failing test to the next.
struct FailureExplainer<'p> {
    upload: Option<Upload<'p>>,
    blocks: &'p Project,
    /// Those that have not been told yet.
    bugs: &'p [Bug],
    /// Whether some test points to the block at fault.
    is_diagnosed: bool,
    project: ProjectFacts,
    unsupported: Unsupported,
    locations: BlockLocations<'p>,
    names: NameAdvisor<'p>,
    /// Those of the games' failures so far, each with the name of the test that tells it.
    causes: Vec<(game::Cause, String)>,
}

impl<'p> FailureExplainer<'p> {
    fn new(spec: &Spec, project: &'p Project, upload: Option<Upload<'p>>, diagnosis: &'p Diagnosis) -> Self {
        Self {
            blocks: project,
            bugs: &diagnosis.bugs,
            is_diagnosed: !diagnosis.mistakes.is_empty() || diagnosis.bugs.iter().any(|bug| bug.block.is_some()),
            upload,
            project: ProjectFacts::of(project),
            unsupported: Unsupported::of(project),
            locations: BlockLocations::new(project),
            names: NameAdvisor::new(spec, project),
            causes: Vec::new(),
        }
    }

    fn paragraphs(
        &mut self,
        name: &str,
        test: &MainTest,
        result: &TestReport,
        observation: Option<&Observation>,
        mistake: Option<&Mistake>,
    ) -> Result<Paragraphs, SameCause> {
        let Self { upload, blocks, bugs, is_diagnosed, project, unsupported, locations, names, causes } = self;
        let (test, attempt) = (&test.main, &result.main);
        let mut paragraphs = match &attempt.status {
            Status::Checked(check) => {
                let found = mismatch::unfulfilled(test, check).unwrap_or_else(|| without_comparison(test, attempt));
                check.explanation.as_deref().map(Phrase::from).into_iter().chain([found]).collect()
            }
            Status::Ended(ending) => vec![Phrase::from(&*ending.explanation), without_comparison(test, attempt)],
            Status::Failed(failure) | Status::NothingSaid(failure) => vec![mismatch::unchecked(test, failure)],
            Status::NeverWritten(name) => vec![never_written(name)],
            Status::Game(failure) => {
                let playthrough = attempt.run.as_ref().and_then(|run| run.playthrough.as_ref());
                let (paragraphs, cause) = game::describe(test, failure, playthrough, names);
                if let Some((_, first)) = causes.iter().find(|(other, _)| *other == cause).filter(|_| mistake.is_none())
                {
                    return Err(SameCause(show::quoted(first)));
                }
                causes.extend((causes.len() < MOST_CAUSES).then(|| (cause, name.to_owned())));
                paragraphs
            }
            Status::CutShort { cut, block } => {
                let location = block.and_then(|block| locations.find(block));
                vec![cut_short::describe(test, *cut, location, attempt.run.as_ref())]
            }
        };
        let was_judged = !matches!(attempt.status, Status::Ended(_) | Status::CutShort { .. });
        if let Some(run) = attempt.run.as_ref().filter(|_| was_judged) {
            if let Some(ask) = run.extra_question {
                paragraphs.push(cut_short::describe(test, Cut::NeedsAnswer, locations.find(ask), Some(run)));
            }
            if let End::Settled { stuck: Some(Stuck { block, .. }) } = run.end {
                paragraphs.push(cut_short::describe(test, Cut::Endless, locations.find(block), Some(run)));
            }
        }
        paragraphs.extend(unsupported.paragraphs(attempt, observation, locations));
        if was_judged && !result.alternatives.is_empty() {
            paragraphs.push(message!(AlternativesFailed { count: result.alternatives.len() }));
        }
        let bugs = std::mem::take(bugs);
        // A stub's own hints say all there is to say.
        let is_stub = project.stub_block.is_some() || project.has_only_stub_blocks;
        let mut found = Vec::new();
        if !is_stub {
            found.extend(mistake.and_then(|mistake| {
                describe_mistake(mistake, blocks, locations)
                    .map(|it| (it.clone(), TestHint::of_mistake(mistake, &it, blocks)))
            }));
            found.extend(bugs.iter().filter_map(|bug| {
                describe_bug(bug, blocks, locations).map(|it| (it.clone(), TestHint::of_bug(bug, &it)))
            }));
        }
        let is_diagnosed = *is_diagnosed && !is_stub;
        let mut failed =
            FailedTest { test, attempt, observation, upload: *upload, project, locations, names, bugs, is_diagnosed };
        found.extend(
            hints::find(&mut failed)
                .into_iter()
                .map(|it| (message!(Hint { hint: it.clone() }), TestHint::of_phrase(&it))),
        );
        Ok((paragraphs, found))
    }
}

/// Describes a failure that did not come from comparing values.
fn without_comparison(test: &Test, attempt: &Attempt) -> Phrase {
    match attempt.run.as_ref().map(|run| run.last_said.as_deref()) {
        Some(Some(said)) => message!(FailedWithLastSaid { said: show::text(said) }),
        Some(None) if test.setup.frames.is_none() => message!(FailedWithNothingSaid),
        Some(None) => message!(Failed),
        None => message!(EndedBeforeRun),
    }
}

fn message_from_spec(message: &Message) -> Phrase {
    message!(MessageFromSpec { label: label(message.severity), text: &*message.text })
}

fn label(severity: Severity) -> Phrase {
    match severity {
        Severity::Info => message!(LabelInfo),
        Severity::Warning => message!(LabelWarning),
        Severity::Error => message!(LabelError),
    }
}

/// The word in front of a spec's message.
pub fn severity_label(severity: Severity) -> String {
    Catalogue::english().render(&label(severity))
}
