//! Says why a phrase is no block.

use super::blocks::Reader;
use super::error::{Failure, shown};
use super::mistake::{Mistake, Outline, Suggestion};
use super::phrase::{Item, Phrase};
use super::same_words::{is_vague, outline_of};
use super::suggestions::{self, Template};
use crate::Opcode;
use crate::menus::Menu;
use crate::text::vocabulary::{Key, worded_blocks};

impl Reader<'_, '_> {
    pub(super) fn unknown(&self, phrase: &Phrase<'_>, key: &Key) -> Failure {
        let (written, outline) = (shown(&self.line[phrase.span.clone()]), phrase.outline);
        if let Some(right) = self.right_outline(phrase, key).filter(|right| *right != outline) {
            return Mistake::WrongShape { written, right }.at(&phrase.span);
        }
        let name = phrase.name().filter(|_| outline != Outline::Line);
        let suggestion = if self.names.is_known_somewhere(key, name.as_deref()) {
            Some(Suggestion::BelongsToOtherSprite)
        } else {
            (name.as_deref().and_then(other_spelling_of_a_value))
                .or_else(|| other_spelling_of_an_operator(phrase))
                .or_else(|| suggestions::similar_block(key, self.templates(outline)))
        };
        let mistake = match name.filter(|_| outline == Outline::Round) {
            Some(name) => Mistake::UnknownVariable { name: shown(&name), suggestion },
            None => Mistake::UnknownBlock { written, outline, suggestion },
        };
        mistake.at(&phrase.span)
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
        let is_short = |text: &&str| text.len() <= suggestions::MAX_BYTES;
        let names = names.into_iter().filter(is_short).map(Template::name);
        let (core, added): (Vec<_>, Vec<_>) = builtins.partition(|opcode| opcode.extension().is_none());
        let own = names.chain(customs.filter(is_short).map(Template::custom));
        core.into_iter().map(Template::builtin).chain(own).chain(added.into_iter().map(Template::builtin))
    }
}

/// Recognises a value that is written as in another language, or as a word processor corrects it.
fn other_spelling_of_a_value(name: &str) -> Option<Suggestion> {
    let is_numeric = |c: char| c.is_ascii_digit() || ",.' -−–".contains(c);
    if name.starts_with(['"', '\'', '“', '„', '‘', '«']) {
        Some(Suggestion::TextInQuotes)
    } else if name.contains(|c: char| c.is_ascii_digit()) && name.chars().all(is_numeric) {
        Some(Suggestion::NumberFormat)
    } else if name.eq_ignore_ascii_case("true") || name.eq_ignore_ascii_case("false") {
        Some(Suggestion::TrueOrFalse)
    } else {
        None
    }
}

/// Recognises an operator or a function that is written as in another language.
fn other_spelling_of_an_operator(phrase: &Phrase<'_>) -> Option<Suggestion> {
    let functions = Menu::of(Opcode::MathFunction, Opcode::MathFunction.slots()[0]);
    let first = phrase.items.first().and_then(|item| item.word().or(item.choice()));
    if let Some(function) = first.filter(|_| phrase.outline == Outline::Round).and_then(|it| functions.label(it)) {
        return Some(Suggestion::Similar(format!("([{function} v] of (...))")));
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
        "^" | "**" => return Some(Suggestion::Power),
        _ => return None,
    };
    Some(Suggestion::Operator(right))
}
