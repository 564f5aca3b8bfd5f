//! `.meta/tests.toml`, laid out as `configlet sync` writes it.

use std::fmt::Write;

use serde_json::json;

use super::cases::Case;
use super::selection::Selection;

const HEADING: &str = "\
# The cases of Exercism's canonical data. `configlet sync` adds new ones, and keeps `include` and `comment`.
# After any change, `greenflag track new` or `greenflag exercise new` writes spec.json again.
";

pub(super) fn write(cases: &[Case], selection: &Selection<'_>) -> String {
    let mut text = HEADING.to_owned();
    for (case, uuid) in cases.iter().filter_map(|case| Some((case, case.uuid.as_deref()?))) {
        let is_bare = !uuid.is_empty() && uuid.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '-');
        let key = if is_bare { uuid.to_owned() } else { quoted(uuid) };
        _ = writeln!(text, "\n[{key}]\ndescription = {}", quoted(&case.listed_title));
        let objection = selection.objection(case);
        text.extend(objection.as_ref().map(|_| "include = false\n"));
        text.extend(case.reimplements.as_ref().map(|earlier| format!("reimplements = {}\n", quoted(earlier))));
        let comment = selection.comment(case).map(str::to_owned).or(objection.map(|it| format!("Left out: {it}.")));
        text.extend(comment.map(|comment| format!("comment = {}\n", quoted(&comment))));
    }
    text
}

/// TOML has JSON's escapes, and needs one more.
fn quoted(text: &str) -> String {
    json!(text).to_string().replace('\u{7f}', r"\u007f")
}
