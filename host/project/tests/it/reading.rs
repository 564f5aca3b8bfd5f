//! What text means.

use greenflag_project::{Input, Opcode, RotationStyle, Scalar};

use crate::{last_opcode, load, parse, same, scripts};

const CLEAN: &str = "\
//Sprite: Cat
//Variable: é = [1]

define count (n) // run without screen refresh
repeat (n)
  if <(é) < (5)> then
    change [é v] by (1)
  else
    say [two  spaces]
  end
end

when green flag clicked
count (3)
";

#[test]
fn text_reads_the_same_however_it_was_saved() {
    same(&CLEAN.replace('\n', "\r\n"), CLEAN);
    same(&CLEAN.replace('\n', "\r"), CLEAN);
    same(&format!("\u{FEFF}{CLEAN}"), CLEAN);
    same(CLEAN.trim_end(), CLEAN);
    same(&CLEAN.replace('\n', " \t\n\u{A0}\t "), CLEAN);
    same(&CLEAN.replace("\n\n", "\n\n\n\n").replace("else\n", "\nelse\n\n"), CLEAN);
    same(&CLEAN.replace("//S", "// s").replace("//V", "//v"), CLEAN);
    same(&CLEAN.replace("\nrepeat", "\n  // A comment\nrepeat").replace("by (1)", "by (1) // [why"), CLEAN);
    same(&format!("```scratchblocks\n{CLEAN}```\n"), CLEAN);
    same(&format!("~~~~ text\n{CLEAN}~~~~"), CLEAN);
    same(&format!("[ScratchBlocks]{}[/scratchblocks]\n", CLEAN.trim_end()), CLEAN);
    same(&format!("<scratchblocks>\n{CLEAN}</scratchblocks>"), CLEAN);
    same(&CLEAN.replace('\n', "\r\r\n"), CLEAN);
    same(&CLEAN.replace('\n', "\u{200B}\n"), CLEAN);
    same(&CLEAN.replace('é', "e\u{301}"), CLEAN);
    same(&CLEAN.replace("[é", "[e\u{301}"), CLEAN);
    same(&CLEAN.replace("Cat", "Cat // the hero"), CLEAN);
    let utf16: Vec<u8> = format!("\u{FEFF}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(load(utf16).unwrap().targets(), parse(CLEAN).targets());
}

#[test]
fn blocks_read_the_same_however_they_are_typed() {
    for (typed, clean) in [
        ("WHEN Flag Clicked", "when green flag clicked"),
        ("when gf clicked", "when green flag clicked"),
        ("when @greenFlag clicked", "when green flag clicked"),
        ("when this stage clicked", "when stage clicked"),
        ("turn cw (1) degrees", "turn right (1) degrees"),
        ("wait [1] secs", "wait (1) seconds"),
        ("go to x:(1)y( 2 )", "go to x: (1) y: (2)"),
        ("if on edge bounce", "if on edge, bounce"),
        ("IF <(1)<(2)>\nElse\nEND", "if <(1) < (2)> then\nelse\nend"),
        ("go to [Mouse pointer v]", "go to (mouse-pointer v)"),
        ("set (n v) to ((1))", "set [n v] to (1)"),
        ("stop [ALL]", "stop [all v]"),
        ("stop all", "stop [all v]"),
        ("broadcast [go]", "broadcast (go v)"),
        ("set rotation style [don’t rotate v]", "set rotation style [don't rotate v]"),
        ("say (costume #)", "say (costume [number v])"),
        ("delete (last v) of [a v]", "delete [last] of [a v]"),
        ("point in direction (90 v)", "point in direction (90)"),
        ("play drum ((2) Bass Drum v) for (1) beats", "play drum (2 v) for (1) beats"),
        ("say (Infinity)", "say [Infinity]"),
        ("+ show", "show"),
        ("define don't\ndon’t", "define don't\ndon't"),
        ("say ((2) – (1))", "say ((2) - (1))"),
        ("say [/scratchblocks]", r"say [\/scratchblocks]"),
        ("//Sprite: Stage // for all\n//Variable: n // a count", "//Sprite: Stage\n//Variable: n"),
        ("//List: my\u{A0} list", "//List: my list"),
        ("Define hop [n] :: warp\nHOP: (n::custom)", "define hop (n) // run without screen refresh\nhop (n)"),
        ("while <>\nshow\nend", "while <> {\nshow\n} :: control"),
    ] {
        same(typed, clean);
    }
}

#[test]
fn a_slip_in_a_menu_does_not_make_another_name() {
    for block in ["change MENU by (1)", "add [a] to MENU", "when I receive MENU", "broadcast MENU"] {
        for menu in ["[a b  v]", "[ a b v]", "[a  b v]", "[a\u{A0}b v]", "[a b v ]", "[a b V]", "[a b ]"] {
            same(&block.replace("MENU", menu), &block.replace("MENU", "[a b v]"));
        }
    }
    same("go to [Cat  v]", "go to (Cat v)");
}

#[test]
fn odd_spaces_and_loose_accents_count_where_they_are_escaped() {
    let project =
        parse("//Variable: n\\u0020\nwhen I receive [go  v]\nset [n  v] to [e\\u0301]\nbroadcast (go\\u0020 v)");
    for project in [&project, &parse(&project.to_text())] {
        let (stage, sprite) = (project.stage(), &project.sprites()[0]);
        assert_eq!((stage.variables.len(), &*sprite.variables[0].name), (0, "n "));
        assert_eq!(stage.messages.iter().map(|message| &message.name).collect::<Vec<_>>(), ["go "]);
        assert_eq!(sprite.scripts[0].blocks[1].input("VALUE"), Some(&Input::Literal("e\u{301}".into())));
    }
}

#[test]
fn slots_decide_between_blocks_with_the_same_words() {
    for (text, opcode) in [
        ("(length of [a v])", Opcode::ListLength),
        ("(length of (a v))", Opcode::ListLength),
        ("(length of [a])", Opcode::Length),
        (r"(length of [a \v])", Opcode::Length),
        ("<[a v] contains [b]?>", Opcode::ListContains),
        ("<[a] contains [b]?>", Opcode::Contains),
        ("([abs v] of (1))", Opcode::MathFunction),
        ("([abs v] of (Cat v))", Opcode::PropertyOf),
        ("([size v] of [Cat])", Opcode::PropertyOf),
        ("set [pitch v] effect to (1)", Opcode::SetSoundEffect),
        ("set [ghost v] effect to (1)", Opcode::SetEffect),
        ("set pen color to [#ff0000]", Opcode::SetPenColor),
        ("set pen color to (50)", Opcode::SetPenHue),
    ] {
        assert_eq!(last_opcode(text), opcode, "{text}");
    }
}

#[test]
fn a_name_is_a_parameter_then_data_then_a_built_in() {
    for (text, opcode) in [
        ("say (Timer?)", Opcode::Timer),
        ("//List: timer\nsay (timer)", Opcode::ListContents),
        ("//List: timer\n//Variable: timer\nsay (timer)", Opcode::Variable),
        ("//Variable: timer\nsay (timer :: sensing)", Opcode::Timer),
        ("//Variable: timer\nsay (Timer)", Opcode::Timer),
        ("//Variable: timer\ndefine a (timer)\nsay (timer)", Opcode::Parameter),
        ("define a (timer)\nsay (timer :: variables)", Opcode::Variable),
        ("define a (timer)\n\nsay (timer)", Opcode::Timer),
        ("define a <ok>\nsay <ok>", Opcode::BooleanParameter),
        ("say (5 :: variables)", Opcode::Variable),
        ("set [e v] to (1e3)\nsay (e)", Opcode::Variable),
        ("define say (x)\nsay (1)", Opcode::Say),
        ("define say (x)\nsay (1) :: custom", Opcode::Call),
        ("define clear\nclear", Opcode::Call),
    ] {
        assert_eq!(last_opcode(text), opcode, "{text}");
    }
}

#[test]
fn names_may_be_used_before_they_appear() {
    let project = parse("//Sprite: A\nhop (items)\n\ndefine hop (n)\n\n//Sprite: B\nsay (item (1) of [items v])");
    assert_eq!(project.sprites()[0].scripts[0].to_text(), "hop (items :: list)");
    assert_eq!(project.stage().lists[0].name, "items");
}

#[test]
fn a_sprites_own_variable_hides_the_stages() {
    let project = parse("//Sprite: A\n//Variable: n\n(n)\n//Sprite: B\nset [n v] to (1)");
    let ids: Vec<_> = project.blocks().map(|block| block.field("VARIABLE").unwrap().id.as_ref().unwrap()).collect();
    assert_eq!(ids, [&project.sprites()[0].variables[0].id, &project.stage().variables[0].id]);
}

#[test]
fn a_sprites_name_beats_a_loosely_spelled_choice() {
    let touched = |text| parse(text).blocks().next().unwrap().inputs[0].1.clone();
    let menu = |value| Input::Menu(greenflag_project::Field::new(value));
    assert_eq!(touched("<touching (Edge v)?>"), menu("_edge_"));
    assert_eq!(touched("//Sprite: Edge\n<touching (Edge v)?>"), menu("Edge"));
}

#[test]
fn blank_lines_hats_and_caps_separate_scripts() {
    let project = parse("show\n\nhide\nwhen stage clicked\nforever\n\nstamp\nend\nshow\nstop [all v]\nhide");
    let expected = ["show", "hide", "when stage clicked\nforever\n  stamp\nend", "show\nstop [all v]", "hide"];
    assert_eq!(scripts(&project), expected);
    for one in ["stop [other scripts in sprite v]\nshow", "delete this clone :: stack\nshow"] {
        assert_eq!(scripts(&parse(one)), [one]);
    }
}

#[test]
fn literals_are_text_unless_marked() {
    let literal = |slot| parse(&format!("say {slot}")).blocks().next().unwrap().inputs[0].1.clone();
    for (slot, value) in [
        ("(1.50)", Scalar::from("1.50")),
        ("(+5)", "+5".into()),
        (r"(\1.50)", Scalar::Number(1.5)),
        (r"(\true)", Scalar::Bool(true)),
        (r"[a\]\\\q \v]", r"a]\q v".into()),
        (r"[a\nb\u00e9\ud83d\ude00\user]", "a\nbé😀user".into()),
        ("[// &lt; (]", "// &lt; (".into()),
    ] {
        assert_eq!(literal(slot), Input::Literal(value), "{slot}");
    }
}

#[test]
fn directives_give_the_saved_state() {
    let project = parse(
        r"//Sprite: Stage
          //Variable: a \= b = (5) :: shown
          //List: items = [1], (2), <true>
          //Sprite: Cat
          //State: x = (10), y=-2.5, visible = false, rotation style = [left-right], costume = [b], layer = (9)
          //Costume: a
          //Costume: b
          //Sound: Meow = (0.85)
          //Sprite: \Stage",
    );
    let (stage, cat) = (project.stage(), &project.sprites()[0]);
    let variable = &stage.variables[0];
    assert_eq!((variable.name.as_str(), &variable.value, variable.shown), ("a = b", &Scalar::Number(5.0), true));
    assert_eq!(stage.lists[0].items, ["1".into(), Scalar::Number(2.0), Scalar::Bool(true)]);
    let placement = cat.placement;
    assert_eq!((placement.x, placement.y, placement.visible, placement.layer), (10.0, -2.5, false, 9));
    assert_eq!((placement.rotation_style, cat.costume), (RotationStyle::LeftRight, 1));
    assert_eq!(cat.sounds[0].samples / cat.sounds[0].rate, 0.85);
    assert_eq!(project.sprites()[1].name, "Stage");
}

#[test]
fn text_without_a_header_is_one_sprite() {
    for text in ["show", "// Write your solution here."] {
        assert_eq!(parse(text).sprites().iter().map(|sprite| &sprite.name).collect::<Vec<_>>(), ["Sprite1"]);
    }
    assert!(parse("// A title\n\n//Sprite: Stage\nnext backdrop").sprites().is_empty());
}
