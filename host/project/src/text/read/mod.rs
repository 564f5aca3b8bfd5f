//! Text to [`Project`]. A name may be used above the line that brings it in, so all lines are split
//! up and searched for declarations before any becomes a block.

mod blocks;
mod directive;
mod error;
mod lexer;
mod lines;
mod marks;
mod mistake;
mod names;
mod pasted_markup;
mod pattern;
mod phrase;
mod same_words;
mod scripts;
mod slots;
mod suggestions;
mod unknown_block;

use std::collections::{BTreeMap, BTreeSet};

use self::blocks::Reader;
use self::directive::{Directive, Setting};
use self::error::{Failure, Source};
pub use self::error::{TextError, TextErrors};
use self::lines::{Code, Content, Line};
pub use self::mistake::{Alternatives, Mistake, Outline, SettingType, Suggestion};
use self::names::{GLOBAL, Names};
pub(crate) use self::pattern::read_pattern;
use self::scripts::ScriptBuilder;
use super::STAGE;
use super::escape::COMPOSER;
use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME};
use crate::{Assets, Costume, Limits, LoadError, Project, Quantity, Sound, Target, size_limits};

/// Owns the text above the first `//Sprite:` line.
const FIRST_SPRITE: &str = "Sprite1";

/// `is_damaged` says that the file had bytes that are not UTF-8.
pub(crate) fn read(text: &str, is_damaged: bool, limits: &Limits) -> Result<Project, LoadError> {
    LoadError::check(text.len(), limits.unpacked_bytes, Quantity::Bytes)?;
    let text = COMPOSER.normalize(text);
    LoadError::check(text.len(), limits.unpacked_bytes, Quantity::Bytes)?;
    let mut file = File::new(limits);
    for source in lines::split(&text) {
        let content = lines::read(source.text, is_damaged, &mut file.budget);
        if let Err(failure) = content.and_then(|content| file.add(source, content)) {
            file.errors.add(source, failure)?;
            file.current()?.lines.push(Line { source, code: Code::Unreadable });
        }
    }
    file.current()?;
    file.into_project()
}

/// What a project has used of its limits.
struct Budget<'l> {
    limits: &'l Limits,
    items: usize,
    blocks: usize,
    copied_bytes: usize,
}

impl<'l> Budget<'l> {
    fn new(limits: &'l Limits) -> Self {
        Self { limits, items: 0, blocks: 0, copied_bytes: 0 }
    }

    fn spend_item(&mut self) -> Result<(), LoadError> {
        self.items += 1;
        LoadError::check(self.items, self.limits.text_items, Quantity::TextItems)
    }

    fn spend_block(&mut self, depth: usize) -> Result<(), LoadError> {
        self.blocks += 1;
        LoadError::check(self.blocks, self.limits.blocks, Quantity::Blocks)?;
        LoadError::check(depth, self.limits.nesting, Quantity::Nesting)
    }

    /// Each call holds its signature, which can be far longer than the call as it is written.
    fn spend_copy(&mut self, signature: &str) -> Result<(), LoadError> {
        self.copied_bytes += signature.len();
        LoadError::check(self.copied_bytes, self.limits.unpacked_bytes, Quantity::BlockBytes)
    }

    /// For brackets and open C-blocks, which go one deeper than the deepest block.
    fn check_depth(&self, depth: usize) -> Result<(), LoadError> {
        LoadError::check(depth.saturating_sub(1), self.limits.nesting, Quantity::Nesting)
    }
}

/// A file's lines, sorted by target.
struct File<'a, 'l> {
    sections: Vec<Section<'a>>,
    current: Option<usize>,
    names: Names,
    budget: Budget<'l>,
    errors: TextErrors,
    has_comments: bool,
    first_crossed_out: Option<Source<'a>>,
}

struct Section<'a> {
    target: Target,
    costumes: Vec<Costume>,
    /// The last of each key.
    settings: BTreeMap<String, (Source<'a>, Setting)>,
    lines: Vec<Line<'a>>,
}

impl<'a, 'l> File<'a, 'l> {
    fn new(limits: &'l Limits) -> Self {
        let budget = Budget::new(limits);
        let (names, errors) = (Names::default(), TextErrors::default());
        let mut file = Self {
            sections: Vec::new(),
            current: None,
            names,
            budget,
            errors,
            has_comments: false,
            first_crossed_out: None,
        };
        file.add_section(Target::new(STAGE, FIRST_BACKDROP));
        file
    }

    fn add_section(&mut self, target: Target) {
        self.names.add_target();
        self.sections.push(Section { target, costumes: Vec::new(), settings: BTreeMap::new(), lines: Vec::new() });
    }

    /// The sprite's place among the targets. A second header of one name continues that sprite.
    fn sprite(&mut self, name: &str) -> Result<usize, LoadError> {
        let next = self.sections.len();
        let index = *self.names.sprites.entry(name.to_owned()).or_insert(next);
        if index == next {
            LoadError::check(next + 1, self.budget.limits.targets, Quantity::Sprites)?;
            let mut sprite = Target::new(name, FIRST_COSTUME);
            sprite.placement.layer = index as i64;
            self.add_section(sprite);
        }
        Ok(index)
    }

