//! Seeded random choices of numbers, and of values and names that are hard to handle.

use greenflag_project::{Scalar, stand_in_for};

#[rustfmt::skip]
const NUMBER_TEXTS: &[&str] = &[
    "0", "-0", "1", "-1", "0.5", "-0.5", "1.5", "2.5", "-2.5", "0.1", "0.125", "1.005", "1.50", "007", ".5", "5.", "+5",
    "1e3", "1E-7", "1e21", "1e308", "5e-324", "45", "90", "180", "-180", "270", "360", "100", "255", "1000", "-1000",
    "2147483647", "2147483648", "-2147483649", "4294967296", "9007199254740993", "123456789.123456789", "0x1F", "0b101",
    "0o17", "-0x1F", " 12 ", "\u{A0}3", "1\n", "Infinity", "-Infinity", "NaN",
];

#[rustfmt::skip]
const TEXTS: &[&str] = &[
    "", " ", "\t", "a", "A", "b", "abc", "ABC", "apple", "Hello, world!", "true", "TRUE", "false", "False", "null",
    "undefined", "infinity", "12px", "1,5", "1 2", "1_000", "e", "-", ".", "last", "all", "first", "é", "É", "ß", "SS",
    "İ", "ΣΑΣ", "😀", "a😀b", "\u{FEFF}", "\u{85}", "\u{FF5E}", "#ff0000", "#0F8", "#nope", "a v", "[x]", r"a\b", "a\nb",
    "// c", "next costume", "previous costume", "next backdrop", "previous backdrop", "space", "_mouse_", "_myself_",
];

const NUMBERS: &[f64] = &[0.0, -0.0, 1.0, 2.0, 3.0, -1.0, 0.5, 1.5, 2.999, 0.001, 32.0, 65.0, 1e21, 1e-7, 16_711_680.0];

/// Names that text could take for something else.
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "", " ", "5", "-1", "1e3", "e", "v", "a v", "timer", "Answer", "size?", "x position", "abs", "pitch", "edge", "Edge",
    "mouse-pointer", "myself", "Stage", "end", "else", "define", "say", "clear", "forever", "true", "Infinity", "#fff",
    "a + b", "a = b", "(x)", "<&>", "\"q\"", "&lt;", "a  b", " a", "a ", "a :: b", "http://x", "100%", "%s", "+", "{",
    "@greenFlag", "☁ score", "next costume", "a\nb",
];

#[rustfmt::skip]
const CHARACTERS: &[char] = &[
    'a', 'B', 'n', 's', 'u', 'v', '1', ' ', ' ', '(', ')', '[', ']', '<', '>', '{', '}', '\\', '/', ':', '%', '=', '-', '+',
    '#', '_', '?', ',', '`', '@', '\t', '\r', '\u{A0}', 'é', '猫', '😀', '\u{303}', '\u{338}', '\u{200B}', '~', 'V',
];

pub(crate) struct Random(fastrand::Rng);

impl Random {
    pub(crate) fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Both ends included.
    pub(crate) fn between(&mut self, low: usize, high: usize) -> usize {
        self.0.u32(low as u32..=high as u32) as usize
    }

    pub(crate) fn percent(&mut self, chance: usize) -> bool {
        self.between(0, 99) < chance
    }

    pub(crate) fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.between(0, items.len() - 1)]
    }

    pub(crate) fn weighted<T: Copy>(&mut self, items: &[(usize, T)]) -> T {
        let mut roll = self.between(1, items.iter().map(|(weight, _)| weight).sum());
        let chosen = items.iter().find(|(weight, _)| {
            roll = roll.saturating_sub(*weight);
            roll == 0
        });
        chosen.unwrap_or(&items[0]).1
    }

    pub(crate) fn small_number(&mut self) -> Scalar {
        Scalar::Text((self.between(0, 12) as i32 - 2).to_string())
    }

    /// Mostly something that reads as a number.
    pub(crate) fn number(&mut self) -> Scalar {
        match self.between(0, 9) {
            0..=4 => self.small_number(),
            5..=7 => (*self.pick(NUMBER_TEXTS)).into(),
            8 => Scalar::Number(*self.pick(NUMBERS)),
            _ => self.value(),
        }
    }

    pub(crate) fn value(&mut self) -> Scalar {
        match self.between(0, 49) {
            0..=19 => self.number(),
            20..=43 => (*self.pick(TEXTS)).into(),
            44..=46 => Scalar::Text(self.odd_characters()),
            47 => Scalar::Bool(self.percent(50)),
            48 => Scalar::Text(stand_in_for(*self.pick(&[0xD83D, 0xDE00])).into()),
            _ => Scalar::Text("long ".repeat(self.between(8, 70))),
        }
    }

    pub(crate) fn answer(&mut self) -> String {
        let pool = if self.percent(50) { NUMBER_TEXTS } else { TEXTS };
        (*self.pick(pool)).to_owned()
    }

    fn odd_characters(&mut self) -> String {
        (0..self.between(1, 5)).map(|_| self.pick(CHARACTERS)).collect()
    }

    pub(crate) fn name(&mut self, stem: &str) -> String {
        match self.between(0, 9) {
            0..=5 => format!("{stem}{}", self.between(1, 9)),
            6 => format!("{}{}", stem.to_uppercase(), self.between(1, 9)),
            7 | 8 => (*self.pick(NAMES)).to_owned(),
            _ => self.odd_characters(),
        }
    }

    /// From `low` to `high` names, no two alike and none of them `taken`.
    pub(crate) fn names(&mut self, stem: &str, low: usize, high: usize, taken: &[&str]) -> Vec<String> {
        let (count, mut names) = (self.between(low, high), Vec::new());
        while names.len() < count {
            let name = self.name(stem);
            if !names.contains(&name) && !taken.contains(&name.as_str()) {
                names.push(name);
            }
        }
        names
    }
}
