//! How a class's scores, or its values of one metric, are spread.

use super::Sheet;

const MOST_BARS: f64 = 16.0;

pub(super) struct Spread {
    pub(super) lowest: f64,
    pub(super) median: f64,
    pub(super) highest: f64,
    /// For each band of numbers up to the top, where it starts and how many learners are in it.
    pub(super) bars: Vec<(f64, usize)>,
}

impl Spread {
    /// Nothing if nobody has a mark.
    pub(super) fn of(sheet: &Sheet<'_>) -> Option<Self> {
        Self::of_numbers(sheet.rows.iter().filter_map(super::Row::score).collect(), sheet.top_score())
    }

    /// The bars reach from 0 to `top`, and further if the numbers do.
    pub(super) fn of_numbers(mut numbers: Vec<f64>, top: f64) -> Option<Self> {
        let rounded = |number: f64| (number * 1e6).round() / 1e6;
        numbers.sort_by(f64::total_cmp);
        let (lowest, highest) = (*numbers.first()?, *numbers.last()?);
        let median = f64::midpoint(numbers[(numbers.len() - 1) / 2], numbers[numbers.len() / 2]);
        let start = lowest.floor().min(0.0);
        let range = highest.max(top) - start;
        let are_shares = range <= 1.0 && numbers.iter().any(|number| number.fract() != 0.0);
        let width = if are_shares { 0.1 } else { (range / MOST_BARS).ceil().max(1.0) };
        let bar_of = |number: f64| rounded((number - start) / width) as usize;
        let mut bars: Vec<_> =
            (0..=bar_of(start + range)).map(|bar| (rounded(start + bar as f64 * width), 0)).collect();
        for number in numbers {
            let last = bars.len() - 1;
            bars[bar_of(number).min(last)].1 += 1;
        }
        Some(Self { lowest: rounded(lowest), median: rounded(median), highest: rounded(highest), bars })
    }
}
