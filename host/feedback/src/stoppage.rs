//! Says why the host had to stop its work on a project. No stoppage shows that the project's scripts are wrong.

use greenflag_vm::Cut;
use serde::{Deserialize, Serialize};

use crate::catalogue::Catalogue;
use crate::messages::{self, message};
use crate::phrase::Phrase;
use crate::show;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stoppage {
    /// What was under way, if it was more than loading and testing.
    pub task: Option<Task>,
    pub cause: Cause,
}

/// Work whose time and memory nothing counts beforehand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// A backdrop has no sprite.
    Decode {
        file: String,
        sprite: Option<String>,
        costume: String,
    },
    CompilePlugin(String),
    RunPlugin(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Time,
    Memory,
    Stack,
    /// A bug, or a signal from outside.
    Crash,
}

impl Stoppage {
    /// What happened, and to which costume or plugin, in one line.
    pub fn reason(&self) -> String {
        Catalogue::english().render(&self.phrase())
    }

    /// The reason, and what a learner can do about it.
    pub fn explanation(&self) -> String {
        let advice = match (&self.task, self.cause) {
            (Some(Task::Decode { .. }), _) => message!(AdviceSimplerCostume),
            (None, Cause::Time) => message!(AdviceTryAgain),
            (None, Cause::Memory) => message!(AdviceShrinkProject),
            _ => message!(AdviceOurFault),
        };
        Catalogue::english().render(&Phrase::lines([self.phrase(), advice]))
    }

    /// For a test whose result did not depend on the costume.
    pub fn as_harmless(&self) -> String {
        Catalogue::english().render(&message!(StoppageWithoutEffect { reason: self.phrase() }))
    }

    /// For a row of a table.
    pub fn as_not_tested(&self) -> String {
        Catalogue::english().render(&message!(NotTested { reason: self.phrase() }))
    }

    fn phrase(&self) -> Phrase {
        let cause = match self.cause {
            Cause::Time => messages::Cause::Time,
            Cause::Memory => messages::Cause::Memory,
            Cause::Stack => messages::Cause::Stack,
            Cause::Crash => messages::Cause::Crash,
        };
        let task = match &self.task {
            None => message!(TaskTest),
            Some(Task::Decode { sprite: None, costume, .. }) => message!(TaskBackdrop { name: show::quoted(costume) }),
            Some(Task::Decode { sprite: Some(sprite), costume, .. }) => {
                message!(TaskCostume { sprite: show::plain(sprite), name: show::quoted(costume) })
            }
            Some(Task::CompilePlugin(name)) => message!(TaskCompilePlugin { name: show::quoted(name) }),
            Some(Task::RunPlugin(name)) => message!(TaskRunPlugin { name: show::quoted(name) }),
        };
        message!(TaskStopped { task, cause })
    }
}

/// In one line, why a test has no verdict. `costumes` are those that the host refused to decode.
pub fn describe_enforced_cut(cut: Cut, costumes: &[Stoppage]) -> String {
    let mut costumes = costumes.iter().filter(|_| cut == Cut::Costume);
    let first = costumes.next().unwrap_or(&Stoppage { task: None, cause: Cause::Time });
    std::iter::once(first.as_not_tested()).chain(costumes.map(Stoppage::reason)).collect::<Vec<_>>().join(" ")
}

/// The message of a test that had failed before a stoppage, which took the details with it.
pub fn lost_failure() -> String {
    Catalogue::english().render(&message!(FailedBeforeStoppage))
}
