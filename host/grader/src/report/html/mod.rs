//! One web page that needs nothing else: no script, font or picture from anywhere.
//!
//! Every value is escaped by the template engine, but for the comments' Markdown, which [`markdown`] makes safe.

mod blocks;
mod learner;
mod markdown;
mod picture;

use std::io::{self, Write};

use greenflag_decisions::Verdict;
use greenflag_feedback::{harmless, notices};
use greenflag_project::number_to_text;
use minijinja::{Environment, UndefinedBehavior, Value, context};

use super::{Entry, Format, Row, Sheet};
use crate::Reviewer;

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 9] = templates![
    "head.html",
    "overview.html",
    "row.html",
    "overview_end.html",
    "learner.html",
    "blocks.html",
    "foot.html",
    "page.css",
    "blocks.css"
];

/// Is told the path of a submission, the name of a plugin, and what went wrong with that plugin.
type OnProblem = dyn Fn(&str, &str, &str) + Send + Sync;

pub struct Html {
    templates: Environment<'static>,
    reviewer: Reviewer,
    on_problem: Box<OnProblem>,
}

impl Html {
    pub fn new(reviewer: Reviewer, on_problem: Box<OnProblem>) -> io::Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.add_global("words", Value::from_pairs(notices::page_words()));
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).map_err(io::Error::other)?;
        }
        Ok(Self { templates, reviewer, on_problem })
    }

    fn render(&self, template: &str, values: Value) -> io::Result<String> {
        self.templates.get_template(template).and_then(|template| template.render(values)).map_err(io::Error::other)
    }

    fn write_overview(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let hardest = sheet
            .hardest()
            .into_iter()
            .map(|test| vec![test.number.into(), test.name.into(), Value::from(test.failures)]);
        let total_points = sheet.spec.total_points().map(number_to_text);
        let overview = context! {
            total_points => total_points.as_deref(),
            has_unreached_tests => sheet.has_unreached_tests(),
            count => sheet.rows.len(),
            passing => sheet.count(Verdict::Pass),
            failing => sheet.count(Verdict::Fail),
            untested => sheet.count(Verdict::Error),
            tests => sheet.tests.clone(),
            has_flags => sheet.rows.iter().any(|row| !row.flags.is_empty()),
            hardest => hardest.collect::<Value>(),
            left_out => sheet.left_out.iter().map(|path| harmless(path).into_owned()).collect::<Value>(),
        };
        writeln!(out, "{}", self.render("overview.html", overview)?)?;
        for row in &sheet.rows {
            let number = row.index + 1;
            writeln!(
                out,
                "{}",
                self.render("row.html", row_values(number, row, sheet.tests.len(), total_points.is_some()))?
            )?;
        }
        writeln!(out, "{}", self.render("overview_end.html", context! {})?)
    }
}

impl Format for Html {
    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok((self.render("learner.html", learner::values(self, entry))? + "\n").into_bytes())
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let only_learner = if let [row] = &*sheet.rows { Some(harmless(&row.name).into_owned()) } else { None };
        let head = context! {
            title => sheet.spec.title.as_str(),
            description => sheet.spec.description.as_deref(),
            learner => only_learner.as_deref(),
            count => sheet.rows.len(),
        };
        writeln!(out, "{}", self.render("head.html", head)?)?;
        if only_learner.is_none() {
            self.write_overview(sheet, out)?;
        }
        sheet.rows.iter().try_for_each(|row| out.write_all(&sheet.piece(row)?))?;
        writeln!(out, "{}", self.render("foot.html", context! { version => env!("CARGO_PKG_VERSION") })?)
    }
}

fn row_values(number: usize, row: &Row, total: usize, has_points: bool) -> Value {
    let cells = row.verdicts.iter().flatten().map(|&verdict| vec![verdict.name(), verdict.sign()]);
    context! {
        number,
        total,
        name => harmless(&row.name).into_owned(),
        passed => row.passed(),
        points => row.points.map(number_to_text),
        has_points,
        cells => cells.collect::<Value>(),
        flags => row.flags.as_str(),
        reason => row.reason.as_deref(),
    }
}
