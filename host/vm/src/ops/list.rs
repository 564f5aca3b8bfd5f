//! The list blocks.

use super::{compare, text};
use crate::Cut;
use crate::budget::{Budget, UNCOMMON_STEPS};
use crate::value::text::Room;
use crate::value::{Constant, Digits, Key, List, Value};

/// Scratch's bound on a list's length.
pub(crate) const MAX_ITEMS: usize = 200_000;
/// A search through more texts than this waits for memory.
const ITEMS_IN_CACHE: usize = 5_000;

/// The index for a position that is already known as a number. It is in range only if the position is.
#[inline]
pub(crate) fn quick_index(position: &Value) -> usize {
    position.whole_part().wrapping_sub(1) as usize
}

/// The index for any position among `length` places.
pub(crate) fn index(
    position: &Value,
    length: usize,
    chance: &mut fastrand::Rng,
    budget: &mut Budget<'_>,
) -> Result<Option<usize>, Cut> {
    budget.analyze(position)?;
    if quick_index(position) < length {
        return Ok(Some(quick_index(position)));
    }
    if !position.known_number().is_nan() || position.is(Constant::empty()) {
        return Ok(None);
    }
    budget.charge(UNCOMMON_STEPS)?;
    if position.spells("random") || position.spells("any") {
        return Ok((length > 0).then(|| chance.u64(..length as u64) as usize));
    }
    Ok(length.checked_sub(1).filter(|_| position.spells("last")))
}

#[inline]
pub(crate) fn push(list: &mut List, item: Value, budget: &mut Budget<'_>) -> Result<(), Cut> {
    if list.len() >= MAX_ITEMS {
        return budget.charge(UNCOMMON_STEPS);
    }
    budget.make_room(list, 1)?;
    list.push(item);
    Ok(())
}

pub(crate) fn insert(list: &mut List, index: usize, item: Value, budget: &mut Budget<'_>) -> Result<(), Cut> {
    if index >= MAX_ITEMS {
        return Ok(());
    }
    budget.make_room(list, 1)?;
    let moved = list.insert(index, item);
    if list.len() > MAX_ITEMS {
        list.pop();
    }
    budget.charge(15 + moved / 3)
}

pub(crate) fn remove(list: &mut List, index: usize, budget: &mut Budget<'_>) -> Result<(), Cut> {
    let moved = list.remove(index);
    budget.charge(if moved == 0 { 0 } else { 15 + moved / 3 })
}

pub(crate) fn clear(list: &mut List, budget: &mut Budget<'_>) -> Result<(), Cut> {
    budget.charge(5 + list.len() / 2)?;
    list.clear();
    Ok(())
}

/// The index of the first item that is `=` to `wanted`.
pub(crate) fn find(list: &[Value], wanted: &Value, budget: &mut Budget<'_>) -> Result<Option<usize>, Cut> {
    budget.analyze(wanted)?;
    let (number, key) = (wanted.known_number(), wanted.known_key());
    let is_special = number.is_infinite() || key.may_be_infinity() || wanted.is_boolean();
    let is_unread_or_has =
        |item: &Value, key| item.letters().is_some() && [Key::UNKNOWN, key].contains(&item.known_key());
    let mut start = 0;
    // A quick scan passes over the items that cannot be equal; the rest are really compared.
    let found = loop {
        let mut rest = list[start..].iter();
        let candidate = if is_special {
            rest.next().map(|_| 0)
        } else if number.is_nan() {
            rest.position(|item| is_unread_or_has(item, key))
        } else {
            rest.position(|item| item.known_number() == number || is_unread_or_has(item, Key::UNKNOWN))
        };
        let Some(skipped) = candidate else { break None };
        start += skipped + 1;
        budget.charge(5)?;
        if compare::equal(&list[start - 1], wanted, budget)? {
            break Some(start - 1);
        }
    };
    let passed = found.unwrap_or(list.len());
    budget.charge(10 + passed + 3 * passed.saturating_sub(ITEMS_IN_CACHE))?;
    Ok(found)
}

/// The list as a reporter gives it: with spaces between, unless every item is a text of one letter.
pub(crate) fn to_text(list: &[Value], budget: &mut Budget<'_>) -> Result<Value, Cut> {
    let is_spaced = !list.iter().all(|item| item.as_string().is_some_and(|units| units.len() == 1));
    let mut units = Vec::new();
    for (index, item) in list.iter().enumerate() {
        if is_spaced && index > 0 {
            units.push(b' '.into());
        }
        if !item.is(Constant::undefined()) {
            units.extend_from_slice(budget.print(item, &mut Digits::new())?);
        }
        budget.charge(10)?;
        // Two bytes a letter, here and in the finished text.
        budget.make_sure_of(4 * units.len())?;
    }
    text::allocate(&units, &[], Room::default(), budget)
}
