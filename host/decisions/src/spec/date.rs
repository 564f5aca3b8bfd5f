//! The day on which a project runs.

use jiff::civil::DateTime;

use super::SpecError;
use super::error::quoted;

/// Reads a day such as `2024-02-29`, or a moment such as `2024-02-29T13:45`.
pub fn read_date(text: &str) -> Result<DateTime, SpecError> {
    text.trim().parse().map_err(|_| {
        SpecError::new(format!("{} is not a date.", quoted(text))).suggesting(
            r#"Write the year, month and day, as in "2024-02-29", or with a time, as in "2024-02-29T13:45"."#,
        )
    })
}
