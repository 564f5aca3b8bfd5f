//! The sentences and labels that front ends put around the feedback: in Exercism's files, the terminal and the page.

use greenflag_sdk::Kind;

use crate::catalogue::Catalogue;
use crate::messages::message;
use crate::phrase::Phrase;
use crate::show::{self, plain, quoted};

fn render(phrase: &Phrase) -> String {
    Catalogue::english().render(phrase)
}

/// What stands in `results.json` while the tests run, and stays if the runner is killed.
pub fn tests_stopped() -> String {
    render(&message!(TestsStopped))
}

/// Shown above the comments, of which the most important is of that kind. Only praise implies passing tests.
pub fn summary(kind: Kind) -> String {
    render(&match kind {
        Kind::Essential => message!(SummaryEssential),
        Kind::Actionable => message!(SummaryActionable),
        Kind::Informative => message!(SummaryInformative),
        Kind::Celebratory => message!(SummaryCelebratory),
    })
}

pub fn comment_heading(kind: Kind) -> String {
    render(&match kind {
        Kind::Essential => message!(HeadingEssential),
        Kind::Actionable => message!(HeadingActionable),
        Kind::Informative => message!(HeadingInformative),
        Kind::Celebratory => message!(HeadingCelebratory),
    })
}

pub fn unreadable_folder(cause: &str) -> String {
    render(&message!(UnreadableFolder { cause: plain(cause) }))
}

pub fn unreadable_file(name: &str, cause: &str) -> String {
    render(&message!(UnreadableFile { name: quoted(name), cause: plain(cause) }))
}

/// For a row of a class, which has the file's name beside it.
pub fn unreadable_submission(cause: &str) -> String {
    render(&message!(UnreadableSubmission { cause: plain(cause) }))
}

pub fn broken_config(file: &str, problem: &str) -> String {
    render(&message!(ConfigIsBroken { file, problem: &*crate::harmless_lines(problem) }))
}

/// The name is absent if the exercise's config lists none.
pub fn missing_spec(name: Option<&str>) -> String {
    render(&name.map_or_else(|| message!(SpecIsNotListed), |name| message!(SpecIsMissing { name: quoted(name) })))
}

pub fn no_submission() -> String {
    render(&message!(NoSubmission))
}

pub fn several_submissions(names: &[String]) -> String {
    render(&message!(SeveralSubmissions { names: show::items(names.iter().map(|name| quoted(name)), names.len()) }))
}

pub fn same_failure() -> String {
    render(&message!(SameFailure))
}

pub fn edit_heading() -> String {
    Catalogue::english().render(&message!(HeadingEdit))
}

pub fn thoughts_heading() -> String {
    render(&message!(HeadingThoughts))
}

pub fn tests_passed(passed: usize, total: usize) -> String {
    render(&message!(TestsPassed { passed, total }))
}

pub fn points_earned(points: f64, total: f64) -> String {
    render(&message!(PointsEarned { points: show::number(points), total: show::number(total) }))
}

pub fn points(points: f64, total: f64) -> String {
    render(&message!(PagePoints { points: show::number(points), total: show::number(total) }))
}

pub fn score(passed: usize, total: usize) -> String {
    render(&message!(PageScore { passed, total }))
}

pub fn passes_heading(count: usize) -> String {
    render(&message!(PagePasses { count }))
}

pub fn in_sprite(sprite: &str) -> String {
    render(&message!(PageInSprite { sprite: plain(sprite) }))
}

pub fn picture_caption(test: &str) -> String {
    render(&message!(PageCaption { test: plain(test) }))
}

/// Below a picture of a game.
pub fn moment(frame: u64) -> String {
    render(&if frame <= 1 {
        message!(PageAtTheStart)
    } else {
        message!(PageMoment { time: crate::game::duration(frame) })
    })
}

pub fn out_of(value: &str, maximum: &str) -> String {
    render(&message!(PageOutOf { value: plain(value), maximum: plain(maximum) }))
}

/// `problem` is what went wrong with a plugin.
pub fn missing_metric(name: &str, problem: Option<&str>) -> String {
    render(&match problem {
        Some(problem) => message!(MetricLost { name: plain(name), problem: plain(problem) }),
        None => message!(MetricUnknown { name: plain(name) }),
    })
}

pub fn best_of(count: usize, file: &str) -> String {
    render(&message!(PageBestOf { count, file: plain(file) }))
}

pub fn no_project_handed_in<'a>(files: impl Iterator<Item = &'a str>) -> String {
    render(&message!(NoProjectHandedIn { files: Phrase::joined(files.take(3).map(quoted), ", ".into()) }))
}

pub fn only_a_draft() -> String {
    render(&message!(OnlyADraft))
}

pub fn gradebook_score(title: &str, score: &str) -> String {
    render(&message!(GradebookScore { title: plain(title), score }))
}

pub fn gradebook_failure(test: &str, text: &str) -> String {
    render(&message!(GradebookFailure { test, message: text }))
}

pub fn gradebook_more_failures(count: usize) -> String {
    render(&message!(GradebookMoreFailures { count }))
}

/// The fixed words of a learner's page, by the names that its template uses.
pub fn page_words() -> impl Iterator<Item = (&'static str, String)> {
    let words = [
        ("not_tested", message!(PageNotTested)),
        ("tests", message!(PageTests)),
        ("thoughts", message!(PageThoughts)),
        ("comments", message!(PageComments)),
        ("more_comments", message!(PageMoreComments)),
        ("metrics", message!(PageMetrics)),
        ("tags", message!(PageTags)),
        ("stage", message!(PageStage)),
        ("picture", message!(PagePicture)),
        ("your_drawing", message!(PageYourDrawing)),
        ("example_drawing", message!(PageExampleDrawing)),
        ("faulty_block", message!(PageFaultyBlock)),
        ("never_ran", message!(PageNeverRan)),
        ("scripts", message!(PageScripts)),
        ("no_scripts", message!(PageNoScripts)),
        ("too_big", message!(PageTooBig)),
        ("runs_unknown", message!(PageRunsUnknown)),
    ];
    words.into_iter().map(|(name, phrase)| (name, render(&phrase)))
}
