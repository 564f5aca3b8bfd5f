//! What a check is, and what it finds.

use std::borrow::Cow;

use greenflag_sdk::{Block, Comment, Kind, Param, Script, Template, Variable};

use crate::facts::Facts;

/// A check's comment. Its text ends by showing the blocks meant, unless it is `without blocks`.
macro_rules! comment {
    ($name:literal, $kind:ident, $text:literal) => {
        $crate::check::comment!($name, $kind, without blocks, concat!($text, "\n\nIn %{sprite}:\n\n%{blocks}"))
    };
    ($name:literal, $kind:ident, without blocks, $text:expr) => {
        greenflag_sdk::Template::new(concat!("scratch.general.", $name), greenflag_sdk::Kind::$kind, $text)
    };
}
pub(crate) use comment;

type Find = for<'a> fn(&Facts<'a>) -> Vec<Finding<'a>>;

pub(crate) struct Check {
    pub(crate) template: Template,
    /// What it finds, for `docs/checks.md`.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the docs"))]
    pub(crate) definition: &'static str,
    pub(crate) find: Find,
    /// Whether a learner sees its findings in code that cannot run.
    pub(crate) explains_dead_code: bool,
    /// Whether it is off in exercises that only ask and say.
    pub(crate) is_about_the_stage: bool,
}

impl Check {
    pub(crate) const fn new(template: Template, definition: &'static str, find: Find) -> Self {
        Self { template, definition, find, explains_dead_code: false, is_about_the_stage: false }
    }

    pub(crate) const fn explaining_dead_code(self) -> Self {
        Self { explains_dead_code: true, ..self }
    }

    pub(crate) const fn about_the_stage(self) -> Self {
        Self { is_about_the_stage: true, ..self }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// One place where a check applies. The default is about the project as a whole.
#[derive(Default)]
pub(crate) struct Finding<'a> {
    pub(crate) block: Option<Block<'a>>,
    pub(crate) variable: Option<Variable<'a>>,
    /// In place of the check's own.
    pub(crate) kind: Option<Kind>,
    shown: Option<Param>,
    /// Borrowed where they can be, since a name may be long and have very many findings.
    texts: Vec<(&'static str, Cow<'a, str>)>,
}

impl<'a> Finding<'a> {
    /// Shows the block or, for a reporter, a little of what it is in.
    pub(crate) fn at(block: Block<'a>) -> Self {
        Self { block: Some(block), ..Self::default() }
    }

    /// Shows the block by itself, even a reporter.
    pub(crate) fn alone(block: Block<'a>) -> Self {
        Self::at(block).showing(block)
    }

    /// Shows the block and the one below it.
    pub(crate) fn with_next(block: Block<'a>) -> Self {
        Self::at(block).showing(block.onwards().slice(..2))
    }

    /// Shows the block and the one above it, if there is one.
    pub(crate) fn with_previous(block: Block<'a>) -> Self {
        Self { shown: block.previous().map(|previous| previous.onwards().slice(..2).into()), ..Self::at(block) }
    }

    pub(crate) fn script(script: Script<'a>) -> Self {
        Self::at(script.top()).showing(script)
    }

    pub(crate) fn showing(self, blocks: impl Into<Param>) -> Self {
        Self { shown: Some(blocks.into()), ..self }
    }

    /// Fills `%{data}` with "variable" or "list", and `%{name}` with its name.
    pub(crate) fn about(self, variable: Variable<'a>) -> Self {
        let data = if variable.is_list() { "list" } else { "variable" };
        Self { variable: Some(variable), ..self }.with("data", data).with("name", variable.name())
    }

    pub(crate) fn with(mut self, name: &'static str, text: impl Into<Cow<'a, str>>) -> Self {
        self.texts.reserve_exact(1);
        self.texts.push((name, text.into()));
        self
    }

    pub(crate) fn with_number(self, name: &'static str, number: usize) -> Self {
        self.with(name, number.to_string())
    }

    pub(crate) fn with_kind(self, kind: Kind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub(crate) fn into_comment(self, template: &Template) -> Comment {
        let mut comment = template.comment().with_kind(self.kind.unwrap_or(template.kind));
        if let Some(block) = self.block {
            let shown = self.shown.unwrap_or_else(|| surroundings(block).into());
            comment = comment.at(block).with("sprite", start_of(block.target().name())).with("blocks", shown);
        }
        self.texts.iter().fold(comment, |comment, (name, text)| comment.with(name, start_of(text)))
    }
}

/// One letter more than the host shows of a text, so that it still marks the cut.
fn start_of(text: &str) -> &str {
    text.char_indices().nth(201).map_or(text, |(end, _)| &text[..end])
}

/// The statement that a reporter is in or, since the host leaves out what is nested deeply, a reporter nearer to it.
fn surroundings(block: Block<'_>) -> Block<'_> {
    let outwards = std::iter::successors(Some(block), |inner| inner.parent().filter(|_| !inner.is_statement()));
    outwards.take(3).last().unwrap_or(block)
}
