//! Makes text from a project or a spec safe to print.

use std::borrow::Cow;

use greenflag_project::is_disruptive;

/// Escapes each character that could move the cursor, change colours, start a line or reorder the text around it.
pub fn harmless(text: &str) -> Cow<'_, str> {
    escape(text, is_disruptive)
}

/// Like [`harmless`], but keeps line breaks.
pub fn harmless_lines(text: &str) -> Cow<'_, str> {
    escape(text, |letter| letter != '\n' && is_disruptive(letter))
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
