//! What an edit changes, as lines of scratchblocks text.

use std::fmt;

use greenflag_project::{Project, Script, truncate_chars};
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

const MOST_LINES: usize = 16;
const LINE_LETTERS: usize = 200;
/// Of a longer stretch between two changes, only the ends are shown.
const MOST_UNCHANGED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diff {
    /// Lines that start with `-` or `+`. Unless they replace one line, the unchanged ones around them are there too.
    lines: Vec<String>,
    one_line: String,
}

impl Diff {
    pub(crate) fn between(old: &Project, new: &Project) -> Self {
        let [old, new] = [old, new].map(lines);
        // A block that has only moved sideways has not changed.
        let [plain_old, plain_new] = [&old, &new].map(|lines| lines.iter().map(|it| it.trim()).collect::<Vec<_>>());
        let changes = capture_diff_slices(Algorithm::Myers, &plain_old, &plain_new);
        Self { lines: with_context(&changes, &old, &new), one_line: one_line(&changes, &plain_old, &plain_new) }
    }

    /// Stays the same when other parts of the project change.
    pub fn in_one_line(&self) -> &str {
        &self.one_line
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.lines.join("\n"))
    }
}

fn with_context(changes: &[DiffOp], old: &[String], new: &[String]) -> Vec<String> {
    let only_replaces = changes.iter().all(|it| it.old_range().len() == it.new_range().len());
    let mut shown: Vec<(char, &str)> = Vec::new();
    for (place, change) in changes.iter().enumerate() {
        let (removed, added) = (old[change.old_range()].iter(), new[change.new_range()].iter());
        let (is_first, is_last) = (place == 0, place + 1 == changes.len());
        if change.tag() != DiffTag::Equal {
            let marked = removed.map(|line| ('-', line)).chain(added.map(|line| ('+', line)));
            shown.extend(marked.map(|(mark, line)| (mark, if line.is_empty() { "(empty line)" } else { line })));
        } else if !only_replaces {
            let same: Vec<_> = added.map(String::as_str).collect();
            let kept = match same[..] {
                [.., last] if is_first => vec![last],
                [first, ..] if is_last => vec![first],
                [first, .., last] if same.len() > MOST_UNCHANGED => vec![first, "…", last],
                _ => same,
            };
            shown.extend(kept.into_iter().filter(|line| !line.is_empty()).map(|line| (' ', line)));
        }
    }
    shown.truncate(MOST_LINES);
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let indent = shown.iter().filter(|(_, line)| *line != "…").map(|(_, line)| indent_of(line)).min().unwrap_or(0);
    let outdented = shown.into_iter().map(|(mark, line)| (mark, &line[indent.min(indent_of(line))..]));
    outdented.map(|(mark, line)| format!("{mark} {}", truncate_chars(line, LINE_LETTERS))).collect()
}

fn one_line(changes: &[DiffOp], old: &[&str], new: &[&str]) -> String {
    let changed = changes.iter().filter(|change| change.tag() != DiffTag::Equal).flat_map(|change| {
        let (removed, added) = (old[change.old_range()].iter(), new[change.new_range()].iter());
        removed.map(|line| ('-', line)).chain(added.map(|line| ('+', line)))
    });
    let marked = changed.map(|(mark, line)| format!("{mark} {}", truncate_chars(line, LINE_LETTERS)).trim().to_owned());
    // A line that is moved, added or taken out needs a neighbour, to tell it from its like.
    let first = |tag| changes.iter().find(|change| change.tag() == tag);
    let above = (first(DiffTag::Insert).or(first(DiffTag::Delete)))
        .and_then(|change| new.get(change.new_range().start.checked_sub(1)?))
        .filter(|line| !line.is_empty())
        .map(|line| format!("(below: {})", truncate_chars(line, LINE_LETTERS)));
    marked.take(MOST_LINES).chain(above).collect::<Vec<_>>().join("  ")
}

/// With an empty line after each script.
fn lines(project: &Project) -> Vec<String> {
    let texts = project.targets().iter().flat_map(|target| &target.scripts).map(Script::to_text);
    texts.flat_map(|text| text.lines().chain([""]).map(str::to_owned).collect::<Vec<_>>()).collect()
}
