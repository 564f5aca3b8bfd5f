//! An estimate of the work of drawing an SVG, made beforehand because drawing can't be interrupted.

use resvg::tiny_skia::{Point, Rect, Transform};
use resvg::usvg::filtra_types::{self as filter, Primitive};
use resvg::usvg::{Fill, Group, Node, Paint, Path, Stroke, Tree};

use super::{LIMITS, bitmap};

/// In steps, or `None` if it would take more time or memory than the limits allow.
pub(super) fn estimate(tree: &Tree, transform: Transform, [width, height]: [u32; 2]) -> Option<u64> {
    let canvas = [width, height].map(f64::from);
    let mut workload = Workload { steps: 0.0 };
    workload.group(tree.root(), Layer { transform, size: canvas, canvas, held: 0.0, depth: 0 })?;
    Some(workload.steps as u64)
}

struct Workload {
    steps: f64,
}

/// What is being drawn on.
#[derive(Clone, Copy)]
struct Layer {
    transform: Transform,
    size: [f64; 2],
    /// The size of the whole picture.
    canvas: [f64; 2],
    /// The pixels of this layer and of those that it is inside.
    held: f64,
    depth: u32,
}

impl Layer {
    fn pixels(&self) -> f64 {
        self.size[0] * self.size[1]
    }

    fn scale(&self) -> f64 {
        let (x, y) = self.transform.get_scale();
        x.max(y).into()
    }

    /// The width and height that a rectangle takes up, at most `limit`.
    fn extent(&self, rect: Option<Rect>, limit: [f64; 2]) -> [f64; 2] {
        let placed = rect.and_then(|rect| rect.transform(self.transform));
        placed.map_or(limit, |rect| {
            [0, 1].map(|axis| f64::from([rect.width(), rect.height()][axis] + 4.0).min(limit[axis]))
        })
    }

    /// With `copies` further buffers of this size.
    fn nested(self, size: [f64; 2], copies: f64) -> Option<Self> {
        let held = self.held + size[0] * size[1] * copies;
        (held <= LIMITS.layer_pixels).then_some(Self { size, held, ..self })
    }
}

impl Workload {
    fn add(&mut self, steps: f64) -> Option<()> {
        self.steps += steps;
        (self.steps <= LIMITS.costume_steps as f64).then_some(())
    }

    fn group(&mut self, group: &Group, mut layer: Layer) -> Option<()> {
        self.add(50.0)?;
        layer.transform = layer.transform.pre_concat(group.transform());
        layer.depth = Some(layer.depth + 1).filter(|&depth| depth <= 2 * LIMITS.svg_depth)?;
        if group.should_isolate() {
            let primitives: Vec<_> = group.filters().iter().flat_map(|filter| filter.nodes()).collect();
            // resvg lets a filter reach two canvases past each edge, and may keep the result of every primitive.
            let limit = if primitives.is_empty() { layer.size } else { layer.canvas.map(|side| 5.0 * side) };
            let size = layer.extent(group.layer_bounding_box().map(|rect| rect.to_rect()), limit);
            layer = layer.nested(size, 1.0 + primitives.len() as f64)?;
            self.add(3.0 * layer.pixels())?;
            for primitive in primitives {
                self.add(layer.pixels() * filter_steps(primitive, layer.scale()))?;
                if let Primitive::Image(image) = &primitive.primitive {
                    self.group(image, layer)?;
                }
            }
            let clips = std::iter::successors(group.clip_path(), |clip| clip.clip_path());
            let masks = std::iter::successors(group.mask(), |mask| mask.mask());
            let clips = clips.map(|clip| (clip.root(), clip.transform()));
            for (stencil, transform) in clips.chain(masks.map(|mask| (mask.root(), Transform::identity()))) {
                self.add(2.0 * layer.pixels())?;
                self.group(
                    stencil,
                    Layer { transform: layer.transform.pre_concat(transform), ..layer.nested(size, 1.0)? },
                )?;
            }
        }
        group.children().iter().try_for_each(|child| match child {
            Node::Group(group) => self.group(group, layer),
            Node::Text(text) => self.group(text.flattened(), layer),
            Node::Path(path) => self.path(path, layer),
            Node::Image(image) => {
                let [width, height] = layer.extent(Some(image.bounding_box()), layer.size);
                let decoded = f64::from(image.size().width()) * f64::from(image.size().height());
                self.add(bitmap::PIXEL_STEPS as f64 * decoded + 3.0 * width * height)
            }
        })
    }

    fn path(&mut self, path: &Path, layer: Layer) -> Option<()> {
        let [width, height] = layer.extent(path.stroke_bounding_box(), layer.size);
        let points = path.data().points();
        let sides =
            || points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b): (&Point, _)| f64::from(a.distance(*b)));
        let scale = layer.scale();
        // Each edge is stepped along row by row, and kept in order among the others that cross the row.
        let rows: f64 = sides().map(|side| (side * scale).min(height)).sum();
        let mut edge_steps = 100.0 * points.len() as f64 + rows * (8.0 + rows / height / height);
        if let Some(stroke) = path.stroke() {
            let thickness = (f64::from(stroke.width().get()) * scale).min(height);
            let dashes = stroke.dasharray().map_or(0.0, |dashes| {
                dashes.len() as f64 * sides().sum::<f64>() / f64::from(dashes.iter().sum::<f32>())
            });
            edge_steps =
                3.0 * edge_steps + (dashes + points.len() as f64) * (100.0 + 16.0 * thickness) + dashes * dashes / 20.0;
        }
        self.add(edge_steps)?;

        let paints = path.fill().map(Fill::paint).into_iter().chain(path.stroke().map(Stroke::paint));
        for paint in paints {
            let pixel_steps = match paint {
                Paint::Color(_) => 0.25,
                Paint::LinearGradient(gradient) => 2.0 + gradient.stops().len() as f64 / 4.0,
                Paint::RadialGradient(gradient) => 3.0 + gradient.stops().len() as f64 / 4.0,
                Paint::Pattern(pattern) => {
                    let tile = Layer { transform: layer.transform.pre_concat(pattern.transform()), ..layer };
                    let size = [pattern.rect().width(), pattern.rect().height()]
                        .map(|side| f64::from(side) * tile.scale() + 1.0);
                    self.add(size[0] * size[1])?;
                    self.group(pattern.root(), tile.nested(size, 1.0)?)?;
                    10.0
                }
            };
            self.add(width * height * pixel_steps)?;
        }
        Some(())
    }
}

/// For one pixel.
fn filter_steps(node: &filter::Node<Group>, scale: f64) -> f64 {
    let own = match &node.primitive {
        Primitive::Morphology(shape) => f64::from(shape.radius_x.abs() + shape.radius_y.abs()) * scale,
        Primitive::ConvolveMatrix(matrix) => matrix.kernel.len() as f64,
        Primitive::Turbulence(noise) => 10.0 * f64::from(noise.num_octaves.max(1)),
        _ => 10.0,
    };
    own + 3.0 * node.inputs.len() as f64
}
