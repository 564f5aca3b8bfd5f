//! Points out differences between two texts that are hard to see.

use std::cmp::Ordering;

use greenflag_decisions::Value;

use crate::messages::{Character, Difference, message};
use crate::phrase::Phrase;
use crate::show::{self, ELLIPSIS};

/// In a text with more letters than this, even an ordinary difference is hard to find.
const SHORT_LETTERS: usize = 20;
/// How many letters before a difference are quoted to say where it is.
const CONTEXT_LETTERS: usize = 15;

pub(crate) fn between(found: &Value, expected: &Value) -> Option<Phrase> {
    let is_same_number = found.number().is_some_and(|number| expected.number() == Some(number));
    let (found, expected) = (&*found.text()?, &*expected.text()?);
    if found == expected {
        // The report has shortened both.
        return found.ends_with(ELLIPSIS).then(|| message!(DifferenceNotShown));
    }
    if found.is_empty() || expected.is_empty() {
        return None;
    }
    if found.trim() == expected.trim() {
        return Some(outer_spaces(found, expected));
    }
    if is_same_number {
        return Some(message!(SameNumberWrittenDifferently { expected: show::plain(expected) }));
    }
    if has_extra_words(found, expected) {
        return Some(message!(ExtraWords { expected: show::text(expected) }));
    }
    let same_in = |keep: fn(&char) -> bool| {
        let [found, expected] = [found, expected].map(|text| text.chars().filter(keep).flat_map(char::to_lowercase));
        found.eq(expected)
    };
    let shared = found.chars().zip(expected.chars()).take_while(|(found, expected)| found == expected).count();
    let (difference, word) = if same_in(|_| true) {
        (Difference::Case, None)
    } else if same_in(|letter| !letter.is_whitespace()) {
        (Difference::Spaces, None)
    } else if expected.contains(char::is_alphabetic) && same_in(|letter| letter.is_alphanumeric()) {
        (Difference::Punctuation, None)
    } else if (shared > 0 && expected.chars().count() > SHORT_LETTERS) || is_one_typo_apart(found, expected) {
        (Difference::Letters, different_word(found, expected, shared))
    } else {
        return None;
    };
    let detail = word.unwrap_or_else(|| different_letter(found, expected, shared));
    Some(message!(TextDiffers { difference, detail }))
}

/// Whether the right result is there, with words around it.
fn has_extra_words(found: &str, expected: &str) -> bool {
    let words = || found.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!']));
    words().any(|word| word == expected) && words().any(|word| word != expected && word.contains(char::is_alphabetic))
}

fn is_one_typo_apart(found: &str, expected: &str) -> bool {
    const WORD_LETTERS: std::ops::RangeInclusive<usize> = 4..=SHORT_LETTERS;
    let is_word = |text: &str| WORD_LETTERS.contains(&text.chars().count()) && text.contains(char::is_alphabetic);
    is_word(found) && is_word(expected) && strsim::osa_distance(found, expected) == 1
}

fn outer_spaces(found: &str, expected: &str) -> Phrase {
    let at_end = |text: &str| text.len() - text.trim_end().len();
    let at_start = |text: &str| text.len() - text.trim_start().len();
    match (at_end(found).cmp(&at_end(expected)), at_start(found).cmp(&at_start(expected))) {
        (Ordering::Greater, _) => message!(ExtraSpaceAtEnd),
        (Ordering::Less, _) => message!(MissingSpaceAtEnd),
        (_, Ordering::Greater) => message!(ExtraSpaceAtStart),
        (_, Ordering::Less) => message!(MissingSpaceAtStart),
        _ => message!(OtherKindOfSpace),
    }
}

/// `shared` is how many letters at the start are the same.
fn place_of_difference(expected: &str, shared: usize) -> Phrase {
    let skipped = shared.saturating_sub(CONTEXT_LETTERS);
    let before: String = expected.chars().take(shared).skip(skipped).collect();
    match (shared, skipped) {
        (0, _) => message!(PlaceAtStart),
        (_, 0) => message!(PlaceAfter { text: show::quoted(&before) }),
        _ => message!(PlaceAfter { text: show::quoted(&format!("{ELLIPSIS}{before}")) }),
    }
}

/// If a whole word differs, it would be misleading to name only its first letter.
fn different_word(found: &str, expected: &str, shared: usize) -> Option<Phrase> {
    let [found_word, expected_word] = [found, expected].map(|text| {
        text.chars().skip(shared).take_while(|letter| letter.is_alphanumeric()).take(SHORT_LETTERS).collect::<String>()
    });
    let starts_word = expected.chars().take(shared).last().is_none_or(|letter| !letter.is_alphanumeric());
    let are_words = starts_word && !found_word.is_empty() && !expected_word.is_empty();
    (are_words && strsim::osa_distance(&found_word, &expected_word) > 1).then(|| {
        let place = place_of_difference(expected, shared);
        message!(WrongLetterOrWord { place, expected: show::quoted(&expected_word), found: show::quoted(&found_word) })
    })
}

fn different_letter(found: &str, expected: &str, shared: usize) -> Phrase {
    let place = place_of_difference(expected, shared);
    let (found, expected) = (found.chars().skip(shared), expected.chars().skip(shared));
    let has_extra = found.clone().skip(1).eq(expected.clone());
    let lacks_one = expected.clone().skip(1).eq(found.clone());
    match (expected.map(character_name).next(), found.map(character_name).next()) {
        (_, Some(found)) if has_extra => message!(ExtraLetter { place, found }),
        (Some(expected), _) if lacks_one => message!(MissingLetter { place, expected }),
        (Some(expected), Some(found)) => message!(WrongLetterOrWord { place, expected, found }),
        (Some(expected), None) => message!(TextTooShort { place, expected }),
        (None, _) => message!(TextTooLong { place }),
    }
}

fn character_name(letter: char) -> Phrase {
    let character = match letter {
        ' ' => Character::Space,
        '\n' => Character::LineBreak,
        '"' => Character::QuotationMark,
        ',' => Character::Comma,
        '.' => Character::Dot,
        '\'' => Character::StraightApostrophe,
        '‘' | '’' => Character::CurlyApostrophe,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Character::Invisible,
        _ if letter.is_whitespace() => Character::SpecialSpace,
        _ if letter.is_control() => Character::Invisible,
        _ => return show::quoted(&letter.to_string()),
    };
    message!(CharacterName { character })
}
