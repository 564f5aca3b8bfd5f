//! The one typeface: Noto Sans, © Google, under the SIL Open Font License 1.1. Scratch's "Sans Serif" is its medium weight.

use resvg::tiny_skia::{Path, PathBuilder};
use resvg::usvg::{self, FontData, FontKey};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{FontRef, GlyphId, MetadataProvider};

static NOTO_SANS: &[u8] = notosans::REGULAR_TTF;

/// Sets all text of an SVG in that typeface, so that no machine's own fonts play a part.
pub(crate) struct BuiltInFont;

impl usvg::FontResolver for BuiltInFont {
    fn select_font(&self, _: &usvg::Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &usvg::Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(NOTO_SANS, 0))
    }
}

/// The typeface at one size, for single lines of plain text.
pub(crate) struct Font {
    face: FontRef<'static>,
    size: Size,
}

impl Font {
    pub(crate) fn new(size: f32) -> Self {
        Self { face: FontRef::new(NOTO_SANS).expect("the built-in font is valid"), size: Size::new(size) }
    }

    pub(crate) fn width(&self, text: &str) -> f32 {
        self.glyphs(text).map(|(_, advance)| advance).sum()
    }

    /// The letters' shapes, with the baseline starting at the origin.
    pub(crate) fn path(&self, text: &str) -> Option<Path> {
        let outlines = self.face.outline_glyphs();
        let mut tracer = Tracer { path: PathBuilder::new(), left: 0.0 };
        for (glyph, advance) in self.glyphs(text) {
            outlines.get(glyph)?.draw(DrawSettings::unhinted(self.size, LocationRef::default()), &mut tracer).ok()?;
            tracer.left += advance;
        }
        tracer.path.finish()
    }

    fn glyphs(&self, text: &str) -> impl Iterator<Item = (GlyphId, f32)> {
        let (charmap, metrics) = (self.face.charmap(), self.face.glyph_metrics(self.size, LocationRef::default()));
        text.chars().map(move |letter| {
            let glyph = charmap.map(if letter.is_whitespace() { ' ' } else { letter }).unwrap_or(GlyphId::NOTDEF);
            (glyph, metrics.advance_width(glyph).unwrap_or(0.0))
        })
    }
}

/// Turns outlines, where y points up, into a path, where it points down.
struct Tracer {
    path: PathBuilder,
    left: f32,
}

impl OutlinePen for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, -y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, -y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, -y1, self.left + x, -y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, -y1, self.left + x2, -y2, self.left + x, -y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
