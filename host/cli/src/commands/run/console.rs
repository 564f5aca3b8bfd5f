//! A run as a conversation on the terminal.

use greenflag_vm::{Cut, End, Missing, Outcome, Player, Saying, SayingKind};

use crate::protocol::{Event, Request};
use crate::terminal::{self, FAINT, STRONG, harmless, harmless_lines};
use crate::worker::link;

pub(super) struct Console<'a> {
    answers: std::slice::Iter<'a, String>,
    may_prompt: bool,
    /// Standard output is left alone when it is wanted for JSON.
    is_quiet: bool,
}

impl<'a> Console<'a> {
    pub(super) fn new(answers: &'a [String], is_quiet: bool) -> Self {
        Self { answers: answers.iter(), may_prompt: link::ask(Request::Setup).0, is_quiet }
    }

    fn show(&self, line: std::fmt::Arguments<'_>) {
        if !self.is_quiet {
            link::send(&Event::Print { is_styled: true }, format!("{line}\n").as_bytes());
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
        if self.may_prompt {
            return link::ask(Request::Answer(question.to_owned())).0;
        }
        let question = harmless_lines(question);
        let answer = self.answers.next();
        self.show(format_args!("{STRONG}{question}{STRONG:#} {}", harmless(answer.map_or("", String::as_str))));
        answer.cloned()
    }
}

pub(super) fn warn_unless_finished(outcome: &Outcome) {
    let reason = match outcome.end {
        // The supervisor has named the costume.
        End::Finished | End::Settled { .. } | End::CutShort { cut: Cut::Costume, .. } => return,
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
