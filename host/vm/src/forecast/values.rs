//! All the values that a slot may hold from now on.

use crate::ops::math::{Arithmetic, Function};
use crate::value::{Digits, Value};

/// No run lasts long enough to change one variable this often, so a loop that needs more rounds counts as endless.
const MOST_CHANGES: f64 = 1e11;
/// A range that has grown this often is taken to go on growing.
const GROWTHS_BEFORE_WIDENING: u8 = 3;

#[derive(Clone, Debug)]
pub(super) enum Values {
    One(Value),
    /// Values that calculate and compare as numbers in this range, whether or not they are texts.
    Between(f64, f64),
    /// Texts of at least this many letters.
    LongText(usize),
    Any,
}

impl Values {
    pub(super) fn boolean(truth: Option<bool>) -> Self {
        truth.map_or(Self::Any, |truth| Self::One(Value::boolean(truth)))
    }

    /// A range that is open at both ends could hide NaN, which compares as a text.
    pub(super) fn between(low: f64, high: f64) -> Self {
        if low <= high && (low, high) != (f64::NEG_INFINITY, f64::INFINITY) {
            Self::Between(low, high)
        } else {
            Self::Any
        }
    }

    pub(super) fn one(&self) -> Option<&Value> {
        if let Self::One(value) = self { Some(value) } else { None }
    }

    pub(super) fn truth(&self) -> Option<bool> {
        self.one().map(Value::to_boolean)
    }

    /// The range, if they all compare as numbers.
    pub(super) fn range(&self) -> Option<(f64, f64)> {
        match self {
            Self::One(value) => Some(value.strict_number()).filter(|number| !number.is_nan()).map(|it| (it, it)),
            Self::Between(low, high) => Some((*low, *high)),
            Self::LongText(_) | Self::Any => None,
        }
    }

    /// The range once they are cast to numbers.
    pub(super) fn numbers(&self) -> (f64, f64) {
        let otherwise = if self.one().is_some() { (0.0, 0.0) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        self.range().unwrap_or(otherwise)
    }

    /// How many letters each of them has at least.
    pub(super) fn least_letters(&self) -> usize {
        match self {
            Self::One(value) => value.to_units(&mut Digits::new()).len(),
            Self::LongText(letters) => *letters,
            Self::Between(..) | Self::Any => 0,
        }
    }

    pub(super) fn long_text(letters: usize) -> Self {
        if letters == 0 { Self::Any } else { Self::LongText(letters) }
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::One(a), Self::One(b)) => {
                a.payload() == b.payload() || a.as_string().is_some_and(|units| Some(units) == b.as_string())
            }
            (Self::Between(..), Self::Between(..)) => self.range() == other.range(),
            (Self::LongText(a), Self::LongText(b)) => a == b,
            (Self::Any, Self::Any) => true,
            _ => false,
        }
    }

    pub(super) fn union(&self, other: &Self) -> Self {
        match self.range().zip(other.range()) {
            _ if self.is_same(other) => self.clone(),
            Some((a, b)) => Self::between(a.0.min(b.0), a.1.max(b.1)),
            None => Self::long_text(self.least_letters().min(other.least_letters())),
        }
    }

    pub(super) fn calculate(operator: Arithmetic, a: &Self, b: &Self) -> Self {
        let (a, b) = (a.numbers(), b.numbers());
        let holds_zero = |(low, high): (f64, f64)| low <= 0.0 && high >= 0.0;
        let is_finite = |(low, high): (f64, f64)| low.is_finite() && high.is_finite();
        match operator {
            Arithmetic::Modulo if a.0 >= 0.0 && a.1 < b.0 => Self::between(a.0, a.1),
            Arithmetic::Modulo if is_finite(a) && b.0 > 0.0 => Self::between(0.0, b.1),
            Arithmetic::Modulo => Self::Any,
            Arithmetic::Divide if holds_zero(b) => Self::Any,
            _ => {
                let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| operator.apply(a, b));
                if corners.iter().any(|corner| corner.is_nan()) {
                    return Self::Any;
                }
                Self::between(
                    corners.into_iter().fold(f64::INFINITY, f64::min),
                    corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
                )
            }
        }
    }

    pub(super) fn apply(&self, function: Function) -> Self {
        let (low, high) = self.numbers();
        match function {
            Function::Abs => Self::between(low.max(-high).max(0.0), high.max(-low)),
            Function::Round | Function::Floor | Function::Ceiling => {
                Self::between(function.apply(low), function.apply(high))
            }
            Function::Sqrt if low >= 0.0 => Self::between(low.sqrt(), high.sqrt()),
            _ => Self::Any,
        }
    }

    pub(super) fn is_less(&self, other: &Self) -> Option<bool> {
        let (a, b) = self.range().zip(other.range())?;
        if a.1 < b.0 { Some(true) } else { (a.0 >= b.1).then_some(false) }
    }

    pub(super) fn is_equal(&self, other: &Self) -> Option<bool> {
        let is_word = |values: &Self| values.one().is_some() && values.range().is_none();
        let are_apart = match (self.range(), other.range()) {
            (Some(a), Some(b)) => a.1 < b.0 || b.1 < a.0,
            (Some(range), None) | (None, Some(range)) => {
                range.0.is_finite() && range.1.is_finite() && (is_word(self) || is_word(other))
            }
            // Lower case makes no text shorter, and none more than twice as long.
            (None, None) => [(self, other), (other, self)]
                .iter()
                .any(|(word, long)| is_word(word) && 2 * word.least_letters() < long.least_letters()),
        };
        are_apart.then_some(false)
    }
}

