//! Writing to a terminal: colours that honour `NO_COLOR` and pipes, and users' text that stays text.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::sync::{Mutex, PoisonError};

use anstyle::Style;
pub(crate) use greenflag_feedback::{harmless, harmless_lines};
pub(crate) use greenflag_grader::report::styles::{BAD, FAINT, GOOD, STRONG, WARNING};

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
        let _: io::Result<()> = writeln!(anstream::stderr(), "{line}");
    } else {
        tracing::warn!("{}", anstream::adapter::strip_str(&line));
    }
}
