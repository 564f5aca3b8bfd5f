//! Comparing lists. Items are compared as Scratch prints them.

use std::collections::{BTreeSet, HashMap};

use super::numbers::{is_near, print_alike};
use crate::noise::{cleaned, decimals_of, rounded, rounds_to, without_noise};
use crate::value::is_whole;
use crate::{Difference, Value};

/// What passes for a wanted number that has a fraction.
#[derive(Clone, Copy)]
pub(super) enum Fractions {
    Exact,
    Rounded,
    Within(f64),
}

fn fraction(item: &Value) -> Option<f64> {
    if let Value::Number(number) = *item { Some(number).filter(|number| !is_whole(*number)) } else { None }
}

pub(super) fn first_difference(found: &[Value], wanted: &[Value], fractions: Fractions) -> Option<Difference> {
    let agree = |(found, wanted): (&Value, &Value)| match (fraction(wanted), fractions) {
        (Some(wanted), Fractions::Within(within)) => is_near(found, wanted, within),
        (Some(wanted), Fractions::Rounded) => found.number().is_some_and(|found| rounds_to(found, wanted)),
        _ => print_alike(found, wanted),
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

pub(super) fn difference_in_any_order(found: &[Value], wanted: &[Value], fractions: Fractions) -> Option<Difference> {
    let (mut extra, mut missing) = (found.iter().collect(), wanted.iter().collect());
    let printed = |item: &Value| item.text().map(|text| without_noise(&text).into_owned());
    pair_off(&mut extra, &mut missing, printed, printed);
    if matches!(fractions, Fractions::Rounded) {
        // The most exact go first, since they have the fewest partners to choose from.
        for decimals in decimals_in(&missing).into_iter().rev() {
            let as_found = |item: &Value| item.number().map(|number| rounded(number, decimals).to_bits());
            let as_wanted =
                |item: &Value| fraction(item).filter(|it| decimals_of(*it) == decimals).map(|it| cleaned(it).to_bits());
            pair_off(&mut extra, &mut missing, as_found, as_wanted);
        }
    }
    (!extra.is_empty() || !missing.is_empty()).then(|| Difference {
        position: None,
        found: extra.first().copied().cloned(),
        wanted: missing.first().copied().cloned(),
        found_length: found.len(),
        wanted_length: wanted.len(),
    })
}

/// A float has 17 digits, so more decimals than that are left to the exact comparison.
fn decimals_in(items: &[&Value]) -> BTreeSet<usize> {
    items.iter().filter_map(|item| fraction(item)).map(decimals_of).filter(|decimals| *decimals <= 17).collect()
}

/// Removes the items that have a partner with the same key in the other list.
fn pair_off<K: std::hash::Hash + Eq>(
    found: &mut Vec<&Value>,
    wanted: &mut Vec<&Value>,
    as_found: impl Fn(&Value) -> Option<K>,
    as_wanted: impl Fn(&Value) -> Option<K>,
) {
    // For each key, how many wanted items are still free, and how many have a partner.
    let mut counts = HashMap::<K, [usize; 2]>::new();
    for key in wanted.iter().filter_map(|item| as_wanted(item)) {
        counts.entry(key).or_default()[0] += 1;
    }
    found.retain(|item| match as_found(item).and_then(|key| counts.get_mut(&key)) {
        Some([free @ (1..), paired]) => {
            (*free, *paired) = (*free - 1, *paired + 1);
            false
        }
        _ => true,
    });
    wanted.retain(|item| match as_wanted(item).and_then(|key| counts.get_mut(&key)) {
        Some([_, paired @ (1..)]) => {
            *paired -= 1;
            false
        }
        _ => true,
    });
}
