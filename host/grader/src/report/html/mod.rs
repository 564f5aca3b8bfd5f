//! One web page that loads nothing. Its one small script only sorts the table and helps the keyboard and the printer.
//!
//! Every value is escaped by the template engine, but for the comments' Markdown, which [`markdown`] makes safe.

mod blocks;
mod learner;
mod lint;
mod markdown;
mod overview;
mod pictures;
mod review;
mod scripts;

use std::collections::HashSet;
use std::io::{self, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenflag_feedback::{Scope, harmless, notices};
use greenflag_project::Project;
use minijinja::{Environment, UndefinedBehavior, Value, context};
use sha2::{Digest, Sha256};

use super::right_to_left::isolated;
use super::similarity::Sketch;
use super::{Entry, Format, Row, Sheet, causes, metrics};

macro_rules! templates {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("templates/", $name)))),*] };
}

const TEMPLATES: [(&str, &str); 18] = templates![
    "head.html",
    "overview.html",
    "row.html",
    "overview_end.html",
    "learner.html",
    "test.html",
    "comments.html",
    "measured.html",
    "metrics.html",
    "lint_overview.html",
    "lint_row.html",
    "lint_project.html",
    "blocks.html",
    "foot.html",
    "page.css",
    "overview.css",
    "blocks.css",
    "print.css"
];
const SCRIPT: &str = include_str!("templates/page.js");

pub struct Html {
    templates: Environment<'static>,
    references: References,
    example_drawings: pictures::ExampleDrawings,
}

/// The exercise's own projects, which learners' are compared with.
#[derive(Default)]
pub struct References {
    pub starter: Option<Project>,
    pub example: Option<Project>,
}

/// Whom a page is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reader {
    Teacher,
    /// It then keeps the edits that mend a project to itself.
    Learner,
}

impl Html {
    pub fn new(references: References) -> io::Result<Self> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.add_global("words", Value::from_pairs(notices::page_words()));
        templates.set_formatter(|out, state, value| {
            match value.as_str().filter(|text| !text.is_ascii() && !value.is_safe()) {
                Some(text) => minijinja::escape_formatter(out, state, &Value::from(&*isolated(text))),
                None => minijinja::escape_formatter(out, state, value),
            }
        });
        for (name, source) in TEMPLATES {
            templates.add_template(name, source).map_err(io::Error::other)?;
        }
        Ok(Self { templates, references, example_drawings: pictures::ExampleDrawings::default() })
    }

    /// A whole page about one learner alone, to hand back.
    pub fn own_page(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        let mut page =
            self.head(&entry.spec.title, entry.spec.description.as_deref(), Some(&entry.label.name), 1)?.into_bytes();
        page.extend(self.article(entry, Reader::Learner)?);
        page.extend(self.foot()?.into_bytes());
        Ok(page)
    }

    /// With a line end.
    fn render(&self, template: &str, values: Value) -> io::Result<String> {
        let rendered = self.templates.get_template(template).and_then(|template| template.render(values));
        rendered.map(|text| text + "\n").map_err(io::Error::other)
    }

    fn head(&self, title: &str, description: Option<&str>, learner: Option<&str>, count: usize) -> io::Result<String> {
        let values = context! {
            title, description,
            learner => learner.map(|name| harmless(name).into_owned()),
            script_hash => Value::from_safe_string(BASE64_STANDARD.encode(Sha256::digest(SCRIPT))),
            count,
        };
        self.render("head.html", values)
    }

    fn foot(&self) -> io::Result<String> {
        self.render(
            "foot.html",
            context! { version => env!("CARGO_PKG_VERSION"), script => Value::from_safe_string(SCRIPT.into()) },
        )
    }

    /// It starts with the pictures that it uses, one on each line.
    fn article(&self, entry: &Entry<'_>, reader: Reader) -> io::Result<Vec<u8>> {
        let mut gallery = pictures::Gallery::default();
        let article = self.render("learner.html", learner::values(self, entry, reader, &mut gallery))?;
        Ok((gallery.into_lines() + &article).into_bytes())
    }
}

impl Format for Html {
    fn scope(&self) -> Scope {
        Scope::Everything
    }

    fn add_to_row(&self, entry: &Entry<'_>, row: &mut Row) {
        row.causes = causes::of(entry);
        row.sketch = entry.graded.ok().and_then(|graded| Sketch::of(graded.project, self.references.starter.as_ref()));
    }

    fn piece(&self, entry: &Entry<'_>) -> io::Result<Vec<u8>> {
        Ok([metrics::first_line(entry.review().map(|review| &review.metrics))?, self.article(entry, Reader::Teacher)?]
            .concat())
    }

    fn write(&self, sheet: &Sheet<'_>, out: &mut dyn Write) -> io::Result<()> {
        let only_learner = if let [row] = &*sheet.rows { Some(&*row.label.name) } else { None };
        out.write_all(
            self.head(&sheet.spec.title, sheet.spec.description.as_deref(), only_learner, sheet.rows.len())?.as_bytes(),
        )?;
        if only_learner.is_none() {
            overview::write(self, sheet, out)?;
        }
        let mut seen = HashSet::new();
        for row in &sheet.rows {
            pictures::write_without_repeats(metrics::split(&sheet.piece(row)?)?.1, &mut seen, out)?;
        }
        out.write_all(self.foot()?.as_bytes())
    }
}
