//! A track's own plugin: it checks that a solution practises the blocks that its exercise teaches.
//!
//! The exercise lists them in its `.meta/config.json`, each with the words to call it by:
//!
//! ```json
//! {"custom": {"analyzer": {
//!   "plugins": ["example.wasm"],
//!   "settings": {"example": {"teaches": {"operator_join": "join"}}}
//! }}}
//! ```

use greenflag_sdk::{Block, Input, Kind, Output, Plugin, Template};

const NOT_PRACTISED: Template = Template::new(
    "scratch.general.taught_block_missing",
    Kind::Actionable,
    "Try solving this with the **%{name}** block. It is what this exercise is about.",
);

const PRACTISED: Template = Template::new(
    "scratch.general.taught_block_used",
    Kind::Celebratory,
    "This is a good use of the **%{name}** block:\n\n%{block}",
);

struct Example;
greenflag_sdk::export!(Example);

impl Plugin for Example {
    fn analyze(&self, input: &Input, output: &mut Output) {
        let Some(taught) = input.exercise().settings["teaches"].as_object() else {
            return output.log("the exercise's settings have no `teaches`");
        };
        for (opcode, name) in taught {
            let name = name.as_str().unwrap_or(opcode);
            if let Some(block) = input.blocks().find(|block| block.is(opcode) && does_something(*block)) {
                output.comment(PRACTISED.at(block).with("name", name).with("block", block));
                output.tag(format!("uses:{opcode}"));
            } else {
                output.comment(NOT_PRACTISED.comment().with("name", name));
            }
        }
    }

    fn templates(&self) -> Vec<Template> {
        vec![NOT_PRACTISED, PRACTISED]
    }
}

/// Whether it ran in a test. When that is not known, being under a hat has to do.
fn does_something(block: Block<'_>) -> bool {
    block.times_run().map_or_else(|| block.script().hat().is_some(), |times| times > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Saved by `greenflag plugin run --save-input`, from a two-fer that joins its answer and has a loose `repeat`.
    const TWO_FER: &str = include_str!("two_fer.json");

    fn comment_when_teaching(opcode: &str) -> String {
        let mut input = Input::from_json(TWO_FER).unwrap();
        input.exercise_mut().settings["teaches"][opcode] = "that".into();
        Example.run(&input).comments[0].pointer.to_string()
    }

    #[test]
    fn only_a_block_that_runs_counts_as_practice() {
        assert_eq!(comment_when_teaching("operator_join"), PRACTISED.pointer);
        assert_eq!(comment_when_teaching("control_repeat"), NOT_PRACTISED.pointer);
    }
}
