//! A checked comment, and the forms in which it is shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use greenflag_decisions::{Message, Severity};
use greenflag_project::one_line;
use greenflag_sdk::{Comment, Kind, Param, Template};

use crate::plugins::Subject;
use crate::plugins::markdown;

/// The comment that carries a message of the spec's, which is free text.
pub const SPEC_MESSAGE: Template = Template::new("scratch.general.spec_message", Kind::Informative, "%{message}\n");

/// Of a text parameter. Most are names from the project.
const PARAM_LETTERS: usize = 200;
const SPEC_MESSAGE_LETTERS: usize = 2_000;

/// A comment that has passed the host's checks. Its blocks are those of the [`Subject`] that it was made for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(crate) comment: Comment,
    markdown: Option<Arc<str>>,
    pub(crate) is_from_spec: bool,
}

impl Finding {
    pub(crate) fn new(comment: Comment, markdown: Option<Arc<str>>) -> Self {
        Self { comment, markdown, is_from_spec: false }
    }

    pub fn pointer(&self) -> &str {
        &self.comment.pointer
    }

    pub fn kind(&self) -> Kind {
        self.comment.kind
    }

    /// The name of the sprite or stage that it is about.
    pub fn target(&self, subject: &Subject<'_>) -> Option<String> {
        let block = subject.input.block(self.comment.block.or_else(|| self.shown_blocks().next())?)?;
        Some(one_line(block.target().name(), PARAM_LETTERS))
    }

    /// The block meant, as scratchblocks text.
    pub fn block(&self, subject: &Subject<'_>) -> Option<String> {
        Some(subject.excerpt(self.comment.block?, 1))
    }

    pub(crate) fn block_id(&self, subject: &Subject<'_>) -> Option<greenflag_project::BlockId> {
        Some(subject.blocks(self.comment.block?, 1)[0].id)
    }

    /// As plain text, without the blocks that the comment goes on to show.
    pub(crate) fn first_paragraph(&self, subject: &Subject<'_>) -> String {
        self.text(subject).split("\n\n").next().unwrap_or_default().replace('`', "\"")
    }

    /// The blocks behind each code block of [`Self::markdown`], with that code block's text.
    pub fn excerpts<'p>(&self, subject: &Subject<'p>) -> Vec<(String, &'p [greenflag_project::Block])> {
        let excerpts = self.comment.params.values().filter_map(|param| match *param {
            Param::Blocks { block, count } => Some((subject.excerpt(block, count), subject.blocks(block, count))),
            Param::Text(_) => None,
        });
        excerpts.collect()
    }

    fn shown_blocks(&self) -> impl Iterator<Item = usize> {
        self.comment.params.values().filter_map(|param| match param {
            Param::Blocks { block, .. } => Some(*block),
            Param::Text(_) => None,
        })
    }

    /// Its parameters as Markdown, in which nothing from the project or the plugin is live.
    pub fn params(&self, subject: &Subject<'_>) -> BTreeMap<String, String> {
        self.params_as(subject, markdown::escaped, markdown::fenced)
    }

    /// Its parameters without escapes or fences.
    pub fn plain_params(&self, subject: &Subject<'_>) -> BTreeMap<String, String> {
        self.params_as(subject, str::to_owned, str::to_owned)
    }

    /// The whole comment. Only the parameters are inert: the rest is as the plugin wrote it.
    pub fn markdown(&self, subject: &Subject<'_>) -> String {
        self.filled(&self.params(subject))
    }

    /// The whole comment for reading unrendered. If it shows no blocks, the one meant is added.
    pub fn text(&self, subject: &Subject<'_>) -> String {
        let indented = |blocks: &str| format!("    {}", blocks.replace('\n', "\n    "));
        let text = self.filled(&self.params_as(subject, str::to_owned, indented));
        let unshown = self.shown_blocks().next().is_none().then(|| self.block(subject)).flatten();
        text + &unshown.map(|block| format!("\n\n{}", indented(&block))).unwrap_or_default()
    }

    fn params_as(
        &self,
        subject: &Subject<'_>,
        text: fn(&str) -> String,
        blocks: fn(&str) -> String,
    ) -> BTreeMap<String, String> {
        let letters = if self.is_from_spec { SPEC_MESSAGE_LETTERS } else { PARAM_LETTERS };
        let params = self.comment.params.iter().map(|(name, param)| {
            let value = match param {
                Param::Text(value) => text(&one_line(value, letters)),
                Param::Blocks { block, count } => blocks(&subject.excerpt(*block, *count)),
            };
            (name.to_string(), value)
        });
        params.collect()
    }

    /// Without the plugin's Markdown, the pointer and the parameters have to do.
    fn filled(&self, params: &BTreeMap<String, String>) -> String {
        let Some(template) = &self.markdown else {
            let params = params.iter().map(|(name, value)| format!("`{name}`: {value}"));
            return [format!("`{}`", self.pointer())].into_iter().chain(params).collect::<Vec<_>>().join("\n\n");
        };
        markdown::fill(template, |name| params.get(name).map_or("", String::as_str)).trim_end().to_owned()
    }
}

impl From<&Message> for Finding {
    fn from(message: &Message) -> Self {
        let kind = match message.severity {
            Severity::Error => Kind::Essential,
            Severity::Warning => Kind::Actionable,
            Severity::Info => Kind::Informative,
        };
        let comment = SPEC_MESSAGE.comment().with_kind(kind).with("message", &message.text);
        Self { comment, markdown: Some(SPEC_MESSAGE.markdown.into()), is_from_spec: true }
    }
}
