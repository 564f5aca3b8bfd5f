use greenflag_sdk::{Input, Kind, Output, Plugin, Template, opcode};

const TIMED_SAY: Template = Template::new(
    "scratch.general.timed_say",
    Kind::Actionable,
    "Use the plain `say` block in %{sprite}, so that the answer stays on the stage:\n\n%{block}",
);

struct Checks;
greenflag_sdk::export!(Checks);

impl Plugin for Checks {
    fn analyze(&self, input: &Input, output: &mut Output) {
        for block in input.blocks().filter(|block| block.is(opcode::SAY_FOR)) {
            output.comment(TIMED_SAY.at(block).with("sprite", block.target().name()).with("block", block));
        }
    }

    fn templates(&self) -> Vec<Template> {
        vec![TIMED_SAY]
    }
}

#[test]
fn a_timed_say_gets_a_comment() {
    let input = Input::from_json(include_str!("../tests/sample.json")).unwrap();
    assert_eq!(Checks.run(&input).comments[0].pointer, TIMED_SAY.pointer);
}
