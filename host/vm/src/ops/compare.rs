//! `<`, `=` and `>`: as numbers if both sides are numbers, otherwise as lower-case texts.

use std::cmp::Ordering;

use crate::Cut;
use crate::budget::Budget;
use crate::value::{Digits, Value, lowercase};

/// The price of finding that a number is not some word.
pub(crate) const NUMBER_AND_WORD_STEPS: usize = 12;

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
        budget.charge(NUMBER_AND_WORD_STEPS)?;
        key_a.may_be_infinity() || key_b.may_be_infinity()
    };
    Ok(may_be_equal && as_texts(a, b, budget)?.is_eq())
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
    if key_a.is_exact() && key_b.is_exact() { Ok(key_a.cmp(&key_b)) } else { letter_by_letter(a, b, budget) }
}

fn letter_by_letter(a: &Value, b: &Value, budget: &mut Budget<'_>) -> Result<Ordering, Cut> {
    let (mut digits_a, mut digits_b) = (Digits::new(), Digits::new());
    let (a, b) = (budget.print(a, &mut digits_a)?, budget.print(b, &mut digits_b)?);
    for (index, (x, y)) in a.iter().zip(b).enumerate() {
        if (x | y) >= 0x80 {
            budget.pay_for_lowercase(60, a.len() + b.len())?;
            return Ok(lowercase(a).cmp(&lowercase(b)));
        }
        let order = (*x as u8).to_ascii_lowercase().cmp(&(*y as u8).to_ascii_lowercase());
        if order.is_ne() {
            budget.charge(25 + index)?;
            return Ok(order);
        }
    }
    budget.charge(25 + a.len().min(b.len()))?;
    Ok(a.len().cmp(&b.len()))
}
