//! What a comparison asks for, as in "Cat's x should be above 0".

use greenflag_decisions::node::{Comparison, Selector, short_constant};
use greenflag_decisions::{Node, Operand, Source, Value};

use crate::noun::Nouns;
use crate::words;

const MOST_PARTS: usize = 12;

/// A criterion that looks at values, taken apart.
pub(crate) struct Claim<'a> {
    /// What it is about, and the place of that among a finding's values. Without one, the last thing said.
    pub subject: Option<(&'a Operand, usize)>,
    /// What the subject is held against, and its place.
    pub standard: Option<(&'a Operand, usize)>,
    pub relation: Relation<'a>,
    /// Whether the relation should hold.
    pub wanted: bool,
}

#[derive(Clone, Copy)]
pub(crate) enum Relation<'a> {
    Equal,
    /// With words such as "above".
    Order(&'static str),
    Near(&'a Operand),
    RoundsTo,
    List,
    ListInAnyOrder,
    /// The project's reply is the empty text.
    Silence,
    Error,
    ContainsText,
    ContainsParts(&'a [Operand]),
    ContainsNumber,
    ContainsOnlyNumber,
    Pattern,
}

impl<'a> Claim<'a> {
    /// What it takes for `criterion` to have the result `wanted`.
    pub(crate) fn of(criterion: &'a Node, wanted: bool) -> Option<Self> {
        let claim =
            |subject, standard, relation| Self { subject: Some(subject), standard: Some(standard), relation, wanted };
        let compare = |sides: &'a Comparison, relation, mirrored| {
            if sides.l.constant().is_some() && sides.r.constant().is_none() {
                claim((&sides.r, 1), (&sides.l, 0), mirrored)
            } else {
                claim((&sides.l, 0), (&sides.r, 1), relation)
            }
        };
        let order = |sides, words, mirrored| compare(sides, Relation::Order(words), Relation::Order(mirrored));
        let error = |wanted| Self { subject: None, standard: None, relation: Relation::Error, wanted };
        Some(match criterion {
            Node::Equal(sides) => compare(sides, Relation::Equal, Relation::Equal),
            Node::Unequal(sides) => Self { wanted: !wanted, ..compare(sides, Relation::Equal, Relation::Equal) },
            Node::Below(sides) => order(sides, "below", "above"),
            Node::Above(sides) => order(sides, "above", "below"),
            Node::AtMost(sides) => order(sides, "at most", "at least"),
            Node::AtLeast(sides) => order(sides, "at least", "at most"),
            Node::Near { l, r, within, .. } => claim((l, 0), (r, 1), Relation::Near(within)),
            Node::SameValue(Comparison { l, r, .. }) => {
                let relation = match r.constant() {
                    Some(Value::Number(number)) if number.fract() != 0.0 => Relation::RoundsTo,
                    Some(Value::Text(text)) if wanted && text.is_empty() && is_reply(l) => Relation::Silence,
                    _ => Relation::Equal,
                };
                claim((l, 0), (r, 1), relation)
            }
            Node::EqualLists { l, r, .. } => claim((l, 0), (r, 1), Relation::List),
            Node::SameItems(sides) => claim((&sides.l, 0), (&sides.r, 1), Relation::ListInAnyOrder),
            Node::ErrorSaid { .. } => error(wanted),
            Node::NoErrorSaid { .. } => error(!wanted),
            Node::ContainText(parts) => claim((&parts.sup, 1), (&parts.sub, 0), Relation::ContainsText),
            Node::ContainNum(parts) => claim((&parts.sup, 1), (&parts.sub, 0), Relation::ContainsNumber),
            Node::ContainOnlynum(parts) => claim((&parts.sup, 1), (&parts.sub, 0), Relation::ContainsOnlyNumber),
            Node::Regex { pattern, sup, .. } => claim((sup, 1), (pattern, 0), Relation::Pattern),
            Node::ContainWgap { sup, a, .. } => {
                Self { subject: Some((sup, 0)), standard: None, relation: Relation::ContainsParts(a), wanted }
            }
            _ => return None,
        })
    }

    pub(crate) fn found<'v>(&self, values: &'v [Value]) -> Option<&'v Value> {
        values.get(self.subject.map_or(0, |(_, place)| place))
    }

    /// What a finding held that against. Long ones are shortened alike, unlike [`Self::expected`].
    pub(crate) fn held_against<'v>(&self, values: &'v [Value]) -> Option<&'v Value> {
        values.get(self.standard?.1)
    }

    /// The part of the run that it is about.
    pub(crate) fn selector(&self) -> Option<Selector<'a>> {
        Selector::of(self.subject?.0)
    }

    /// The value of the standard, from a finding's `values` or from the spec.
    pub(crate) fn expected<'v>(&'v self, values: &'v [Value]) -> Option<&'v Value> {
        let (standard, place) = self.standard?;
        standard.constant().or_else(|| values.get(place))
    }

    /// The sprite, if this is about whether it is shown.
    pub(crate) fn shown_sprite(&self) -> Option<String> {
        let selector = self.selector()?;
        let is_about_showing = selector.source == Source::Sprites && &*selector.key(1)? == "visible";
        let sprite = selector.key(0).filter(|_| is_about_showing && matches!(self.relation, Relation::Equal))?;
        Some(words::plain(&sprite))
    }

    /// Without a full stop, and perhaps with a list on further lines. `values` are a finding's, or none.
    pub(crate) fn words(&self, nouns: &Nouns<'_>, values: &[Value]) -> String {
        let should = if self.wanted { "should" } else { "should not" };
        if let (Some(sprite), Some(expected), Some((subject, _))) =
            (self.shown_sprite(), self.expected(values), self.subject)
        {
            return nouns.dated(format!("{sprite} {should} be {}", shown_or_hidden(expected)), subject);
        }
        let mut subject = self.subject.map_or_else(|| "the last thing said".to_owned(), |(node, _)| nouns.of(node));
        let standard = match (self.standard, self.expected(values)) {
            (Some((node, _)), Some(value)) if node.constant().is_none() => {
                format!("{} ({})", words::value(value), nouns.of(node))
            }
            (Some((node, _)), _) => nouns.of(node),
            (None, _) => String::new(),
        };
        let number = format!("the number {}{standard}", if self.expected(values).is_some() { "" } else { "given by " });
        let predicate = match self.relation {
            Relation::Equal => format!("be {standard}"),
            Relation::Order(order) => format!("be {order} {standard}"),
            Relation::Near(_) if self.is_about_position() => format!("be {standard}"),
            Relation::Near(within) => format!("be {standard} (give or take {})", nouns.of(within)),
            Relation::RoundsTo => format!("be {standard}, or round to that"),
            Relation::List => self.holding(nouns, values, ""),
            Relation::ListInAnyOrder => self.holding(nouns, values, ", in any order"),
            Relation::Silence => return "your project should say nothing, or only an empty text".to_owned(),
            Relation::Error if self.wanted => "start with \"error\"".to_owned(),
            Relation::Error => return "your project should not say an error".to_owned(),
            Relation::ContainsText => format!("contain {standard}"),
            Relation::ContainsParts(parts) => {
                let mut named: Vec<_> = parts.iter().take(MOST_PARTS).map(|part| nouns.of(part)).collect();
                named.extend((parts.len() > MOST_PARTS).then(|| "more".to_owned()));
                format!("contain {}", named.join(", then "))
            }
            Relation::ContainsNumber => format!("contain {number}"),
            Relation::ContainsOnlyNumber => format!("contain {number} and no other number"),
            Relation::Pattern => {
                if self.selector().is_some_and(|selector| selector.is_array()) {
                    let how_many = if self.wanted { "at least one" } else { "none" };
                    subject = format!("{how_many} of {subject}");
                    return format!("{subject} should fit the pattern {standard}");
                }
                format!("fit the pattern {standard}")
            }
        };
        format!("{subject} {should} {predicate}")
    }

    /// Whether the tolerance only hides rounding on the stage, which is not worth a learner's attention.
    fn is_about_position(&self) -> bool {
        const UNSEEN: f64 = 0.01;
        let Relation::Near(within) = self.relation else { return false };
        short_constant(within).and_then(Value::number).is_some_and(|within| within <= UNSEEN)
            && self.selector().is_some_and(|selector| selector.source == Source::Sprites)
    }

    fn holding(&self, nouns: &Nouns<'_>, values: &[Value], order: &str) -> String {
        match (self.expected(values).map(Value::items), self.standard) {
            (Some([]), _) => "be empty".to_owned(),
            (Some(items), _) => {
                let order = if items.len() > 1 { order } else { "" };
                format!("hold{order}:{}", words::listing(items.iter().map(words::item), items.len()))
            }
            (None, Some((standard, _))) => format!("hold the same items as {}{order}", nouns.of(standard)),
            (None, None) => String::new(),
        }
    }

    /// Whether its words end in a list of items, which takes no full stop.
    pub(crate) fn ends_in_list(&self, values: &[Value]) -> bool {
        matches!(self.relation, Relation::List | Relation::ListInAnyOrder)
            && self.expected(values).is_some_and(|list| !list.items().is_empty())
    }
}

fn is_reply(node: &Node) -> bool {
    Selector::of(node).is_some_and(|selector| selector.source == Source::Reply)
}

pub(crate) fn shown_or_hidden(visible: &Value) -> &'static str {
    if visible.text().as_deref() == Some("true") { "shown" } else { "hidden" }
}
