//! What the paths in a download from Moodle, Canvas or Teams say about who has handed in a file.

use std::collections::{HashMap, HashSet};

use greenflag_grader::report::{Learner, LearnerId};

use super::names;

const MOODLE_MARK: &str = "_assignsubmission_";
const TEAMS_SUBMITTED: &str = "submitted files";
const TEAMS_DRAFTS: &str = "working files";
/// Teams names a version's folder in the teacher's language.
const VERSION_WORDS: [&str; 9] =
    ["version", "versión", "versione", "versie", "versão", "wersja", "verze", "версия", "バージョン"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Origin {
    pub(super) learner: Learner,
    /// A download from Teams holds all of a class's assignments.
    pub(super) assignment: Option<String>,
    /// Whether it is what Teams keeps of work that has not been handed in.
    pub(super) is_draft: bool,
    /// The start of a file's name that the platform hands back to this learner.
    pub(super) return_prefix: String,
}

impl Origin {
    fn new(name: &str, id: Option<LearnerId>, return_prefix: String) -> Self {
        Self { learner: Learner { name: name.trim().to_owned(), id }, assignment: None, is_draft: false, return_prefix }
    }
}

/// For each path. The first `projects` of them are projects, and the rest other files.
pub(super) fn origins(paths: &[&str], projects: usize) -> Vec<Option<Origin>> {
    let canvas: Vec<_> = paths.iter().map(|path| canvas(path)).collect();
    let exports = canvas_exports(paths, &canvas, projects);
    let teams = TeamsLayout::of(paths);
    let origin = |(path, canvas): (&&str, Option<CanvasFile<'_>>)| {
        let canvas = canvas.filter(|it| exports.contains(it.folder)).map(|it| it.origin);
        moodle(path).or(canvas).or_else(|| teams.origin(path))
    };
    paths.iter().zip(canvas).map(origin).collect()
}

/// Whether the path could hardly be anything but a platform's.
pub(super) fn is_certain(path: &str) -> bool {
    moodle(path).is_some()
        || TeamsLayout::default().origin(path).is_some()
        || canvas(path).is_some_and(|file| file.file_id.is_none())
}

/// `Ada Lovelace_1234_assignsubmission_file/leap.sb3`, or the same with `_` in place of the slash.
fn moodle(path: &str) -> Option<Origin> {
    let steps: Vec<_> = path.split('/').collect();
    steps.iter().enumerate().find_map(|(index, step)| {
        let (who, rest) = step.split_once(MOODLE_MARK)?;
        // The group of those who are in none has no number.
        let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_id(id)).unzip();
        let plugin = rest.split('_').next()?;
        let is_folder = index + 1 < steps.len() && rest.trim_end_matches('_') == plugin;
        let prefix = if is_folder { format!("{step}/") } else { format!("{who}{MOODLE_MARK}{plugin}_") };
        Some(Origin::new(name.unwrap_or(who), id.map(|id| LearnerId::Moodle(id.to_owned())), prefix))
    })
}

/// `Submitted files/Ada Lovelace/Leap/[Version 1/]leap.sb3`. Where the first folder is translated or missing, the class as a whole tells
/// the layout: two learners have versions of one assignment.
#[derive(Default)]
struct TeamsLayout<'a> {
    /// Each after the number of folders above the learner's.
    assignments: HashSet<(usize, &'a str)>,
    /// The folders whose learners have versions. Drafts have none.
    submitted: HashSet<Vec<&'a str>>,
}

