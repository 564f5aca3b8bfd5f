//! What hints need to know about a project, found without running it.

use std::collections::BTreeSet;

use greenflag_project::{Block, BlockKind, Input, Messages, Opcode, Project, Scalar, Script, Target};

use crate::show::LINE_LETTERS;
use crate::unsupported::may_be_unsupported_hat;

/// The text in the block of a generated stub that the learner should replace.
pub const STUB_TEXT: &str = "Replace this block with your solution.";

/// How many variables are looked at.
const MOST_VARIABLES: usize = 200;
/// Longer saved values are not kept.
const MOST_VALUE_BYTES: usize = 4_000;

#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of one another")]
pub(crate) struct ProjectFacts<'p> {
    /// Those of the blocks that are under a hat.
    opcodes: BTreeSet<&'static str>,
    /// Whether a script starts without the player: with the flag, or when a condition comes true.
    pub starts_by_itself: bool,
    /// Whether a `say` block is in a script without a hat.
    pub has_loose_say: bool,
    /// Whether `answer` comes before any question has been asked.
    pub reads_answer_early: bool,
    /// What the variables held when the project was saved.
    pub saved_values: BTreeSet<String>,
    /// Names of variables, and `answer`, that are typed into a slot as text.
    pub typed_names: BTreeSet<&'p str>,
    pub unstarted_script: Option<UnstartedScript>,
    /// Whether no hat has a block under it, and there are no other blocks.
    pub has_only_hats: bool,
    /// Whether every block is one that a generated stub can have.
    pub has_only_stub_blocks: bool,
    /// The line of the block with [`STUB_TEXT`], if that is still under a hat.
    pub stub_block: Option<String>,
}

/// A script that nothing can start, with the line of its hat.
pub(crate) enum UnstartedScript {
    CustomBlockUnused { hat: String },
    MessageNeverSent { hat: String },
}

impl<'p> ProjectFacts<'p> {
    pub(crate) fn of(project: &'p Project) -> Self {
        let with_hats = || scripts(project).filter(|script| has_blocks_under_hat(script));
        let variables = || project.targets().iter().flat_map(|target| &target.variables).take(MOST_VARIABLES);
        let names: BTreeSet<_> = variables().map(|variable| &*variable.name).chain(["answer"]).collect();
        let saved_values = variables().map(|variable| variable.value.to_string());
        Self {
            opcodes: with_hats().flat_map(Script::walk).filter_map(Block::opcode).map(Opcode::name).collect(),
            starts_by_itself: with_hats().any(|script| is_flag_script(script) || waits_for_condition(script)),
            has_loose_say: scripts(project).filter(|script| is_loose(script)).any(holds_say),
            reads_answer_early: reads_answer_early(project),
            saved_values: saved_values.filter(|value| value.len() <= MOST_VALUE_BYTES).collect(),
            typed_names: with_hats()
                .flat_map(Script::walk)
                .flat_map(typed_texts)
                .filter(|it| names.contains(it))
                .collect(),
            unstarted_script: project.targets().iter().find_map(unused_definition).or_else(|| unsent_message(project)),
            has_only_hats: scripts(project).all(|script| script.hat().is_some() && script.blocks.len() == 1),
            has_only_stub_blocks: project.blocks().all(|block| is_stub_preparation(block) || has_stub_text(block)),
            stub_block: (scripts(project).filter(|script| script.hat().is_some()).flat_map(Script::walk))
                .find(|block| has_stub_text(block))
                .map(|block| block.to_line(LINE_LETTERS)),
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

fn has_blocks_under_hat(script: &Script) -> bool {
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

fn is_stub_preparation(block: &Block) -> bool {
    use Opcode::{Answer, Ask, DeleteAll, EraseAll, SetVariable, WhenFlagClicked};
    matches!(block.opcode(), Some(WhenFlagClicked | Ask | Answer | SetVariable | DeleteAll | EraseAll))
}

fn has_stub_text(block: &Block) -> bool {
    block.inputs.iter().any(|(_, input)| matches!(input, Input::Literal(Scalar::Text(text)) if text == STUB_TEXT))
}

/// Leaves out questions, which often are just the name of the variable that takes the answer.
fn typed_texts(block: &Block) -> impl Iterator<Item = &str> {
    block.inputs.iter().filter_map(|(_, input)| match input {
        Input::Literal(Scalar::Text(text)) if block.opcode() != Some(Opcode::Ask) => Some(text.as_str()),
        _ => None,
    })
}

/// This is certain only if one script does all the asking and starts with the flag.
fn reads_answer_early(project: &Project) -> bool {
    let holds = |block: &Block, opcode| block.walk().any(|inner| inner.opcode() == Some(opcode));
    let mut asking = scripts(project).filter(|script| script.blocks.iter().any(|block| holds(block, Opcode::Ask)));
    let (Some(script), None) = (asking.next(), asking.next()) else { return false };
    let mut before_asking = script.blocks.iter().take_while(|block| !holds(block, Opcode::Ask));
    is_flag_script(script) && before_asking.any(|block| holds(block, Opcode::Answer))
}

fn unused_definition(target: &Target) -> Option<UnstartedScript> {
    let with_hats = || target.scripts.iter().filter(|script| has_blocks_under_hat(script));
    let called = with_hats().flat_map(Script::walk).filter_map(|block| match &block.kind {
        BlockKind::Call(call) => Some(&call.signature),
        _ => None,
    });
    let called: BTreeSet<_> = called.collect();
    let unused = with_hats().find(|script| script.definition().is_some_and(|own| !called.contains(&own.signature)))?;
    Some(UnstartedScript::CustomBlockUnused { hat: unused.blocks[0].to_line(LINE_LETTERS) })
}

/// Finds nothing if a broadcast computes its message, since that could be any message.
fn unsent_message(project: &Project) -> Option<UnstartedScript> {
    let with_hats = || scripts(project).filter(|script| has_blocks_under_hat(script));
    let sent = with_hats().flat_map(Script::walk).filter_map(|block| block.input("BROADCAST_INPUT"));
    let messages = Messages::new(&project.stage().messages);
    let sent = sent.map(|message| match message {
        Input::Menu(chosen) => Some(messages.name_sent_by(chosen)),
        _ => None,
    });
    let sent: BTreeSet<_> = sent.collect::<Option<Vec<_>>>()?.into_iter().flatten().map(str::to_uppercase).collect();
    let waiting = with_hats().find(|script| {
        script.blocks[0].field("BROADCAST_OPTION").is_some_and(|message| !sent.contains(&message.value.to_uppercase()))
    })?;
    Some(UnstartedScript::MessageNeverSent { hat: waiting.blocks[0].to_line(LINE_LETTERS) })
}
