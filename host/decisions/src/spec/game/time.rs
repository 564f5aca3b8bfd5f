//! Lengths of time, as a spec writes them.

use greenflag_vm::FRAMES_A_SECOND;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::SpecError;
use crate::spec::error::quoted;
use crate::value::numeric;

/// The longest that one play of a test can take.
pub(super) const MOST_FRAMES: u64 = 60 * 60 * FRAMES_A_SECOND;

/// A time such as "1.5s", "5 min", "200ms" or "3 frames". A bare number is seconds. It is rounded up to whole frames.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(untagged)]
pub(super) enum Time {
    Text(String),
    Number(f64),
}

impl Time {
    pub(super) fn frames(&self) -> Result<u64, SpecError> {
        const SECOND: f64 = FRAMES_A_SECOND as f64;
        let (number, unit) = match self {
            Self::Number(seconds) => (Some(*seconds), ""),
            Self::Text(text) => {
                let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
                // "1,500" is one and a half in some countries, and fifteen hundred in others.
                let is_ambiguous = digits.trim().split_once(',').is_some_and(|(_, after)| after.len() == 3);
                (numeric(&digits.replace(',', ".")).filter(|_| !is_ambiguous), unit.trim())
            }
        };
        let frames_each = match &*unit.to_lowercase() {
            "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(SECOND),
            "ms" => Some(SECOND / 1000.0),
            "m" | "min" | "minute" | "minutes" => Some(60.0 * SECOND),
            "f" | "frame" | "frames" => Some(1.0),
            _ => None,
        };
        let Some((number, frames_each)) = number.filter(|number| *number >= 0.0).zip(frames_each) else {
            let written = match self {
                Self::Text(text) => quoted(text),
                Self::Number(number) => number.to_string(),
            };
            let error = SpecError::new(format!("{written} is not a length of time."));
            return Err(error.suggesting(r#"Write one as in "1.5s", "2 min" or "3 frames"."#));
        };
        // In binary, 0.1 times 30 is a hair above 3.
        let frames = (number * frames_each - 1e-6).ceil() as u64;
        if frames > MOST_FRAMES { Err(too_long()) } else { Ok(frames) }
    }
}

pub(super) fn too_long() -> SpecError {
    SpecError::new("The test could take more than an hour of the game's time.")
        .suggesting(r#"Shorten its times, or give each "until" a "within"."#)
}
