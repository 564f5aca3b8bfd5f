//! Points out differences between two texts that are hard to see.

use greenflag_decisions::Value;

use crate::words;

/// In texts longer than this, the eye needs help even with a plain difference.
const SHORT_LETTERS: usize = 20;
/// How many letters before a difference are quoted to find it by.
const CONTEXT_LETTERS: usize = 15;

pub(crate) fn between(found: &Value, wanted: &Value) -> Option<String> {
    let is_same_number = found.number().is_some_and(|number| wanted.number() == Some(number));
    let (found, wanted) = (&*found.text()?, &*wanted.text()?);
    if found == wanted {
        // The report has shortened both.
        return found.ends_with('…').then(|| "The difference comes later than what is shown here.".to_owned());
    }
    if found.is_empty() || wanted.is_empty() {
        return None;
    }
    if found.trim() == wanted.trim() {
        return Some(outer_space(found, wanted).to_owned());
    }
    if is_same_number {
        return Some(format!(
            "That is the same number, but it has to be written just like this: {}",
            words::plain(wanted)
        ));
    }
    let same_in = |keep: fn(&char) -> bool| {
        found
            .chars()
            .filter(keep)
            .flat_map(char::to_lowercase)
            .eq(wanted.chars().filter(keep).flat_map(char::to_lowercase))
    };
    if is_padded(found, wanted) {
        return Some(format!("It has to be only {}, without other words.", words::text(wanted)));
    }
    let has_letters = wanted.contains(char::is_alphabetic);
    let shared = found.chars().zip(wanted.chars()).take_while(|(found, wanted)| found == wanted).count();
    let advice = if same_in(|_| true) {
        "Look at the capital and small letters."
    } else if same_in(|letter| !letter.is_whitespace()) {
        "Look at the spaces."
    } else if has_letters && same_in(|letter| letter.is_alphanumeric()) {
        "The letters are right, so look at the signs between them."
    } else if (shared > 0 && wanted.chars().count() > SHORT_LETTERS) || is_one_slip_apart(found, wanted) {
        if let Some(words) = different_words(found, wanted, shared) {
            return Some(format!("Look closely. {words}"));
        }
        "Look closely."
    } else {
        return None;
    };
    Some(format!("{advice} {}", first_difference(found, wanted, shared)))
}

/// For a text that should occur in another.
pub(crate) fn within(whole: &Value, part: &Value) -> Option<String> {
    let is_there = whole.text()?.to_lowercase().contains(&part.text()?.to_lowercase());
    is_there.then(|| "Look at the capital and small letters.".to_owned())
}

/// Whether the right result is there, with words around it.
fn is_padded(found: &str, wanted: &str) -> bool {
    let words = || found.split_whitespace().map(|word| word.trim_end_matches(['.', ',', '!']));
    words().any(|word| word == wanted) && words().any(|word| word != wanted && word.contains(char::is_alphabetic))
}

fn is_one_slip_apart(found: &str, wanted: &str) -> bool {
    const WORD_LETTERS: std::ops::RangeInclusive<usize> = 4..=SHORT_LETTERS;
    let is_word = |text: &str| WORD_LETTERS.contains(&text.chars().count()) && text.contains(char::is_alphabetic);
    is_word(found) && is_word(wanted) && strsim::osa_distance(found, wanted) == 1
}

fn outer_space(found: &str, wanted: &str) -> &'static str {
    let at_end = |text: &str| text.len() - text.trim_end().len();
    let at_start = |text: &str| text.len() - text.trim_start().len();
    match (at_end(found).cmp(&at_end(wanted)), at_start(found).cmp(&at_start(wanted))) {
        (std::cmp::Ordering::Greater, _) => "There is an extra space at the end.",
        (std::cmp::Ordering::Less, _) => "A space is missing at the end.",
        (_, std::cmp::Ordering::Greater) => "There is an extra space at the start.",
        (_, std::cmp::Ordering::Less) => "A space is missing at the start.",
        _ => "The spaces around it are of another kind. Type them again.",
    }
}

/// `shared` is how many letters at the start are the same.
fn place_of_difference(wanted: &str, shared: usize) -> String {
    let skipped = shared.saturating_sub(CONTEXT_LETTERS);
    let before: String = wanted.chars().take(shared).skip(skipped).collect();
    match (shared, skipped) {
        (0, _) => "At the start".to_owned(),
        (_, 0) => format!("After {}", words::quoted(&before)),
        _ => format!("After {}", words::quoted(&format!("…{before}"))),
    }
}

/// Where a whole word is another one, naming only its first letter would mislead.
fn different_words(found: &str, wanted: &str, shared: usize) -> Option<String> {
    let [found_word, wanted_word] = [found, wanted].map(|text| {
        text.chars().skip(shared).take_while(|letter| letter.is_alphanumeric()).take(SHORT_LETTERS).collect::<String>()
    });
    let starts_word = wanted.chars().take(shared).last().is_none_or(|letter| !letter.is_alphanumeric());
    let are_words = starts_word && !found_word.is_empty() && !wanted_word.is_empty();
    (are_words && strsim::osa_distance(&found_word, &wanted_word) > 1).then(|| {
        let place = place_of_difference(wanted, shared);
        format!("{place} there should be {}, not {}.", words::quoted(&wanted_word), words::quoted(&found_word))
    })
}

fn first_difference(found: &str, wanted: &str, shared: usize) -> String {
    let place = place_of_difference(wanted, shared);
    let (found, wanted) = (found.chars().skip(shared), wanted.chars().skip(shared));
    let (has_extra, lacks_one) = (found.clone().skip(1).eq(wanted.clone()), wanted.clone().skip(1).eq(found.clone()));
    match (wanted.map(letter).next(), found.map(letter).next()) {
        (_, Some(found)) if has_extra => format!("{place} there is {found} that should not be there."),
        (Some(wanted), _) if lacks_one => format!("{place}, {wanted} is missing."),
        (Some(wanted), Some(found)) => format!("{place} there should be {wanted}, not {found}."),
        (Some(wanted), None) => format!("{place} it stops, but {wanted} should come next."),
        (None, _) => format!("{place} it should stop."),
    }
}

fn letter(letter: char) -> String {
    match letter {
        ' ' => "a space".to_owned(),
        '\n' => "a line break".to_owned(),
        '"' => "a quotation mark".to_owned(),
        ',' => "a comma".to_owned(),
        '.' => "a dot".to_owned(),
        '\'' => "a straight apostrophe".to_owned(),
        '‘' | '’' => "a curly apostrophe".to_owned(),
        _ if letter.is_whitespace() => "a special kind of space".to_owned(),
        _ if letter.is_control() || matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}') => {
            "an invisible letter".to_owned()
        }
        _ => words::quoted(&letter.to_string()),
    }
}
