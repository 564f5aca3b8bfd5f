//! The model of a whole project.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Assets, Block, BlockId, DecodeGuard, Definition, Input, Opcode, Scalar, Shape, Walk, size_limits};

/// A Scratch 3 project. The stage is always there, and always first.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) targets: Vec<Target>,
    pub(crate) assets: Assets,
    block_ids: usize,
    /// For a project that was read from text, the line of each block.
    pub(crate) lines: Arc<[u32]>,
    pub(crate) empty_lines: Arc<[u32]>,
    pub(crate) has_comments: bool,
    /// Whether its stage shows a monitor that [`Variable::shown`] and [`List::shown`] don't describe.
    pub(crate) has_special_monitors: bool,
}

impl Project {
    /// Puts a project together, and numbers its blocks.
    pub fn new(stage: Target, sprites: Vec<Target>, assets: Assets) -> Self {
        let mut targets = sprites;
        targets.insert(0, stage);
        let mut next = 0;
        for script in targets.iter_mut().flat_map(|target| &mut target.scripts) {
            for block in &mut script.blocks {
                block.number(&mut next);
            }
        }
        Self {
            targets,
            assets,
            block_ids: next as usize,
            lines: Arc::default(),
            empty_lines: Arc::default(),
            has_comments: false,
            has_special_monitors: false,
        }
    }

    /// A copy in which `change` has changed the targets' scripts. Its blocks are numbered afresh, so it comes with the id
    /// that each of them had before.
    pub fn changed(&self, change: impl FnOnce(&mut [Target])) -> (Self, Vec<BlockId>) {
        let mut targets = self.targets.clone();
        change(&mut targets);
        let ids =
            targets.iter().flat_map(|target| &target.scripts).flat_map(Script::walk).map(|block| block.id).collect();
        let stage = targets.remove(0);
        (Self::new(stage, targets, self.assets.clone()), ids)
    }

    /// The size of all its names and texts, in blocks and saved.
    pub fn text_bytes(&self) -> usize {
        let of_value = |value: &Scalar| if let Scalar::Text(text) = value { text.len() } else { 0 };
        let of_target = |target: &Target| {
            let saved = target.variables.iter().map(|it| &it.value).chain(target.lists.iter().flat_map(|it| &it.items));
            saved.map(of_value).chain(size_limits::names(target).map(str::len)).sum::<usize>()
        };
        let of_block = |block: &Block| {
            let inputs = block.inputs.iter().map(|(_, input)| match input {
                Input::Literal(value) => of_value(value),
                Input::Menu(field) => field.value.len(),
                Input::Empty | Input::Reporter(_) | Input::Stack(_) => 0,
            });
            inputs.chain(block.fields.iter().map(|(_, field)| field.value.len())).sum::<usize>()
        };
        self.targets.iter().map(of_target).chain(self.blocks().map(of_block)).sum()
    }

    /// The line that the block is on, from 1, if the project was read from text.
    pub fn line_of(&self, block: BlockId) -> Option<usize> {
        self.lines.get(block.index()).map(|line| *line as usize)
    }

    /// The nearest empty line above the block, if the project was read from text.
    pub fn empty_line_above(&self, block: BlockId) -> Option<usize> {
        let own = self.lines.get(block.index())?;
        self.empty_lines.iter().rfind(|line| *line < own).map(|line| *line as usize)
    }

    /// The stage, then the sprites in file order.
    pub fn targets(&self) -> &[Target] {
        &self.targets
    }

    pub fn stage(&self) -> &Target {
        &self.targets[0]
    }

    pub fn sprites(&self) -> &[Target] {
        &self.targets[1..]
    }

    /// Whether its file has a comment. Their texts are not kept.
    pub fn has_comments(&self) -> bool {
        self.has_comments
    }

    pub fn assets(&self) -> &Assets {
        &self.assets
    }

    /// Every run of the project then decodes its pictures through that guard.
    pub fn guarded_by(mut self, guard: Arc<dyn DecodeGuard>) -> Self {
        self.assets.guard = Some(guard);
        self
    }

    /// Every block, in the order of their ids.
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.targets.iter().flat_map(|target| &target.scripts).flat_map(Script::walk)
    }

    /// How many [`BlockId`]s are in use: they run from 0 to one less than this.
    pub fn block_ids(&self) -> usize {
        self.block_ids
    }

    /// The block with that id, and where it is.
    pub fn find(&self, id: BlockId) -> Option<(&Target, &Script, &Block)> {
        let (target, script) = self.targets.iter().rev().find_map(|target| {
            let mut scripts = target.scripts.iter().rev();
            Some((target, scripts.find(|s| s.blocks.first().is_some_and(|top| top.id <= id))?))
        })?;
        Some((target, script, script.walk().find(|block| block.id == id)?))
    }

    /// How often each opcode is used. Menus, literals, and variable and list reporters don't count.
    pub fn opcode_counts(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for block in self.blocks() {
            let reads_data = matches!(block.opcode(), Some(Opcode::Variable | Opcode::ListContents));
            if let Some(name) = block.opcode_name().filter(|_| !reads_data) {
                *counts.entry(name).or_default() += 1;
            }
        }
        counts
    }
}

