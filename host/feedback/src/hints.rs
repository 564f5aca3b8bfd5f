//! Hints: likely causes of a failure, from the project and from what happened in the run.

use std::collections::{BTreeMap, BTreeSet};

use greenflag_decisions::{Attempt, NameKind, Node, Problem, Source, Spec, Status, Test, nearest};
use greenflag_project::{Block, Input, Opcode, Project, Scalar, Script, Target};
use greenflag_vm::{Incident, IncidentKind, Missing};

use crate::diagnosis::STUB_TEXT;
use crate::facts::{Names, clicked_sprites};
use crate::places::Places;
use crate::selector::Selector;
use crate::slips::Slips;
use crate::{Observation, Upload, words};

/// More than this would bury the message.
const MOST_HINTS: usize = 3;
const MOST_NAMES: usize = 6;

const DROPPED_FILES: &str = "Did you send your project as another file? Exercism drops files with spaces or brackets in \
     their names, such as \"Scratch Project.sb3\" or \"leap (1).sb3\". Rename yours to \"solution.sb3\" and submit it again.";

pub(crate) struct Hints<'p> {
    project: &'p Project,
    pub places: Places<'p>,
    names_in_spec: Names,
    /// The one thing to say about a project that has not been worked on.
    untouched: Option<String>,
    has_flag_script: bool,
    has_say: bool,
    has_loose_say: bool,
    slips: Slips<'p>,
    missing_names: BTreeMap<(NameKind, String), String>,
}

impl<'p> Hints<'p> {
    pub(crate) fn new(spec: &Spec, project: &'p Project, upload: Option<Upload<'_>>) -> Self {
        let scripts = || project.targets().iter().flat_map(|target| &target.scripts);
        let hatted = || scripts().filter(|script| script.hat().is_some() && script.blocks.len() > 1);
        let untouched = if let Some(block) = hatted().flat_map(Script::walk).find(|block| is_stub_block(block)) {
            let block = words::plain(&block.to_line(words::LINE_LETTERS));
            Some(format!(
                "This block from the start is still there. Put your own blocks in its place:\n{}",
                words::indented(&block)
            ))
        } else {
            let is_empty = scripts().all(|script| script.hat().is_some() && script.blocks.len() == 1);
            is_empty.then(|| "Your project has no blocks that do anything yet. Put your blocks under \"when green flag clicked\".".to_owned())
        };
        let may_be_dropped = upload.is_some_and(|upload| !upload.has_rival);
        Self {
            project,
            places: Places::new(project),
            names_in_spec: Names::used_by(spec),
            untouched: untouched.map(|hint| if may_be_dropped { format!("{hint}\n{DROPPED_FILES}") } else { hint }),
            has_flag_script: hatted()
                .any(|script| script.top_level && script.blocks[0].opcode() == Some(Opcode::WhenFlagClicked)),
            has_say: hatted().any(holds_say),
            has_loose_say: scripts().filter(|script| script.hat().is_none()).any(holds_say),
            slips: Slips::new(project),
            missing_names: BTreeMap::new(),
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
        let mut hints = Vec::new();
        if !self.has_flag_script && test.setup.events.is_empty() {
            hints.push("Nothing happens when the green flag is clicked. Put your blocks right under \"when green flag clicked\".".to_owned());
        }
        if let Status::Failed(failure) = &attempt.status
            && let Problem::NoSuchName { kind, name } = &failure.problem
        {
            hints.push(self.how_to_supply(*kind, name));
        }
        let unclickable = self.unclickable(test);
        for missing in attempt.run.iter().flat_map(|run| &run.missing).chain(&unclickable).take(MOST_HINTS) {
            let hint = self.missing(missing);
            // The test's criterion may have stumbled over the same name.
            if !hints.iter().any(|earlier| hint.ends_with(earlier)) {
                hints.push(hint);
            }
        }
        if hints.is_empty() {
            hints.extend(self.slips.find(test, attempt));
        }
        let incidents = observation.map_or(&[][..], |observation| &observation.incidents);
        let (unsupported, others): (Vec<_>, Vec<_>) =
            incidents.iter().partition(|incident| incident.kind == IncidentKind::Unsupported);
        hints.extend(
            unsupported
                .into_iter()
                .take(1)
                .chain(others)
                .take(MOST_HINTS)
                .filter_map(|incident| self.incident(incident)),
        );
        if hints.is_empty() || attempt.run.as_ref().is_some_and(|run| !run.thoughts.is_empty()) {
            hints.extend(self.silence(attempt));
        }
        hints.truncate(MOST_HINTS);
        hints
    }

    /// The first sprite that the test clicks but the project lacks.
    fn unclickable(&self, test: &Test) -> Option<Missing> {
        let is_absent = |name: &&String| self.project.targets().iter().all(|target| target.name != **name);
        clicked_sprites(&test.setup).find(is_absent).filter(|name| *name != "Stage").cloned().map(Missing::Sprite)
    }

    /// For a test that needs something said, when nothing was.
    fn silence(&self, attempt: &Attempt) -> Option<String> {
        let run = attempt.run.as_ref().filter(|run| run.last_said.is_none())?;
        let reads = |node: &Node| match Selector::of(node) {
            Some(selector) if selector.source == Source::Output => run.thoughts.is_empty(),
            Some(selector) => selector.source == Source::Said,
            None => matches!(node, Node::ErrorSaid { .. }),
        };
        let is_needed = match &attempt.status {
            Status::Failed(failure) => reads(&failure.node),
            Status::Checked(check) => {
                check.findings.iter().flat_map(|found| found.criterion.operands()).any(|node| reads(node))
            }
            Status::Ended(_) | Status::CutShort { .. } => false,
        };
        let hint = if !run.thoughts.is_empty() {
            "\"think\" does not count as saying. Use a \"say\" block for your result."
        } else if self.has_say {
            "None of your \"say\" blocks said anything in this test. Follow your blocks step by step with the test's values to see why."
        } else if self.has_loose_say {
            "Your \"say\" block is not joined to a script, so it never runs. Drag it under your other blocks until it snaps on."
        } else {
            "Use a \"say\" block to give your result."
        };
        is_needed.then(|| hint.to_owned())
    }

    fn missing(&mut self, missing: &Missing) -> String {
        let (kind, name) = match missing {
            Missing::Variable(name) => (NameKind::Variable, name),
            Missing::List(name) => (NameKind::List, name),
            Missing::Sprite(name) => (NameKind::Sprite, name),
            Missing::Costume { sprite, costume } => {
                let owner = self.project.targets().iter().find(|target| target.name == *sprite);
                let costumes = owner.iter().flat_map(|target| &target.costumes).map(|costume| costume.name.as_str());
                let advice = rename_or("costume", costume, &costumes.collect(), "Add one with exactly that name.");
                return format!(
                    "The test needs a costume named {} for {}, but there is none. {advice}",
                    words::quoted(costume),
                    words::plain(sprite)
                );
            }
        };
        let advice = self.how_to_supply(kind, name);
        format!("The test uses a {} named {}, but your project has none. {advice}", kind.word(), words::quoted(name))
    }

    fn how_to_supply(&mut self, kind: NameKind, name: &str) -> String {
        let key = (kind, name.to_owned());
        if let Some(known) = self.missing_names.get(&key) {
            return known.clone();
        }
        let (confusable, how_to_make) = match kind {
            NameKind::Variable => (Some(NameKind::List), "Use \"Make a Variable\" to make one with exactly that name."),
            NameKind::List => (Some(NameKind::Variable), "Use \"Make a List\" to make one with exactly that name."),
            NameKind::Sprite => (None, "Give your sprite exactly that name."),
        };
        let advice = if let Some(other) = confusable.filter(|other| self.names(*other).contains(name)) {
            format!(
                "Your {} is a {}, but it has to be a {}. {how_to_make}",
                words::quoted(name),
                other.word(),
                kind.word()
            )
        } else {
            let mut spare = self.names(kind);
            spare.retain(|own| !self.names_in_spec.of(kind).contains(*own));
            rename_or(kind.word(), name, &spare, how_to_make)
        };
        self.missing_names.insert(key, advice.clone());
        advice
    }

    fn names(&self, kind: NameKind) -> BTreeSet<&'p str> {
        let targets = self.project.targets().iter();
        let name = |target: &'p Target| target.name.as_str();
        match kind {
            NameKind::Variable => targets.flat_map(|target| &target.variables).map(|own| own.name.as_str()).collect(),
            NameKind::List => targets.flat_map(|target| &target.lists).map(|own| own.name.as_str()).collect(),
            NameKind::Sprite => targets.skip(1).map(name).collect(),
        }
    }

