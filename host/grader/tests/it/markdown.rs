//! Parameters stay text, whatever a project or a plugin puts in them.

use greenflag_grader::plugins::{Plugins, Settings, Subject};
use greenflag_sdk::{Input, Kind, Output, Plugin, Purpose, Template};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::{limits, project, returning};

const NASTY: [&str; 14] = [
    "![x](http://example.com/a.png)",
    "[x](javascript:alert(1))",
    "<img src=x onerror=\"alert(1)\">",
    "<http://example.com> www.example.com",
    "**bold** _it_ ~~gone~~ `code`",
    "# heading",
    "1. item",
    "- [ ] task",
    "> quote",
    "&lt; &#60; \\",
    "a | b $x$ [^1] ^up^",
    "%{name} %%",
    "```",
    "===",
];

/// Makes one comment from the template, with the first `say`'s text and that block.
struct Echo(&'static str);

impl Plugin for Echo {
    fn analyze(&self, input: &Input, output: &mut Output) {
        let say = input.block(0).unwrap();
        let comment = Template::new("a.b.echo", Kind::Informative, self.0).comment();
        output.comment(comment.with("text", say.literal("MESSAGE").unwrap()).with("block", say));
    }
}

fn markdown(plugin: &'static Echo, said: &str) -> String {
    let say = json!({"opcode": "looks_say", "topLevel": true, "inputs": {"MESSAGE": [1, [10, said]]}});
    let stage = json!({"targets": [{"isStage": true, "name": "Stage", "blocks": {"a": say}}]});
    let project = project(&stage.to_string());
    let mut subject = Subject::new(&project, Purpose::Lint);
    let mut plugins = Plugins::new(limits(), None);
    plugins.link("echo", plugin);
    plugins.run(&mut subject, &Settings::new())[0].findings[0].markdown(&subject)
}

/// The text that is shown. Anything but paragraphs, code and text fails the test.
#[track_caller]
fn shown(markdown: &str) -> String {
    let events = Parser::new_ext(markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION);
    let texts = events.map(|event| match event {
        Event::Text(text) | Event::Code(text) => text.into_string(),
        Event::Start(Tag::Paragraph | Tag::CodeBlock(_)) | Event::End(_) => String::new(),
        live => panic!("{live:?} in {markdown:?}"),
    });
    texts.collect()
}

#[test]
fn text_shows_as_it_is() {
    for text in NASTY {
        assert_eq!(shown(&markdown(&Echo("%{text}"), text)), text);
    }
}

#[test]
fn nothing_comes_alive_in_a_careless_template() {
    for text in NASTY {
        for text in [text.to_owned(), format!("`\n```\n\n{text}"), format!("` {text}")] {
            assert!(!shown(&markdown(&Echo("`%{text}`"), &text)).is_empty());
            assert!(shown(&markdown(&Echo("See %{block} here"), &text)).ends_with("]\nhere"));
        }
    }
}

#[test]
fn addresses_cannot_be_made_into_links() {
    let escaped = markdown(&Echo("%{text}"), "http://a.org www.a.org me@a.org");
    assert_eq!(escaped, "http\\://a\\.org www\\.a\\.org me@\u{2060}a\\.org");
}

#[test]
fn text_is_one_short_line() {
    assert_eq!(markdown(&Echo("%{text}"), "    a\r\nb\u{202e}c"), "a  b c");
    assert_eq!(markdown(&Echo("%{text}"), &"é".repeat(200)), "é".repeat(200));
    assert_eq!(markdown(&Echo("%{text}"), &"é".repeat(201)), "é".repeat(200) + "…");
}

#[test]
fn a_block_with_very_many_mouths_is_shown_in_part() {
    let mut blocks = json!({"wide": {"opcode": "strange_block", "topLevel": true, "inputs": {}}});
    for mouth in 0..500 {
        blocks["wide"]["inputs"][format!("SUBSTACK{mouth}")] = json!([2, mouth.to_string()]);
        blocks[mouth.to_string()] = json!({"opcode": "looks_show"});
    }
    let wide = project(&json!({"targets": [{"isStage": true, "name": "Stage", "blocks": blocks}]}).to_string());
    let mut plugins = Plugins::new(limits(), None);
    plugins.add_wasm("shower", returning(r#"{"comments": [{"comment": "a.b.c", "block": 0}]}"#));
    let mut subject = Subject::new(&wide, Purpose::Lint);
    let shown = plugins.run(&mut subject, &Settings::new())[0].findings[0].block(&subject).unwrap();
    assert!(shown.contains("show") && shown.lines().count() < 100, "{shown}");
}
