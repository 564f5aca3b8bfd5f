//! PNG and JPEG costumes.

use greenflag_project::Costume;
use resvg::tiny_skia::{IntSize, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{LIMITS, Medium, Shape, Source};

/// The steps that it takes to decode one pixel.
pub(super) const PIXEL_STEPS: u64 = 3;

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

    /// Its width and height as the decoder will see them, unless it has too many pixels.
    pub(super) fn size(&self, file: &[u8]) -> Option<[u32; 2]> {
        let size = match self {
            Self::Png => {
                let header = file.get(16..24)?.as_chunks().0;
                [header[0], header[1]].map(u32::from_be_bytes)
            }
            Self::Jpeg => {
                let mut decoder = JpegDecoder::new(ZCursor::new(file));
                decoder.decode_headers().ok()?;
                decoder.info().map(|info| [info.width, info.height].map(u32::from))?
            }
        };
        (1..=LIMITS.bitmap_pixels).contains(&(u64::from(size[0]) * u64::from(size[1]))).then_some(size)
    }
}

pub(super) fn measure(costume: &Costume, file: &[u8]) -> Option<Shape> {
    let pixels = Format::of(file)?.size(file)?.map(f64::from);
    let centre = costume.centre.unwrap_or(pixels.map(|side| side / 2.0));
    let [size, centre] = [pixels, centre].map(|pair| pair.map(|length| length / costume.resolution));
    // Scratch keeps every bitmap at two pixels to the unit, which shows in where its probes land.
    let doubled = costume.resolution == 1.0 && 4.0 * pixels[0] * pixels[1] <= LIMITS.bitmap_pixels as f64;
    Shape::new(size, centre, Medium::Bitmap, Source::Bitmap { doubled })
}

pub(super) fn draw(file: &[u8], doubled: bool, steps: &mut u64) -> Option<Pixmap> {
    let format = Format::of(file)?;
    let [width, height] = format.size(file)?;
    *steps += file.len() as u64 + PIXEL_STEPS * u64::from(width * height);
    let pixmap = match format {
        Format::Png => Pixmap::decode_png(file).ok()?,
        Format::Jpeg => {
            let options = DecoderOptions::default().jpeg_set_out_colorspace(ColorSpace::RGBA);
            let pixels = JpegDecoder::new_with_options(ZCursor::new(file), options).decode().ok()?;
            Pixmap::from_vec(pixels, IntSize::from_wh(width, height)?)?
        }
    };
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
