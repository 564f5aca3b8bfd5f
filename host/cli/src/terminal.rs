//! Writing to a terminal: colours that honour `NO_COLOR` and pipes, and users' text that stays text.

use std::io::{self, Write};

use anstyle::Style;
pub(crate) use greenflag_feedback::{harmless, harmless_lines};
pub(crate) use greenflag_grader::report::styles::{BAD, FAINT, GOOD, STRONG, WARNING};

/// Standard output, which drops styles unless it is a terminal that wants them.
pub(crate) fn stdout() -> impl Write {
    anstream::stdout().lock()
}

pub(crate) fn error(message: &str) {
    complain(BAD, "error", message);
}

pub(crate) fn warning(message: &str) {
    complain(WARNING, "warning", message);
}

fn complain(style: Style, label: &str, message: &str) {
    // With stderr gone there is nobody left to tell.
    let _: io::Result<()> = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", harmless_lines(message));
}
