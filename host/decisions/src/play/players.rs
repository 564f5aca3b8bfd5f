//! What a player does before each frame.

use greenflag_vm::{Action, Cut, FRAMES_A_SECOND, Input, Key, LiveRun, SpriteSetup};

use super::Reader;
use super::moment::Member;
use crate::game::{Controls, Place, Player, Steering};

/// Half the stage's width and height.
const EDGES: [f64; 2] = [240.0, 180.0];
/// Where a player who keeps away goes to, on the other side of the stage.
const REFUGE: [f64; 2] = [180.0, 120.0];
/// A random player changes each key and the pointer once in this many frames, on average.
const FRAMES_PER_CHANGE: u32 = 10;

pub(super) struct ActivePlayer<'a> {
    pub player: &'a Player,
    keys: Vec<Key>,
    /// How many of its places it has been to.
    reached: usize,
    /// Where the colour that it goes for was last seen, and in which frame.
    color: Option<(Option<[f64; 2]>, u64)>,
    is_button_down: bool,
    dice: fastrand::Rng,
}

impl<'a> ActivePlayer<'a> {
    pub(super) fn new(player: &'a Player, seed: u64) -> Self {
        // The project's own random numbers start from the same seed, and must not move in step with these.
        let dice = fastrand::Rng::with_seed(seed).fork();
        Self { player, keys: Vec::new(), reached: 0, color: None, is_button_down: false, dice }
    }

    pub(super) fn act(&mut self, game: &Reader<'_>, run: &mut LiveRun<'_>) -> Result<(), Cut> {
        match self.player {
            Player::Steers(steering) => self.steer(steering, game, run),
            Player::Random { keys, moves_mouse, clicks } => self.play_at_random(keys, *moves_mouse, *clicks, run),
        }
    }

    /// Lets go of everything.
    pub(super) fn leave(self, run: &mut LiveRun<'_>) -> Result<(), Cut> {
        let [x, y] = run.pointer();
        let button = self.is_button_down.then_some(Action::Mouse { x, y, down: Some(false) });
        run.send(Input::Steer(Vec::new()))?;
        self.keys.into_iter().map(Action::KeyUp).chain(button).try_for_each(|action| run.send(Input::Action(action)))
    }

    fn steer(&mut self, steering: &Steering, game: &Reader<'_>, run: &mut LiveRun<'_>) -> Result<(), Cut> {
        let Some(sprite) = game.member(&steering.sprite) else { return Ok(()) };
        let place = &steering.places[self.reached];
        let axes = [0, 1].map(|axis| match &steering.controls {
            Controls::Keys(keys) => keys[axis].iter().any(Option::is_some),
            Controls::Mouse | Controls::Drag => true,
        });
        let offsets =
            |point: [f64; 2]| [0, 1].map(|axis| if axes[axis] { point[axis] - sprite.position()[axis] } else { 0.0 });
        let gap = |point| offsets(point).into_iter().map(f64::abs).fold(0.0, f64::max);

        let mut goal = self.locate(place, sprite, game, run)?;
        let mut tolerance = if matches!(place, Place::Color(_) | Place::Edge) { 0.0 } else { steering.distance };
        if steering.keeps_away {
            let refuge =
                |threat: [f64; 2]| [0, 1].map(|axis| if threat[axis] >= 0.0 { -REFUGE[axis] } else { REFUGE[axis] });
            (goal, tolerance) = (goal.filter(|threat| gap(*threat) < steering.distance).map(refuge), 10.0);
        } else if self.reached + 1 < steering.places.len() && goal.is_some_and(|goal| gap(goal) <= steering.distance) {
            (self.reached, self.color) = (self.reached + 1, None);
        }

        let keys = match (&steering.controls, goal) {
            (Controls::Keys(keys), _) => keys,
            (_, None) => return Ok(()),
            (Controls::Mouse, Some([x, y])) => return run.send(Input::Action(Action::Mouse { x, y, down: None })),
            (Controls::Drag, Some([x, y])) => {
                let setup = SpriteSetup { x: Some(x), y: Some(y), ..SpriteSetup::default() };
                let mut dragged = game.all_meant(&steering.sprite).into_iter();
                return dragged.try_for_each(|member| {
                    run.send(Input::Change(member.id, setup.clone().into()))?;
                    run.send(Input::Hold(member.id))
                });
            }
        };
        let ways = goal.map(offsets).into_iter().flatten().zip(keys).filter(|(offset, _)| offset.abs() > tolerance);
        let pressed: Vec<_> = ways.filter_map(|(offset, keys)| keys[usize::from(offset > 0.0)].clone()).collect();
        if pressed != self.keys {
            self.keys.clone_from(&pressed);
            run.send(Input::Steer(pressed))?;
        }
        Ok(())
    }

