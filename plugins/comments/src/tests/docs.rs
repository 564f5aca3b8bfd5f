//! Writes the tables of `docs/checks.md` from the registry.

use std::fmt::Write;
use std::{env, fs};

use crate::check::Check;
use crate::checks::REGISTRY;
use crate::selection::{CAUSES, Within};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/checks.md");
const MARKER: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test -p greenflag-comments -->\n";

#[test]
fn the_list_of_checks_is_up_to_date() {
    let page = fs::read_to_string(PAGE).unwrap();
    let (written, _) = page.split_once(MARKER).expect("the page has lost its marker");
    let fresh = format!("{written}{MARKER}{}", tables());
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(PAGE, fresh).unwrap();
    } else {
        assert!(page == fresh, "docs/checks.md is stale: run this test with UPDATE_DOCS=1");
    }
}

fn tables() -> String {
    let code = |check: &Check| format!("`{}`", super::name(&check.template));
    let mut text = String::new();
    for (heading, checks) in REGISTRY {
        write!(text, "\n## {heading}\n\n| Check | Type | Finds |\n|---|---|---|\n").unwrap();
        for check in *checks {
            let dagger = if check.is_about_the_stage { " †" } else { "" };
            writeln!(text, "| {}{dagger} | {} | {} |", code(check), check.template.kind.name(), check.definition)
                .unwrap();
        }
    }
    text += "\n## One comment for each cause\n\n| This check | Hides | In the same |\n|---|---|---|\n";
    for (cause, within, effects) in CAUSES {
        let effects: Vec<_> = effects.iter().map(|effect| code(effect)).collect();
        let place = match within {
            Within::Project => "project",
            Within::Script => "script",
            Within::Block => "block",
            Within::Variable => "variable",
        };
        writeln!(text, "| {} | {} | {place} |", code(cause), effects.join(", ")).unwrap();
    }
    text
}
