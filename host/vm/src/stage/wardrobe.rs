//! A program's costumes, measured and drawn on demand and shared by its runs.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use greenflag_project::{Assets, Costume, Opcode, Project};

use super::art::{self, Detail, Drawing, Meter, Shape};
use super::errand;
use super::limits::LIMITS;
use super::look::Look;
use super::shelf::SharedShelf;

pub(crate) struct Wardrobe {
    assets: Assets,
    hangers: Vec<Hanger>,
    /// For each target, the index of its first hanger.
    starts: Vec<usize>,
    drawings: SharedShelf,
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

/// The terms on which a costume that is not at hand is decoded.
#[derive(Clone, Copy)]
pub(super) struct Terms<'a> {
    /// In bytes. It changes no result, only whether there is one.
    pub room: u64,
    pub interrupt: Option<&'a AtomicBool>,
}

pub(super) enum Unfinished {
    Cramped,
    Interrupted,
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
        Self { assets: project.assets().clone(), hangers, starts, drawings: SharedShelf::default(), senses_colors }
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

    pub(super) fn names_a_file(&self, hanger: usize) -> bool {
        self.hangers[hanger].costume.file.is_some()
    }

    pub(super) fn opening_size(&self, hanger: usize) -> Option<f64> {
        self.hangers[hanger].opening_size
    }

    /// With the steps that measuring takes, whether or not it has been done before.
    pub(super) fn shape(&self, hanger: usize, terms: Terms) -> Result<&(Shape, u64), Unfinished> {
        let Hanger { costume, is_backdrop, shape, .. } = &self.hangers[hanger];
        if let Some(known) = shape.get() {
            return Ok(known);
        }
        let measured = match costume.file {
            // A project written as text has no pictures, and its stage should be white.
            None if *is_backdrop => (Shape::BLANK, 0),
            None => (Shape::PLACEHOLDER, 0),
            Some(_) => self.decode(hanger, terms, |costume, assets, meter| {
                (art::measure(costume, assets, meter), meter.steps())
            })?,
        };
        Ok(shape.get_or_init(|| measured))
    }

    pub(super) fn drawing(&self, hanger: usize, detail: Detail, terms: Terms) -> Result<Drawing, Unfinished> {
        if let Some(drawing) = self.drawings.get(hanger, detail) {
            return Ok(drawing);
        }
        let (shape, _) = *self.shape(hanger, terms)?;
        let drawing = self
            .decode(hanger, terms, move |costume, assets, meter| art::draw(costume, assets, &shape, detail, meter))?;
        self.drawings.put(hanger, detail, drawing.clone());
        Ok(drawing)
    }

    fn decode<T: Send + 'static>(
        &self,
        hanger: usize,
        Terms { room, interrupt }: Terms,
        decode: impl FnOnce(&Costume, &Assets, &mut Meter) -> T + Clone + Send + 'static,
    ) -> Result<T, Unfinished> {
        let (costume, assets) = (self.hangers[hanger].costume.clone(), self.assets.clone());
        let job = move || {
            let mut meter = Meter::new(room);
            let decoded = decode(&costume, &assets, &mut meter);
            if meter.is_cramped() { Err(Unfinished::Cramped) } else { Ok(decoded) }
        };
        errand::run(interrupt, room > LIMITS.side_by_side_bytes, job).unwrap_or(Err(Unfinished::Interrupted))
    }
}

impl std::fmt::Debug for Wardrobe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Wardrobe").field("costumes", &self.len()).finish_non_exhaustive()
    }
}