    fn current_index(&mut self) -> Result<usize, LoadError> {
        let index = self.current.map_or_else(|| self.sprite(FIRST_SPRITE), Ok)?;
        Ok(*self.current.insert(index))
    }

    fn current(&mut self) -> Result<&mut Section<'a>, LoadError> {
        let index = self.current_index()?;
        Ok(&mut self.sections[index])
    }

    fn add(&mut self, source: Source<'a>, content: Content<'a>) -> Result<(), Failure> {
        let last_line = self.current.and_then(|index| self.sections[index].lines.last());
        match content {
            Content::Comment => self.has_comments = true,
            Content::CrossedOut => {
                self.has_comments = true;
                self.first_crossed_out.get_or_insert(source);
            }
            Content::CommentedCode(code) => {
                self.has_comments = true;
                self.add(source, Content::Code(code))?;
            }
            Content::Code(Code::Blank) if last_line.is_none_or(|line| matches!(line.code, Code::Blank)) => {}
            Content::Code(code) => {
                let target = self.current_index()?;
                if let Code::Define { phrase, .. } = &code {
                    self.names.define(target, phrase::signature_of(&phrase.items[1..]));
                }
                self.budget.spend_item()?;
                self.sections[target].lines.push(Line { source, code });
            }
            Content::Directive(directive) => {
                self.budget.spend_item()?;
                self.follow(source, directive)?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, source: Source<'a>, directive: Directive) -> Result<(), Failure> {
        if let Directive::Variable { name, .. }
        | Directive::List { name, .. }
        | Directive::Costume(name)
        | Directive::Sprite(name)
        | Directive::Sound(Sound { name, .. }) = &directive
        {
            self.names.keep_spacing_of(name);
        }
        let mut is_new = true;
        match directive {
            Directive::Stage => self.switch_to(GLOBAL, source),
            Directive::Sprite(name) => {
                let index = self.sprite(&name)?;
                self.switch_to(index, source);
            }
            Directive::Variable { name, value, shown } => {
                let target = self.current_index()?;
                is_new = self.names.declare_variable(target, name, value, shown);
            }
            Directive::List { name, items, shown } => {
                let target = self.current_index()?;
                is_new = self.names.declare_list(target, name, items, shown);
            }
            Directive::Costume(name) => self.current()?.costumes.push(Costume::placeholder(&name)),
            Directive::Sound(sound) => self.current()?.target.sounds.push(sound),
            Directive::State(settings) => {
                let keyed = settings.into_iter().map(|setting| (setting.key().to_owned(), (source, setting)));
                self.current()?.settings.extend(keyed);
            }
        }
        if is_new { Ok(()) } else { Err(Mistake::DeclaredTwice.at(&(0..source.text.len()))) }
    }

    fn switch_to(&mut self, index: usize, source: Source<'a>) {
        self.current = Some(index);
        self.sections[index].lines.push(Line { source, code: Code::Header });
    }

    fn into_project(mut self) -> Result<Project, LoadError> {
        for (index, section) in self.sections.iter().enumerate() {
            for line in &section.lines {
                if let Code::Block { phrase, .. } = &line.code {
                    blocks::declare_data(&mut self.names, index, phrase);
                }
            }
        }
        let mut targets = Vec::new();
        let kept = self.sections.iter().flat_map(|section| &section.lines);
        let mut empty_lines: Vec<_> =
            kept.filter(|line| matches!(line.code, Code::Blank)).map(|line| line.source.number as u32).collect();
        empty_lines.sort_unstable();
        for (index, Section { mut target, costumes, settings, lines }) in self.sections.into_iter().enumerate() {
            if !costumes.is_empty() {
                target.costumes = costumes;
            }
            for (source, setting) in settings.into_values() {
                if let Err(failure) = setting.apply(&mut target, index == GLOBAL) {
                    self.errors.add(source, failure)?;
                }
            }
            let (names, budget) = (&mut self.names, &mut self.budget);
            let reader =
                Reader { names, budget, target: index, parameters: BTreeSet::new(), line: "", is_pattern: false };
            target.scripts = ScriptBuilder::new(reader, &mut self.errors).stack(lines)?;
            targets.push(target);
        }
        // Where every block has a `-`, they are more likely the bullets of a list.
        if let Some(line) = self.first_crossed_out.filter(|_| targets.iter().all(|target| target.scripts.is_empty())) {
            self.errors.add(line, Mistake::AllCrossedOut.at(&(0..line.text.len())))?;
        }
        if !self.errors.errors.is_empty() {
            return Err(LoadError::Text(self.errors));
        }
        self.names.move_into(&mut targets);
        let blocks = targets.iter().flat_map(|target| &target.scripts).flat_map(crate::Script::walk);
        // A reporter is on the line of the block before it.
        let lines = blocks.scan(0, |line, block| {
            *line = if block.id.0 == 0 { *line } else { block.id.0 };
            Some(*line)
        });
        let lines = lines.collect();
        let stage = targets.remove(GLOBAL);
        let mut project = Project::new(stage, targets, Assets::default());
        (project.has_comments, project.lines, project.empty_lines) = (self.has_comments, lines, empty_lines.into());
        size_limits::check(&project, self.budget.limits)?;
        Ok(project)
    }
}
