//! One project's tests, for the terminal.

use std::io::{self, Write};

use anstyle::Style;
use greenflag_decisions::{Message, Severity, Verdict};
use greenflag_feedback::{TestFeedback, harmless, harmless_lines, notices, severity_label};
use greenflag_project::truncate_chars;

use super::{Entry, Format, Mark, findings, flags, messages, metrics};
use crate::GradedProject;
use crate::report::styles::{BAD, FAINT, STRONG, WARNING};

const INDENT: &str = "    ";
/// A longer message is not printed twice in a row.
const REPEATED_LINES: usize = 3;

pub struct Text;

impl Format for Text {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let mut out = Vec::new();
        match entry.graded {
            Ok(graded) => write_report(entry, graded, &mut out)?,
            Err(failure) => {
                writeln!(
                    out,
                    "{WARNING}{}{WARNING:#} {STRONG}{}{STRONG:#}",
                    Mark::Error.sign(),
                    harmless(&entry.label.path)
                )?;
                write_indented(&failure.explanation, Style::new(), &mut out)?;
                let tests = failure.tests(entry.spec);
                for (test, &verdict) in failure.verdicts.iter().filter_map(|(index, it)| Some((tests.get(*index)?, it)))
                {
                    writeln!(
                        out,
                        "{0}{1}{0:#} {2}",
                        Mark::from(verdict).style(),
                        Mark::from(verdict).sign(),
                        test.name
                    )?;
                }
            }
        }
        Ok(out)
    }
}

fn write_report(entry: &Entry<'_>, graded: &GradedProject<'_>, out: &mut impl Write) -> io::Result<()> {
    let report = &graded.report;
    writeln!(out, "{STRONG}{}{STRONG:#}  {FAINT}{}{FAINT:#}\n", harmless(&report.title), harmless(&entry.label.path))?;
    let tests = &entry.explained(graded).1;
    let mut last_message = "";
    for test in tests {
        write_test(test, last_message, out)?;
        if test.verdict != Verdict::Pass {
            last_message = &test.message;
        }
    }
    if tests.last().is_some_and(|test| test.verdict == Verdict::Pass) {
        writeln!(out)?;
    }

    if let Some(review) = entry.review() {
        entry.added_findings().iter().try_for_each(|finding| findings::print(out, finding, &review.subject))?;
        metrics::print_list(out, "Tags", entry.added_tags().into_iter().map(str::to_owned))?;
        metrics::print(out, &entry.main_metrics())?;
        entry.plugin_failures().try_for_each(|failure| writeln!(out, "{WARNING}{}{WARNING:#}", harmless(&failure)))?;
    }
    for Message { severity, text } in messages::without_a_failure(report) {
        let style = match severity {
            Severity::Info => STRONG,
            Severity::Warning => WARNING,
            Severity::Error => BAD,
        };
        let label = severity_label(*severity);
        writeln!(out, "{style}{label}:{style:#} {}", harmless_lines(text).replace('\n', "\n  "))?;
    }
    for text in messages::errors_not_shown(entry, tests) {
        writeln!(
            out,
            "{BAD}{}:{BAD:#} {}",
            severity_label(Severity::Error),
            harmless_lines(text).replace('\n', "\n  ")
        )?;
    }
    for (name, value) in flags::brief(entry) {
        writeln!(out, "{name}: {STRONG}{value}{STRONG:#}")?;
    }
    let passed = tests.iter().filter(|test| test.verdict == Verdict::Pass).count();
    if let Some(reason) = graded.not_tested() {
        writeln!(out, "{WARNING}{reason}{WARNING:#}")?;
    }
    let style = Mark::from(report.verdict).style();
    if let Some((points, total)) = entry.points().zip(entry.spec.total_points()) {
        writeln!(out, "{style}{}{style:#}", notices::points_earned(points, total))?;
    }
    writeln!(out, "{style}{}{style:#}", notices::tests_passed(passed, tests.len()))
}

fn write_test(test: &TestFeedback, last_message: &str, out: &mut impl Write) -> io::Result<()> {
    let (style, sign) = (Mark::of(test).style(), Mark::of(test).sign());
    if test.verdict == Verdict::Pass {
        return writeln!(out, "{style}{sign}{style:#} {}", test.name);
    }
    writeln!(out, "{style}{sign} {}{style:#}", test.name)?;
    if !test.has_same_cause {
        write_indented(&test.test_code, FAINT, out)?;
        writeln!(out)?;
    }
    let is_repeat = test.message == last_message && test.message.lines().count() > REPEATED_LINES;
    write_indented(&if is_repeat { notices::same_failure() } else { test.message.clone() }, Style::new(), out)?;
    if !test.edit.is_empty() {
        writeln!(out, "\n{INDENT}{FAINT}{}{FAINT:#}", notices::edit_heading())?;
        write_indented(&test.edit, FAINT, out)?;
    }
    if !test.output.is_empty() {
        writeln!(out, "\n{INDENT}{FAINT}{}{FAINT:#}", notices::thoughts_heading())?;
        write_indented(&truncate_chars(&test.output, super::OUTPUT_LETTERS), Style::new(), out)?;
    }
    writeln!(out)
}

fn write_indented(text: &str, style: Style, out: &mut impl Write) -> io::Result<()> {
    for line in harmless_lines(text).lines() {
        if line.is_empty() { writeln!(out)? } else { writeln!(out, "{INDENT}{style}{line}{style:#}")? }
    }
    Ok(())
}
