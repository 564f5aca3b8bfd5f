//! Sorts a class's files by who has handed them in. A file that no platform names anyone for is a learner of its own.

use std::collections::HashSet;

use greenflag_feedback::notices;
use greenflag_grader::report::{Label, Learner};
use indexmap::{IndexMap, IndexSet};

use super::platforms::{self, Origin};
use super::{Roster, Submission, names};

/// One row of the report.
pub(crate) struct Handin<'a> {
    /// Its path is that of the first file.
    pub(crate) label: Label,
    pub(crate) work: Work<'a>,
    /// For the learner's page, without an ending.
    pub(super) page_name: String,
}

pub(crate) enum Work<'a> {
    /// At least one.
    Projects(Vec<&'a Submission>),
    /// With the reason.
    Nothing(String),
}

pub(crate) struct Class<'a> {
    /// In the order of their first projects, and then those without one.
    pub(crate) handins: Vec<Handin<'a>>,
    /// Files that are no projects, but for those that are all that someone has handed in.
    pub(crate) left_out: Vec<String>,
    /// Those that have projects, in a download from Teams.
    pub(crate) assignments: Vec<String>,
}

#[derive(Default)]
struct Files<'a> {
    projects: Vec<(&'a Submission, Origin)>,
    drafts: Vec<(&'a Submission, Origin)>,
    others: Vec<(&'a str, Origin)>,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    File(usize),
    /// With the assignment. An id alone would not do, since two downloads may give one number to two learners.
    Learner(Learner, Option<String>),
}

impl<'a> Class<'a> {
    pub(crate) fn of(roster: &'a Roster) -> Self {
        let projects = &roster.submissions;
        let paths: Vec<_> = projects.iter().map(|it| &*it.path).chain(roster.left_out.iter().map(|it| &**it)).collect();
        let origins = platforms::origins(&paths, projects.len());
        let of_projects = || origins[..projects.len()].iter().flatten();
        // Drafts are graded only if they are all there is.
        let takes_drafts = of_projects().all(|origin| origin.is_draft);
        let handed_in = of_projects().filter(|origin| takes_drafts || !origin.is_draft);
        let assignments: IndexSet<_> = handed_in.filter_map(|origin| origin.assignment.clone()).collect();

        let (mut by_learner, mut left_out) = (IndexMap::<_, Files<'_>>::new(), Vec::new());
        for (index, (path, origin)) in paths.iter().zip(origins).enumerate() {
            let is_of_this_task = |it: &Origin| it.assignment.as_ref().is_none_or(|it| assignments.contains(it));
            match (projects.get(index), origin) {
                (Some(_), None) => _ = by_learner.insert(Key::File(index), Files::default()),
                (_, Some(origin)) if is_of_this_task(&origin) => {
                    let files =
                        by_learner.entry(Key::Learner(origin.learner.clone(), origin.assignment.clone())).or_default();
                    match projects.get(index) {
                        Some(project) if origin.is_draft && !takes_drafts => files.drafts.push((project, origin)),
                        Some(project) => files.projects.push((project, origin)),
                        None if origin.is_draft => {}
                        None => files.others.push((path, origin)),
                    }
                }
                (None, None) => left_out.push((*path).to_owned()),
                (_, Some(_)) => {}
            }
        }
        let (shared, mut handins) = (roster.shared_folders().len(), Vec::new());
        for (key, files) in by_learner {
            if !files.projects.is_empty() {
                left_out.extend(files.others.iter().map(|(path, _)| (*path).to_owned()));
            }
            handins.extend(match key {
                Key::File(index) => Some(Handin::of_file(&projects[index], shared)),
                Key::Learner(..) => Handin::of_learner(files, assignments.len() > 1),
            });
        }
        Self { handins, left_out, assignments: assignments.into_iter().collect() }
    }
}

impl<'a> Handin<'a> {
    fn of_file(file: &'a Submission, shared_folders: usize) -> Self {
        let name = &file.path[shared_folders..];
        let page_name = name.rsplit_once('.').map_or(name, |(stem, _)| stem).replace('/', "_");
        let label = Label { path: file.path.clone(), name: name.to_owned(), files: 1, ..Label::default() };
        Self { label, work: Work::Projects(vec![file]), page_name }
    }

    fn of_learner(Files { projects, drafts, others }: Files<'a>, names_assignment: bool) -> Option<Self> {
        let firsts = projects
            .iter()
            .map(|(file, origin)| (&*file.path, origin))
            .chain(others.iter().map(|(path, it)| (*path, it)));
        let (path, origin) = firsts.chain(drafts.iter().map(|(file, origin)| (&*file.path, origin))).next()?;
        let name = match origin.assignment.as_ref().filter(|_| names_assignment) {
            Some(assignment) => format!("{} ({assignment})", origin.learner.name),
            None => origin.learner.name.clone(),
        };
        let learner = Some(origin.learner.clone());
        let label = Label { index: 0, path: path.to_owned(), name, learner, files: projects.len() };

        let work = match (&projects[..], &others[..]) {
            ([], []) => Work::Nothing(notices::only_a_draft()),
            ([], _) => Work::Nothing(notices::no_project_handed_in(others.iter().map(|(path, it)| own_name(path, it)))),
            _ => Work::Projects(projects.iter().map(|(file, _)| *file).collect()),
        };
        Some(Self { label, work, page_name: format!("{}feedback", origin.return_prefix) })
    }
}

/// A file's name without what the platform has put in front.
fn own_name<'a>(path: &'a str, origin: &Origin) -> &'a str {
    let file = names::split(path).1;
    file.strip_prefix(&origin.return_prefix).unwrap_or(file)
}

/// Numbers the chosen rows from 0, and gives namesakes their ids, so that the teacher can tell them apart.
pub(crate) fn number(handins: &mut [Handin<'_>]) {
    let mut seen = HashSet::new();
    let namesakes: HashSet<_> =
        handins.iter().map(|it| it.label.name.clone()).filter(|name| !seen.insert(name.clone())).collect();
    for (index, Handin { label, .. }) in handins.iter_mut().enumerate() {
        label.index = index;
        if let Some(id) =
            label.learner.as_ref().and_then(|it| it.id.as_ref()).filter(|_| namesakes.contains(&label.name))
        {
            label.name = format!("{} ({})", label.name, id.text());
        }
    }
}
