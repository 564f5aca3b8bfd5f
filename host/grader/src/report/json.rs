//! The report as JSON: one document for one project, and JSON Lines for a class.

use std::io;

use greenflag_decisions::Verdict;
use greenflag_feedback::harmless;
use serde_json::{Map, Value, json};

use super::{Entry, Format, Label, Learner, findings};

pub struct Json {
    pub is_class: bool,
}

impl Format for Json {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let mut report = match entry.graded {
            Ok(graded) => graded.report.to_json(),
            Err(failure) => json!({
                "title": entry.spec.title,
                "verdict": Verdict::Error.name(),
                "messages": [{"severity": "error", "text": failure.explanation}],
            }),
        };
        if let Some(total) = entry.spec.total_points() {
            report["total-points"] = number(total);
        }
        if let Some(points) = entry.points() {
            report["points"] = number(points);
        }
        if let Some(reason) = entry.reason() {
            report["verdict"] = Verdict::Error.name().into();
            report["reason"] = reason.into();
        }
        if let Some(failure) = entry.graded.err().filter(|failure| !failure.verdicts.is_empty()) {
            let verdict = |test| failure.verdicts.get(&test).map(|verdict| verdict.name());
            report["verdicts"] = (0..entry.spec.tests().count()).map(verdict).collect();
        }
        add_words(entry, &mut report);
        if let Some(review) = entry.review() {
            let found = entry.added_findings();
            report["findings"] = found.iter().map(|it| json!(findings::Entry::new(it, &review.subject))).collect();
            report["tags"] = json!(review.tags);
            report["metrics"] = json!(review.metrics);
            if entry.plugin_failures().next().is_some() {
                report["plugin-failures"] = entry.plugin_failures().collect();
            }
        }
        let text = if self.is_class {
            let mut line = who(entry.label);
            line.extend(entry.label.learner.as_ref().map(|_| ("files".to_owned(), json!(entry.label.files))));
            line.extend(report.as_object_mut().map(std::mem::take).unwrap_or_default());
            serde_json::to_string(&line)?
        } else {
            serde_json::to_string_pretty(&report)?
        };
        Ok((with_controls_escaped(text) + "\n").into_bytes())
    }
}

/// The keys that start a line.
pub(super) fn who(Label { path, learner, .. }: &Label) -> Map<String, Value> {
    let mut line = Map::from_iter([("path".to_owned(), json!(path))]);
    if let Some(Learner { name, id }) = learner {
        line.insert("learner".to_owned(), json!(name));
        line.extend(id.as_ref().map(|id| ("id".to_owned(), json!(id.text()))));
    }
    line
}

/// Gives each test that did not pass what a learner would read of it.
fn add_words(entry: &Entry<'_>, report: &mut Value) {
    let categories = report.get_mut("categories").and_then(Value::as_array_mut).into_iter().flatten();
    let mut tests: Vec<_> = categories.filter_map(|category| category["tests"].as_array_mut()).flatten().collect();
    for (index, words) in entry.failures() {
        let test = &mut *tests[index];
        test["failure"] = json!(words.failure);
        test["hints"] = words.hints.iter().map(|hint| &*hint.text).collect();
        if !words.edit.is_empty() {
            test["edit"] = json!(words.edit);
        }
    }
}

/// A whole number is written without decimals.
fn number(number: f64) -> Value {
    greenflag_decisions::Value::Number(number).to_json()
}

/// JSON allows the controls above ASCII as they are, but terminals obey them and some readers split lines at them.
pub(super) fn with_controls_escaped(json: String) -> String {
    let must_escape =
        |letter: char| letter > '~' && harmless(letter.encode_utf8(&mut [0; 4])).len() > letter.len_utf8();
    if json.is_ascii() || !json.contains(must_escape) {
        return json;
    }
    let spelt =
        |letter: char| if must_escape(letter) { format!("\\u{:04x}", u32::from(letter)) } else { letter.into() };
    json.chars().map(spelt).collect()
}
