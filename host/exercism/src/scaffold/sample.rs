//! A small exercise that works, for a maintainer to turn into their own.

use serde_json::json;

use super::config::Completed;
use super::{Scaffold, title};

const QUESTION: &str = "when green flag clicked\nask [name?] and wait\nset [name v] to (answer)\n";
const TASK: &str = "Ask for a name, and greet it. For `Ada`, say `Hello, Ada!`\n";
const HEADING: &str = "## 1. Say hello";

/// Each with its path. The spec comes first.
pub(super) fn files<'a>(slug: &str, config: &'a Completed, stub_text: &str) -> Vec<(&'a str, String)> {
    let (title, task_id) = (json!(title(slug)), if config.is_concept { "\n    \"task_id\": 1," } else { "" });
    let spec = format!(
        r#"{{
  "title": {title},
  "categories": [{{
    "title": "Say hello",{task_id}
    "tests": [
      {{"title": "a short name", "input": ["Ada"], "expect": {{"says": "Hello, Ada!"}}}},
      {{"title": "a longer name", "input": ["Sun Woo"], "expect": {{"says": "Hello, Sun Woo!"}}}}
    ]
  }}]
}}
"#
    );
    let mut files = vec![
        (&*config.spec, spec),
        (&config.stub, format!("{QUESTION}say [{stub_text}]\n")),
        (&config.example, format!("{QUESTION}say (join [Hello, ] (join (name) [!]))\n")),
    ];
    if config.is_concept {
        files.extend([
            (Scaffold::INSTRUCTIONS, format!("# Instructions\n\n{HEADING}\n\n{TASK}")),
            (Scaffold::INTRODUCTION, "# Introduction\n\n`join` sticks two texts together.\n".to_owned()),
            (".docs/hints.md", format!("# Hints\n\n{HEADING}\n\n- Three pieces of text need two `join` blocks.\n")),
            (".meta/design.md", "# Design\n\n## Learning objectives\n\n- Join texts.\n".to_owned()),
        ]);
    } else {
        files.push((Scaffold::INSTRUCTIONS, format!("# Instructions\n\n{TASK}")));
    }
    files
}
