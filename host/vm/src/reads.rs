//! The parts of a run that a test looks at.

/// One part of a run that a test looks at. An absent name or property stands for all of them.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Read {
    /// Only that the last thing said is no error.
    NoErrorSaid,
    /// The last `say` that was not empty.
    LastSaid,
    AllSaid,
    /// The last `say` or `think`, even an empty one.
    LastOutput,
    AllOutput,
    /// [`crate::State::is_silent`].
    Silence,
    Questions,
    Randoms,
    /// How many lines the pen has drawn.
    PenCount,
    PenLength,
    PenLines,
    Variable(Option<String>),
    List(Option<String>),
    Sprite {
        name: Option<String>,
        property: Option<SpriteProperty>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SpriteProperty {
    X,
    Y,
    Direction,
    Size,
    Visible,
    Costume,
    Layer,
    Bubble,
    /// How many clones it has.
    Clones,
}

impl SpriteProperty {
    pub(crate) const ALL: [Self; 9] = [
        Self::X,
        Self::Y,
        Self::Direction,
        Self::Size,
        Self::Visible,
        Self::Costume,
        Self::Layer,
        Self::Bubble,
        Self::Clones,
    ];
}

/// The name of a variable or of a list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum DataName {
    Variable(String),
    List(String),
}

/// Whether a saying reports an error, which it does by starting with that word in any letter case.
pub fn is_error(said: &str) -> bool {
    const START: &str = "error";
    said.get(..START.len()).is_some_and(|start| start.eq_ignore_ascii_case(START))
}