/// A variable, parameter or loop counter: what it is set to, and the amounts by which it is changed.
#[derive(Clone)]
pub(super) struct Variable {
    set_to: Values,
    /// The least and the most. The range includes 0.
    changed_by: (f64, f64),
    /// The greatest whole number that all amounts are multiples of, if there is one. It is 0 before the first.
    stride: Option<u32>,
    growths: u8,
}

impl Variable {
    pub(super) fn new(set_to: Values) -> Self {
        Self { set_to, changed_by: (0.0, 0.0), stride: Some(0), growths: 0 }
    }

    pub(super) fn values(&self) -> Values {
        match (self.changed_by, self.set_to.range()) {
            ((0.0, 0.0), _) => self.set_to.clone(),
            ((down, up), Some((low, high))) => Values::between(low + down * MOST_CHANGES, high + up * MOST_CHANGES),
            (_, None) => Values::Any,
        }
    }

    /// A value that leaves the same remainder as all others when it is divided by `divisor`.
    pub(super) fn congruent_value(&self, divisor: f64) -> Option<f64> {
        const EXACT: f64 = (1_u64 << 53) as f64;
        let (start, (low, high)) = (self.set_to.one()?.to_number(), self.values().range()?);
        let is_exact = start.fract() == 0.0 && divisor.fract() == 0.0 && -EXACT < low && high < EXACT;
        (is_exact && divisor > 0.0 && f64::from(self.stride?) % divisor == 0.0).then_some(start)
    }

    /// These two return whether there is anything new in that.
    pub(super) fn set_to(&mut self, values: &Values) -> bool {
        let mut union = self.set_to.union(values);
        if union.is_same(&self.set_to) {
            return false;
        }
        if let Some((old, new)) = self.set_to.range().zip(union.range()) {
            let (low, high) = self.widened(old, new);
            union = Values::between(low, high);
        }
        self.set_to = union;
        true
    }

    pub(super) fn change_by(&mut self, (low, high): (f64, f64)) -> bool {
        let (old, new) = (self.changed_by, (self.changed_by.0.min(low), self.changed_by.1.max(high)));
        if new != old {
            self.changed_by = self.widened(old, new);
        }
        let amount = Some(low.abs() as u32).filter(|amount| low == high && f64::from(*amount) == low.abs());
        let stride = self.stride.zip(amount).map(|(stride, amount)| greatest_common_divisor(stride, amount));
        std::mem::replace(&mut self.stride, stride) != stride || new != old
    }

    fn widened(&mut self, old: (f64, f64), new: (f64, f64)) -> (f64, f64) {
        self.growths = self.growths.saturating_add(1);
        if self.growths <= GROWTHS_BEFORE_WIDENING {
            return new;
        }
        // Many values come ever closer to 0 without passing it.
        let beyond = |bound: f64, infinity: f64| if bound * infinity < 0.0 { 0.0 } else { infinity };
        let low = if new.0 < old.0 { beyond(new.0, f64::NEG_INFINITY) } else { new.0 };
        (low, if new.1 > old.1 { beyond(new.1, f64::INFINITY) } else { new.1 })
    }
}

fn greatest_common_divisor(a: u32, b: u32) -> u32 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
