//! How long a WAV or MP3 file plays, from its headers alone.

pub(super) struct Length {
    pub(super) samples: u64,
    /// Samples a second.
    pub(super) rate: u32,
}

/// The format is told from the bytes, since names are often wrong.
pub(super) fn of(file: &[u8]) -> Option<Length> {
    if file.starts_with(b"RIFF") { wav(file) } else { mp3(file) }.filter(|length| length.rate > 0)
}

fn wav(file: &[u8]) -> Option<Length> {
    /// The packed format that Scratch's own library uses.
    const ADPCM: u16 = 0x11;
    let format = wav_chunk(file, *b"fmt ")?;
    let short = |at: usize| Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?));
    let rate = u32::from_le_bytes(*format.get(4..)?.first_chunk()?);
    let samples_per_block = if short(0)? == ADPCM { short(18)? } else { 1 };
    let bytes = wav_chunk(file, *b"data")?.len() as u64;
    Some(Length { samples: (bytes * u64::from(samples_per_block)).checked_div(short(12)?.into())?, rate })
}

/// As much of the chunk as the file has. A recorder that was stopped leaves too big a size.
fn wav_chunk(file: &[u8], tag: [u8; 4]) -> Option<&[u8]> {
    let mut rest = file.get(12..)?;
    loop {
        let (name, after_name) = rest.split_first_chunk()?;
        let (size, contents) = after_name.split_first_chunk()?;
        let size = (u32::from_le_bytes(*size) as usize).min(contents.len());
        if *name == tag {
            return Some(&contents[..size]);
        }
        rest = contents.get(size.next_multiple_of(2)..)?;
    }
}

/// Adds up the frames, since each may have a bit rate of its own.
fn mp3(file: &[u8]) -> Option<Length> {
    let mut rest = file;
    if let [b'I', b'D', b'3', _, _, _, size @ ..] = file {
        let size = size.get(..4)?.iter().fold(0, |size, byte| size << 7 | usize::from(byte & 0x7F));
        rest = file.get(10 + size..)?;
    }
    rest = &rest[rest.iter().position(|byte| *byte != 0)?..];
    let (bytes, first) = mp3_frame(rest)?;
    // An encoder's notes fill a first frame that is not played.
    if rest[..bytes.min(rest.len()).min(42)].windows(4).any(|tag| tag == b"Xing" || tag == b"Info") {
        rest = rest.get(bytes..)?;
    }
    let mut samples = 0;
    while let Some((bytes, frame)) = mp3_frame(rest) {
        samples += frame.samples;
        rest = rest.get(bytes..).unwrap_or_default();
    }
    Some(Length { samples, rate: first.rate })
}

/// The size and length of the frame of MPEG layer III that starts here.
fn mp3_frame(bytes: &[u8]) -> Option<(usize, Length)> {
    const KILOBITS: [u32; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const KILOBITS_AT_LOW_RATES: [u32; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    const RATES: [u32; 3] = [44_100, 48_000, 32_000];
    let [0xFF, version, speeds, _] = *bytes.first_chunk()? else { return None };
    let (divisor, samples, kilobits) = match version & 0xFE {
        0xFA => (1, 1152, KILOBITS),
        0xF2 => (2, 576, KILOBITS_AT_LOW_RATES),
        0xE2 => (4, 576, KILOBITS_AT_LOW_RATES),
        _ => return None,
    };
    let rate = RATES.get(usize::from(speeds >> 2 & 3))? / divisor;
    let bytes_a_second = 125 * kilobits.get(usize::from(speeds >> 4).checked_sub(1)?)?;
    let padding = u32::from(speeds >> 1 & 1);
    Some(((samples * bytes_a_second / rate + padding) as usize, Length { samples: samples.into(), rate }))
}
