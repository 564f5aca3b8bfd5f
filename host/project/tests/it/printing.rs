//! Scripts and blocks on their own, as messages show them.

use greenflag_project::{LiteralKind, Part, Scalar};

use crate::{parse, scripts};

const SCRIPT: &str = "\
repeat (10)
  if <(length of (join (answer) [a rather long piece of text that goes on and on])) > (5)> then
    show
    hide
  else
    stamp
  end
  pen up
end
pen down";

#[test]
fn printed_text_is_the_usual_form() {
    for text in [
        SCRIPT,
        "if <<touching (edge v)?> and <not <>>> then\nend",
        "set pen color to [#ff0000]\nsay [\\#ff0000]\nsay []\nmove () steps\nmove [abc] steps",
        "set [ghost v] effect to (current [day of week v])",
        "say (join (e :: variables) (timer :: variables))",
        "for each [i v] in (3) {\n  increment counter :: control\n} :: control",
        "say [a\u{A0}\\v]",
        "\\define this :: custom stack",
        "set [sparkle v] effect to (1) :: looks",
    ] {
        assert_eq!(scripts(&parse(text)), [text]);
    }
}

#[test]
fn parts_come_in_reading_order() {
    let project = parse("replace item (1) of [a v] with (answer)\nif <> then\nelse\nshow\nend");
    let [replace, branch] = &project.sprites()[0].scripts[0].blocks[..] else { panic!("two blocks") };
    let one = Scalar::from("1");
    let expected = [
        Part::Words("replace item"),
        Part::Literal(&one, LiteralKind::Number),
        Part::Words("of"),
        Part::Menu { label: "a", takes_reporters: false },
        Part::Words("with"),
        Part::Reporter(replace.walk().nth(1).unwrap()),
    ];
    assert_eq!(replace.parts(), expected);
    let mouths = [Part::Branch(&[]), Part::Words("else"), Part::Branch(branch.stack("SUBSTACK2"))];
    assert_eq!(branch.parts()[..3], [Part::Words("if"), Part::EmptyCondition, Part::Words("then")]);
    assert_eq!(branch.parts()[3..], mouths);
}

#[test]
fn a_line_gives_up_detail_until_it_fits() {
    let project = parse(SCRIPT);
    let block = project.blocks().nth(1).unwrap();
    assert_eq!(block.to_line(100), SCRIPT.lines().nth(1).unwrap().trim());
    assert_eq!(block.to_line(80), "if <(length of (join (answer) [a rather long piece of text th...])) > (5)> then");
    assert_eq!(block.to_line(40), "if <(length of (...)) > (5)> then");
    assert_eq!(block.to_line(8), "if <....");
    assert!((0..100).all(|width| block.to_line(width).chars().count() <= width));
}

#[test]
fn an_excerpt_closes_what_it_opens() {
    let project = parse(SCRIPT);
    let script = &project.sprites()[0].scripts[0];
    let expected = "repeat (10)\n  if <...> then\n    show\n    ...\n  else\n    ...\n  end\n  ...\nend\n...";
    assert_eq!(script.excerpt(3, 15), expected);
    assert_eq!(script.blocks[0].to_text(), SCRIPT.strip_suffix("\npen down").unwrap());
}
