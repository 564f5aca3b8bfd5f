//! Arithmetic on single pixels.

/// Red, green and blue, already multiplied by the alpha that follows them.
pub(crate) type Pixel = [u8; 4];

pub(crate) const CLEAR: Pixel = [0; 4];
pub(crate) const WHITE: Pixel = [255; 4];

/// Adding this leaves a number's nearest integer in the lowest bits, without a call to the maths library.
const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// Huge numbers land here, far outside any picture.
const FAR: f64 = 1e9;

/// NaN becomes `low`.
#[inline]
fn clamp(number: f64, low: f64, high: f64) -> f64 {
    let number = if number > low { number } else { low };
    if number < high { number } else { high }
}

/// Halves go to the even side.
#[inline]
pub(crate) fn round(number: f64) -> i32 {
    round_within(number, -FAR, FAR)
}

#[inline]
pub(crate) fn round_within(number: f64, low: f64, high: f64) -> i32 {
    (clamp(number, low, high) + ROUNDER).to_bits() as i32
}

#[inline]
pub(crate) fn floor(number: f64) -> i32 {
    floor_within(number, -FAR, FAR)
}

#[inline]
pub(crate) fn floor_within(number: f64, low: f64, high: f64) -> i32 {
    let number = clamp(number, low, high);
    let nearest = number + ROUNDER;
    nearest.to_bits() as i32 - i32::from(nearest - ROUNDER > number)
}

#[inline]
pub(crate) fn channel(amount: f64) -> u8 {
    (amount.clamp(0.0, 255.0) + ROUNDER).to_bits() as u8
}

/// From each of its four parts' amounts.
#[inline]
pub(crate) fn from_parts(part: impl Fn(usize) -> f64) -> Pixel {
    [channel(part(0)), channel(part(1)), channel(part(2)), channel(part(3))]
}

#[inline]
pub(crate) fn over(front: Pixel, back: Pixel) -> Pixel {
    match front {
        [.., 255] => front,
        CLEAR => back,
        [.., alpha] => from_parts(|part| f64::from(front[part]) + f64::from(back[part]) * showing(alpha)),
    }
}

/// The strongest of red, green and blue.
#[inline]
pub(crate) fn peak([red, green, blue, _]: Pixel) -> u8 {
    red.max(green).max(blue)
}

/// How much shows through.
#[inline]
pub(crate) fn showing(alpha: u8) -> f64 {
    1.0 - f64::from(alpha) / 255.0
}

/// Of two pixels and the two below them. The shares are in 256ths.
#[inline]
pub(crate) fn mix(square: [Pixel; 4], right_share: u8, lower_share: u8) -> Pixel {
    // With 16 bits for each part, one multiplication serves all four.
    const LOW_BYTES: u64 = 0x00FF_00FF_00FF_00FF;
    const HALVES: u64 = 0x0080_0080_0080_0080;
    let spread = |pixel: Pixel| {
        let bits = u64::from(u32::from_le_bytes(pixel));
        (bits | bits << 24) & LOW_BYTES
    };
    let between = |first: u64, second: u64, share: u8| {
        (first * (256 - u64::from(share)) + second * u64::from(share) + HALVES) >> 8 & LOW_BYTES
    };
    let upper = between(spread(square[0]), spread(square[1]), right_share);
    let lower = between(spread(square[2]), spread(square[3]), right_share);
    let mixed = between(upper, lower, lower_share);
    ((mixed | mixed >> 24) as u32).to_le_bytes()
}

/// The least and the most of each part among some pixels.
#[derive(Clone, Copy)]
pub(crate) struct PixelRange {
    pub least: Pixel,
    pub most: Pixel,
}

impl PixelRange {
    pub(crate) const ANY: Self = Self { least: CLEAR, most: WHITE };

    pub(crate) const fn only(pixel: Pixel) -> Self {
        Self { least: pixel, most: pixel }
    }

    #[inline]
    pub(crate) fn of<'a>(rows: impl Iterator<Item = &'a [Pixel]>) -> Self {
        // Four pixels side by side fill a vector register. A row's last four may overlap those before.
        let (mut least, mut most) = ([u8::MAX; 16], [0; 16]);
        for row in rows {
            let short = [row[0], row[row.len() / 2], row[row.len() - 1], row[0]];
            let row = if row.len() < 4 { &short } else { row }.as_flattened();
            for start in (0..row.len()).step_by(16) {
                let four = &row[start.min(row.len() - 16)..][..16];
                for lane in 0..16 {
                    least[lane] = least[lane].min(four[lane]);
                    most[lane] = most[lane].max(four[lane]);
                }
            }
        }
        let fold = |four: [u8; 16], pick: fn(u8, u8) -> u8| {
            let two: [u8; 8] = std::array::from_fn(|lane| pick(four[lane], four[lane + 8]));
            std::array::from_fn(|part| pick(two[part], two[part + 4]))
        };
        Self { least: fold(least, u8::min), most: fold(most, u8::max) }
    }

    /// What any of these over any of those can give, in whichever order a stack of layers is blended and rounded.
    pub(crate) fn over(self, back: Self) -> Self {
        if self.least[3] == 255 {
            return self;
        }
        let blend = |front: Pixel, back: Pixel, alpha: u8, slack: f64| {
            from_parts(|part| f64::from(front[part]) + f64::from(back[part]) * showing(alpha) + slack)
        };
        let slack = if self.most == CLEAR { 0.0 } else { 2.0 };
        Self {
            least: blend(self.least, back.least, self.most[3], -slack),
            most: blend(self.most, back.most, self.least[3], slack),
        }
    }
}
