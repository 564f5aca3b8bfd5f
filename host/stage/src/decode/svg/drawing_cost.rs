//! The cost of drawing an SVG. This goes through the tree as resvg does, and notes each picture that resvg will make.

use resvg::tiny_skia::{PathBuilder, PathStroker, Rect, Transform};
use resvg::usvg::filter::Filter;
use resvg::usvg::filtra_types::{self, Primitive};
use resvg::usvg::{
    BaseGradient, ClipPath, ColorInterpolation, Group, Image, ImageKind, Mask, Node, Paint, Path, Pattern, Tree,
};

use super::{Bitmap, Meter, edges};

/// In pixels. Layers lie within the room for filters, so this bounds how far places here are from resvg's.
const MOST_FILTER_ROOM: f64 = 1e6;

/// Enters that cost, but for the picture itself.
pub(super) fn plan(tree: &Tree, transform: Transform, size: [u32; 2], meter: &mut Meter) -> Option<()> {
    let size = size.map(f64::from);
    // A filter may reach two pictures past each edge.
    let layer = Layer { transform, size, filter_room: size.map(|side| 5.0 * side), held: 0.0, is_boxed: false };
    DrawingCost { meter }.children(tree.root(), layer)
}

struct DrawingCost<'m> {
    meter: &'m mut Meter,
}

/// What is being drawn on. Sizes are upper bounds, since where a layer starts is not followed.
#[derive(Clone, Copy)]
struct Layer {
    transform: Transform,
    size: [f64; 2],
    /// The largest layer that a group with filters can get.
    filter_room: [f64; 2],
    /// The bytes of this layer and of those that it is inside.
    held: f64,
    /// Whether the cost of the boxes around the strokes on it has been entered.
    is_boxed: bool,
}

impl Layer {
    fn pixels(&self) -> f64 {
        self.size[0] * self.size[1]
    }

    fn transformed(self, transform: Transform) -> Self {
        Self { transform: self.transform.pre_concat(transform), ..self }
    }

    /// The width and height that a rectangle takes up, at most `limit`.
    fn extent(&self, rect: Rect, limit: [f64; 2]) -> [f64; 2] {
        rect.transform(self.transform).map_or(limit, |rect| {
            [0, 1].map(|axis| f64::from([rect.width(), rect.height()][axis] + 5.0).min(limit[axis]))
        })
    }

    /// Filters work on a layer that is only scaled, which is turned and skewed afterwards. `None` if it is flat.
    fn upright(self) -> Option<Self> {
        let Transform { sx, ky, kx, sy, .. } = self.transform;
        let (x, y) = (libm::hypotf(sx, ky), libm::hypotf(kx, sy));
        let back = Transform::from_row(sx / x, ky / x, kx / y, sy / y, 0.0, 0.0).invert()?;
        let side = |[across, down]: [f32; 2]| {
            f64::from(across.abs()) * self.filter_room[0] + f64::from(down.abs()) * self.filter_room[1] + 2.0
        };
        let filter_room = [[back.sx, back.kx], [back.ky, back.sy]].map(side);
        Some(Self { transform: back.pre_concat(self.transform), filter_room, ..self })
    }
}