impl<'a> TeamsLayout<'a> {
    fn of(paths: &[&'a str]) -> Self {
        let (mut layout, mut first_learners) = (Self::default(), HashMap::new());
        for folders in paths.iter().map(|path| folders_of(path)) {
            let Some(depth) = learners_depth(&folders) else { continue };
            let assignment = (depth, folders[depth + 1]);
            if *first_learners.entry(assignment).or_insert(folders[depth]) != folders[depth] {
                layout.assignments.insert(assignment);
            }
            layout.submitted.insert(folders[..depth].to_vec());
        }
        layout
    }

    fn origin(&self, path: &str) -> Option<Origin> {
        let folders = folders_of(path);
        let library = folders.iter().rposition(|it| [TEAMS_SUBMITTED, TEAMS_DRAFTS].contains(&&*it.to_lowercase()));
        let (depth, is_draft) = if let Some(at) = library {
            (at + 1, folders[at].eq_ignore_ascii_case(TEAMS_DRAFTS))
        } else {
            let is_known = |depth: &usize| self.assignments.contains(&(*depth, folders[depth + 1]));
            let depth = learners_depth(&folders).filter(|_| !self.assignments.is_empty());
            let depth = depth.or_else(|| (0..folders.len() - 1).find(is_known))?;
            (depth, !self.submitted.contains(&folders[..depth]))
        };
        let (name, assignment) = (folders.get(depth)?, folders.get(depth + 1)?);
        Some(Origin {
            assignment: (!is_version(assignment)).then(|| (*assignment).to_owned()),
            is_draft,
            ..Origin::new(name, None, format!("{name}_"))
        })
    }
}

fn folders_of(path: &str) -> Vec<&str> {
    names::split(path).0.split('/').collect()
}

/// The learner's folder is two above the version's.
fn learners_depth(folders: &[&str]) -> Option<usize> {
    folders.iter().rposition(|folder| is_version(folder))?.checked_sub(2)
}

fn is_version(folder: &str) -> bool {
    folder
        .rsplit_once(' ')
        .is_some_and(|(word, number)| is_id(number) && VERSION_WORDS.contains(&&*word.to_lowercase()))
}

struct CanvasFile<'a> {
    folder: &'a str,
    step: &'a str,
    /// A link and typed text have none.
    file_id: Option<&'a str>,
    origin: Origin,
}

/// `lovelaceada_[LATE_]USERID_FILEID_leap.sb3`, `..._USERID_link.html`, or `[LATE_]anon_ID_FILEID_leap.sb3`.
fn canvas(path: &str) -> Option<CanvasFile<'_>> {
    let mut end = 0;
    path.split('/').find_map(|step| {
        let folder = &path[..end];
        end += step.len() + 1;
        let fields: Vec<_> = step.strip_prefix("LATE_").unwrap_or(step).split('_').collect();
        let at = if fields[0] == "anon" { 1 } else { fields.iter().position(|field| is_id(field))? };
        let (id, next) = (*fields.get(at)?, *fields.get(at + 1)?);
        let file_id = Some(next).filter(|next| is_id(next) && fields.len() > at + 2);
        let name = fields[..at].strip_suffix(&["LATE"]).unwrap_or(&fields[..at]).join("_");
        let is_name = !name.is_empty() && name.chars().all(|it| !it.is_uppercase() && !it.is_whitespace());
        if !is_name || (file_id.is_none() && !["link.html", "text.html"].contains(&next)) {
            return None;
        }
        let prefix = format!("{}_", [&*name, id].into_iter().chain(file_id).collect::<Vec<_>>().join("_"));
        let name = if name == "anon" { format!("anon {id}") } else { name };
        Some(CanvasFile {
            folder,
            step,
            file_id,
            origin: Origin::new(&name, Some(LearnerId::Canvas(id.to_owned())), prefix),
        })
    })
}

