//! A learner's result in a few sentences, for a gradebook's column of feedback.

use std::fmt::Write;
use std::io;

use greenflag_feedback::{harmless, notices};
use greenflag_project::truncate_chars;
use sha2::{Digest, Sha256};

use crate::report::right_to_left::isolated;
use crate::report::spreadsheet::FORMULA_STARTS;
use crate::report::{Entry, Format};

const FAILURES: usize = 3;
const LETTERS: usize = 500;
const SIGNATURE: &str = " (greenflag ";
/// How often the opening may come again in the words that follow it.
const MOST_OPENINGS: usize = 20;

/// Makes the pieces for a [`super::Gradebook`], which it does not need to see.
pub struct WrittenFeedback {
    pub is_wanted: bool,
}

impl Format for WrittenFeedback {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok(if self.is_wanted { as_html(&sentences(entry)).into_bytes() } else { Vec::new() })
    }
}

/// What the cell holds, with `ours` in place of an earlier run's words. Those must fit their signature, so that nothing goes which
/// the teacher has written or changed.
pub(super) fn merged(cell: &str, opening: &str, ours: &str) -> String {
    let earlier = cell.rmatch_indices(SIGNATURE).next().and_then(|(end, _)| {
        let mut starts = cell[..end].rmatch_indices(opening).take(MOST_OPENINGS).map(|(start, _)| start);
        starts.find_map(|start| Some((&cell[..start], cell[end..].strip_prefix(&signature(&cell[start..end]))?)))
    });
    let (before, after) = earlier.unwrap_or((cell, ""));
    format!("{} {ours}{}{after}", before.trim_end(), signature(ours)).trim_start().to_owned()
}

/// Only letters count, since Moodle tidies the HTML.
fn signature(words: &str) -> String {
    let digest = Sha256::digest(words.replace(|letter: char| !letter.is_alphabetic(), ""));
    format!("{SIGNATURE}{:02x}{:02x})", digest[0], digest[1])
}

/// How all feedback on that exercise starts.
pub(super) fn opening(title: &str) -> String {
    let sentence = notices::gradebook_score(title, "\u{fffc}");
    as_html(sentence.split('\u{fffc}').next().unwrap_or_default())
}

fn sentences(entry: &Entry<'_>) -> String {
    let short = |text: &str| truncate_chars(text, LETTERS).into_owned();
    let title = &entry.spec.title;
    if let Some(reason) = entry.graded.err().map(|failure| failure.explanation.clone()).or_else(|| entry.reason()) {
        return notices::gradebook_score(title, short(&reason).trim_end_matches('.'));
    }
    let (mut failures, total): (Vec<_>, _) = (entry.failures().map(|it| it.1).collect(), entry.spec.tests().count());
    let score = match entry.points().zip(entry.spec.total_points()) {
        Some((points, total)) => notices::points(points, total),
        None => notices::score(total - failures.len(), total),
    };
    let mut sentences = vec![notices::gradebook_score(title, &score)];
    sentences.extend(entry.errors().take(FAILURES).map(short));
    failures.sort_by_key(|test| (test.hints.is_empty(), test.has_same_cause));
    for test in failures.iter().take(FAILURES) {
        let hint = test.hints.first().map_or("", |hint| &hint.text);
        sentences.push(notices::gradebook_failure(&test.name, &format!("{} {}", short(&test.failure), short(hint))));
    }
    sentences.extend((failures.len() > FAILURES).then(|| notices::gradebook_more_failures(failures.len() - FAILURES)));
    sentences.join(" ")
}

/// Moodle shows the cell as HTML, and a spreadsheet that splits it at a comma or a semicolon must find no formula.
fn as_html(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut html, mut could_start_a_cell) = (String::new(), true);
    for letter in isolated(&harmless(&line)).chars() {
        match letter {
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '&' => html.push_str("&amp;"),
            _ if could_start_a_cell && FORMULA_STARTS.contains(&letter) => _ = write!(html, "&#{};", u32::from(letter)),
            _ => html.push(letter),
        }
        could_start_a_cell = html.ends_with([',', ';']) || (could_start_a_cell && [' ', '"'].contains(&letter));
    }
    html
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_an_earlier_runs_unchanged_words_are_replaced() {
        let merged = |cell: &str, ours| super::merged(cell, "Leap: ", ours);
        let (old, new) = (merged("", "Leap: bad."), merged("", "Leap: good."));
        assert_eq!(
            merged(&format!("Leap: see me. {old} Lovely!"), "Leap: good."),
            format!("Leap: see me. {new} Lovely!")
        );
        let changed = old.replace("bad", "not so bad");
        assert_eq!(merged(&changed, "Leap: good."), format!("{changed} {new}"));
    }

    #[test]
    fn text_stays_text_in_a_page_and_in_a_spreadsheet() {
        assert_eq!(super::as_html("=1\n<b>=2, \"-3\" a-b"), "&#61;1 &lt;b&gt;&#61;2, \"&#45;3\" a-b");
    }
}
