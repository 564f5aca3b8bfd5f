//! What an element takes over from those around it, as far as that bears on its cost.

use simplecss::Declaration;
use svgtypes::{FontShorthand, Length, LengthListParser, LengthUnit, ViewBox};

/// Properties that can refer to another element. Descendants inherit the first two without being asked to.
const REFERENCES: [&str; 5] = ["fill", "stroke", "clip-path", "mask", "filter"];
/// Inherited properties of any length, which are parsed and copied for each shape or letter.
const LISTS: [&str; 4] = ["stroke-dasharray", "font", "font-family", "font-variation-settings"];
/// Properties that place letters, or their outlines, or make them bigger.
const TEXT_LENGTHS: [&str; 9] =
    ["x", "y", "dx", "dy", "textLength", "letter-spacing", "word-spacing", "baseline-shift", "stroke-width"];

/// The figures are upper bounds.
#[derive(Clone, Copy)]
pub(super) struct Inherited<'a> {
    /// The values of [`REFERENCES`].
    references: [&'a str; 5],
    /// The length of all properties that could be inherited.
    pub bytes: f64,
    /// The length of the [`LISTS`].
    pub list_bytes: f64,
    /// The font size, or any of the [`TEXT_LENGTHS`].
    pub text_length: f64,
    font_size: f64,
    viewport: f64,
}

impl<'a> Inherited<'a> {
    pub(super) const NONE: Self =
        Self { references: [""; 5], bytes: 0.0, list_bytes: 0.0, text_length: 0.0, font_size: 16.0, viewport: 100.0 };

    /// That of a child with these properties. `None` if it is unclear what it refers to.
    pub(super) fn pass_to(mut self, tag: &str, properties: &[Declaration<'a>]) -> Option<Self> {
        let named = |names: &'static [&str]| properties.iter().filter(move |it| names.contains(&it.name));
        for (index, name) in REFERENCES.into_iter().enumerate() {
            let inherited = self.references[index];
            self.references[index] = cascaded(name, properties, inherited, if index < 2 { inherited } else { "" })?;
        }

        let is_inherited = |it: &&Declaration| !["d", "points", "href", "style"].contains(&it.name);
        self.bytes += properties.iter().filter(is_inherited).map(|it| 1 + it.value.len()).sum::<usize>() as f64;
        self.list_bytes += named(&LISTS).map(|it| it.value.len()).sum::<usize>() as f64;

        let shorthands = named(&["font"]).filter_map(|it| Some(FontShorthand::from_str(it.value).ok()?.font_size));
        let font_sizes = named(&["font-size"]).map(|it| it.value).chain(shorthands);
        self.font_size = font_sizes.map(|size| self.font_size(size)).fold(self.font_size, f64::max);
        let lengths = named(&TEXT_LENGTHS).map(|it| self.length(it.value));
        self.text_length = lengths.fold(self.text_length.max(self.font_size), f64::max);

        if ["svg", "symbol", "use"].contains(&tag) {
            let views = named(&["viewBox"]).filter_map(|it| it.value.parse().ok()).map(|ViewBox { w, h, .. }| w.max(h));
            let sides = named(&["width", "height"]).map(|it| self.length(it.value));
            self.viewport = sides.chain(views).fold(self.viewport, f64::max);
        }
        Some(self)
    }

    /// A mask or the like inherits where it stands, but takes percentages from where it is used.
    pub(super) fn used_by(self, user: &Inherited) -> Self {
        Self { viewport: self.viewport.max(user.viewport), ..self }
    }

    /// Its `fill` and `stroke`.
    pub(super) fn paints(&self) -> &[&'a str] {
        &self.references[..2]
    }

    /// Its `clip-path`, `mask` and `filter`.
    pub(super) fn effects(&self) -> &[&'a str] {
        &self.references[2..]
    }

    pub(super) fn is_stroked(&self) -> bool {
        !["", "none"].contains(&self.references[1])
    }

    /// The longest of a list, in the element's own units.
    pub(super) fn length(&self, value: &str) -> f64 {
        self.longest(value, self.viewport)
    }

    fn font_size(&self, value: &str) -> f64 {
        if value.contains("large") { 2.0 * self.font_size } else { self.longest(value, self.font_size) }
    }

    fn longest(&self, value: &str, hundred_percent: f64) -> f64 {
        // usvg copies the parent's value as written, so that a relative one grows again.
        if value == "inherit" {
            return f64::INFINITY;
        }
        let resolve = |Length { number, unit }| {
            number.abs()
                * match unit {
                    LengthUnit::None | LengthUnit::Px => 1.0,
                    LengthUnit::Pt | LengthUnit::Mm => 4.0,
                    LengthUnit::In | LengthUnit::Cm | LengthUnit::Pc => 96.0,
                    LengthUnit::Em | LengthUnit::Ex => self.font_size,
                    LengthUnit::Percent => hundred_percent / 100.0,
                }
        };
        LengthListParser::from(value).flatten().map(resolve).fold(0.0, f64::max)
    }
}

/// The value that wins among those given for a property. `None` if `inherit` vies with another and either may cost
/// something, since the winner then depends on what the ancestors call `!important`.
fn cascaded<'a>(name: &str, properties: &[Declaration<'a>], inherited: &'a str, otherwise: &'a str) -> Option<&'a str> {
    let given = || properties.iter().filter(|it| it.name == name);
    let own = || given().filter(|it| it.value != "inherit");
    let winner = own().find(|it| it.important).or_else(|| own().next_back()).map(|it| it.value);
    if given().all(|it| it.value != "inherit") {
        return Some(winner.unwrap_or(otherwise));
    }
    match winner {
        None => Some(inherited),
        Some(winner) if is_plain(winner) && is_plain(inherited) => {
            Some(if winner == "none" { inherited } else { winner })
        }
        Some(_) => None,
    }
}

fn is_plain(value: &str) -> bool {
    !value.contains('(') && !value.contains("context-")
}
