//! [`Project`], [`Script`] and [`Block`] to text.

mod directives;
mod marks;
mod printer;
mod rename;
mod simplify;

use std::collections::BTreeSet;
use std::fmt;

use self::marks::Scope;
use self::printer::{Bounds, Printer};
pub(crate) use self::rename::for_each_block;
use crate::{Block, Project, Script, Target};

/// Something that a project has and its text does not.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Loss {
    Pictures(usize),
    Sounds(usize),
    Comments,
    /// Sliders, large readouts, and monitors of anything but a variable or list.
    Monitors,
    /// Text tells things apart by name alone, so one of two namesakes gets a number.
    Renamed {
        from: String,
        to: String,
    },
    /// The shape and menus of a block that is not in the table.
    ForeignBlock(String),
    /// Blocks that the editor cannot show or join, in this target.
    DamagedBlocks(String),
    /// Slots with no value at all, in this target. Scratch tells those from empty ones, and text cannot.
    AbsentValues(String),
    /// A variable, list or message that a block names and the project lacks. In text it is there from the start.
    Undeclared(String),
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pictures(1) => f.write_str("1 picture (its name is kept)"),
            Self::Pictures(count) => write!(f, "{count} pictures (their names are kept)"),
            Self::Sounds(1) => f.write_str("1 sound (its name and length are kept)"),
            Self::Sounds(count) => write!(f, "{count} sounds (their names and lengths are kept)"),
            Self::Comments => f.write_str("comments"),
            Self::Monitors => f.write_str("sliders, large readouts, and monitors of anything but variables and lists"),
            Self::AbsentValues(target) => write!(f, "slots with no value at all in {target:?}: they are now empty"),
            Self::Undeclared(name) => write!(f, "that blocks name {name:?} though the project lacks it: it now exists"),
            Self::Renamed { from, to } => write!(f, "the name {from:?}, which is used twice: one is now {to:?}"),
            Self::ForeignBlock(opcode) => write!(f, "the wording and menus of the unknown block {opcode:?}"),
            Self::DamagedBlocks(target) => write!(f, "hidden or damaged blocks in {target:?}"),
        }
    }
}

impl Project {
    /// The whole project as scratchblocks text that reads back as the same program.
    pub fn to_text(&self) -> String {
        self.to_text_with_losses().0
    }

    /// [`Self::to_text`], and what it leaves behind.
    pub fn to_text_with_losses(&self) -> (String, Vec<Loss>) {
        let mut losses = BTreeSet::new();
        let pictures = self.targets().iter().flat_map(|target| &target.costumes).filter(|it| it.file.is_some()).count();
        let sounds = self.targets().iter().map(|target| target.sounds.len()).sum();
        losses.extend((pictures > 0).then_some(Loss::Pictures(pictures)));
        losses.extend((sounds > 0).then_some(Loss::Sounds(sounds)));
        losses.extend(self.has_comments().then_some(Loss::Comments));
        losses.extend(self.has_special_monitors.then_some(Loss::Monitors));

        let mut targets = self.targets().to_vec();
        spell_out(&mut targets, &mut losses);
        (print_targets(&targets), losses.into_iter().collect())
    }
}

/// Gives blocks and names the form that they have in text, as [`print_targets`] needs.
pub(crate) fn spell_out(targets: &mut [Target], losses: &mut BTreeSet<Loss>) {
    for target in targets.iter_mut() {
        simplify::simplify(target, losses);
    }
    rename::make_names_unique(targets, losses);
}

pub(crate) fn print_targets(targets: &[Target]) -> String {
    let mut sections = Vec::new();
    let globals = marks::variable_and_list_names(&targets[0]);
    for (index, (target, layer)) in targets.iter().zip(directives::layers(targets)).enumerate() {
        let directives = directives::print(target, index == 0, layer);
        let is_bare_stage = index == 0 && directives.lines().count() == 1 && target.scripts.is_empty();
        if !is_bare_stage || targets.len() == 1 {
            sections.push(directives);
        }
        let scope = Scope::new(target, &globals);
        let print = |script: &Script| Printer::new(Some(&scope), Bounds::NONE).script(&script.blocks) + "\n";
        sections.extend(target.scripts.iter().map(print));
    }
    sections.join("\n")
}

impl Script {
    /// As scratchblocks text, without a final line break.
    pub fn to_text(&self) -> String {
        Printer::new(None, Bounds::NONE).script(&self.blocks)
    }

    /// Like [`Block::excerpt`], for the whole script.
    pub fn excerpt(&self, lines: usize, width: usize) -> String {
        Printer::new(None, Bounds { lines, width }).script(&self.blocks)
    }
}

impl Block {
    /// As scratchblocks text with all that it holds, without a final line break.
    pub fn to_text(&self) -> String {
        self.excerpt(usize::MAX, usize::MAX)
    }

    /// Its own line, without the blocks in its mouths, in at most `width` characters. To fit, long texts
    /// are cut and the innermost reporters become `(...)`.
    pub fn to_line(&self, width: usize) -> String {
        Printer::new(None, Bounds { lines: 1, width }).line_of(self)
    }

    /// With what it holds, for a message. After `lines` blocks the rest becomes `...`, with an `end` for each
    /// open C-block. Each line is like [`Self::to_line`], after its indentation.
    pub fn excerpt(&self, lines: usize, width: usize) -> String {
        Self::excerpt_of_stack(std::slice::from_ref(self), lines, width)
    }

    /// Like [`Self::excerpt`], for blocks that follow one another.
    pub fn excerpt_of_stack(blocks: &[Self], lines: usize, width: usize) -> String {
        Printer::new(None, Bounds { lines, width }).script(blocks)
    }
}
