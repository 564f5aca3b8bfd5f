//! Finds the sprites, variables and lists of a project that have a spec's roles.

use std::collections::{BTreeMap, BTreeSet};

use greenflag_project::{Project, truncate_chars};
use greenflag_vm::{Data, DataId, Program, Touchable, Watch};

use super::Fault;
use crate::game::{Needs, Place, Role, Search};
use crate::{NameKind, composed, nearest};

/// How many things are tried for a role that no name fits, unless there are more such roles.
const MOST_GUESSES: usize = 8;
/// How many names of each kind are compared with the roles' words, and how much of each.
const MOST_NAMES: usize = 500;
const NAME_LETTERS: usize = 100;

/// What has a role in a project.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    /// As the project spells it.
    pub name: String,
    /// Whether nothing in its name speaks for it.
    pub is_guess: bool,
    pub(super) id: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Id {
    Target(usize),
    Data(DataId),
}

/// The holders of the roles that one test needs.
#[derive(Debug, Default)]
pub struct Assignment {
    pub(super) holders: BTreeMap<Role, Holder>,
    /// Those of the holders that are sprites.
    pub(super) targets: BTreeSet<usize>,
    /// One for each of [`Needs::contacts`].
    pub(super) watches: Vec<Watch>,
    /// One for each of [`Needs::own_variables`].
    pub(super) own_variables: Vec<DataId>,
    /// The first thing that the project lacks. If there is one, the rest is incomplete.
    pub(super) missing: Option<Fault>,
}

impl Assignment {
    pub fn holder(&self, role: &Role) -> Option<&Holder> {
        self.holders.get(role)
    }

    pub fn holders(&self) -> impl Iterator<Item = (&Role, &Holder)> {
        self.holders.iter()
    }

    /// Nothing for the role that stands for every sprite.
    pub(super) fn target(&self, role: &Role) -> Option<usize> {
        if let Id::Target(index) = self.holder(role)?.id { Some(index) } else { None }
    }
}

/// What has each role of a spec, in all its tests.
pub(crate) struct RoleHolders {
    pub(super) by_role: Vec<Option<Holder>>,
    /// For each role that no name fits, what could have it, the likeliest first.
    pub(super) guesses: Vec<Vec<Holder>>,
    /// By owner and by name in small letters.
    variables: BTreeMap<(usize, String), DataId>,
}

/// A sprite, variable or list.
struct Thing<'p> {
    id: Id,
    kind: NameKind,
    name: &'p str,
    /// In small letters: its name, and then those of its costumes.
    names: Vec<String>,
    /// For a sprite, whether it has a script. For data, whether a script writes it.
    is_used: bool,
    is_on_stage: bool,
}

/// How well a name fits a role, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Same,
    Contains,
    Misspelt,
    Costume,
}

impl RoleHolders {
    /// A role that no name fits gets its likeliest guess.
    pub(crate) fn find(roles: &[Role], project: &Project, program: &Program) -> Self {
        let things = things(project, program);
        let mut fits = Vec::new();
        for role in roles {
            let of_kind = things.iter().enumerate().filter(|(_, thing)| may_have(role, thing));
            let compared = of_kind.take(if role.is_exact() { usize::MAX } else { MOST_NAMES });
            fits.extend(compared.filter_map(|(index, thing)| {
                let fit = fit(role, thing.name, &thing.names)?;
                // A variable that no script writes is a leftover, however well it is named.
                let is_idle = !thing.is_used && role.kind != NameKind::Sprite;
                Some(((is_idle, fit, !thing.is_used, !thing.is_on_stage), role.index, index))
            }));
        }
        fits.sort_unstable();

        let (mut by_role, mut is_taken) = (vec![None; roles.len()], vec![false; things.len()]);
        let holder = |thing: &Thing<'_>, is_guess| Holder { name: thing.name.to_owned(), is_guess, id: thing.id };
        for (_, role, index) in fits {
            if by_role[role].is_none() && (roles[role].is_exact() || !std::mem::replace(&mut is_taken[index], true)) {
                by_role[role] = Some(holder(&things[index], false));
            }
        }
        let mut guesses = vec![Vec::new(); roles.len()];
        let most_guesses = MOST_GUESSES.max(by_role.iter().filter(|holder| holder.is_none()).count());
        for (role, guesses) in roles.iter().zip(&mut guesses) {
            if by_role[role.index].is_none() && matches!(role.search, Search::Words { by_name_only: false, .. }) {
                let free =
                    things.iter().zip(&is_taken).filter(|(thing, is_taken)| !**is_taken && may_have(role, thing));
                let mut free: Vec<_> = free.map(|(thing, _)| thing).collect();
                free.retain(|thing| thing.is_used || role.kind == NameKind::Sprite);
                free.sort_by_key(|thing| !thing.is_used);
                guesses.extend(free.into_iter().take(most_guesses).map(|thing| holder(thing, true)));
                by_role[role.index] =
                    guesses.iter().find(|guess| !by_role.iter().flatten().any(|it| it == *guess)).cloned();
            }
        }
        let variables = program.data().filter(|data| !data.id.is_list);
        Self {
            by_role,
            guesses,
            variables: variables.map(|data| ((data.id.owner, small(data.name)), data.id)).collect(),
        }
    }

