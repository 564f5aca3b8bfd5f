//! Findings for people at a terminal, and for programs.

use std::collections::BTreeMap;
use std::io::{self, Write};

use greenflag_feedback::{harmless, harmless_lines};
use greenflag_sdk::Kind;
use serde::Serialize;

use crate::plugins::{Finding, Subject};
use crate::report::styles::{BAD, FAINT, GOOD, STRONG, WARNING};

pub fn print(out: &mut impl Write, finding: &Finding, subject: &Subject<'_>) -> io::Result<()> {
    let style = match finding.kind() {
        Kind::Essential => BAD,
        Kind::Actionable => WARNING,
        Kind::Informative => STRONG,
        Kind::Celebratory => GOOD,
    };
    let place = finding.target(subject).map(|name| format!(" in {}", harmless(&name))).unwrap_or_default();
    writeln!(out, "{style}{}{style:#}{place} {FAINT}{}{FAINT:#}", finding.kind().name(), finding.pointer())?;
    for line in harmless_lines(&finding.text(subject)).lines() {
        writeln!(out, "{}", format!("  {line}").trim_end())?;
    }
    writeln!(out)
}

/// An entry of `lint --json`. Its texts are plain, without Markdown's escapes.
#[derive(Serialize)]
pub struct Entry<'a> {
    comment: &'a str,
    #[serde(rename = "type")]
    kind: Kind,
    params: BTreeMap<String, String>,
    /// The sprite or stage.
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
    /// The block meant, as scratchblocks text.
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<String>,
    message: String,
}

impl<'a> Entry<'a> {
    pub fn new(finding: &'a Finding, subject: &Subject<'_>) -> Self {
        Self {
            comment: finding.pointer(),
            kind: finding.kind(),
            params: finding.plain_params(subject),
            target: finding.target(subject),
            block: finding.block(subject),
            message: finding.text(subject),
        }
    }
}
