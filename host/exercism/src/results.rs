//! `results.json`, version 3.

use std::io;
use std::num::NonZeroU32;

use greenflag_project::truncate_bytes;
use serde::Serialize;

use crate::{Limits, OutputFolder};

const OUTPUT_NOTICE: &str = "\nOutput was truncated. Please limit to 500 chars";
/// Bytes for each text of a test: what any reader can use, and the least that still says something.
const ROOMY: usize = 16 << 10;
const CRAMPED: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Results {
    /// No test could run.
    Error(String),
    /// In the order of the spec.
    Tests(Vec<TestResult>),
}

/// Empty texts are left out of the file. Exercism insists on a name, and on a message unless the test passed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TestResult {
    pub name: String,
    pub status: Status,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub message: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub test_code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_id: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail,
    Error,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u8,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tests: &'a [TestResult],
}

impl Results {
    pub const FILE: &str = "results.json";

    pub fn write(&self, folder: &OutputFolder, limits: &Limits) -> io::Result<()> {
        folder.write(Self::FILE, self.to_json(limits).as_bytes())
    }

    /// The file's text. Whatever has to be shortened to fit, the status and the first failure stay.
    pub fn to_json(&self, limits: &Limits) -> String {
        match self {
            Self::Error(message) => error_json(message, limits),
            Self::Tests(tests) if tests.is_empty() => error_json("This exercise has no tests.", limits),
            Self::Tests(tests) => tests_json(tests, limits),
        }
    }
}

fn error_json(message: &str, limits: &Limits) -> String {
    let message = within(message, limits.error_bytes);
    Document { version: 3, status: Status::Error, message: Some(&message), tests: &[] }.to_json()
}

fn tests_json(tests: &[TestResult], limits: &Limits) -> String {
    let first_failure = tests.iter().position(|test| test.status != Status::Pass);
    let status = if first_failure.is_some() { Status::Fail } else { Status::Pass };
    let (mut room, mut shown) = (ROOMY, tests.len());
    // Spares making a document that is sure to be too big.
    while room > CRAMPED && tests.iter().map(|test| test.least_bytes(room)).sum::<usize>() > limits.output_file_bytes {
        room /= 2;
    }
    loop {
        let kept = tests.iter().enumerate().filter_map(|(index, test)| {
            let is_first_failure = Some(index) == first_failure;
            let room = if is_first_failure { ROOMY } else { room };
            (index < shown || is_first_failure).then(|| test.fitted(room, limits))
        });
        let json = Document { version: 3, status, message: None, tests: &kept.collect::<Vec<_>>() }.to_json();
        if json.len() <= limits.output_file_bytes || shown == 1 {
            return json;
        }
        if room > CRAMPED {
            room /= 2;
        } else {
            shown = (shown * limits.output_file_bytes / json.len()).max(1);
        }
    }
}

impl TestResult {
    fn least_bytes(&self, room: usize) -> usize {
        [&self.name, &self.message, &self.test_code].iter().map(|text| text.len().min(room)).sum()
    }

    /// With no text longer than `room` bytes.
    fn fitted(&self, room: usize, limits: &Limits) -> Self {
        Self {
            name: within(&self.name, room.max(4 * CRAMPED)),
            status: self.status,
            message: within(&self.message, room),
            output: shorten_output(&self.output, limits.test_output_letters.min(room)),
            test_code: within(&self.test_code, room),
            task_id: self.task_id,
        }
    }
}

impl Document<'_> {
    fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("texts and numbers always serialize") + "\n"
    }
}

/// In at most `bytes`, the mark of a cut included.
pub(crate) fn within(text: &str, bytes: usize) -> String {
    if text.len() <= bytes { text.to_owned() } else { truncate_bytes(text, bytes.saturating_sub('…'.len_utf8())) }
}

fn shorten_output(output: &str, letters: usize) -> String {
    if output.chars().nth(letters).is_none() {
        return output.to_owned();
    }
    output.chars().take(letters.saturating_sub(OUTPUT_NOTICE.len())).chain(OUTPUT_NOTICE.chars()).collect()
}
