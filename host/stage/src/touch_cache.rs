//! Recent answers about touching. A script that waits for a touch asks the same thing thousands of times a frame.

use crate::look::Look;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question {
    Sprites,
    Point([f64; 2]),
    Color { color: [u8; 3], mask: Option<[u8; 3]>, pen_changes: u64 },
}

/// Everything that an answer depends on.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub question: Question,
    pub look: &'a Look,
    pub neighbours: &'a [Look],
    pub refinements: u64,
}

#[derive(Default)]
pub(crate) struct TouchCache {
    /// In groups of [`TouchCache::WAYS`], the latest first; empty until something is remembered.
    entries: Vec<Option<Entry>>,
}

struct Entry {
    question: Question,
    look: Look,
    neighbours: Vec<Look>,
    refinements: u64,
    answer: bool,
}

impl TouchCache {
    const GROUP_BITS: u32 = 7;
    const WAYS: usize = 4;
    /// Crowds aren't remembered, which keeps the cache under two megabytes.
    const MOST_NEIGHBOURS: usize = 32;

    pub(crate) fn recall(&self, situation: Situation) -> Option<bool> {
        let mut group = self.entries.get(Self::group(situation))?.iter().flatten();
        let entry = group.find(|entry| {
            entry.question == situation.question
                && entry.refinements == situation.refinements
                && entry.look == *situation.look
                && entry.neighbours == situation.neighbours
        })?;
        Some(entry.answer)
    }

    pub(crate) fn remember(&mut self, situation: Situation, answer: bool) {
        let Situation { question, look, neighbours, refinements } = situation;
        if neighbours.len() > Self::MOST_NEIGHBOURS {
            return;
        }
        self.entries.resize_with(Self::WAYS << Self::GROUP_BITS, || None);
        let group = &mut self.entries[Self::group(situation)];
        group.rotate_right(1);
        group[0] = Some(Entry { question, look: *look, neighbours: neighbours.to_vec(), refinements, answer });
    }

    fn group(Situation { question, look, neighbours, .. }: Situation) -> std::ops::Range<usize> {
        let subject = match question {
            Question::Point(_) => 0,
            Question::Sprites => neighbours.first().map_or(0, |other| other.target as u64),
            Question::Color { color: [red, green, blue], .. } => u32::from_le_bytes([red, green, blue, 1]).into(),
        };
        let parts = [look.x.to_bits(), look.y.to_bits(), look.target as u64, subject];
        let hash =
            parts.iter().fold(0, |hash: u64, part| (hash.rotate_left(29) ^ part).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        let start = (hash >> (u64::BITS - Self::GROUP_BITS)) as usize * Self::WAYS;
        start..start + Self::WAYS
    }
}
