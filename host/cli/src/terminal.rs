//! Writing to a terminal: colours that honour `NO_COLOR` and pipes, and users' text that stays text.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anstyle::Style;
pub(crate) use greenflag_feedback::{harmless, harmless_lines};
pub(crate) use greenflag_grader::report::styles::{BAD, FAINT, GOOD, STRONG, WARNING};

use indicatif::{ProgressBar, ProgressStyle};

use crate::protocol::Event;
use crate::worker;

/// The supervisor's standard output, which drops styles unless it is a terminal that wants them.
pub(crate) fn stdout() -> impl Write {
    anstream::stdout().lock()
}

pub(crate) fn error(message: &str) {
    complain(message.to_owned(), labelled(BAD, "error", message));
}

pub(crate) fn warning(message: &str) {
    first_warning(message, message);
}

/// What has been done, on stderr, since stdout may hold a report.
pub(crate) fn note(message: &str) {
    complain(message.to_owned(), harmless_lines(message).into_owned());
}

/// Later warnings with the same key only go to the log.
pub(crate) fn first_warning(key: &str, message: &str) {
    complain(key.to_owned(), labelled(WARNING, "warning", message));
}

fn labelled(style: Style, label: &str, message: &str) -> String {
    format!("{style}{label}:{style:#} {}", harmless_lines(message))
}

/// Shows each key once, since every worker and every attempt would complain of the same things.
pub(crate) fn complain(key: String, line: String) {
    static SHOWN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if worker::is_worker() {
        worker::link::send(&Event::Complaint { key, line }, &[]);
    } else if SHOWN.lock().unwrap_or_else(PoisonError::into_inner).insert(key) {
        // With stderr gone there is nobody left to tell.
        let _: io::Result<()> = above_progress(|| writeln!(anstream::stderr(), "{line}"));
    } else {
        tracing::warn!("{}", anstream::adapter::strip_str(&line));
    }
}

static BAR: OnceLock<ProgressBar> = OnceLock::new();

/// Takes the progress bar away while `print` writes whole lines.
pub(crate) fn above_progress<T>(print: impl FnOnce() -> T) -> T {
    match BAR.get() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// How much of a class is graded. It shows only where stderr is a terminal, and until it is dropped.
pub(crate) struct Progress(&'static ProgressBar);

impl Progress {
    pub(crate) fn start(submissions: usize) -> Self {
        let bar = BAR
            .get_or_init(|| if submissions < 2 { ProgressBar::hidden() } else { ProgressBar::new(submissions as u64) });
        bar.set_style(style("Grading {wide_bar} {pos} of {len}"));
        if !bar.is_hidden() {
            // The first submission may take seconds.
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        Self(bar)
    }

    pub(crate) fn advance(&self) {
        if self.0.position() == 0 {
            self.0.set_style(style("Grading {wide_bar} {pos} of {len}, {eta} left"));
        }
        self.0.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the template is valid")
}
