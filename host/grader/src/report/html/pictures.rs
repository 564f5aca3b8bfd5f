//! The pictures on a learner's page: filmstrips of games, and drawings beside the example's.
//!
//! A class has hundreds of pictures of nearly the same stage. So each is its sprites alone, laid over a background that
//! the page holds only once.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write as _;
use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::{Mutex, PoisonError};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenflag_decisions::{MainTest, TestReport};
use greenflag_feedback::notices;
use greenflag_project::{Opcode, Project, digest};
use greenflag_vm::Pixels;
use indexmap::IndexMap;
use minijinja::{Value, context};

use crate::GradedProject;
use crate::pictures::Filmstrip;

const LINE_START: &str = r#"<svg class="picture" aria-hidden="true"><image id=""#;
/// Past this, a learner's further failures get only their moment, at half size. Past the second they get no picture.
const ROOMY_BYTES: usize = 1 << 20;
const MOST_BYTES: usize = 4 << 20;
/// Each takes another run of its test.
const MOST_TESTS: usize = 100;

/// The pictures of one learner.
#[derive(Default)]
pub(super) struct Gallery {
    /// PNG files by their ids, which come from their bytes.
    files: IndexMap<String, Vec<u8>>,
    bytes: usize,
    tests: usize,
    /// The last one, and its id. Most games have just one.
    background: Option<(Pixels, String)>,
}

/// By the index of the test. The example is the same for the whole class, so each is drawn once.
#[derive(Default)]
pub(super) struct ExampleDrawings(Mutex<BTreeMap<usize, Vec<u8>>>);

impl Gallery {
    /// The pictures for the test with that index, if it is of a game that went wrong.
    pub(super) fn filmstrip(&mut self, graded: &GradedProject<'_>, index: usize) -> Option<Value> {
        let (test, result) = test_at(graded, index).filter(|(_, result)| result.game_failure().is_some())?;
        let Filmstrip { background, mut pictures } = self.has_room().then(|| graded.filmstrip(test, result))??;
        let is_roomy = self.bytes < ROOMY_BYTES;
        if !is_roomy {
            pictures.drain(..pictures.len().saturating_sub(1));
        }
        let (background, background_id) = match self.background.take() {
            Some(last) if last.0 == background => last,
            _ => {
                let id = self.add(background.to_png());
                (background, id)
            }
        };
        let count = pictures.len();
        let frames = pictures.iter().enumerate().map(|(number, (frame, picture))| {
            let shrink = if is_roomy && number + 1 == count { 1 } else { 2 };
            context! { id => self.add(picture.to_overlay(&background, shrink)), caption => notices::moment(*frame) }
        });
        let strip = context! { frames => frames.collect::<Value>(), background => background_id.as_str() };
        self.background = Some((background, background_id));
        Some(strip)
    }

    /// What the learner's pen has drawn in that test, and the example's, if either draws.
    pub(super) fn drawings(
        &mut self,
        graded: &GradedProject<'_>,
        index: usize,
        example: Option<(&Project, &ExampleDrawings)>,
    ) -> Option<Value> {
        let example = example.filter(|(example, _)| uses_pen(example));
        let (test, result) = test_at(graded, index).filter(|_| example.is_some() || uses_pen(graded.project))?;
        let own = self.has_room().then(|| graded.drawing(test, result))??;
        let example = example.and_then(|(example, drawings)| drawings.get(example, graded, index));
        Some(context! { own => self.add(own), example => example.map(|png| self.add(png)) })
    }

    /// To go before the markup that uses them.
    pub(super) fn into_lines(self) -> String {
        let mut lines = String::new();
        for (id, png) in self.files {
            let data = BASE64_STANDARD.encode(png);
            _ = writeln!(
                lines,
                r#"{LINE_START}{id}" width="480" height="360" href="data:image/png;base64,{data}"/></svg>"#
            );
        }
        lines
    }

    fn has_room(&mut self) -> bool {
        self.tests += 1;
        self.tests <= MOST_TESTS && self.bytes < MOST_BYTES
    }

    fn add(&mut self, png: Vec<u8>) -> String {
        let (id, bytes) = (format!("p{}", digest(&png)), png.len());
        if self.files.insert(id.clone(), png).is_none() {
            self.bytes += bytes;
        }
        id
    }
}

impl ExampleDrawings {
    fn get(&self, example: &Project, like: &GradedProject<'_>, index: usize) -> Option<Vec<u8>> {
        let mut drawings = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(drawing) = drawings.get(&index) {
            return Some(drawing.clone());
        }
        let graded = GradedProject::new(like.spec, example, like.options.clone());
        let (test, result) = test_at(&graded, index)?;
        let drawing = graded.drawing(test, result)?;
        // A drawing that one learner's lack of time has cut short must not be shown to the next.
        if graded.options.interrupt.is_some_and(|interrupt| interrupt.load(Ordering::Relaxed)) {
            return None;
        }
        Some(drawings.entry(index).or_insert(drawing).clone())
    }
}

/// Leaves out those of a piece's pictures that an earlier piece has brought.
pub(super) fn write_without_repeats(
    mut piece: &[u8],
    seen: &mut HashSet<Vec<u8>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    while let Some(rest) = piece.strip_prefix(LINE_START.as_bytes()) {
        let id = rest.split(|byte| *byte == b'"').next().unwrap_or_default();
        let line = piece.split_inclusive(|byte| *byte == b'\n').next().unwrap_or_default();
        if seen.insert(id.to_vec()) {
            out.write_all(line)?;
        }
        piece = &piece[line.len()..];
    }
    out.write_all(piece)
}

fn test_at<'a>(graded: &'a GradedProject<'_>, index: usize) -> Option<(&'a MainTest, &'a TestReport)> {
    graded.spec.tests().zip(graded.report.tests()).nth(index)
}

fn uses_pen(project: &Project) -> bool {
    project.blocks().any(|block| matches!(block.opcode(), Some(Opcode::PenDown | Opcode::Stamp)))
}
