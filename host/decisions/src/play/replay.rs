//! Plays a game again just as it was judged, to watch it.

use std::sync::atomic::AtomicBool;

use greenflag_project::Project;
use greenflag_vm::{Limits, Outcome, Program, Setup};

use super::{Observer, Playthrough, play};
use crate::eval::Context;
use crate::{Options, Runner, Spec, Test};

/// What the replays of one project share.
pub struct Replayer<'a>(Context<'a>);

impl<'a> Replayer<'a> {
    /// The arguments are those that the report was made with.
    pub fn new(spec: &'a Spec, project: &'a Project, options: &'a Options<'a>) -> Self {
        Self(crate::evaluate::context(spec, project, options))
    }
}

pub struct Replay<'a> {
    pub replayer: &'a Replayer<'a>,
    pub program: &'a Program,
    pub test: &'a Test,
    pub playthrough: &'a Playthrough,
}

impl Replay<'_> {
    /// `observer` is called at the start and after each frame, and ends the run with an error.
    pub fn watch(&self, setup: &Setup, limits: &Limits, observer: Observer<'_>) -> Outcome {
        let Self { replayer: Replayer(context), program, test, playthrough } = *self;
        match &test.game {
            Some(game) => play(game, context, program, playthrough.clone(), setup, limits, observer).0,
            None => Runner::run(program, setup, limits, context.interrupt),
        }
    }
}

impl Runner for Replay<'_> {
    fn run(&self, setup: &Setup, limits: &Limits, _: Option<&AtomicBool>) -> Outcome {
        self.watch(setup, limits, &mut |_| Ok(()))
    }

    fn program(&self) -> &Program {
        self.program
    }
}

/// For a project whose scripts differ from those of the earlier run.
pub(crate) fn play_like(
    context: &Context<'_>,
    program: &Program,
    test: &Test,
    earlier: &Playthrough,
    steps: u64,
) -> Option<(Outcome, bool)> {
    let game = test.game.as_deref()?;
    let assignment = context.holders(program).assignment(&game.needs).into();
    let setup = test.setup_for(&context.spellings, context.today);
    let limits = context.run_limits(steps);
    let (outcome, played) =
        play(game, context, program, Playthrough { assignment, ..earlier.clone() }, &setup, &limits, &mut |_| Ok(()));
    let is_complete = played.result.is_ok() && outcome.end.cut().is_none();
    Some((outcome, is_complete))
}
