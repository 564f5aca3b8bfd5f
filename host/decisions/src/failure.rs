//! Why a node has no result.

use crate::node::Selector;
use crate::{NetworkError, Node, Operand, Source, Value};

/// An error, and where it was raised.
#[derive(Clone, Debug)]
pub struct Failure {
    pub problem: Problem,
    /// The node that raised it, or the operand of the wrong type.
    pub node: Operand,
    /// The innermost criterion that was being checked.
    pub criterion: Option<Operand>,
}

impl Failure {
    /// Whether a saying was looked for, and there were too few.
    pub(crate) fn is_about_silence(&self) -> bool {
        let reads_said = matches!(*self.node, Node::ErrorSaid { .. })
            || Selector::of(&self.node).is_some_and(|selector| selector.source == Source::Said);
        reads_said && matches!(self.problem, Problem::NoItem { .. })
    }
}

/// What went wrong. Texts and values in here are shortened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Problem {
    #[error("there is no {} named \"{name}\"", kind.word())]
    NoSuchName { kind: NameKind, name: String },
    /// `index` counts from 0, or from -1 at the end.
    #[error("an array of {length} has no index {index}")]
    NoItem { index: f64, length: usize },
    #[error("\"{0}\" is not an index of an array")]
    NotAnIndex(String),
    #[error("there is no key \"{0}\"")]
    NoKey(String),
    #[error("the pattern is not valid: {0}")]
    BadPattern(String),
    #[error("nothing matches the pattern \"{pattern}\"")]
    NoMatch { pattern: String, haystack: Value },
    #[error("a pattern cannot search a mapping")]
    InvalidHaystack,
    #[error("the match has no group \"{0}\"")]
    NoGroup(String),
    /// `found` is absent for a node of the wrong family, which is not evaluated.
    #[error("an operand is not {}", wanted.words())]
    WrongType { wanted: Type, found: Option<Value> },
    #[error(transparent)]
    Network(NetworkError),

    #[error("`{}` is read at a stage that has no run", .0.name())]
    NoRun(Source),
    #[error("`read-role` is used outside the steps of a game")]
    NoGame,
    #[error("`unchanged` needs the exercise's starter project")]
    NoStarter,
    #[error("`end-this-test` is used outside a test")]
    NoTest,
    #[error("the values are too large to check")]
    TooMuchWork,
    #[error("the flags and messages take too much room")]
    NoRoom,
    #[error("time ran out")]
    Interrupted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameKind {
    Variable,
    List,
    Sprite,
}

impl NameKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::List => "list",
            Self::Sprite => "sprite",
        }
    }
}

/// What an operand has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Value,
    Primitive,
    Text,
    Number,
    Key,
    Array,
    Collection,
    Iterable,
    Criterion,
    Action,
}

impl Type {
    pub fn words(self) -> &'static str {
        match self {
            Self::Value => "a value",
            Self::Primitive => "a text or a number",
            Self::Text => "a text",
            Self::Number => "a number",
            Self::Key => "a text or a whole number",
            Self::Array => "a list",
            Self::Collection => "a list or a mapping",
            Self::Iterable => "something with a length",
            Self::Criterion => "a criterion",
            Self::Action => "an action",
        }
    }
}

impl Problem {
    /// The names by which a `catch` takes it. A problem without any cannot be caught.
    pub fn kinds(&self) -> &'static [&'static str] {
        match self {
            Self::NoSuchName { kind: NameKind::Variable, .. } => &["missing_variable"],
            Self::NoSuchName { kind: NameKind::List, .. } => &["missing_list"],
            Self::NoSuchName { kind: NameKind::Sprite, .. } | Self::NoKey(_) => &["collection_valueNotFound"],
            Self::NoItem { .. } => &["collection_keyInvalidForArray", "collection_valueNotFound"],
            Self::NotAnIndex(_) => &["collection_keyInvalidForArray"],
            Self::BadPattern(_) => &["regex_syntax"],
            Self::NoMatch { .. } => &["regex_noMatch"],
            Self::InvalidHaystack => &["regex_invalidHaystack"],
            Self::NoGroup(_) => &["regex_noGroup"],
            Self::WrongType { wanted, .. } => match wanted {
                Type::Value => &["typing_notValue"],
                Type::Primitive => &["typing_notPrimitive"],
                Type::Text => &["typing_notText"],
                Type::Number => &["typing_notNumeric"],
                Type::Key => &["typing_notMapkey"],
                Type::Array => &["typing_notCollection_notArray"],
                Type::Collection => &["typing_notCollection_notArray", "typing_notCollection_notMapping"],
                Type::Iterable => &["typing_notIterable"],
                Type::Criterion => &["typing_notCriterion"],
                Type::Action => &["typing_notAction"],
            },
            Self::Network(error) => match error {
                NetworkError::UrlSyntax(_) => &["network_url_syntax"],
                NetworkError::SchemeNotAllowed(_) => &["network_policy_schemeNotAllowed"],
                NetworkError::ServerNotAllowed(_) => &["network_policy_serverNotAllowed"],
                NetworkError::ServerNotFixed | NetworkError::TooManyRequests | NetworkError::BodyTooLarge => {
                    &["network_policy_other"]
                }
                NetworkError::External(_) => &["network_external"],
                NetworkError::StatusDisallowed(_) => &["network_statusDisallowed"],
                NetworkError::NotJson => &["network_respInvalid_notJson"],
            },
            Self::NoRun(_)
            | Self::NoGame
            | Self::NoStarter
            | Self::NoTest
            | Self::TooMuchWork
            | Self::NoRoom
            | Self::Interrupted => &[],
        }
    }
}
