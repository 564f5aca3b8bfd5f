//! The report in the shape that the Python client's `SpecReport.from_json` reads.

use greenflag_vm::{Cut, DataName};
use serde_json::{Map, Value as Json, json};

use super::{Attempt, CategoryReport, Finding, HookResult, HookRun, Message, Report, Status, TestReport, Verdict};
use crate::{Failure, Value};

impl Report {
    /// With a `verdict` added to the whole and to each main test.
    pub fn to_json(&self) -> Json {
        object([
            ("title", self.title.as_str().into()),
            ("description", self.description.as_deref().into()),
            ("verdict", self.verdict.name().into()),
            ("messages", messages(&self.messages)),
            ("categories", self.categories.iter().map(category).collect()),
            ("hooks", hooks(&self.hooks)),
            ("flags", self.flags.to_json()),
        ])
    }
}

/// Leaves out what is `null`, which the client cannot read.
fn object<const N: usize>(entries: [(&str, Json); N]) -> Json {
    entries.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

fn category(category: &CategoryReport) -> Json {
    object([
        ("title", category.title.as_str().into()),
        ("messages", messages(&category.messages)),
        ("tests", category.tests.iter().map(test).collect()),
        ("hooks", hooks(&category.hooks)),
    ])
}

fn test(test: &TestReport) -> Json {
    let alternatives = test.alternatives.iter().map(|attempt| {
        let general = general(attempt, Json::Null);
        object([("general", general), ("messages", messages(&attempt.messages)), ("hooks", hooks(&attempt.hooks))])
    });
    object([
        ("verdict", test.verdict.name().into()),
        ("not-reached", test.is_unreached().then_some(true).into()),
        ("general", general(&test.main, hooks(&test.main.hooks))),
        ("messages", messages(&test.main.messages)),
        ("tried-alternatives", alternatives.collect()),
    ])
}

fn general(attempt: &Attempt, hooks: Json) -> Json {
    let data = match attempt.run.as_ref().map(|run| &run.data) {
        Some(Value::Mapping(data)) => {
            data.entries.iter().map(|(name, value)| (name.to_string(), object([("val", value.to_json())]))).collect()
        }
        _ => Json::Null,
    };
    object([
        ("title", attempt.title.as_str().into()),
        ("is-passed", (attempt.status.verdict() == Verdict::Pass).into()),
        ("status", status(&attempt.status)),
        ("data", data),
        ("hooks", hooks),
    ])
}

fn status(status: &Status) -> Json {
    match status {
        Status::Checked(check) => {
            let compared = check.findings.iter().map(|found| finding(found)).collect();
            json!({"criterion": result(check.op, check.fulfilled, check.explanation.as_deref(), compared)})
        }
        Status::NothingSaid(_) => json!({"criterion": result("expect", false, Some("Nothing was said."), Json::Null)}),
        Status::NeverWritten(DataName::Variable(name) | DataName::List(name)) => {
            json!({"criterion": result("expect", false, Some(&format!("No script writes \"{name}\".")), Json::Null)})
        }
        Status::Game(failure) => {
            let compared =
                failure.fault.check().iter().flat_map(|check| &check.findings).map(|found| finding(found)).collect();
            let words = failure.message.as_deref().unwrap_or("The game did not go as the steps say.");
            json!({"criterion": result(failure.fault.name(), false, Some(words), compared)})
        }
        // The client spells it "explaination".
        Status::Ended(ending) => {
            json!({"ended-by-action": {"mode": status.verdict().name(), "explaination": *ending.explanation}})
        }
        Status::Failed(error) => json!({"eval": failure(error)}),
        Status::CutShort { cut, .. } => {
            let (reason, words) = match cut {
                Cut::NeedsAnswer => ("needs-answer", "The project asked a question with no answer left."),
                Cut::ForbiddenRandom => ("forbidden-random", "The project picked a random number that is not allowed."),
                Cut::Endless => ("endless", "The project would never have ended."),
                Cut::Steps => ("step-limit", "The project ran too many blocks."),
                Cut::Frames => ("frame-limit", "The project waited too long."),
                Cut::Memory => ("memory-limit", "The project used too much memory."),
                Cut::Interrupted => ("time-limit", "Time ran out before the test was finished."),
                Cut::Costume => ("costume-limit", "The result depends on a costume that could not be drawn."),
            };
            json!({"just-fail-test-run": {reason: words}})
        }
    }
}

fn result(op: &str, fulfilled: bool, explanation: Option<&str>, compared: Json) -> Json {
    let fulfilled = if fulfilled { json!({"Ok": null}) } else { json!({"Err": explanation}) };
    object([("fulfilled", fulfilled), ("inner", object([("t", op.into()), ("compared", compared)]))])
}

fn finding(finding: &Finding) -> Json {
    object([
        ("t", finding.criterion.as_criterion().map(|(op, _)| op).into()),
        ("holds", finding.holds.into()),
        ("values", finding.values.iter().map(Value::to_json).collect()),
    ])
}

fn failure(failure: &Failure) -> Json {
    match failure.problem.kinds().first() {
        Some(kind) => json!({"cerr": kind, "message": failure.problem.to_string()}),
        None => json!({"fatal": failure.problem.to_string()}),
    }
}

fn hooks(runs: &[HookRun]) -> Json {
    let by_order: Map<_, _> = runs
        .chunk_by(|one, next| one.order == next.order)
        .map(|runs| (runs[0].order.name().to_owned(), runs.iter().map(hook).collect()))
        .collect();
    if by_order.is_empty() { Json::Null } else { by_order.into() }
}

fn hook(run: &HookRun) -> Json {
    match &run.result {
        HookResult::Checked { op, fulfilled, explanation } => {
            json!({"Ok": {"criterion": result(op, *fulfilled, explanation.as_deref(), Json::Null)}})
        }
        HookResult::CriterionFailed(error) => json!({"Err": {"criterion": failure(error)}}),
        HookResult::ActionFailed(error) => json!({"Err": {"action": failure(error)}}),
    }
}

fn messages(messages: &[Message]) -> Json {
    messages.iter().map(|message| json!({"severity": message.severity.name(), "text": message.text})).collect()
}
