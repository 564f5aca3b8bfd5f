//! The pictures and sounds that stand in for those that a text project cannot hold.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::LazyLock;

use crate::assets::file_name;
use crate::{Project, Sound};

/// The name of the one costume of a sprite that lists none.
pub(crate) const FIRST_COSTUME: &str = "costume1";
pub(crate) const FIRST_BACKDROP: &str = "backdrop1";

/// The picture of a costume that names no file, as in a text project. It has the size and the outline of the placeholder.
pub const DEFAULT_SPRITE_SVG: &str = include_str!("default_sprite.svg");

/// The picture of a costume whose file is missing or broken: a grey square, 128 units a side, with a question mark.
pub const PLACEHOLDER_SVG: &str = r##"<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128" viewBox="0 0 128 128">
  <rect width="128" height="128" fill="#ccc"/>
  <path d="M44 46a20 20 0 1 1 31 17q-11 6-11 18M64 101v1" fill="none" stroke="#000" stroke-width="10" stroke-linecap="round"/>
</svg>"##;

const BLANK_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="2" height="2" viewBox="0 0 2 2"/>"#;

/// A longer sound keeps its stated length, but its file ends here.
const MAX_SILENCE_SECONDS: u32 = 60;
/// The maximum size of all of a project's silent files together.
const MAX_SILENCE_BYTES: usize = 32 << 20;

#[derive(Clone, Debug)]
pub(crate) struct StandIn {
    /// As Scratch names files: the MD5 of the bytes, and the format.
    pub(crate) file: String,
    pub(crate) bytes: Vec<u8>,
}

impl StandIn {
    fn new(bytes: Vec<u8>, format: &str) -> Self {
        Self { file: file_name(&bytes, format), bytes }
    }

    /// Each picture with the point that it turns about. The first is the one to write, and version 0.1 wrote the second.
    pub(crate) fn pictures(is_backdrop: bool) -> &'static [(Self, [f64; 2])] {
        static PICTURES: LazyLock<[(StandIn, [f64; 2]); 3]> = LazyLock::new(|| {
            [(BLANK_SVG, 1.0), (DEFAULT_SPRITE_SVG, 64.0), (PLACEHOLDER_SVG, 64.0)]
                .map(|(svg, half)| (StandIn::new(svg.into(), "svg"), [half; 2]))
        });
        if is_backdrop { &PICTURES[..1] } else { &PICTURES[1..] }
    }

    /// Every text in a `project.json` that could be a stand-in's file name.
    pub(crate) fn files_named_in(json: &str) -> HashSet<&str> {
        const MD5_DIGITS: usize = 32;
        let ends = [".svg\"", ".wav\""].into_iter().flat_map(|end| json.match_indices(end));
        let names = ends.filter_map(|(at, end)| json.get(at.checked_sub(MD5_DIGITS)?..at + end.len() - 1));
        names.filter(|name| name.bytes().take(MD5_DIGITS).all(|byte| byte.is_ascii_hexdigit())).collect()
    }

    /// A WAV file of 8-bit mono silence.
    fn silence(samples: u32) -> Self {
        const SILENT: u8 = 0x80;
        const PCM_MONO: u32 = 0x0001_0001;
        const ONE_BYTE_A_SAMPLE: u32 = 0x0008_0001;
        let rate = Sound::SILENCE_RATE;
        let tag = |tag: &[u8; 4]| u32::from_le_bytes(*tag);
        let riff = [tag(b"RIFF"), 36 + samples, tag(b"WAVE")];
        let format = [tag(b"fmt "), 16, PCM_MONO, rate, rate, ONE_BYTE_A_SAMPLE];
        let header = riff.into_iter().chain(format).chain([tag(b"data"), samples]);
        let mut bytes: Vec<u8> = header.flat_map(u32::to_le_bytes).collect();
        bytes.resize(bytes.len() + samples as usize, SILENT);
        Self::new(bytes, "wav")
    }
}

/// The stand-ins for a project's sounds, by their number of samples.
pub(crate) struct Silences(BTreeMap<u32, StandIn>);

impl Silences {
    /// Makes a file for each length, from the shortest up, as far as [`MAX_SILENCE_BYTES`] allows.
    pub(crate) fn of(project: &Project) -> Self {
        let lengths: BTreeSet<_> = project.targets().iter().flat_map(|target| &target.sounds).map(samples).collect();
        let mut bytes = 0;
        let affordable = lengths.into_iter().take_while(|samples| {
            bytes += *samples as usize;
            bytes <= MAX_SILENCE_BYTES
        });
        Self(affordable.map(|samples| (samples, StandIn::silence(samples))).collect())
    }

    /// Takes the stand-ins from a loaded project's sounds, which are then just what they were in its text.
    pub(crate) fn forget_in(project: &mut Project) {
        let may_be_one = |sound: &Sound| sound.rate == f64::from(Sound::SILENCE_RATE);
        if project.targets.iter().flat_map(|target| &target.sounds).any(may_be_one) {
            let silences = Self::of(project);
            for sound in project.targets.iter_mut().flat_map(|target| &mut target.sounds) {
                if sound.file.as_deref() == Some(silences.file_for(sound)) {
                    sound.file = None;
                }
            }
        }
    }

    /// The longest silent file that is no longer than this sound of the project.
    pub(crate) fn file_for(&self, sound: &Sound) -> &str {
        self.0.range(..=samples(sound)).next_back().map_or("", |(_, stand_in)| &stand_in.file)
    }

    pub(crate) fn into_stand_ins(self) -> impl Iterator<Item = StandIn> {
        self.0.into_values()
    }
}

fn samples(sound: &Sound) -> u32 {
    let rate = Sound::SILENCE_RATE;
    ((sound.seconds() * f64::from(rate)).round() as u32).clamp(2, MAX_SILENCE_SECONDS * rate)
}
