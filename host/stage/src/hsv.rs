//! Colours by hue, saturation and value.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hsv {
    /// In degrees.
    pub hue: f64,
    /// From 0 to 1.
    pub saturation: f64,
    /// From 0 to 1.
    pub value: f64,
}

impl Hsv {
    /// From red, green and blue between 0 and 1. Greys have hue 0.
    pub fn from_rgb([red, green, blue]: [f64; 3]) -> Self {
        let (least, value) = (red.min(green).min(blue), red.max(green).max(blue));
        if least == value {
            return Self { hue: 0.0, saturation: 0.0, value };
        }
        // The hue lies around the opposite of the weakest primary.
        let (sextant, lean) = if red == least {
            (3.0, green - blue)
        } else if green == least {
            (5.0, blue - red)
        } else {
            (1.0, red - green)
        };
        let hue = (sextant - lean / (value - least)) * 60.0;
        Self { hue: if hue < 360.0 { hue } else { 0.0 }, saturation: (value - least) / value, value }
    }

    pub fn to_rgb(self) -> [f64; 3] {
        // The colour effect leaves hues within two turns, and a remainder is slow.
        let hue = if (360.0..720.0).contains(&self.hue) { self.hue - 360.0 } else { self.hue };
        let hue = if (0.0..360.0).contains(&hue) { hue } else { hue.rem_euclid(360.0) };
        let sextant = (hue / 60.0) as u8;
        let past = hue / 60.0 - f64::from(sextant);
        let [full, least, falling, rising] =
            [0.0, 1.0, past, 1.0 - past].map(|share| self.value * (1.0 - self.saturation * share));
        match sextant {
            1 => [falling, full, least],
            2 => [least, full, rising],
            3 => [least, falling, full],
            4 => [rising, least, full],
            5 => [full, least, falling],
            _ => [full, rising, least],
        }
    }
}
