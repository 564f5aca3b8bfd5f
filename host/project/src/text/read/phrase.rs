//! A block as it is written, before its words have a meaning.

use std::borrow::Cow;

use super::error::Span;
use super::marks::Marks;
use super::mistake::Outline;
use crate::signature::{self, Piece};
use crate::text::vocabulary::Key;
use crate::{ParameterKind, Scalar};

/// A line, or what stands between one pair of brackets.
#[derive(Debug)]
pub(super) struct Phrase<'a> {
    pub(super) items: Vec<Item<'a>>,
    pub(super) marks: Marks,
    pub(super) outline: Outline,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) struct Item<'a> {
    pub(super) kind: ItemKind<'a>,
    pub(super) span: Span,
}

#[derive(Debug)]
pub(super) enum ItemKind<'a> {
    /// Borrowed unless it had an escape.
    Word(Cow<'a, str>),
    /// `[text]`
    Text(Cow<'a, str>),
    /// `(12)` or `()`
    Number(&'a str),
    /// `(\12)` or `(\true)`
    Typed(Scalar),
    /// `[name v]`
    SquareMenu(Cow<'a, str>),
    /// `(name v)`
    RoundMenu(Cow<'a, str>),
    /// `<>`
    EmptyCondition,
    Block(Box<Phrase<'a>>),
}

impl<'a> Item<'a> {
    pub(super) fn word(&self) -> Option<&str> {
        if let ItemKind::Word(word) = &self.kind { Some(word) } else { None }
    }

    /// A word without escapes, which alone can be a keyword.
    pub(super) fn bare_word(&self) -> Option<&'a str> {
        if let ItemKind::Word(Cow::Borrowed(word)) = self.kind { Some(word) } else { None }
    }

    pub(super) fn menu(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::SquareMenu(name) | ItemKind::RoundMenu(name) => Some(name),
            _ => None,
        }
    }

    /// What it picks from a fixed menu. People often leave out the `v`.
    pub(super) fn choice(&self) -> Option<&str> {
        if let ItemKind::Text(text) = &self.kind { Some(text) } else { self.menu() }
    }

    pub(super) fn parameter_kind(&self) -> ParameterKind {
        match &self.kind {
            ItemKind::EmptyCondition => ParameterKind::Boolean,
            ItemKind::Block(phrase) if phrase.outline == Outline::Pointed => ParameterKind::Boolean,
            _ => ParameterKind::Value,
        }
    }
}

impl<'a> Phrase<'a> {
    pub(super) fn key(&self) -> Key {
        self.items.iter().map(Item::word).collect()
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = &Item<'a>> {
        self.items.iter().filter(|item| item.word().is_none())
    }

    pub(super) fn is_ellipsis(&self) -> bool {
        self.name().is_some_and(|words| is_ellipsis(&words))
    }

    /// Its words as one name, if it has no slots.
    pub(super) fn name(&self) -> Option<Cow<'_, str>> {
        match self.items.as_slice() {
            [only] => only.word().map(Cow::Borrowed),
            items => Some(items.iter().map(Item::word).collect::<Option<Vec<_>>>()?.join(" ").into()),
        }
    }
}

/// Lessons and patterns write `...` for what they don't show.
pub(super) fn is_ellipsis(words: &str) -> bool {
    matches!(words, "..." | ". . ." | "…")
}

/// The signature of the custom block that is written with these words and slots.
pub(super) fn signature_of(items: &[Item<'_>]) -> String {
    signature::join(items.iter().map(|item| match item.word() {
        Some(word) => Piece::Word(word.into()),
        None => Piece::Slot(item.parameter_kind()),
    }))
}
