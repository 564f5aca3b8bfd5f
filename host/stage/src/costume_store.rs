//! A program's costumes, measured and drawn on demand and shared by its runs.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use greenflag_project::{Assets, Costume, Opcode, Project};

use crate::background_job;
use crate::decode::{self, Detail, Drawing, Meter, Shape};
use crate::limits::LIMITS;
use crate::look::Look;
use crate::raster_cache::SharedRasterCache;

pub struct CostumeStore {
    assets: Assets,
    costumes: Vec<StoredCostume>,
    /// For each target, the index of its first costume.
    starts: Vec<usize>,
    drawings: SharedRasterCache,
    senses_colors: bool,
}

struct StoredCostume {
    costume: Costume,
    is_backdrop: bool,
    /// The size at which it is on the stage when the project opens, if it is.
    opening_size: Option<f64>,
    /// With the steps that measuring takes.
    shape: OnceLock<(Shape, u64)>,
}

/// The terms on which a costume that is not at hand is decoded.
#[derive(Clone, Copy)]
pub(crate) struct DecodeLimits<'a> {
    /// In bytes. It changes no result, only whether there is one.
    pub room: u64,
    pub interrupt: Option<&'a AtomicBool>,
}

pub(crate) enum Unfinished {
    NeedsMoreMemory,
    Interrupted,
}

impl CostumeStore {
    pub fn new(project: &Project) -> Self {
        let (mut costumes, mut starts) = (Vec::new(), Vec::new());
        for target in project.targets() {
            let is_backdrop = starts.is_empty();
            starts.push(costumes.len());
            costumes.extend(target.costumes.iter().enumerate().map(|(index, costume)| StoredCostume {
                costume: costume.clone(),
                is_backdrop,
                opening_size: (index == target.costume && target.placement.visible).then_some(target.placement.size),
                shape: OnceLock::new(),
            }));
        }
        let senses_colors = project
            .blocks()
            .any(|block| matches!(block.opcode(), Some(Opcode::TouchingColor | Opcode::ColorTouchingColor)));
        Self {
            assets: project.assets().clone(),
            costumes,
            starts,
            drawings: SharedRasterCache::default(),
            senses_colors,
        }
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
    pub(crate) fn shape(&self, id: usize, terms: DecodeLimits) -> Result<&(Shape, u64), Unfinished> {
        let StoredCostume { costume, is_backdrop, shape, .. } = &self.costumes[id];
        if let Some(known) = shape.get() {
            return Ok(known);
        }
        let measured = match costume.file {
            // A project written as text has no pictures, and its stage should be white.
            None if *is_backdrop => (Shape::BLANK, 0),
            None => (Shape::PLACEHOLDER, 0),
            Some(_) => self
                .decode(id, terms, |costume, assets, meter| (decode::measure(costume, assets, meter), meter.steps()))?,
        };
        Ok(shape.get_or_init(|| measured))
    }

    pub(crate) fn drawing(&self, id: usize, detail: Detail, terms: DecodeLimits) -> Result<Drawing, Unfinished> {
        if let Some(drawing) = self.drawings.get(id, detail) {
            return Ok(drawing);
        }
        let (shape, _) = *self.shape(id, terms)?;
        let drawing =
            self.decode(id, terms, move |costume, assets, meter| decode::draw(costume, assets, &shape, detail, meter))?;
        self.drawings.put(id, detail, drawing.clone());
        Ok(drawing)
    }

    fn decode<T: Send + 'static>(
        &self,
        id: usize,
        DecodeLimits { room, interrupt }: DecodeLimits,
        decode: impl FnOnce(&Costume, &Assets, &mut Meter) -> T + Clone + Send + 'static,
    ) -> Result<T, Unfinished> {
        let (costume, assets) = (self.costumes[id].costume.clone(), self.assets.clone());
        let job = move || {
            let mut meter = Meter::new(room);
            let decoded = decode(&costume, &assets, &mut meter);
            if meter.needs_more_memory() { Err(Unfinished::NeedsMoreMemory) } else { Ok(decoded) }
        };
        background_job::run(interrupt, room > LIMITS.side_by_side_bytes, job).unwrap_or(Err(Unfinished::Interrupted))
    }
}

impl std::fmt::Debug for CostumeStore {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("CostumeStore").field("costumes", &self.len()).finish_non_exhaustive()
    }
}
