//! Prints blocks, line by line.

use super::marks::{Context, Scope, starts_like_a_definition};
use crate::text::WARP_COMMENT;
use crate::text::escape::{Place, escape};
use crate::text::tokens::{exact_number, is_color, is_number};
use crate::text::vocabulary::renderers_know;
use crate::{Block, BlockKind, LiteralKind, ParameterKind, Part, Scalar, Shape};

/// Indentation stops growing here, so that the text stays in proportion to its blocks.
const MAX_INDENT: usize = 40;
const ELLIPSIS: &str = "...";

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) lines: usize,
    pub(super) width: usize,
}

impl Bounds {
    pub(super) const NONE: Self = Self { lines: usize::MAX, width: usize::MAX };
}

/// How much of a line is written out.
#[derive(Clone, Copy)]
struct Detail {
    /// Levels of reporters.
    depth: usize,
    /// Characters of each text or name.
    characters: usize,
}

/// Tried in turn until a line fits.
const DETAILS: [Detail; 6] = [
    Detail { depth: usize::MAX, characters: usize::MAX },
    Detail { depth: usize::MAX, characters: 30 },
    Detail { depth: 3, characters: 30 },
    Detail { depth: 2, characters: 20 },
    Detail { depth: 1, characters: 20 },
    Detail { depth: 0, characters: 10 },
];

pub(super) struct Printer<'a> {
    context: Context<'a>,
    bounds: Bounds,
    out: String,
    /// The length of `out` past which the line cannot fit any more.
    overflow: usize,
}

impl<'a> Printer<'a> {
    pub(super) fn new(scope: Option<&'a Scope<'a>>, bounds: Bounds) -> Self {
        let context = Context { scope, parameters: std::collections::HashSet::new() };
        Self { context, bounds, out: String::new(), overflow: usize::MAX }
    }

    pub(super) fn script(mut self, blocks: &'a [Block]) -> String {
        if let Some(definition) = blocks.first().and_then(Block::definition) {
            self.context.parameters = definition.parameters.iter().map(|parameter| parameter.name.as_str()).collect();
        }
        self.stack(blocks, 0);
        self.out
    }

    pub(super) fn line_of(mut self, block: &Block) -> String {
        self.fitted_line(block, &block.parts(), self.context.mark(block));
        self.out
    }

    fn stack(&mut self, blocks: &[Block], depth: usize) {
        for (index, block) in blocks.iter().enumerate() {
            self.new_line(depth);
            if self.bounds.lines == 0 {
                self.out.push_str(ELLIPSIS);
                return;
            }
            self.bounds.lines -= 1;
            let continues_past_cap = depth == 0 && block.shape() == Shape::Cap && index + 1 < blocks.len();
            self.statement(block, depth, continues_past_cap);
        }
    }

    fn new_line(&mut self, depth: usize) {
        if !self.out.is_empty() {
            self.out.push('\n');
        }
        self.out.extend(std::iter::repeat_n("  ", depth.min(MAX_INDENT)));
    }

    fn statement(&mut self, block: &Block, depth: usize, continues_past_cap: bool) {
        let parts = block.parts();
        let mark = self.context.mark(block);
        let branches: Vec<_> =
            parts.iter().filter_map(|it| if let Part::Branch(it) = it { Some(*it) } else { None }).collect();
        // Renderers draw a mouth in a block that they don't know only if it has braces.
        let has_braces = !branches.is_empty() && !block.opcode().is_some_and(renderers_know);
        self.fitted_line(block, &parts, mark.filter(|_| !has_braces));
        if has_braces {
            self.out.push_str(" {");
        } else if continues_past_cap {
            self.out.push_str(if mark.is_some() { " stack" } else { " :: stack" });
        } else if block.definition().is_some_and(|definition| definition.warp) {
            self.out.extend([" // ", WARP_COMMENT]);
        }
        for (index, branch) in branches.iter().enumerate() {
            self.stack(branch, depth + 1);
            self.new_line(depth);
            match (has_braces, index + 1 == branches.len()) {
                (false, false) => self.out.push_str("else"),
                (false, true) => self.out.push_str("end"),
                (true, false) => self.out.push_str("} else {"),
                (true, true) => self.out.extend(["} :: ", mark.unwrap_or_default()]),
            }
        }
    }

