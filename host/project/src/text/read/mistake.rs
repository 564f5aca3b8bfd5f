//! The kinds of mistake in a text project. Text from the project is shortened and safe to print.

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    /// The line is not valid UTF-8.
    UnreadableLetter,
    /// This closing bracket has no opening one.
    StrayBracket(char),
    UnclosedSquareBracket,
    UnclosedRoundBracket,
    UnclosedPointedBracket,
    /// A `<` or `>` has no slot after it.
    IncompleteComparison,
    /// Scratch lacks an operator such as `<=`, and `replacement` does the same.
    NoSuchComparison {
        operator: &'static str,
        replacement: &'static str,
    },
    /// A block in a slot is marked with `-`.
    CrossedOutInSlot,
    /// Every block is marked with `-`.
    AllCrossedOut,
    /// A word after `::` looks like a misspelling of `similar`.
    UnknownMark {
        mark: String,
        similar: String,
    },

    /// The block exists, but it is written with other brackets.
    WrongShape {
        written: String,
        right: Outline,
    },
    UnknownVariable {
        name: String,
        suggestion: Option<Suggestion>,
    },
    UnknownBlock {
        written: String,
        outline: Outline,
        suggestion: Option<Suggestion>,
    },
    /// A `define` has something other than a name in a slot.
    BadParameter,

    /// A slot is a fixed menu and holds something else. `choice` is that, written as a choice.
    MenuNeeded {
        choice: String,
    },
    /// A slot without a menu holds a choice. The fields are the two other ways to write it.
    NoMenu {
        as_variable: String,
        as_text: String,
    },
    NotInMenu {
        typed: String,
        alternatives: Alternatives,
    },

    ElseIf,
    /// `open_line` is where the innermost block without an `end` starts.
    ElseWithoutIf {
        open_line: Option<usize>,
    },
    EndWithoutBlock,
    /// Holds the block's first word.
    MissingEnd(String),
    /// A `{` follows a block that cannot hold others.
    CannotHoldBlocks,
    /// A reporter is on a line of its own inside a script.
    ValueAsStep,

    DeclaredTwice,
    /// A `//Variable:` line has more than one value.
    SeveralValues,
    BadSoundLength,
    BadSavedValue,
    /// Holds the key of a `//State:` line that no value follows.
    SettingWithoutValue(String),
    UnknownSetting {
        key: String,
        is_stage: bool,
        alternatives: Alternatives,
    },
    /// The key is only for sprites and is given for the stage, or the other way round.
    MisplacedSetting {
        key: String,
        is_stage: bool,
    },
    BadSetting {
        key: String,
        needs: SettingType,
    },
}

/// The brackets around a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outline {
    /// It has none, and takes a whole line.
    Line,
    Round,
    Pointed,
}

/// What could be written in place of a word that is not in a fixed set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Alternatives {
    Similar(String),
    /// The whole set, since none of it is similar.
    All(Vec<&'static str>),
}

/// A guess at what an unknown block or variable was meant to be.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Suggestion {
    Similar(String),
    /// It is this block, with too few slots in brackets.
    TooFewSlots(String),
    /// It is this block, with several things in one slot.
    TooManySlots(String),
    /// It is another language's operator, which Scratch writes like this.
    Operator(&'static str),
    BelongsToOtherSprite,
    TextInQuotes,
    /// It is a number with a comma, a space or a typographic minus.
    NumberFormat,
    TrueOrFalse,
    Power,
}

/// What a key of a `//State:` line takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SettingType {
    Number,
    Boolean,
    Costume,
    RotationStyle,
}