impl DrawingCost<'_> {
    /// A further picture, with room for a mask of its size, which is cleared and later blended.
    fn layer(&mut self, below: Layer, size: [f64; 2]) -> Option<Layer> {
        let layer = Layer { size, held: below.held + 5.0 * size[0] * size[1], ..below };
        self.meter.plan(3.0 * layer.pixels())?;
        self.meter.borrow(layer.held).map(|()| layer)
    }

    fn children(&mut self, group: &Group, layer: Layer) -> Option<()> {
        group.children().iter().try_for_each(|child| {
            self.meter.spend(50.0)?;
            match child {
                Node::Group(group) => self.group(group, layer),
                Node::Text(text) => self.group(text.flattened(), layer),
                Node::Path(path) => self.path(path, layer),
                Node::Image(image) => self.image(image, layer),
            }
        })
    }

    /// For the content of a mask, a pattern or a filter.
    fn content(&mut self, root: &Group, layer: Layer) -> Option<()> {
        self.children(root, Layer { is_boxed: false, ..layer })
    }

    fn group(&mut self, group: &Group, below: Layer) -> Option<()> {
        let below = below.transformed(group.transform());
        if !group.should_isolate() {
            return self.children(group, below);
        }
        if !below.is_boxed {
            self.stroke_boxes(group, below.held)?;
        }
        let has_filters = !group.filters().is_empty();
        let below = if has_filters { below.upright() } else { Some(below) };
        let Some((below, bounds)) = below.zip(group.layer_bounding_box()) else {
            return Some(());
        };
        if below.filter_room.iter().any(|&side| side > MOST_FILTER_ROOM) {
            return None;
        }
        let size = below.extent(bounds.to_rect(), if has_filters { below.filter_room } else { below.size });
        let layer = self.layer(Layer { is_boxed: true, ..below }, size)?;

        self.children(group, layer)?;
        group.filters().iter().try_for_each(|filter| self.filter(filter, layer))?;
        group.clip_path().map_or(Some(()), |clip| self.clip(clip, layer))?;
        group.mask().map_or(Some(()), |mask| self.mask(mask, layer))
    }

    /// To find the size of a group's layer, usvg strokes all paths in it at a scale of 1.
    fn stroke_boxes(&mut self, group: &Group, held: f64) -> Option<()> {
        group.children().iter().try_for_each(|child| match child {
            Node::Group(group) => self.stroke_boxes(group, held),
            Node::Path(path) => path.stroke().map_or(Some(()), |stroke| {
                edges::plan_outline(path.data(), &stroke.to_tiny_skia(), 1.0, held, self.meter).map(drop)
            }),
            Node::Text(_) | Node::Image(_) => Some(()),
        })
    }

    fn clip(&mut self, clip: &ClipPath, layer: Layer) -> Option<()> {
        let stencil = self.layer(layer, layer.size)?;
        self.clip_content(clip.root(), stencil.transformed(clip.transform()))?;
        clip.clip_path().map_or(Some(()), |further| self.clip(further, stencil))
    }

    /// In a clip, only a group with a clip of its own gets a layer, and always one of full size.
    fn clip_content(&mut self, group: &Group, stencil: Layer) -> Option<()> {
        group.children().iter().try_for_each(|child| match child {
            Node::Group(group) => {
                let stencil = stencil.transformed(group.transform());
                let Some(clip) = group.clip_path() else { return self.clip_content(group, stencil) };
                let own = self.layer(stencil, stencil.size)?;
                self.clip_content(group, own)?;
                self.clip(clip, own)
            }
            Node::Text(text) => self.clip_content(text.flattened(), stencil),
            Node::Path(path) => self.path(path, stencil),
            Node::Image(_) => Some(()),
        })
    }

    fn mask(&mut self, mask: &Mask, layer: Layer) -> Option<()> {
        let stencil = self.layer(layer, layer.size)?;
        self.rectangle(mask.rect().to_rect(), stencil)?;
        self.content(mask.root(), stencil)?;
        mask.mask().map_or(Some(()), |further| self.mask(further, stencil))
    }

    fn filter(&mut self, filter: &Filter, layer: Layer) -> Option<()> {
        // Rows are padded, and some primitives need two more pictures to work in.
        let [width, height] = [layer.size[0] + 72.0, layer.size[1] + 16.0];
        let inputs = filter.nodes().iter().map(|node| 4 + node.inputs.len()).sum::<usize>() as f64;
        self.meter.spend(inputs * (50.0 + inputs / 16.0))?;
        let buffers = filtra::Plan::new(filter, filtra::Transform::new(1.0, 1.0, 0.0, 0.0), 1, 1).buffer_count();
        let held = layer.held + 4.0 * width * height * (buffers + 2) as f64;
        self.meter.borrow(held)?;

        for (node, region) in filter.nodes().iter().zip(filter.subregions()) {
            self.meter.plan(2000.0 + width * height * filter_steps(node))?;
            match &node.primitive {
                Primitive::ConvolveMatrix(matrix) => {
                    let [columns, rows] = [matrix.order_x, matrix.order_y].map(f64::from);
                    self.meter.borrow(held + 16.0 * (rows + 1.0) * (width + columns))?;
                }
                Primitive::Image(image) => {
                    let (x, y) = layer.transform.get_scale();
                    let Transform { tx, ty, .. } = layer.transform;
                    let transform = Transform::from_row(x, 0.0, 0.0, y, region.x * x + tx, region.y * y + ty);
                    self.content(image, Layer { transform, filter_room: layer.size, held, ..layer })?;
                }
                _ => {}
            }
        }
        Some(())
    }

    fn image(&mut self, image: &Image, layer: Layer) -> Option<()> {
        let (ImageKind::PNG(file) | ImageKind::JPEG(file)) = image.kind() else { return None };
        Bitmap::open(file)?.plan(layer.held, self.meter)?;
        self.rectangle(image.bounding_box(), layer)
    }

    fn rectangle(&mut self, rect: Rect, layer: Layer) -> Option<()> {
        let [width, height] = layer.extent(rect, layer.size);
        self.meter.plan(4.0 * width * height)?;
        edges::plan_fill(&PathBuilder::from_rect(rect), layer.transform, layer.size, layer.held, self.meter)
    }

    fn path(&mut self, path: &Path, layer: Layer) -> Option<()> {
        let (data, bounds) = (path.data(), path.data().bounds());
        if let Some(fill) = path.fill() {
            let held = self.paint(fill.paint(), layer.extent(bounds, layer.size), layer)?;
            edges::plan_fill(data, layer.transform, layer.size, held, self.meter)?;
        }
        if let Some(stroke) = path.stroke() {
            // With room for corners that stick out as far as they usually may.
            let margin = 4.0 * stroke.width().get() * PathStroker::compute_resolution_scale(&layer.transform);
            let inner = layer.extent(bounds, layer.size);
            let extent = [0, 1].map(|axis| (inner[axis] + f64::from(margin)).min(layer.size[axis]));
            let held = self.paint(stroke.paint(), extent, layer)?;
            edges::plan_stroke(data, stroke, layer.transform, layer.size, held, self.meter)?;
        }
        Some(())
    }

    /// Enters the cost of painting an area, and returns the bytes in use meanwhile.
    fn paint(&mut self, paint: &Paint, [width, height]: [f64; 2], layer: Layer) -> Option<f64> {
        let (pixel_steps, stops, held) = match paint {
            Paint::Color(_) => (0.25, 0.0, layer.held),
            Paint::LinearGradient(gradient) => (2.0, stops(gradient), layer.held),
            Paint::RadialGradient(gradient) => (3.0, stops(gradient), layer.held),
            Paint::Pattern(pattern) => (10.0, 0.0, self.tile(pattern, layer)?),
        };
        self.meter.plan(width * height * (pixel_steps + stops / 4.0) + 20.0 * stops)?;
        Some(held + 200.0 * stops)
    }

    /// Enters the cost of drawing a pattern once, and returns the bytes in use afterwards.
    fn tile(&mut self, pattern: &Pattern, layer: Layer) -> Option<f64> {
        let (x, y) = layer.transform.pre_concat(pattern.transform()).get_scale();
        let (rect_width, rect_height) = (pattern.rect().width(), pattern.rect().height());
        let (width, height) = ((rect_width * x).round(), (rect_height * y).round());
        let transform = Transform::from_scale(width / rect_width, height / rect_height);
        let tile = self.layer(Layer { transform, ..layer }, [width, height].map(f64::from))?;
        self.content(pattern.root(), tile).map(|()| tile.held)
    }
}

/// resvg mixes linear colours by adding stops in between.
fn stops(gradient: &BaseGradient) -> f64 {
    let is_linear = gradient.color_interpolation() == ColorInterpolation::LinearRGB;
    gradient.stops().len() as f64 * if is_linear { 32.0 } else { 1.0 }
}

/// For one pixel.
fn filter_steps(node: &filtra_types::Node<Group>) -> f64 {
    let own = match &node.primitive {
        Primitive::ConvolveMatrix(matrix) => 5.0 + matrix.kernel.len() as f64 / 2.0,
        Primitive::Turbulence(noise) => 5.0 * f64::from(noise.num_octaves.max(1)),
        _ => 5.0,
    };
    own + 2.0 * node.inputs.len() as f64
}
