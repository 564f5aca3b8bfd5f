//! Lays scripts out as nested boxes, which the style sheet turns into coloured blocks.

use greenflag_feedback::harmless;
use greenflag_project::{Block, Category, LiteralKind, Opcode, ParameterKind, Part, Shape, truncate_chars};
use minijinja::Value;

/// Browsers flatten elements that are nested 512 deep, and a level of blocks takes two.
const DEEPEST: usize = 100;
/// Further blocks for finishing a line.
const OVERDRAFT: isize = 100;
/// Of one block. A custom or unknown block can have any number of words and slots.
const MOST_PARTS: usize = 60;
pub(super) const LABEL_LETTERS: usize = 120;

/// Draws until its blocks are used up, and puts `…` for the rest.
pub(super) struct BlockLayout<'a> {
    /// How often each block ran, if that is known.
    runs: Option<&'a [u64]>,
    blocks_left: isize,
}

/// Where a block is drawn.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// Whether the block above or around it never ran, and so carries the label.
    is_idle: bool,
}

impl<'a> BlockLayout<'a> {
    pub(super) fn new(runs: Option<&'a [u64]>, blocks: usize) -> Self {
        Self { runs, blocks_left: blocks as isize }
    }

    pub(super) fn is_exhausted(&self) -> bool {
        self.blocks_left <= 0
    }

    /// Boxes for `blocks.html`.
    pub(super) fn script(&mut self, blocks: &[Block]) -> Vec<Value> {
        self.stack(blocks, Place::default())
    }

    fn stack(&mut self, blocks: &[Block], mut place: Place) -> Vec<Value> {
        let mut boxes = Vec::new();
        for block in blocks {
            if self.is_exhausted() || place.depth >= DEEPEST {
                boxes.push(leaf("more", "…"));
                break;
            }
            let is_idle = self.runs.is_some_and(|runs| runs.get(block.id.index()) == Some(&0));
            boxes.push(self.statement(block, is_idle, place));
            place.is_idle = is_idle;
        }
        boxes
    }

    fn statement(&mut self, block: &Block, is_idle: bool, place: Place) -> Value {
        let inner = Place { depth: place.depth + 1, is_idle };
        let mut rows = Vec::new();
        let mut line = Vec::new();
        let shape = match block.shape() {
            Shape::Reporter | Shape::Boolean => {
                line.push(self.reporter(block, place));
                "loose"
            }
            shape => {
                self.blocks_left -= 1;
                for part in parts(block) {
                    if let Part::Branch(blocks) = part {
                        rows.push(holder("line", std::mem::take(&mut line)));
                        rows.push(holder("mouth", self.stack(blocks, inner)));
                    } else {
                        line.push(self.part(&part, inner));
                    }
                }
                match shape {
                    Shape::Hat => "hat",
                    Shape::Cap => "cap",
                    _ => "step",
                }
            }
        };
        rows.push(holder("line", line));
        let mark = match (is_idle, place.is_idle) {
            (false, _) => "",
            (true, false) => " never-ran first",
            (true, true) => " never-ran",
        };
        holder(&format!("block {shape} {}{mark}", palette(block)), rows)
    }

    fn reporter(&mut self, block: &Block, place: Place) -> Value {
        if self.blocks_left <= -OVERDRAFT || place.depth >= DEEPEST {
            return leaf("typed", "…");
        }
        self.blocks_left -= 1;
        let inner = Place { depth: place.depth + 1, ..place };
        let outline = if block.shape() == Shape::Boolean { "pointed" } else { "round" };
        let parts = parts(block).iter().map(|part| self.part(part, inner)).collect();
        holder(&format!("{outline} {}", palette(block)), parts)
    }

    fn part(&mut self, part: &Part<'_>, place: Place) -> Value {
        match part {
            Part::Words(words) => leaf("", words),
            Part::Name(name) => leaf("", name),
            Part::Literal(value, kind) => {
                let text = value.to_string();
                if *kind == LiteralKind::Color && is_hex_color(&text) { swatch(&text) } else { leaf("typed", &text) }
            }
            Part::Menu { label, takes_reporters } => leaf(if *takes_reporters { "menu open" } else { "menu" }, label),
            Part::EmptyCondition => leaf("pointed hole", ""),
            Part::Reporter(block) => self.reporter(block, place),
            Part::Parameter { name, kind: ParameterKind::Value } => leaf("round custom", name),
            Part::Parameter { name, kind: ParameterKind::Boolean } => leaf("pointed custom", name),
            // Only a damaged file has a C-block in a slot.
            Part::Branch(_) => leaf("typed", "…"),
        }
    }
}

fn parts(block: &Block) -> Vec<Part<'_>> {
    let mut parts = block.parts();
    if parts.len() > MOST_PARTS {
        parts.splice(MOST_PARTS.., [Part::Words("…")]);
    }
    parts
}

fn palette(block: &Block) -> &'static str {
    match block.opcode().map(Opcode::category) {
        Some(Category::Motion) => "motion",
        Some(Category::Looks) => "looks",
        Some(Category::Sound) => "sound",
        Some(Category::Events) => "events",
        Some(Category::Control) => "control",
        Some(Category::Sensing) => "sensing",
        Some(Category::Operators) => "operators",
        Some(Category::Variables) => "variables",
        Some(Category::Lists) => "lists",
        Some(Category::Custom) => "custom",
        Some(Category::Pen | Category::Music | Category::Extension(_)) => "extension",
        None => "unknown",
    }
}

/// Only such a text may go into a `style` attribute.
fn is_hex_color(text: &str) -> bool {
    text.len() == 7
        && text.strip_prefix('#').is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}

fn leaf(class: &str, text: &str) -> Value {
    boxed(class, &harmless(&truncate_chars(text, LABEL_LETTERS)), Vec::new())
}

fn swatch(color: &str) -> Value {
    boxed("swatch", color, Vec::new())
}

fn holder(class: &str, boxes: Vec<Value>) -> Value {
    boxed(class, "", boxes)
}

fn boxed(class: &str, text: &str, boxes: Vec<Value>) -> Value {
    Value::from(vec![Value::from(class), Value::from(text), Value::from(boxes)])
}
