//! `join`, `letter of`, `length of` and `contains`.
#![expect(clippy::inline_always, reason = "a join of short texts takes less time than the calls would")]

use crate::Cut;
use crate::budget::{Budget, UNCOMMON_STEPS};
use crate::value::text::{MAX_LENGTH, Room, Side, VIEW_BYTES, bytes_for};
use crate::value::{Constant, Digits, Value, is_ascii, lower_unit, lowercase, unit_bytes};

/// Room for a few more letters, so that a word is built in one allocation.
const SPARE: usize = 28;
/// Enough for the outer `join` of a nested pair to add a number or a short word.
const LITTLE_ROOM: Room = Room { front: 0, back: 8 };
/// After this many joins in a row, a text is likely to go on growing.
const GROWING_JOINS: u8 = 4;
/// A shorter text is copied as quickly as a view of it is made.
const SHARED_TEXT: usize = 32;
/// From this length, memory comes fresh from the system, a page fault at a time.
const LONG_TEXT: usize = 1 << 16;
pub(crate) const JOIN_STEPS: usize = 6;

/// Joins `added` onto that side of `target`, in place if that has exactly `owners` owners.
#[inline]
pub(crate) fn extend(
    target: &mut Value,
    owners: u32,
    side: Side,
    added: &Value,
    budget: &mut Budget<'_>,
) -> Result<(), Cut> {
    // Most words start like this.
    if target.is(Constant::empty()) && added.as_string().is_some() {
        *target = added.clone();
        return budget.charge(JOIN_STEPS);
    }
    let mut digits = Digits::new();
    let added = budget.print(added, &mut digits)?;
    budget.charge(JOIN_STEPS + added.len() / 8)?;
    if !target.try_extend(owners, side, added) {
        *target = grown(target, side, added, true, budget)?;
    }
    Ok(())
}

#[inline]
pub(crate) fn join(left: &Value, right: &Value, budget: &mut Budget<'_>) -> Result<Value, Cut> {
    match left.letters().zip(right.letters()) {
        Some((head, tail)) => join_letters([left, right], [head, tail], budget),
        None => join_printed(left, right, budget),
    }
}

#[inline(never)]
fn join_printed(left: &Value, right: &Value, budget: &mut Budget<'_>) -> Result<Value, Cut> {
    let (mut left_digits, mut right_digits) = (Digits::new(), Digits::new());
    let letters = [budget.print(left, &mut left_digits)?, budget.print(right, &mut right_digits)?];
    join_letters([left, right], letters, budget)
}

#[inline(always)]
fn join_letters([left, right]: [&Value; 2], [head, tail]: [&[u16]; 2], budget: &mut Budget<'_>) -> Result<Value, Cut> {
    budget.charge(JOIN_STEPS + head.len().min(tail.len()) / 8)?;
    if head.len() >= tail.len().max(SHARED_TEXT) && left.is_counted() {
        next_in_row(left, Side::Back, tail, budget)
    } else if tail.len() >= head.len().max(SHARED_TEXT) && right.is_counted() {
        next_in_row(right, Side::Front, head, budget)
    } else {
        allocate(head, tail, LITTLE_ROOM, budget)
    }
}

/// Only the first text that is made from another continues its row, so many texts with one start waste no room.
#[inline(always)]
fn next_in_row(text: &Value, side: Side, added: &[u16], budget: &mut Budget<'_>) -> Result<Value, Cut> {
    let joins = text.replace_joins(0);
    let longer = grown(text, side, added, joins >= GROWING_JOINS, budget)?;
    longer.replace_joins(joins.saturating_add(1));
    Ok(longer)
}

#[inline(always)]
fn grown(text: &Value, side: Side, added: &[u16], is_growing: bool, budget: &mut Budget<'_>) -> Result<Value, Cut> {
    if text.letters().is_some_and(|units| units.len() >= SHARED_TEXT) {
        budget.make_sure_of(VIEW_BYTES)?;
        if let Some(view) = text.extended(side, added) {
            return budget.charge(JOIN_STEPS).map(|()| view);
        }
    }
    grown_copy(text, side, added, is_growing, budget)
}

/// The copy of a text that is growing gets room to go on.
#[inline(never)]
fn grown_copy(
    text: &Value,
    side: Side,
    added: &[u16],
    is_growing: bool,
    budget: &mut Budget<'_>,
) -> Result<Value, Cut> {
    let mut digits = Digits::new();
    let letters = budget.print(text, &mut digits)?;
    let spare = SPARE + if text.is_counted() { letters.len() / 2 } else { 0 };
    let (left, right, room) = match side {
        Side::Front => (added, letters, Room { front: spare, back: text.room_at(Side::Back) }),
        Side::Back => (letters, added, Room { front: text.room_at(Side::Front), back: spare }),
    };
    allocate(left, right, if is_growing { room } else { LITTLE_ROOM }, budget)
}

