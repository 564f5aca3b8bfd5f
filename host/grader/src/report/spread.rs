//! How a class's scores are spread.

use super::Sheet;

const MOST_BARS: f64 = 16.0;

pub(super) struct Spread {
    pub(super) lowest: f64,
    pub(super) median: f64,
    pub(super) highest: f64,
    /// For each band of scores from 0 to the top, where it starts and how many learners are in it.
    pub(super) bars: Vec<(f64, usize)>,
}

impl Spread {
    /// Nothing if nobody has a mark.
    pub(super) fn of(sheet: &Sheet<'_>) -> Option<Self> {
        let mut scores: Vec<_> = sheet.rows.iter().filter_map(super::Row::score).collect();
        scores.sort_by(f64::total_cmp);
        let (lowest, highest) = (*scores.first()?, *scores.last()?);
        let median = (f64::midpoint(scores[(scores.len() - 1) / 2], scores[scores.len() / 2]) * 1e6).round() / 1e6;
        let top = sheet.top_score();
        let width = (top / MOST_BARS).ceil().max(1.0);
        let mut bars: Vec<_> = (0..=(top / width) as usize).map(|bar| (bar as f64 * width, 0)).collect();
        for score in scores {
            let last = bars.len() - 1;
            bars[((score / width) as usize).min(last)].1 += 1;
        }
        Some(Self { lowest, median, highest, bars })
    }
}
