//! All that the stage knows about a target.

use greenflag_project::RotationStyle;

/// How a sprite, a clone or the backdrop appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// An index into the project's targets. A clone has its sprite's.
    pub target: usize,
    pub costume: usize,
    pub x: f64,
    pub y: f64,
    pub direction: f64,
    /// In percent.
    pub size: f64,
    pub rotation_style: RotationStyle,
    pub visible: bool,
    /// By [`Effect`].
    pub effects: [f64; 7],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Color,
    Fisheye,
    Whirl,
    Pixelate,
    Mosaic,
    Brightness,
    Ghost,
}

impl Look {
    /// Visible, upright and at full size in the middle of the stage.
    pub(crate) fn plain(target: usize) -> Self {
        Self {
            target,
            costume: 0,
            x: 0.0,
            y: 0.0,
            direction: 90.0,
            size: 100.0,
            rotation_style: RotationStyle::AllAround,
            visible: true,
            effects: [0.0; 7],
        }
    }

    /// Where it is drawn: always at whole coordinates.
    pub(crate) fn position(&self) -> [f64; 2] {
        [single((self.x + 0.5).floor()), single((self.y + 0.5).floor())]
    }

    #[inline]
    pub(crate) fn scale(&self) -> f64 {
        self.size.abs() * 0.01
    }

    pub(crate) fn drawn_direction(&self) -> f64 {
        if self.rotation_style == RotationStyle::AllAround { self.direction } else { 90.0 }
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        self.rotation_style == RotationStyle::LeftRight && self.direction < 0.0
    }

    pub(crate) fn effect(&self, effect: Effect) -> f64 {
        self.effects[effect as usize]
    }
}

/// Rounds as storing does in Scratch's renderer, which computes in 64 bits and stores in 32.
/// Projects see the difference, for instance in where a sprite ends up after a bounce.
#[inline]
pub(crate) fn single(number: f64) -> f64 {
    f64::from(number as f32)
}
