//! `analysis.json` and `tags.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use greenflag_sdk::Kind;
use serde::{Deserialize, Serialize};

use crate::results::within;
use crate::{Limits, OutputFolder};

/// What the analyzer says. The default says nothing, and stands in the files until there is more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Analysis {
    /// The most important first.
    pub comments: Vec<Comment>,
    pub tags: BTreeSet<String>,
    /// Shown above the comments, or why the project could not be analyzed.
    pub summary: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    #[serde(rename = "comment")]
    pub pointer: String,
    /// The website takes these for Markdown.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub params: BTreeMap<String, String>,
    #[serde(rename = "type")]
    pub kind: Kind,
}

#[derive(Serialize)]
struct AnalysisFile<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    summary: Option<&'a str>,
    comments: Vec<&'a Comment>,
}

#[derive(Serialize)]
struct TagsFile<'a> {
    tags: Vec<&'a String>,
}

const SUMMARY_BYTES: usize = 500;
/// More than either file needs besides its entries, even if each letter of the summary is escaped.
const FRAME_BYTES: usize = 6 * SUMMARY_BYTES + 100;

impl Analysis {
    pub const FILE: &str = "analysis.json";
    pub const TAGS_FILE: &str = "tags.json";

    /// Tries both files, whatever becomes of the first.
    pub fn write(&self, folder: &OutputFolder, limits: &Limits) -> io::Result<()> {
        let comments = folder.write(Self::FILE, self.comments_json(limits).as_bytes());
        comments.and(folder.write(Self::TAGS_FILE, self.tags_json(limits).as_bytes()))
    }

    /// The text of `analysis.json`, without repeats or comments that there is no room for.
    pub fn comments_json(&self, limits: &Limits) -> String {
        let mut seen = BTreeSet::new();
        let distinct = self.comments.iter().filter(|comment| seen.insert((&comment.pointer, &comment.params)));
        let comments: Vec<_> = fitting(distinct, limits).take(limits.comments).collect();
        let summary = self.summary.as_deref().map(|summary| within(summary, SUMMARY_BYTES));
        pretty(&AnalysisFile { summary: summary.as_deref(), comments })
    }

    /// The text of `tags.json`.
    pub fn tags_json(&self, limits: &Limits) -> String {
        pretty(&TagsFile { tags: fitting(self.tags.iter(), limits).collect() })
    }
}

/// The entries that the website has room to store.
fn fitting<T: Serialize>(entries: impl Iterator<Item = T>, limits: &Limits) -> impl Iterator<Item = T> {
    let mut room = limits.analysis_bytes.saturating_sub(FRAME_BYTES);
    entries.filter(move |entry| room.checked_sub(stored_bytes(entry)).inspect(|left| room = *left).is_some())
}

/// What an entry and its comma take on the website. It stores JSON without spaces, but spends six bytes on some letters.
pub(crate) fn stored_bytes(entry: &impl Serialize) -> usize {
    let json = serde_json::to_string(entry).expect("texts always serialize");
    json.len() + 5 * json.matches(['<', '>', '&', '\u{2028}', '\u{2029}']).count() + ",".len()
}

fn pretty(file: &impl Serialize) -> String {
    serde_json::to_string_pretty(file).expect("texts always serialize") + "\n"
}
