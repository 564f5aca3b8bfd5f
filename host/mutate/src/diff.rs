//! What an edit changes, as lines of scratchblocks text.

use std::fmt;

use greenflag_project::{Project, truncate_chars};
use similar::{Algorithm, ChangeTag, DiffTag, capture_diff_slices};

const MOST_LINES: usize = 16;
const LINE_LETTERS: usize = 200;

/// Lines that start with `-` or `+`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Diff(pub Vec<String>);

impl Diff {
    pub(crate) fn between(old: &Project, new: &Project) -> Self {
        let [old, new] = [old, new].map(lines);
        let changes = capture_diff_slices(Algorithm::Myers, &old, &new);
        let marked = changes.iter().flat_map(|change| change.iter_changes(&old, &new)).filter_map(|line| {
            let mark = match line.tag() {
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
                ChangeTag::Equal => return None,
            };
            Some(format!("{mark} {}", truncate_chars(line.value_ref(), LINE_LETTERS)).trim_end().to_owned())
        });
        let mut marked: Vec<_> = marked.collect();
        // A line that is moved, added or taken out needs a neighbour, to show where that is.
        let first = |tag| changes.iter().find(|change| change.tag() == tag);
        let above = first(DiffTag::Insert)
            .or(first(DiffTag::Delete))
            .and_then(|change| new.get(change.new_range().start.checked_sub(1)?));
        marked.truncate(MOST_LINES);
        marked.extend(
            above
                .filter(|line| !line.is_empty())
                .map(|line| format!("  (below: {})", truncate_chars(line, LINE_LETTERS))),
        );
        Self(marked)
    }

    pub fn in_one_line(&self) -> String {
        self.0.iter().map(|line| line.trim()).collect::<Vec<_>>().join("  ")
    }
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join("\n"))
    }
}

/// With an empty line after each script.
fn lines(project: &Project) -> Vec<String> {
    let texts = project.targets().iter().flat_map(|target| &target.scripts).map(greenflag_project::Script::to_text);
    texts.flat_map(|text| text.lines().map(str::trim).chain([""]).map(str::to_owned).collect::<Vec<_>>()).collect()
}
