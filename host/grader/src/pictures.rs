//! Pictures of a test, made by running it again.

use std::collections::BTreeSet;

use greenflag_decisions::{GameFailure, MainTest, Replay, Replayer, Spellings, TestReport};
use greenflag_vm::{Cut, End, FRAMES_A_SECOND, Host, Limits, LiveRun, Outcome, Painting, Pixels, Setup};

use crate::GradedProject;

/// An animation shows this many frames before the failure, and one in so many of them.
const ANIMATED_FRAMES: u64 = 4 * FRAMES_A_SECOND;
const FRAMES_PER_PICTURE: u64 = 3;

/// A filmstrip has this many pictures, which span about that many frames.
const STRIP_PICTURES: u64 = 4;
const SHORTEST_STRIP: u64 = 9;
const USUAL_STRIP: u64 = 45;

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

/// The last seconds before a game went wrong.
pub(crate) struct Filmstrip {
    /// The stage at the end, without its sprites.
    pub(crate) background: Pixels,
    /// Each picture after the number of its frame. The last is the moment of the failure.
    pub(crate) pictures: Vec<(u64, Pixels)>,
}

impl GradedProject<'_> {
    /// What the pen has drawn by the end of a test, with no sprite in front of it. It is a PNG file.
    pub(crate) fn drawing(&self, test: &MainTest, result: &TestReport) -> Option<Vec<u8>> {
        self.run_again(test, result, Painting::EndWithoutSprites, u64::MAX, &mut |_| Ok(()))?.picture
    }

    pub(crate) fn filmstrip(&self, test: &MainTest, result: &TestReport) -> Option<Filmstrip> {
        let failure = result.game_failure().filter(|failure| failure.has_started())?;
        let last = last_frame(failure);
        // It begins with what the failing step is about, such as a catch, if that was not long ago.
        let since = failure.occasion.as_ref().map_or(u64::MAX, |occasion| last.saturating_sub(occasion.frame));
        let span = if (SHORTEST_STRIP..=ANIMATED_FRAMES).contains(&since) { since } else { USUAL_STRIP };
        let gaps = STRIP_PICTURES - 1;
        let frames =
            (0..=gaps).map(|number| last.saturating_sub(span.min(last.saturating_sub(1)) * (gaps - number) / gaps));
        self.film(test, result, &frames.collect(), ANIMATION_STEPS)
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
        let last = last_frame(failure);
        let (frames, steps) = if is_animated { (ANIMATED_FRAMES, ANIMATION_STEPS) } else { (0, u64::MAX) };
        let frames = (last.saturating_sub(frames)..=last).rev().step_by(FRAMES_PER_PICTURE as usize);
        let pictures: Vec<_> =
            self.film(test, result, &frames.collect(), steps)?.pictures.into_iter().map(|it| it.1).collect();
        if is_animated {
            Pixels::to_animation(&pictures, (FRAMES_A_SECOND / FRAMES_PER_PICTURE) as u16)
        } else {
            pictures.last().map(Pixels::to_png)
        }
    }

    /// Nothing if the run does not get to the last of these frames.
    fn film(
        &self,
        test: &MainTest,
        result: &TestReport,
        frames: &BTreeSet<u64>,
        extra_steps: u64,
    ) -> Option<Filmstrip> {
        let (mut pictures, mut background, last) = (Vec::new(), None, *frames.last()?);
        self.run_again(test, result, Painting::Live, extra_steps, &mut |run| {
            if frames.contains(&run.frame()) {
                let (_, picture) = pictures.push_mut((run.frame(), run.pixels(None)?));
                if run.has_used_pointer() {
                    picture.draw_pointer(run.pointer());
                }
            }
            if run.frame() == last {
                background = Some(run.pixels_without_sprites()?);
            }
            if run.frame() > last { Err(Cut::Frames) } else { Ok(()) }
        })?;
        Some(Filmstrip { background: background?, pictures })
    }

    /// It may take `extra_steps` more than it did.
    fn run_again(
        &self,
        test: &MainTest,
        result: &TestReport,
        painting: Painting,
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
        let setup = Setup { painting, ..test.setup_for(&Spellings::of(project), options.today_for(project)) };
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

/// What a project did before it stopped tells more than the wait that followed.
fn last_frame(failure: &GameFailure) -> u64 {
    let stop = failure.stopped_since.filter(|_| failure.is_unreached());
    stop.map_or(failure.frame, |since| failure.frame.min(since + FRAMES_PER_PICTURE))
}
