//! Hints: likely causes of a failure, from the project and from what happened in the run.

use greenflag_decisions::node::Selector;
use greenflag_decisions::{Attempt, Node, Problem, Source, Spec, Status, Test, Value};
use greenflag_project::{Opcode, Project};
use greenflag_vm::Missing;

use crate::missing::MissingNames;
use crate::places::Places;
use crate::survey::Survey;
use crate::unsupported::Unsupported;
use crate::{Observation, STUB_TEXT, Upload, incidents, slips, stub};

/// More than this would bury the message.
const MOST_HINTS: usize = 3;

const NO_FLAG_SCRIPT: &str =
    "Nothing happens when the green flag is clicked. Put your blocks right under \"when green flag clicked\".";

pub(crate) struct Hints<'p> {
    pub places: Places<'p>,
    pub unsupported: Unsupported,
    survey: Survey<'p>,
    missing: MissingNames<'p>,
    untouched: Option<String>,
    leftover_stub: Option<String>,
}

impl<'p> Hints<'p> {
    pub(crate) fn new(spec: &Spec, project: &'p Project, upload: Option<Upload<'_>>) -> Self {
        Self {
            places: Places::new(project),
            unsupported: Unsupported::of(project),
            survey: Survey::of(project),
            missing: MissingNames::new(spec, project),
            untouched: stub::untouched(project, upload),
            leftover_stub: stub::leftover(project),
        }
    }

    /// The most helpful first.
    pub(crate) fn for_attempt(
        &mut self,
        test: &Test,
        attempt: &Attempt,
        observation: Option<&Observation>,
    ) -> Vec<String> {
        if let Some(hint) = &self.untouched {
            return vec![hint.clone()];
        }
        let mut hints = Vec::from_iter(self.leftover_stub.clone().filter(|_| shows_stub(attempt)));
        if !self.survey.starts_by_itself && test.setup.events.is_empty() {
            hints.push(NO_FLAG_SCRIPT.to_owned());
        }
        self.add_missing_names(attempt, &mut hints);
        if hints.is_empty() {
            hints.extend(slips::find(&self.survey, test, attempt));
        }
        let observed = observation.map_or(&[][..], |observation| &observation.incidents);
        hints.extend(incidents::hints(observed, &mut self.places).take(MOST_HINTS));
        if hints.is_empty() || attempt.run.as_ref().is_some_and(|run| !run.thoughts.is_empty()) {
            hints.extend(self.silence(attempt));
        }
        hints.truncate(MOST_HINTS);
        hints
    }

    fn add_missing_names(&mut self, attempt: &Attempt, hints: &mut Vec<String>) {
        if let Status::Failed(failure) = &attempt.status
            && let Problem::NoSuchName { kind, name } = &failure.problem
        {
            hints.push(self.missing.how_to_supply(*kind, name));
        }
        let is_told = matches!(attempt.status, Status::NeverWritten(_));
        let missing = attempt.run.iter().flat_map(|run| &run.missing);
        let missing = missing.filter(|missing| !(is_told && matches!(missing, Missing::Writer(_))));
        for hint in missing.filter_map(|missing| self.missing.hint(missing)).take(MOST_HINTS) {
            // The test's criterion may have stumbled over the same name.
            if !hints.iter().any(|earlier| hint.ends_with(earlier)) {
                hints.push(hint);
            }
        }
    }

    /// For a test that needs something said, when nothing was.
    fn silence(&self, attempt: &Attempt) -> Option<String> {
        // A script that was stopped at a question has its own explanation.
        let run = attempt.run.as_ref().filter(|run| run.last_said.is_none() && run.extra_question.is_none())?;
        let reads = |node: &Node| match Selector::of(node) {
            Some(selector) if selector.source == Source::Output => run.thoughts.is_empty(),
            Some(selector) => selector.source == Source::Said,
            None => matches!(node, Node::ErrorSaid { .. }),
        };
        let is_needed = match &attempt.status {
            Status::Failed(failure) | Status::NothingSaid(failure) => reads(&failure.node),
            Status::Checked(check) => check.findings.iter().flat_map(|found| found.compared()).any(|node| reads(node)),
            Status::Ended(_) | Status::NeverWritten(_) | Status::CutShort { .. } => false,
        };
        let hint = if !run.thoughts.is_empty() {
            "\"think\" does not count as saying. Use a \"say\" block for your result."
        } else if let Some(hint) = &self.survey.idle_script {
            hint
        } else if self.survey.uses(Opcode::Say) || self.survey.uses(Opcode::SayFor) {
            "None of your \"say\" blocks said anything in this test. Follow your blocks step by step with the test's values to see why."
        } else if self.survey.has_loose_say {
            "Your \"say\" block is not joined to a script, so it never runs. Drag it under your other blocks until it snaps on."
        } else {
            "Use a \"say\" block to give your result."
        };
        is_needed.then(|| hint.to_owned())
    }
}

/// Whether the stub's text is what the project said last, or is in one of its lists.
fn shows_stub(attempt: &Attempt) -> bool {
    let Some(run) = &attempt.run else { return false };
    let is_stub = |item: &Value| item.text().as_deref() == Some(STUB_TEXT);
    run.last_said.as_deref() == Some(STUB_TEXT)
        || matches!(run.data.get(Source::Lists.name()),
            Some(Value::Mapping(lists)) if lists.entries.values().flat_map(Value::items).any(is_stub))
}
