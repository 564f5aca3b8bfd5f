//! Keeps Arabic and Hebrew values from reordering the text around them.

use std::borrow::Cow;

const ISOLATE: char = '\u{2068}';
const END_OF_ISOLATE: char = '\u{2069}';
/// These stand around and between the values in a message or a block.
const DELIMITERS: [char; 8] = ['"', '“', '”', '[', ']', '(', ')', '\n'];

/// Without this, the numbers in `["أحمد", 10, 20]` join the name's direction, and the list shows in reverse.
pub(super) fn isolated(text: &str) -> Cow<'_, str> {
    if !text.contains(is_right_to_left) {
        return text.into();
    }
    let mut out = String::new();
    for line in text.split_inclusive('\n') {
        let words = line.trim_end_matches('\n');
        // A line that starts with such a letter is a sentence in that language, whose parts stay in its direction.
        if words.trim_start().starts_with(is_right_to_left) && !words.contains(['"', '[']) {
            out.extend([ISOLATE].into_iter().chain(words.chars()).chain([END_OF_ISOLATE]));
            out.push_str(&line[words.len()..]);
        } else {
            let (mut is_value, mut is_quoted) = (false, false);
            for part in line.split_inclusive(DELIMITERS) {
                add_part(&mut out, part, is_value);
                is_quoted ^= part.ends_with('"');
                is_value = is_quoted || part.ends_with(['“', '[', '(']);
            }
        }
    }
    out.into()
}

/// A value is isolated whole. Of other text, just the stretch from its first such letter to its last.
fn add_part(out: &mut String, part: &str, is_value: bool) {
    let words = part.trim_end_matches(DELIMITERS);
    let (Some(first), Some(last)) = (words.find(is_right_to_left), words.rfind(is_right_to_left)) else {
        return out.push_str(part);
    };
    let (start, end) =
        if is_value && !words.ends_with(" v") { (0, words.len()) } else { (first, words.ceil_char_boundary(last + 1)) };
    out.push_str(&part[..start]);
    out.extend([ISOLATE].into_iter().chain(part[start..end].chars()).chain([END_OF_ISOLATE]));
    out.push_str(&part[end..]);
}

/// These are the blocks that Unicode keeps for scripts that are written from right to left.
fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_value_is_isolated_by_itself() {
        for (text, shown) in [
            ("plain [1]", "plain [1]"),
            (r#"["أحمد", 10, "علي!"]"#, r#"["‹أحمد›", 10, "‹علي!›"]"#),
            (r#"It says "אב 1", not 2."#, r#"It says "‹אב 1›", not 2."#),
            ("set [אב v] to (5)", "set [‹אב› v] to (5)"),
            ("Test אב גד 5 of 6\nאב (גד) 1.\n", "Test ‹אב גד› 5 of 6\n‹אב (גד) 1.›\n"),
        ] {
            assert_eq!(super::isolated(text).replace('\u{2068}', "‹").replace('\u{2069}', "›"), shown);
        }
    }
}
