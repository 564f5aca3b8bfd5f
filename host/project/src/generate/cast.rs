//! The stage and the sprites, with all that scripts can name.

use super::Profile;
use super::dice::Dice;
use crate::signature::{self, Piece};
use crate::{
    Costume, Definition, Field, List, Message, Parameter, ParameterKind, Placement, RotationStyle, Scalar, Sound,
    Target, Variable,
};

/// Taken by whatever could start itself again.
pub(super) const FUEL: &str = "fuel";
/// Only grows, so nothing may store it elsewhere.
pub(super) const TRAIL: &str = "trail";
/// Counts the rounds of a conditional loop.
pub(super) const ROUND: &str = "round";
/// A list that records what happens, and that nothing reads.
pub(super) const LOG: &str = "log";
const RESERVED: [&str; 4] = [FUEL, TRAIL, ROUND, LOG];

pub(super) struct Cast {
    /// The stage first. They have no scripts yet.
    pub(super) targets: Vec<Target>,
}

/// One of the stage's reserved variables and lists, whose ids are their names.
pub(super) fn reserved(name: &str) -> Field {
    Field { value: name.to_owned(), id: Some(name.to_owned()) }
}

impl Cast {
    pub(super) fn new(dice: &mut Dice, profile: Profile) -> Self {
        let mut stage = target(dice, "Stage", 0, None);
        let fuel = if profile == Profile::Loops { dice.between(50, 400) } else { dice.between(5, 40) };
        for (name, value) in [(FUEL, Scalar::Number(fuel as f64)), (TRAIL, "".into()), (ROUND, Scalar::Number(0.0))] {
            stage.variables.push(Variable { id: name.to_owned(), name: name.to_owned(), value, shown: false });
        }
        stage.lists.push(List { id: LOG.to_owned(), name: LOG.to_owned(), items: Vec::new(), shown: false });
        let message = |(index, name)| Message { id: format!("message-{index}"), name };
        stage.messages = dice.names("go", 1, 3, &[]).into_iter().enumerate().map(message).collect();

        let mut targets = vec![stage];
        for name in dice.names("Cat", 1, if profile == Profile::Loops { 1 } else { 3 }, &[]) {
            let sprite = target(dice, &name, targets.len(), Some(&targets[0]));
            targets.push(Target { placement: placement(dice), ..sprite });
        }
        Self { targets }
    }

    /// A variable that the target can use freely.
    pub(super) fn variable(&self, dice: &mut Dice, target: usize) -> Field {
        let all = [0, target].into_iter().flat_map(|owner| &self.targets[owner].variables);
        free_field(dice, all.map(|variable| (&variable.name, &variable.id)))
    }

    /// A list that the target can use freely.
    pub(super) fn list(&self, dice: &mut Dice, target: usize) -> Field {
        let all = [0, target].into_iter().flat_map(|owner| &self.targets[owner].lists);
        free_field(dice, all.map(|list| (&list.name, &list.id)))
    }

    pub(super) fn message(&self, dice: &mut Dice) -> Field {
        let message = dice.pick(&self.targets[0].messages);
        Field { value: message.name.clone(), id: Some(message.id.clone()) }
    }
}

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.contains(&name)
}

fn free_field<'a>(dice: &mut Dice, all: impl Iterator<Item = (&'a String, &'a String)>) -> Field {
    let free: Vec<_> = all.filter(|(name, _)| !is_reserved(name)).collect();
    let (name, id) = *dice.pick(&free);
    Field { value: name.clone(), id: Some(id.clone()) }
}

fn target(dice: &mut Dice, name: &str, index: usize, stage: Option<&Target>) -> Target {
    let mut target = Target::new(name, "");
    let least = usize::from(stage.is_none());
    let global_variables: Vec<_> = stage.iter().flat_map(|it| &it.variables).map(|it| it.name.as_str()).collect();
    for (number, name) in dice.names("n", 2 * least, 3, &global_variables).into_iter().enumerate() {
        let (id, value, shown) = (format!("variable-{index}-{number}"), dice.value(), dice.percent(10));
        target.variables.push(Variable { id, name, value, shown });
    }
    let global_lists: Vec<_> = stage.iter().flat_map(|it| &it.lists).map(|it| it.name.as_str()).collect();
    for (number, name) in dice.names("items", least, 1 + least, &global_lists).into_iter().enumerate() {
        let item = if dice.percent(50) { Dice::value } else { Dice::small_number };
        let items = (0..dice.between(0, 8)).map(|_| item(dice)).collect();
        target.lists.push(List { id: format!("list-{index}-{number}"), name, items, shown: dice.percent(10) });
    }
    target.costumes = dice.names("look", 1, 3, &[]).iter().map(|name| Costume::placeholder(name)).collect();
    target.costume = dice.between(0, target.costumes.len() - 1);
    let names = dice.names("pop", 0, 2, &[]);
    target.sounds = names.into_iter().map(|name| Sound::silence(name, *dice.pick(&[0.0, 0.02, 0.1, 0.25]))).collect();
    target.volume = *dice.pick(&[100.0, 100.0, 40.0]);
    target
}

fn placement(dice: &mut Dice) -> Placement {
    let styles = [RotationStyle::AllAround, RotationStyle::LeftRight, RotationStyle::DontRotate];
    Placement {
        x: *dice.pick(&[0.0, 0.0, -100.0, 12.5, 230.0, 400.0]),
        y: *dice.pick(&[0.0, 0.0, 50.0, -0.25, -170.0]),
        direction: *dice.pick(&[90.0, 90.0, 0.0, -45.0, 180.0, 33.3]),
        size: *dice.pick(&[100.0, 100.0, 50.0, 7.5, 300.0]),
        visible: dice.percent(70),
        draggable: dice.percent(10),
        rotation_style: *dice.pick(&styles),
        layer: dice.between(1, 3) as i64,
    }
}

/// Custom blocks, no two of them worded alike.
pub(super) fn definitions(dice: &mut Dice, count: usize, warp_percent: usize) -> Vec<Definition> {
    let mut definitions: Vec<Definition> = Vec::new();
    while definitions.len() < count {
        let label = dice.name("step");
        let mut pieces: Vec<_> = label.split_whitespace().map(|word| Piece::Word(word.into())).collect();
        let mut parameters = Vec::new();
        for index in 0..dice.between(0, 3) {
            let kind = if dice.percent(25) { ParameterKind::Boolean } else { ParameterKind::Value };
            let (id, name) = (format!("input-{index}"), dice.name("n"));
            parameters.push(Parameter { id, name, kind, default: Some(kind.usual_default()) });
            pieces.push(Piece::Slot(kind));
            pieces.extend(dice.percent(20).then(|| Piece::Word((*dice.pick(&["and", "to:", "%", "?"])).into())));
        }
        let signature = signature::join(pieces);
        if definitions.iter().all(|other| signature::wording(&other.signature) != signature::wording(&signature)) {
            definitions.push(Definition { signature, parameters, warp: dice.percent(warp_percent) });
        }
    }
    definitions
}
