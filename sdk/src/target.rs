//! The stage and the sprites.

use std::collections::BTreeSet;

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

    /// Takes logarithmic time, unlike a search of [`Target::costumes`].
    pub fn has_costume(self, name: &str) -> bool {
        self.input.resources(self.index).costumes.contains(name)
    }

    /// Takes logarithmic time, unlike a search of [`Target::sounds`].
    pub fn has_sound(self, name: &str) -> bool {
        self.input.resources(self.index).sounds.contains(name)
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

/// The names of a target's costumes and sounds.
#[derive(Clone, Debug)]
pub(crate) struct Resources {
    costumes: BTreeSet<String>,
    sounds: BTreeSet<String>,
}

impl Resources {
    pub(crate) fn new(target: &wire::Target) -> Self {
        let set = |names: &[String]| {
            // `collect` would put a sorting routine into every plugin.
            let mut set = BTreeSet::new();
            set.extend(names.iter().cloned());
            set
        };
        Self { costumes: set(&target.costumes), sounds: set(&target.sounds) }
    }
}
