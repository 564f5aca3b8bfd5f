//! `join`, `letter of`, `length of` and `contains`.

use crate::Cut;
use crate::budget::{Budget, UNCOMMON_STEPS};
use crate::value::text::{MAX_LENGTH, Room, bytes_for};
use crate::value::{Constant, Digits, Value, is_ascii, lower_ascii, lowercase, unit_bytes};

/// Room for a few more letters, so that a word is built in one allocation.
const SPARE: usize = 28;
/// From this length, memory comes fresh from the system, a page fault at a time.
const LONG_TEXT: usize = 1 << 16;
pub(crate) const JOIN_STEPS: usize = 6;

/// `target` becomes `target` joined with `tail`.
#[inline]
pub(crate) fn append(target: &mut Value, tail: &Value, budget: &mut Budget<'_>) -> Result<(), Cut> {
    if is_whole_result(tail, target) {
        *target = tail.clone();
        return budget.charge(JOIN_STEPS);
    }
    let mut digits = Digits::new();
    let tail = budget.print(tail, &mut digits)?;
    budget.charge(JOIN_STEPS + tail.len() / 8)?;
    if !target.try_append(tail) {
        let room = target.room().map_or(Room { front: 0, back: SPARE }, |room| Room { back: growth(target), ..room });
        *target = allocate(budget.print(target, &mut Digits::new())?, tail, room, budget)?;
    }
    Ok(())
}

/// `target` becomes `head` joined with `target`.
#[inline]
pub(crate) fn prepend(target: &mut Value, head: &Value, budget: &mut Budget<'_>) -> Result<(), Cut> {
    if is_whole_result(head, target) {
        *target = head.clone();
        return budget.charge(JOIN_STEPS);
    }
    let mut digits = Digits::new();
    let head = budget.print(head, &mut digits)?;
    budget.charge(JOIN_STEPS + head.len() / 8)?;
    if !target.try_prepend(head) {
        let room = target.room().map_or(Room { front: SPARE, back: 0 }, |room| Room { front: growth(target), ..room });
        *target = allocate(head, budget.print(target, &mut Digits::new())?, room, budget)?;
    }
    Ok(())
}

/// `target` becomes `left` joined with `right`, in its own allocation if that will do.
#[inline]
pub(crate) fn join(target: &mut Value, left: &Value, right: &Value, budget: &mut Budget<'_>) -> Result<(), Cut> {
    let (mut left_digits, mut right_digits) = (Digits::new(), Digits::new());
    let (left, right) = (budget.print(left, &mut left_digits)?, budget.print(right, &mut right_digits)?);
    budget.charge(2 * JOIN_STEPS + (left.len() + right.len()) / 8)?;
    if !target.try_overwrite(left, right) {
        *target = allocate(left, right, Room::default(), budget)?;
    }
    Ok(())
}

/// Whether joining them leaves `part` as it is, which is how most words start.
#[inline]
fn is_whole_result(part: &Value, other: &Value) -> bool {
    other.is(Constant::empty()) && part.as_string().is_some()
}

/// A text that has outgrown its room is likely to go on growing.
fn growth(text: &Value) -> usize {
    SPARE + text.letters().map_or(0, <[u16]>::len)
}

#[inline(never)]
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
    if let [first, rest @ ..] = part
        && text.len() <= SHORT_TEXT
        && is_ascii(text)
        && is_ascii(part)
    {
        budget.charge(10 + text.len() + text.len() * rest.len() / 8)?;
        let is_same = |(a, b): (&u16, &u16)| lower_ascii(*a) == lower_ascii(*b);
        return Ok(text
            .windows(part.len())
            .any(|place| is_same((&place[0], first)) && place[1..].iter().zip(rest).all(is_same)));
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
