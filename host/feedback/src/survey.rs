//! What can be told about a project without running it, as far as hints need it.

use std::collections::{BTreeSet, HashMap};

use greenflag_project::{Block, BlockKind, Input, Opcode, Project, Scalar, Script, Target};

use crate::unsupported::may_be_unsupported_hat;
use crate::words::{self, LINE_LETTERS};

/// Only so many variables are suspected of a slip, and only values of this size.
const MOST_VARIABLES: usize = 200;
const MOST_VALUE_BYTES: usize = 4_000;

pub(crate) struct Survey<'p> {
    opcodes: BTreeSet<&'static str>,
    /// Whether a script starts without the player: with the flag, or when a condition comes true.
    pub starts_by_itself: bool,
    /// Whether a `say` block lies around without a hat.
    pub has_loose_say: bool,
    /// Whether `answer` comes before any question has been asked.
    pub reads_answer_early: bool,
    /// What the variables held when the project was saved.
    pub saved_values: BTreeSet<String>,
    /// Names of variables, and `answer`, that are typed into a slot as text.
    pub typed_names: BTreeSet<&'p str>,
    /// A hint on the first script that nothing can start.
    pub idle_script: Option<String>,
}

impl<'p> Survey<'p> {
    pub(crate) fn of(project: &'p Project) -> Self {
        let hatted = || scripts(project).filter(|script| is_hatted(script));
        let variables = || project.targets().iter().flat_map(|target| &target.variables).take(MOST_VARIABLES);
        let names: BTreeSet<_> = variables().map(|variable| &*variable.name).chain(["answer"]).collect();
        let saved_values = variables().map(|variable| variable.value.to_string());
        Self {
            opcodes: hatted().flat_map(Script::walk).filter_map(Block::opcode).map(Opcode::name).collect(),
            starts_by_itself: hatted().any(|script| is_flag_script(script) || waits_for_condition(script)),
            has_loose_say: scripts(project).filter(|script| is_loose(script)).any(holds_say),
            reads_answer_early: reads_answer_early(project),
            saved_values: saved_values.filter(|value| value.len() <= MOST_VALUE_BYTES).collect(),
            typed_names: hatted()
                .flat_map(Script::walk)
                .flat_map(typed_texts)
                .filter(|it| names.contains(it))
                .collect(),
            idle_script: project.targets().iter().find_map(unused_definition).or_else(|| unsent_message(project)),
        }
    }

    /// Whether such a block is under a hat.
    pub(crate) fn uses(&self, opcode: Opcode) -> bool {
        self.opcodes.contains(opcode.name())
    }
}

pub(crate) fn scripts(project: &Project) -> impl Iterator<Item = &Script> {
    project.targets().iter().flat_map(|target| &target.scripts)
}

fn is_loose(script: &Script) -> bool {
    script.hat().is_none() && !may_be_unsupported_hat(&script.blocks[0])
}

fn is_hatted(script: &Script) -> bool {
    !is_loose(script) && script.blocks.len() > 1
}

fn is_flag_script(script: &Script) -> bool {
    script.top_level && script.blocks[0].opcode() == Some(Opcode::WhenFlagClicked)
}

fn waits_for_condition(script: &Script) -> bool {
    script.top_level && matches!(script.blocks[0].opcode(), Some(Opcode::WhenGreaterThan | Opcode::WhenTouching))
}

fn holds_say(script: &Script) -> bool {
    script.walk().any(|block| matches!(block.opcode(), Some(Opcode::Say | Opcode::SayFor)))
}

/// Without questions, which often are just the name of the variable that takes the answer.
fn typed_texts(block: &Block) -> impl Iterator<Item = &str> {
    block.inputs.iter().filter_map(|(_, input)| match input {
        Input::Literal(Scalar::Text(text)) if block.opcode() != Some(Opcode::Ask) => Some(text.as_str()),
        _ => None,
    })
}

/// Only if one script does all the asking, and starts with the flag.
fn reads_answer_early(project: &Project) -> bool {
    let holds = |block: &Block, opcode| block.walk().any(|inner| inner.opcode() == Some(opcode));
    let mut asking = scripts(project).filter(|script| script.blocks.iter().any(|block| holds(block, Opcode::Ask)));
    let (Some(script), None) = (asking.next(), asking.next()) else { return false };
    let mut before_asking = script.blocks.iter().take_while(|block| !holds(block, Opcode::Ask));
    is_flag_script(script) && before_asking.any(|block| holds(block, Opcode::Answer))
}

fn unused_definition(target: &Target) -> Option<String> {
    let hatted = || target.scripts.iter().filter(|script| is_hatted(script));
    let called = hatted().flat_map(Script::walk).filter_map(|block| match &block.kind {
        BlockKind::Call(call) => Some(&call.signature),
        _ => None,
    });
    let called: BTreeSet<_> = called.collect();
    let unused = hatted().find(|script| script.definition().is_some_and(|own| !called.contains(&own.signature)))?;
    Some(format!(
        "The blocks under {} never run, because no script uses that block. You find it in \"My Blocks\".",
        hat_of(unused)
    ))
}

/// There is none if any broadcast works its message out.
fn unsent_message(project: &Project) -> Option<String> {
    let hatted = || scripts(project).filter(|script| is_hatted(script));
    let sent = hatted().flat_map(Script::walk).filter_map(|block| block.input("BROADCAST_INPUT"));
    // As in Scratch, a broadcast finds its message by id, and the name beside that may be an old one.
    let names: HashMap<_, _> = project.stage().messages.iter().map(|message| (&message.id, &message.name)).collect();
    let sent = sent.map(|message| match message {
        Input::Menu(chosen) => {
            Some(chosen.id.as_ref().and_then(|id| names.get(id).copied()).unwrap_or(&chosen.value).to_uppercase())
        }
        _ => None,
    });
    let sent = sent.collect::<Option<BTreeSet<_>>>()?;
    let waiting = hatted().find(|script| {
        script.blocks[0].field("BROADCAST_OPTION").is_some_and(|message| !sent.contains(&message.value.to_uppercase()))
    })?;
    Some(format!("The blocks under {} never run, because nothing broadcasts that message.", hat_of(waiting)))
}

fn hat_of(script: &Script) -> String {
    words::quoted(&script.blocks[0].to_line(LINE_LETTERS))
}
