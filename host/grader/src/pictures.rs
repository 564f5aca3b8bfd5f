//! Pictures of a test, made by running it again.

use greenflag_decisions::{GameFailure, MainTest, Replay, Replayer, Spellings, TestReport};
use greenflag_vm::{Cut, End, FRAMES_A_SECOND, Host, Limits, LiveRun, Outcome, Pixels, Setup};

use crate::GradedProject;

/// An animation shows this many frames before the failure, and one in so many of them.
const ANIMATED_FRAMES: u64 = 4 * FRAMES_A_SECOND;
const FRAMES_PER_PICTURE: u64 = 3;

/// What drawing one animation may take. A stage full of big clones takes longer than is worth waiting.
const ANIMATION_STEPS: u64 = 1_000_000_000;

/// How one test of a game went wrong.
pub struct FailurePicture {
    /// The test's place in the spec, from 1.
    pub number: usize,
    /// Whether it shows the seconds before the failure, and not just that moment.
    pub is_animated: bool,
    /// Nothing if drawing it took too long.
    pub png: Option<Vec<u8>>,
}

impl GradedProject<'_> {
    /// The stage at the end of a test, which for a game that went wrong is that moment. It is a PNG file.
    pub fn picture(&self, test: &MainTest, result: &TestReport) -> Option<Vec<u8>> {
        self.run_again(test, result, u64::MAX, &mut |_| Ok(()))?.picture
    }

    /// For each test of a game that did not pass: first all moments, and then the animations, which take longer.
    pub fn failure_pictures(&self) -> impl Iterator<Item = FailurePicture> {
        [false, true].into_iter().flat_map(move |is_animated| {
            (1..).zip(self.spec.tests().zip(self.report.tests())).filter_map(move |(number, (test, result))| {
                let failure = result.game_failure().filter(|failure| failure.has_started())?;
                Some(FailurePicture { number, is_animated, png: self.draw_failure(test, result, failure, is_animated) })
            })
        })
    }

    fn draw_failure(
        &self,
        test: &MainTest,
        result: &TestReport,
        failure: &GameFailure,
        is_animated: bool,
    ) -> Option<Vec<u8>> {
        // What a project did before it stopped tells more than the wait that followed.
        let stop = failure.stopped_since.filter(|_| failure.is_unreached());
        let last = stop.map_or(failure.frame, |since| failure.frame.min(since + FRAMES_PER_PICTURE));
        let (frames, steps) = if is_animated { (ANIMATED_FRAMES, ANIMATION_STEPS) } else { (0, u64::MAX) };
        let (mut pictures, mut is_complete) = (Vec::new(), false);
        self.run_again(test, result, steps, &mut |run| {
            let frames_left = last.checked_sub(run.frame()).ok_or(Cut::Frames)?;
            if frames_left <= frames && frames_left.is_multiple_of(FRAMES_PER_PICTURE) {
                let picture = pictures.push_mut(run.pixels(None)?);
                if run.has_used_pointer() {
                    picture.draw_pointer(run.pointer());
                }
            }
            is_complete = frames_left == 0;
            Ok(())
        })?;
        let last = pictures.last().filter(|_| is_complete)?;
        if is_animated {
            Pixels::to_animation(&pictures, (FRAMES_A_SECOND / FRAMES_PER_PICTURE) as u16)
        } else {
            Some(last.to_png())
        }
    }

    /// It may take `extra_steps` more than it did.
    fn run_again(
        &self,
        test: &MainTest,
        result: &TestReport,
        extra_steps: u64,
        observer: &mut dyn FnMut(&mut LiveRun<'_>) -> Result<(), Cut>,
    ) -> Option<Outcome> {
        let Self { spec, project, program, options, .. } = self;
        let (test, attempt) = result.deciding(test);
        let (run, own) = (attempt.run.as_ref()?, options.limits.with(&spec.limits).with(&test.limits));
        // An endless run is not worth repeating in full, and any other ends by itself.
        let is_endless = matches!(run.end, End::CutShort { cut: Cut::Steps, .. });
        let steps = if is_endless {
            run.steps.min(greenflag_feedback::Limits::default().pool_steps)
        } else {
            run.steps.saturating_add(extra_steps)
        };
        let limits = Limits { steps, frames: own.frames.max(run.frames), ..Limits::default() };
        let setup = Setup { picture: true, ..test.setup_for(&Spellings::of(project), options.today_for(project)) };
        Some(match &run.playthrough {
            Some(playthrough) => {
                let replayer = &Replayer::new(spec, project, options);
                Replay { replayer, program, test, playthrough }.watch(&setup, &limits, observer)
            }
            None => program.run(
                &setup,
                &Limits { steps: steps.min(run.steps), ..limits },
                Host { interrupt: options.interrupt, player: None },
            ),
        })
    }
}
