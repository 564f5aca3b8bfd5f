//! When a run is over.

use super::Machine;
use super::cycles::Suspect;
use super::outlook::{Changes, Outlook};
use super::stuck::find_stuck;
use super::watch::Watched;
use crate::bytecode::{Instruction, Pc};
use crate::forecast::Forecast;
use crate::program::Trigger;
use crate::{Cut, End, Ending, Stuck};

/// Most runs are over before their first forecast.
const STEPS_BEFORE_FORECAST: u64 = 4_000;
/// Until then, scripts that will end by themselves may do so, which lets hints and comments see all of the project.
const STEPS_FOR_FINITE_SCRIPTS: u64 = 200_000;
/// Endless scripts that might change what is read are watched. The run is judged once they have changed nothing for
/// two minutes and this many steps, which an idle project takes about an hour over.
const QUIET_FRAMES: u64 = 2 * 60 * 30;
const QUIET_STEPS: u64 = 20_000_000;
/// It is given up once they have changed it in so many frames, over so many steps, if that is all they do.
const PLAINLY_RESTLESS: (u64, u64) = (3, 1_000_000);
/// Steps say little where decoration takes them too, or a decision may end the changes. Then it takes one of these.
const RESTLESS: [(u64, u64); 2] = [(20, 30_000_000), (10_000, 1_000_000)];

/// From then on, and whenever its steps have doubled, a run looks for a loop that goes round in circles.
const STEPS_BEFORE_CYCLE_SEARCH: u64 = 100_000;

/// What the run knows about its own end.
#[derive(Default)]
pub(super) struct Progress<'a> {
    /// The steps at which the next forecast is due.
    next_forecast: u64,
    watched: Option<Watched<'a>>,
    /// Present while only endless scripts are left.
    watch: Option<Watch>,
    /// Whether the last forecast found nothing to wait for after an extra question.
    is_done_asking: bool,
    suspect: Option<Suspect>,
    next_cycle_search: u64,
    /// The ways out of the loops that go round in circles.
    ruled_out: Vec<Pc>,
}

struct Watch {
    fingerprint: Option<u64>,
    began_at_step: u64,
    /// The frame and the steps at the last change.
    changed_at: (u64, u64),
    changes: u64,
    expected: Changes,
}

impl<'a> Machine<'a> {
    pub(crate) fn allows_extra_question(&self) -> bool {
        matches!(self.setup.ending, Ending::Settled { allows_extra_question: true, .. })
    }

    /// After a frame that no event follows.
    pub(super) fn find_end(&mut self, is_last_chance: bool) -> Result<Option<End>, Cut> {
        let is_idle = self.threads.alive().all(|thread| thread.is_unanswered);
        if self.setup.ending == Ending::NoScriptRuns {
            return Ok(is_idle.then_some(End::Finished));
        }
        // Without a last frame, a key that is never let go would keep the test from ever being judged.
        if self.setup.frames.is_none() && !self.record.has_snapshots_to_come() {
            self.world.devices.stop_repeating();
        }
        if self.is_player_busy() {
            return Ok(None);
        }
        let has_hats =
            [Trigger::Touching, Trigger::GreaterThan].iter().any(|it| self.program.triggers.contains_key(it));
        if is_idle && !has_hats {
            return Ok(Some(End::Finished));
        }
        self.compare_suspect()?;
        let has_asked_again = self.record.extra_question.is_some();
        let first = if has_asked_again { 0 } else { STEPS_BEFORE_FORECAST };
        let is_due = is_last_chance || self.budget.steps() >= self.progress.next_forecast.max(first);
        match &self.setup.ending {
            Ending::Settled { reads, .. } if self.setup.frames.is_none() => {
                if !is_due && self.progress.watch.is_none() {
                    return Ok(None);
                }
                let watched = self.progress.watched.take().unwrap_or_else(|| Watched::new(self.program, reads));
                let end = self.settled_end(&watched, is_due, is_last_chance);
                self.progress.watched = Some(watched);
                Ok(end?.map(|end| if is_idle { End::Finished } else { end }))
            }
            _ if is_idle && is_due => {
                let (forecast, cost) = self.forecast(&[], &[], &[]);
                self.plan_forecast(cost);
                Ok(forecast.filter(|forecast| !self.starts_a_script(forecast)).map(|_| End::Finished))
            }
            _ => Ok(None),
        }
    }

    fn compare_suspect(&mut self) -> Result<(), Cut> {
        let Some(mut suspect) = self.progress.suspect.take() else { return Ok(()) };
        if self.has_come_round(&mut suspect)? {
            self.progress.ruled_out.extend(suspect.ways_out(&self.program.code));
            self.progress.next_forecast = 0;
        } else if suspect.steps_left > 0 {
            self.progress.suspect = Some(suspect);
        }
        Ok(())
    }