    /// With the guesses that were made for a project with the same names.
    pub(crate) fn guessing_as<'a>(mut self, earlier: impl Iterator<Item = &'a Assignment>) -> Self {
        for (role, holder) in earlier.flat_map(Assignment::holders).filter(|(_, holder)| holder.is_guess) {
            if let Some(same) = self.guesses[role.index].iter().find(|guess| guess.name == holder.name) {
                self.by_role[role.index] = Some(same.clone());
            }
        }
        self
    }

    pub(super) fn assignment(&self, needs: &Needs) -> Assignment {
        let roles = || needs.roles.iter().filter(|role| !role.is_everyone());
        let holders = roles().filter_map(|role| Some((role.clone(), self.by_role[role.index].clone()?))).collect();
        let mut assignment = Assignment { holders, ..Assignment::default() };
        assignment.targets = roles().filter_map(|role| assignment.target(role)).collect();
        let lacking = roles().find(|role| self.by_role[role.index].is_none());
        assignment.missing =
            lacking.cloned().map(Fault::MissingRole).or_else(|| self.complete(&mut assignment, needs).err());
        assignment
    }

    fn complete(&self, assignment: &mut Assignment, needs: &Needs) -> Result<(), Fault> {
        let target =
            |assignment: &Assignment, role| assignment.target(role).ok_or_else(|| Fault::MissingRole(role.clone()));
        for (role, place) in &needs.contacts {
            let thing = match place {
                Place::Role(other) => Touchable::Sprite(target(assignment, other)?),
                Place::Color(color) => Touchable::Color(*color),
                Place::Edge => Touchable::Edge,
                Place::Pointer | Place::Point(_) => Touchable::Pointer,
            };
            assignment.watches.push(Watch { sprite: target(assignment, role)?, thing });
        }
        for (role, name) in &needs.own_variables {
            let found = self.variables.get(&(target(assignment, role)?, small(name)));
            assignment.own_variables.push(*found.ok_or_else(|| Fault::MissingVariable(role.clone(), name.clone()))?);
        }
        Ok(())
    }
}

fn things<'p>(project: &'p Project, program: &'p Program) -> Vec<Thing<'p>> {
    let targets = project.targets().iter().enumerate().map(|(index, target)| Thing {
        id: Id::Target(index),
        kind: NameKind::Sprite,
        name: &target.name,
        names: [&target.name]
            .into_iter()
            .chain(target.costumes.iter().take(3).map(|it| &it.name))
            .map(|it| small(it))
            .collect(),
        is_used: target.scripts.iter().any(|script| script.hat().is_some() && script.blocks.len() > 1),
        is_on_stage: index == 0,
    });
    let data = program.data().map(|Data { id, name, is_written }| Thing {
        id: Id::Data(id),
        kind: if id.is_list { NameKind::List } else { NameKind::Variable },
        name,
        names: vec![small(name)],
        is_used: is_written,
        is_on_stage: id.owner == 0,
    });
    targets.chain(data).collect()
}

fn may_have(role: &Role, thing: &Thing<'_>) -> bool {
    role.kind == thing.kind
        && match role.search {
            Search::Exact => true,
            Search::Words { .. } if role.kind == NameKind::Sprite => !thing.is_on_stage,
            Search::Words { global, .. } => thing.is_on_stage || !global,
            Search::Everyone => false,
        }
}

/// Whether the name of a sprite, variable or list speaks for its having the role.
pub(crate) fn name_fits(role: &Role, name: &str) -> bool {
    !role.is_everyone() && fit(role, name, &[small(name)]).is_some()
}

/// `names` are those of [`Thing::names`].
fn fit(role: &Role, spelling: &str, names: &[String]) -> Option<Fit> {
    let Search::Words { words, by_name_only, .. } = &role.search else {
        return (composed(&role.name) == composed(spelling)).then_some(Fit::Same);
    };
    let (name, costumes) = names.split_first()?;
    if words.contains(name) {
        Some(Fit::Same)
    } else if role.fits(name) {
        Some(Fit::Contains)
    } else if *by_name_only {
        None
    } else if nearest(name, words.iter().map(String::as_str)).is_some() {
        Some(Fit::Misspelt)
    } else {
        costumes.iter().any(|costume| role.fits(costume)).then_some(Fit::Costume)
    }
}

pub(super) fn small(name: &str) -> String {
    composed(&truncate_chars(name.trim(), NAME_LETTERS)).to_lowercase()
}
