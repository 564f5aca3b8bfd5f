//! What a whole spec can tell about a project, so that a representation keeps it.

use std::collections::HashSet;

use greenflag_project::{Named, Observer};
use greenflag_vm::{Action, Ending, Read, Setup, SpriteProperty};

use super::game::{Act, Aspect, Game, Role, Setting, Subject};
use super::node::Operand;
use super::reads::ReadFinder;
use super::{MainTest, Spec, Test};
use crate::play::name_fits;
use crate::{NameKind, composed};

/// The default is for a project without a spec, of which nothing is read.
#[derive(Debug, Default)]
pub struct Observed {
    /// In capitals, since some are matched in any letter case. An absent name stands for all of its kind.
    names: HashSet<(Named, Option<String>)>,
    /// Likewise, those in block patterns, which may be of any kind.
    in_patterns: HashSet<String>,
    /// Whether it compares the project with its starter, in which every name counts.
    compares: bool,
    overwritten: HashSet<(Named, String)>,
    roles: Vec<Role>,
    watches: bool,
}

impl Observed {
    pub fn by(spec: &Spec) -> Self {
        let tests = || spec.tests().flat_map(MainTest::attempts);
        let overwritten = tests().map(|test| initial_data(&test.setup)).reduce(|one, other| &one & &other);
        let mut observed =
            Self { overwritten: overwritten.unwrap_or_default(), roles: spec.roles.clone(), ..Self::default() };
        let mut finder = ReadFinder::default();
        tests().for_each(|test| observed.add_test(test, &mut finder));
        let games = || tests().filter_map(|test| test.game.as_deref());
        games().flat_map(Game::acts).for_each(|act| observed.add_act(act));
        for reading in Operand::reachable(games().flat_map(Game::conditions)).filter_map(|node| node.reading()) {
            observed.add_subject(&reading.subject);
        }
        observed
    }

    fn add(&mut self, kind: Named, name: Option<&str>) {
        self.names.insert((kind, name.map(key)));
    }

    fn add_test(&mut self, test: &Test, finder: &mut ReadFinder) {
        let setup = &test.setup;
        self.watches |= test.game.is_some() || setup.frames.is_some() || !setup.snapshots.is_empty();
        match &setup.ending {
            Ending::Settled { reads, .. } => reads.iter().for_each(|read| self.add_read(read)),
            _ if test.criterion.operands().next().is_none() && test.hooks.is_empty() => {}
            _ => finder.find(&test.criterion, &test.hooks).iter().for_each(|read| self.add_read(read)),
        }
        setup.variables.iter().for_each(|(name, _)| self.add(Named::Variable, Some(name)));
        setup.lists.iter().for_each(|(name, _)| self.add(Named::List, Some(name)));
        let clicked = setup.events.iter().filter_map(|event| match &event.action {
            Action::Click(sprite) => Some(sprite),
            _ => None,
        });
        for sprite in clicked.chain(setup.sprites.iter().map(|sprite| &sprite.name)) {
            self.add(Named::Sprite, Some(sprite));
            self.watches = true;
        }
        setup.sprites.iter().flat_map(|sprite| &sprite.costume).for_each(|name| self.add(Named::Costume, Some(name)));
    }

    fn add_read(&mut self, read: &Read) {
        match read {
            Read::Variable(name) => self.add(Named::Variable, name.as_deref()),
            Read::List(name) => self.add(Named::List, name.as_deref()),
            Read::Sprite { name, property } => {
                self.add(Named::Sprite, name.as_deref());
                if property.is_none_or(|property| property == SpriteProperty::Costume) {
                    self.add(Named::Costume, None);
                }
                self.watches = true;
            }
            Read::PenCount | Read::PenLength | Read::PenLines => self.watches = true,
            _ => {}
        }
    }

    fn add_act(&mut self, act: &Act) {
        match act {
            Act::Broadcast(message) => self.add(Named::Message, Some(message)),
            Act::Set(settings) => {
                let costumes = settings.iter().filter_map(|(_, setting)| match setting {
                    Setting::Sprite(_, sprite) => sprite.costume.as_ref(),
                    Setting::Backdrop(name) => Some(name),
                    Setting::Variable(_) | Setting::List(_) => None,
                });
                costumes.for_each(|name| self.add(Named::Costume, Some(name)));
            }
            _ => {}
        }
    }

    fn add_subject(&mut self, subject: &Subject) {
        match subject {
            Subject::Backdrop | Subject::Sprite(_, Aspect::Costume) => self.add(Named::Costume, None),
            Subject::Sprite(_, Aspect::OwnVariable(name, _)) => self.add(Named::Variable, Some(name)),
            Subject::Blocks(_, pattern) => self.in_patterns.extend(pattern.names().into_iter().map(key)),
            Subject::Changes { .. } => self.compares = true,
            Subject::Sound(_, Some(name)) => self.add(Named::Sound, Some(name)),
            Subject::Broadcast { message: Some(name), .. } => self.add(Named::Message, Some(name)),
            _ => {}
        }
    }
}

impl Observer for Observed {
    fn reads(&self, kind: Named, name: &str) -> bool {
        let role_kind = match kind {
            Named::Sprite | Named::Costume => Some(NameKind::Sprite),
            Named::Variable => Some(NameKind::Variable),
            Named::List => Some(NameKind::List),
            _ => None,
        };
        let is_in_pattern = |name: &str| self.in_patterns.contains(&key(name));
        let mut words = name.split_whitespace().filter(|word| !["%s", "%n", "%b"].contains(word));
        self.compares
            || is_in_pattern(name)
            || (kind == Named::CustomBlock && words.any(is_in_pattern))
            || [None, Some(key(name))].into_iter().any(|name| self.names.contains(&(kind, name)))
            || self.roles.iter().any(|role| Some(role.kind) == role_kind && name_fits(role, name))
    }

    fn overwrites(&self, kind: Named, name: &str) -> bool {
        self.overwritten.contains(&(kind, composed(name).into_owned()))
    }

    fn watches(&self) -> bool {
        self.watches
    }
}

fn key(name: &str) -> String {
    composed(name.trim()).to_uppercase()
}

fn initial_data(setup: &Setup) -> HashSet<(Named, String)> {
    let variables = setup.variables.iter().map(|(name, _)| (Named::Variable, name));
    let all = variables.chain(setup.lists.iter().map(|(name, _)| (Named::List, name)));
    all.map(|(kind, name)| (kind, composed(name).into_owned())).collect()
}
