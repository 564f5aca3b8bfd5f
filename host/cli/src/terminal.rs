//! Writing to a terminal: colours that honour `NO_COLOR` and pipes, and users' text that stays text.

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

/// Standard output, which drops styles unless it is a terminal that wants them.
pub(crate) fn stdout() -> impl Write {
    anstream::stdout().lock()
}

pub(crate) fn error(message: &str) {
    complain(BAD, "error", message);
}

pub(crate) fn warning(message: &str) {
    complain(WARNING, "warning", message);
}

fn complain(style: Style, label: &str, message: &str) {
    // With stderr gone there is nobody left to tell.
    let _: io::Result<()> = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", harmless_lines(message));
}

/// Spells out whatever could move the cursor, change colours, start a line or reorder the text around it.
pub(crate) fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, is_control)
}

/// Like [`harmless`], but keeps line breaks.
pub(crate) fn harmless_lines(text: &str) -> Cow<'_, str> {
    escape(text, |letter| letter != '\n' && is_control(letter))
}

fn is_control(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(text: &str, must_escape: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&must_escape) {
        return Cow::Borrowed(text);
    }
    let mut escaped = String::with_capacity(text.len() + 8);
    for letter in text.chars() {
        if must_escape(letter) {
            escaped.extend(letter.escape_default());
        } else {
            escaped.push(letter);
        }
    }
    Cow::Owned(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelt_out_and_letters_are_kept() {
        assert_eq!(harmless("Zoë 猫\x1b[2J\r\n\u{9b}\u{202e}"), r"Zoë 猫\u{1b}[2J\r\n\u{9b}\u{202e}");
        assert_eq!(harmless_lines("one\ntwo\x07"), "one\ntwo\\u{7}");
    }
}
