//! A user's text, made fit to stand in one of our messages.

use std::borrow::Cow;

/// The text, or its first `bytes` and `…`.
pub fn truncate_bytes(text: &str, bytes: usize) -> String {
    cut_at(text, text.floor_char_boundary(bytes)).into_owned()
}

/// The text, or its first `letters` and `…`.
pub fn truncate_chars(text: &str, letters: usize) -> Cow<'_, str> {
    cut_at(text, text.char_indices().nth(letters).map_or(text.len(), |(end, _)| end))
}

fn cut_at(text: &str, end: usize) -> Cow<'_, str> {
    if end == text.len() { text.into() } else { format!("{}…", &text[..end]).into() }
}

/// Whether a letter could move the cursor, change colours, start a line or reorder the text around it.
pub fn is_disruptive(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// At most `letters` of a text, with a space for whatever would start a line or reorder the text around it.
pub fn one_line(text: &str, letters: usize) -> String {
    truncate_chars(text, letters).replace(is_disruptive, " ").trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_longer_text_is_cut_and_never_inside_a_letter() {
        assert_eq!([truncate_bytes("Zoë", 4), truncate_bytes("Zoë", 3)], ["Zoë", "Zo…"]);
        assert_eq!([truncate_chars("Zoë", 3), truncate_chars("Zoës", 3)], ["Zoë", "Zoë…"]);
    }
}
