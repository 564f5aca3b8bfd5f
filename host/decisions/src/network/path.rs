//! Whether a request stays under an allowed path, however the server reads it.

use icu_normalizer::ComposingNormalizerBorrowed;

/// Both paths are those of parsed addresses, in which plain `..` segments have been resolved.
pub(super) fn stays_under(path: &str, allowed: &str) -> bool {
    let allowed = allowed.trim_end_matches('/');
    let is_inside = |rest: &str| rest.is_empty() || rest.starts_with('/') && !may_lead_up(rest);
    allowed.is_empty() || path.strip_prefix(allowed).is_some_and(is_inside)
}

/// Servers and proxies differ in how often they decode a path and in what they ignore, so this assumes the most.
fn may_lead_up(path: &str) -> bool {
    // Some servers read dots and slashes into bytes that are not UTF-8, and into `%u002e`.
    let Ok(decoded) = String::from_utf8(fully_decoded(path)) else { return true };
    let mut plain = ComposingNormalizerBorrowed::new_nfkc().normalize(&decoded).to_ascii_lowercase();
    plain.retain(|letter| !letter.is_whitespace() && !letter.is_control());
    let has_wide_escape =
        plain.as_bytes().windows(6).any(|it| it.starts_with(b"%u") && it[2..].iter().all(u8::is_ascii_hexdigit));
    has_wide_escape || plain.split(['/', '\\']).any(|segment| segment.starts_with(".."))
}

/// Decodes each `%XX`, and each one that decoding makes, in one pass.
fn fully_decoded(path: &str) -> Vec<u8> {
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let mut decoded = Vec::with_capacity(path.len());
    for byte in path.bytes() {
        decoded.push(byte);
        while let [.., b'%', high, low] = decoded[..]
            && let Some((high, low)) = digit(high).zip(digit(low))
        {
            decoded.truncate(decoded.len() - 3);
            decoded.push((high * 16 + low) as u8);
        }
    }
    decoded
}
