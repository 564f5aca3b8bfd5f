//! The files that a track's maintainers write, as text and as JSON.

use std::io;

use serde_json::Value;

/// UTF-8, or whatever a byte-order mark says. Nothing is guessed, since `exercise new` writes some files back.
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line = text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count() + 1;
        return Err(io::Error::other(format!("line {line} is not UTF-8, so save the file again as UTF-8")));
    }
    Ok(text.into_owned())
}

/// By the rules for a spec, which refuse a key that is written twice.
pub(crate) fn json(text: &str) -> Result<Value, String> {
    let limits = greenflag_decisions::Limits::default();
    greenflag_decisions::read_json(text.as_bytes(), &limits).map_err(|error| error.to_string())
}