    fn fitted_line(&mut self, block: &Block, parts: &[Part<'_>], mark: Option<&str>) {
        let (start, width) = (self.out.len(), self.bounds.width);
        self.overflow = start.saturating_add(width.saturating_mul(char::MAX.len_utf8()));
        for detail in DETAILS {
            self.out.truncate(start);
            let detail = Detail { characters: detail.characters.min(width), ..detail };
            if matches!(block.shape(), Shape::Reporter | Shape::Boolean) {
                self.reporter(block, detail);
            } else {
                self.phrase(parts, mark, detail);
                self.protect_line_start(block, start);
            }
            if self.out.len() - start <= width || self.out[start..].chars().nth(width).is_none() {
                return;
            }
        }
        let kept = self.out[start..].chars().take(width.saturating_sub(ELLIPSIS.len()));
        self.out.truncate(start + kept.map(char::len_utf8).sum::<usize>());
        self.out.push_str(&ELLIPSIS[..width.min(ELLIPSIS.len())]);
    }

    /// A call must not begin like a diff mark, a code fence or a definition.
    fn protect_line_start(&mut self, block: &Block, start: usize) {
        let line = &self.out[start..];
        let misleads = || line.starts_with(['+', '-', '`', '~']) || starts_like_a_definition(line);
        if matches!(block.kind, BlockKind::Call(_)) && misleads() {
            self.out.insert(start, '\\');
        }
    }

    fn phrase(&mut self, parts: &[Part<'_>], mark: Option<&str>, detail: Detail) {
        let start = self.out.len();
        for part in parts {
            if matches!(part, Part::Branch(_)) || self.out.len() > self.overflow {
                break;
            }
            if self.out.len() > start && *part != Part::Words("?") {
                self.out.push(' ');
            }
            self.part(part, detail);
        }
        if let Some(mark) = mark {
            self.out.extend([if self.out.len() > start { " :: " } else { ":: " }, mark]);
        }
    }

    fn part(&mut self, part: &Part<'_>, detail: Detail) {
        match part {
            // Outside a comparison, renderers take a bare `<` for a bracket.
            Part::Words(words) if words.ends_with(" <") => self.out.push_str(&words.replace('<', r"\<")),
            Part::Words(words) => self.out.push_str(words),
            Part::Name(name) => self.escaped("", name, "", detail),
            Part::Literal(value, kind) => self.literal(value, *kind, detail),
            Part::Menu { label, takes_reporters: true } => self.escaped("(", label, " v)", detail),
            Part::Menu { label, takes_reporters: false } => self.escaped("[", label, " v]", detail),
            Part::EmptyCondition => self.out.push_str("<>"),
            Part::Parameter { name, kind: ParameterKind::Value } => self.escaped("(", name, ")", detail),
            Part::Parameter { name, kind: ParameterKind::Boolean } => self.escaped("<", name, ">", detail),
            Part::Reporter(block) => match detail.depth.checked_sub(1) {
                Some(depth) => self.reporter(block, Detail { depth, ..detail }),
                None if block.inputs.is_empty() => self.reporter(block, detail),
                None => self.out.push_str(if block.shape() == Shape::Boolean { "<...>" } else { "(...)" }),
            },
            Part::Branch(_) => {}
        }
    }

    fn reporter(&mut self, block: &Block, detail: Detail) {
        let (open, close) = if block.shape() == Shape::Boolean { ('<', '>') } else { ('(', ')') };
        self.out.push(open);
        self.phrase(&block.parts(), self.context.mark(block), detail);
        self.out.push(close);
    }

    fn literal(&mut self, value: &Scalar, kind: LiteralKind, detail: Detail) {
        // Only a whole project is read back, so only there does a value's type need showing.
        let open = if self.context.scope.is_some() { r"(\" } else { "(" };
        match value {
            Scalar::Number(number) => self.out.extend([open, &exact_number(*number), ")"]),
            Scalar::Bool(value) => self.out.extend([open, &value.to_string(), ")"]),
            Scalar::Text(text) => match kind {
                LiteralKind::Number if text.is_empty() => self.out.push_str("()"),
                LiteralKind::Color => self.escaped("[", text, "]", detail),
                _ if is_number(text) && !text.contains(['+', 'E']) => self.escaped("(", text, ")", detail),
                _ => self.escaped(if is_color(text) { r"[\" } else { "[" }, text, "]", detail),
            },
        }
    }

    fn escaped(&mut self, open: &str, text: &str, close: &str, detail: Detail) {
        let place = match close {
            "]" => Place::Text,
            " v]" => Place::Menu,
            _ => Place::Name,
        };
        let cut = if text.len() > detail.characters { text.char_indices().nth(detail.characters) } else { None };
        self.out.push_str(open);
        escape(&mut self.out, cut.map_or(text, |(at, _)| &text[..at]), place);
        self.out.extend([cut.map_or("", |_| ELLIPSIS), close]);
    }
}
