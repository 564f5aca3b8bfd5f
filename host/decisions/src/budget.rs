//! Shares steps, memory and cores among runs, so that the results are those of running them one by one.
//!
//! Every job first goes as far as it can on runs that fit the allowance. The jobs left over then draw on the
//! pool in order. Each run may take all that remains, less a quarter of that for the next run, an eighth for the one
//! after it, and so on.
//!
//! A run that uses up its share has probably met a loop that never ends. A later run that is still in the same loop
//! after [`SECOND_CHANCE_STEPS`] is stopped there, unless its test asks for a number of steps.
//!
//! A job that starts before the earlier ones have finished assumes that they will take all they can, and uses only
//! a share of the memory. A run that ends by itself within those smaller limits would have ended the same way
//! within its true ones. Any other waits for its turn, and is repeated if its true limits turn out to be larger.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use greenflag_project::BlockId;
use greenflag_vm::{Cut, End, Host, Outcome, Program, Setup};

use crate::{LimitChanges, Limits};

/// Quick runs stay on the caller's thread until they have taken this many steps in all.
const STEPS_WORTH_THREADS: u64 = 10_000_000;
/// What a run gets in a loop that has used up the share of an earlier one.
const SECOND_CHANCE_STEPS: u64 = 30_000_000;
/// Enough for the deepest script and the deepest criterion.
const STACK_BYTES: usize = 16 << 20;

/// Runs a project. The same setup and limits must give the same outcome.
pub trait Runner: Sync {
    fn run(&self, setup: &Setup, limits: &greenflag_vm::Limits, interrupt: Option<&AtomicBool>) -> Outcome;

    /// What games are played with.
    fn program(&self) -> &Program;
}

impl Runner for Program {
    fn run(&self, setup: &Setup, limits: &greenflag_vm::Limits, interrupt: Option<&AtomicBool>) -> Outcome {
        Self::run(self, setup, limits, Host { interrupt, player: None })
    }

    fn program(&self) -> &Program {
        self
    }
}

/// Work that needs a few runs, one after the other.
pub trait Job: Send {
    /// The most runs that it may draw on the pool for.
    fn most_runs(&self) -> usize;

    /// Does the job. After a run is [`Postponed`] it is called once more, to go on from that run.
    fn advance(&mut self, runs: &Runs<'_>) -> Result<(), Postponed>;
}

/// The run needs more than the allowance, so it has to wait for all quick runs.
#[derive(Clone, Copy, Debug)]
pub struct Postponed {
    /// Where it was when the allowance ran out.
    pub block: Option<BlockId>,
}

/// What a batch of jobs may use.
#[derive(Clone, Copy, Debug)]
pub struct Budget<'a> {
    pub limits: Limits,
    pub cores: NonZeroUsize,
    pub interrupt: Option<&'a AtomicBool>,
}

impl Budget<'_> {
    /// Finishes every job.
    pub fn settle<J: Job>(&self, jobs: &mut [J]) {
        let heavy = self.round(jobs.iter_mut().collect(), None);
        self.round(heavy, Some(self.limits.pool_steps));
    }

    /// Finishes a job whose runs get the allowance and no more.
    pub(crate) fn settle_without_pool(&self, job: &mut impl Job) {
        self.round(vec![job], Some(0));
    }

    /// Advances each job, and returns those that were postponed.
    fn round<'j, J: Job>(&self, jobs: Vec<&'j mut J>, pool: Option<u64>) -> Vec<&'j mut J> {
        let mut later_runs = jobs.iter().map(|job| job.most_runs()).sum();
        let accounts = jobs.iter().map(|job| {
            later_runs -= job.most_runs();
            Account { draws: Vec::new(), endless: Vec::new(), most_runs: job.most_runs(), later_runs, open: true }
        });
        let round = Round {
            budget: self,
            has_pool: pool.is_some(),
            ledger: Mutex::new(Ledger {
                accounts: accounts.collect(),
                turn: 0,
                remaining: pool.unwrap_or(0),
                workers: 1,
            }),
            turn_passed: Condvar::new(),
            steps_taken: AtomicU64::new(0),
        };
        let queue = Mutex::new(jobs.into_iter().enumerate());
        let postponed = Mutex::new(Vec::new());
        let advance_next = || {
            let (place, job) = lock(&queue).next()?;
            if job.advance(&Runs { round: &round, place }).is_err() {
                lock(&postponed).push((place, job));
            }
            Some(())
        };
        thread::scope(|scope| {
            while !round.has_pool && round.steps_taken.load(Ordering::Relaxed) < STEPS_WORTH_THREADS {
                advance_next()?;
            }
            let workers = self.cores.get().min(self.limits.workers).min(lock(&queue).len());
            lock(&round.ledger).workers = workers.max(1) as u64;
            let work = || while advance_next().is_some() {};
            for _ in 1..workers {
                // A thread that cannot start leaves its work to the others.
                let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            }
            work();
            Some(())
        });
        let mut postponed = postponed.into_inner().unwrap_or_else(PoisonError::into_inner);
        postponed.sort_by_key(|(place, _)| *place);
        postponed.into_iter().map(|(_, job)| job).collect()
    }
}

