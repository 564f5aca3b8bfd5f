//! A struct for each message of `messages/en.ftl`, and an enum for each set of keys. The build script writes them.

// This turns a message or a key that nothing uses into a compile error.
#![deny(dead_code)]
#![allow(clippy::pedantic, clippy::enum_variant_names)]

use greenflag_decisions::NameKind;

use crate::phrase::{Count, Phrase};

include!(concat!(env!("OUT_DIR"), "/messages.rs"));

impl From<NameKind> for Kind {
    fn from(kind: NameKind) -> Self {
        match kind {
            NameKind::Variable => Self::Variable,
            NameKind::List => Self::List,
            NameKind::Sprite => Self::Sprite,
        }
    }
}

/// Makes a [`Phrase`] of a message and its variables. For `step-stop` with `$frames`, write
/// `message!(StepStop { frames: 12_u64 })`.
macro_rules! message {
    ($name:ident $({ $($field:ident $(: $value:expr)?),* $(,)? })?) => {
        $crate::messages::$name { $($($field: $crate::messages::message!(@value $field $($value)?).into()),*)? }
            .into_phrase()
    };
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}

pub(crate) use message;
