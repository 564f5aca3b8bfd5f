//! Which file is the learner's solution.
//!
//! An upload (`*.sb3` or `project.json`) beats the text solution, which is the first of `files.solution` or else the
//! one `*.scratchblocks`. An upload that cannot be a project does not beat a text solution that has been worked on.

use std::path::{Path, PathBuf};

use greenflag_project::{Limits, LoadError, Project, digest};

use crate::input::{InputFolder, comparable, same_path};
use crate::{Files, LookupError};

#[derive(Clone, Debug)]
pub struct Submission {
    /// Its path from the exercise's folder, as it is shown.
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
    let mut candidates = folder.file_names().map_err(LookupError::Folder)?;
    let of_the_track = files.of_the_track();
    candidates.retain(|name| Kind::of(name).is_some() && !of_the_track.contains(&comparable(name)));
    let search = Search { folder, files, limits, candidates };

    let uploads = search.all(Kind::Upload);
    let Some(&first) = uploads.first().or(search.all(Kind::Lookalike).first()) else {
        return search.text_solution()?.ok_or(LookupError::NoSubmission);
    };
    let first = search.load(first)?.ok_or(LookupError::NoSubmission)?;
    let is_lookalike = |name: &&Path| matches!(search.load(name), Ok(Some(other)) if other.is_lookalike());
    let has_no_real_upload = uploads.is_empty() || (first.is_lookalike() && uploads[1..].iter().all(is_lookalike));
    if has_no_real_upload && let Some(text) = search.text_solution()?.filter(Submission::is_worked_on) {
        return Ok(Submission { passed_over: first.project.err().map(|error| (first.name, error)), ..text });
    }
    if uploads.len() > 1 { Err(several(&uploads)) } else { Ok(first) }
}

/// Of the files that could be a solution. One that is over the limit counts by its name alone.
pub(crate) fn digest_of_candidates(folder: &InputFolder, limit: usize) -> String {
    const MOST_FILES: usize = 20;
    let candidates = folder.file_names().into_iter().flatten().filter(|name| Kind::of(name).is_some());
    let digests = candidates.take(MOST_FILES).map(|name| {
        let bytes = folder.read(&name, limit).unwrap_or_default().unwrap_or_default();
        format!("{} {}\n", digest(&bytes), name.display())
    });
    digest(digests.collect::<String>().as_bytes())
}

struct Search<'a> {
    folder: &'a InputFolder,
    files: &'a Files,
    limits: &'a Limits,
    /// The learner's files directly in the folder that are of some [`Kind`].
    candidates: Vec<PathBuf>,
}

impl Search<'_> {
    fn all(&self, kind: Kind) -> Vec<&Path> {
        self.candidates.iter().map(PathBuf::as_path).filter(|name| Kind::of(name) == Some(kind)).collect()
    }

    fn listed_solution(&self) -> Option<&Path> {
        self.files.solution.first().map(Path::new)
    }

    fn text_solution(&self) -> Result<Option<Submission>, LookupError> {
        let is_upload = |listed: &Path| self.all(Kind::Upload).iter().any(|name| same_path(name, listed));
        if let Some(listed) = self.listed_solution().filter(|listed| !is_upload(listed))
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

    fn load(&self, path: &Path) -> Result<Option<Submission>, LookupError> {
        let name = path.to_string_lossy().into_owned();
        let project = match self.folder.read(path, self.limits.file_bytes) {
            Ok(None) => return Ok(None),
            Ok(Some(bytes)) => {
                Project::load(bytes, self.limits).map_err(|error| lookalike_error(path).unwrap_or(error))
            }
            Err(cause) => Err(lookalike_error(path).ok_or_else(|| LookupError::unreadable(&name, cause))?),
        };
        let mut others = self.candidates.iter().map(PathBuf::as_path).chain(self.listed_solution());
        let has_rival = others.any(|other| !same_path(other, path));
        Ok(Some(Submission { name, project, has_rival, passed_over: None }))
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
    fn of(name: &Path) -> Option<Self> {
        match extension(name).as_str() {
            // macOS keeps a file's attributes in such a twin.
            _ if name.as_os_str().as_encoded_bytes().starts_with(b"._") => None,
            "sb3" => Some(Self::Upload),
            "json" if name.as_os_str().eq_ignore_ascii_case("project.json") => Some(Self::Upload),
            "scratchblocks" => Some(Self::Text),
            _ => lookalike_error(name).map(|_| Self::Lookalike),
        }
    }
}

/// What a file of this name is, when its contents don't load.
fn lookalike_error(name: &Path) -> Option<LoadError> {
    match extension(name).as_str() {
        "sb" => Some(LoadError::Scratch1),
        "sb2" => Some(LoadError::Scratch2),
        "sprite3" => Some(LoadError::Sprite),
        _ => None,
    }
}

fn extension(name: &Path) -> String {
    name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn several(names: &[&Path]) -> LookupError {
    LookupError::SeveralSubmissions(names.iter().map(|name| name.to_string_lossy().into_owned()).collect())
}
