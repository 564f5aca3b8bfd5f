//! What hints need to know about a project, found without running it. They see it through the SDK, as comments do.

use std::collections::BTreeSet;

use greenflag_project::{Opcode, Project, flatten};
use greenflag_sdk::{Block, Input, Script, Slot, Triggers, opcode};

use crate::show::LINE_LETTERS;

/// The text in the block of a generated stub that the learner should replace.
pub const STUB_TEXT: &str = "Replace this block with your solution.";

/// How many variables are looked at.
const MOST_VARIABLES: usize = 200;
/// Longer saved values are not kept.
const MOST_VALUE_BYTES: usize = 4_000;

#[expect(clippy::struct_excessive_bools, reason = "the facts are independent of one another")]
pub(crate) struct ProjectFacts {
    /// Those of the blocks that are under a hat.
    opcodes: BTreeSet<String>,
    /// Whether a script starts without the player: with the flag, or when a condition comes true.
    pub starts_by_itself: bool,
    /// Whether a `say` block is in a script without a hat.
    pub has_loose_say: bool,
    /// Whether `stop all` comes right after a `say` without a time.
    pub stops_after_say: bool,
    /// Whether `answer` comes before any question has been asked.
    pub reads_answer_early: bool,
    /// What the variables held when the project was saved.
    pub saved_values: BTreeSet<String>,
    /// Names of variables, and `answer`, that are typed into a slot as text.
    pub typed_names: BTreeSet<String>,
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

impl ProjectFacts {
    pub(crate) fn of(project: &Project) -> Self {
        let (document, sources) = flatten(project);
        let input = &Input::new(document);
        let line = |block: Block<'_>| sources[block.index()][0].to_line(LINE_LETTERS);
        let with_hats = || input.scripts().filter(|script| !script.is_loose() && script.blocks().len() > 1);
        let under_hats = || with_hats().flat_map(Script::walk);

        let variables = || project.targets().iter().flat_map(|target| &target.variables).take(MOST_VARIABLES);
        let names: BTreeSet<_> = variables().map(|variable| &*variable.name).chain(["answer"]).collect();
        let saved_values = variables().map(|variable| variable.value.to_string());
        let triggers = Triggers::of(under_hats());
        let unstarted = |hat| with_hats().find(|&script| script.top().is(hat) && triggers.never_start(script));
        let unused = unstarted(opcode::DEFINE).map(|it| UnstartedScript::CustomBlockUnused { hat: line(it.top()) });
        let unsent =
            || unstarted(opcode::WHEN_RECEIVED).map(|it| UnstartedScript::MessageNeverSent { hat: line(it.top()) });
        Self {
            opcodes: owned(under_hats().map(Block::opcode)),
            starts_by_itself: with_hats().any(|script| STARTS_WITHOUT_PLAYER.contains(&script.top().opcode())),
            has_loose_say: input.scripts().filter(|script| script.is_loose()).flat_map(Script::walk).any(is_say),
            stops_after_say: under_hats()
                .filter(|block| block.is(opcode::SAY))
                .filter_map(Block::next)
                .any(|next| next.is_stop("all")),
            reads_answer_early: reads_answer_early(input),
            saved_values: saved_values.filter(|value| value.len() <= MOST_VALUE_BYTES).collect(),
            typed_names: owned(under_hats().flat_map(typed_texts).filter(|text| names.contains(text))),
            unstarted_script: unused.or_else(unsent),
            has_only_hats: input.scripts().all(|script| script.hat().is_some() && script.body().is_empty()),
            has_only_stub_blocks: input
                .blocks()
                .all(|block| PREPARES_A_STUB.contains(&block.opcode()) || has_stub_text(block)),
            stub_block: under_hats().find(|&block| has_stub_text(block)).map(line),
        }
    }

    /// Whether such a block is under a hat.
    pub(crate) fn uses(&self, opcode: Opcode) -> bool {
        self.opcodes.contains(opcode.name())
    }
}

const STARTS_WITHOUT_PLAYER: [&str; 3] = [opcode::WHEN_FLAG_CLICKED, opcode::WHEN_GREATER_THAN, opcode::WHEN_TOUCHING];
const PREPARES_A_STUB: [&str; 6] = [
    opcode::WHEN_FLAG_CLICKED,
    opcode::ASK,
    opcode::ANSWER,
    opcode::SET_VARIABLE,
    opcode::DELETE_ALL,
    opcode::ERASE_ALL,
];

fn owned<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<String> {
    texts.collect::<BTreeSet<_>>().into_iter().map(str::to_owned).collect()
}

fn is_say(block: Block<'_>) -> bool {
    block.is(opcode::SAY) || block.is(opcode::SAY_FOR)
}

fn has_stub_text(block: Block<'_>) -> bool {
    block.slots().any(|slot| slot.literal() == Some(STUB_TEXT))
}

/// Leaves out questions, which often are just the name of the variable that takes the answer.
fn typed_texts(block: Block<'_>) -> impl Iterator<Item = &str> {
    block.slots().filter(move |_| !block.is(opcode::ASK)).filter_map(Slot::literal)
}

/// This is certain only if one script does all the asking and starts with the flag.
fn reads_answer_early(input: &Input) -> bool {
    let holds = |block: Block<'_>, opcode| block.walk().any(|inner| inner.is(opcode));
    let mut asking = input.scripts().filter(|script| script.walk().any(|block| block.is(opcode::ASK)));
    let (Some(script), None) = (asking.next(), asking.next()) else { return false };
    let mut before_asking = script.blocks().iter().take_while(|&block| !holds(block, opcode::ASK));
    script.top().is(opcode::WHEN_FLAG_CLICKED) && before_asking.any(|block| holds(block, opcode::ANSWER))
}
