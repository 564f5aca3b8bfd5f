//! Hints on a variable, list, sprite or costume that a test needs and the project lacks.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use greenflag_decisions::{NameKind, Problem, Spec, Status, composed, nearest};
use greenflag_project::Project;
use greenflag_vm::{DataName, Missing};

use super::{FailedTest, MOST_HINTS};
use crate::messages::message;
use crate::phrase::Phrase;
use crate::{Names, show};

/// The most names of the project that a hint lists.
const MOST_NAMES: usize = 6;
/// How many pairs of names are compared for one project, in search of misspelt ones.
const MOST_COMPARISONS: usize = 100_000;

pub(super) fn missing_names(failed: &mut FailedTest<'_, '_>) -> Vec<Phrase> {
    let FailedTest { attempt, names, .. } = failed;
    // The failure itself says that this name is missing, so its hint gives only the advice.
    let reported = match &attempt.status {
        Status::Failed(failure) => match &failure.problem {
            Problem::NoSuchName { kind, name } => Some((*kind, name)),
            _ => None,
        },
        _ => None,
    };
    let mut hints = Vec::from_iter(reported.map(|(kind, name)| names.how_to_supply(kind, name)));
    for missing in attempt.run.iter().flat_map(|run| &run.missing) {
        if hints.len() >= MOST_HINTS {
            break;
        }
        let mut missing_name = |kind, name| (reported != Some((kind, name))).then(|| names.missing_name(kind, name));
        let hint = match missing {
            Missing::Variable(name) => missing_name(NameKind::Variable, name),
            Missing::List(name) => missing_name(NameKind::List, name),
            Missing::Sprite(name) => missing_name(NameKind::Sprite, name),
            Missing::Costume { sprite, costume } => Some(names.missing_costume(sprite, costume)),
            Missing::Writer(data) => {
                let is_reported = matches!(attempt.status, Status::NeverWritten(_));
                (!is_reported && names.has_data(data)).then(|| never_written(data))
            }
            Missing::VisibleSprite(name) => Some(message!(HintHiddenSprite { sprite: show::plain(name) })),
            // A missing picture gets a paragraph of its own.
            Missing::Picture { .. } => None,
        };
        hints.extend(hint.filter(|hint| !hints.contains(hint)));
    }
    hints
}

pub(crate) fn never_written(data: &DataName) -> Phrase {
    match data {
        DataName::Variable(name) => message!(VariableNeverWritten { name: show::quoted(name) }),
        DataName::List(name) => message!(ListNeverWritten { name: show::quoted(name) }),
    }
}

/// Works out how the learner can supply a missing name, from the names that the project has.
pub(crate) struct NameAdvisor<'p> {
    project: &'p Project,
    existing: BTreeMap<NameKind, ExistingNames<'p>>,
    /// The advice that has been worked out so far.
    cache: BTreeMap<(NameKind, String), Phrase>,
    comparisons_left: usize,
}

/// The project's names of one kind.
struct ExistingNames<'p> {
    all: BTreeSet<Cow<'p, str>>,
    /// Those that the spec does not use, so that the learner could rename them.
    unused: Vec<&'p str>,
}

impl<'p> NameAdvisor<'p> {
    pub(crate) fn new(spec: &Spec, project: &'p Project) -> Self {
        let (in_spec, targets) = (Names::used_by(spec), || project.targets().iter());
        let existing = |kind: NameKind, names: BTreeSet<&'p str>| {
            let unused = names.iter().copied().filter(|name| !in_spec.of(kind).contains(*name)).collect();
            (kind, ExistingNames { all: names.into_iter().map(composed).collect(), unused })
        };
        let existing = [
            existing(NameKind::Variable, targets().flat_map(|target| &target.variables).map(|it| &*it.name).collect()),
            existing(NameKind::List, targets().flat_map(|target| &target.lists).map(|it| &*it.name).collect()),
            existing(NameKind::Sprite, project.sprites().iter().map(|sprite| &*sprite.name).collect()),
        ];
        Self { project, existing: existing.into(), cache: BTreeMap::new(), comparisons_left: MOST_COMPARISONS }
    }

    pub(crate) fn missing_name(&mut self, kind: NameKind, name: &str) -> Phrase {
        message!(HintMissingName { kind, name: show::quoted(name), advice: self.how_to_supply(kind, name) })
    }

    fn how_to_supply(&mut self, kind: NameKind, name: &str) -> Phrase {
        let key = (kind, name.to_owned());
        if let Some(advice) = self.cache.get(&key) {
            return advice.clone();
        }
        let (create, quoted) = (message!(AdviceCreate { kind }), show::quoted(name));
        let unused = &self.existing[&kind].unused;
        let advice = if kind == NameKind::Variable && self.has(NameKind::List, name) {
            message!(AdviceListShouldBeVariable { name: quoted, advice: create })
        } else if kind == NameKind::List && self.has(NameKind::Variable, name) {
            message!(AdviceVariableShouldBeList { name: quoted, advice: create })
        } else if let Some(similar) = similar_name(name, unused, &mut self.comparisons_left) {
            message!(AdviceRename { kind, similar, name: quoted })
        } else {
            with_existing_names(create, unused)
        };
        self.cache.insert(key, advice.clone());
        advice
    }

    fn missing_costume(&mut self, sprite: &str, costume: &str) -> Phrase {
        let owner = self.project.targets().iter().find(|target| target.name == sprite);
        let existing: Vec<_> = owner.iter().flat_map(|target| &target.costumes).map(|it| &*it.name).collect();
        let advice = match similar_name(costume, &existing, &mut self.comparisons_left) {
            Some(similar) => message!(AdviceRenameCostume { similar, name: show::quoted(costume) }),
            None => with_existing_names(message!(AdviceCreateCostume), &existing),
        };
        message!(HintMissingCostume { name: show::quoted(costume), sprite: show::plain(sprite), advice })
    }

    fn has_data(&self, data: &DataName) -> bool {
        match data {
            DataName::Variable(name) => self.has(NameKind::Variable, name),
            DataName::List(name) => self.has(NameKind::List, name),
        }
    }

    fn has(&self, kind: NameKind, name: &str) -> bool {
        self.existing[&kind].all.contains(&*composed(name))
    }
}

/// The existing name that looks like a misspelling of `name`, in quotes.
fn similar_name(name: &str, existing: &[&str], comparisons_left: &mut usize) -> Option<Phrase> {
    let compared = &existing[..existing.len().min(*comparisons_left)];
    *comparisons_left -= compared.len();
    nearest(name, compared.iter().copied()).map(show::quoted)
}

fn with_existing_names(advice: Phrase, existing: &[&str]) -> Phrase {
    if !(1..=MOST_NAMES).contains(&existing.len()) {
        return advice;
    }
    let names = show::enumeration(existing.iter().copied().map(show::quoted).collect());
    message!(AdviceWithExistingNames { advice, names })
}
