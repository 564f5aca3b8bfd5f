//! A run as a conversation on the terminal.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use greenflag_vm::{Cut, End, Missing, Outcome, Player, Saying, SayingKind};

use crate::terminal::{self, FAINT, STRONG, harmless, harmless_lines};

pub(super) struct Console<'a> {
    answers: std::slice::Iter<'a, String>,
    may_prompt: bool,
    /// Standard output is left alone when it is wanted for JSON.
    is_quiet: bool,
    /// The first write that failed.
    pub(super) written: io::Result<()>,
    /// Raised once nobody is listening.
    interrupt: &'a AtomicBool,
}

impl<'a> Console<'a> {
    pub(super) fn new(answers: &'a [String], may_prompt: bool, is_quiet: bool, interrupt: &'a AtomicBool) -> Self {
        Self { answers: answers.iter(), may_prompt, is_quiet, written: Ok(()), interrupt }
    }

    fn show(&mut self, line: std::fmt::Arguments<'_>) {
        if !self.is_quiet && self.written.is_ok() {
            self.written = writeln!(terminal::stdout(), "{line}");
            self.interrupt.store(self.written.is_err(), Ordering::Relaxed);
        }
    }
}

impl Player for Console<'_> {
    fn hear(&mut self, saying: &Saying) {
        let text = harmless_lines(saying.bubble());
        match saying.kind {
            _ if text.is_empty() => {}
            SayingKind::Say => self.show(format_args!("{text}")),
            SayingKind::Think => self.show(format_args!("{FAINT}({text}){FAINT:#}")),
        }
    }

    fn answer(&mut self, question: &str) -> Option<String> {
        let question = harmless_lines(question);
        if self.may_prompt {
            write!(anstream::stderr(), "{STRONG}{question}{STRONG:#} ").ok()?;
            return io::stdin().lines().next()?.ok();
        }
        let answer = self.answers.next();
        self.show(format_args!("{STRONG}{question}{STRONG:#} {}", harmless(answer.map_or("", String::as_str))));
        answer.cloned()
    }
}

pub(super) fn warn_unless_finished(outcome: &Outcome) {
    let reason = match outcome.end {
        End::Finished | End::Settled { .. } => return,
        End::Frames => "it was still running; --frames lets it go on",
        End::CutShort { cut: Cut::NeedsAnswer, .. } => {
            "it asked a question, and no answer was left; --answer gives one"
        }
        End::CutShort { cut: Cut::Memory, .. } => "it used too much memory",
        End::CutShort { .. } => "it took too many steps; --max-steps lets it go on",
    };
    terminal::warning(&format!("stopped in frame {}: {reason}", outcome.frames));
}

pub(super) fn warn_of_missing(outcome: &Outcome) {
    const MOST_WARNINGS: usize = 20;
    let warnings = outcome.missing.iter().filter_map(|missing| match missing {
        Missing::Sprite(name) => Some(format!("an event clicks {name:?}, but the project has no sprite of that name")),
        Missing::VisibleSprite(name) => {
            Some(format!("an event clicks {name:?} while it is hidden, which does nothing"))
        }
        Missing::Picture { sprite, costume } => {
            Some(format!("the costume {costume:?} of {sprite:?} is missing or unreadable, so it is a grey square"))
        }
        _ => None,
    });
    warnings.take(MOST_WARNINGS).for_each(|warning| terminal::warning(&warning));
}
