//! PNG and JPEG costumes.

use greenflag_project::Costume;

use resvg::tiny_skia::{IntSize, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{LIMITS, Medium, Shape, Source};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Png,
    Jpeg,
}

impl Format {
    /// Told from the first bytes, as browsers do, since names are often wrong.
    pub(super) fn of(file: &[u8]) -> Option<Self> {
        match file {
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [0xFF, 0xD8, ..] => Some(Self::Jpeg),
            _ => None,
        }
    }
}

/// A file whose header states a size within the limits.
pub(super) struct Bitmap<'a> {
    file: &'a [u8],
    pub format: Format,
    size: [u32; 2],
}

impl<'a> Bitmap<'a> {
    pub(super) fn open(file: &'a [u8]) -> Option<Self> {
        let format = Format::of(file)?;
        let size = match format {
            Format::Png => {
                let header = file.get(16..24)?.as_chunks().0;
                [header[0], header[1]].map(u32::from_be_bytes)
            }
            Format::Jpeg => {
                let mut decoder = JpegDecoder::new(ZCursor::new(file));
                decoder.decode_headers().ok()?;
                decoder.info().map(|info| [info.width, info.height].map(u32::from))?
            }
        };
        let bitmap = Self { file, format, size };
        let has_usable_sides = size.iter().all(|side| (1..=LIMITS.bitmap_side).contains(side));
        (has_usable_sides && bitmap.pixels() <= LIMITS.bitmap_pixels as f64).then_some(bitmap)
    }

    fn pixels(&self) -> f64 {
        f64::from(self.size[0]) * f64::from(self.size[1])
    }

    fn decode(&self) -> Option<Pixmap> {
        match self.format {
            Format::Png => Pixmap::decode_png(self.file).ok(),
            Format::Jpeg => {
                let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
                let pixels = JpegDecoder::new_with_options(ZCursor::new(self.file), options).decode().ok()?;
                Pixmap::from_vec(pixels, IntSize::from_wh(self.size[0], self.size[1])?)
            }
        }
    }
}

pub(super) fn measure(costume: &Costume, file: &[u8]) -> Option<Shape> {
    let bitmap = Bitmap::open(file)?;
    let pixels = bitmap.size.map(f64::from);
    let centre = costume.centre.unwrap_or(pixels.map(|side| side / 2.0));
    let [size, centre] = [pixels, centre].map(|pair| pair.map(|length| length / costume.resolution));
    // Scratch keeps every bitmap at two pixels to the unit, which shows in where its probes land.
    let doubled = costume.resolution == 1.0 && 4.0 * bitmap.pixels() <= LIMITS.bitmap_pixels as f64;
    Shape::new(size, centre, Medium::Bitmap, Source::Bitmap { doubled })
}

pub(super) fn draw(file: &[u8], doubled: bool) -> Option<Pixmap> {
    let pixmap = Bitmap::open(file)?.decode()?;
    if doubled { double(&pixmap) } else { Some(pixmap) }
}

fn double(small: &Pixmap) -> Option<Pixmap> {
    let mut large = Pixmap::new(2 * small.width(), 2 * small.height())?;
    let width = small.width() as usize;
    for (row, pixels) in large.pixels_mut().chunks_mut(2 * width).enumerate() {
        for (pair, &pixel) in pixels.chunks_mut(2).zip(&small.pixels()[row / 2 * width..]) {
            pair.fill(pixel);
        }
    }
    Some(large)
}
