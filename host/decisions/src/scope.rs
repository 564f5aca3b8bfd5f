//! The flags and messages of the spec, a category or a main test.

use std::sync::Arc;

use crate::spec::Level;
use crate::{Key, Mapping, Message, Problem, Value};

pub(crate) struct Scope {
    /// What its next evaluation reads.
    pub flags: Arc<Mapping>,
    /// Only what it and its children wrote, so that a flag it merely inherited cannot undo a sibling's change.
    written: Mapping,
    messages: Vec<(Level, Message)>,
    /// Bytes left for its own flags and messages.
    room: usize,
}

impl Scope {
    pub(crate) fn new(flags: Arc<Mapping>, room: usize) -> Self {
        Self { flags, written: Mapping::default(), messages: Vec::new(), room }
    }

    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), Problem> {
        self.room = self.room.checked_sub(bytes).ok_or(Problem::NoRoom)?;
        Ok(())
    }

    pub(crate) fn write(&mut self, flags: &Mapping) {
        merge(Arc::make_mut(&mut self.flags), flags);
        merge(&mut self.written, flags);
    }

    pub(crate) fn send(&mut self, level: Level, message: Message) {
        self.messages.push((level, message));
    }

    pub(crate) fn take_messages(&mut self, level: Level) -> Vec<Message> {
        self.messages.extract_if(.., |(to, _)| *to == level).map(|(_, message)| message).collect()
    }

    /// Takes over what a finished child wrote, and the messages that it sent upwards.
    pub(crate) fn absorb(&mut self, child: Self) {
        self.write(&child.written);
        self.messages.extend(child.messages);
    }
}

fn merge(old: &mut Mapping, new: &Mapping) {
    for (key, new) in &new.entries {
        let (Some(old), Value::Mapping(new)) = (old.entries.get_mut(key), new) else {
            old.entries.insert(key.clone(), new.clone());
            continue;
        };
        if !matches!(old, Value::Mapping(_)) {
            *old = Value::record([("", old.clone())]);
        }
        if let Value::Mapping(old) = old {
            merge(Arc::make_mut(old), new);
        }
    }
}

/// The mapping that holds only `value`, under `first` and then each of `rest`.
pub(crate) fn flag(first: Key, rest: Vec<Key>, value: Value) -> Mapping {
    let single = |key, value| Mapping { entries: [(key, value)].into(), ..Mapping::default() };
    single(first, rest.into_iter().rfold(value, |value, key| Value::Mapping(Arc::new(single(key, value)))))
}
