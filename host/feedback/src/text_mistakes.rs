//! Shows the mistakes in a text project, each with its line and a hint.

use greenflag_project::{Alternatives, Mistake, Outline, SettingType, Suggestion, TextError, TextErrors};

use crate::messages::message;
use crate::phrase::Phrase;
use crate::show;

pub(crate) fn describe(errors: &TextErrors) -> Phrase {
    let more = (errors.found > errors.errors.len()).then(|| message!(TextHasMoreMistakes));
    Phrase::paragraphs([message!(TextHasMistakes)].into_iter().chain(errors.errors.iter().map(with_line)).chain(more))
}

fn with_line(error: &TextError) -> Phrase {
    let TextError { line, column, mistake, source, underline } = error;
    let carets = " ".repeat(underline.start) + &"^".repeat(underline.len().max(1));
    let source = Phrase::from(format!("{source}\n{carets}")).indented();
    let (problem, hint) = problem_and_hint(mistake);
    message!(TextMistake { line: *line, column: *column, problem, source, hint })
}

fn problem_and_hint(mistake: &Mistake) -> (Phrase, Phrase) {
    match mistake {
        Mistake::UnreadableLetter => (message!(MistakeUnreadableLetter), message!(FixUnreadableLetter)),
        Mistake::StrayBracket(bracket) => {
            (message!(MistakeStrayBracket { bracket: code(&bracket.to_string()) }), message!(FixStrayBracket))
        }
        Mistake::UnclosedSquareBracket => (unclosed("["), message!(FixUnclosedSquareBracket)),
        Mistake::UnclosedRoundBracket => (unclosed("("), message!(FixUnclosedRoundBracket)),
        Mistake::UnclosedPointedBracket => (unclosed("<"), message!(FixUnclosedPointedBracket)),
        Mistake::IncompleteComparison => (message!(MistakeIncompleteComparison), message!(FixIncompleteComparison)),
        Mistake::NoSuchComparison { operator, replacement } => {
            (message!(MistakeNoSuchBlock { block: code(operator) }), write_instead(replacement))
        }
        Mistake::CrossedOutInSlot => (message!(MistakeCrossedOutInSlot), message!(FixCrossedOutInSlot)),
        Mistake::AllCrossedOut => (message!(MistakeAllCrossedOut), message!(FixAllCrossedOut)),
        Mistake::UnknownMark { mark, similar } => {
            (message!(MistakeUnknownMark { mark: code(mark) }), did_you_mean(similar))
        }

        Mistake::WrongShape { written, right } => {
            (message!(MistakeWrongShape { written: code(written) }), how_to_write(*right))
        }
        Mistake::UnknownVariable { name, suggestion } => {
            let hint = suggestion.as_ref().map_or_else(|| message!(FixUnknownVariable), suggest);
            (message!(MistakeUnknownVariable { name: code(name) }), hint)
        }
        Mistake::UnknownBlock { written, outline, suggestion } => {
            let general = || message!(FixUnknownBlock { is_whole_line: *outline == Outline::Line });
            (
                message!(MistakeUnknownBlock { written: code(written) }),
                suggestion.as_ref().map_or_else(general, suggest),
            )
        }
        Mistake::BadParameter => (message!(MistakeBadParameter), message!(FixBadParameter)),

        Mistake::MenuNeeded { choice } => {
            (message!(MistakeMenuNeeded), message!(FixMenuNeeded { choice: code(choice) }))
        }
        Mistake::NoMenu { as_variable, as_text } => {
            (message!(MistakeNoMenu), message!(FixNoMenu { variable: code(as_variable), text: code(as_text) }))
        }
        Mistake::NotInMenu { typed, alternatives } => {
            let hint = offer(alternatives, |choices| message!(FixNotInMenu { choices }));
            (message!(MistakeNotInMenu { typed: code(typed) }), hint)
        }

        Mistake::ElseIf => (message!(MistakeNoSuchBlock { block: code("else if") }), message!(FixElseIf)),
        Mistake::ElseWithoutIf { open_line } => {
            let hint = open_line.map_or_else(|| message!(FixElseWithoutIf), |line| message!(FixEndFirst { line }));
            (message!(MistakeElseWithoutIf), hint)
        }
        Mistake::EndWithoutBlock => (message!(MistakeEndWithoutBlock), message!(FixEndWithoutBlock)),
        Mistake::MissingEnd(block) => (message!(MistakeMissingEnd { block: code(block) }), message!(FixMissingEnd)),
        Mistake::CannotHoldBlocks => (message!(MistakeCannotHoldBlocks), message!(FixCannotHoldBlocks)),
        Mistake::ValueAsStep => (message!(MistakeValueAsStep), message!(FixValueAsStep)),

        Mistake::DeclaredTwice => (message!(MistakeDeclaredTwice), message!(FixDeclaredTwice)),
        Mistake::SeveralValues => (message!(MistakeSeveralValues), message!(FixSeveralValues)),
        Mistake::BadSoundLength => (message!(MistakeBadSoundLength), message!(FixBadSoundLength)),
        Mistake::BadSavedValue => (message!(MistakeBadSavedValue), message!(FixBadSavedValue)),
        Mistake::SettingWithoutValue(key) => {
            (message!(MistakeSettingWithoutValue { key: code(key) }), message!(FixSettingWithoutValue))
        }
        Mistake::UnknownSetting { key, is_stage, alternatives } => {
            let hint = offer(alternatives, |keys| message!(FixUnknownSetting { keys }));
            (message!(MistakeUnknownSetting { key: code(key), is_stage: *is_stage }), hint)
        }
        Mistake::MisplacedSetting { key, is_stage } => {
            (message!(MistakeUnknownSetting { key: code(key), is_stage: *is_stage }), message!(FixMisplacedSetting))
        }
        Mistake::BadSetting { key, needs } => (message!(MistakeBadSetting { key: code(key) }), ask_for(*needs)),
    }
}

