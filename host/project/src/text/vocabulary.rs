//! Finds built-in blocks by their words.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::menus::Menu;
use crate::signature::{self, Piece};
use crate::{Category, Extension, Opcode};

/// Stands for a slot in a [`Key`]. Words are lower-cased, so none can hold it.
pub(super) const SLOT: &str = "S";

/// A block's words and slot positions, without letter case and without `, % ? :`. Its apostrophes are straight.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Key(String);

impl Key {
    /// From words with `_` for each slot, as the table has them.
    pub(super) fn of_words(words: &str) -> Self {
        words.split(' ').map(|word| (word != "_").then_some(word)).collect()
    }

    pub(super) fn of_name(name: &str) -> Self {
        name.split(' ').map(Some).collect()
    }

    pub(super) fn of_signature(signature: &str) -> Self {
        let pieces = signature::split(signature);
        pieces.iter().map(|piece| if let Piece::Word(word) = piece { Some(word.as_ref()) } else { None }).collect()
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }

    /// The built-in blocks that are written so, those of the table first.
    pub(super) fn entries(&self) -> &'static [Entry] {
        INDEX.get(self).map_or(&[], Vec::as_slice)
    }
}

/// From words, with `None` for each slot.
impl<'a> FromIterator<Option<&'a str>> for Key {
    fn from_iter<I: IntoIterator<Item = Option<&'a str>>>(items: I) -> Self {
        let mut key = String::with_capacity(32);
        for item in items {
            match item {
                Some(word) => {
                    let kept = word.chars().filter(|c| !",%?:".contains(*c));
                    key.extend(kept.map(|c| if c == '’' { '\'' } else { c }).flat_map(char::to_lowercase));
                }
                None => key.push_str(SLOT),
            }
            if !key.is_empty() && !key.ends_with(' ') {
                key.push(' ');
            }
        }
        key.pop();
        Self(key)
    }
}

/// One way to write a built-in block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub(super) opcode: Opcode,
    pub(super) words: &'static str,
    /// The choice in the block's first slot, when the words include it.
    pub(super) implied: Option<&'static str>,
}

impl Entry {
    pub(super) fn is_alias(self) -> bool {
        self.words != self.opcode.words()
    }

    /// Whether a custom block with the same words goes before it.
    pub(super) fn yields_to_custom_block(self) -> bool {
        self.is_alias() || self.opcode.extension().is_some()
    }
}

/// The blocks that have words of their own.
pub(super) fn worded_blocks() -> impl Iterator<Item = Opcode> {
    let is_worded = |opcode: &Opcode| opcode.category() != Category::Custom && opcode.words() != "_";
    Opcode::ALL.iter().copied().filter(is_worded)
}

static INDEX: LazyLock<HashMap<Key, Vec<Entry>>> = LazyLock::new(|| {
    let table = worded_blocks().map(|opcode| Entry { opcode, words: opcode.words(), implied: None });
    let aliases = ALIASES.iter().map(|&(words, opcode)| Entry { opcode, words, implied: None });
    let short = SHORT_FORMS.iter().map(|&(words, opcode, choice)| Entry { opcode, words, implied: Some(choice) });
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for entry in table.chain(aliases).chain(short) {
        index.entry(Key::of_words(entry.words)).or_default().push(entry);
    }
    index
});

const ALIASES: &[(&str, Opcode)] = &[
    ("when flag clicked", Opcode::WhenFlagClicked),
    ("when gf clicked", Opcode::WhenFlagClicked),
    ("when @greenFlag clicked", Opcode::WhenFlagClicked),
    ("when ⚑ clicked", Opcode::WhenFlagClicked),
    ("when this stage clicked", Opcode::WhenStageClicked),
    ("turn cw _ degrees", Opcode::TurnRight),
    ("turn @turnRight _ degrees", Opcode::TurnRight),
    ("turn ↻ _ degrees", Opcode::TurnRight),
    ("turn ccw _ degrees", Opcode::TurnLeft),
    ("turn @turnLeft _ degrees", Opcode::TurnLeft),
    ("turn ↺ _ degrees", Opcode::TurnLeft),
    ("glide _ seconds to _", Opcode::GlideTo),
    ("glide _ seconds to x: _ y: _", Opcode::GlideToXy),
    ("say _ for _ secs", Opcode::SayFor),
    ("think _ for _ secs", Opcode::ThinkFor),
    ("switch to costume _", Opcode::SwitchCostume),
    ("switch to background _", Opcode::SwitchBackdrop),
    ("next background", Opcode::NextBackdrop),
    ("play sound _", Opcode::StartSound),
    ("wait _ secs", Opcode::Wait),
    ("if _", Opcode::If),
    // A word processor's dash, and the minus sign.
    ("_ – _", Opcode::Subtract),
    ("_ − _", Opcode::Subtract),
    ("clear", Opcode::EraseAll),
    ("set pen color to _", Opcode::SetPenHue),
    ("change pen hue by _", Opcode::ChangePenHue),
    ("set tempo to _ bpm", Opcode::SetTempo),
];

