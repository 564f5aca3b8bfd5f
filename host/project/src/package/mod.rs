//! A project as files, for changing its format. `project.json` passes through untouched, so nothing
//! that the model leaves out is lost.

mod shrink;

use std::collections::{BTreeMap, HashSet};
use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

pub use self::shrink::Shrinking;
use crate::archive::PROJECT_JSON;
use crate::load::decode;
use crate::stand_ins::StandIn;
use crate::table::SlotKind;
use crate::{Block, BlockKind, Format, Input, Limits, LoadError, Opcode, ParameterKind, Project, Shape, Sound};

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
    /// In the project's [`crate::Assets`], where it takes this many bytes.
    Packed(usize),
    StandIn(Vec<u8>),
}

impl Package {
    /// Takes a project in any [`Format`], and refuses what [`Project::load`] refuses.
    pub fn open(bytes: Vec<u8>, limits: &Limits) -> Result<Self, LoadError> {
        let format = Format::of(&bytes);
        let bare_json = (format == Format::Json).then(|| decode(&bytes).into_owned());
        let project = Project::load(bytes, limits)?;
        let json = match format {
            Format::Sb3 => Some(decode(&project.assets().project_json()?).into_owned()),
            Format::Json | Format::Text => bare_json,
        };
        Ok(match json {
            Some(json) => Self::new(project, json),
            None => Self::of(project),
        })
    }

    /// Saves a project that has no `project.json` of its own.
    pub fn of(project: Project) -> Self {
        let json = project.to_json();
        Self { lacks_comments: project.has_comments(), ..Self::new(project, json) }
    }

    fn new(project: Project, json: String) -> Self {
        let packed = project.assets().packed_files().into_iter();
        let mut files: BTreeMap<_, _> = packed.map(|(file, bytes)| (file, Content::Packed(bytes))).collect();
        let pictures = [false, true].map(|is_backdrop| StandIn::picture(is_backdrop).0.clone());
        let sounds = project.targets().iter().flat_map(|target| &target.sounds);
        let sounds = sounds.filter(|sound| sound.rate == f64::from(Sound::SILENCE_RATE)).map(StandIn::silence);
        for StandIn { file, bytes } in pictures.into_iter().chain(sounds) {
            if !files.contains_key(&file) && json.contains(&file) {
                files.insert(file, Content::StandIn(bytes));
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
        self.files.values().filter(|content| matches!(content, Content::Packed(_))).count()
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

    /// The same package always gives the same bytes.
    pub fn to_sb3(&self) -> Result<Vec<u8>, LoadError> {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default());
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let add = |zip: &mut ZipWriter<_>, file: &str, bytes: &[u8]| {
            zip.start_file(file, options)?;
            zip.write_all(bytes).map_err(zip::result::ZipError::Io)
        };
        add(&mut zip, PROJECT_JSON, self.json.as_bytes())?;
        for (file, content) in &self.files {
            match content {
                Content::Packed(_) => self.project.assets().copy_packed(file, &mut zip)?,
                Content::StandIn(bytes) => add(&mut zip, file, bytes)?,
            }
        }
        Ok(zip.finish()?.into_inner())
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
