//! Fills comments in as Exercism's website does, and makes parameters that stay text there.
//!
//! The website inserts a parameter as it is, and only then renders the Markdown.

enum Piece<'t> {
    Text(&'t str),
    Placeholder(&'t str),
}

fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        let placeholder = rest.strip_prefix("%{").and_then(|inside| {
            let (name, after) = inside.split_at(inside.find(|letter| !is_name_letter(letter))?);
            Some((name, after.strip_prefix('}').filter(|_| !name.is_empty())?))
        });
        let (piece, after) = if let Some((name, after)) = placeholder {
            (Piece::Placeholder(name), after)
        } else if let Some(after) = rest.strip_prefix("%%").or_else(|| rest.strip_prefix('%')) {
            (Piece::Text("%"), after)
        } else if rest.is_empty() {
            return None;
        } else {
            let (text, after) = rest.split_at(rest.find('%').unwrap_or(rest.len()));
            (Piece::Text(text), after)
        };
        rest = after;
        Some(piece)
    })
}

fn is_name_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

pub(crate) fn is_parameter_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_name_letter)
}

pub(crate) fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).filter_map(|piece| match piece {
        Piece::Placeholder(name) => Some(name),
        Piece::Text(_) => None,
    })
}

pub(crate) fn fill<'a>(template: &'a str, value_of: impl Fn(&str) -> &'a str) -> String {
    let filled = pieces(template).map(|piece| match piece {
        Piece::Text(text) => text,
        Piece::Placeholder(name) => value_of(name),
    });
    filled.collect()
}

/// Markdown that shows exactly this line.
pub(crate) fn escaped(line: &str) -> String {
    let mut markdown = String::with_capacity(line.len());
    for letter in line.chars() {
        match letter {
            // Unlike a backslash, these also hold where a comment has HTML around its placeholder.
            '<' => markdown.push_str("&lt;"),
            '>' => markdown.push_str("&gt;"),
            '"' => markdown.push_str("&quot;"),
            // Addresses are made into links after backslashes have been removed, unless a word joiner is in them.
            '@' => markdown.push_str("@\u{2060}"),
            ',' | ';' | '?' | '/' | '\'' => markdown.push(letter),
            _ if letter.is_ascii_punctuation() => markdown.extend(['\\', letter]),
            _ => markdown.push(letter),
        }
    }
    markdown
}

/// A code block that nothing in the text can close, and that opens even if its placeholder is within a line.
pub(crate) fn fenced(scratchblocks: &str) -> String {
    let longest = scratchblocks.split(|letter| letter != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("\n{fence}scratchblocks\n{scratchblocks}\n{fence}\n")
}