struct Round<'a> {
    budget: &'a Budget<'a>,
    has_pool: bool,
    ledger: Mutex<Ledger>,
    turn_passed: Condvar,
    steps_taken: AtomicU64,
}

struct Ledger {
    accounts: Vec<Account>,
    /// The first job that has not finished.
    turn: usize,
    /// What the jobs before that one have left in the pool.
    remaining: u64,
    workers: u64,
}

struct Account {
    /// The steps that each of its long runs would take from a bottomless pool.
    draws: Vec<u64>,
    /// The loops in which its runs used up their share.
    endless: Vec<BlockId>,
    most_runs: usize,
    /// The most runs of all later jobs.
    later_runs: usize,
    open: bool,
}

impl Account {
    /// What its long run with this index may take of `remaining`.
    fn share(&self, index: usize, remaining: u64) -> u64 {
        let (half, later) = (remaining / 2, self.later_runs + self.most_runs.saturating_sub(index + 1));
        remaining - half + (half >> later.min(63))
    }

    fn after_draws(&self, remaining: u64) -> u64 {
        let draws = self.draws.iter().enumerate();
        draws.fold(remaining, |remaining, (index, steps)| remaining - self.share(index, remaining).min(*steps))
    }

    /// The least that it can leave of `remaining`.
    fn at_worst(&self, remaining: u64) -> u64 {
        let to_come = (self.draws.len()..if self.open { self.most_runs } else { 0 }).take(u64::BITS as usize);
        to_come.fold(self.after_draws(remaining), |remaining, index| remaining - self.share(index, remaining))
    }
}

/// One job's access to runs.
pub struct Runs<'a> {
    round: &'a Round<'a>,
    place: usize,
}

