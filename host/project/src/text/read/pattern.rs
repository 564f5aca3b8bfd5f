//! Text with gaps to scripts. A gap in a slot becomes an empty slot, and a line `...` becomes a missing block.

use std::collections::BTreeSet;

use super::blocks::{self, Reader};
use super::lines::{self, Code, Content, Line};
use super::names::{GLOBAL, Names};
use super::phrase::{ItemKind, Phrase, is_ellipsis, signature_of};
use super::scripts::ScriptBuilder;
use super::{Budget, TextErrors};
use crate::text::escape::COMPOSER;
use crate::{Limits, LoadError, PatternError, Quantity, Script};

pub(crate) fn read_pattern(text: &str, limits: &Limits) -> Result<Vec<Script>, PatternError> {
    LoadError::check(text.len(), limits.unpacked_bytes, Quantity::Bytes)?;
    let text = COMPOSER.normalize(text);
    let (mut budget, mut names, mut errors) = (Budget::new(limits), Names::default(), TextErrors::default());
    names.add_target();
    let mut lines = Vec::new();
    for source in lines::split(&text) {
        let mut code = match lines::read(source.text, false, &mut budget) {
            Ok(Content::Code(code) | Content::CommentedCode(code)) => code,
            Ok(Content::Comment | Content::CrossedOut) => continue,
            Ok(Content::Directive(_)) => return Err(PatternError::Directive { line: source.number }),
            Err(failure) => {
                errors.add(source, failure)?;
                Code::Unreadable
            }
        };
        match &mut code {
            Code::Define { phrase, .. } => {
                empty_the_gaps(phrase);
                names.define(GLOBAL, signature_of(&phrase.items[1..]));
            }
            Code::Block { phrase, .. } => {
                empty_the_gaps(phrase);
                blocks::declare_data(&mut names, GLOBAL, phrase);
            }
            _ => {}
        }
        lines.push(Line { source, code });
    }
    let (names, budget) = (&mut names, &mut budget);
    let reader = Reader { names, budget, target: GLOBAL, parameters: BTreeSet::new(), line: "", is_pattern: true };
    let scripts = ScriptBuilder::new(reader, &mut errors).stack(lines)?;
    if errors.errors.is_empty() { Ok(scripts) } else { Err(LoadError::Text(errors).into()) }
}

/// Every gap becomes `[]`, which any slot takes, and which picks none of the blocks that share their words.
fn empty_the_gaps(phrase: &mut Phrase<'_>) {
    for item in &mut phrase.items {
        let is_gap = match &mut item.kind {
            ItemKind::Word(_) | ItemKind::Typed(_) => false,
            ItemKind::Number(number) => number.is_empty(),
            ItemKind::EmptyCondition => true,
            ItemKind::Text(text) | ItemKind::SquareMenu(text) | ItemKind::RoundMenu(text) => is_ellipsis(text.trim()),
            ItemKind::Block(inner) => {
                empty_the_gaps(inner);
                inner.is_ellipsis()
            }
        };
        if is_gap {
            item.kind = ItemKind::Text("".into());
        }
    }
}