    /// Nothing if the place cannot be seen.
    fn locate(
        &mut self,
        place: &Place,
        sprite: &Member,
        game: &Reader<'_>,
        run: &mut LiveRun<'_>,
    ) -> Result<Option<[f64; 2]>, Cut> {
        Ok(match (place, self.color) {
            (Place::Role(role), _) => {
                game.nearest(role, sprite).filter(|it| it.look.visible || role.which.is_some()).map(Member::position)
            }
            // Searching the stage is slow, so it is done once a second.
            (Place::Color(_), Some((point, seen))) if run.frame() < seen + FRAMES_A_SECOND => point,
            _ => self.color.insert((point_of(place, Some(sprite), game, run)?, run.frame())).0,
        })
    }

    fn play_at_random(
        &mut self,
        keys: &[Key],
        moves_mouse: bool,
        clicks: bool,
        run: &mut LiveRun<'_>,
    ) -> Result<(), Cut> {
        run.charge(keys.len())?;
        for key in keys {
            if self.is_time() {
                let was_down = self.keys.extract_if(.., |down| down == key).count() > 0;
                self.keys.extend((!was_down).then(|| key.clone()));
                run.send(Input::Action(if was_down {
                    Action::KeyUp(key.clone())
                } else {
                    Action::KeyDown(key.clone())
                }))?;
            }
        }
        let point =
            (moves_mouse && self.is_time()).then(|| EDGES.map(|edge| ((2.0 * self.dice.f64() - 1.0) * edge).round()));
        let down = (self.is_button_down || clicks && self.is_time()).then_some(!self.is_button_down);
        self.is_button_down = down == Some(true);
        if point.is_some() || down.is_some() {
            let [x, y] = point.unwrap_or(run.pointer());
            run.send(Input::Action(Action::Mouse { x, y, down }))?;
        }
        Ok(())
    }

    fn is_time(&mut self) -> bool {
        self.dice.u32(..FRAMES_PER_CHANGE) == 0
    }
}

/// The point of a place that is nearest to a sprite, or to the pointer. Nothing for a colour that is not on the stage.
pub(super) fn point_of(
    place: &Place,
    from: Option<&Member>,
    game: &Reader<'_>,
    run: &mut LiveRun<'_>,
) -> Result<Option<[f64; 2]>, Cut> {
    let [x, y] = from.map_or(run.pointer(), Member::position);
    Ok(match place {
        Place::Role(role) => {
            from.map_or_else(|| game.member(role), |from| game.nearest(role, from)).map(Member::position)
        }
        Place::Pointer => Some(run.pointer()),
        Place::Point(point) => Some(*point),
        Place::Edge if EDGES[0] - x.abs() <= EDGES[1] - y.abs() => Some([EDGES[0].copysign(x), y]),
        Place::Edge => Some([x, EDGES[1].copysign(y)]),
        Place::Color(color) => {
            run.charge((EDGES[0] * EDGES[1] * 4.0) as usize)?;
            run.pixels(from.map(|member| member.look.target))?.nearest(*color, [x, y])
        }
    })
}
