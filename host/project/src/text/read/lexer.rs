//! Splits one line into words and bracketed slots.

use std::borrow::Cow;

use super::Budget;
use super::error::Failure;
use super::marks::Marks;
use super::mistake::{Mistake, Outline};
use super::phrase::{Item, ItemKind, Phrase};
use crate::text::escape::unescape;
use crate::text::tokens::{is_color, is_number, is_space, typed_value};

/// In bytes. A menu's name with brackets of its own is read twice, and menus could be nested.
const MAX_BRACKETED_NAME: usize = 200;

/// Reads a line from byte `start` on. Also gives the comment at its end, which may be empty.
pub(super) fn lex<'a>(line: &'a str, start: usize, budget: &mut Budget<'_>) -> Result<(Phrase<'a>, &'a str), Failure> {
    let start = line.len() - line[start..].trim_start_matches(is_space).len();
    let mut lexer = Lexer { line, at: start, budget, escapes_only_closers: false };
    let phrase = match lexer.phrase(Outline::Line, start, 0) {
        Err(failure @ Failure::Mistake(_)) if line.contains('\\') => {
            (lexer.at, lexer.escapes_only_closers) = (start, true);
            lexer.phrase(Outline::Line, start, 0).map_err(|_| failure)?
        }
        first_try => first_try?,
    };
    Ok((phrase, lexer.rest().trim_start_matches('/').trim()))
}

/// The text before the first character outside an escape for which `stops` holds. It also sees the text from there on.
pub(super) fn take_until(text: &str, stops: impl Fn(char, &str) -> bool) -> &str {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if stops(character, &text[at..]) {
            return &text[..at];
        }
    }
    text
}

struct Lexer<'a, 'b, 'l> {
    line: &'a str,
    at: usize,
    budget: &'b mut Budget<'l>,
    /// Some printers write the variable `time (s)` as `(time (s\))`.
    escapes_only_closers: bool,
}

