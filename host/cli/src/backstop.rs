//! The clock's backstop. Steps bound every run; this is for a machine far slower than they assume.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;
use std::{io, thread};

/// Raises a flag once its time is up. Dropping it stops the clock.
pub(crate) struct Backstop {
    flag: Arc<AtomicBool>,
    _cancel_on_drop: mpsc::Sender<()>,
}

impl Backstop {
    pub(crate) fn after(time: Duration) -> io::Result<Self> {
        let flag = Arc::new(AtomicBool::new(false));
        let (sender, cancelled) = mpsc::channel();
        let raised = Arc::clone(&flag);
        thread::Builder::new().name("backstop".to_owned()).spawn(move || {
            if cancelled.recv_timeout(time) == Err(mpsc::RecvTimeoutError::Timeout) {
                raised.store(true, Ordering::Relaxed);
            }
        })?;
        Ok(Self { flag, _cancel_on_drop: sender })
    }

    /// For [`greenflag_vm::Host::interrupt`].
    pub(crate) fn flag(&self) -> &AtomicBool {
        &self.flag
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
}
