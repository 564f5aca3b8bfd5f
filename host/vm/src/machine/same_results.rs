//! Whether a test can tell two runs apart.

use std::collections::BTreeSet;

use crate::{DataName, Outcome, PenLine, Read, Saying, SpriteProperty, State, TargetState, is_error};

/// Lengths that are measured in different places differ by rounding.
const LENGTH_NOISE: f64 = 1e-6;

pub(super) fn reads_the_same(one: &Outcome, other: &Outcome, reads: &BTreeSet<Read>) -> bool {
    if one.end.cut().is_some() || other.end.cut().is_some() {
        return one.end.cut() == other.end.cut();
    }
    Moment::all(one).zip(Moment::all(other)).all(|(one, other)| reads.iter().all(|read| one.agrees(other, read)))
}

/// A run at its end, or at a snapshot.
#[derive(Clone, Copy)]
struct Moment<'a> {
    run: &'a Outcome,
    state: &'a State,
}

impl<'a> Moment<'a> {
    fn all(run: &'a Outcome) -> impl Iterator<Item = Self> {
        run.snapshots.iter().chain([&run.state]).map(move |state| Self { run, state })
    }

    fn agrees(self, other: Self, read: &Read) -> bool {
        let (lines, other_lines) = (&self.state.pen_lines, &other.state.pen_lines);
        match read {
            Read::NoErrorSaid => self.has_said_an_error() == other.has_said_an_error(),
            Read::LastSaid => self.said().next_back() == other.said().next_back(),
            Read::AllSaid => self.said().eq(other.said()),
            Read::LastOutput => self.output().last() == other.output().last(),
            Read::AllOutput => self.output() == other.output(),
            Read::Silence => self.state.is_silent == other.state.is_silent,
            Read::Questions => self.run.questions == other.run.questions,
            Read::Randoms => self.run.randoms == other.run.randoms,
            Read::PenCount => lines.len() == other_lines.len(),
            Read::PenLength => (total_length(lines) - total_length(other_lines)).abs() < LENGTH_NOISE,
            Read::PenLines => lines == other_lines,
            Read::Variable(name) => {
                let of = |moment: Self| moment.data(name.as_ref(), DataName::Variable, |target| &target.variables);
                of(self) == of(other)
            }
            Read::List(name) => {
                let of = |moment: Self| moment.data(name.as_ref(), DataName::List, |target| &target.lists);
                of(self) == of(other)
            }
            Read::Sprite { name, property } => {
                let sprites = self.state.targets.iter().zip(&other.state.targets);
                let properties = property.as_ref().map_or(&SpriteProperty::ALL[..], std::slice::from_ref);
                (sprites.filter(|(sprite, _)| name.as_ref().is_none_or(|name| *name == sprite.name)))
                    .all(|sprites| properties.iter().all(|property| self.sprites_agree(other, sprites, *property)))
            }
        }
    }

    fn sprites_agree(self, other: Self, (a, b): (&TargetState, &TargetState), property: SpriteProperty) -> bool {
        let clones = |moment: Self| moment.state.clones.iter().filter(|clone| clone.name == a.name).count();
        match property {
            SpriteProperty::X => a.x == b.x,
            SpriteProperty::Y => a.y == b.y,
            SpriteProperty::Direction => a.direction == b.direction,
            SpriteProperty::Size => a.size == b.size,
            SpriteProperty::Visible => a.visible == b.visible,
            SpriteProperty::Costume => a.costume_number == b.costume_number,
            SpriteProperty::Layer => a.layer == b.layer,
            SpriteProperty::Bubble => a.bubble == b.bubble,
            SpriteProperty::Clones => clones(self) == clones(other),
        }
    }

    fn output(self) -> &'a [Saying] {
        &self.run.sayings[..self.state.sayings]
    }

    fn said(self) -> impl DoubleEndedIterator<Item = &'a Saying> {
        self.output().iter().filter(|saying| saying.counts_as_said())
    }

    fn has_said_an_error(self) -> bool {
        self.said().next_back().is_some_and(|saying| is_error(&saying.text))
    }

    /// The variables or lists that are read under a name, or all of them.
    fn data<T>(
        self,
        name: Option<&String>,
        kind: fn(String) -> DataName,
        of: fn(&TargetState) -> &Vec<(String, T)>,
    ) -> Vec<&'a T>
    where
        T: 'a,
    {
        let owner = name.and_then(|name| self.state.shared_names.get(&kind(name.clone())));
        let targets = owner.map_or(&self.state.targets[..], |owner| &self.state.targets[*owner..=*owner]);
        let is_read = |(own, _): &&(String, T)| name.is_none_or(|name| name == own);
        targets.iter().flat_map(of).filter(is_read).map(|(_, value)| value).collect()
    }
}

fn total_length(lines: &[PenLine]) -> f64 {
    lines.iter().map(|line| libm::hypot(line.to[0] - line.from[0], line.to[1] - line.from[1])).sum()
}