/// The stage or a sprite.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub variables: Vec<Variable>,
    pub lists: Vec<List>,
    /// Only the stage's messages can be sent.
    pub messages: Vec<Message>,
    /// In the order in which Scratch starts them.
    pub scripts: Vec<Script>,
    /// Never empty.
    pub costumes: Vec<Costume>,
    /// An index into `costumes`.
    pub costume: usize,
    pub sounds: Vec<Sound>,
    pub volume: f64,
    /// Beats a minute. Only the stage's is used.
    pub tempo: f64,
    /// The stage keeps the default.
    pub placement: Placement,
}

impl Target {
    /// A target as the editor makes it, with a placeholder costume and no blocks.
    pub fn new(name: &str, costume: &str) -> Self {
        Self {
            name: name.to_owned(),
            variables: Vec::new(),
            lists: Vec::new(),
            messages: Vec::new(),
            scripts: Vec::new(),
            costumes: vec![Costume::placeholder(costume)],
            costume: 0,
            sounds: Vec::new(),
            volume: 100.0,
            tempo: 60.0,
            placement: Placement::default(),
        }
    }
}

/// Where and how a sprite was saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub x: f64,
    pub y: f64,
    pub direction: f64,
    pub size: f64,
    pub visible: bool,
    pub draggable: bool,
    pub rotation_style: RotationStyle,
    /// Higher is further to the front. Sprites on one layer keep their file order.
    pub layer: i64,
}

impl Default for Placement {
    fn default() -> Self {
        Self {
            x: 0.0,
            y: 0.0,
            direction: 90.0,
            size: 100.0,
            visible: true,
            draggable: false,
            rotation_style: RotationStyle::AllAround,
            layer: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RotationStyle {
    AllAround,
    LeftRight,
    DontRotate,
}

impl RotationStyle {
    pub fn name(self) -> &'static str {
        match self {
            Self::AllAround => "all around",
            Self::LeftRight => "left-right",
            Self::DontRotate => "don't rotate",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::AllAround, Self::LeftRight, Self::DontRotate].into_iter().find(|style| style.name() == name)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub id: String,
    pub name: String,
    pub value: Scalar,
    /// Whether its monitor is on the stage.
    pub shown: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub id: String,
    pub name: String,
    pub items: Vec<Scalar>,
    /// Whether its monitor is on the stage.
    pub shown: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Costume {
    pub name: String,
    /// Its name in [`Assets`]; `None` asks for the default picture.
    pub file: Option<String>,
    /// The point that it turns about, in the picture's own pixels; `None` is the middle.
    pub centre: Option<[f64; 2]>,
    /// A bitmap's pixels per stage unit: 1 or 2.
    pub resolution: f64,
}

impl Costume {
    pub fn placeholder(name: &str) -> Self {
        Self { name: name.to_owned(), file: None, centre: None, resolution: 1.0 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub name: String,
    /// Its name in [`Assets`]; `None` is silence.
    pub file: Option<String>,
    pub samples: f64,
    /// Samples a second.
    pub rate: f64,
}

impl Sound {
    /// The longest that a text project can make a sound: a day.
    pub(crate) const MAX_SECONDS: f64 = 86_400.0;
    /// The rate of made-up sounds: low, and a whole number of samples a millisecond.
    pub(crate) const SILENCE_RATE: u32 = 8_000;

    /// A sound that only takes its time, to the millisecond.
    pub fn silence(name: String, seconds: f64) -> Self {
        let rate = f64::from(Self::SILENCE_RATE);
        Self { name, file: None, samples: (seconds * 1000.0).round() * (rate / 1000.0), rate }
    }

    /// How long it plays, cut down to whole milliseconds as Scratch's timers do.
    pub(crate) fn seconds(&self) -> f64 {
        let seconds = (1000.0 * self.samples / self.rate).floor() / 1000.0;
        if seconds > 0.0 { seconds.min(Self::MAX_SECONDS) } else { 0.0 }
    }
}

/// A stack of blocks in the workspace, with or without a hat, or a lone reporter.
#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// Never empty.
    pub blocks: Vec<Block>,
    /// False for blocks that a damaged file holds but the editor doesn't show. Their hats never
    /// start, though a definition among them can be called.
    pub top_level: bool,
}

impl Script {
    /// The event hat or `define` at the top.
    pub fn hat(&self) -> Option<&Block> {
        self.blocks.first().filter(|block| block.opcode().is_some_and(|opcode| opcode.shape() == Shape::Hat))
    }

    pub fn definition(&self) -> Option<&Definition> {
        self.blocks.first()?.definition()
    }

    /// Whether it has a hat that an event or a call can start.
    pub(crate) fn can_run(&self) -> bool {
        self.definition().is_some() || (self.top_level && self.hat().is_some())
    }

    /// Every block in it, each before those it holds.
    pub fn walk(&self) -> Walk<'_> {
        Walk::over(&self.blocks)
    }
}

/// Each target's place from back to front: 0 for the stage, which comes first, and no two alike.
pub(crate) fn layer_ranks(targets: &[Target]) -> Vec<usize> {
    let mut order: Vec<_> = (1..targets.len()).collect();
    order.sort_by_key(|index| targets[*index].placement.layer);
    let mut ranks = vec![0; targets.len()];
    for (rank, index) in (1..).zip(order) {
        ranks[index] = rank;
    }
    ranks
}
