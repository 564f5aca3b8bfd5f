//! Finds each learner's rows in a sheet.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use greenflag_decisions::composed;

use super::cells::Cells;
use super::layout::{Layout, Platform};
use crate::report::{Label, LearnerId};

/// A longer text is no name.
const MOST_WORDS: usize = 8;
/// In Moodle's worksheet, the group's name comes after the identifier and the name or the status.
const FIRST_GROUP_COLUMN: usize = 2;

type Rows = BTreeSet<usize>;

/// What the sheet says of one learner.
struct Clues {
    /// Nothing unless the sheet has ids of the learner's platform.
    same_id: Option<Rows>,
    same_name: Rows,
    members: Rows,
}

impl Clues {
    fn agree(&self) -> bool {
        self.same_id.as_ref().is_some_and(|rows| !rows.is_disjoint(&self.same_name))
    }

    fn disagree(&self) -> bool {
        self.same_id.is_some() && !self.same_name.is_empty() && !self.agree()
    }
}

/// By [`Label::index`]. Only a group has several. A row that two could have is nobody's.
pub(super) fn rows_of(learners: &[Label], cells: &Cells, layout: &Layout) -> HashMap<usize, Vec<usize>> {
    let clues = clues_of(learners, cells, layout);
    // A teacher's own sheet may number the class in a way of its own.
    let count = |holds: fn(&Clues) -> bool| clues.iter().filter(|it| it.members.is_empty() && holds(it)).count();
    let trusts_ids = count(Clues::agree) >= count(Clues::disagree);
    // In group work the numbers are those of groups, which the sheet does not have.
    let is_group_work = clues.iter().any(|it| !it.members.is_empty() && !it.agree());
    let mut claims = BTreeMap::<_, Vec<_>>::new();
    for (label, clues) in learners.iter().zip(&clues) {
        let only = |rows: &Rows| if rows.len() == 1 { rows.clone() } else { Rows::new() };
        let rows = match &clues.same_id {
            _ if is_group_work && !clues.agree() => clues.members.clone(),
            Some(_) if trusts_ids && clues.disagree() => Rows::new(),
            Some(rows) if trusts_ids => only(rows),
            _ => only(&clues.same_name),
        };
        for row in rows {
            claims.entry(row).or_default().push(label.index);
        }
    }
    let mut rows = HashMap::<_, Vec<_>>::new();
    for (row, learners) in claims.into_iter().filter(|(_, learners)| learners.len() == 1) {
        rows.entry(learners[0]).or_default().push(row);
    }
    rows
}

fn clues_of(learners: &[Label], cells: &Cells, layout: &Layout) -> Vec<Clues> {
    let [mut ids, mut names, mut groups] = std::array::from_fn(|_| HashMap::<String, Rows>::new());
    let is_moodle = layout.platform == Platform::Moodle;
    let group_columns = if is_moodle { FIRST_GROUP_COLUMN..layout.grade } else { 0..0 };
    for row in cells.body() {
        ids.entry(layout.id(cells, row).to_owned()).or_default().insert(row);
        for spelling in layout.names(cells, row).iter().flat_map(|name| spellings(name)) {
            names.entry(spelling).or_default().insert(row);
        }
        for column in group_columns.clone() {
            groups.entry(group_key(cells.text(row, column))).or_default().insert(row);
        }
    }
    groups.remove("");
    let clues = |label: &Label| {
        let same_id = match (label.learner.as_ref().and_then(|learner| learner.id.as_ref()), layout.platform) {
            (Some(LearnerId::Moodle(id)), Platform::Moodle)
            | (Some(LearnerId::Canvas(id)), Platform::Canvas { .. }) => Some(ids.get(id).cloned().unwrap_or_default()),
            _ => None,
        };
        let with_name = |name| spellings(name).iter().filter_map(|it| names.get(it)).flatten().copied().collect();
        let same_name = names_of(label).map(with_name).find(|rows: &Rows| !rows.is_empty()).unwrap_or_default();
        let group = label.learner.as_ref().and_then(|learner| groups.get(&group_key(&learner.name)));
        let members = group.cloned().unwrap_or_default();
        // The group's column may be among those that hold names.
        Clues { same_id, same_name: &same_name - &members, members }
    };
    learners.iter().map(clues).collect()
}

/// Without a platform, the file or one of its folders may be named after the learner.
fn names_of(label: &Label) -> Box<dyn Iterator<Item = &str> + '_> {
    match &label.learner {
        Some(learner) => Box::new([&*learner.name].into_iter()),
        None => Box::new(label.name.rsplit_once('.').map_or(&*label.name, |(stem, _)| stem).rsplit('/')),
    }
}

/// `Ada King`, `King, Ada`, `ada_king` and `kingada` have one in common.
fn spellings(name: &str) -> Vec<String> {
    let mut words = words(name);
    if words.len() > MOST_WORDS {
        return Vec::new();
    }
    let mut spellings: Vec<_> = (0..words.len()).map(|at| words[at..].concat() + &words[..at].concat()).collect();
    words.sort_unstable();
    spellings.extend((words.len() > 2).then(|| words.concat()));
    spellings
}

/// Moodle takes some punctuation out of a folder's name.
fn group_key(name: &str) -> String {
    composed(name).replace(|letter: char| letter.is_ascii_punctuation() || letter.is_whitespace(), "")
}

fn words(text: &str) -> Vec<String> {
    let small = composed(text).to_lowercase();
    small.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}
