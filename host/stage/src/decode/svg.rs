//! SVG costumes.

use std::borrow::Cow;
use std::sync::Arc;

use greenflag_project::{Costume, svg_markup};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::{self, Node};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, ImageRendering, Tree};

use super::bitmap::{Bitmap, Format};
use super::{LIMITS, Medium, Shape, Source};
use crate::font::BuiltInFont;

/// Scratch ignores `width` and `height`: the size is that of the `viewBox`. The outer `None` says that it has none.
#[expect(clippy::option_option, reason = "a `viewBox` can be absent, or unusable")]
pub(super) fn measure_by_view_box(costume: &Costume, file: &[u8]) -> Option<Option<Shape>> {
    svg_markup::view_box(&as_text(file)).map(|view| shape(costume, view, [0.0; 2]))
}

pub(super) fn measure_by_content(costume: &Costume, file: &[u8]) -> Option<Shape> {
    let view = content_box(&as_text(file))?;
    shape(costume, view, [-view[0], -view[1]])
}

fn shape(costume: &Costume, [left, top, width, height]: [f32; 4], shift: [f32; 2]) -> Option<Shape> {
    let size = [width, height].map(f64::from);
    let [x, y] = costume.centre.unwrap_or(size.map(|side| side / 2.0));
    Shape::new(size, [x - f64::from(left), y - f64::from(top)], Medium::Vector, Source::Svg { shift })
}

/// The box around the shapes, grown by half of the widest stroke.
fn content_box(text: &str) -> Option<[f32; 4]> {
    parse(text, |document, tree| {
        let Some(shapes) = tree.root().abs_bounding_box() else {
            return [0.0; 4];
        };
        let strokes = document.descendants().filter(Node::is_element).map(stroke_width);
        let is_flat = shapes.width() == 0.0 || shapes.height() == 0.0;
        let stroke = if is_flat { 0.0 } else { strokes.fold(0.0, f32::max) };
        [shapes.x() - stroke / 2.0, shapes.y() - stroke / 2.0, shapes.width() + stroke, shapes.height() + stroke]
    })
}

/// As Scratch counts it: even for a shape that has no stroke, and for a path after its transforms.
fn stroke_width(element: Node) -> f32 {
    const SHAPES: [&str; 10] =
        ["circle", "ellipse", "image", "line", "path", "polygon", "polyline", "rect", "text", "use"];
    let inherited = |name| element.ancestors().find_map(|node| node.attribute(name));
    let name = element.tag_name().name();
    if !SHAPES.contains(&name) {
        return 0.0;
    }
    let transforms = element.ancestors().filter_map(|node| node.attribute("transform")?.parse().ok());
    let scales =
        transforms.map(|svgtypes::Transform { a, b, c, d, .. }| f64::midpoint(a * a + b * b, c * c + d * d).sqrt());
    let scale = if name == "path" { scales.product::<f64>() as f32 } else { 1.0 };
    let width = inherited("stroke-width").map_or(1.0, |width| width.trim().parse().unwrap_or(0.0)) * scale;
    if inherited("stroke").is_some() { width.max(1.0) } else { width }
}

pub(super) fn draw(file: &[u8], size: [u32; 2], scale: f32, shift: [f32; 2]) -> Option<Pixmap> {
    let tree = parse(&as_text(file), |_, tree| tree)?;
    let transform = Transform::from_scale(scale, scale).pre_translate(shift[0], shift[1]);

    let mut pixmap = Pixmap::new(size[0], size[1])?;
    resvg::render(&tree, transform, &mut pixmap.as_mut());
    Some(pixmap)
}

/// Of a file that is too long, just enough to tell.
fn as_text(file: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(&file[..file.len().min(LIMITS.svg_bytes as usize + 1)])
}

fn parse<T>(text: &str, read: impl FnOnce(&roxmltree::Document, Tree) -> T) -> Option<T> {
    if text.len() as u64 > LIMITS.svg_bytes {
        return None;
    }
    let text = svg_markup::repair(text)?;

    let options = roxmltree::ParsingOptions { allow_dtd: true, nodes_limit: LIMITS.svg_nodes, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&text, options).ok()?;

    let options = usvg::Options {
        font_size: 16.0,
        image_rendering: ImageRendering::Pixelated,
        // Costumes from Scratch 2 set this on their texts, where browsers ignore it.
        style_sheet: Some("text { alignment-baseline: auto }".to_owned()),
        max_depth: LIMITS.svg_depth,
        ..Default::default()
    };
    // The default resolver would read files.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, file, _, _| embedded_bitmap(file)),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = Tree::from_xmltree(&document, &options, &usvg::Resolvers { image_href, font: &BuiltInFont }).ok()?;

    Some(read(&document, tree))
}

fn embedded_bitmap(file: Arc<Vec<u8>>) -> Option<ImageKind> {
    Some(match Bitmap::open(&file)?.format {
        Format::Png => ImageKind::PNG(file),
        Format::Jpeg => ImageKind::JPEG(file),
    })
}
