//! The page that tells a learner how inputs arrive and results leave, and how to hand in a project.

use super::config::Completed;
use crate::canonical::{Expected, RESULT_LIST, Signature, Slot, Test};
use crate::{Suite, starter};

const START: &str = "<!-- greenflag: `exercise new` rewrites what follows -->";
const END: &str = "<!-- greenflag: end -->";

/// An example with more letters than this explains nothing.
const EXAMPLE_LETTERS: usize = 240;

pub(super) fn ways_to_work(slug: &str, config: &Completed) -> String {
    let (stub, spec, starter) = (code(&config.stub), code(&config.spec), code(&starter::path(slug)));
    format!(
        "## Two ways to work

**As text:** type your blocks into {stub}, one on each line, as they read in Scratch.

**In the Scratch editor:**

1. Download this exercise. In Scratch, choose **File > Load from your computer**, and open {starter}.
2. Build your project. Then choose **File > Save to your computer**.
3. Move the saved file next to {spec}, and make sure that its name is `{slug}.sb3`.
4. In that folder, run `exercism submit {slug}.sb3`.

What a sprite thinks is shown with the test results and does not count as saying it, so use `think` to see what is going on."
    )
}

/// Whatever a maintainer has written outside the two markers stays. Without a suite, so does what an earlier one gave.
pub(super) fn write(page: &str, suite: Option<&Suite>, ways_to_work: &str, existing: Option<&str>) -> String {
    let heading = format!("# {page} append");
    let existing = existing.filter(|text| !text.trim().is_empty()).unwrap_or(&heading);
    let marked = existing.rsplit_once(START).and_then(|(before, rest)| Some((before, rest.split_once(END)?)));
    let (before, (earlier, after)) = marked.unwrap_or((existing, ("", "\n")));
    let sections = match suite {
        Some(suite) => vec![inputs(suite), results(suite), example(suite)],
        None => {
            vec![earlier.rsplit_once("\n## ").map(|(tests, _)| tests.trim().to_owned()).filter(|it| !it.is_empty())]
        }
    };
    let sections: Vec<_> = sections.into_iter().flatten().chain([ways_to_work.to_owned()]).collect();
    format!("{}\n\n{START}\n\n{}\n\n{END}{after}", before.trim_end(), sections.join("\n\n"))
}

fn inputs(suite: &Suite) -> Option<String> {
    let mut paragraphs = Vec::new();
    let answers = |signature: &Signature| listed(signature.names(Slot::is_answer));
    if suite.names_property {
        paragraphs.push(
            "Use `ask and wait` once for each answer. The first names the task, and the rest depend on it:".into(),
        );
        let tasks = suite.signatures.iter().map(|signature| {
            let rest = answers(signature).map_or("nothing more".to_owned(), |names| format!("the values of {names}"));
            format!("- {}, then {rest}", code(&signature.property))
        });
        paragraphs.push(tasks.collect::<Vec<_>>().join("\n"));
    } else if let Some(signature) = suite.signatures.first()
        && let Some(names) = answers(signature)
    {
        paragraphs.push(if signature.names(Slot::is_answer).count() == 1 {
            format!("Use `ask and wait` once. The answer is the value of {names}.")
        } else {
            format!("Use `ask and wait` once for each of these values, in this order: {names}.")
        });
    }
    paragraphs.extend(suite.input_lists().into_iter().map(|(name, slot)| input_list(name, slot)));
    let opening = "## What your project gets\n\nEach test starts your project afresh and clicks the green flag.";
    (!paragraphs.is_empty()).then(|| format!("{opening}\n\n{}", paragraphs.join("\n\n")))
}

fn input_list(name: &str, slot: &Slot) -> String {
    let contents = match slot {
        Slot::Rows => Some("one row".to_owned()),
        Slot::Records(fields) => listed(fields.iter().map(String::as_str)),
        _ => None,
    };
    let items = contents.map(|contents| format!("\nEach item holds {contents}, with a space between the values."));
    let name = code(name);
    format!(
        "The test fills the list {name} before it clicks the flag, so do not empty it.{}",
        items.unwrap_or_default()
    )
}

fn results(suite: &Suite) -> Option<String> {
    let any = |wanted: fn(&Expected) -> bool| suite.tests.iter().any(|test| wanted(&test.expected));
    let list = code(RESULT_LIST);
    let rules = [
        (
            any(|expected| matches!(expected, Expected::Text(_) | Expected::Fraction(_))),
            "Give a single result with `say`. The last thing said counts, and every letter must match, capitals too."
                .into(),
        ),
        (
            any(|expected| matches!(expected, Expected::Fraction(_))),
            "A number with decimals is rounded before it is compared, so more decimals do no harm.".into(),
        ),
        (
            any(|expected| matches!(expected, Expected::Items(_))),
            format!(
                "Put several results into the list {list}, in order. The values of one row share an item, with a space between them."
            ),
        ),
        (
            any(|expected| matches!(expected, Expected::Fields(_))),
            format!(
                "Put named results into the list {list} as `name: value`, one to an item, in any order. Several values under one name have `, ` between them."
            ),
        ),
        (
            any(|expected| *expected == Expected::Error),
            "Report an error by saying anything that starts with `Error`.".into(),
        ),
    ];
    let rules: Vec<String> = rules.into_iter().filter_map(|(applies, rule)| applies.then_some(rule)).collect();
    (!rules.is_empty()).then(|| format!("## What it gives back\n\n{}", rules.join("\n")))
}

/// The first short test that leaves nothing empty.
fn example(suite: &Suite) -> Option<String> {
    let text = suite.tests.iter().filter_map(example_lines).find(|text| text.chars().count() <= EXAMPLE_LETTERS)?;
    Some(format!("For example:\n\n{text}"))
}

fn example_lines(test: &Test) -> Option<String> {
    let shown = |texts: &[String]| {
        let is_plain = |text: &String| !text.is_empty() && text.trim() == text && !text.contains(char::is_control);
        listed(texts.iter().map(String::as_str)).filter(|_| texts.iter().all(is_plain))
    };
    let mut lines = Vec::new();
    if !test.answers.is_empty() {
        lines.push(format!("- The test answers {}.", shown(&test.answers)?));
    }
    for (name, items) in &test.lists {
        lines.push(format!("- The list {} holds {}.", code(name), shown(items)?));
    }
    lines.push(match &test.expected {
        _ if lines.is_empty() => return None,
        Expected::Error => return None,
        Expected::Text(text) => format!("- Your project says {}.", shown(std::slice::from_ref(text))?),
        Expected::Fraction(number) => format!("- Your project says `{number}`."),
        Expected::Items(items) | Expected::Fields(items) => {
            format!("- Your project leaves {} in the list {}.", shown(items)?, code(RESULT_LIST))
        }
    });
    Some(lines.join("\n"))
}

fn listed<'a>(texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let texts: Vec<_> = texts.map(code).collect();
    (!texts.is_empty()).then(|| texts.join(", "))
}

/// A code span, which nothing inside it can end.
fn code(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    let fence = "`".repeat(text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0) + 1);
    let padding = if fence.len() > 1 { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}
