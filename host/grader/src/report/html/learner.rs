//! What `learner.html` shows of one submission.

use greenflag_decisions::{Message, Verdict};
use greenflag_feedback::{Scope, TestFeedback, harmless, harmless_lines, notices, severity_label};
use greenflag_project::{Block, Project, truncate_chars};

use minijinja::{Value, context};

use super::blocks::BlockLayout;
use super::{Html, markdown, picture};
use crate::plugins::{Finding, Subject};
use crate::report::{Entry, Mark, OUTPUT_LETTERS, flags, messages};

/// Of one learner, and of one excerpt in a comment.
const BLOCKS_DRAWN: usize = 3_000;
const BLOCKS_IN_COMMENT: usize = 30;

pub(super) fn values(html: &Html, entry: &Entry<'_>) -> Value {
    let flags = flags::brief(entry).into_iter().map(|(name, value)| vec![name, value]);
    let heading = context! { number => entry.number, name => harmless(entry.name).into_owned(), flags => flags.collect::<Value>() };
    let graded = match entry.graded {
        Ok(graded) => graded,
        Err(failure) => {
            let tests = failure.tests(entry.spec);
            let finished = (1..).zip(&tests).filter(|(number, _)| failure.verdicts.contains_key(&(number - 1)));
            return context! {
                problem => failure.explanation.as_str(),
                finished => finished.map(test).collect::<Value>(),
                verdict => Verdict::Error.name(),
                ..heading
            };
        }
    };

    let evidence = graded.evidence(Scope::Everything);
    let tests = graded.feedback(&evidence, None);
    let (passes, failures): (Vec<_>, Vec<_>) = (1..).zip(&tests).partition(|(_, test)| test.verdict == Verdict::Pass);
    let review = html.reviewer.review_graded(graded, &evidence);
    for report in &review.reports {
        report.problems().for_each(|problem| (html.on_problem)(entry.path, &report.plugin, &problem));
    }
    let mut layout = BlockLayout::new(evidence.times_run.as_deref(), BLOCKS_DRAWN);
    let reason = graded.not_tested();
    context! {
        verdict => if reason.is_some() { Verdict::Error } else { graded.report.verdict }.name(),
        reason,
        score => notices::score(passes.len(), tests.len()),
        points => entry.points().zip(entry.spec.total_points()).map(|(points, total)| notices::points(points, total)),
        passes_heading => notices::passes_heading(passes.len()),
        total => tests.len(),
        failures => failures.into_iter().map(test).collect::<Value>(),
        passes => passes.into_iter().map(test).collect::<Value>(),
        messages => messages::without_a_failure(&graded.report).map(message).collect::<Value>(),
        comments => review.findings.iter().map(|finding| comment(html, finding, &review.subject)).collect::<Value>(),
        picture => picture::values(graded),
        targets => scripts(graded.project, &mut layout),
        is_cut_off => graded.project.block_ids() > BLOCKS_DRAWN,
        knows_runs => evidence.times_run.is_some(),
        ..heading
    }
}

fn test((number, test): (usize, &TestFeedback)) -> Value {
    context! {
        number,
        name => test.name.as_str(),
        verdict => Mark::of(test).name(),
        sign => Mark::of(test).sign(),
        message => test.message.as_str(),
        edit => test.edit.as_str(),
        edit_heading => (!test.edit.is_empty()).then(notices::edit_heading),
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

fn comment(html: &Html, finding: &Finding, subject: &Subject<'_>) -> Value {
    let draw = |blocks: &[Block]| {
        html.render("blocks.html", context! { boxes => BlockLayout::new(None, BLOCKS_IN_COMMENT).script(blocks) }).ok()
    };
    let excerpts = finding.excerpts(subject);
    let drawing_of = |code: &str| draw(excerpts.iter().find(|(text, _)| text == code)?.1);
    context! {
        kind => finding.kind().name(),
        label => notices::comment_heading(finding.kind()),
        // A comment that shows blocks says whose they are.
        target => finding.target(subject).filter(|_| excerpts.is_empty()).as_deref().map(notices::in_sprite),
        html => Value::from_safe_string(markdown::to_html(&finding.markdown(subject), drawing_of)),
    }
}

/// The scripts that the editor shows, by sprite.
fn scripts(project: &Project, layout: &mut BlockLayout<'_>) -> Value {
    let targets = project.targets().iter().filter_map(|target| {
        let shown = target.scripts.iter().filter(|script| script.top_level);
        let scripts: Vec<_> =
            shown.map_while(|script| (!layout.is_exhausted()).then(|| layout.script(&script.blocks))).collect();
        let name = truncate_chars(&target.name, super::blocks::LABEL_LETTERS);
        (!scripts.is_empty()).then(|| context! { name => harmless(&name).into_owned(), scripts })
    });
    targets.collect()
}