#[inline]
pub(crate) fn allocate(left: &[u16], right: &[u16], room: Room, budget: &mut Budget<'_>) -> Result<Value, Cut> {
    let length = left.len() + right.len();
    if length > MAX_LENGTH {
        return Err(Cut::Memory);
    }
    budget.charge(30 + if length < LONG_TEXT { length / 4 } else { 2 * length })?;
    budget.make_sure_of(bytes_for(room.front + length + room.back))?;
    Ok(Value::joined(left, right, room))
}

pub(crate) fn letter(position: &Value, text: &Value, budget: &mut Budget<'_>) -> Result<Constant, Cut> {
    let index = budget.number(position)? - 1.0;
    let mut digits = Digits::new();
    let unit = budget.print(text, &mut digits)?.get(index as usize).filter(|_| index >= 0.0);
    unit.map_or_else(|| budget.charge(UNCOMMON_STEPS).map(|()| Constant::empty()), |unit| Ok(Constant::letter(*unit)))
}

pub(crate) fn length(text: &Value, budget: &mut Budget<'_>) -> Result<usize, Cut> {
    Ok(budget.print(text, &mut Digits::new())?.len())
}

/// Up to this length, looking for one ASCII letter in an ASCII text costs no extra steps.
pub(crate) const SHORT_TEXT: usize = 128;

#[inline]
pub(crate) fn contains(text: &Value, part: &Value, budget: &mut Budget<'_>) -> Result<bool, Cut> {
    let (mut text_digits, mut part_digits) = (Digits::new(), Digits::new());
    let (text, part) = (budget.print(text, &mut text_digits)?, budget.print(part, &mut part_digits)?);
    budget.charge(text.len().saturating_sub(SHORT_TEXT) / 2)?;
    contains_letter(text, part).map_or_else(|| search(text, part, budget), Ok)
}

/// The answer, if `part` is one ASCII letter and the text is ASCII too. Two other letters have a lower case in ASCII.
#[inline(never)]
pub(crate) fn contains_letter(text: &[u16], part: &[u16]) -> Option<bool> {
    let [wanted @ 0..0x80] = *part else { return None };
    let case_bit = if (wanted as u8).is_ascii_alphabetic() { 0x20 } else { 0 };
    // Four letters at a time, as the lanes of a word.
    let lanes = |unit: u16| u64::from(unit) * 0x0001_0001_0001_0001;
    let (mut seen, mut matches) = (0, 0);
    let mut look = |word: u64| {
        seen |= word;
        matches |= ((word | lanes(case_bit)) ^ lanes(wanted | case_bit)).wrapping_sub(lanes(1));
    };
    let word = |four: &[u16; 4]| four.iter().rev().fold(0, |word, unit| word << 16 | u64::from(*unit));
    match text.last_chunk() {
        Some(last) => text.as_chunks().0.iter().chain([last]).for_each(|four| look(word(four))),
        None => text.iter().for_each(|unit| look(lanes(*unit))),
    }
    // Among ASCII letters, only a match borrows from its lane's top bit.
    (seen & lanes(0xFF80) == 0).then_some(matches & lanes(0x8000) != 0)
}

fn search(text: &[u16], part: &[u16], budget: &mut Budget<'_>) -> Result<bool, Cut> {
    // Short texts are quicker compared at every place than copied.
    let is_simple = |units: &[u16]| units.iter().all(|unit| lower_unit(*unit).is_some());
    if let [first, rest @ ..] = part
        && text.len() <= SHORT_TEXT
        && is_simple(text)
        && is_simple(part)
    {
        budget.charge(10 + 2 * text.len() + text.len() * rest.len() / 8)?;
        let (first, is_same) = (lower_unit(*first), |(a, b): (&u16, &u16)| lower_unit(*a) == lower_unit(*b));
        return Ok(text
            .windows(part.len())
            .any(|place| lower_unit(place[0]) == first && place[1..].iter().zip(rest).all(is_same)));
    }
    let (text, part) = (searchable(text, budget)?, searchable(part, budget)?);
    Ok(memchr::memmem::find(&text, &part).is_some())
}

/// The lower-case text as bytes, such that a match never starts or ends inside a unit.
fn searchable(units: &[u16], budget: &mut Budget<'_>) -> Result<Vec<u8>, Cut> {
    if is_ascii(units) {
        budget.charge(40 + units.len() / 2)?;
        return Ok(units.iter().map(|unit| (*unit as u8).to_ascii_lowercase()).collect());
    }
    budget.pay_for_lowercase(100, units.len())?;
    let mut bytes = Vec::with_capacity(units.len());
    for unit in lowercase(units) {
        let (spelling, count) = unit_bytes(unit);
        bytes.extend_from_slice(&spelling.to_be_bytes()[4 - count..]);
    }
    Ok(bytes)
}
