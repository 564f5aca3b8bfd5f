//! The stage and the sprites, with the variables, lists, messages and custom blocks that scripts use.

use greenflag_project::signature::{self, Piece};
use greenflag_project::{
    Costume, Definition, Field, List, Message, Parameter, ParameterKind, Placement, RotationStyle, Scalar, Sound,
    Target, Variable,
};

use crate::Profile;
use crate::random::Random;

/// A counter that stops recursion: a script that could start itself again first lowers it.
pub(crate) const FUEL: &str = "fuel";
/// A text that only grows. No block copies it, which keeps a run's memory small.
pub(crate) const TRAIL: &str = "trail";
/// Counts the rounds of a conditional loop.
pub(crate) const ROUND: &str = "round";
/// A list that records what happens, and that nothing reads.
pub(crate) const LOG: &str = "log";
const RESERVED: [&str; 4] = [FUEL, TRAIL, ROUND, LOG];

pub(crate) struct Declarations {
    /// The stage first. They have no scripts yet.
    pub(crate) targets: Vec<Target>,
}

/// One of the stage's reserved variables and lists, whose ids are their names.
pub(crate) fn reserved(name: &str) -> Field {
    Field { value: name.to_owned(), id: Some(name.to_owned()) }
}

impl Declarations {
    pub(crate) fn new(random: &mut Random, profile: Profile) -> Self {
        let mut stage = target(random, "Stage", 0, None);
        let fuel = if profile == Profile::Loops { random.between(50, 400) } else { random.between(5, 40) };
        for (name, value) in [(FUEL, Scalar::Number(fuel as f64)), (TRAIL, "".into()), (ROUND, Scalar::Number(0.0))] {
            stage.variables.push(Variable { id: name.to_owned(), name: name.to_owned(), value, shown: false });
        }
        stage.lists.push(List { id: LOG.to_owned(), name: LOG.to_owned(), items: Vec::new(), shown: false });
        let message = |(index, name)| Message { id: format!("message-{index}"), name };
        stage.messages = random.names("go", 1, 3, &[]).into_iter().enumerate().map(message).collect();

        let mut targets = vec![stage];
        for name in random.names("Cat", 1, if profile == Profile::Loops { 1 } else { 3 }, &[]) {
            let sprite = target(random, &name, targets.len(), Some(&targets[0]));
            targets.push(Target { placement: placement(random), ..sprite });
        }
        Self { targets }
    }

    /// A variable that the target can use freely.
    pub(crate) fn variable(&self, random: &mut Random, target: usize) -> Field {
        let all = [0, target].into_iter().flat_map(|owner| &self.targets[owner].variables);
        free_field(random, all.map(|variable| (&variable.name, &variable.id)))
    }

    /// A list that the target can use freely.
    pub(crate) fn list(&self, random: &mut Random, target: usize) -> Field {
        let all = [0, target].into_iter().flat_map(|owner| &self.targets[owner].lists);
        free_field(random, all.map(|list| (&list.name, &list.id)))
    }

    pub(crate) fn message(&self, random: &mut Random) -> Field {
        let message = random.pick(&self.targets[0].messages);
        Field { value: message.name.clone(), id: Some(message.id.clone()) }
    }
}

pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
}

fn free_field<'a>(random: &mut Random, all: impl Iterator<Item = (&'a String, &'a String)>) -> Field {
    let free: Vec<_> = all.filter(|(name, _)| !is_reserved(name)).collect();
    let (name, id) = *random.pick(&free);
    Field { value: name.clone(), id: Some(id.clone()) }
}

fn target(random: &mut Random, name: &str, index: usize, stage: Option<&Target>) -> Target {
    let mut target = Target::new(name, "");
    let least = usize::from(stage.is_none());
    let global_variables: Vec<_> = stage.iter().flat_map(|it| &it.variables).map(|it| it.name.as_str()).collect();
    for (number, name) in random.names("n", 2 * least, 3, &global_variables).into_iter().enumerate() {
        let (id, value, shown) = (format!("variable-{index}-{number}"), random.value(), random.percent(10));
        target.variables.push(Variable { id, name, value, shown });
    }
    let global_lists: Vec<_> = stage.iter().flat_map(|it| &it.lists).map(|it| it.name.as_str()).collect();
    for (number, name) in random.names("items", least, 1 + least, &global_lists).into_iter().enumerate() {
        let item = if random.percent(50) { Random::value } else { Random::small_number };
        let items = (0..random.between(0, 8)).map(|_| item(random)).collect();
        target.lists.push(List { id: format!("list-{index}-{number}"), name, items, shown: random.percent(10) });
    }
    target.costumes = random.names("look", 1, 3, &[]).iter().map(|name| Costume::placeholder(name)).collect();
    target.costume = random.between(0, target.costumes.len() - 1);
    let names = random.names("pop", 0, 2, &[]);
    target.sounds = names.into_iter().map(|name| Sound::silence(name, *random.pick(&[0.0, 0.02, 0.1, 0.25]))).collect();
    target.volume = *random.pick(&[100.0, 100.0, 40.0]);
    target
}

fn placement(random: &mut Random) -> Placement {
    let styles = [RotationStyle::AllAround, RotationStyle::LeftRight, RotationStyle::DontRotate];
    Placement {
        x: *random.pick(&[0.0, 0.0, -100.0, 12.5, 230.0, 400.0]),
        y: *random.pick(&[0.0, 0.0, 50.0, -0.25, -170.0]),
        direction: *random.pick(&[90.0, 90.0, 0.0, -45.0, 180.0, 33.3]),
        size: *random.pick(&[100.0, 100.0, 50.0, 7.5, 300.0]),
        visible: random.percent(70),
        draggable: random.percent(10),
        rotation_style: *random.pick(&styles),
        layer: random.between(1, 3) as i64,
    }
}

/// Custom blocks, no two of them worded alike.
pub(crate) fn definitions(random: &mut Random, count: usize, warp_percent: usize) -> Vec<Definition> {
    let mut definitions: Vec<Definition> = Vec::new();
    while definitions.len() < count {
        let label = random.name("step");
        let mut pieces: Vec<_> = label.split_whitespace().map(|word| Piece::Word(word.into())).collect();
        let mut parameters = Vec::new();
        for index in 0..random.between(0, 3) {
            let kind = if random.percent(25) { ParameterKind::Boolean } else { ParameterKind::Value };
            let (id, name) = (format!("input-{index}"), random.name("n"));
            parameters.push(Parameter { id, name, kind, default: Some(kind.usual_default()) });
            pieces.push(Piece::Slot(kind));
            pieces.extend(random.percent(20).then(|| Piece::Word((*random.pick(&["and", "to:", "%", "?"])).into())));
        }
        let signature = signature::join(pieces);
        if definitions.iter().all(|other| signature::wording(&other.signature) != signature::wording(&signature)) {
            definitions.push(Definition { signature, parameters, warp: random.percent(warp_percent) });
        }
    }
    definitions
}
