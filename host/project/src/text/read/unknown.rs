//! Says why a phrase is no block.

use super::blocks::Reader;
use super::error::{Failure, mistake, quote};
use super::hints::{self, Template};
use super::lookup::{is_vague, outline_of};
use super::phrase::{Item, Outline, Phrase};
use crate::Opcode;
use crate::menus::Menu;
use crate::text::vocabulary::{Key, worded_blocks};

impl Reader<'_, '_> {
    pub(super) fn unknown(&self, phrase: &Phrase<'_>, key: &Key) -> Failure {
        let written = quote(&self.line[phrase.span.clone()]);
        if let Some(outline) = self.right_outline(phrase, key).filter(|outline| *outline != phrase.outline) {
            return mistake(&phrase.span, format!("{written} has the wrong shape")).hint(match outline {
                Outline::Round => "it is a value: write it between `(` and `)`, in a slot of another block",
                Outline::Pointed => "it is a condition: write it between `<` and `>`, in a slot of another block",
                Outline::Line => "it gives no value: write it on a line of its own, without brackets around it",
            });
        }
        let name = phrase.name().filter(|_| phrase.outline != Outline::Line);
        let (message, last_resort) = match (&name, phrase.outline) {
            (Some(name), Outline::Round) => (
                format!("there is no variable called {}", quote(name)),
                "give it a value with `set` or `//Variable:`, or write text like `[this]`, or a choice like `(this v)`",
            ),
            (_, Outline::Line) => (
                format!("{written} is not a block"),
                "write each block with the English words that Scratch shows, and start a comment with `//`",
            ),
            _ => (format!("{written} is not a block"), "write each block with the English words that Scratch shows"),
        };
        let hint = if self.names.is_known_somewhere(key, name.as_deref()) {
            Some("it belongs to another sprite, and only that sprite can use it".to_owned())
        } else {
            (name.as_deref().and_then(other_spelling_of_a_value).map(str::to_owned))
                .or_else(|| other_spelling_of_an_operator(phrase))
                .or_else(|| hints::similar_block(key, self.templates(phrase.outline)))
        };
        mistake(&phrase.span, message).hint(hint.unwrap_or_else(|| last_resort.to_owned()))
    }

    /// The outline of whatever has these words.
    fn right_outline(&self, phrase: &Phrase<'_>, key: &Key) -> Option<Outline> {
        let is_data = |name: &str| self.names.data_names(self.target).any(|known| known == name);
        (phrase.name().filter(|name| is_data(name)).map(|_| Outline::Round))
            .or_else(|| self.names.called(self.target, "", key).map(|_| Outline::Line))
            .or_else(|| key.entries().first().map(|entry| outline_of(entry.opcode)))
    }

    /// All that could be written here with this outline.
    fn templates(&self, outline: Outline) -> impl Iterator<Item = Template> {
        let mut names: Vec<&str> = Vec::new();
        if outline == Outline::Line {
            names.extend(["end", "else"]);
        } else {
            names.extend(self.parameters.iter().map(String::as_str));
            names.extend(self.names.data_names(self.target).filter(|_| outline == Outline::Round));
        }
        let builtins = worded_blocks().filter(move |opcode| outline_of(*opcode) == outline && !is_vague(*opcode));
        let customs = self.names.signatures(self.target).filter(move |_| outline == Outline::Line);
        let is_short = |text: &&str| text.len() <= hints::MAX_BYTES;
        let names = names.into_iter().filter(is_short).map(Template::name);
        let (core, added): (Vec<_>, Vec<_>) = builtins.partition(|opcode| opcode.extension().is_none());
        let own = names.chain(customs.filter(is_short).map(Template::custom));
        core.into_iter().map(Template::builtin).chain(own).chain(added.into_iter().map(Template::builtin))
    }
}

/// A hint for a value that is written as in another language, or as a word processor corrects it.
fn other_spelling_of_a_value(name: &str) -> Option<&'static str> {
    let is_numeric = |c: char| c.is_ascii_digit() || ",.' -−–".contains(c);
    if name.starts_with(['"', '\'', '“', '„', '‘', '«']) {
        Some("write text between `[` and `]`, without quotation marks")
    } else if name.contains(|c: char| c.is_ascii_digit()) && name.chars().all(is_numeric) {
        Some("write a number with only digits, a point and the keyboard's minus, like `(-1234.5)`")
    } else if name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false") {
        Some("Scratch has no block for it: write `[true]` or `[false]`, and test it with `<(done) = [true]>`")
    } else {
        None
    }
}

/// The same for an operator or a function.
fn other_spelling_of_an_operator(phrase: &Phrase<'_>) -> Option<String> {
    let functions = Menu::of(Opcode::MathFunction, Opcode::MathFunction.slots()[0]);
    let first = phrase.items.first().and_then(|item| item.word().or(item.choice()));
    if let Some(function) = first.filter(|_| phrase.outline == Outline::Round).and_then(|it| functions.label(it)) {
        return Some(format!("did you mean `([{function} v] of (...))`?"));
    }
    let operator = phrase.items.iter().skip(1).find_map(Item::word).filter(|_| phrase.items.len() == 3)?;
    let right = match operator {
        _ if phrase.outline == Outline::Line || phrase.slots().count() != 2 => return None,
        "x" | "×" | "·" => "((a) * (b))",
        "÷" | ":" => "((a) / (b))",
        "%" => "((a) mod (b))",
        "==" | "===" => "<(a) = (b)>",
        "≠" => "<not <(a) = (b)>>",
        "≤" => "<not <(a) > (b)>>",
        "≥" => "<not <(a) < (b)>>",
        "&&" | "&" => "<<...> and <...>>",
        "||" | "|" => "<<...> or <...>>",
        "^" | "**" => return Some("Scratch has no block for powers: multiply in a `repeat`".to_owned()),
        _ => return None,
    };
    Some(format!("write `{right}` instead"))
}
