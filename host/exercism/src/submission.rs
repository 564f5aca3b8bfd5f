//! Which file is the learner's solution.
//!
//! An upload (`*.sb3` or `project.json`) beats the text solution, which is the first of `files.solution` or else the
//! one `*.scratchblocks`. An upload that cannot be a project does not beat a text solution that has been worked on.

use std::path::Path;

use greenflag_project::{Limits, LoadError, Project};

use crate::input::{InputFolder, same_path};
use crate::{Files, LookupError};

#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path from the exercise's folder.
    pub name: String,
    pub project: Result<Project, LoadError>,
    /// Whether another file here could be taken for the solution, so that a failure should name this one.
    pub has_rival: bool,
    /// An upload that is no Scratch 3 project, and why. The text that beat it may be only the stub.
    pub passed_over: Option<(String, LoadError)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Upload,
    Text,
    /// Scratch saves these too, but they are not Scratch 3 projects.
    Lookalike,
}

pub(crate) fn find(folder: &InputFolder, files: &Files, limits: &Limits) -> Result<Submission, LookupError> {
    let mut names = folder.file_names().map_err(LookupError::Folder)?;
    // macOS keeps a file's attributes in a twin whose name starts with `._`.
    names.retain(|name| !name.starts_with("._") && !files.belongs_to_track(name));
    let search = Search { folder, files, limits, names };

    let uploads = search.all(Kind::Upload);
    let lookalikes = search.all(Kind::Lookalike);
    let suspects = if uploads.is_empty() { &lookalikes } else { &uploads };
    let mut first = None;
    let mut any_could_be_the_project = false;
    for name in suspects {
        let submission = search.load(name)?.ok_or(LookupError::NoSubmission)?;
        any_could_be_the_project = !uploads.is_empty() && !submission.is_lookalike();
        first.get_or_insert(submission);
        if any_could_be_the_project {
            break;
        }
    }
    let Some(first) = first else {
        return search.text_solution()?.ok_or(LookupError::NoSubmission);
    };
    if !any_could_be_the_project && let Some(text) = search.text_solution()?.filter(Submission::is_worked_on) {
        return Ok(Submission { passed_over: first.project.err().map(|error| (first.name, error)), ..text });
    }
    if uploads.len() > 1 { Err(several(&uploads)) } else { Ok(first) }
}

struct Search<'a> {
    folder: &'a InputFolder,
    files: &'a Files,
    limits: &'a Limits,
    /// The learner's files directly in the folder.
    names: Vec<String>,
}

impl Search<'_> {
    fn all(&self, kind: Kind) -> Vec<&str> {
        self.names.iter().map(String::as_str).filter(|name| Kind::of(name) == Some(kind)).collect()
    }

    fn text_solution(&self) -> Result<Option<Submission>, LookupError> {
        let is_upload = |listed: &str| self.all(Kind::Upload).iter().any(|name| same_path(name, listed));
        if let Some(listed) = self.files.solution.first().filter(|listed| !is_upload(listed))
            && let Some(submission) = self.load(listed)?
        {
            return Ok(Some(submission));
        }
        match self.all(Kind::Text).as_slice() {
            [] => Ok(None),
            [name] => self.load(name),
            names => Err(several(names)),
        }
    }

    fn load(&self, name: &str) -> Result<Option<Submission>, LookupError> {
        let bytes = self.folder.read(name, self.limits.file_bytes).map_err(|e| LookupError::unreadable(name, e))?;
        let mut candidates = self.names.iter().filter(|other| Kind::of(other).is_some());
        let has_rival = candidates.any(|other| !same_path(other, name))
            || self.files.solution.first().is_some_and(|listed| !same_path(listed, name));
        Ok(bytes.map(|bytes| {
            let project = Project::load(bytes, self.limits).map_err(|error| lookalike_error(name).unwrap_or(error));
            Submission { name: name.to_owned(), project, has_rival, passed_over: None }
        }))
    }
}

impl Submission {
    fn is_lookalike(&self) -> bool {
        use LoadError::{Placeholder, Scratch1, Scratch2, Sprite};
        matches!(self.project, Err(Placeholder | Scratch1 | Scratch2 | Sprite))
    }

    fn is_worked_on(&self) -> bool {
        let mut scripts = self.project.iter().flat_map(Project::targets).flat_map(|target| &target.scripts);
        scripts.any(|script| script.hat().is_some() && script.blocks.len() > 1)
    }
}

impl Kind {
    fn of(name: &str) -> Option<Self> {
        match extension(name).as_str() {
            "sb3" => Some(Self::Upload),
            "json" if name.eq_ignore_ascii_case("project.json") => Some(Self::Upload),
            "scratchblocks" => Some(Self::Text),
            _ => lookalike_error(name).map(|_| Self::Lookalike),
        }
    }
}

/// What a file of this name is, when its contents don't load.
fn lookalike_error(name: &str) -> Option<LoadError> {
    match extension(name).as_str() {
        "sb" => Some(LoadError::Scratch1),
        "sb2" => Some(LoadError::Scratch2),
        "sprite3" => Some(LoadError::Sprite),
        _ => None,
    }
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn several(names: &[&str]) -> LookupError {
    LookupError::SeveralSubmissions(names.iter().map(|&name| name.to_owned()).collect())
}
