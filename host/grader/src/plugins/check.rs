//! Checks what a plugin returned. A faulty comment, tag or metric is dropped, and the rest are kept.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use greenflag_project::one_line;
use greenflag_sandbox::log_line;
use greenflag_sdk::{Comment, Input, Output, Param};

use crate::plugins::markdown;
use crate::plugins::metric::MOST_METRICS;
use crate::plugins::{Finding, Metric, Report};

const TAG_CATEGORIES: [&str; 4] = ["paradigm", "technique", "construct", "uses"];
/// Of a pointer, a parameter's name or a tag.
const NAME_BYTES: usize = 200;
const PARAMS: usize = 16;
const MARKDOWN_BYTES: usize = 16 << 10;
const LOG_LINES: usize = 200;
const COMPLAINTS: usize = 20;

pub(crate) fn report(output: Output, input: &Input) -> Report {
    let mut report = Report::default();
    let mut dropped = Vec::new();
    for (pointer, text) in output.markdown {
        match check_pointer(&pointer).and(check_markdown(&text)) {
            Ok(()) => _ = report.markdown.insert(pointer.into_owned(), Arc::from(text)),
            Err(reason) => dropped.push(("the Markdown of", pointer.into_owned(), reason)),
        }
    }

    let placeholders: BTreeMap<&str, BTreeSet<&str>> = report
        .markdown
        .iter()
        .map(|(pointer, text)| (pointer.as_str(), markdown::placeholders(text).collect()))
        .collect();
    for comment in without_repeats(output.comments) {
        let markdown = report.markdown.get(&*comment.pointer).cloned();
        match check_comment(&comment, placeholders.get(&*comment.pointer), input) {
            Ok(()) => report.findings.push(Finding::new(comment, markdown)),
            Err(reason) => dropped.push(("the comment", comment.pointer.into_owned(), reason)),
        }
    }

    for tag in output.tags.into_iter().collect::<BTreeSet<_>>() {
        match check_tag(&tag) {
            Ok(()) => report.tags.push(tag),
            Err(reason) => dropped.push(("the tag", tag, reason)),
        }
    }

    for given in output.metrics {
        let has_room = report.metrics.len() < MOST_METRICS || report.metrics.contains_key(&given.name);
        match require(has_room, || format!("a plugin may give {MOST_METRICS}")).and_then(|()| Metric::checked(&given)) {
            Ok(metric) => _ = report.metrics.insert(given.name, metric),
            Err(reason) => dropped.push(("the metric", given.name, reason)),
        }
    }

    dropped.dedup();
    let complaints =
        dropped.iter().map(|(what, name, reason)| format!("lost {what} {:?}: {reason}", one_line(name, 80)));
    report.dropped = capped(complaints, COMPLAINTS, |more| format!("lost {more} more things"));
    report.log = capped(output.log.iter().map(|line| log_line(line)), LOG_LINES, |more| format!("({more} more lines)"));
    report
}

fn without_repeats(comments: Vec<Comment>) -> impl Iterator<Item = Comment> {
    let mut seen = HashSet::new();
    let is_new: Vec<_> = comments.iter().map(|it| seen.insert((&it.pointer, &it.params, it.block))).collect();
    comments.into_iter().zip(is_new).filter_map(|(comment, is_new)| is_new.then_some(comment))
}

fn capped(lines: impl ExactSizeIterator<Item = String>, most: usize, rest: fn(usize) -> String) -> Vec<String> {
    let more = lines.len().saturating_sub(most);
    lines.take(most).chain((more > 0).then(|| rest(more))).collect()
}

fn require(holds: bool, reason: impl FnOnce() -> String) -> Result<(), String> {
    if holds { Ok(()) } else { Err(reason()) }
}

fn check_comment(comment: &Comment, placeholders: Option<&BTreeSet<&str>>, input: &Input) -> Result<(), String> {
    check_pointer(&comment.pointer)?;
    require(comment.params.len() <= PARAMS, || format!("it has more than {PARAMS} parameters"))?;
    let below = |index| input.block(index).map(|block| block.onwards().len());
    require(comment.block.is_none_or(|block| below(block).is_some()), || "there is no such block".to_owned())?;
    for (name, value) in &comment.params {
        require(markdown::is_parameter_name(name) && name.len() <= NAME_BYTES, || {
            "a parameter's name may hold only ASCII letters, digits and `_`".to_owned()
        })?;
        if let Param::Blocks { block, count } = *value {
            let exist = below(block).is_some_and(|there| (1..=there).contains(&count));
            require(exist, || format!("there are no such blocks as `{name}` names"))?;
        }
    }
    let unfilled = placeholders.into_iter().flatten().find(|name| !comment.params.contains_key(**name));
    unfilled
        .map_or(Ok(()), |name| Err(log_line(&format!("its Markdown has `%{{{name}}}`, but it has no such parameter"))))
}

/// A pointer becomes a file's path, with a slash for each dot.
fn check_pointer(pointer: &str) -> Result<(), String> {
    let is_part =
        |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b));
    require(pointer.len() <= NAME_BYTES && pointer.split('.').count() >= 3 && pointer.split('.').all(is_part), || {
        "a pointer is like `track.exercise.name`, in ASCII letters, digits, `_` and `-`".to_owned()
    })
}

fn check_markdown(text: &str) -> Result<(), String> {
    require(text.len() <= MARKDOWN_BYTES, || format!("it is longer than {MARKDOWN_BYTES} bytes"))
}

fn check_tag(tag: &str) -> Result<(), String> {
    let (category, thing) = tag.split_once(':').unwrap_or_default();
    let is_plain = thing.chars().all(|letter| letter.is_alphanumeric() || letter.is_ascii_graphic() || letter == ' ');
    let is_thing = is_plain && !thing.is_empty() && thing.trim() == thing && tag.len() <= NAME_BYTES;
    require(TAG_CATEGORIES.contains(&category) && is_thing, || {
        format!("a tag is one of {}, then `:` and a plain name", TAG_CATEGORIES.join(", "))
    })
}
