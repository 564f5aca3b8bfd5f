//! The stage and the sprites.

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
