//! An exercise's own pictures and sounds, which it lends to projects that lack them.

mod picture_size;
mod sound_length;

use std::collections::HashMap;
use std::sync::Arc;

use self::picture_size::Layout;
use crate::assets::{LentFiles, file_name};
use crate::load::{Source, read_text};
use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME};
use crate::text::folded;
use crate::{Costume, Limits, LoadError, Project, Sound, Target, json};

const PICTURE_ENDINGS: [&str; 4] = ["svg", "png", "jpg", "jpeg"];
const SOUND_ENDINGS: [&str; 2] = ["wav", "mp3"];

/// An exercise's pictures and sounds. Every project that is [dressed](Project::dressed_in) in them shares their bytes.
#[derive(Clone, Debug, Default)]
pub struct Materials {
    files: LentFiles,
    /// What the files offer under their own names.
    loose: Wardrobe,
    /// What the starter's sprites offer, by the sprite's name. The stage has none.
    by_sprite: HashMap<Option<String>, Wardrobe>,
    /// What all of the starter's sprites offer. Of several with one name, the first.
    of_any_sprite: Wardrobe,
}

/// Costumes and sounds by their [`folded`] names.
#[derive(Clone, Debug, Default)]
struct Wardrobe {
    costumes: HashMap<String, Costume>,
    sounds: HashMap<String, Sound>,
    /// The costume that a sprite of the starter was saved in.
    worn: Option<Costume>,
}

impl Materials {
    /// Whether a file of this name is a picture or a sound, by its ending.
    pub fn takes(file: &str) -> bool {
        split(file).is_some()
    }

    /// Takes files by their names, such as `apple.svg`, and passes over those that it does not [take](Self::takes). Of
    /// two pictures or sounds with one name, the first has that name.
    pub fn new(named_files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Self {
        let (mut loose, mut files) = (Wardrobe::default(), Vec::new());
        for (name, bytes) in named_files {
            let Some((name, ending)) = split(&name) else { continue };
            let file = file_name(&bytes, if ending == "jpeg" { "jpg" } else { &ending });
            if SOUND_ENDINGS.contains(&ending.as_str()) {
                if let Some(length) = sound_length::of(&bytes) {
                    let (samples, rate) = (length.samples as f64, length.rate.into());
                    loose.add_sound(&Sound { name: name.to_owned(), file: Some(file.clone()), samples, rate });
                }
            } else {
                let (name, Layout { centre, resolution }) = picture_size::layout(name, &bytes);
                loose.add_costume(&Costume { name: name.to_owned(), file: Some(file.clone()), centre, resolution });
            }
            files.push((file, bytes));
        }
        Self { files: LentFiles::new(files), loose, ..Self::default() }
    }

    /// Loads the exercise's starter project, dressed in these materials, and adds its pictures and sounds to them.
    pub fn load_starter(&mut self, bytes: Vec<u8>, limits: &Limits) -> Result<Project, LoadError> {
        // Unlike `Project::load`, this keeps the sounds' files, since a converted project needs them.
        let starter = match Source::of(bytes, limits)? {
            Source::Json { json, archive } => json::read(json, archive, limits)?,
            Source::Text(bytes) => read_text(&bytes, limits)?,
        };
        let starter = starter.dressed_in(self);
        self.files.starter = Arc::clone(&starter.assets().archive);
        let is_here = |file: &Option<String>| file.as_ref().is_some_and(|file| starter.assets().has(file));
        for (index, target) in starter.targets().iter().enumerate() {
            let own = self.by_sprite.entry(sprite_key(index, target)).or_default();
            own.worn = Some(&target.costumes[target.costume]).filter(|it| is_here(&it.file)).cloned();
            for wardrobe in [own, &mut self.of_any_sprite] {
                target.costumes.iter().filter(|it| is_here(&it.file)).for_each(|it| wardrobe.add_costume(it));
                target.sounds.iter().filter(|it| is_here(&it.file)).for_each(|it| wardrobe.add_sound(it));
            }
        }
        Ok(starter)
    }

    fn dress(&self, index: usize, target: &mut Target) {
        let nothing = Wardrobe::default();
        let own = self.by_sprite.get(&sprite_key(index, target)).unwrap_or(&nothing);
        let wardrobes = [own, &self.loose, &self.of_any_sprite];
        let picture = |name: &str| {
            let name = folded(name);
            wardrobes.iter().find_map(|wardrobe| wardrobe.costumes.get(&name))
        };
        let lists_none = lists_no_costume(target);
        for costume in target.costumes.iter_mut().filter(|costume| costume.file.is_none()) {
            let lent = if lists_none {
                let namesake =
                    if index == 0 { picture("backdrop").or_else(|| picture("stage")) } else { picture(&target.name) };
                // Another sprite's `costume1` has nothing to do with this one.
                let by_name = [own, &self.loose].into_iter().find_map(|wardrobe| wardrobe.costumes.get(&costume.name));
                namesake.or(by_name).or(own.worn.as_ref())
            } else {
                picture(&costume.name)
            };
            if let Some(Costume { file, centre, resolution, .. }) = lent {
                (costume.file, costume.centre, costume.resolution) = (file.clone(), *centre, *resolution);
            }
        }
        for sound in target.sounds.iter_mut().filter(|sound| sound.file.is_none()) {
            let name = folded(&sound.name);
            if let Some(Sound { file, samples, rate, .. }) = wardrobes.iter().find_map(|it| it.sounds.get(&name)) {
                (sound.file, sound.samples, sound.rate) = (file.clone(), *samples, *rate);
            }
        }
    }

    pub(crate) fn files(&self) -> &LentFiles {
        &self.files
    }
}

impl Project {
    /// Gives each costume and sound that names no file the exercise's one of that name, and lets the project read those
    /// of the exercise's files that it names and lacks. Its own files always win.
    pub fn dressed_in(mut self, materials: &Materials) -> Self {
        self.assets.lent = materials.files.clone();
        for (index, target) in self.targets.iter_mut().enumerate() {
            materials.dress(index, target);
        }
        self
    }
}

impl Wardrobe {
    fn add_costume(&mut self, costume: &Costume) {
        self.costumes.entry(folded(&costume.name)).or_insert_with(|| costume.clone());
    }

    fn add_sound(&mut self, sound: &Sound) {
        self.sounds.entry(folded(&sound.name)).or_insert_with(|| sound.clone());
    }
}

/// Whether it has just the one costume that text without a `//Costume:` line gives it.
pub(crate) fn lists_no_costume(target: &Target) -> bool {
    matches!(&target.costumes[..], [only] if [FIRST_COSTUME, FIRST_BACKDROP].contains(&only.name.as_str()))
}

fn sprite_key(index: usize, target: &Target) -> Option<String> {
    (index > 0).then(|| folded(&target.name))
}

/// The name of a picture or sound, and its ending in small letters. Hidden files are those that an operating system adds.
fn split(file: &str) -> Option<(&str, String)> {
    let (name, ending) = file.rsplit_once('.').filter(|_| !file.starts_with('.'))?;
    let ending = ending.to_ascii_lowercase();
    PICTURE_ENDINGS.iter().chain(&SOUND_ENDINGS).any(|known| *known == ending).then_some((name, ending))
}
