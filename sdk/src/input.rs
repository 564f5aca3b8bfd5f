//! Everything that a plugin sees.

use serde::{Deserialize, Serialize};

use crate::target::Resources;
use crate::wire::Document;
use crate::{Block, CustomBlock, Exercise, Message, Script, Target, Test, Variable, Verdict, Walk, decode};

/// The exercise, the learner's program, and what happened when it was tested.
#[derive(Clone, Debug)]
pub struct Input {
    document: Document,
    places: Vec<Place>,
    resources: Vec<Resources>,
}

/// Who will read the comments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Purpose {
    /// Someone who asked for every finding.
    Lint,
    /// A learner, who is shown only the first few. Leave out what can't matter, such as faults in loose blocks.
    #[default]
    #[serde(other)]
    Feedback,
}

/// Where a block sits in the tree.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Place {
    pub(crate) script: usize,
    /// The block that holds it, and which of that one's slots.
    pub(crate) holder: Option<(usize, usize)>,
    /// From the top of its stack.
    pub(crate) position: usize,
    /// One past the last block that it holds.
    pub(crate) end: usize,
}

impl Input {
    /// Reads an input saved by `greenflag plugin run --save-input`, for a unit test.
    pub fn from_json(json: &str) -> Result<Self, serde_json::Error> {
        let document = decode::document(json.trim_start_matches('\u{feff}'))?;
        if document.targets.is_empty() {
            return Err(serde::de::Error::custom("this is no saved input: it has no `targets`"));
        }
        Ok(Self::new(document))
    }

    /// For hosts. Every index in the document must be in range.
    pub fn new(document: Document) -> Self {
        let mut places = vec![Place::default(); document.blocks.len()];
        for (script, record) in document.scripts.iter().enumerate() {
            for (position, &block) in record.blocks.iter().enumerate() {
                places[block] = Place { script, holder: None, position, end: 0 };
            }
        }
        for (holder, record) in document.blocks.iter().enumerate() {
            let script = places[holder].script;
            for (slot, content) in record.slots.iter().enumerate() {
                for (position, &block) in content.blocks.iter().enumerate() {
                    places[block] = Place { script, holder: Some((holder, slot)), position, end: 0 };
                }
            }
        }
        for (block, record) in document.blocks.iter().enumerate().rev() {
            let last_held = record.slots.iter().rev().find_map(|slot| slot.blocks.last());
            places[block].end = last_held.map_or(block + 1, |&last| places[last].end);
        }
        let resources = document.targets.iter().map(Resources::new).collect();
        Self { document, places, resources }
    }

    /// For hosts: the records behind the views.
    pub fn document(&self) -> &Document {
        &self.document
    }

    /// For hosts and tests, which give each plugin its own settings.
    pub fn exercise_mut(&mut self) -> &mut Exercise {
        &mut self.document.exercise
    }

    pub(crate) fn place(&self, block: usize) -> Place {
        self.places[block]
    }

    pub(crate) fn resources(&self, target: usize) -> &Resources {
        &self.resources[target]
    }

    pub fn purpose(&self) -> Purpose {
        self.document.purpose
    }

    pub fn exercise(&self) -> &Exercise {
        &self.document.exercise
    }

    /// The stage, then the sprites.
    pub fn targets(&self) -> impl ExactSizeIterator<Item = Target<'_>> + Clone {
        (0..self.document.targets.len()).map(|index| Target::new(self, index))
    }

    pub fn stage(&self) -> Target<'_> {
        Target::new(self, 0)
    }

    pub fn sprites(&self) -> impl ExactSizeIterator<Item = Target<'_>> + Clone {
        self.targets().skip(1)
    }

    /// The scripts of all targets, definitions and loose stacks included.
    pub fn scripts(&self) -> impl ExactSizeIterator<Item = Script<'_>> + Clone {
        (0..self.document.scripts.len()).map(|index| Script::new(self, index))
    }

    pub fn custom_blocks(&self) -> impl ExactSizeIterator<Item = CustomBlock<'_>> + Clone {
        (0..self.document.custom_blocks.len()).map(|index| CustomBlock::new(self, index))
    }

    /// The variables and lists of all targets.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = Variable<'_>> + Clone {
        (0..self.document.variables.len()).map(|index| Variable::new(self, index))
    }

    /// The messages that blocks name.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = Message<'_>> + Clone {
        (0..self.document.messages.len()).map(|index| Message::new(self, index))
    }

    /// Every block of the project.
    pub fn blocks(&self) -> Walk<'_> {
        Walk::new(self, 0..self.document.blocks.len())
    }

    /// The block with that [`Block::index`], such as one that a [`Test`] names.
    pub fn block(&self, index: usize) -> Option<Block<'_>> {
        (index < self.document.blocks.len()).then(|| Block::new(self, index))
    }

    /// Whether the learner's file has a comment in it.
    pub fn has_comments(&self) -> bool {
        self.document.has_comments
    }

    /// In the order of the specification. Empty if none were run, as under `lint`.
    pub fn tests(&self) -> &[Test] {
        &self.document.tests
    }

    /// Whether tests were run, and all passed.
    pub fn all_tests_pass(&self) -> bool {
        !self.tests().is_empty() && !self.some_test_fails()
    }

    pub fn some_test_fails(&self) -> bool {
        self.tests().iter().any(|test| test.verdict != Verdict::Pass)
    }
}
