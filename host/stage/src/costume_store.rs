//! A program's costumes, measured and drawn on demand and shared by its runs.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use greenflag_project::{Assets, Costume, Opcode, Project};

use crate::decode::{CostumeFile, Detail, Drawing, Shape};
use crate::look::Look;
use crate::raster_cache::RasterCache;

pub struct CostumeStore {
    assets: Assets,
    costumes: Vec<StoredCostume>,
    /// For each target, the index of its first costume.
    starts: Vec<usize>,
    drawings: Mutex<RasterCache>,
    senses_colors: bool,
}

struct StoredCostume {
    costume: Costume,
    /// Absent for a backdrop.
    sprite: Option<Arc<str>>,
    /// The size at which it is on the stage when the project opens, if it is.
    opening_size: Option<f64>,
    /// With the steps that measuring takes.
    shape: OnceLock<(Shape, u64)>,
}

impl CostumeStore {
    pub fn new(project: &Project) -> Self {
        let (mut costumes, mut starts) = (Vec::new(), Vec::new());
        for target in project.targets() {
            let sprite = (!starts.is_empty()).then(|| target.name.as_str().into());
            starts.push(costumes.len());
            costumes.extend(target.costumes.iter().enumerate().map(|(index, costume)| StoredCostume {
                costume: costume.clone(),
                sprite: sprite.clone(),
                opening_size: (index == target.costume && target.placement.visible).then_some(target.placement.size),
                shape: OnceLock::new(),
            }));
        }
        let senses_colors = project
            .blocks()
            .any(|block| matches!(block.opcode(), Some(Opcode::TouchingColor | Opcode::ColorTouchingColor)));
        Self { assets: project.assets().clone(), costumes, starts, drawings: Mutex::default(), senses_colors }
    }

    /// Whether the project's guard keeps that costume of that target from being decoded.
    pub fn is_refused(&self, target: usize, costume: usize) -> bool {
        let file = self.costumes[self.starts[target] + costume].costume.file.as_deref();
        self.assets.guard().zip(file).is_some_and(|(guard, file)| guard.refuses(file))
    }

    pub(crate) fn senses_colors(&self) -> bool {
        self.senses_colors
    }

    pub(crate) fn len(&self) -> usize {
        self.costumes.len()
    }

    /// The number by which the other methods know a costume.
    #[inline]
    pub(crate) fn costume_id(&self, look: &Look) -> usize {
        self.starts[look.target] + look.costume
    }

    pub(crate) fn names_a_file(&self, id: usize) -> bool {
        self.costumes[id].costume.file.is_some()
    }

    pub(crate) fn opening_size(&self, id: usize) -> Option<f64> {
        self.costumes[id].opening_size
    }

    /// With the steps that measuring takes, whether or not it has been done before.
    pub(crate) fn shape(&self, id: usize) -> &(Shape, u64) {
        let StoredCostume { costume, sprite, shape, .. } = &self.costumes[id];
        shape.get_or_init(|| match costume.file {
            // A project written as text has no pictures, and its stage should be white.
            None if sprite.is_none() => (Shape::BLANK, 0),
            None => (Shape::DEFAULT_SPRITE, 0),
            Some(_) => self.file(id).measure(),
        })
    }

    pub(crate) fn drawing(&self, id: usize, detail: Detail) -> Drawing {
        let (shape, _) = self.shape(id);
        // The lock is held while drawing, so that runs side by side don't each draw the same costume.
        let mut drawings = self.drawings.lock().unwrap_or_else(PoisonError::into_inner);
        drawings.get(id, detail).cloned().unwrap_or_else(|| {
            let drawing = self.file(id).draw(shape, detail);
            drawings.put(id, detail, drawing.clone());
            drawing
        })
    }

    fn file(&self, id: usize) -> CostumeFile<'_> {
        let StoredCostume { costume, sprite, .. } = &self.costumes[id];
        CostumeFile { costume, sprite: sprite.as_deref(), assets: &self.assets }
    }
}

impl std::fmt::Debug for CostumeStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CostumeStore").field("costumes", &self.len()).finish_non_exhaustive()
    }
}
