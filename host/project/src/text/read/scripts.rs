//! Stacks a target's lines into scripts.

use std::mem::take;

use super::blocks::Reader;
use super::error::{Failure, Source, Span, TextErrors, shown};
use super::lines::{Code, Line};
use super::marks::Role;
use super::mistake::Mistake;
use super::phrase::{Item, ItemKind, Phrase};
use super::suggestions;
use crate::parts::BRANCHES;
use crate::text::tokens::is_space;
use crate::{Block, BlockId, BlockKind, Input, LoadError, Opcode, Script, Shape};

pub(super) struct ScriptBuilder<'a, 'r, 'l> {
    reader: Reader<'r, 'l>,
    errors: &'r mut TextErrors,
    scripts: Vec<Script>,
    /// The blocks so far of the innermost open mouth, or of the script.
    blocks: Vec<Block>,
    open: Vec<OpenBlock<'a>>,
    /// A C-block whose `end` is indented like that of an outer one: the likeliest to lack its own.
    suspect: Option<Source<'a>>,
    /// After a line that could not be read, an extra `end` or `else` may belong to that line.
    has_failed: bool,
}

/// A C-block that waits for its `end`.
struct OpenBlock<'a> {
    block: Block,
    line: Source<'a>,
    /// The blocks above it.
    before: Vec<Block>,
    branch: usize,
    is_stack: bool,
}

