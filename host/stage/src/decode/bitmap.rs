//! PNG and JPEG costumes.

use greenflag_project::Costume;
use memchr::memmem;
use resvg::tiny_skia::{IntSize, Pixmap};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{LIMITS, Medium, Meter, RASTER_PIXEL_BYTES, Shape, Source};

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

    /// Enters the cost of decoding it while `held` further bytes are in use.
    pub(super) fn plan(&self, held: f64, meter: &mut Meter) -> Option<()> {
        let (pixels, length) = (self.pixels(), self.file.len() as f64);
        meter.spend(length / 8.0)?;
        let (steps, bytes) = match self.format {
            Format::Png => {
                let (notes, rows) = (png_notes(self.file), 64.0 * f64::from(self.size[0]));
                (3.0 * pixels + notes / 2.0, 7.0 * pixels + rows + 2.0 * notes)
            }
            Format::Jpeg => {
                // A progressive one keeps two bytes for each sample, and goes over them in each scan.
                let scans = memmem::find_iter(self.file, b"\xFF\xDA").take(100).count() as f64;
                let padded = self.size.map(|side| f64::from(side) + 32.0);
                (pixels * (3.0 + scans / 8.0), 13.0 * padded[0] * padded[1])
            }
        };
        meter.plan(length + steps)?;
        meter.borrow(held + 2.0 * length + bytes)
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

/// The most bytes that the decoder keeps of a PNG's texts and colour profiles, though nothing uses them.
fn png_notes(file: &[u8]) -> f64 {
    const CHUNK_BYTES: f64 = 100.0;
    const DEFLATE_RATIO: f64 = 1032.0;
    const DECODER_LIMIT: f64 = (64 << 20) as f64;
    let (mut rest, mut bytes) = (&file[8..], 0.0);
    while let Some((&length, chunk)) = rest.split_first_chunk() {
        let length = u32::from_be_bytes(length);
        bytes += CHUNK_BYTES;
        if chunk.starts_with(b"iCCP") {
            bytes += DECODER_LIMIT.min(DEFLATE_RATIO * f64::from(length));
        }
        rest = chunk.get((length as usize).saturating_add(8)..).unwrap_or_default();
    }
    bytes
}

pub(super) fn measure(costume: &Costume, file: &[u8], meter: &mut Meter) -> Option<Shape> {
    meter.borrow(file.len() as f64)?;
    let bitmap = Bitmap::open(file)?;
    let pixels = bitmap.size.map(f64::from);
    let centre = costume.centre.unwrap_or(pixels.map(|side| side / 2.0));
    let [size, centre] = [pixels, centre].map(|pair| pair.map(|length| length / costume.resolution));
    // Scratch keeps every bitmap at two pixels to the unit, which shows in where its probes land.
    let doubled = costume.resolution == 1.0 && 4.0 * bitmap.pixels() <= LIMITS.bitmap_pixels as f64;
    Shape::new(size, centre, Medium::Bitmap, Source::Bitmap { doubled })
}

pub(super) fn draw(file: &[u8], doubled: bool, meter: &mut Meter) -> Option<Pixmap> {
    let bitmap = Bitmap::open(file)?;
    bitmap.plan(0.0, meter)?;
    meter.borrow(bitmap.pixels() * RASTER_PIXEL_BYTES * if doubled { 5.0 } else { 1.0 })?;
    meter.carry_out_plans();
    let pixmap = bitmap.decode()?;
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
