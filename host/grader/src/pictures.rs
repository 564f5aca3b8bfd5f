//! Pictures of a test, made by running it again.

use greenflag_decisions::{MainTest, Replay, Replayer, Spellings, TestReport};
use greenflag_vm::{Cut, End, FRAMES_A_SECOND, Host, Limits, LiveRun, Outcome, Pixels, Setup};

use crate::GradedProject;

/// An animation shows this many frames before the failure, and one in so many of them.
const ANIMATED_FRAMES: u64 = 4 * FRAMES_A_SECOND;
const FRAMES_PER_PICTURE: u64 = 3;

/// How one test of a game went wrong, as PNG files.
pub struct FailurePictures {
    /// The test's place in the spec, from 1.
    pub number: usize,
    pub moment: Vec<u8>,
    /// The seconds before that moment.
    pub animation: Vec<u8>,
}

impl GradedProject<'_> {
    /// The stage at the end of a test, which for a game that went wrong is that moment. It is a PNG file.
    pub fn picture(&self, test: &MainTest, result: &TestReport) -> Option<Vec<u8>> {
        self.run_again(test, result, &mut |_| Ok(()))?.picture
    }

    /// For each test of a game that did not pass. There are no more once time has run out.
    pub fn failure_pictures(&self) -> impl Iterator<Item = FailurePictures> {
        (1..).zip(self.spec.tests().zip(self.report.tests())).filter_map(|(number, (test, result))| {
            let failure = result.game_failure().filter(|failure| failure.has_started())?;
            // What a project did before it stopped tells more than the wait that followed.
            let stop = failure.stopped_since.filter(|_| failure.is_unreached());
            let last = stop.map_or(failure.frame, |since| failure.frame.min(since + FRAMES_PER_PICTURE));
            let mut pictures = Vec::new();
            let outcome = self.run_again(test, result, &mut |run| {
                let frames_left = last.checked_sub(run.frame()).ok_or(Cut::Frames)?;
                if frames_left <= ANIMATED_FRAMES && frames_left.is_multiple_of(FRAMES_PER_PICTURE) {
                    let picture = pictures.push_mut(run.pixels(None)?);
                    if run.has_used_pointer() {
                        picture.draw_pointer(run.pointer());
                    }
                }
                Ok(())
            })?;
            let animation = Pixels::to_animation(&pictures, (FRAMES_A_SECOND / FRAMES_PER_PICTURE) as u16)?;
            let moment = pictures.last().filter(|_| outcome.end.cut() != Some(Cut::Interrupted))?.to_png();
            Some(FailurePictures { number, moment, animation })
        })
    }

    fn run_again(
        &self,
        test: &MainTest,
        result: &TestReport,
        observer: &mut dyn FnMut(&mut LiveRun<'_>) -> Result<(), Cut>,
    ) -> Option<Outcome> {
        let Self { spec, project, program, options, .. } = self;
        let (test, attempt) = result.deciding(test);
        let (run, own) = (attempt.run.as_ref()?, options.limits.with(&spec.limits).with(&test.limits));
        // An endless run is not worth repeating in full, and any other ends by itself.
        let is_endless = matches!(run.end, End::CutShort { cut: Cut::Steps, .. });
        let steps = if is_endless { run.steps.min(greenflag_feedback::Limits::default().pool_steps) } else { u64::MAX };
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
