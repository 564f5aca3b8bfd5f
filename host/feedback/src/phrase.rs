//! Something to tell the learner, as data that is not yet in any language.

use std::sync::Arc;

/// A sentence, a part of one, or several lines. [`crate::catalogue::Catalogue::render`] turns it into text.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phrase(Arc<Content>);

#[derive(Debug, PartialEq)]
pub(crate) enum Content {
    /// Text from the project or the spec, which is never translated.
    Text(String),
    Number(u64),
    /// Selects a variant of a message.
    Key(&'static str),
    Message {
        id: &'static str,
        arguments: Vec<(&'static str, Phrase)>,
    },
    Joined {
        parts: Vec<Phrase>,
        separator: Phrase,
    },
    Indented(Phrase),
    Truncated {
        phrase: Phrase,
        bytes: usize,
    },
}

impl Phrase {
    pub(crate) fn message(id: &'static str, arguments: Vec<(&'static str, Self)>) -> Self {
        Content::Message { id, arguments }.into()
    }

    pub(crate) fn key(key: &'static str) -> Self {
        Content::Key(key).into()
    }

    pub(crate) fn joined(parts: impl IntoIterator<Item = Self>, separator: Self) -> Self {
        Content::Joined { parts: parts.into_iter().collect(), separator }.into()
    }

    pub(crate) fn lines(lines: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(lines, "\n".into())
    }

    pub(crate) fn paragraphs(paragraphs: impl IntoIterator<Item = Self>) -> Self {
        Self::joined(paragraphs, "\n\n".into())
    }

    pub(crate) fn indented(self) -> Self {
        Content::Indented(self).into()
    }

    pub(crate) fn truncated(self, bytes: usize) -> Self {
        Content::Truncated { phrase: self, bytes }.into()
    }

    pub(crate) fn content(&self) -> &Content {
        &self.0
    }

    /// A low estimate of its size that is the same in every language. It counts the user's text in full, and for
    /// each message only as much as a pair of quotation marks.
    pub(crate) fn approximate_bytes(&self) -> usize {
        const MESSAGE_BYTES: usize = 2;
        match self.content() {
            Content::Text(text) => text.len(),
            Content::Number(_) | Content::Key(_) => 0,
            Content::Message { arguments, .. } => {
                MESSAGE_BYTES + arguments.iter().map(|(_, argument)| argument.approximate_bytes()).sum::<usize>()
            }
            Content::Joined { parts, .. } => parts.iter().map(Self::approximate_bytes).sum(),
            Content::Indented(phrase) | Content::Truncated { phrase, .. } => phrase.approximate_bytes(),
        }
    }
}

impl From<Content> for Phrase {
    fn from(content: Content) -> Self {
        Self(Arc::new(content))
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Content::Text(text).into()
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T: Into<Count>> From<T> for Phrase {
    fn from(count: T) -> Self {
        Content::Number(count.into().0).into()
    }
}

/// A whole number that a message can select a plural form by.
#[derive(Clone, Copy)]
pub(crate) struct Count(u64);

impl From<u64> for Count {
    fn from(count: u64) -> Self {
        // Fluent holds numbers as floats, and its plural rules panic on one that rounds up past `u64::MAX`.
        Self(count.min(1 << 63))
    }
}

impl From<usize> for Count {
    fn from(count: usize) -> Self {
        (count as u64).into()
    }
}

impl From<u8> for Count {
    fn from(count: u8) -> Self {
        Self(count.into())
    }
}
