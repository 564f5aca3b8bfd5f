//! The texts that a program or a run starts with. Values point to them without counting, so that a copy is cheap.
//!
//! Such a value must not outlive its pool. Other modules therefore hold a [`Literal`], which is an index, and get an
//! uncounted value from it only inside [`Pool::lend_to_run`].

use greenflag_project::{Scalar, utf16};

use super::constant::assert_statics_can_be_boxed;
use super::js_number::parse_number;
use super::letter_case::Key;
use super::text::{Header, Room, assert_can_box, boxed, bytes_for};
use super::{BOXED, COUNTED, Constant, Value};

/// A [`Constant`], or the index of a text in a [`Pool`]. No constant has the tag [`COUNTED`], so that marks an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Literal(u64);

impl From<Constant> for Literal {
    fn from(constant: Constant) -> Self {
        Self(constant.bits())
    }
}

/// Owns the texts of literals.
pub(crate) struct Pool {
    /// A chunk never grows past its capacity, so the texts in it stay where they are.
    chunks: Vec<Vec<u64>>,
    /// The boxed address of each text.
    texts: Vec<u64>,
    /// A buffer that is reused for each new text.
    units: Vec<u16>,
}

impl Default for Pool {
    fn default() -> Self {
        assert_statics_can_be_boxed();
        Self { chunks: Vec::new(), texts: Vec::new(), units: Vec::new() }
    }
}

impl Pool {
    const CHUNK_WORDS: usize = 512;

    pub(crate) fn scalar(&mut self, scalar: &Scalar) -> Literal {
        match scalar {
            Scalar::Number(number) => Constant::number(*number).into(),
            Scalar::Bool(value) => Constant::boolean(*value).into(),
            Scalar::Text(text) => self.text(text),
        }
    }

    pub(crate) fn text(&mut self, text: &str) -> Literal {
        self.units.clear();
        self.units.extend(utf16(text));
        let units = match self.units.as_slice() {
            [] => return Constant::empty().into(),
            [unit] => return Constant::letter(*unit).into(),
            units => units,
        };
        let words = bytes_for(units.len()).div_ceil(8);
        if self.chunks.last().is_none_or(|chunk| chunk.capacity() - chunk.len() < words) {
            self.chunks.push(Vec::with_capacity(words.max(Self::CHUNK_WORDS)));
        }
        let chunk = self.chunks.last_mut().expect("one was just pushed");
        let start = chunk.len();
        chunk.extend(std::iter::repeat_n(0, words));
        let header = chunk.as_mut_ptr().wrapping_add(start).cast::<Header>();
        assert_can_box(header.addr());
        // SAFETY: the `words` from `start` are aligned, unused, and enough for the header and the units.
        unsafe {
            header.write(Header::new(parse_number(units), Key::of(units), units.len()));
            std::ptr::copy_nonoverlapping(units.as_ptr(), header.add(1).cast(), units.len());
        }
        self.texts.push(boxed(BOXED, header));
        Literal(COUNTED + self.texts.len() as u64 - 1)
    }

    /// The literal as a value that owns a copy of its text.
    pub(crate) fn copy(&self, literal: Literal) -> Value {
        // SAFETY: the value is returned only if it is a constant.
        let value = unsafe { self.uncounted(literal) };
        match value.letters() {
            Some(units) if literal.0 >= COUNTED => Value::joined(units, &[], Room::default()),
            _ => value,
        }
    }

    /// The literal as a value that points into this pool.
    ///
    /// # Safety
    /// Neither the value nor any clone of it is read after the pool is dropped.
    #[inline]
    pub(crate) unsafe fn uncounted(&self, literal: Literal) -> Value {
        Value::from_bits(literal.0.checked_sub(COUNTED).map_or(literal.0, |index| self.texts[index as usize]))
    }

    /// Lets `run` make uncounted values, which it must not store outside itself.
    /// It cannot return one or put one into the program, because a value is neither `Send` nor `Sync`.
    pub(crate) fn lend_to_run<R: Send>(&self, run: impl FnOnce(RunTexts<'_>) -> R) -> R {
        run(RunTexts { program: self, inputs: &mut Self::default() })
    }
}

/// Makes the uncounted values of one run. It only borrows the pools, so nothing in the run can free their texts.
pub(crate) struct RunTexts<'r> {
    program: &'r Pool,
    /// The texts that the setup and the player give.
    inputs: &'r mut Pool,
}

impl RunTexts<'_> {
    #[inline]
    pub(crate) fn literal(&self, literal: Literal) -> Value {
        // SAFETY: the value stays inside `lend_to_run`, which borrows the pool.
        unsafe { self.program.uncounted(literal) }
    }

    pub(crate) fn input(&mut self, scalar: &Scalar) -> Value {
        let literal = self.inputs.scalar(scalar);
        // SAFETY: the value stays inside `lend_to_run`, which owns the pool.
        unsafe { self.inputs.uncounted(literal) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_outlives_its_pool() {
        let mut pool = Pool::default();
        let scalars = [Scalar::from("some text"), "a".into(), "".into(), Scalar::Bool(true), Scalar::Number(-1.5)];
        let literals = scalars.each_ref().map(|scalar| pool.scalar(scalar));
        let copies = literals.map(|literal| pool.copy(literal));
        drop(pool);
        assert!(copies[0].is_counted());
        assert_eq!(copies.map(|copy| copy.to_scalar()), scalars);
    }
}
