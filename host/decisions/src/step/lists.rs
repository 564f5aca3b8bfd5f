//! Comparing lists. Items are compared as Scratch prints them.

use std::collections::HashMap;
use std::sync::Arc;

use super::numbers::is_near;
use crate::value::is_whole;
use crate::{Difference, Value};

/// With a `tolerance`, a wanted number that has a fraction may be missed by that much.
pub(super) fn first_difference(found: &[Value], wanted: &[Value], tolerance: Option<f64>) -> Option<Difference> {
    let agree = |(found, wanted): (&Value, &Value)| match (wanted, tolerance) {
        (Value::Number(number), Some(within)) if !is_whole(*number) => is_near(found, *number, within),
        _ => found.text().is_some_and(|text| Some(text) == wanted.text()),
    };
    let index = found.iter().zip(wanted).take_while(|pair| agree(*pair)).count();
    (index < found.len().max(wanted.len())).then(|| Difference {
        position: Some(index + 1),
        found: found.get(index).cloned(),
        wanted: wanted.get(index).cloned(),
        found_length: found.len(),
        wanted_length: wanted.len(),
    })
}

pub(super) fn difference_in_any_order(found: &[Value], wanted: &[Value]) -> Option<Difference> {
    let (extra, missing) = (first_without_partner(found, wanted), first_without_partner(wanted, found));
    (extra.is_some() || missing.is_some()).then(|| Difference {
        position: None,
        found: extra.cloned(),
        wanted: missing.cloned(),
        found_length: found.len(),
        wanted_length: wanted.len(),
    })
}

fn first_without_partner<'a>(items: &'a [Value], partners: &[Value]) -> Option<&'a Value> {
    let mut free = HashMap::<Arc<str>, usize>::new();
    for text in partners.iter().filter_map(Value::text) {
        *free.entry(text).or_default() += 1;
    }
    items.iter().find(|item| match item.text().and_then(|text| free.get_mut(&text)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    })
}
