//! What surrounds scripts that are pasted from Markdown, the Scratch forums or the wiki.

use crate::text::tokens::is_space;

const TAGS: [(&str, &str); 2] = [("[scratchblocks]", "[/scratchblocks]"), ("<scratchblocks>", "</scratchblocks>")];

/// Takes the wrappers off a file's lines, one line after the other.
#[derive(Default)]
pub(super) struct MarkupStripper {
    /// The tag that is waited for. It may share a line with a block, and is plain text at any other time.
    closing: Option<&'static str>,
}

impl MarkupStripper {
    pub(super) fn unwrap<'a>(&mut self, line: &'a str) -> &'a str {
        let bare = line.trim_matches(is_space);
        if is_fence(bare) || TAGS.iter().any(|(_, closing)| bare.eq_ignore_ascii_case(closing)) {
            self.closing = None;
            return "";
        }
        let mut line = line;
        if let Some((rest, closing)) = after_opening_tag(bare) {
            (line, self.closing) = (rest, Some(closing));
        }
        if let Some(rest) = self.closing.and_then(|tag| before_tag(line.trim_end_matches(is_space), tag)) {
            (line, self.closing) = (rest, None);
        }
        line
    }
}

/// Three or more backticks or tildes, and perhaps the name of a language.
fn is_fence(line: &str) -> bool {
    (line.starts_with("```") || line.starts_with("~~~"))
        && line.trim_start_matches(['`', '~']).trim_start().chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

/// The rest of the line, and the tag that closes it.
fn after_opening_tag(line: &str) -> Option<(&str, &'static str)> {
    TAGS.into_iter().find_map(|(opening, closing)| {
        let (start, rest) = line.split_at_checked(opening.len())?;
        start.eq_ignore_ascii_case(opening).then_some((rest, closing))
    })
}

fn before_tag<'a>(line: &'a str, tag: &str) -> Option<&'a str> {
    let (rest, end) = line.split_at_checked(line.len().checked_sub(tag.len())?)?;
    end.eq_ignore_ascii_case(tag).then_some(rest)
}
