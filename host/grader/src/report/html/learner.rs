//! What `learner.html` shows of one submission.

use std::collections::HashSet;

use greenflag_decisions::{Message, Severity, Status, TestReport, Verdict};
use greenflag_feedback::{TestFeedback, harmless, harmless_lines, notices, severity_label};
use greenflag_project::{BlockId, truncate_chars};
use greenflag_vm::{End, Stuck};
use minijinja::{Value, context};

use super::pictures::Gallery;
use super::{Html, Reader, review, scripts};
use crate::plugins::{Finding, is_first_party};
use crate::report::{Entry, Mark, OUTPUT_LETTERS, flags, messages};
use crate::{GradedProject, Review};
use greenflag_sdk::Kind;

/// Of one learner. Each is drawn with the blocks around it.
const MOST_FAULTS: usize = 20;

pub(super) fn values(html: &Html, entry: &Entry<'_>, reader: Reader, gallery: &mut Gallery) -> Value {
    let (label, flags) = (entry.label, flags::brief(entry).into_iter().map(|(name, value)| vec![name, value]));
    let heading = context! {
        number => label.index + 1,
        name => harmless(&label.name).into_owned(),
        title => entry.spec.title.as_str(),
        best_of => (label.files > 1).then(|| notices::best_of(label.files, label.file())),
        flags => flags.collect::<Value>(),
    };
    let graded = match entry.graded {
        Ok(graded) => graded,
        Err(failure) => {
            let tests = failure.tests(entry.spec);
            let finished = tests.iter().enumerate().filter(|(index, _)| failure.verdicts.contains_key(index));
            return context! {
                problem => failure.explanation.as_str(),
                finished => finished.map(|(index, it)| test(index, it)).collect::<Value>(),
                verdict => Verdict::Error.name(),
                ..heading
            };
        }
    };

    let (evidence, tests) = entry.explained(graded);
    let mut failures = Failures { html, graded, reader, gallery, faults: Vec::new() };
    let results: Vec<_> = graded.report.tests().collect();
    let failed: Vec<_> = entry.failures().map(|(index, it)| failures.values(index, it, results[index])).collect();
    let passes =
        tests.iter().enumerate().filter(|(_, it)| it.verdict == Verdict::Pass).map(|(index, it)| test(index, it));
    let passes: Vec<_> = passes.collect();
    let errors = messages::errors_not_shown(entry, tests).into_iter();
    let errors = errors.map(|text| message(&Message { severity: Severity::Error, text: text.to_owned() }));
    let reason = graded.not_tested();
    context! {
        verdict => if reason.is_some() { Verdict::Error } else { graded.report.verdict }.name(),
        reason,
        score => notices::score(passes.len(), tests.len()),
        points => entry.points().zip(entry.spec.total_points()).map(|(points, total)| notices::points(points, total)),
        passes_heading => notices::passes_heading(passes.len()),
        total => tests.len(),
        drawings => failed.is_empty().then(|| failures.gallery.drawings(graded, 0, None)).flatten(),
        drawing_caption => tests.first().map(|first| notices::picture_caption(&first.name)),
        failures => failed,
        passes,
        messages => messages::without_a_failure(&graded.report).map(message).chain(errors).collect::<Value>(),
        review => entry.review().map(|review| reviewed(html, entry, review, reader)),
        targets => scripts::all(graded, evidence.times_run.as_deref(), &failures.faults),
        is_cut_off => graded.project.block_ids() > scripts::BLOCKS_DRAWN,
        knows_runs => evidence.times_run.is_some(),
        ..heading
    }
}

/// A learner gets the few comments that matter most, and the teacher all the others too.
fn reviewed(html: &Html, entry: &Entry<'_>, review: &Review<'_>, reader: Reader) -> Value {
    let is_due = |finding: &Finding| finding.kind() != Kind::Celebratory || review.subject.input().all_tests_pass();
    let own = review.reports.iter().filter(|report| is_first_party(&report.plugin)).flat_map(|report| &report.findings);
    // A learner's comments leave out repeats and faults in code that cannot run.
    let linted =
        entry.graded.ok().filter(|_| reader == Reader::Teacher).map(|it| entry.reviewer.own_faults(it.project));
    let mut seen = HashSet::new();
    let own = own.cloned().chain(linted.unwrap_or_default());
    let own = own
        .filter(|it| is_due(it) && seen.insert((it.pointer().to_owned(), it.comment.params.clone(), it.comment.block)));
    let own = own.filter_map(|finding| entry.reviewer.policy.treat(finding));
    let is_extra = |finding: &Finding| reader == Reader::Teacher && !review.findings.contains(finding);
    // An added plugin may be a rubric, so its findings are not folded away, but for praise that the learner does not get.
    let (added, mut more): (Vec<_>, Vec<_>) = entry.added_findings().into_iter().filter(is_extra).partition(is_due);
    more.extend(own.filter(is_extra));
    context! { comments => review::comments(html, &[&*review.findings, &added].concat(), &review.subject),
            more => review::comments(html, &more, &review.subject),
            measured => review::measured(review),
    failures => entry.plugin_failures().filter(|_| reader == Reader::Teacher).collect::<Value>(),
        }
}

/// Gathers the blocks at fault while it shows one failure after another.
struct Failures<'a, 'p> {
    html: &'a Html,
    graded: &'a GradedProject<'p>,
    reader: Reader,
    gallery: &'a mut Gallery,
    faults: Vec<BlockId>,
}

impl Failures<'_, '_> {
    fn values(&mut self, index: usize, words: &TestFeedback, result: &TestReport) -> Value {
        let stuck = match (&result.main.status, result.main.run.as_ref().map(|run| &run.end)) {
            (Status::CutShort { block, .. }, _) => *block,
            (_, Some(End::Settled { stuck: Some(Stuck { block, .. }) })) => Some(*block),
            _ => None,
        };
        let known = self.faults.len();
        for block in words.hints.iter().filter_map(|hint| hint.block).chain(stuck) {
            self.faults.extend((self.faults.len() < MOST_FAULTS && !self.faults.contains(&block)).then_some(block));
        }
        let example = self.html.references.example.as_ref().map(|example| (example, &self.html.example_drawings));
        let edit = Some(words.edit.as_str()).filter(|edit| !edit.is_empty() && self.reader == Reader::Teacher);
        context! {
            edit,
            edit_heading => notices::edit_heading(),
            has_same_cause => words.has_same_cause,
            faults => self.faults[known..].iter().filter_map(|it| scripts::around(self.graded, *it)).collect::<Value>(),
            strip => self.gallery.filmstrip(self.graded, index),
            drawings => self.gallery.drawings(self.graded, index, example),
            ..test(index, words)
        }
    }
}

fn test(index: usize, test: &TestFeedback) -> Value {
    context! {
        number => index + 1,
        name => test.name.as_str(),
        verdict => Mark::of(test).name(),
        sign => Mark::of(test).sign(),
        message => test.message.as_str(),
        code => test.test_code.replace("\n\n", "\n"),
        output => truncate_chars(&test.output, OUTPUT_LETTERS).into_owned(),
    }
}

fn message(message: &Message) -> Value {
    context! {
        kind => Finding::from(message).kind().name(),
        label => severity_label(message.severity),
        text => harmless_lines(&message.text).into_owned(),
    }
}
