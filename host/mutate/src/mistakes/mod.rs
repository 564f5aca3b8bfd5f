//! Finds the block that makes a test fail, by looking for the edit that makes it pass.

mod failure;
mod without_edit;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use greenflag_project::{BlockId, Project, Shape};

use self::failure::Reach;
use crate::edit::{Edit, Slip};
use crate::tested::{Exhausted, TestRunner};
use crate::{Diff, Tested, edits};

/// For all searches in one project. This is about a second.
const STEPS: u64 = 900_000_000;
/// For one stage of the search behind one test of a game.
const STEPS_PER_GAME_SEARCH: u64 = 200_000_000;
/// A larger project could not have enough of its edits tried.
const MOST_BLOCKS: usize = 2_000;
const MOST_MISTAKES: usize = 3;
/// How many edits that help but are not enough are tried with a second one.
const MOST_FIRST_EDITS: usize = 3;
/// Edits that cost more are not tried as one of two, and prove nothing unless they mend all tests.
const LIKELY: u8 = 4;
/// Statements that are no further apart than this are one place.
const NEAR: usize = 2;
/// What listing a project's edits counts as, for each.
const STEPS_PER_EDIT: u64 = 1_500;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The index of the first main test that it explains.
    pub test: usize,
    /// A statement or a hat.
    pub block: BlockId,
    pub slip: Slip,
    /// The number, text or name in the project that it is about.
    pub detail: Option<String>,
    pub is_in_several_places: bool,
    /// Whether its edit makes all the failing tests pass.
    pub explains_all: bool,
    /// What makes the test pass. It is for a teacher's eyes.
    pub edit: Option<Diff>,
}

/// `ran` gives the blocks that ran in the main test with that index, if that is known. Where it is unsure, it finds nothing.
pub fn find_mistakes<'a>(tested: Tested<'_>, ran: &dyn Fn(usize) -> Option<&'a [BlockId]>) -> Vec<Mistake> {
    if tested.project.block_ids() > MOST_BLOCKS || tested.report.tests().any(|test| test.enforced_cut().is_some()) {
        return Vec::new();
    }
    let runner = &TestRunner::new(tested, STEPS);
    let failing: Vec<_> = (0..runner.tests.len()).filter(|test| !runner.has_passed(*test)).collect();
    let (mut mistakes, mut explained) = (Vec::<Mistake>::new(), BTreeSet::new());
    // Where a game's situation never arose, another test usually shows why.
    let mut targets = failing.clone();
    targets.sort_by_key(|test| runner.tests[*test].1.is_unreached());
    // A game's tests are about different things. Other tests mostly fail for one reason.
    targets.retain(|test| runner.playthrough(*test).is_some() || *test == failing[0]);
    for (reach, &target) in
        [Reach::Writers, Reach::Scripts].into_iter().flat_map(|reach| targets.iter().map(move |it| (reach, it)))
    {
        let is_game = runner.playthrough(target).is_some();
        if explained.contains(&target) || !is_game && reach == Reach::Scripts {
            continue;
        }
        if mistakes.len() == MOST_MISTAKES || runner.spend(STEPS_PER_EDIT * tested.project.block_ids() as u64).is_err()
        {
            break;
        }
        let mut suspects = failure::suspects(runner, ran(target));
        if is_game {
            suspects = &suspects & &failure::blocks_in_reach(runner, target, reach).unwrap_or_default();
        }
        let floor = if is_game { runner.steps_left().saturating_sub(STEPS_PER_GAME_SEARCH) } else { 0 };
        let search = Search { runner, failing: &failing, target, suspects: &suspects, floor };
        if let Some((mistake, mended)) = (!suspects.is_empty()).then(|| search.mistake(ran)).flatten() {
            explained.extend(mended);
            mistakes.extend(
                mistakes
                    .iter()
                    .all(|other| other.block != mistake.block && other.test != mistake.test)
                    .then_some(mistake),
            );
        }
    }
    mistakes
}

/// The search for the mistake behind one failing test.
struct Search<'a> {
    runner: &'a TestRunner<'a>,
    failing: &'a [usize],
    target: usize,
    suspects: &'a BTreeSet<BlockId>,
    /// It leaves this many steps for later searches.
    floor: u64,
}

/// An edit that makes the target pass, and no passing test fail.
struct Repair {
    edit: Edit,
    /// The failing tests that it makes pass.
    mended: Vec<usize>,
}

