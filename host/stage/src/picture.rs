//! A picture of the whole stage.

use crate::SayingKind;
use crate::area::Bounds;
use crate::look::Look;
use crate::pixel::WHITE;
use crate::raster::Raster;
use crate::{Stage, bubble};

/// A bubble points at the part of its sprite that is this close to the top.
const HEAD_HEIGHT: f64 = 8.0;

impl Stage<'_> {
    /// A PNG file of the targets, given from back to front with their bubbles, the backdrop first.
    pub fn picture(&mut self, targets: &[(Look, Option<(SayingKind, &str)>)]) -> Vec<u8> {
        let mut picture = Raster::filled(WHITE);
        for (layer, (look, _)) in targets.iter().enumerate() {
            let shows = look.visible && !self.costumes.is_overworked();
            let figure = if shows { self.costumes.figure_to_paint(look) } else { None };
            let pen = if layer == 0 { self.canvas.figure(&mut self.costumes) } else { None };
            for figure in figure.into_iter().chain(pen) {
                self.costumes.steps += figure.paint(&mut picture);
            }
        }

        let mut pixmap = picture.into_pixmap();
        for (look, saying) in targets.iter().filter(|(look, _)| look.visible) {
            if let Some((kind, text)) = saying.filter(|(_, text)| !text.is_empty()) {
                bubble::paint(kind, text, self.head(look), &mut pixmap);
            }
        }
        pixmap.encode_png().expect("encoding into memory succeeds")
    }

    fn head(&mut self, look: &Look) -> Bounds {
        if self.costumes.is_overworked() {
            return self.pose(look).frame();
        }
        let (whole, pose) = (self.bounds(look), self.pose(look));
        let corners = self.costumes.outline(look).iter().map(|&corner| pose.place(corner));
        Bounds::around(corners.filter(|[_, y]| *y > whole.top - HEAD_HEIGHT)).unwrap_or(whole)
    }
}
