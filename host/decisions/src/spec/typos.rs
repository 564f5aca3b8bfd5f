//! Why a file is not JSON, for someone who typed it by hand.

use std::fmt;

use super::SpecError;

const SAVE_AS_UTF_8: &str = "Save it again with the encoding UTF-8.";
const STRAIGHT_QUOTES: &str = r#"Texts and keys need straight double quotes (") at both ends."#;

/// `error` comes from reading `json`, which is `text` with blanks in place of its comments.
pub(super) fn explain(text: &str, json: &[u8], error: &serde_json::Error) -> SpecError {
    // Serde counts bytes, up to and including the one at fault.
    let lines_before = json.split_inclusive(|byte| *byte == b'\n').take(error.line().saturating_sub(1));
    let offset = (lines_before.map(<[u8]>::len).sum::<usize>() + error.column()).saturating_sub(1);
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    if error.is_data() {
        return SpecError::new(format!("{cause} at {}.", Position::of(text, offset)))
            .suggesting("Only one of them can count, so remove the other.");
    }
    let Position { line, .. } = Position::of(text, offset);
    if error.is_eof() {
        return SpecError::new(format!("The file is not valid JSON: it ends too early, at line {line}."))
            .suggesting("A closing bracket or quote is missing, or the file was cut off.");
    }
    if cause.starts_with("recursion limit") {
        return SpecError::new(format!("The JSON is nested too deeply at line {line}."));
    }
    not_json(text, offset, cause)
}

fn not_json(text: &str, offset: usize, cause: &str) -> SpecError {
    let letter = text[text.floor_char_boundary(offset)..].chars().next().unwrap_or(' ');
    let (cause, advice) = match letter {
        // UTF-16 without its byte-order mark.
        '\0' => return not_unicode(text, offset),
        '\n' | '\r' if cause.starts_with("control") => ("the line ends inside a text", Some(STRAIGHT_QUOTES)),
        '\t' if cause.starts_with("control") => ("a tab inside a text", Some(r"Write it as \t.")),
        _ if cause == "invalid escape" => (cause, Some(r"Write each backslash twice, as in \\d.")),
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => ("a curly quote", Some(STRAIGHT_QUOTES)),
        '\'' => ("a single quote", Some(STRAIGHT_QUOTES)),
        '/' => ("a stray slash", None),
        '`' => ("a backtick", Some("Remove the ``` lines around the JSON.")),
        '−' | '–' => ("a dash", Some("Type a plain minus (-) in its place.")),
        _ if !letter.is_ascii() && (letter.is_whitespace() || matches!(letter, '\u{200b}' | '\u{feff}')) => (
            "a special kind of space",
            Some("Such spaces come with text from web pages. Replace them with plain ones."),
        ),
        _ => (cause, advice(cause)),
    };
    let error = SpecError::new(format!("The file is not valid JSON: {cause} at {}.", Position::of(text, offset)));
    SpecError { suggestion: advice.map(str::to_owned), ..error }
}

fn advice(cause: &str) -> Option<&'static str> {
    match cause {
        "key must be a string" => Some(STRAIGHT_QUOTES),
        "expected value" | "expected ident" => {
            Some("Only numbers, true, false and null go without double quotes; NaN and Infinity are not JSON.")
        }
        "invalid number" => Some("Write numbers as in 7 or -0.5, and put anything else in double quotes."),
        "trailing characters" => Some("Look for a closing bracket too many."),
        _ if cause.starts_with("expected `,`") => Some("Look for a missing comma, quote or bracket before that."),
        _ => None,
    }
}

pub(super) fn not_unicode(text: &str, offset: usize) -> SpecError {
    SpecError::new(format!("The file is not UTF-8 at {}.", Position::of(text, offset))).suggesting(SAVE_AS_UTF_8)
}

/// As an editor shows it: from 1, and in letters.
struct Position {
    line: usize,
    column: usize,
}

impl Position {
    fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let in_line = before.rsplit_once('\n').map_or(before, |(_, last)| last);
        Self { line: before.matches('\n').count() + 1, column: in_line.chars().count() + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} column {}", self.line, self.column)
    }
}
