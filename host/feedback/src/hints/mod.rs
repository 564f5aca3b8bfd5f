//! Hints name likely causes of a failure. Each is a function, and [`REGISTRY`] puts them in order.

mod common_mistakes;
mod incidents;
mod missing_names;
mod nothing_said;
mod starting_project;

use greenflag_decisions::{Attempt, Test};

pub(crate) use self::missing_names::{NameAdvisor, never_written};
use crate::block_locations::BlockLocations;
use crate::phrase::Phrase;
use crate::project_facts::ProjectFacts;
use crate::{Bug, Observation, Upload};

/// More hints than this would distract from the failure itself.
const MOST_HINTS: usize = 3;

/// Every hint, with the most helpful first.
static REGISTRY: &[Hint] = &[
    Hint::Alone(starting_project::untouched),
    Hint::Always(starting_project::stub_block_left),
    Hint::Always(common_mistakes::no_flag_script),
    Hint::Several(missing_names::missing_names),
    Hint::IfFirst(|failed| failed.bugs.iter().find(|bug| bug.block.is_none()).map(|bug| Phrase::from(&*bug.text))),
    Hint::IfFirst(common_mistakes::too_few_questions),
    Hint::IfFirst(common_mistakes::name_typed_as_text),
    Hint::IfFirst(common_mistakes::answer_unused),
    Hint::IfFirst(common_mistakes::answer_before_ask),
    Hint::IfFirst(common_mistakes::old_value),
    Hint::IfFirst(common_mistakes::said_more),
    Hint::IfFirst(common_mistakes::say_then_stop),
    Hint::IfFirst(common_mistakes::no_pen_down),
    Hint::IfFirst(common_mistakes::key_checked_once),
    Hint::IfFirst(common_mistakes::script_never_starts),
    Hint::Guesses(incidents::incidents),
    Hint::Always(nothing_said::think_instead_of_say),
    Hint::IfFirst(nothing_said::script_never_starts),
    Hint::IfFirst(nothing_said::say_not_reached),
    Hint::IfFirst(nothing_said::loose_say),
    Hint::IfFirst(nothing_said::no_say),
];

/// A function that finds a hint, and how that hint combines with others.
enum Hint {
    /// It takes the place of all other hints.
    Alone(fn(&FailedTest<'_, '_>) -> Option<Phrase>),
    Always(fn(&FailedTest<'_, '_>) -> Option<Phrase>),
    /// It is a guess, so it is given only if no earlier hint is.
    IfFirst(fn(&FailedTest<'_, '_>) -> Option<Phrase>),
    /// There is one for each name or block that it applies to.
    Several(fn(&mut FailedTest<'_, '_>) -> Vec<Phrase>),
    /// The same, but they may be about an innocent block.
    Guesses(fn(&mut FailedTest<'_, '_>) -> Vec<Phrase>),
}

/// All that a hint can look at.
pub(crate) struct FailedTest<'a, 'p> {
    pub test: &'a Test,
    pub attempt: &'a Attempt,
    pub observation: Option<&'a Observation>,
    pub upload: Option<Upload<'a>>,
    pub project: &'a ProjectFacts,
    pub locations: &'a mut BlockLocations<'p>,
    pub names: &'a mut NameAdvisor<'p>,
    pub bugs: &'a [Bug],
    /// Whether the learner is shown the block at fault. No guess is made then.
    pub is_diagnosed: bool,
}

pub(crate) fn find(failed: &mut FailedTest<'_, '_>) -> Vec<Phrase> {
    let mut hints = Vec::new();
    for hint in REGISTRY {
        match hint {
            Hint::Alone(find) => {
                if let Some(hint) = find(failed) {
                    return vec![hint];
                }
            }
            Hint::IfFirst(_) | Hint::Guesses(_) if failed.is_diagnosed => {}
            Hint::IfFirst(_) if !hints.is_empty() => {}
            Hint::Always(find) | Hint::IfFirst(find) => hints.extend(find(failed)),
            Hint::Several(find) | Hint::Guesses(find) => hints.extend(find(failed)),
        }
    }
    hints.truncate(MOST_HINTS);
    hints
}
