//! Slips that beginners often make, recognised from what a failing run said or left undone.

use std::sync::Arc;

use greenflag_decisions::{Attempt, Finding, RunRecord, Source, Status, Test, Value};
use greenflag_project::{Opcode, Project, Variable};
use greenflag_vm::{Action, End, Setup};

use crate::claim::{Claim, Relation};
use crate::selector::Selector;
use crate::words;

/// Only so many variables are suspected of holding an old value.
const MOST_VARIABLES: usize = 200;

pub(crate) struct Slips<'p> {
    variables: Vec<&'p Variable>,
    has_pen_down: bool,
    has_only_key_hats: bool,
}

impl<'p> Slips<'p> {
    pub(crate) fn new(project: &'p Project) -> Self {
        let has = |opcode| project.blocks().any(|block| block.opcode() == Some(opcode));
        Self {
            variables: project.targets().iter().flat_map(|target| &target.variables).take(MOST_VARIABLES).collect(),
            has_pen_down: has(Opcode::PenDown),
            has_only_key_hats: has(Opcode::WhenKeyPressed) && !has(Opcode::KeyPressed),
        }
    }

    /// The likeliest one.
    pub(crate) fn find(&self, test: &Test, attempt: &Attempt) -> Option<String> {
        let (Status::Checked(check), Some(run)) = (&attempt.status, &attempt.run) else { return None };
        let in_finding = |finding: &Arc<Finding>| {
            if selectors(finding).any(|selector| selector.source == Source::Param) {
                return None;
            }
            never_asked(test, run).or_else(|| match wrong_last_saying(finding) {
                Some([found, wanted]) => self.old_value(&found, &wanted).or_else(|| said_earlier(run, &wanted)),
                None => self.pen_is_up(finding).or_else(|| self.relies_on_key_repeat(test, finding)),
            })
        };
        check.findings.iter().find_map(in_finding)
    }

    /// A project is saved with whatever its variables held last, and a new variable holds 0.
    fn old_value(&self, found: &str, wanted: &str) -> Option<String> {
        let is_text = wanted.contains(char::is_alphabetic);
        let extras = [found.strip_suffix(wanted), found.strip_prefix(wanted)];
        let extra = extras.into_iter().flatten().find(|extra| is_text && !extra.trim().is_empty())?;
        self.variables.iter().any(|variable| variable.value.to_string() == extra).then(|| {
            format!(
                "Does the extra {} come from a variable? A variable keeps its old value until a \"set\" block changes \
                 it. Set it to an empty text before you join things to it.",
                words::quoted(extra)
            )
        })
    }

    fn pen_is_up(&self, finding: &Finding) -> Option<String> {
        (!self.has_pen_down && selectors(finding).any(|selector| selector.source == Source::Pen))
            .then(|| "A sprite draws lines only after a \"pen down\" block, and your project has none.".to_owned())
    }

    /// On a real keyboard a held key repeats, so such a project seems to work.
    fn relies_on_key_repeat(&self, test: &Test, finding: &Finding) -> Option<String> {
        let is_about_motion = selectors(finding).any(|selector| {
            selector.source == Source::Sprites && matches!(selector.key(1).as_deref(), Some("x" | "y" | "direction"))
        });
        (self.has_only_key_hats && is_about_motion && holds_a_key(&test.setup)).then(|| {
            "In the tests, holding a key starts \"when key pressed\" only once. To keep going while the key is held, \
             put \"if key pressed?\" inside a \"forever\" loop."
                .to_owned()
        })
    }
}

fn selectors(finding: &Finding) -> impl Iterator<Item = Selector<'_>> {
    finding.criterion.operands().into_iter().filter_map(|node| Selector::of(node))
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

fn never_asked(test: &Test, run: &RunRecord) -> Option<String> {
    (run.end == End::Finished && run.questions == 0 && !test.setup.answers.is_empty()).then(|| {
        "The test had an answer ready, but your project never asked. Use \"ask and wait\", and then the \"answer\" block."
            .to_owned()
    })
}

/// What was said last and what should have been, if the finding is about that.
fn wrong_last_saying(finding: &Finding) -> Option<[Arc<str>; 2]> {
    let claim = Claim::of(&finding.criterion, !finding.holds)?;
    let selector = Selector::of(claim.subject?.0)?;
    let is_last_saying = matches!(selector.source, Source::Said | Source::Output) && &*selector.key(0)? == "-1";
    (is_last_saying && selector.snapshot.is_none() && claim.wanted && matches!(claim.relation, Relation::Equal))
        .then(|| Some([claim.found(&finding.values)?.text()?, claim.expected(&finding.values)?.text()?]))?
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
