//! Shows texts, numbers and lists inside sentences, shortened and escaped.

use greenflag_decisions::{Value, without_noise};
use greenflag_project::{Scalar, number_to_text, truncate_bytes};

use crate::harmless;
use crate::messages::message;
use crate::phrase::Phrase;

/// The most bytes that are shown of one text.
const TEXT_BYTES: usize = 400;
/// The most items, and the most bytes, that are shown of one list.
const LIST_ITEMS: usize = 40;
const LIST_BYTES: usize = 1_500;
/// If an item has more bytes than this, each item of its list gets a line.
const INLINE_ITEM_BYTES: usize = 24;
/// Stands for something that is left out. A report ends a shortened list with it too.
pub(crate) const ELLIPSIS: &str = "…";

/// The most letters that are shown of one line of blocks.
pub(crate) const LINE_LETTERS: usize = 100;

/// A name or title, without quotation marks.
pub(crate) fn plain(text: &str) -> Phrase {
    harmless(&truncate_bytes(text, TEXT_BYTES)).into_owned().into()
}

pub(crate) fn quoted(text: &str) -> Phrase {
    message!(Quoted { text: plain(text) })
}

/// Quotes the text, unless it is a number written just as Scratch would write it.
pub(crate) fn text(text: &str) -> Phrase {
    let text = &*without_noise(text);
    let is_number = text.len() <= TEXT_BYTES && text.parse().is_ok_and(|number| number_to_text(number) == text);
    match text {
        "" => message!(EmptyText),
        _ if is_number => text.into(),
        _ => quoted(text),
    }
}

pub(crate) fn number(number: f64) -> Phrase {
    without_noise(&number_to_text(number)).into_owned().into()
}

pub(crate) fn scalar(scalar: &Scalar) -> Phrase {
    text(&scalar.to_string())
}

pub(crate) fn value(value: &Value) -> Phrase {
    match value {
        Value::Text(letters) => text(letters),
        Value::Number(value) => number(*value),
        Value::Array(items) if items.is_empty() => message!(EmptyList),
        Value::Array(items) => comma_separated(first_items(items.iter().map(item), || ELLIPSIS.into())),
        Value::Mapping(_) => message!(Mapping),
    }
}

pub(crate) fn item(item: &Value) -> Phrase {
    match item {
        Value::Text(letters) if **letters == *ELLIPSIS => ELLIPSIS.into(),
        Value::Array(_) => message!(InnerList),
        _ => value(item),
    }
}

/// The first items of a list that has `length` in all, laid out to follow a colon.
pub(crate) fn items(items: impl Iterator<Item = Phrase>, length: usize) -> Phrase {
    let items = first_items(items, || message!(ItemsLeftOut { count: length }));
    if items.iter().all(|item| item.approximate_bytes() <= INLINE_ITEM_BYTES) {
        message!(ItemsOnSameLine { list: comma_separated(items) })
    } else {
        Phrase::lines(["".into(), Phrase::lines(items).indented()])
    }
}

/// As many items as fit. If there are more, `rest` stands for them.
fn first_items(items: impl Iterator<Item = Phrase>, rest: impl FnOnce() -> Phrase) -> Vec<Phrase> {
    let (mut shown, mut bytes, ellipsis) = (Vec::new(), 0, Phrase::from(ELLIPSIS));
    for item in items {
        if shown.len() >= LIST_ITEMS || bytes >= LIST_BYTES || item == ellipsis {
            shown.push(rest());
            break;
        }
        bytes += item.approximate_bytes();
        shown.push(item);
    }
    shown
}

/// As in `a, b, c`.
pub(crate) fn comma_separated(parts: Vec<Phrase>) -> Phrase {
    Phrase::joined(parts, message!(ListSeparator))
}

/// As in `a, b and c`.
pub(crate) fn enumeration(mut parts: Vec<Phrase>) -> Phrase {
    let has_several = parts.len() > 1;
    match parts.pop_if(|_| has_several) {
        Some(last) => message!(ListWithLast { others: comma_separated(parts), last }),
        None => comma_separated(parts),
    }
}