/// Anyone may write `ada_2024_11_leap.sb3`. So a folder is Canvas's only if most of its projects have such names, no id
/// has two names, no two files have one id, and several files under just one name have ids that are no class numbers.
fn canvas_exports<'a>(paths: &[&'a str], files: &[Option<CanvasFile<'a>>], projects: usize) -> HashSet<&'a str> {
    let (mut names, mut steps, mut balance) = (HashMap::new(), HashMap::new(), HashMap::<_, isize>::new());
    let mut contradicted = HashSet::new();
    for (index, (path, file)) in paths.iter().zip(files).enumerate() {
        let Some(CanvasFile { folder, step, file_id, origin }) = file else {
            *balance.entry(&path[..path.len() - names::split(path).1.len()]).or_default() -=
                isize::from(index < projects);
            continue;
        };
        *balance.entry(folder).or_default() += 1;
        let has_other_name =
            *names.entry((folder, &origin.learner.id)).or_insert(&origin.learner.name) != &origin.learner.name;
        if has_other_name || file_id.is_some_and(|id| steps.entry((folder, id)).or_insert(step) != &step) {
            contradicted.insert(*folder);
        }
    }
    let mut learners = HashMap::<_, HashSet<_>>::new();
    for file in files.iter().flatten() {
        learners.entry(file.folder).or_default().insert(&file.origin.learner.name);
    }
    let has_short_id = |file: &&CanvasFile<'_>| file.file_id.is_some_and(|id| id.len() <= 2);
    let with_short_ids: HashSet<_> = files.iter().flatten().filter(has_short_id).map(|file| file.folder).collect();
    learners.retain(|it, names| {
        let is_a_numbered_class = names.len() == 1 && balance[it] > 1 && with_short_ids.contains(it);
        balance[it] > 0 && !contradicted.contains(it) && !is_a_numbered_class
    });
    learners.into_keys().collect()
}

fn is_id(text: &str) -> bool {
    !text.is_empty() && !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    fn found(paths: &[&str]) -> Vec<String> {
        let describe = |origin: Option<super::Origin>| {
            origin.map_or_else(String::new, |it| {
                let id = it.learner.id.as_ref().map_or("", |id| id.text());
                format!("{}|{id}|{}|{}", it.learner.name, it.assignment.unwrap_or_default(), it.return_prefix)
            })
        };
        super::origins(paths, paths.len()).into_iter().map(describe).collect()
    }

    #[test]
    fn each_platform_gives_a_name_an_id_and_a_way_back() {
        for (path, origin) in [
            ("e.zip/Ada King_12_assignsubmission_file/a_1_2_b.sb3", "Ada King|12||Ada King_12_assignsubmission_file/"),
            ("Zoë_12_assignsubmission_file_/x/a.sb3", "Zoë|12||Zoë_12_assignsubmission_file_/"),
            ("Ada_12_assignsubmission_file_a.zip/a.sb3", "Ada|12||Ada_12_assignsubmission_file_"),
            ("e.zip/kingada_LATE_12_345_leap_6_7.sb3", "kingada|12||kingada_12_345_"),
            ("kingada_12_345_mine.zip/leap.sb3", "kingada|12||kingada_12_345_"),
            ("kingada_12_link.html", "kingada|12||kingada_12_"),
            ("LATE_anon_Xy9_345_leap.sb3", "anon Xy9|Xy9||anon_Xy9_345_"),
            ("Student Work/Submitted files/Ada King/Leap/a.sb3", "Ada King||Leap|Ada King_"),
            ("Default group_assignsubmission_file/a.sb3", "Default group|||Default group_assignsubmission_file/"),
            ("Submitted files/7b/ada.sb3", ""),
            ("class/ada/Version 2/a.sb3", ""),
            ("K6_S01.sb3", ""),
            ("ada_2024_01_leap.sb3", ""),
            ("Ada_1_2_leap.sb3", ""),
        ] {
            assert_eq!(found(&[path]), [origin], "{path}");
        }
    }

    #[test]
    fn one_learner_may_have_several_files() {
        assert_eq!(found(&["ada_11_501_a.sb3", "ada_11_502_b.sb3"]), ["ada|11||ada_11_501_", "ada|11||ada_11_502_"]);
    }

    #[test]
    fn a_class_tells_the_layout_of_teams_in_any_language() {
        let paths = ["Abgaben/Ada/Leap/Version 2/a.sb3", "Abgaben/Bo/Leap/Version 1/a.sb3", "Entwürfe/Ada/Leap/a.sb3"];
        assert_eq!(found(&paths), ["Ada||Leap|Ada_", "Bo||Leap|Bo_", "Ada||Leap|Ada_"]);
        let drafts: Vec<_> = super::origins(&paths, 3).into_iter().flatten().map(|it| it.is_draft).collect();
        assert_eq!(drafts, [false, false, true]);
    }

    #[test]
    fn names_that_only_look_like_a_platforms_merge_nobody() {
        for class in [
            &["ada_2024_11_leap.sb3", "bo_2024_12_leap.sb3"][..],
            &["ada_1_7_leap.sb3", "bo_2_7_leap.sb3"],
            &["leap_1_2_ada.sb3", "bo.sb3", "cy.sb3"],
            &["leap_7_1_ada.sb3", "leap_7_2_bo.sb3", "leap_8_3_cy.sb3"],
            &["/home/7b/ada/Version 1/a.sb3", "/home/7b/bo/Version 1/a.sb3"],
        ] {
            assert_eq!(found(class).concat(), "");
        }
    }
}