fn suggest(suggestion: &Suggestion) -> Phrase {
    match suggestion {
        Suggestion::Similar(similar) => did_you_mean(similar),
        Suggestion::TooFewSlots(block) => message!(FixTooFewSlots { block: code(block) }),
        Suggestion::TooManySlots(block) => message!(FixTooManySlots { block: code(block) }),
        Suggestion::Operator(replacement) => write_instead(replacement),
        Suggestion::BelongsToOtherSprite => message!(FixBelongsToOtherSprite),
        Suggestion::TextInQuotes => message!(FixTextInQuotes),
        Suggestion::NumberFormat => message!(FixNumberFormat),
        Suggestion::TrueOrFalse => message!(FixTrueOrFalse),
        Suggestion::Power => message!(FixPower),
    }
}

/// Offers the similar word, or else all words in the sentence that `list_all` makes.
fn offer(alternatives: &Alternatives, list_all: fn(Phrase) -> Phrase) -> Phrase {
    match alternatives {
        Alternatives::Similar(similar) => did_you_mean(similar),
        Alternatives::All(words) => list_all(show::comma_separated(words.iter().copied().map(Phrase::from).collect())),
    }
}

fn how_to_write(outline: Outline) -> Phrase {
    match outline {
        Outline::Round => message!(FixShapeOfValue),
        Outline::Pointed => message!(FixShapeOfCondition),
        Outline::Line => message!(FixShapeOfStep),
    }
}

fn ask_for(needs: SettingType) -> Phrase {
    match needs {
        SettingType::Number => message!(FixNeedsNumber),
        SettingType::Boolean => message!(FixNeedsBoolean),
        SettingType::Costume => message!(FixNeedsCostume),
        SettingType::RotationStyle => message!(FixNeedsRotationStyle),
    }
}

fn unclosed(bracket: &str) -> Phrase {
    message!(MistakeUnclosedBracket { bracket: code(bracket) })
}

fn did_you_mean(similar: &str) -> Phrase {
    message!(FixDidYouMean { similar: code(similar) })
}

fn write_instead(replacement: &str) -> Phrase {
    message!(FixWriteInstead { replacement: code(replacement) })
}

fn code(text: &str) -> Phrase {
    message!(Code { text })
}
