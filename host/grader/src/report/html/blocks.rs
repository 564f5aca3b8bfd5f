//! Lays scripts out as nested boxes, which the style sheet turns into coloured blocks.

use greenflag_feedback::harmless;
use greenflag_project::{
    Block, BlockId, Category, Input, LiteralKind, Opcode, ParameterKind, Part, Shape, Walk, truncate_chars,
};
use minijinja::Value;

/// Browsers flatten elements that are nested 512 deep, and a level of blocks takes two.
const DEEPEST: usize = 100;
/// More reporters inside one another would not fit a column.
const OUTLINES_ON_PAPER: usize = 5;
/// Further blocks for finishing a line.
const OVERDRAFT: isize = 100;
/// Of one block. A custom or unknown block can have any number of words and slots.
const MOST_PARTS: usize = 60;
pub(super) const LABEL_LETTERS: usize = 120;

/// Draws until its blocks are used up, and puts `…` for the rest.
pub(super) struct BlockLayout<'a> {
    /// How often each block ran, if that is known.
    runs: Option<&'a [u64]>,
    /// Those that are marked as the place to look.
    faults: &'a [BlockId],
    blocks_left: isize,
}

/// Where a block is drawn.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    /// How many are around it.
    reporters: usize,
    /// Whether the block above or around it never ran, and so carries the label.
    is_idle: bool,
}

impl<'a> BlockLayout<'a> {
    pub(super) fn new(runs: Option<&'a [u64]>, faults: &'a [BlockId], blocks: usize) -> Self {
        Self { runs, faults, blocks_left: blocks as isize }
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
        let inner = Place { depth: place.depth + 1, reporters: 0, is_idle };
        let in_slots = block.inputs.iter().filter(|(_, input)| matches!(input, Input::Reporter(_)));
        let mut own = in_slots.flat_map(|(_, input)| Walk::over(input.blocks())).chain([block]);
        let is_fault = !self.faults.is_empty() && own.any(|it| self.faults.contains(&it.id));
        // These end its first line.
        let mut labels = Vec::from_iter(is_fault.then(|| leaf("label fault", "")));
        labels.extend((is_idle && !place.is_idle).then(|| leaf("label idle", "")));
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
                        line.append(&mut labels);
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
        line.append(&mut labels);
        rows.push(holder("line", line));
        let marks =
            [(is_idle, " never-ran"), (is_fault, " fault")].map(|(applies, class)| if applies { class } else { "" });
        holder(&format!("block {shape} {}{}", palette(block), marks.concat()), rows)
    }

    fn reporter(&mut self, block: &Block, place: Place) -> Value {
        if self.blocks_left <= -OVERDRAFT || place.depth >= DEEPEST {
            return leaf("typed", "…");
        }
        self.blocks_left -= 1;
        let inner = Place { depth: place.depth + 1, reporters: place.reporters + 1, ..place };
        let outline = if block.shape() == Shape::Boolean { "pointed" } else { "round" };
        let parts = parts(block).iter().map(|part| self.part(part, inner)).collect();
        let deep = if place.reporters < OUTLINES_ON_PAPER { "" } else { " deep" };
        holder(&format!("{outline} {}{deep}", palette(block)), parts)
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
