//! Prints for a worker, and asks the user for it. An attempt that repeats an earlier one shows and asks nothing twice.

use std::io::{self, Write};

use crate::terminal::{self, STRONG, harmless_lines};

#[derive(Default)]
pub(super) struct Console {
    /// In all attempts, and in the present one.
    shown_bytes: usize,
    printed_bytes: usize,
    answers: Vec<Option<String>>,
    questions: usize,
    /// The first write that failed.
    pub(super) error: Option<io::Error>,
}

impl Console {
    pub(super) fn start_attempt(&mut self) {
        (self.printed_bytes, self.questions) = (0, 0);
    }

    pub(super) fn print(&mut self, bytes: &[u8], is_styled: bool) {
        let new = bytes.get(self.shown_bytes - self.printed_bytes..).unwrap_or_default();
        self.printed_bytes += bytes.len();
        self.shown_bytes += new.len();
        let write = |out: &mut dyn Write| out.write_all(new).and_then(|()| out.flush());
        if self.error.is_none() {
            self.error = if is_styled { write(&mut terminal::stdout()) } else { write(&mut io::stdout()) }.err();
        }
    }

    pub(super) fn ask(&mut self, question: &str) -> Option<&str> {
        if self.questions == self.answers.len() {
            let asked = write!(anstream::stderr(), "{STRONG}{}{STRONG:#} ", harmless_lines(question));
            self.answers.push(asked.ok().and_then(|()| io::stdin().lines().next()?.ok()));
        }
        self.questions += 1;
        self.answers[self.questions - 1].as_deref()
    }
}