const SHORT_FORMS: &[(&str, Opcode, &str)] = &[
    ("go to front", Opcode::GoToLayer, "front"),
    ("go back _ layers", Opcode::MoveLayers, "backward"),
    ("costume #", Opcode::Costume, "number"),
    ("costume number", Opcode::Costume, "number"),
    ("costume name", Opcode::Costume, "name"),
    ("backdrop #", Opcode::Backdrop, "number"),
    ("background #", Opcode::Backdrop, "number"),
    ("backdrop number", Opcode::Backdrop, "number"),
    ("backdrop name", Opcode::Backdrop, "name"),
    ("stop all", Opcode::Stop, "all"),
    ("stop script", Opcode::Stop, "this script"),
    ("stop this script", Opcode::Stop, "this script"),
];

/// Whether `go to` with this choice could be the block of face sensing.
pub(super) fn is_face_part(label: &str) -> bool {
    let parts = Menu::of(Opcode::GoToFacePart, Opcode::GoToFacePart.slots()[0]).choices;
    parts.iter().any(|(_, part)| part.eq_ignore_ascii_case(label))
}

/// Whether scratchblocks renderers know the block. They draw the others right only with a `::` mark.
pub(super) fn renderers_know(opcode: Opcode) -> bool {
    use Opcode as O;
    !matches!(
        opcode,
        O::ScrollRight
            | O::ScrollUp
            | O::AlignScene
            | O::XScroll
            | O::YScroll
            | O::HideAllSprites
            | O::ChangeStretch
            | O::SetStretch
            | O::WhenTouching
            | O::While
            | O::ForEach
            | O::AllAtOnce
            | O::Counter
            | O::IncrementCounter
            | O::ClearCounter
            | O::Loud
            | O::UserId
            | O::SetPenHue
            | O::PlayMidiDrum
            | O::SetMidiInstrument
    )
}

/// The words after `::` that name a category. The first for each is the one that is printed.
pub(super) const CATEGORY_MARKS: &[(&str, Category)] = &[
    ("motion", Category::Motion),
    ("looks", Category::Looks),
    ("sound", Category::Sound),
    ("events", Category::Events),
    ("control", Category::Control),
    ("sensing", Category::Sensing),
    ("operators", Category::Operators),
    ("variables", Category::Variables),
    ("list", Category::Lists),
    ("custom", Category::Custom),
    ("pen", Category::Pen),
    ("music", Category::Music),
    ("video", Category::Extension(Extension::VideoSensing)),
    ("faceSensing", Category::Extension(Extension::FaceSensing)),
    ("tts", Category::Extension(Extension::TextToSpeech)),
    ("translate", Category::Extension(Extension::Translate)),
    ("makeymakey", Category::Extension(Extension::MakeyMakey)),
    ("microbit", Category::Extension(Extension::MicroBit)),
    ("ev3", Category::Extension(Extension::Ev3)),
    ("wedo", Category::Extension(Extension::WeDo)),
    ("gdxfor", Category::Extension(Extension::GoDirect)),
    ("boost", Category::Extension(Extension::Boost)),
    ("videoSensing", Category::Extension(Extension::VideoSensing)),
    ("text2speech", Category::Extension(Extension::TextToSpeech)),
    ("wedo2", Category::Extension(Extension::WeDo)),
    ("custom-arg", Category::Custom),
    ("variable", Category::Variables),
    ("lists", Category::Lists),
    ("event", Category::Events),
];

pub(super) fn category_mark(category: Category) -> &'static str {
    CATEGORY_MARKS.iter().find(|(_, known)| *known == category).map_or("", |(mark, _)| mark)
}
