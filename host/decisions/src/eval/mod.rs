//! One evaluation of a criterion or an action.

mod actions;
mod criteria;
mod game;
mod lists;
mod numbers;
mod operands;
mod patterns;
mod request;
mod values;

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use greenflag_project::Project;
use jiff::civil::Date;
pub(crate) use patterns::{Patterns, syntax_error};

use crate::budget::is_set;
use crate::network::Gate;
use crate::node::Catch;
use crate::play::{Reader, RoleHolders};
use crate::scope::Scope;
use crate::spec::Level;
use crate::{
    Check, Ending, Failure, Finding, Hook, HookResult, HookRun, Limits, Mapping, Node, Operand, Order, Problem,
    Spellings, Value,
};

/// How much of a text or value a [`Problem`] keeps.
const QUOTED_BYTES: usize = 300;
/// The work of evaluating any node.
const NODE_WORK: usize = 64;
/// The work of making one byte, which also takes memory until the evaluation ends.
const MAKING_WORK: usize = 8;
/// Evaluations lighter than this finish even when time has run out, so that closing hooks still have their say.
const UNINTERRUPTED_WORK: usize = 1 << 16;

/// What all evaluations for one project share.
pub(crate) struct Context<'a> {
    pub project: &'a Project,
    pub starter: Option<&'a Project>,
    pub spec: &'a crate::Spec,
    pub role_holders: OnceLock<RoleHolders>,
    pub limits: Limits,
    pub params: Value,
    pub spellings: Spellings,
    pub today: Option<Date>,
    pub network: Gate<'a>,
    pub patterns: Patterns,
    pub interrupt: Option<&'a AtomicBool>,
    pub on_verdict: &'a (dyn Fn(usize, crate::Verdict) + Sync),
    /// The share of [`Limits::report_bytes`] that each test, category and the spec gets.
    pub room: usize,
}

impl Context<'_> {
    /// The result, small enough to keep.
    pub(crate) fn abridged(&self, check: &Check) -> Check {
        let room = self.limits.text_bytes.min(self.room / 8);
        let findings = check.findings.iter().map(|finding| Arc::new(Finding::abridged(finding, room)));
        Check { findings: findings.collect(), explanation: check.explanation.clone(), ..*check }
    }
}

/// Why an evaluation ends without a result.
#[derive(Clone)]
pub(crate) enum Stop {
    Failed(Arc<Failure>),
    Ended(Ending),
}

impl Stop {
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self, Self::Failed(failure) if failure.problem == Problem::Interrupted)
    }
}

type Evaluated<T> = Result<T, Stop>;
/// Results by the address of their node, which is evaluated only once in an evaluation.
type Results<T> = HashMap<*const Node, Evaluated<T>>;

/// Where evaluations happen: for whom, and with which run in view.
pub(crate) struct Stage<'a> {
    pub context: &'a Context<'a>,
    pub scope: &'a mut Scope,
    pub owner: Level,
    pub run: Option<&'a Value>,
}

impl<'a> Stage<'a> {
    /// Checks a criterion. The result is small enough to keep.
    pub(crate) fn check(&mut self, criterion: &Operand) -> Evaluated<Check> {
        self.evaluation(None, |it| it.check(criterion)).map(|check| self.context.abridged(&check))
    }

    /// Checks a condition of a step. Also returns the work that it took.
    pub(crate) fn check_in_game(&mut self, condition: &Operand, game: &mut Reader<'_>) -> (Evaluated<Check>, usize) {
        self.evaluation(Some(game), |it| (it.check(condition), it.work))
    }

    /// Runs the hooks of one order, and adds their results to `runs`. A hook's error stops only that hook.
    pub(crate) fn hooks(&mut self, hooks: &[Hook], order: Order, runs: &mut Vec<HookRun>) -> Evaluated<()> {
        for hook in hooks.iter().filter(|hook| hook.order == order) {
            let (result, stop) = self.hook(hook);
            runs.push(HookRun { order, result });
            if let Some(stop) = stop.filter(|stop| matches!(stop, Stop::Ended(_)) || stop.is_interruption()) {
                return Err(stop);
            }
        }
        Ok(())
    }

    fn hook(&mut self, hook: &Hook) -> (HookResult, Option<Stop>) {
        let op = hook.criterion.as_criterion().map_or("", |(op, _)| op);
        let fulfilled = HookResult::Checked { op, fulfilled: true, explanation: None };
        match self.evaluation(None, |it| it.check(&hook.criterion)) {
            Ok(check) if check.fulfilled => match self.evaluation(None, |it| it.perform(&hook.action)).err() {
                Some(Stop::Failed(failure)) => (HookResult::ActionFailed(failure.clone()), Some(Stop::Failed(failure))),
                stop => (fulfilled, stop),
            },
            Ok(check) => {
                let explanation = check.explanation.filter(|text| self.scope.reserve(text.len()).is_ok());
                (HookResult::Checked { op, fulfilled: false, explanation }, None)
            }
            Err(Stop::Failed(failure)) => (HookResult::CriterionFailed(failure.clone()), Some(Stop::Failed(failure))),
            Err(ended) => (fulfilled, Some(ended)),
        }
    }

