//! A representation is a project too, which must run as its original does.

use greenflag_generator::{self as generator, Profile};
use greenflag_project::{Named, Observer, Package, Project};
use greenflag_vm::{Action, Host, Limits, Program, Setup};

use crate::{engines, seeds};

/// It hears what is said. If it clicks, it does so on sprites by their names.
struct Listener {
    clicks: bool,
}

impl Observer for Listener {
    fn reads(&self, kind: Named, _: &str) -> bool {
        self.clicks && kind == Named::Sprite
    }

    fn overwrites(&self, _: Named, _: &str) -> bool {
        false
    }

    fn watches(&self) -> bool {
        self.clicks
    }
}

fn heard(project: &Project, setup: &Setup) -> String {
    let outcome = Program::new(project).run(setup, &Limits::default(), Host::default());
    let sayings: Vec<_> = outcome.sayings.iter().map(|saying| (saying.kind, &saying.text)).collect();
    format!("{sayings:?} {:?} {:?}", outcome.questions, outcome.randoms)
}

#[test]
fn a_representation_runs_like_its_project_and_is_the_same_in_every_format() {
    for seed in seeds() {
        let case = generator::case(seed, [Profile::Scripts, Profile::Everything][seed as usize % 2]);
        let (listener, mut setup) = (Listener { clicks: seed % 4 < 2 }, engines::setup(&case));
        setup.events.retain(|event| listener.clicks || !matches!(event.action, Action::Click(_)));
        let original = Project::from_text(&case.project.to_text()).unwrap();
        let text = original.represent(&listener).text;

        let represented = Project::from_text(&text).unwrap();
        assert_eq!(heard(&represented, &setup), heard(&original, &setup), "seed {seed}:\n{text}");
        let sb3 = Package::of(original).to_sb3().unwrap();
        let reloaded = Project::load(sb3, &greenflag_project::Limits::default()).unwrap();
        assert_eq!(reloaded.represent(&listener).text, text, "seed {seed}");
    }
}
