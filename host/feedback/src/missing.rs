//! Hints on a variable, list, sprite or costume that a test needs and the project lacks.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use greenflag_decisions::{NameKind, Spec, composed, nearest};
use greenflag_project::Project;
use greenflag_vm::{DataName, Missing};

use crate::facts::Names;
use crate::words;

/// How many of the project's names a hint lists.
const MOST_NAMES: usize = 6;
/// How many pairs of names are compared for one project, in search of misspelt ones.
const MOST_COMPARISONS: usize = 100_000;

pub(crate) struct MissingNames<'p> {
    project: &'p Project,
    own: BTreeMap<NameKind, OwnNames<'p>>,
    /// The advice given so far.
    known: BTreeMap<(NameKind, String), String>,
    renamer: Renamer,
}

/// The project's names of one kind.
struct OwnNames<'p> {
    all: BTreeSet<Cow<'p, str>>,
    /// Those that the spec has no use for, so that the learner could rename them.
    spare: Vec<&'p str>,
}

impl<'p> MissingNames<'p> {
    pub(crate) fn new(spec: &Spec, project: &'p Project) -> Self {
        let (in_spec, targets) = (Names::used_by(spec), || project.targets().iter());
        let own = |kind: NameKind, names: BTreeSet<&'p str>| {
            let spare = names.iter().copied().filter(|name| !in_spec.of(kind).contains(*name)).collect();
            (kind, OwnNames { all: names.into_iter().map(composed).collect(), spare })
        };
        let own = [
            own(NameKind::Variable, targets().flat_map(|target| &target.variables).map(|it| &*it.name).collect()),
            own(NameKind::List, targets().flat_map(|target| &target.lists).map(|it| &*it.name).collect()),
            own(NameKind::Sprite, project.sprites().iter().map(|sprite| &*sprite.name).collect()),
        ];
        Self { project, own: own.into(), known: BTreeMap::new(), renamer: Renamer { comparisons: MOST_COMPARISONS } }
    }

    /// What is missing, and how to supply it.
    pub(crate) fn hint(&mut self, missing: &Missing) -> Option<String> {
        let (kind, name) = match missing {
            Missing::Variable(name) => (NameKind::Variable, name),
            Missing::List(name) => (NameKind::List, name),
            Missing::Sprite(name) => (NameKind::Sprite, name),
            Missing::Costume { sprite, costume } => return Some(self.costume(sprite, costume)),
            Missing::Writer(data) => {
                let is_there = match data {
                    DataName::Variable(name) => self.has(NameKind::Variable, name),
                    DataName::List(name) => self.has(NameKind::List, name),
                };
                return is_there.then(|| never_written(data));
            }
            Missing::VisibleSprite(name) => {
                let name = words::plain(name);
                return Some(format!(
                    "The test tried to click {name}, but it was hidden. Nobody can click a hidden sprite."
                ));
            }
            // A picture has a paragraph of its own.
            Missing::Picture { .. } => return None,
        };
        let advice = self.how_to_supply(kind, name);
        Some(format!(
            "The test uses a {} named {}, but your project has none. {advice}",
            kind.word(),
            words::quoted(name)
        ))
    }

    pub(crate) fn how_to_supply(&mut self, kind: NameKind, name: &str) -> String {
        let key = (kind, name.to_owned());
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let (confusable, how_to_make) = match kind {
            NameKind::Variable => (Some(NameKind::List), "Use \"Make a Variable\" to make one with exactly that name."),
            NameKind::List => (Some(NameKind::Variable), "Use \"Make a List\" to make one with exactly that name."),
            NameKind::Sprite => (None, "Give your sprite exactly that name."),
        };
        let advice = match confusable.filter(|other| self.has(*other, name)) {
            Some(other) => {
                let (name, is, should_be) = (words::quoted(name), other.word(), kind.word());
                format!("Your {name} is a {is}, but it has to be a {should_be}. {how_to_make}")
            }
            None => self.renamer.advice(kind.word(), name, &self.own[&kind].spare, how_to_make),
        };
        self.known.insert(key, advice.clone());
        advice
    }

    fn costume(&mut self, sprite: &str, costume: &str) -> String {
        let owner = self.project.targets().iter().find(|target| target.name == sprite);
        let own: Vec<_> = owner.iter().flat_map(|target| &target.costumes).map(|it| &*it.name).collect();
        let advice = self.renamer.advice("costume", costume, &own, "Add one with exactly that name.");
        let (costume, sprite) = (words::quoted(costume), words::plain(sprite));
        format!("The test needs a costume named {costume} for {sprite}, but there is none. {advice}")
    }

    fn has(&self, kind: NameKind, name: &str) -> bool {
        self.own[&kind].all.contains(&*composed(name))
    }
}

struct Renamer {
    /// How many are left.
    comparisons: usize,
}

impl Renamer {
    /// To rename one of the project's `own`, if it seems to be meant, or else to make a new one.
    fn advice(&mut self, kind: &str, name: &str, own: &[&str], how_to_make: &str) -> String {
        let compared = &own[..own.len().min(self.comparisons)];
        self.comparisons -= compared.len();
        if let Some(near) = nearest(name, compared.iter().copied()) {
            let (near, name) = (words::quoted(near), words::quoted(name));
            return format!("You have a {kind} named {near}. Rename it to exactly {name}.");
        }
        if !(1..=MOST_NAMES).contains(&own.len()) {
            return how_to_make.to_owned();
        }
        let own: Vec<_> = own.iter().map(|name| words::quoted(name)).collect();
        format!("{how_to_make} So far you have {}.", words::joined(&own))
    }
}

pub(crate) fn never_written(name: &DataName) -> String {
    match name {
        DataName::Variable(name) => {
            format!("None of your scripts sets or changes the variable {}, so it holds no result.", words::quoted(name))
        }
        DataName::List(name) => {
            format!("None of your scripts fills or empties the list {}, so it holds no result.", words::quoted(name))
        }
    }
}
