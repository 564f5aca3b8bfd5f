//! Matches a spec's names to a project's when they differ only in their Unicode form.
//!
//! Unicode can write `é` as one letter, or as `e` and an accent. The two look the same, so both must match.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use greenflag_project::Project;
use greenflag_vm::{Action, DataName, Ending, Read, Setup};
use icu_normalizer::ComposingNormalizerBorrowed;

use crate::NameKind;

/// The text with each accent joined to its letter, which is Unicode's form NFC.
pub fn composed(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { ComposingNormalizerBorrowed::new_nfc().normalize(text) }
}

/// How a project spells those of its names that can be spelt in several ways.
#[derive(Debug)]
pub struct Spellings {
    variables: Names,
    lists: Names,
    sprites: Names,
    costumes: Names,
}

impl Spellings {
    pub fn of(project: &Project) -> Self {
        let targets = || project.targets().iter();
        Self {
            variables: Names::new(targets().flat_map(|target| &target.variables).map(|variable| &variable.name)),
            lists: Names::new(targets().flat_map(|target| &target.lists).map(|list| &list.name)),
            sprites: Names::new(targets().map(|target| &target.name)),
            costumes: Names::new(targets().flat_map(|target| &target.costumes).map(|costume| &costume.name)),
        }
    }

    /// The setup, with its names as the project spells them.
    pub fn applied_to(&self, mut setup: Setup) -> Setup {
        if [&self.variables, &self.lists, &self.sprites, &self.costumes].iter().all(|names| names.0.is_empty()) {
            return setup;
        }
        for name in &mut setup.results {
            match name {
                DataName::Variable(name) => self.variables.respell(name),
                DataName::List(name) => self.lists.respell(name),
            }
        }
        if let Ending::Settled { reads, .. } = &mut setup.ending {
            *reads = std::mem::take(reads).into_iter().map(|read| self.respell_read(read)).collect();
        }
        setup.variables.iter_mut().for_each(|(name, _)| self.variables.respell(name));
        setup.lists.iter_mut().for_each(|(name, _)| self.lists.respell(name));
        for sprite in &mut setup.sprites {
            self.sprites.respell(&mut sprite.name);
            sprite.costume.iter_mut().for_each(|costume| self.costumes.respell(costume));
        }
        for event in &mut setup.events {
            if let Action::Click(sprite) = &mut event.action {
                self.sprites.respell(sprite);
            }
        }
        setup
    }

    fn respell_read(&self, mut read: Read) -> Read {
        match &mut read {
            Read::Variable(Some(name)) => self.variables.respell(name),
            Read::List(Some(name)) => self.lists.respell(name),
            Read::Sprite { name: Some(name), .. } => self.sprites.respell(name),
            _ => {}
        }
        read
    }

    /// The project's spelling of a name, if that is another one.
    pub(crate) fn own(&self, kind: NameKind, name: &str) -> Option<&str> {
        match kind {
            NameKind::Variable => self.variables.own(name),
            NameKind::List => self.lists.own(name),
            NameKind::Sprite => self.sprites.own(name),
        }
    }
}

/// The spellings in use, by their composed form.
#[derive(Debug)]
struct Names(HashMap<String, BTreeSet<String>>);

impl Names {
    fn new<'p>(names: impl Iterator<Item = &'p String>) -> Self {
        let mut spellings = HashMap::<_, BTreeSet<_>>::new();
        for name in names.filter(|name| !name.is_ascii()) {
            spellings.entry(composed(name).into_owned()).or_default().insert(name.clone());
        }
        Self(spellings)
    }

    fn own(&self, name: &str) -> Option<&str> {
        let spellings = self.0.get(&*composed(name)).filter(|spellings| !spellings.contains(name))?;
        spellings.first().map(String::as_str)
    }

    fn respell(&self, name: &mut String) {
        if let Some(own) = self.own(name) {
            own.clone_into(name);
        }
    }
}
