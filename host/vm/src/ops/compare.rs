//! `<`, `=` and `>`: as numbers if both sides are numbers, otherwise as lower-case texts.

use std::cmp::Ordering;

use crate::Cut;
use crate::budget::Budget;
use crate::value::{Digits, Key, Value, lower_unit, lowercase};

const SIGMA: u16 = 'Σ' as u16;

pub(crate) fn less(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<bool, Cut> {
    let order = match as_numbers(a, b, budget)? {
        Some(order) => order,
        None => as_texts(a, b, budget)?,
    };
    Ok(order.is_lt())
}

pub(crate) fn equal(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<bool, Cut> {
    if let Some(order) = as_numbers(a, b, budget)? {
        return Ok(order.is_eq());
    }
    let (key_a, key_b) = (a.known_key(), b.known_key());
    let may_be_equal = if a.letters().is_some() && b.letters().is_some() {
        key_a == key_b
    } else {
        // Only a long word can spell an infinity.
        let is_either_infinite = a.plain().is_infinite() || b.plain().is_infinite();
        is_either_infinite && !key_a.is_exact() && !key_b.is_exact()
    };
    Ok(may_be_equal && (a.is_same(b) || as_texts(a, b, budget)?.is_eq()))
}

#[inline]
fn as_numbers(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<Option<Ordering>, Cut> {
    budget.analyze(a)?;
    budget.analyze(b)?;
    Ok(a.known_number().partial_cmp(&b.known_number()))
}

#[inline]
fn as_texts(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<Ordering, Cut> {
    let (key_a, key_b) = (a.known_key(), b.known_key());
    if key_a == Key::EMPTY || key_b == Key::EMPTY {
        return Ok((key_a != Key::EMPTY).cmp(&(key_b != Key::EMPTY)));
    }
    if key_a.is_exact() && key_b.is_exact() { Ok(key_a.cmp(&key_b)) } else { letter_by_letter(a, b, budget) }
}

fn letter_by_letter(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<Ordering, Cut> {
    let (mut digits_a, mut digits_b) = (Digits::new(), Digits::new());
    let (a, b) = (budget.print(a, &mut digits_a)?, budget.print(b, &mut digits_b)?);
    if a == b {
        return budget.charge(10 + a.len() / 16).map(|()| Ordering::Equal);
    }
    // A sigma's lower case depends on the letters after it, so a shared beginning with one decides nothing.
    for (index, (x, y)) in a.iter().zip(b).enumerate().filter(|(_, (x, y))| x != y || **x == SIGMA) {
        let (Some(x), Some(y)) = (lower_unit(*x), lower_unit(*y)) else {
            budget.pay_for_lowercase(60, a.len() + b.len())?;
            return Ok(lowercase(a).cmp(&lowercase(b)));
        };
        if x != y {
            return budget.charge(25 + index + a.len().min(b.len()) / 16).map(|()| x.cmp(&y));
        }
    }
    budget.charge(25 + a.len().min(b.len()))?;
    Ok(a.len().cmp(&b.len()))
}
