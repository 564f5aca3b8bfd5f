//! Clicking and dragging, as on a project's page.

use greenflag_stage::Effect;

use super::motion::{HALF_HEIGHT, HALF_WIDTH};
use crate::machine::{InstanceId, Machine, STAGE};
use crate::program::Trigger;
use crate::{Cut, Missing};

/// A draggable sprite is picked up once the pointer has moved further than this, or after this many frames.
const DRAG_DISTANCE: f64 = 3.0;
const DRAG_FRAMES: u64 = 12;
/// A click looks for its target at this many places along each axis.
const PLACES_TO_TRY: u32 = 16;

/// Why the mouse's button is down.
#[derive(Clone, Copy)]
pub(super) enum Press {
    /// For a click, which ends after one frame.
    Click,
    Held {
        at: [f64; 2],
        frame: u64,
        drag: Option<Drag>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Drag {
    /// Absent once that clone has been deleted.
    instance: Option<InstanceId>,
    /// From the pointer to the sprite.
    offset: [f64; 2],
    /// A press that never moved its sprite is still a click.
    has_moved: bool,
}

impl Machine<'_> {
    /// Scripts cannot move this one, and no other sprite can touch it.
    pub(super) fn dragged(&self) -> Option<InstanceId> {
        match self.world.devices.press {
            Some(Press::Held { drag, .. }) => drag?.instance,
            Some(Press::Click) | None => None,
        }
    }

    pub(crate) fn stop_dragging(&mut self, clone: InstanceId) {
        if let Some(Press::Held { drag: Some(drag), .. }) = &mut self.world.devices.press {
            drag.instance.take_if(|instance| *instance == clone);
        }
    }

    /// At the start of a frame.
    pub(crate) fn hold_or_release_mouse(&mut self) -> Result<(), Cut> {
        match self.world.devices.press {
            Some(Press::Click) => self.world.devices.press = None,
            Some(Press::Held { frame, .. }) if frame + DRAG_FRAMES == self.record.frames => self.pick_up(),
            _ => return Ok(()),
        }
        self.pay_for_stage()
    }

    pub(super) fn use_mouse(&mut self, pointer: [f64; 2], down: Option<bool>) -> Result<(), Cut> {
        self.move_pointer(pointer);
        let is_click = match (self.world.devices.press, down) {
            (None | Some(Press::Click), Some(true)) => {
                self.world.devices.press = Some(Press::Held { at: pointer, frame: self.record.frames, drag: None });
                true
            }
            (Some(press), Some(false)) => {
                self.world.devices.press = None;
                matches!(press, Press::Held { drag: None | Some(Drag { has_moved: false, .. }), .. })
            }
            _ => false,
        };
        if is_click && is_on_stage(pointer) {
            // A draggable sprite is clicked when the button comes up, and anything else when it goes down.
            let target = self.topmost_at(pointer);
            if self.instances[target].is_draggable == (down == Some(false)) {
                self.start_click_scripts(target)?;
            }
        }
        Ok(())
    }

    /// Its scripts start even if other sprites cover it, since the test has said which one it means.
    pub(super) fn click_on(&mut self, name: &str) -> Result<(), Cut> {
        let Some(target) = self.target_named(name) else { return Ok(()) };
        if !self.instances[target].look.visible {
            let missing = Missing::VisibleSprite(name.to_owned());
            self.budget.charge(self.record.missing.len())?;
            if !self.record.missing.contains(&missing) {
                self.record.missing.push(missing);
            }
            return Ok(());
        }
        self.click(target)
    }

    pub(crate) fn click(&mut self, target: InstanceId) -> Result<(), Cut> {
        self.world.devices.pointer = self.place_to_click(target)?;
        self.world.devices.press = Some(Press::Click);
        self.start_click_scripts(target)
    }

    fn start_click_scripts(&mut self, target: InstanceId) -> Result<(), Cut> {
        self.start_scripts_of(target, &Trigger::SpriteClick)?;
        self.start_scripts_of(target, &Trigger::StageClick)
    }

    /// The place nearest to its middle at which the target is in front, or else at which it has any ink.
    fn place_to_click(&mut self, target: InstanceId) -> Result<[f64; 2], Cut> {
        let look = self.instances[target].look;
        let (mut low, mut high) = ([1.0 - HALF_WIDTH, 1.0 - HALF_HEIGHT], [HALF_WIDTH - 1.0, HALF_HEIGHT - 1.0]);
        if target != STAGE {
            let bounds = self.stage.bounds(&look);
            low = [bounds.left.max(low[0]), bounds.bottom.max(low[1])];
            high = [bounds.right.min(high[0]), bounds.top.min(high[1])];
        }
        let mut grid: Vec<_> = (0..=PLACES_TO_TRY).flat_map(|x| (0..=PLACES_TO_TRY).map(move |y| [x, y])).collect();
        grid.sort_by_key(|steps| steps.iter().map(|step| step.abs_diff(PLACES_TO_TRY / 2).pow(2)).sum::<u32>());
        let along =
            |axis: usize, step: u32| low[axis] + (high[axis] - low[axis]) * f64::from(step) / f64::from(PLACES_TO_TRY);
        let places: Vec<_> = grid.into_iter().map(|[x, y]| [along(0, x).round(), along(1, y).round()]).collect();
        let mut covered = None;
        for &place in &places {
            if target == STAGE || self.stage.touches_point(&look, place) {
                if self.topmost_at(place) == target {
                    return Ok(place);
                }
                covered.get_or_insert(place);
            }
            self.budget.charge(20 + 5 * self.instances.layers.len())?;
            self.pay_for_stage()?;
        }
        Ok(covered.unwrap_or(places[0]))
    }

    /// A sprite that is hidden, or wholly a ghost, lets the pointer through.
    fn topmost_at(&mut self, place: [f64; 2]) -> InstanceId {
        let sprites = self.instances.layers.iter().rev().copied().filter(|instance| *instance != STAGE);
        let mut looks = sprites.map(|instance| (instance, &self.instances[instance].look));
        let hit = looks.find(|(_, look)| {
            look.visible && look.effects[Effect::Ghost as usize] < 100.0 && self.stage.touches_point(look, place)
        });
        hit.map_or(STAGE, |(instance, _)| instance)
    }

    fn move_pointer(&mut self, pointer: [f64; 2]) {
        let before = std::mem::replace(&mut self.world.devices.pointer, pointer);
        let Some(Press::Held { at, .. }) = self.world.devices.press.filter(|_| pointer != before) else { return };
        let is_far = libm::hypot(pointer[0] - at[0], pointer[1] - at[1]) > DRAG_DISTANCE;
        if is_far {
            self.pick_up();
        }
        if let Some(Press::Held { drag: Some(drag), .. }) = &mut self.world.devices.press {
            drag.has_moved = true;
            if let Drag { instance: Some(instance), offset, .. } = *drag {
                self.place(instance, [pointer[0] + offset[0], pointer[1] + offset[1]]);
            }
        }
    }

    /// Starts to drag what is in front where the button went down, if that is draggable.
    fn pick_up(&mut self) {
        let Some(Press::Held { at, frame, drag: None }) = self.world.devices.press else { return };
        let instance = self.topmost_at(at);
        if self.instances[instance].is_draggable && is_on_stage(at) {
            self.instances.layers.retain(|other| *other != instance);
            self.instances.layers.push(instance);
            let look = &self.instances[instance].look;
            let drag = Drag { instance: Some(instance), offset: [look.x - at[0], look.y - at[1]], has_moved: false };
            self.world.devices.press = Some(Press::Held { at, frame, drag: Some(drag) });
        }
    }
}

fn is_on_stage([x, y]: [f64; 2]) -> bool {
    (-HALF_WIDTH..HALF_WIDTH).contains(&x) && (-HALF_HEIGHT..HALF_HEIGHT).contains(&-y)
}
