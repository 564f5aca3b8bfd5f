//! A project as files, for changing its format. `project.json` passes through untouched, so nothing
//! that the model leaves out is lost.

mod sb3;
mod shrink;

use std::collections::{BTreeMap, HashSet};

pub use self::shrink::Shrinking;
pub(crate) use self::shrink::pictures_matter;
use crate::archive::is_asset;
use crate::load::{Source, decode, read_text};
use crate::placeholder_assets::{Silences, StandIn};
use crate::table::SlotKind;
use crate::{Block, BlockKind, Input, Limits, LoadError, Materials, Opcode, ParameterKind, Project, Shape, json};

/// A loaded project, with the `project.json` and the other files that it is saved as.
#[derive(Debug)]
pub struct Package {
    project: Project,
    json: String,
    lacks_comments: bool,
    files: BTreeMap<String, Content>,
}

#[derive(Debug)]
enum Content {
    /// In the project's [`crate::Assets`].
    Packed,
    StandIn(Vec<u8>),
}

impl Package {
    /// Takes a project in any [`crate::Format`], and refuses what [`Project::load`] refuses.
    pub fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        Self::open_with(bytes, &Materials::default(), limits)
    }

    /// Like [`Self::open`], with the files that the project gets from an exercise.
    pub fn open_with(bytes: Vec<u8>, materials: &Materials, limits: &Limits) -> Result<Self, LoadError> {
        match Source::of(bytes, limits)? {
            Source::Json { json, archive } => {
                // Nothing is given by name, since `project.json` would have to change for that.
                let mut project = json::read(json.clone(), archive, limits)?;
                project.assets.lent = materials.files().clone();
                Ok(Self::new(project, decode(&json).into_owned()))
            }
            Source::Text(bytes) => read_text(&bytes, limits).map(|project| Self::of(project.dressed_in(materials))),
        }
    }

    /// Saves a project that has no `project.json` of its own.
    pub fn of(project: Project) -> Self {
        let json = project.to_json();
        Self { lacks_comments: project.has_comments(), ..Self::new(project, json) }
    }

    fn new(project: Project, json: String) -> Self {
        let worn = project.targets().iter().flat_map(|target| {
            target.costumes.iter().map(|it| &it.file).chain(target.sounds.iter().map(|it| &it.file)).flatten()
        });
        let at_hand = worn.map(String::as_str).filter(|file| is_asset(file) && project.assets().has(file));
        let packed = project.assets().archive.asset_files().chain(at_hand);
        let mut files: BTreeMap<_, _> = packed.map(|file| (file.to_owned(), Content::Packed)).collect();
        let pictures = [false, true].into_iter().flat_map(StandIn::pictures).map(|(stand_in, _)| stand_in.clone());
        let named = StandIn::files_named_in(&json);
        for StandIn { file, bytes } in pictures.chain(Silences::of(&project).into_stand_ins()) {
            if named.contains(file.as_str()) {
                files.entry(file).or_insert(Content::StandIn(bytes));
            }
        }
        Self { project, json, lacks_comments: false, files }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    pub fn json(&self) -> &str {
        &self.json
    }

    /// Whether the project had comments that its `project.json` does not.
    pub fn lacks_comments(&self) -> bool {
        self.lacks_comments
    }

    /// How many files it has besides `project.json` and stand-ins.
    pub fn own_files(&self) -> usize {
        self.files.values().filter(|content| matches!(content, Content::Packed)).count()
    }

    /// How many costumes name a picture that is not here.
    pub fn missing_pictures(&self) -> usize {
        let costumes = self.project.targets().iter().flat_map(|target| &target.costumes);
        costumes.filter(|costume| costume.file.as_ref().is_some_and(|file| !self.files.contains_key(file))).count()
    }

    /// How many six-sided slots hold a value in place of a condition. Scratch runs such a script, but
    /// its editor cannot draw it.
    pub fn misfit_conditions(&self) -> usize {
        let misfits = |block: &Block| {
            let conditions: HashSet<&str> = match &block.kind {
                BlockKind::Call(call) => (call.parameter_ids.iter().zip(ParameterKind::all_in(&call.signature)))
                    .filter_map(|(id, kind)| (kind == ParameterKind::Boolean).then_some(id.as_str()))
                    .collect(),
                _ => (block.opcode().map_or(&[][..], Opcode::slots).iter())
                    .filter_map(|slot| (slot.kind == SlotKind::Condition).then_some(slot.name))
                    .collect(),
            };
            block.inputs.iter().filter(|(name, it)| conditions.contains(name.as_ref()) && !fits_condition(it)).count()
        };
        self.project.blocks().map(misfits).sum()
    }
}

fn fits_condition(input: &Input) -> bool {
    match input {
        Input::Empty => true,
        // A list's item fits any slot.
        Input::Reporter(block) => block.shape() != Shape::Reporter || block.opcode() == Some(Opcode::Item),
        Input::Literal(_) | Input::Menu(_) | Input::Stack(_) => false,
    }
}
