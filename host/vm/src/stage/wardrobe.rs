//! A program's costumes, measured and drawn on demand and shared by its runs.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, PoisonError};

use greenflag_project::{Assets, Costume, Opcode, Project};

use super::art::{self, Detail, Drawing, Shape};
use super::errand;
use super::limits::LIMITS;
use super::look::Look;

pub(crate) struct Wardrobe {
    assets: Assets,
    hangers: Vec<Hanger>,
    /// For each target, the index of its first hanger.
    starts: Vec<usize>,
    drawings: Mutex<Shelf>,
    senses_colors: bool,
}

struct Hanger {
    costume: Costume,
    is_backdrop: bool,
    /// The size at which it is on the stage when the project opens, if it is.
    opening_size: Option<f64>,
    /// With the steps that measuring takes.
    shape: OnceLock<(Shape, u64)>,
}

impl Wardrobe {
    pub(crate) fn new(project: &Project) -> Self {
        let (mut hangers, mut starts) = (Vec::new(), Vec::new());
        for target in project.targets() {
            let is_backdrop = starts.is_empty();
            starts.push(hangers.len());
            hangers.extend(target.costumes.iter().enumerate().map(|(index, costume)| Hanger {
                costume: costume.clone(),
                is_backdrop,
                opening_size: (index == target.costume && target.placement.visible).then_some(target.placement.size),
                shape: OnceLock::new(),
            }));
        }
        let senses_colors = project
            .blocks()
            .any(|block| matches!(block.opcode(), Some(Opcode::TouchingColor | Opcode::ColorTouchingColor)));
        Self { assets: project.assets().clone(), hangers, starts, drawings: Mutex::default(), senses_colors }
    }

    pub(super) fn senses_colors(&self) -> bool {
        self.senses_colors
    }

    pub(super) fn len(&self) -> usize {
        self.hangers.len()
    }

    /// The number by which the other methods know a costume.
    #[inline]
    pub(super) fn hanger(&self, look: &Look) -> usize {
        self.starts[look.target] + look.costume
    }

    pub(super) fn opening_size(&self, hanger: usize) -> Option<f64> {
        self.hangers[hanger].opening_size
    }

    /// With the steps that measuring takes, whether or not it has been done before. `None` if interrupted.
    pub(super) fn shape(&self, hanger: usize, interrupt: Option<&AtomicBool>) -> Option<&(Shape, u64)> {
        let Hanger { costume, is_backdrop, shape, .. } = &self.hangers[hanger];
        if let Some(known) = shape.get() {
            return Some(known);
        }
        let measured = match costume.file {
            // A project written as text has no pictures, and its stage should be white.
            None if *is_backdrop => (Shape::BLANK, 0),
            None => (Shape::PLACEHOLDER, 0),
            Some(_) => {
                let (assets, costume) = (self.assets.clone(), costume.clone());
                errand::run(interrupt, move || art::measure(&costume, &read(&assets, &costume)))?
            }
        };
        Some(shape.get_or_init(|| measured))
    }

    /// `None` if interrupted.
    pub(super) fn drawing(&self, hanger: usize, detail: Detail, interrupt: Option<&AtomicBool>) -> Option<Drawing> {
        let shelf = || self.drawings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(drawing) = shelf().get(hanger, detail) {
            return Some(drawing.clone());
        }
        let (shape, _) = *self.shape(hanger, interrupt)?;
        let (assets, costume) = (self.assets.clone(), self.hangers[hanger].costume.clone());
        let drawing = errand::run(interrupt, move || art::draw(&shape, &read(&assets, &costume), detail))?;
        shelf().put(hanger, detail, drawing.clone(), LIMITS.shared_bytes);
        Some(drawing)
    }
}

/// Empty if it is missing.
fn read(assets: &Assets, costume: &Costume) -> Vec<u8> {
    costume.file.as_ref().and_then(|name| assets.read(name)).unwrap_or_default()
}

impl std::fmt::Debug for Wardrobe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wardrobe").field("costumes", &self.len()).finish_non_exhaustive()
    }
}

/// Drawings by hanger and detail. It is emptied whenever it is full.
#[derive(Default)]
pub(super) struct Shelf {
    drawings: BTreeMap<(usize, Detail), Drawing>,
    bytes: u64,
}

impl Shelf {
    pub(super) fn get(&self, hanger: usize, detail: Detail) -> Option<&Drawing> {
        self.drawings.get(&(hanger, detail))
    }

    pub(super) fn put(&mut self, hanger: usize, detail: Detail, drawing: Drawing, capacity: u64) {
        let bytes = drawing.raster.bytes();
        if self.bytes + bytes > capacity {
            *self = Self::default();
        }
        if self.drawings.insert((hanger, detail), drawing).is_none() {
            self.bytes += bytes;
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }
}
