//! Blocks with gaps, to be found in a project, as `docs/block-patterns.md` describes them.

mod error;
mod face;
mod search;

pub use self::error::PatternError;
use self::face::Face;
use self::search::Scripts;
use crate::{Block, BlockKind, Limits, Script, Shape, Target, text};

/// A search takes at most the time of one pass over the project for each of these.
const MAX_BLOCKS: usize = 100;
/// A search holds a few numbers for each of the project's blocks at each of these levels.
const MAX_NESTING: usize = 12;
const MAX_BYTES: usize = 8 << 10;

/// Scripts written in scratchblocks, with `...` for what does not matter.
///
/// ```
/// use greenflag_project::{Pattern, Project};
///
/// let project = Project::from_text("when green flag clicked\nforever\nmove (10) steps\nnext costume\nend").unwrap();
/// let pattern = Pattern::parse("forever\nmove (...) steps\n...\nend").unwrap();
/// assert!(pattern.is_in(&project.sprites()[0]));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    text: String,
    wanted: Vec<Wanted>,
}

/// One of a pattern's scripts.
#[derive(Clone, Debug, PartialEq)]
enum Wanted {
    Reporter(Face),
    Stack(Sequence),
}

/// What a mouth or a script must hold: rows of blocks that follow one another, with a gap between each two rows.
#[derive(Clone, Debug, PartialEq)]
struct Sequence {
    starts_with_gap: bool,
    /// None is empty.
    rows: Vec<Vec<Step>>,
    ends_with_gap: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Step {
    face: Face,
    mouths: Vec<Sequence>,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, PatternError> {
        let limits =
            Limits { unpacked_bytes: MAX_BYTES, blocks: MAX_BLOCKS, nesting: MAX_NESTING, ..Limits::default() };
        let wanted: Vec<_> = text::read_pattern(text, &limits)?.iter().filter_map(Wanted::of).collect();
        if wanted.is_empty() { Err(PatternError::NoBlocks) } else { Ok(Self { text: text.to_owned(), wanted }) }
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The names and texts in it, in small letters. A custom block has one for each of its words.
    pub fn names(&self) -> Vec<&str> {
        let (mut names, mut sequences) = (Vec::new(), Vec::new());
        for wanted in &self.wanted {
            match wanted {
                Wanted::Reporter(face) => face.add_names(&mut names),
                Wanted::Stack(sequence) => sequences.push(sequence),
            }
        }
        while let Some(sequence) = sequences.pop() {
            for step in sequence.rows.iter().flatten() {
                step.face.add_names(&mut names);
                sequences.extend(&step.mouths);
            }
        }
        names
    }

    /// Whether each of the pattern's scripts is somewhere under one of the target's hats.
    pub fn is_in(&self, target: &Target) -> bool {
        let scripts = Scripts::of(target);
        self.wanted.iter().all(|wanted| match wanted {
            Wanted::Reporter(face) => scripts.have_reporter(face),
            Wanted::Stack(sequence) => scripts.have_stack(sequence),
        })
    }
}

impl Wanted {
    /// `None` for a script of gaps alone, such as the `...` below a cap.
    fn of(script: &Script) -> Option<Self> {
        if let [only] = &script.blocks[..]
            && matches!(only.shape(), Shape::Reporter | Shape::Boolean)
        {
            return Some(Self::Reporter(Face::of(only).0));
        }
        // A hat needs no rule of its own, since hats are only found at the top.
        let sequence = Sequence { starts_with_gap: true, ends_with_gap: true, ..Sequence::of(&script.blocks) };
        (!sequence.rows.is_empty()).then_some(Self::Stack(sequence))
    }
}

impl Sequence {
    fn of(blocks: &[Block]) -> Self {
        let is_gap = |block: &Block| block.kind == BlockKind::Missing;
        let step = |block: &Block| {
            let (face, mouths) = Face::of(block);
            Step { face, mouths: mouths.into_iter().map(Self::of).collect() }
        };
        let rows = blocks.split(is_gap).filter(|row| !row.is_empty());
        Self {
            starts_with_gap: blocks.first().is_some_and(is_gap),
            rows: rows.map(|row| row.iter().map(step).collect()).collect(),
            ends_with_gap: blocks.last().is_some_and(is_gap),
        }
    }
}
