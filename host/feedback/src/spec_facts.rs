//! The names that a spec uses, and the values that it expects.

use std::collections::BTreeSet;

use greenflag_decisions::node::Selector;
use greenflag_decisions::{MainTest, NameKind, Operand, Source, Spec, Test, Value};
use greenflag_project::truncate_bytes;
use greenflag_vm::{Action, Setup};

use crate::Limits;
use crate::criterion::{Comparison, Relation};

/// Names that tests set up or look at.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Names {
    pub variables: BTreeSet<String>,
    pub lists: BTreeSet<String>,
    pub sprites: BTreeSet<String>,
    /// Whether any test plays, or looks at sprites or the pen, rather than only giving answers and data.
    pub uses_stage: bool,
}

impl Names {
    pub fn used_by(spec: &Spec) -> Self {
        let mut names = Self::read_by(spec.nodes());
        names.uses_stage |= spec.tests().flat_map(MainTest::attempts).any(|test| test.game.is_some());
        for role in spec.roles.iter().filter(|role| role.is_exact()) {
            names.of_mut(role.kind).insert(role.name.clone());
        }
        for setup in spec.tests().flat_map(MainTest::attempts).map(|test| &test.setup) {
            names.variables.extend(setup.variables.iter().map(|(name, _)| name.clone()));
            names.lists.extend(setup.lists.iter().map(|(name, _)| name.clone()));
            names.sprites.extend(setup.sprites.iter().map(|sprite| sprite.name.clone()));
            names.sprites.extend(clicked_sprites(setup).cloned());
            names.uses_stage |= setup.frames.is_some() || !setup.events.is_empty() || !setup.sprites.is_empty();
        }
        names
    }

    pub(crate) fn read_by<'a>(nodes: impl Iterator<Item = &'a Operand>) -> Self {
        let mut names = Self::default();
        for selector in nodes.filter_map(|node| Selector::of(node)) {
            names.uses_stage |= matches!(selector.source, Source::Sprites | Source::Pen);
            names.sprites.extend(selector.owner.as_deref().map(str::to_owned));
            let set = match selector.source {
                Source::Variables => &mut names.variables,
                Source::Lists => &mut names.lists,
                Source::Sprites => &mut names.sprites,
                _ => continue,
            };
            set.extend(selector.key(0).as_deref().map(str::to_owned));
        }
        names
    }

    pub fn of_mut(&mut self, kind: NameKind) -> &mut BTreeSet<String> {
        match kind {
            NameKind::Variable => &mut self.variables,
            NameKind::List => &mut self.lists,
            NameKind::Sprite => &mut self.sprites,
        }
    }

    pub(crate) fn of(&self, kind: NameKind) -> &BTreeSet<String> {
        match kind {
            NameKind::Variable => &self.variables,
            NameKind::List => &self.lists,
            NameKind::Sprite => &self.sprites,
        }
    }
}

fn clicked_sprites(setup: &Setup) -> impl Iterator<Item = &String> {
    setup.events.iter().filter_map(|event| match &event.action {
        Action::Click(sprite) => Some(sprite),
        _ => None,
    })
}

/// The fixed values that a test wants the project's results to be or to contain, list items included.
pub fn expected_values(test: &Test, limits: &Limits) -> Vec<String> {
    let comparisons = criteria(test).filter_map(|node| Comparison::of(node, true)).filter(|it| !it.negated);
    let expected = comparisons.flat_map(|comparison| match comparison.relation {
        Relation::Order(_) | Relation::FitsPattern => &[],
        Relation::ContainsParts(parts) => parts,
        _ => comparison.expected.map_or(&[][..], |side| std::slice::from_ref(side.node)),
    });
    let values =
        expected.filter_map(|node| node.constant()).flat_map(|value| std::iter::once(value).chain(value.items()));
    values
        .filter_map(Value::text)
        .take(limits.expected_values)
        .map(|text| truncate_bytes(&text, limits.text_bytes))
        .collect()
}

/// The nodes of a test's criterion. Tests can share a huge one, so only its start is looked at.
pub(crate) fn criteria(test: &Test) -> impl Iterator<Item = &Operand> {
    const MOST_NODES: usize = 2_000;
    Operand::reachable([&test.criterion]).take(MOST_NODES)
}