    fn incident(&mut self, incident: &Incident) -> Option<String> {
        let what = match &incident.kind {
            IncidentKind::ListPosition { position, length } => out_of_range("item", "list", position, *length),
            IncidentKind::LetterPosition { position, length } => out_of_range("letter", "text", position, *length),
            IncidentKind::TextAsNumber { text } => {
                format!("The text {} was used as a number, so Scratch took it as 0.", words::quoted(text))
            }
            IncidentKind::DivisionByZero => "A number was divided by 0.".to_owned(),
            IncidentKind::Unsupported => {
                "The tests cannot run one of your blocks, so they skipped it. Try to do without it.".to_owned()
            }
        };
        Some(format!("{what}\nLook {}", self.places.find(incident.block)?.with_line()))
    }
}

fn holds_say(script: &Script) -> bool {
    script.walk().any(|block| matches!(block.opcode(), Some(Opcode::Say | Opcode::SayFor)))
}

fn is_stub_block(block: &Block) -> bool {
    block.inputs.iter().any(|(_, input)| matches!(input, Input::Literal(Scalar::Text(text)) if text == STUB_TEXT))
}

fn rename_or(kind: &str, name: &str, own: &BTreeSet<&str>, how_to_make: &str) -> String {
    if let Some(near) = nearest(name, own.iter().copied()) {
        return format!(
            "You have a {kind} named {}. Rename it to exactly {}.",
            words::quoted(near),
            words::quoted(name)
        );
    }
    let own: Vec<_> = own.iter().take(MOST_NAMES + 1).map(|name| words::quoted(name)).collect();
    match own.len() {
        1..=MOST_NAMES => format!("{how_to_make} So far you have {}.", words::joined(&own, "and")),
        _ => how_to_make.to_owned(),
    }
}

fn out_of_range(part: &str, whole: &str, position: &str, length: usize) -> String {
    let asked = format!("A block used {part} {} of a {whole}", words::text(position));
    match position.trim().parse::<f64>() {
        Ok(..1.0) => format!("{asked}, but in Scratch the first {part} is number 1."),
        Ok(_) if length == 0 => format!("{asked}, but the {whole} was empty."),
        Ok(_) => format!("{asked}, but the {whole} had only {}.", words::count(length, part)),
        Err(_) => format!("{asked}, but that place needs a number, such as 1 for the first {part}."),
    }
}