impl<'a: 'r, 'r, 'l> ScriptBuilder<'a, 'r, 'l> {
    pub(super) fn new(reader: Reader<'r, 'l>, errors: &'r mut TextErrors) -> Self {
        let (scripts, blocks, open) = (Vec::new(), Vec::new(), Vec::new());
        Self { reader, errors, scripts, blocks, open, suspect: None, has_failed: false }
    }

    pub(super) fn stack(mut self, lines: Vec<Line<'a>>) -> Result<Vec<Script>, LoadError> {
        for Line { source, code } in lines {
            self.reader.line = source.text;
            if let Err(failure) = self.line(source, code) {
                self.errors.add(source, failure)?;
            }
        }
        self.end_script()?;
        Ok(self.scripts)
    }

    fn line(&mut self, source: Source<'a>, code: Code<'_>) -> Result<(), Failure> {
        match code {
            Code::Blank if !self.open.is_empty() => {}
            Code::Blank | Code::Header => self.end_script()?,
            Code::Unreadable => self.skip(source)?,
            Code::Else => self.start_else(source)?,
            Code::End { is_stack } => self.close(source, is_stack)?,
            Code::Define { phrase, .. } if self.reader.is_marked_call(&phrase) => {
                self.line(source, Code::Block { phrase, has_brace: false })?;
            }
            Code::Define { phrase, warp } => {
                self.end_script()?;
                self.blocks.push(on_line(self.reader.definition(&phrase.items[1..], warp)?, source));
            }
            Code::Block { phrase, .. } if self.reader.is_pattern && phrase.is_ellipsis() => {
                self.blocks.push(Block::new(BlockKind::Missing));
            }
            Code::Block { phrase, has_brace } => {
                match self.reader.block(lone_reporter(&phrase).unwrap_or(&phrase), self.open.len()) {
                    Ok(block) => self.add(source, on_line(block, source), &phrase, has_brace)?,
                    Err(Failure::Mistake(_)) if phrase.is_ellipsis() => {}
                    Err(failure) => {
                        self.skip(source)?;
                        return Err(failure);
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, line: Source<'a>, block: Block, phrase: &Phrase<'_>, has_brace: bool) -> Result<(), Failure> {
        let is_stack = phrase.marks.role == Some(Role::Stack);
        let has_mouth = block.opcode().map_or(has_brace, Opcode::has_mouth);
        if has_mouth {
            self.open(line, block, is_stack)?;
        } else if has_brace {
            self.has_failed = true;
            return Err(Mistake::CannotHoldBlocks.at(&phrase.span));
        } else if block.shape() == Shape::Hat {
            self.end_script()?;
            self.blocks.push(block);
        } else if lone_reporter(phrase).is_none() {
            self.push(block, is_stack)?;
        } else if self.blocks.is_empty() && self.open.is_empty() {
            self.scripts.push(Script { blocks: vec![block], top_level: true });
        } else {
            return Err(Mistake::ValueAsStep.at(&phrase.span));
        }
        Ok(())
    }

    fn push(&mut self, block: Block, is_stack: bool) -> Result<(), LoadError> {
        let ends_script = block.shape() == Shape::Cap && !is_stack && self.open.is_empty();
        self.blocks.push(block);
        if ends_script { self.end_script() } else { Ok(()) }
    }

    fn open(&mut self, line: Source<'a>, block: Block, is_stack: bool) -> Result<(), LoadError> {
        self.reader.budget.check_depth(self.open.len())?;
        self.open.push(OpenBlock { block, line, before: take(&mut self.blocks), branch: 0, is_stack });
        Ok(())
    }

    /// Passes over a line that could not be read. If it looks like a C-block or an `end`, it counts as one.
    fn skip(&mut self, line: Source<'a>) -> Result<(), LoadError> {
        let word = first_word(line);
        let is_bounce = line.text[word.end..].trim_start().starts_with("on ");
        let word = line.text[word].to_lowercase();
        if ["if", "repeat", "forever", "while"].contains(&word.as_str()) && !is_bounce {
            return self.open(line, Block::new(BlockKind::Missing), true);
        }
        if (word.starts_with("end") || suggestions::similar_word(&word, ["end"]).is_some())
            && let Some(open) = self.open.pop()
        {
            self.blocks = open.before;
        }
        self.has_failed = true;
        Ok(())
    }

    fn start_else(&mut self, line: Source<'_>) -> Result<(), Failure> {
        let takes_else =
            |open: &&mut OpenBlock<'_>| open.branch == 0 && matches!(open.block.opcode(), Some(Opcode::If) | None);
        let Some(open) = self.open.last_mut().filter(takes_else) else {
            let open_line = self.open.last().map(|open| open.line.number);
            return self.unless_failed(Mistake::ElseWithoutIf { open_line }.at(&first_word(line)));
        };
        open.fill(take(&mut self.blocks));
        open.branch = 1;
        if open.block.opcode().is_some() {
            open.block.kind = BlockKind::Builtin(Opcode::IfElse);
        }
        Ok(())
    }

    fn close(&mut self, line: Source<'_>, is_stack: bool) -> Result<(), Failure> {
        let Some(mut open) = self.open.pop() else {
            return self.unless_failed(Mistake::EndWithoutBlock.at(&first_word(line)));
        };
        if first_word(line).start < first_word(open.line).start {
            self.suspect.get_or_insert(open.line);
        }
        open.fill(take(&mut self.blocks));
        self.blocks = open.before;
        Ok(self.push(open.block, is_stack || open.is_stack)?)
    }

    fn unless_failed(&self, failure: Failure) -> Result<(), Failure> {
        if self.has_failed { Ok(()) } else { Err(failure) }
    }

    fn end_script(&mut self) -> Result<(), LoadError> {
        let suspect = self.suspect.take();
        if let Some(open) = take(&mut self.open).pop() {
            let line = suspect.unwrap_or(open.line);
            let word = first_word(line);
            self.errors.add(line, Mistake::MissingEnd(shown(&line.text[word.clone()])).at(&word))?;
        }
        if !self.blocks.is_empty() {
            self.blocks.shrink_to_fit();
            self.scripts.push(Script { blocks: take(&mut self.blocks), top_level: true });
        }
        self.reader.parameters.clear();
        self.has_failed = false;
        Ok(())
    }
}

impl OpenBlock<'_> {
    fn fill(&mut self, mut blocks: Vec<Block>) {
        if !blocks.is_empty() {
            blocks.shrink_to_fit();
            self.block.inputs.push((BRANCHES[self.branch].into(), Input::Stack(blocks)));
        }
    }
}

/// Until a project numbers its blocks, the id of the block that fills a line is that line's number.
fn on_line(block: Block, line: Source<'_>) -> Block {
    Block { id: BlockId(line.number as u32), ..block }
}

/// The reporter, if the line holds nothing else.
fn lone_reporter<'p, 'a>(line: &'p Phrase<'a>) -> Option<&'p Phrase<'a>> {
    match &line.items[..] {
        [Item { kind: ItemKind::Block(reporter), .. }] if line.marks.category.is_none() => Some(reporter),
        _ => None,
    }
}

fn first_word(line: Source<'_>) -> Span {
    let code = line.text.trim_start_matches(|c| is_space(c) || c == '+');
    let start = line.text.len() - code.len();
    start..start + code.find(|c: char| !c.is_alphabetic()).unwrap_or(code.len())
}
