//! The clock's backstop. Steps bound every run; this is for a machine far slower than they assume.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use cpu_time::ProcessTime;

/// How often the time that is spent is added up.
const TICK: Duration = Duration::from_millis(100);

/// The clocks that share the processor's time.
static RUNNING: AtomicU32 = AtomicU32::new(0);

/// Raises a flag once its time is up. Dropping it stops the clock.
pub(crate) struct Backstop {
    flag: Arc<AtomicBool>,
    pauses: Sender<Pause>,
}

/// What a backstop counts.
enum Clock {
    Wall,
    /// A fair share of the processor's time, which a busy or sleeping machine does not use up.
    Processor {
        stop: Arc<AtomicBool>,
    },
}

/// It lasts until its sender is dropped.
type Pause = Receiver<()>;

impl Backstop {
    pub(crate) fn after(time: Duration) -> io::Result<Self> {
        Self::start(time, Clock::Wall)
    }

    /// The flag is also raised soon after `stop` is.
    pub(crate) fn after_work_of(time: Duration, stop: Arc<AtomicBool>) -> io::Result<Self> {
        Self::start(time, Clock::Processor { stop })
    }

    fn start(time: Duration, clock: Clock) -> io::Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        let (pauses, asked) = mpsc::channel();
        let raised = Arc::clone(&flag);
        let watch = move || raised.store(runs_out(time, &clock, &asked), Ordering::Relaxed);
        thread::Builder::new().name("backstop".to_owned()).spawn(watch)?;
        Ok(Self { flag, pauses })
    }

    /// The clock stands still during `wait`.
    pub(crate) fn paused<T>(&self, wait: impl FnOnce() -> T) -> T {
        let (_resume_on_drop, pause) = mpsc::channel();
        // A clock that has run out has nothing to pause.
        let _ = self.pauses.send(pause);
        wait()
    }

    /// For [`greenflag_vm::Host::interrupt`].
    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.flag
    }
}

/// Waits until the time is up, or else until the [`Backstop`] is dropped.
fn runs_out(mut time: Duration, clock: &Clock, pauses: &Receiver<Pause>) -> bool {
    loop {
        let (start, work_before) = (Instant::now(), ProcessTime::now());
        RUNNING.fetch_add(1, Ordering::Relaxed);
        let asked = pauses.recv_timeout(time.clamp(TICK / 10, TICK));
        let running = RUNNING.fetch_sub(1, Ordering::Relaxed);
        time = time.saturating_sub(match clock {
            Clock::Wall => start.elapsed(),
            Clock::Processor { stop } if stop.load(Ordering::Relaxed) => time,
            Clock::Processor { .. } => start.elapsed().min(work_before.elapsed() / running),
        });
        match asked {
            Ok(pause) => _ = pause.recv(),
            Err(RecvTimeoutError::Timeout) if !time.is_zero() => {}
            Err(error) => return error == RecvTimeoutError::Timeout,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clock_that_has_run_out_raises_its_flag() {
        let distant = Backstop::after(Duration::from_hours(1)).unwrap();
        let due = Backstop::after(Duration::ZERO).unwrap();
        while !due.flag().load(Ordering::Relaxed) {
            thread::yield_now();
        }
        assert!(!distant.flag().load(Ordering::Relaxed));
    }

    #[test]
    fn time_is_not_up_before_a_pause_ends() {
        let ((pauses, asked), (resume, pause)) = (mpsc::channel(), mpsc::channel());
        pauses.send(pause).unwrap();
        let clock = thread::spawn(move || runs_out(Duration::ZERO, &Clock::Wall, &asked));
        thread::sleep(Duration::from_millis(20));
        assert!(!clock.is_finished());
        drop(resume);
        assert!(clock.join().unwrap());
    }
}