    fn evaluation<'g, T>(
        &mut self,
        game: Option<&mut Reader<'g>>,
        evaluate: impl FnOnce(&mut Evaluation<'_, 'a, 'g>) -> T,
    ) -> T {
        let mut evaluation = Evaluation {
            game,
            stage: self,
            values: HashMap::new(),
            checks: HashMap::new(),
            criterion: None,
            writes: Vec::new(),
            work: 0,
        };
        let result = evaluate(&mut evaluation);
        for flags in evaluation.writes {
            self.scope.write(&flags);
        }
        result
    }
}

struct Evaluation<'s, 'a, 'g> {
    game: Option<&'s mut Reader<'g>>,
    stage: &'s mut Stage<'a>,
    values: Results<Value>,
    checks: Results<Check>,
    /// The innermost criterion being checked.
    criterion: Option<Operand>,
    /// Flags set so far, which become visible when the evaluation ends.
    writes: Vec<Mapping>,
    work: usize,
}

impl Evaluation<'_, '_, '_> {
    fn value(&mut self, operand: &Operand) -> Evaluated<Value> {
        self.once(operand, |it| &mut it.values, Self::evaluate_value)
    }

    fn check(&mut self, operand: &Operand) -> Evaluated<Check> {
        self.once(operand, |it| &mut it.checks, Self::evaluate_criterion)
    }

    /// Unlike its operands, an action is not spent once it has been reached: each catch that names it performs it.
    fn perform(&mut self, operand: &Operand) -> Evaluated<()> {
        self.spend(operand, NODE_WORK)?;
        self.evaluate_action(operand)
    }

    fn once<T: Clone>(
        &mut self,
        operand: &Operand,
        results: fn(&mut Self) -> &mut Results<T>,
        evaluate: fn(&mut Self, &Operand) -> Evaluated<T>,
    ) -> Evaluated<T> {
        self.spend(operand, NODE_WORK)?;
        // In a game, a node has another result for each clone.
        if self.game.is_some() {
            return evaluate(self, operand);
        }
        let address = std::ptr::from_ref::<Node>(operand);
        if let Some(result) = results(self).get(&address) {
            return result.clone();
        }
        let result = evaluate(self, operand);
        results(self).insert(address, result.clone());
        result
    }

    /// The branch that a condition chooses.
    fn choose<'n>(&mut self, condition: &Operand, then: &'n Operand, otherwise: &'n Operand) -> Evaluated<&'n Operand> {
        Ok(if self.check(condition)?.fulfilled { then } else { otherwise })
    }

    fn catch<T>(
        &mut self,
        catch: &Catch,
        [guarded, replacement]: [Option<&Operand>; 2],
        evaluate: fn(&mut Self, &Operand) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let failure = match evaluate(self, guarded.expect("a spec checks that a catch guards something")) {
            Err(Stop::Failed(failure)) => failure,
            result => return result,
        };
        self.spend(&failure.node, catch.error.len())?;
        let mut is_taken = catch.error.split('|').any(|kind| failure.problem.kinds().contains(&kind.trim()));
        if is_taken && let Some(condition) = &catch.only_if {
            is_taken = self.check(condition)?.fulfilled;
        }
        if is_taken && let Some(action) = &catch.action {
            self.perform(action)?;
        }
        match replacement {
            Some(replacement) if is_taken => evaluate(self, replacement),
            _ => Err(Stop::Failed(failure)),
        }
    }

    fn fail(&self, node: &Operand, problem: Problem) -> Stop {
        Stop::Failed(Arc::new(Failure { problem, node: node.clone(), criterion: self.criterion.clone() }))
    }

    fn spend(&mut self, node: &Operand, work: usize) -> Evaluated<()> {
        let context = self.stage.context;
        self.work = self.work.saturating_add(work);
        if self.work > context.limits.criterion_work {
            return Err(self.fail(node, Problem::TooMuchWork));
        }
        if self.work > UNINTERRUPTED_WORK && is_set(context.interrupt) {
            return Err(self.fail(node, Problem::Interrupted));
        }
        Ok(())
    }

    /// Pays for a new value of that size, before it is made.
    fn make(&mut self, node: &Operand, bytes: usize) -> Evaluated<()> {
        self.spend(node, bytes.saturating_mul(MAKING_WORK))
    }
}
