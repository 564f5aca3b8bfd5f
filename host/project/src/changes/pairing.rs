//! Pairs the things of two lists by one likeness after another, in linear time for each.

use std::collections::HashMap;
use std::hash::Hash;

pub(super) struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    /// For each old one, its index among the new.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    pub(super) fn new(old: &'a [T], new: &'a [T]) -> Self {
        Self { old, new, partners: vec![None; old.len()], is_taken: vec![false; new.len()] }
    }

    /// Gives each old one that is still single the first single new one with the same key, if the two `agree`.
    pub(super) fn join_by<K: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> Option<K>, agree: impl Fn(&T, &T) -> bool) {
        let mut waiting = HashMap::<K, Vec<usize>>::new();
        for (index, new) in self.new.iter().enumerate().rev().filter(|(index, _)| !self.is_taken[*index]) {
            if let Some(key) = key(new) {
                waiting.entry(key).or_default().push(index);
            }
        }
        for (old, partner) in self.old.iter().zip(&mut self.partners).filter(|(_, partner)| partner.is_none()) {
            *partner = key(old).and_then(|key| waiting.get_mut(&key)?.pop_if(|index| agree(old, &self.new[*index])));
            if let Some(index) = *partner {
                self.is_taken[index] = true;
            }
        }
    }

    /// Each with its partner, if it has one.
    pub(super) fn old_ones(&self) -> impl Iterator<Item = (&'a T, Option<&'a T>)> {
        self.old.iter().zip(&self.partners).map(|(old, partner)| (old, partner.map(|index| &self.new[index])))
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = (&'a T, &'a T)> {
        self.old_ones().filter_map(|(old, new)| Some((old, new?)))
    }

    /// The new ones that have no partner.
    pub(super) fn added(&self) -> impl Iterator<Item = &'a T> {
        self.new.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken).map(|(new, _)| new)
    }
}
