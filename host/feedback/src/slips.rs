//! Slips that beginners often make, recognised from what a failing run said or left undone.

use std::sync::Arc;

use greenflag_decisions::node::Selector;
use greenflag_decisions::{Attempt, Finding, RunRecord, Source, Status, Test, Value};
use greenflag_project::Opcode;
use greenflag_vm::{Action, End, Setup};

use crate::claim::{Claim, Relation};
use crate::survey::Survey;
use crate::words;

/// The likeliest one.
pub(crate) fn find(survey: &Survey<'_>, test: &Test, attempt: &Attempt) -> Option<String> {
    let (Status::Checked(check), Some(run)) = (&attempt.status, &attempt.run) else { return None };
    let about_run = |finding: &&Arc<Finding>| selectors(finding).all(|selector| selector.source != Source::Param);
    check.findings.iter().filter(about_run).find_map(|finding| {
        unasked(test, run)
            .or_else(|| typed_name(survey, finding))
            .or_else(|| unread_answer(survey, run))
            .or_else(|| {
                let [found, wanted] = wrong_last_saying(finding)?;
                old_value(survey, &found, &wanted).or_else(|| said_earlier(run, &wanted))
            })
            .or_else(|| pen_is_up(survey, finding))
            .or_else(|| ignores_held_key(survey, test, finding))
            .or_else(|| survey.idle_script.clone())
    })
}

fn unasked(test: &Test, run: &RunRecord) -> Option<String> {
    let answers = test.setup.answers.len();
    if !matches!(run.end, End::Finished | End::Settled { stuck: None }) || run.questions >= answers {
        return None;
    }
    Some(match run.questions {
        0 => "The test had an answer ready, but your project never asked. \
              Use \"ask and wait\", and then the \"answer\" block."
            .to_owned(),
        asked => format!(
            "The test had {answers} answers ready, but your project asked only {}. \
             Each answer needs its own \"ask and wait\".",
            words::count(asked, "question")
        ),
    })
}

fn unread_answer(survey: &Survey<'_>, run: &RunRecord) -> Option<String> {
    let hint = match run.questions {
        0 => return None,
        _ if !survey.uses(Opcode::Answer) => {
            "Your project asks, but it never uses the answer. The round \"answer\" block holds what was typed."
        }
        _ if survey.reads_answer_early => {
            "Your project uses \"answer\" before it has asked, when it is still empty. Put \"ask and wait\" first."
        }
        _ => return None,
    };
    Some(hint.to_owned())
}

fn typed_name(survey: &Survey<'_>, finding: &Finding) -> Option<String> {
    let claim = Claim::of(&finding.criterion, !finding.holds).filter(|claim| claim.wanted)?;
    let (found, wanted) = (claim.found(&finding.values)?.text()?, claim.held_against(&finding.values)?.text()?);
    let is_extra = |name: &&&str| name.contains(char::is_alphabetic) && !wanted.contains(**name);
    let is_word = |name: &str| found.split(|letter: char| !letter.is_alphanumeric()).any(|word| word == name);
    let name = survey.typed_names.iter().filter(is_extra).find(|name| *found == ***name || is_word(name))?;
    let name = words::quoted(name);
    Some(format!("Did you type {name} into a slot? That is only a word. For its value, use the round {name} block."))
}

/// A project is saved with whatever its variables held last, and a new variable holds 0.
fn old_value(survey: &Survey<'_>, found: &str, wanted: &str) -> Option<String> {
    let is_text = wanted.contains(char::is_alphabetic);
    let extras = [found.strip_suffix(wanted), found.strip_prefix(wanted)];
    let extra = extras.into_iter().flatten().find(|extra| is_text && !extra.trim().is_empty())?;
    survey.saved_values.contains(extra).then(|| {
        format!(
            "Does the extra {} come from a variable? A variable keeps its old value until a \"set\" block changes \
             it. Set it to an empty text before you join things to it.",
            words::quoted(extra)
        )
    })
}

fn pen_is_up(survey: &Survey<'_>, finding: &Finding) -> Option<String> {
    (!survey.uses(Opcode::PenDown) && selectors(finding).any(|selector| selector.source == Source::Pen))
        .then(|| "A sprite draws lines only after a \"pen down\" block, and your scripts have none.".to_owned())
}

fn ignores_held_key(survey: &Survey<'_>, test: &Test, finding: &Finding) -> Option<String> {
    use Opcode::{Forever, KeyPressed, Repeat, RepeatUntil, WaitUntil, WhenKeyPressed, While};
    let is_about_motion = selectors(finding).any(|selector| {
        selector.source == Source::Sprites && matches!(selector.key(1).as_deref(), Some("x" | "y" | "direction"))
    });
    let loops = [Forever, Repeat, RepeatUntil, While, WaitUntil].into_iter().any(|opcode| survey.uses(opcode));
    let looks_once = survey.uses(KeyPressed) && !survey.uses(WhenKeyPressed) && !loops;
    (looks_once && is_about_motion && holds_a_key(&test.setup)).then(|| {
        "Your project looks at the keys only once, and then it is over. \
         To keep going while the key is held, put \"if key pressed?\" inside a \"forever\" loop."
            .to_owned()
    })
}

fn selectors(finding: &Finding) -> impl Iterator<Item = Selector<'_>> {
    finding.compared().filter_map(|node| Selector::of(node))
}

/// Whether the first key that goes down stays there for longer than a tap.
fn holds_a_key(setup: &Setup) -> bool {
    const TAP_FRAMES: u64 = 5;
    let pressed = setup.events.iter().find_map(|event| match &event.action {
        Action::KeyDown(key) => Some((event.frame, Action::KeyUp(key.clone()))),
        _ => None,
    });
    pressed.is_some_and(|(frame, release)| {
        let tap = frame..=frame.saturating_add(TAP_FRAMES);
        !setup.events.iter().any(|event| event.action == release && tap.contains(&event.frame))
    })
}

/// What was said last and what should have been, if the finding is about that.
fn wrong_last_saying(finding: &Finding) -> Option<[Arc<str>; 2]> {
    let claim = Claim::of(&finding.criterion, !finding.holds)?;
    let selector = claim.selector()?;
    let is_last_saying = matches!(selector.source, Source::Said | Source::Output) && &*selector.key(0)? == "-1";
    (is_last_saying && selector.snapshot.is_none() && claim.wanted && matches!(claim.relation, Relation::Equal))
        .then(|| Some([claim.found(&finding.values)?.text()?, claim.held_against(&finding.values)?.text()?]))?
}

/// Among many sayings, such as a count, the right one could be there by chance.
fn said_earlier(run: &RunRecord, wanted: &str) -> Option<String> {
    const MOST_SAYINGS: usize = 4;
    let sayings = run.data.get(Source::Output.name())?.items();
    let was_said = sayings.iter().filter_map(Value::text).any(|text| *text == *wanted);
    (was_said && sayings.len() <= MOST_SAYINGS && run.thoughts.is_empty() && !wanted.is_empty()).then(|| {
        format!("Your project did say {}, but then it said more. Only the last thing said counts.", words::text(wanted))
    })
}