    /// Whether a hat gets past its condition.
    fn starts_a_script(&self, forecast: &Forecast) -> bool {
        let code = &self.program.code.instructions;
        forecast.moves.iter().any(|(from, _)| matches!(code[*from as usize], Instruction::Edge { .. }))
    }

    /// Forecasts take a small share of a run's time, and a run goes on for only a little longer than it has to.
    fn plan_forecast(&mut self, cost: u64) {
        let steps = self.budget.steps();
        let pause = if self.record.extra_question.is_some() { cost } else { (4 * cost).max(steps / 32) };
        self.progress.next_forecast = steps + pause;
    }

    fn settled_end(&mut self, watched: &Watched<'a>, is_due: bool, is_last_chance: bool) -> Result<Option<End>, Cut> {
        let is_quiet = self.watch(watched)?;
        if !(is_due || is_quiet) {
            return Ok(None);
        }
        let (threads, before) = (self.thread_places(), self.budget.steps());
        let pending = self.pending_changes(&threads);
        let ruled_out = self.progress.ruled_out.clone();
        let (forecast, cost) = self.forecast(&threads, &pending, &ruled_out);
        self.plan_forecast(cost + self.budget.steps() - before);
        let Some(forecast) = forecast else {
            self.progress.watch = None;
            return Ok(None);
        };
        let changing = self.changing_instructions(&forecast, watched);
        let outlook = Outlook::new(self.program, &forecast, &threads, &changing);

        let is_settled = changing.is_empty() && !pending.iter().any(|cell| watched.has(*cell));
        let has_waited =
            !outlook.has_finite_script || is_last_chance || self.budget.steps() >= STEPS_FOR_FINITE_SCRIPTS;
        // One more frame lets a script that has been waiting see what the others did last.
        let is_done_asking = self.record.extra_question.is_some() && !outlook.finite_scripts_matter;
        let was_done_asking = std::mem::replace(&mut self.progress.is_done_asking, is_done_asking);
        if is_done_asking {
            self.progress.next_forecast = 0;
        }
        if is_settled && has_waited || is_done_asking && was_done_asking || is_quiet && !outlook.has_finite_script {
            return Ok(Some(End::Settled { stuck: find_stuck(self.program, &forecast, &threads, watched) }));
        }

        // No test passes after such a mistake, so there is nothing to watch for.
        if !outlook.has_finite_script
            && self.progress.watch.is_none()
            && let Some(Stuck { block, is_a_mistake: true }) = find_stuck(self.program, &forecast, &threads, watched)
        {
            return Ok(Some(End::CutShort { cut: Cut::Endless, block: Some(block) }));
        }

        let (frame, steps, expected) = (self.record.frames, self.budget.steps(), outlook.changes);
        if outlook.has_finite_script && steps >= self.progress.next_cycle_search.max(STEPS_BEFORE_CYCLE_SEARCH) {
            self.progress.suspect = self.find_suspect(&forecast, &threads, &outlook.finite, steps / 32);
            self.progress.next_cycle_search = 2 * steps;
        }
        let begun = Watch { fingerprint: None, began_at_step: steps, changed_at: (frame, steps), changes: 0, expected };
        let watch = Watch { expected, ..self.progress.watch.take().unwrap_or(begun) };
        self.progress.watch = (!outlook.has_finite_script).then_some(watch);
        Ok(None)
    }

    /// Returns whether endless scripts have left what is read alone for long enough.
    fn watch(&mut self, watched: &Watched<'_>) -> Result<bool, Cut> {
        let Some(mut watch) = self.progress.watch.take() else { return Ok(false) };
        let (fingerprint, frame, steps) = (self.fingerprint(watched)?, self.record.frames, self.budget.steps());
        if watch.fingerprint.replace(fingerprint).is_some_and(|before| before != fingerprint) {
            (watch.changed_at, watch.changes) = ((frame, steps), watch.changes + 1);
            let is_past =
                |(changes, taken): (u64, u64)| watch.changes >= changes && steps - watch.began_at_step >= taken;
            let is_restless = match watch.expected {
                Changes::MayBeStopped => false,
                Changes::InDoubt => RESTLESS.into_iter().any(is_past),
                Changes::Plain => is_past(PLAINLY_RESTLESS),
            };
            if is_restless {
                return Err(Cut::Endless);
            }
        }
        // A trial only has to agree with a run that has waited in full.
        let quiet_steps = if self.decoration.is_a_trial() { 0 } else { QUIET_STEPS };
        let is_quiet = frame - watch.changed_at.0 >= QUIET_FRAMES && steps - watch.changed_at.1 >= quiet_steps;
        self.progress.watch = Some(watch);
        Ok(is_quiet)
    }
}
