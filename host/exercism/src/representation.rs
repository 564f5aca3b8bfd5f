//! `representation.txt`, `representation.json` and `mapping.json`.

use std::io;

use greenflag_project::{Representation, digest, truncate_chars};
use serde::{Deserialize, Serialize};
use serde_json::{Map, json};

use crate::analysis::stored_bytes;
use crate::{Limits, OutputFolder};

/// It goes up whenever a solution would get another text, so that the website represents all solutions again.
const VERSION: u32 = 1;
const NAME_LETTERS: usize = 100;

/// The representer's answer, in sizes that the website can store.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RepresentationFiles {
    text: String,
    mapping: String,
}

impl RepresentationFiles {
    /// A text that is too long is cut, and ends in a digest of the whole, so that it still differs from every other.
    pub fn new(Representation { mut text, mapping }: Representation, limits: &Limits) -> Self {
        if text.len() > limits.representation_bytes {
            let end = format!("\n// The rest is left out. The digest of the whole is {}.\n", digest(text.as_bytes()));
            text.truncate(text.floor_char_boundary(limits.representation_bytes.saturating_sub(end.len())));
            text.push_str(&end);
        }
        let mut room = limits.representation_bytes.saturating_sub("{\n}\n".len());
        let entries = mapping.into_iter().map(|(key, name)| (key, json!(truncate_chars(&name, NAME_LETTERS))));
        let fitting = entries.take_while(|entry| {
            let bytes = stored_bytes(entry) + "\n  ".len();
            room.checked_sub(bytes).inspect(|left| room = *left).is_some()
        });
        Self { text, mapping: format!("{:#}\n", json!(fitting.collect::<Map<_, _>>())) }
    }

    /// For files that hold no project that can be read. Only the very same files get the same text.
    pub fn of_unreadable(digest: &str) -> Self {
        Self {
            text: format!("// This is not a project that can be read. Its digest is {digest}.\n"),
            mapping: "{}\n".into(),
        }
    }

    /// Tries all three files, whatever becomes of the first.
    pub fn write(&self, folder: &OutputFolder) -> io::Result<()> {
        let metadata = format!("{:#}\n", json!({"version": VERSION}));
        let files =
            [("representation.txt", &self.text), ("mapping.json", &self.mapping), ("representation.json", &metadata)];
        files.map(|(name, text)| folder.write(name, text.as_bytes())).into_iter().collect()
    }
}