impl<'a> Lexer<'a, '_, '_> {
    fn rest(&self) -> &'a str {
        &self.line[self.at..]
    }

    fn skip_spaces(&mut self) {
        self.at = self.line.len() - self.rest().trim_start_matches(is_space).len();
    }

    fn take_until(&mut self, stops: impl Fn(char, &str) -> bool) -> &'a str {
        let taken = take_until(self.rest(), stops);
        self.at += taken.len();
        taken
    }

    /// Reads up to and including the closing bracket of a phrase that opened at `start`.
    fn phrase(&mut self, outline: Outline, start: usize, depth: usize) -> Result<Phrase<'a>, Failure> {
        self.budget.check_depth(depth)?;
        let (mut items, mut marks) = (Vec::<Item<'a>>::with_capacity(1), Marks::default());
        if self.escapes_only_closers
            && outline == Outline::Round
            && let Some(name) = half_escaped_name(self.rest())
        {
            items.push(Item {
                kind: ItemKind::Word(unescape(name.trim_matches(is_space))),
                span: self.at..self.at + name.len(),
            });
            self.at += name.len();
        }
        loop {
            let end = self.at;
            self.skip_spaces();
            let (at, rest) = (self.at, self.rest());
            let follows_operand = outline == Outline::Pointed && matches!(&items[..], [only] if only.word().is_none());
            let kind = match (rest.chars().next(), outline) {
                (None | Some('/'), Outline::Line) if rest.is_empty() || rest.starts_with("//") => {
                    return Ok(Phrase { items, marks, outline, span: start..end });
                }
                (Some('<' | '>'), _) if follows_operand => self.comparison()?,
                (Some('<'), Outline::Line) if is_in_a_hat(&items, rest) => self.comparison()?,
                (Some('!'), _) if follows_operand && rest.starts_with("!=") => {
                    return Err(no_such_comparison(at, "!="));
                }
                (Some(')'), Outline::Round) | (Some('>'), Outline::Pointed) => {
                    self.at += 1;
                    return Ok(Phrase { items, marks, outline, span: start..self.at });
                }
                (None, _) | (Some(')'), Outline::Pointed) => return Err(unclosed(outline, start)),
                (Some(bracket @ (')' | ']')), _) => {
                    return Err(Mistake::StrayBracket(bracket).at(&(at..at + 1)));
                }
                (Some(':'), _) if rest.starts_with("::") => {
                    marks = self.marks(outline)?;
                    continue;
                }
                (Some('['), _) => self.square()?,
                (Some(bracket @ ('(' | '<')), _) => {
                    self.at += 1;
                    let outline = if bracket == '(' { Outline::Round } else { Outline::Pointed };
                    let phrase = self.phrase(outline, at, depth + 1)?;
                    self.classify(phrase)
                }
                _ => ItemKind::Word(unescape(self.word(outline))),
            };
            self.budget.spend_item()?;
            items.push(Item { kind, span: at..self.at });
        }
    }

    fn word(&mut self, outline: Outline) -> &'a str {
        self.take_until(|character, rest| match character {
            '(' | ')' | '[' | ']' | '<' => true,
            '>' => outline == Outline::Pointed,
            ':' => rest.starts_with("::"),
            '/' => outline == Outline::Line && rest.starts_with("//"),
            _ => is_space(character),
        })
    }

    /// After a condition's first slot, `<` and `>` are operators, and another slot must follow.
    fn comparison(&mut self) -> Result<ItemKind<'a>, Failure> {
        let (at, (operator, rest)) = (self.at, self.rest().split_at(1));
        if rest.starts_with('=') {
            return Err(no_such_comparison(at, if operator == "<" { "<=" } else { ">=" }));
        }
        if !rest.trim_start_matches(is_space).starts_with(['(', '[', '<']) {
            return Err(Mistake::IncompleteComparison.at(&(at..at + 1)));
        }
        self.at += 1;
        Ok(ItemKind::Word(operator.into()))
    }

    fn square(&mut self) -> Result<ItemKind<'a>, Failure> {
        let start = self.at;
        self.at += 1;
        let raw = self.take_until(|character, _| character == ']');
        if self.rest().is_empty() {
            return Err(Mistake::UnclosedSquareBracket.at(&(start..start + 1)));
        }
        self.at += 1;
        Ok(match raw.strip_suffix('v').and_then(|rest| rest.strip_suffix(is_space)) {
            Some(name) => ItemKind::SquareMenu(unescape(name)),
            None => ItemKind::Text(unescape(raw)),
        })
    }

    /// Tells numbers, menus and empty slots from blocks.
    fn classify(&self, mut phrase: Phrase<'a>) -> ItemKind<'a> {
        let inside = &self.line[phrase.span.start + 1..phrase.span.end - 1];
        let raw = inside.trim_matches(is_space);
        if phrase.outline == Outline::Pointed {
            return if raw.is_empty() { ItemKind::EmptyCondition } else { ItemKind::Block(Box::new(phrase)) };
        }
        if raw.is_empty() || is_number(raw) {
            return ItemKind::Number(raw);
        }
        if is_color(raw) {
            return ItemKind::Text(raw.into());
        }
        if let Some(value) = raw.strip_prefix('\\').and_then(typed_value) {
            return ItemKind::Typed(value);
        }
        let name = inside.trim_end_matches(is_space).strip_suffix('v').filter(|name| name.ends_with(is_space));
        let is_name = || inside.len() <= MAX_BRACKETED_NAME || phrase.slots().next().is_none();
        let ends_in_v = phrase.items.last().and_then(Item::bare_word) == Some("v");
        if let Some(name) = name.filter(|_| ends_in_v && is_name()) {
            phrase.items.pop();
            // A name may have brackets of its own, like the drum `((1) Snare Drum v)`.
            let with_brackets = || unescape(name.trim_matches(is_space));
            return ItemKind::RoundMenu(phrase.name().map_or_else(with_brackets, |name| Cow::Owned(name.into_owned())));
        }
        match phrase.items.pop_if(|item| item.word().is_none() && item.span.len() == raw.len()) {
            Some(in_extra_brackets) => in_extra_brackets.kind,
            None => ItemKind::Block(Box::new(phrase)),
        }
    }

    fn marks(&mut self, outline: Outline) -> Result<Marks, Failure> {
        self.at += "::".len();
        let mut marks = Marks::default();
        loop {
            self.skip_spaces();
            let start = self.at;
            let word = self.word(outline);
            if word.is_empty() {
                return Ok(marks);
            }
            marks.add(word, &(start..self.at))?;
            if marks.is_crossed_out && outline != Outline::Line {
                return Err(Mistake::CrossedOutInSlot.at(&(start..self.at)));
            }
        }
    }
}

/// The name that `rest` starts with, if it opens brackets and closes each of them with an escape.
fn half_escaped_name(rest: &str) -> Option<&str> {
    let rest = &rest[..rest.floor_char_boundary(MAX_BRACKETED_NAME)];
    let name = take_until(rest, |character, rest| ")]>".contains(character) || rest.starts_with("::"));
    let (opened, closed) = (name.matches(['(', '[', '<']).count(), name.matches([')', ']', '>']).count());
    (opened > 0 && opened == closed).then_some(name)
}

/// Whether the `<` that `rest` starts with is the word in a hat like `when distance < (5)`.
fn is_in_a_hat(before: &[Item<'_>], rest: &str) -> bool {
    let is_when = |item: &Item<'_>| item.word().is_some_and(|word| word.eq_ignore_ascii_case("when"));
    matches!(before, [first, second] if is_when(first) && second.word().is_some()) && !rest.contains('>')
}

fn unclosed(outline: Outline, start: usize) -> Failure {
    let mistake =
        if outline == Outline::Round { Mistake::UnclosedRoundBracket } else { Mistake::UnclosedPointedBracket };
    mistake.at(&(start..start + 1))
}

fn no_such_comparison(at: usize, operator: &'static str) -> Failure {
    let replacement = match operator {
        "<=" => "<not <(a) > (b)>>",
        ">=" => "<not <(a) < (b)>>",
        _ => "<not <(a) = (b)>>",
    };
    Mistake::NoSuchComparison { operator, replacement }.at(&(at..at + operator.len()))
}
