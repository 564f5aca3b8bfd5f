//! The stage and the sprites.

use std::collections::BTreeMap;

use crate::{Block, CustomBlock, Script, Variable, wire};

view! {
    /// The stage or a sprite.
    Target of targets: wire::Target
}

impl<'a> Target<'a> {
    pub fn name(self) -> &'a str {
        &self.record().name
    }

    pub fn is_stage(self) -> bool {
        self.index == 0
    }

    /// Whether it was showing when the project was saved.
    pub fn is_visible(self) -> bool {
        self.record().visible
    }

    /// The names of its costumes, which for the stage are the backdrops.
    pub fn costumes(self) -> &'a [String] {
        &self.record().costumes
    }

    /// The names of its sounds.
    pub fn sounds(self) -> &'a [String] {
        &self.record().sounds
    }

    /// The place of its first costume with that name.
    pub fn costume_index(self, name: &str) -> Option<usize> {
        self.input.resources(self.index).costumes.get(name).copied()
    }

    /// The place of its first sound with that name.
    pub fn sound_index(self, name: &str) -> Option<usize> {
        self.input.resources(self.index).sounds.get(name).copied()
    }

    /// Its own variables and lists. The stage's are for all sprites.
    pub fn variables(self) -> impl ExactSizeIterator<Item = Variable<'a>> + Clone {
        self.record().variables.iter().map(move |&index| Variable::new(self.input, index))
    }

    /// In the order in which Scratch starts them.
    pub fn scripts(self) -> impl ExactSizeIterator<Item = Script<'a>> + Clone {
        self.record().scripts.iter().map(move |&index| Script::new(self.input, index))
    }

    pub fn custom_blocks(self) -> impl Iterator<Item = CustomBlock<'a>> + Clone {
        self.scripts().filter_map(Script::custom_block)
    }

    /// Every block in its scripts.
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        self.scripts().flat_map(Script::walk)
    }
}

/// The places of a target's costumes and sounds, by name.
#[derive(Clone, Debug)]
pub(crate) struct Resources {
    costumes: BTreeMap<String, usize>,
    sounds: BTreeMap<String, usize>,
}

impl Resources {
    pub(crate) fn new(target: &wire::Target) -> Self {
        let places = |names: &[String]| {
            // `collect` would put a sorting routine into every plugin.
            let mut places = BTreeMap::new();
            places.extend(names.iter().enumerate().rev().map(|(at, name)| (name.clone(), at)));
            places
        };
        Self { costumes: places(&target.costumes), sounds: places(&target.sounds) }
    }
}