#[derive(Default)]
struct Found {
    repairs: Vec<Repair>,
    /// Edits that bring the target's result nearer to the right one, with how near.
    improvements: Vec<(f64, Edit)>,
}

impl Search<'_> {
    /// With the tests that it explains.
    fn mistake<'r>(&self, ran: &dyn Fn(usize) -> Option<&'r [BlockId]>) -> Option<(Mistake, Vec<usize>)> {
        let project = self.runner.tested.project;
        let mut found = Found::default();
        // What is found before the steps run out still counts.
        let _ = self.try_edits(
            project,
            self.target,
            &|id| self.suspects.contains(&id),
            if self.runner.playthrough(self.target).is_some() { LIKELY } else { u8::MAX },
            &mut found,
        );
        found.repairs.sort_by_key(|it| (Reverse(it.mended.len()), it.edit.cost, it.edit.changes.len(), it.edit.at));
        found.improvements.sort_by(|one, other| other.0.total_cmp(&one.0));

        let best = found.repairs.first().filter(|best| self.is_convincing(best, &found.repairs));
        if let Some(best) = best.filter(|best| best.mended.len() == self.failing.len()) {
            return Some(self.told_of(best));
        }
        let partial = best.filter(|best| best.edit.cost <= LIKELY);
        let told_in_part = || partial.map(|best| self.told_of(best));
        let without_edit = |block, slip| {
            let mistake = Mistake {
                test: self.failing[0],
                block,
                slip,
                detail: None,
                is_in_several_places: false,
                explains_all: false,
                edit: None,
            };
            (mistake, self.failing.to_vec())
        };
        if self.runner.playthrough(self.target).is_some() {
            return told_in_part();
        }
        // These are quick, so they go before the long search can use up the steps.
        let decision = without_edit::wrong_decision(self.runner, self.failing, self.suspects).ok().flatten();
        let cut = without_edit::cut_script(self.runner).ok().flatten();
        (self.two_edits(&found).ok().flatten())
            .or_else(|| cut.map(|block| without_edit(block, Slip::Loose)))
            .or_else(|| decision.map(|block| without_edit(block, Slip::Decision)))
            .or_else(|| told_in_part().filter(|(_, mended)| mended.len() > 1))
            .or_else(|| {
                without_edit::only_source(self.runner, self.target, ran(self.target)?)
                    .map(|block| without_edit(block, Slip::Source))
            })
    }

    fn try_edits(
        &self,
        project: &Project,
        target: usize,
        is_suspect: &dyn Fn(BlockId) -> bool,
        mut most_cost: u8,
        found: &mut Found,
    ) -> Result<(), Exhausted> {
        let runner = self.runner;
        let edits = edits::all(project, &failure::wanted(runner.tests[target].1), is_suspect);
        runner.spend(STEPS_PER_EDIT * edits.len() as u64)?;
        let nearness = failure::nearness(runner.tests[target].1);
        for edit in edits {
            // In a game, checking a second repair takes as long as finding the first.
            let is_enough = runner.playthrough(target).is_some() && !found.repairs.is_empty();
            if edit.cost > most_cost || is_enough || runner.steps_left() < self.floor {
                break;
            }
            runner.with(&edit.applied_to(project).project, |candidate| {
                let passes = if runner.playthrough(target).is_some() {
                    candidate.passes(target)?
                } else {
                    let report = candidate.judge(target)?;
                    let nearer = Some(failure::nearness(&report)).filter(|it| *it > nearness && edit.cost <= LIKELY);
                    found
                        .improvements
                        .extend(nearer.filter(|_| !failure::is_pass(&report)).map(|it| (it, edit.clone())));
                    failure::is_pass(&report)
                };
                if !passes || !candidate.breaks_no_test()? {
                    return Ok(());
                }
                let mut mended = Vec::new();
                for &test in self.failing {
                    mended.extend((test == target || candidate.passes(test)?).then_some(test));
                }
                // Its equals are still tried, since they show whether the place is certain.
                if mended.len() == self.failing.len() {
                    most_cost = most_cost.min(edit.cost);
                }
                // One test of a game looks at little, so many edits fit it by chance.
                let is_chance = runner.playthrough(target).is_some()
                    && mended.len() < self.failing.len().min(2)
                    && !is_plain(edit.slip);
                found.repairs.extend((!is_chance).then(|| Repair { edit: edit.clone(), mended }));
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Whether the edit does more than happen to fit, and its equals don't point all over the project.
    fn is_convincing(&self, best: &Repair, all: &[Repair]) -> bool {
        let statements = self
            .runner
            .tested
            .project
            .blocks()
            .filter(|block| !matches!(block.shape(), Shape::Reporter | Shape::Boolean));
        let statements: Vec<_> = statements.map(|block| block.id).collect();
        let place = |repair: &Repair| statements.partition_point(|id| *id < repair.edit.at);
        let equals =
            all.iter().filter(|other| (other.mended.len(), other.edit.cost) == (best.mended.len(), best.edit.cost));
        let others = equals.filter(|other| other.edit.slip != best.edit.slip).map(place);
        let other_places: BTreeSet<_> = others.filter(|other| other.abs_diff(place(best)) > NEAR).collect();
        (best.edit.cost <= LIKELY || best.mended.len() > 1 || self.runner.tests.len() == 1) && other_places.len() < 2
    }

    /// The first of two likely edits that together make all tests pass.
    fn two_edits(&self, found: &Found) -> Result<Option<(Mistake, Vec<usize>)>, Exhausted> {
        let repairs = found
            .repairs
            .iter()
            .filter(|it| it.edit.cost <= LIKELY && it.mended.len() < self.failing.len())
            .map(|it| {
                (&it.edit, self.failing.iter().copied().find(|test| !it.mended.contains(test)).unwrap_or(self.target))
            });
        let improvements = found.improvements.iter().map(|(_, edit)| (edit, self.target));
        for (first, target) in repairs.take(MOST_FIRST_EDITS).chain(improvements.take(MOST_FIRST_EDITS)) {
            let (edited, mut second) = (first.applied_to(self.runner.tested.project), Found::default());
            self.try_edits(&edited.project, target, &|_| true, LIKELY, &mut second)?;
            let complete = second.repairs.iter().filter(|it| it.mended.len() == self.failing.len());
            if let Some(repair) = complete.min_by_key(|it| it.edit.cost) {
                // An edit that only came nearer may be a detour, so the learner starts with the earlier of the two.
                let origin = edited.origins[repair.edit.at.index()];
                let shown = if target == self.target && origin < first.at {
                    &Edit { at: origin, ..repair.edit.clone() }
                } else {
                    first
                };
                return Ok(Some(self.told(shown, &repair.edit.applied_to(&edited.project).project, self.failing)));
            }
        }
        Ok(None)
    }

    /// Of an edit in several places, the first ones may not be needed.
    fn told_of(&self, Repair { edit, mended }: &Repair) -> (Mistake, Vec<usize>) {
        let (runner, mut edit) = (self.runner, edit.clone());
        let is_enough = |edit: &Edit| {
            runner.with(&edit.applied_to(runner.tested.project).project, |candidate| {
                let mut wanted =
                    (0..runner.tests.len()).filter(|test| runner.has_passed(*test) || mended.contains(test));
                Ok(wanted.all(|test| candidate.still_passes(test).unwrap_or(false)))
            })
        };
        while edit.changes.len() > 1 && is_enough(&edit.without_first_change()).unwrap_or(false) {
            edit = edit.without_first_change();
        }
        self.told(&edit, &edit.applied_to(runner.tested.project).project, mended)
    }

    fn told(&self, edit: &Edit, repaired: &Project, mended: &[usize]) -> (Mistake, Vec<usize>) {
        let mistake = Mistake {
            test: mended.first().copied().unwrap_or(self.target),
            block: edit.at,
            slip: edit.slip,
            detail: edit.detail.clone(),
            is_in_several_places: edit.changes.len() > 1,
            explains_all: mended.len() == self.failing.len(),
            edit: Some(Diff::between(self.runner.tested.project, repaired)),
        };
        (mistake, mended.to_vec())
    }
}

/// Whether undoing it changes one thing, and leaves the rest of a game as it is.
fn is_plain(slip: Slip) -> bool {
    use Slip::{
        Color, FixedValue, Loose, Menu, MissingForever, MissingReset, MissingWait, Number, Sign, Text, TypedName,
    };
    matches!(
        slip,
        Number
            | Sign
            | Text
            | Color
            | FixedValue
            | TypedName
            | Menu
            | MissingForever
            | MissingReset
            | MissingWait
            | Loose
    )
}
