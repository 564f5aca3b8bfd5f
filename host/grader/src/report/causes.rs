//! The learners whose tests fail for the same cause.

use std::cmp::Reverse;

use greenflag_project::truncate_chars;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Entry, Row};

/// Of one learner. Each stays in memory until the class is graded.
const MOST_CAUSES: usize = 8;
const LETTERS: usize = 600;

/// A hint that a learner has got.
#[derive(Serialize, Deserialize)]
pub(super) struct Cause {
    kind: String,
    /// The index of the first test that has it.
    test: usize,
    pub(super) text: String,
    pub(super) points_to_a_block: bool,
    /// Empty if none was found.
    pub(super) edit: String,
}

pub(super) struct Group<'a> {
    /// As its first learner has them. Several hints are one cause if each learner has got them all with one test.
    pub(super) causes: Vec<&'a Cause>,
    pub(super) rows: Vec<&'a Row>,
}

pub(super) fn of(entry: &Entry<'_>) -> Vec<Cause> {
    let short = |text: &str| truncate_chars(text, LETTERS).into_owned();
    let mut causes = IndexMap::new();
    for (index, test) in entry.failures() {
        // A test's edit belongs to its first hint.
        for (hint, edit) in test.hints.iter().zip([&*test.edit].into_iter().chain(std::iter::repeat(""))) {
            let cause = || Cause {
                kind: short(&hint.kind),
                test: index,
                points_to_a_block: hint.block.is_some(),
                text: short(&hint.text),
                edit: short(edit),
            };
            causes.entry(&hint.kind).or_insert_with(cause);
        }
    }
    causes.into_values().take(MOST_CAUSES).collect()
}

/// The biggest first. A learner is in one for each of their causes.
pub(super) fn groups(rows: &[Row]) -> Vec<Group<'_>> {
    let mut by_kind = IndexMap::<_, Vec<_>>::new();
    for row in rows {
        for cause in &row.causes {
            by_kind.entry(&cause.kind).or_default().push((row, cause));
        }
    }
    let mut groups = IndexMap::new();
    for members in by_kind.into_values() {
        let key: Vec<_> = members.iter().map(|(row, cause)| (row.label.index, cause.test)).collect();
        let new = || Group { causes: Vec::new(), rows: members.iter().map(|(row, _)| *row).collect() };
        groups.entry(key).or_insert_with(new).causes.push(members[0].1);
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.rows.len()));
    groups
}
