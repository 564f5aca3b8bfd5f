//! A learner's result in a few sentences, for a gradebook's column of feedback.

use std::fmt::Write;
use std::io;

use greenflag_feedback::{harmless, notices};
use greenflag_project::truncate_chars;

use crate::report::csv::FORMULA_STARTS;
use crate::report::right_to_left::isolated;
use crate::report::{Entry, Format};

const FAILURES: usize = 3;
const LETTERS: usize = 500;

/// Makes the pieces for a [`super::Gradebook`], which it does not need to see.
pub struct WrittenFeedback {
    pub is_wanted: bool,
}

impl Format for WrittenFeedback {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok(if self.is_wanted { as_html(&sentences(entry)).into_bytes() } else { Vec::new() })
    }
}

/// How all feedback on that exercise starts, which tells it from a teacher's own.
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
    fn text_stays_text_in_a_page_and_in_a_spreadsheet() {
        assert_eq!(super::as_html("=1\n<b>=2, \"-3\" a-b"), "&#61;1 &lt;b&gt;&#61;2, \"&#45;3\" a-b");
    }
}
