//! A hint as data, so that a report can mark its block and count the learners who get it.

use greenflag_mutate::Mistake;
use greenflag_project::{BlockId, Project};

use crate::catalogue::Catalogue;
use crate::phrase::{Content, Phrase};
use crate::{Bug, harmless_lines};

/// One paragraph of a failing test's message that names a cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TestHint {
    /// The same for learners who have made the same mistake, whatever they have called things.
    pub kind: String,
    pub text: String,
    /// The block at fault.
    pub block: Option<BlockId>,
}

impl TestHint {
    fn new(kind: String, phrase: &Phrase, block: Option<BlockId>) -> Self {
        Self { kind, text: harmless_lines(&Catalogue::english().render(phrase)).into_owned(), block }
    }

    /// Two slips are the same if they are of one kind, in one kind of block, and mended by the same numbers.
    pub(crate) fn of_mistake(mistake: &Mistake, phrase: &Phrase, project: &Project) -> Self {
        let place = project.find(mistake.block).map(|(target, _, block)| {
            let has_several_sprites = project.targets().iter().filter(|it| !it.scripts.is_empty()).nth(1).is_some();
            (has_several_sprites.then(|| target.name.to_lowercase()), block.opcode())
        });
        let edit = mistake.edit.as_ref().map(ToString::to_string).unwrap_or_default();
        let added = edit.lines().filter_map(|line| line.strip_prefix('+')).flat_map(str::chars);
        let mended: String = added.filter(|letter| letter.is_ascii_digit() || "-+*/<=>".contains(*letter)).collect();
        Self::new(format!("{:?} {place:?} {mended}", mistake.slip), phrase, Some(mistake.block))
    }

    pub(crate) fn of_bug(bug: &Bug, phrase: &Phrase) -> Self {
        Self::new(bug.check.clone(), phrase, bug.block)
    }

    pub(crate) fn of_phrase(phrase: &Phrase) -> Self {
        let mut hint = Self::new(String::new(), phrase, None);
        hint.kind = match first_message(phrase) {
            // What is missing is named by the spec, and one missing name is another lesson than the next.
            Some(id) if !id.starts_with("hint-missing") => id.to_owned(),
            _ => hint.text.split(". ").next().unwrap_or_default().to_owned(),
        };
        hint
    }
}

fn first_message(phrase: &Phrase) -> Option<&'static str> {
    match phrase.content() {
        Content::Message { id, .. } => Some(id),
        Content::Joined { parts, .. } => first_message(parts.first()?),
        _ => None,
    }
}
