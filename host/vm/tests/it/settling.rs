//! What the VM claims about a test's reads, against what generated programs really do.

use greenflag_generator::{self as generator, Profile};
use greenflag_project::Project;
use greenflag_vm::{Action, Cut, End, Ending, Host, Limits, Outcome, Program, Randoms, Read, Setup, SpriteProperty};

use crate::{engines, run_project, seeds};

/// One thing to read of the project, chosen by the seed.
fn read_for(project: &Project, seed: u64) -> Read {
    let pick = |count: usize| (seed / 8) as usize % count.max(1);
    let target = &project.targets()[pick(project.targets().len())];
    let sprite = |property| Read::Sprite { name: Some(target.name.clone()), property: Some(property) };
    let stage = project.stage();
    match seed % 8 {
        0 => Read::LastSaid,
        1 => Read::AllOutput,
        2 => Read::List(stage.lists.get(pick(stage.lists.len())).map(|list| list.name.clone())),
        3 => sprite(SpriteProperty::X),
        4 => sprite(SpriteProperty::Costume),
        5 => sprite(SpriteProperty::Clones),
        _ => Read::Variable(stage.variables.get(pick(stage.variables.len())).map(|variable| variable.name.clone())),
    }
}

fn seen(outcome: &Outcome, read: &Read) -> String {
    let (state, stage) = (&outcome.state, &outcome.state.targets[0]);
    let target =
        |name: &Option<String>| state.targets.iter().find(|target| Some(&target.name) == name.as_ref()).unwrap();
    match read {
        Read::LastSaid => format!("{:?}", outcome.sayings.iter().rfind(|it| it.counts_as_said()).map(|it| &it.text)),
        Read::List(name) => format!("{:?}", stage.lists.iter().find(|list| Some(&list.0) == name.as_ref())),
        Read::Variable(name) => format!("{:?}", stage.variables.iter().find(|it| Some(&it.0) == name.as_ref())),
        Read::Sprite { name, property: Some(SpriteProperty::X) } => target(name).x.to_string(),
        Read::Sprite { name, property: Some(SpriteProperty::Costume) } => target(name).costume.clone(),
        Read::Sprite { name, .. } => state.clones.iter().filter(|it| it.name == target(name).name).count().to_string(),
        _ => format!("{:?}", outcome.sayings),
    }
}

fn test_of(seed: u64, profile: Profile) -> (Project, Setup, Read) {
    let case = generator::case(seed, profile);
    let read = read_for(&case.project, seed);
    let mut setup = engines::setup(&case);
    // A key that is held repeats only in a run that has a last frame.
    setup.events.retain(|event| !matches!(event.action, Action::KeyDown(_)));
    let ending = Ending::Settled { reads: [read.clone()].into(), allows_extra_question: false };
    (case.project, Setup { ending, frames: None, answers: vec!["3".to_owned(); 999], ..setup }, read)
}

const LIMITS: Limits = Limits { steps: 3_000_000, frames: 3_000, memory_bytes: 9 << 20 };

#[test]
fn what_is_read_stays_the_same_after_a_generated_run_has_settled() {
    let mut settled = 0;
    for seed in seeds() {
        let (project, setup, read) = test_of(seed, [Profile::Scripts, Profile::Everything][seed as usize % 3 % 2]);
        let early = run_project(&project, &setup, &LIMITS);
        if matches!(early.end, End::Settled { .. }) {
            settled += 1;
            let longer = Setup { frames: Some(early.frames + 300), ..setup };
            let late = Program::new(&project).run(&longer, &Limits::default(), Host::default());
            // The two runs may count different picks, since only one of them goes by the clock.
            if late.randoms == early.randoms {
                assert_eq!(seen(&early, &read), seen(&late, &read), "seed {seed}");
            }
        }
    }
    assert!(settled > 0);
}

#[test]
fn picks_that_are_allowed_in_a_generated_run_make_no_difference_to_what_is_read() {
    let mut allowed = 0;
    for seed in seeds() {
        let (project, setup, read) = test_of(seed, Profile::Everything);
        let setup = Setup { frames: Some(30), ..setup };
        let strict = Setup { randoms: Randoms { forbid_more: true, ..Randoms::default() }, ..setup.clone() };
        // Without a test, every pick takes its number from another sequence.
        let free = Setup { ending: Ending::NoScriptCanStart, ..setup };
        let [strict, free] = [strict, free].map(|setup| Program::new(&project).run(&setup, &LIMITS, Host::default()));
        if !matches!(strict.end, End::CutShort { cut: Cut::ForbiddenRandom, .. }) && !free.randoms.is_empty() {
            allowed += 1;
            assert_eq!(seen(&strict, &read), seen(&free, &read), "seed {seed}");
        }
    }
    assert!(allowed > 0);
}
