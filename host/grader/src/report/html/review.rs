//! What the plugins have returned: comments, tags and metrics.

use greenflag_feedback::notices;
use greenflag_project::{Block, number_to_text};
use minijinja::{Value, context};

use super::blocks::BlockLayout;
use super::{Html, markdown};
use crate::Review;
use crate::plugins::{Finding, Subject};
use crate::report::metrics::Tallies;
use crate::report::spread::Spread;

const BLOCKS_IN_COMMENT: usize = 30;
/// Of the comments on one project. Later ones are only counted.
const COMMENT_BYTES: usize = 4 << 20;

/// For `comments.html`.
pub(super) fn comments(html: &Html, findings: &[Finding], subject: &Subject<'_>) -> Value {
    let mut bytes = 0;
    let shown = findings.iter().map(|finding| comment(html, finding, subject)).map_while(|(comment, size)| {
        bytes += size;
        (bytes <= COMMENT_BYTES).then_some(comment)
    });
    let shown: Vec<_> = shown.collect();
    context! { count => findings.len(), left_out => findings.len() - shown.len(), shown }
}

/// With its size.
fn comment(html: &Html, finding: &Finding, subject: &Subject<'_>) -> (Value, usize) {
    let draw = |blocks: &[Block]| {
        html.render("blocks.html", context! { boxes => BlockLayout::new(None, &[], BLOCKS_IN_COMMENT).script(blocks) })
            .ok()
    };
    let excerpts = finding.excerpts(subject);
    let drawing_of = |code: &str| draw(excerpts.iter().find(|(text, _)| text == code)?.1);
    let text = markdown::to_html(&finding.markdown(subject), drawing_of);
    let size = text.len();
    let values = context! {
        kind => finding.kind().name(),
        label => notices::comment_heading(finding.kind()),
        // A comment that shows blocks says whose they are.
        target => finding.target(subject).filter(|_| excerpts.is_empty()).as_deref().map(notices::in_sprite),
        html => Value::from_safe_string(text),
    };
    (values, size)
}

/// For `measured.html`.
pub(super) fn measured(review: &Review<'_>) -> Value {
    context! {
        metrics => review.metrics.values().map(|metric| vec![metric.title.clone(), metric.shown()]).collect::<Value>(),
        tags => review.tags.iter().map(String::as_str).collect::<Value>(),
        has_added => review.added_reports().any(|report| !report.metrics.is_empty() || !report.tags.is_empty()),
    }
}

/// For `metrics.html`.
pub(super) fn tallies(tallies: &Tallies) -> Value {
    let rows = tallies.0.values().map(|tally| {
        context! {
            title => tally.title.as_str(),
            max => tally.max.map(number_to_text),
            spread => tally.spread().map(spread),
            texts => tally.commonest_texts(),
        }
    });
    rows.collect()
}

pub(super) fn spread(Spread { lowest, median, highest, bars }: Spread) -> Value {
    let [lowest, median, highest] = [lowest, median, highest].map(number_to_text);
    let tallest = bars.iter().map(|(_, count)| *count).max();
    let bars: Value = bars.into_iter().map(|(from, count)| context! { from => number_to_text(from), count }).collect();
    context! { lowest, median, highest, tallest, bars }
}
