//! Tells what kind of line each line is.

use super::directive::{self, Directive};
use super::error::{Failure, Source};
use super::marks::Role;
use super::mistake::Mistake;
use super::pasted_markup::MarkupStripper;
use super::phrase::{Item, Phrase};
use super::{Budget, lexer};
use crate::Category;
use crate::text::WARP_COMMENT;
use crate::text::tokens::is_space;

pub(super) struct Line<'a> {
    pub(super) source: Source<'a>,
    pub(super) code: Code<'a>,
}

/// A line that matters to scripts.
pub(super) enum Code<'a> {
    Blank,
    /// A `//Sprite:` line, which ends a script whatever is open.
    Header,
    /// Its mistake has been reported.
    Unreadable,
    Else,
    End {
        is_stack: bool,
    },
    /// Its first item is the word `define`.
    Define {
        phrase: Phrase<'a>,
        warp: bool,
    },
    Block {
        phrase: Phrase<'a>,
        has_brace: bool,
    },
}

pub(super) enum Content<'a> {
    Code(Code<'a>),
    Directive(Directive),
    Comment,
    /// A block that a lesson shows as removed.
    CrossedOut,
    /// With a comment at the end of its line.
    CommentedCode(Code<'a>),
}

/// Lines may end in LF, CRLF or CR, or in the CRCRLF of a file that was made CRLF twice.
pub(super) fn split(text: &str) -> impl Iterator<Item = Source<'_>> {
    let mut stripper = MarkupStripper::default();
    let lines = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r'));
    lines.zip(1..).map(move |(line, number)| Source { number, text: stripper.unwrap(line) })
}

/// `is_damaged` says that the file had bytes that are not UTF-8.
pub(super) fn read<'a>(line: &'a str, is_damaged: bool, budget: &mut Budget<'_>) -> Result<Content<'a>, Failure> {
    let trimmed = line.trim_start_matches(is_space);
    let start = line.len() - trimmed.len();
    let check_encoding = |used: &str| match is_damaged.then(|| used.find(char::REPLACEMENT_CHARACTER)).flatten() {
        Some(at) => Err(Mistake::UnreadableLetter.at(&(at..at))),
        None => Ok(()),
    };
    if trimmed.is_empty() {
        return Ok(Content::Code(Code::Blank));
    }
    if trimmed.starts_with("//") {
        let Some(directive) = directive::read(line, start + "//".len(), budget)? else {
            return Ok(Content::Comment);
        };
        check_encoding(line)?;
        return Ok(Content::Directive(directive));
    }
    if trimmed.starts_with('-') {
        return Ok(Content::CrossedOut);
    }
    let (phrase, comment) = lexer::lex(line, start + usize::from(trimmed.starts_with('+')), budget)?;
    if phrase.marks.is_crossed_out {
        return Ok(Content::CrossedOut);
    }
    if phrase.span.is_empty() {
        return Ok(if comment.is_empty() { Content::Code(Code::Blank) } else { Content::Comment });
    }
    check_encoding(&line[..phrase.span.end])?;
    let code = code(phrase, comment)?;
    let is_remark = !comment.is_empty() && !matches!(code, Code::Define { warp: true, .. });
    Ok(if is_remark { Content::CommentedCode(code) } else { Content::Code(code) })
}

fn code<'a>(mut phrase: Phrase<'a>, comment: &str) -> Result<Code<'a>, Failure> {
    let is_keyword = |item: &Item<'_>, keyword: &str| {
        item.bare_word().is_some_and(|word| word.trim_end_matches(':').eq_ignore_ascii_case(keyword))
    };
    let is_call = phrase.marks.category == Some(Category::Custom);
    Ok(match &phrase.items[..] {
        [first, ..] if is_keyword(first, "define") => {
            let says_warp = comment.to_lowercase().split_whitespace().collect::<Vec<_>>().join(" ");
            let warp = says_warp.starts_with(WARP_COMMENT) || phrase.marks.role == Some(Role::Warp);
            Code::Define { phrase, warp }
        }
        [only] if !is_call && (is_keyword(only, "end") || is_keyword(only, "}")) => {
            Code::End { is_stack: phrase.marks.role == Some(Role::Stack) }
        }
        [only] if !is_call && is_keyword(only, "else") => Code::Else,
        [close, word, open] if is_keyword(close, "}") && is_keyword(word, "else") && is_keyword(open, "{") => {
            Code::Else
        }
        [first, second, ..] if !is_call && is_keyword(first, "else") && is_keyword(second, "if") => {
            return Err(Mistake::ElseIf.at(&(first.span.start..second.span.end)));
        }
        _ => {
            let has_brace = phrase.items.pop_if(|last| is_keyword(last, "{")).is_some();
            if has_brace {
                // The mark that says so stands after the closing brace.
                phrase.marks.role.get_or_insert(Role::Extension);
            }
            Code::Block { phrase, has_brace }
        }
    })
}