impl Runs<'_> {
    /// Runs the project. There is no outcome if time had run out before.
    pub fn run(
        &self,
        runner: &dyn Runner,
        setup: &Setup,
        changes: &LimitChanges,
    ) -> Result<Option<Outcome>, Postponed> {
        let Round { budget, has_pool, ledger, turn_passed, steps_taken } = self.round;
        let limits = budget.limits.with(changes);
        let run = |granted| (!is_set(budget.interrupt)).then(|| runner.run(setup, &granted, budget.interrupt));

        let endless_so_far = |ledger: &Ledger| {
            let accounts = ledger.accounts[..=self.place].iter().filter(|_| *has_pool && changes.steps.is_none());
            accounts.flat_map(|account| &account.endless).copied().collect::<Vec<_>>()
        };
        let second_chance = |granted: greenflag_vm::Limits| greenflag_vm::Limits {
            steps: granted.steps.min(SECOND_CHANCE_STEPS),
            ..granted
        };

        let (mut granted, is_suspect) = {
            let ledger = lock(ledger);
            (self.grant(&ledger, &limits), !endless_so_far(&ledger).is_empty())
        };
        if is_suspect {
            granted = second_chance(granted);
        }
        let Some(mut outcome) = run(granted) else { return Ok(None) };
        let may_differ = match outcome.end.cut() {
            Some(Cut::Steps) => *has_pool && granted.steps < limits.run_steps,
            Some(Cut::Memory) => granted.memory_bytes < limits.memory_bytes,
            _ => false,
        };
        let mut had_second_chance = false;
        if may_differ || outcome.steps > SECOND_CHANCE_STEPS {
            let (due, endless) = {
                let my_turn = turn_passed.wait_while(lock(ledger), |ledger| ledger.turn < self.place);
                let ledger = my_turn.unwrap_or_else(PoisonError::into_inner);
                (self.grant(&ledger, &limits), endless_so_far(&ledger))
            };
            let short = (!endless.is_empty()).then(|| second_chance(due)).filter(|short| *short != due);
            for limits in short.into_iter().chain([due]) {
                let ends_alike = match outcome.end.cut() {
                    Some(Cut::Steps) => limits.steps == granted.steps,
                    Some(Cut::Memory) => limits == granted,
                    _ => outcome.steps <= limits.steps,
                };
                if !ends_alike {
                    drop(outcome);
                    let Some(repeated) = run(limits) else { return Ok(None) };
                    (outcome, granted) = (repeated, limits);
                }
                had_second_chance = limits != due && stopped_in(&outcome).is_some_and(|block| endless.contains(&block));
                if had_second_chance {
                    break;
                }
            }
        }

        steps_taken.fetch_add(outcome.steps.min(limits.allowance_steps), Ordering::Relaxed);
        let wanted =
            if outcome.end.cut() == Some(Cut::Steps) && !had_second_chance { limits.run_steps } else { outcome.steps };
        if wanted > limits.allowance_steps {
            if let (false, End::CutShort { cut: Cut::Steps, block }) = (*has_pool, &outcome.end) {
                return Err(Postponed { block: *block });
            }
            let account = &mut lock(ledger).accounts[self.place];
            account.draws.push(wanted);
            let is_new = !had_second_chance && outcome.steps > SECOND_CHANCE_STEPS;
            account.endless.extend(stopped_in(&outcome).filter(|_| is_new));
        }
        Ok(Some(outcome))
    }

    /// The limits that the next run is sure of. Once it is this job's turn, they are exact.
    fn grant(&self, ledger: &Ledger, limits: &Limits) -> greenflag_vm::Limits {
        let earlier = &ledger.accounts[ledger.turn..self.place];
        let left_by_earlier = earlier.iter().fold(ledger.remaining, |remaining, account| account.at_worst(remaining));
        let account = &ledger.accounts[self.place];
        let share = account.share(account.draws.len(), account.after_draws(left_by_earlier));
        let memory_share =
            if earlier.is_empty() { u64::MAX } else { self.round.budget.limits.memory_bytes / ledger.workers };
        greenflag_vm::Limits {
            steps: share.max(limits.allowance_steps).min(limits.run_steps),
            frames: limits.frames,
            memory_bytes: limits.memory_bytes.min(memory_share),
        }
    }
}

/// Closes the job's account, even after a panic, so that no later job waits for it forever.
impl Drop for Runs<'_> {
    fn drop(&mut self) {
        let ledger = &mut *lock(&self.round.ledger);
        ledger.accounts[self.place].open = false;
        while let Some(account) = ledger.accounts.get(ledger.turn).filter(|account| !account.open) {
            ledger.remaining = account.after_draws(ledger.remaining);
            ledger.turn += 1;
        }
        self.round.turn_passed.notify_all();
    }
}

pub(crate) fn is_set(interrupt: Option<&AtomicBool>) -> bool {
    interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
}

/// The loop that a run was in when its steps or its virtual time ran out.
fn stopped_in(outcome: &Outcome) -> Option<BlockId> {
    if let End::CutShort { cut: Cut::Steps | Cut::Frames, block } = outcome.end { block } else { None }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
