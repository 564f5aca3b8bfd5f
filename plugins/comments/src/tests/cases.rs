//! Runs the cases in `cases/*.txt`.
//!
//! A case starts with `== check: count` and an optional `, remark`. Then come options, and then a project in
//! scratchblocks text. Blocks are numbered from 0 in reading order.
//!
//! | Option | Meaning |
//! |---|---|
//! | `# feedback` | For a learner, rather than for `lint` |
//! | `# exercise {...}`, `# test {...}` | The SDK's `Exercise`, and one more `Test` |
//! | `# unrun 3 4` | Those blocks never ran, and all others did |
//! | `# used name` | The tests use that variable or list |
//! | `# says words`, `# type kind` | What the first comment must contain, and be |

use std::collections::{BTreeSet, HashSet};
use std::fs;

use greenflag_grader::plugins::{Finding, InputBuilder, Limits, Plugins, Settings, Subject};
use greenflag_project::Project;
use greenflag_sdk::{Exercise, Purpose};

use crate::{Comments, checks};

struct Case {
    heading: String,
    check: String,
    count: usize,
    options: Vec<(String, String)>,
    source: String,
}

#[test]
fn every_case_gives_its_comments() {
    let failures: Vec<_> =
        cases().iter().filter_map(|case| Some(format!("{}\n    {}", case.heading, case.run().err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The host drops a comment with an unfilled placeholder, so a case that fires also proves its parameters.
#[test]
fn every_check_has_a_case_that_fires_and_one_that_stays_quiet() {
    let covered: BTreeSet<_> = cases().into_iter().map(|case| (case.check, case.count > 0)).collect();
    let names = checks::all().map(|check| super::name(&check.template));
    let wanted: BTreeSet<_> = names.flat_map(|name| [(name.to_owned(), true), (name.to_owned(), false)]).collect();
    assert_eq!(covered.symmetric_difference(&wanted).collect::<Vec<_>>(), Vec::<&(String, bool)>::new());
}

fn cases() -> Vec<Case> {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/cases")).unwrap();
    let files = folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    files.flat_map(|file| format!("\n{file}").split("\n== ").skip(1).map(Case::parse).collect::<Vec<_>>()).collect()
}

impl Case {
    fn parse(text: &str) -> Self {
        let mut lines = text.lines();
        let heading = lines.next().unwrap();
        let (check, rest) = heading.split_once(": ").unwrap();
        let (options, source): (Vec<_>, Vec<_>) = lines.partition(|line| line.starts_with("# "));
        let options = options.iter().map(|line| line[2..].split_once(' ').unwrap_or((&line[2..], "")));
        Self {
            heading: heading.to_owned(),
            check: check.to_owned(),
            count: rest.split(',').next().unwrap().parse().unwrap(),
            options: options.map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
            source: source.join("\n"),
        }
    }

    fn options(&self, name: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    fn run(&self) -> Result<(), String> {
        let project = Project::from_text(&self.source).map_err(|error| format!("{error:?}"))?;
        let exercise: Exercise = serde_json::from_str(self.options("exercise").next().unwrap_or("{}")).unwrap();
        let settings = Settings::from_iter([("comments".to_owned(), exercise.settings.clone())]);
        let mut subject = self.subject(&project, exercise);
        let mut plugins = Plugins::new(Limits::default(), None);
        plugins.link("comments", &Comments);
        let report = plugins.run(&mut subject, &settings).remove(0);
        if let Some(problem) = report.problems().next() {
            return Err(problem);
        }

        let pointer = format!("scratch.general.{}", self.check);
        let found: Vec<_> = report.findings.iter().filter(|finding| finding.pointer() == pointer).collect();
        if found.len() != self.count {
            return Err(format!("found {:?}", report.findings.iter().map(Finding::pointer).collect::<Vec<_>>()));
        }
        let Some(first) = found.first() else { return Ok(()) };
        let (text, kind) = (first.text(&subject), first.kind().name());
        let is_right =
            self.options("says").all(|words| text.contains(words)) && self.options("type").all(|it| it == kind);
        if is_right { Ok(()) } else { Err(format!("{kind}: {text}")) }
    }

    fn subject<'p>(&self, project: &'p Project, exercise: Exercise) -> Subject<'p> {
        let purpose = if self.options("feedback").next().is_some() { Purpose::Feedback } else { Purpose::Lint };
        let mut builder = InputBuilder::new(project, purpose);
        builder.set_exercise(exercise);
        let used: HashSet<_> = self.options("used").collect();
        builder.set_names_used_by_tests(&used, &used);
        self.options("test").for_each(|test| builder.add_test(serde_json::from_str(test).unwrap()));
        for unrun in self.options("unrun") {
            let unrun: Vec<_> = unrun.split_whitespace().map(|index| index.parse().ok()).collect();
            let mut times_run = vec![0; project.block_ids()];
            for block in project.blocks().filter(|block| !unrun.contains(&builder.index_of(block.id))) {
                times_run[block.id.index()] = 100;
            }
            builder.set_times_run(&times_run);
        }
        builder.finish()
    }
}
