//! Findings as SARIF 2.1.0, which code review tools read.

use std::io::{self, Write};

use greenflag_sdk::Kind;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Row, Sheet, line};
use crate::Review;

const NOT_IN_A_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A line for the project as an artifact, and one for each result.
pub(super) fn piece(row: &Row, review: Option<&Review<'_>>) -> Vec<u8> {
    let file = json!({"uri": utf8_percent_encode(&row.label.path, NOT_IN_A_PATH).to_string()});
    let result = |rule: &str, level: &str, text: &str, sprite: Option<String>| {
        let sprites: Value = sprite.into_iter().map(|name| json!({"name": name})).collect();
        let place = json!({"physicalLocation": {"artifactLocation": file}, "logicalLocations": sprites});
        json!({"ruleId": rule, "level": level, "message": {"text": escaped(text)}, "locations": [place]})
    };
    let properties = review.map_or_else(|| json!({}), |review| json!({"metrics": review.metrics, "tags": review.tags}));
    let mut values = vec![json!({"location": file, "properties": properties})];
    values.extend(row.reason.iter().map(|reason| result("not-analyzed", "error", reason, None)));
    for (finding, subject) in review.iter().flat_map(|it| it.findings.iter().map(|finding| (finding, &it.subject))) {
        let level = match finding.kind() {
            Kind::Essential => "error",
            Kind::Actionable => "warning",
            Kind::Informative => "note",
            Kind::Celebratory => "none",
        };
        values.push(result(finding.pointer(), level, &finding.text(subject), finding.target(subject)));
    }
    values.iter().flat_map(|value| line(value.to_string())).collect()
}

pub(super) fn write(sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
    let tool = json!({"driver": {"name": "greenflag", "version": env!("CARGO_PKG_VERSION")}});
    write!(out, r#"{{"version": "2.1.0", "runs": [{{"tool": {tool}"#)?;
    for (key, lines) in [("artifacts", 0..1), ("results", 1..usize::MAX)] {
        write!(out, r#", "{key}": ["#)?;
        let mut separator = "\n";
        for row in &sheet.rows {
            for value in String::from_utf8_lossy(&sheet.piece(row)?).lines().take(lines.end).skip(lines.start) {
                write!(out, "{}{value}", std::mem::replace(&mut separator, ",\n"))?;
            }
        }
        write!(out, "]")?;
    }
    writeln!(out, "}}]}}")
}

/// In a message, braces would make a placeholder and brackets a link.
fn escaped(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "] (")
}
