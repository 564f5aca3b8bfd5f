//! The part of `exercise verify` that tests the tests, with small edits of the example.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use greenflag_grader::{GradedProject, Strength, Unnoticed};

use crate::limits::Limits;
use crate::{files, worker};

/// One edit a line. Lines that start with `#` say why those below them are allowed.
const ALLOWED: &str = ".meta/allowed-edits.txt";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum EditPolicy {
    /// Try none, which is much quicker
    Skip,
    /// List them
    Show,
    /// List them, and fail the exercise
    Deny,
    /// Keep just them in .meta/allowed-edits.txt, once you have seen that none goes against the instructions
    Allow,
}

/// Returns what goes on from the exercise's line. The example must have passed.
pub(super) fn check(
    example: &GradedProject<'_>,
    folder: &Path,
    policy: EditPolicy,
    limits: &Limits,
) -> anyhow::Result<String> {
    if policy == EditPolicy::Skip {
        return Ok(String::new());
    }
    let path = folder.join(ALLOWED);
    let file = if path.exists() {
        files::read_file(&path, limits.spec.file_bytes).with_context(|| format!("cannot read {ALLOWED}"))?
    } else {
        Vec::new()
    };
    let file = String::from_utf8_lossy(&file);
    let allowed: BTreeSet<_> = file.trim_start_matches('\u{feff}').lines().map(str::trim).collect();

    let Strength { edits, tried, mut unnoticed } = example.strength_of_spec(&|work| worker::apart(work));
    let all: BTreeSet<_> = unnoticed.iter().map(|it| it.edit.in_one_line().to_owned()).collect();
    unnoticed.retain(|it| !allowed.contains(it.edit.in_one_line()));
    let is_complete = tried == edits;
    let is_stale = |line: &str| is_complete && line.starts_with(['+', '-']) && !all.contains(line.trim());
    let tried = if is_complete { format!("{edits} edits") } else { format!("the likeliest {tried} of {edits} edits") };
    if policy == EditPolicy::Allow && (!unnoticed.is_empty() || file.lines().any(is_stale)) {
        let lines: BTreeSet<_> = unnoticed.iter().map(|it| it.edit.in_one_line()).collect();
        let text: String =
            file.lines().filter(|line| !is_stale(line)).chain(lines).flat_map(|line| [line, "\n"]).collect();
        files::write(&path, text.as_bytes())?;
        return Ok(format!(". Of {tried}, {ALLOWED} now allows {} more", unnoticed.len()));
    }
    if unnoticed.is_empty() {
        let but = if all.is_empty() { String::new() } else { format!(", but for {} that {ALLOWED} allows", all.len()) };
        return Ok(format!(", and none of {tried} goes unnoticed{but}"));
    }
    let report =
        format!("of {tried} of the example, no test notices {}:{}", unnoticed.len(), listed(example, &unnoticed)?);
    ensure!(policy != EditPolicy::Deny, "{report}");
    Ok(format!(", but {report}"))
}

/// Those that one input tells apart stand together, since one new test catches them all.
fn listed(example: &GradedProject<'_>, unnoticed: &[Unnoticed]) -> Result<String, std::fmt::Error> {
    let mut sorted: Vec<_> = unnoticed.iter().collect();
    sorted.sort_by_key(|it| it.example.as_ref().map(|it| &it.input));
    let mut text = String::new();
    for group in sorted
        .chunk_by(|one, other| one.example.as_ref().map(|it| &it.input) == other.example.as_ref().map(|it| &it.input))
    {
        match &group[0].example {
            Some(it) => write!(text, "\nWith {}, the example gives: {}", it.input, it.right)?,
            None => write!(text, "\nThese change only what is on the stage:")?,
        }
        for it in group {
            let place = example.project.line_of(it.block).map(|line| format!("line {line}"));
            let place = place
                .or_else(|| example.project.find(it.block).map(|(target, ..)| target.name.clone()))
                .unwrap_or_default();
            let result = it.example.as_ref().map(|it| format!(" then {}", it.edited)).unwrap_or_default();
            write!(text, "\n  {place}:{result}\n    {}", it.edit.to_string().replace('\n', "\n    "))?;
        }
    }
    Ok(text)
}
