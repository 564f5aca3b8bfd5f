//! Fills the SDK's input from a project and its tests.

mod excerpts;

mod test_runs;

use std::collections::HashSet;

use greenflag_project::{Block, BlockId, Project};
use greenflag_sdk::wire::Document;
use greenflag_sdk::{Exercise, Input, Purpose, Test};

use self::excerpts::Excerpts;

/// A project as plugins see it, and the way back from there to its blocks.
#[derive(Clone, Debug)]
pub struct Subject<'p> {
    pub(crate) input: Input,
    /// For each of the input's blocks: that block of the project, and those below it.
    sources: Vec<&'p [Block]>,
    excerpts: Excerpts,
}

impl<'p> Subject<'p> {
    /// With no exercise and no tests.
    pub fn new(project: &'p Project, purpose: Purpose) -> Self {
        InputBuilder::new(project, purpose).finish()
    }

    pub fn input(&self) -> &Input {
        &self.input
    }

    /// The project's own `count` blocks from the input's `block` downwards.
    pub(crate) fn blocks(&self, block: usize, count: usize) -> &'p [Block] {
        &self.sources[block][..count]
    }

    /// The start of those, as scratchblocks text.
    pub(crate) fn excerpt(&self, block: usize, count: usize) -> String {
        self.excerpts.of(self.blocks(block, count))
    }
}

/// Makes a [`Subject`], in time that is linear in the project.
///
/// Plugins see what the editor shows, in reading order. That leaves out what only damaged files hold, so their
/// blocks are numbered differently from the project's.
#[derive(Debug)]
pub struct InputBuilder<'p> {
    document: Document,
    sources: Vec<&'p [Block]>,
    /// By [`BlockId::index`].
    indices: Vec<Option<usize>>,
}

impl<'p> InputBuilder<'p> {
    pub fn new(project: &'p Project, purpose: Purpose) -> Self {
        let (mut document, sources) = greenflag_project::flatten(project);
        document.purpose = purpose;
        document.has_comments = project.has_comments();
        let mut indices = vec![None; project.block_ids()];
        for (index, source) in sources.iter().enumerate() {
            indices[source[0].id.index()] = Some(index);
        }
        Self { document, sources, indices }
    }

    /// The number by which plugins know a block, and by which a [`Test`] must name it.
    pub fn index_of(&self, block: BlockId) -> Option<usize> {
        *self.indices.get(block.index())?
    }

    pub fn set_exercise(&mut self, exercise: Exercise) {
        self.document.exercise = exercise;
    }

    /// Marks the variables and lists that the tests set or look at.
    pub fn set_names_used_by_tests(&mut self, variables: &HashSet<&str>, lists: &HashSet<&str>) {
        for variable in &mut self.document.variables {
            let names = if variable.is_list { lists } else { variables };
            variable.used_by_tests = names.contains(variable.name.as_str());
        }
    }

    pub fn add_test(&mut self, test: Test) {
        self.document.tests.push(test);
    }

    /// How often each block ran in all tests together, by [`BlockId::index`]. Only for complete counts.
    pub fn set_times_run(&mut self, runs: &[u64]) {
        let count = |source: &&[Block]| runs.get(source[0].id.index()).copied().unwrap_or_default();
        self.document.times_run = self.sources.iter().map(count).collect();
    }

    pub fn finish(self) -> Subject<'p> {
        Subject { input: Input::new(self.document), sources: self.sources, excerpts: Excerpts::default() }
    }
}
