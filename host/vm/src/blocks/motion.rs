//! The motion palette.

use greenflag_project::{Opcode, RotationStyle};

use super::{DONE, Primitive, Reply, done, no_effect, number};
use crate::machine::{InstanceId, Machine, Poll, STAGE, Stop, Waiting};
use crate::ops::math::{degrees, radians, round, wrap};
use crate::value::Value;

pub(super) const HALF_WIDTH: f64 = 240.0;
pub(super) const HALF_HEIGHT: f64 = 180.0;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::MoveSteps => |machine, [steps, ..]| {
            let ([x, y], [dx, dy]) = (machine.position(), machine.heading());
            done(machine.move_to([x + steps.to_number() * dx, y + steps.to_number() * dy]))
        },
        Opcode::GoToXy => |machine, [x, y, _]| done(machine.move_to([x.to_number(), y.to_number()])),
        Opcode::GoTo => |machine, [place, ..]| machine.destination(place).map_or(DONE, |to| done(machine.move_to(to))),
        Opcode::SetX => |machine, [x, ..]| done(machine.move_to([x.to_number(), machine.me().look.y])),
        Opcode::SetY => |machine, [y, ..]| done(machine.move_to([machine.me().look.x, y.to_number()])),
        Opcode::ChangeX => |machine, [dx, ..]| {
            let [x, y] = machine.position();
            done(machine.move_to([x + dx.to_number(), y]))
        },
        Opcode::ChangeY => |machine, [dy, ..]| {
            let [x, y] = machine.position();
            done(machine.move_to([x, y + dy.to_number()]))
        },
        Opcode::GlideToXy => |machine, [seconds, x, y]| glide(machine, seconds, [x.to_number(), y.to_number()]),
        Opcode::GlideTo => {
            |machine, [seconds, place, _]| machine.destination(place).map_or(DONE, |to| glide(machine, seconds, to))
        }
        Opcode::TurnRight => |machine, [by, ..]| done(machine.point_in(machine.me().look.direction + by.to_number())),
        Opcode::TurnLeft => |machine, [by, ..]| done(machine.point_in(machine.me().look.direction - by.to_number())),
        Opcode::PointInDirection => |machine, [direction, ..]| done(machine.point_in(direction.to_number())),
        Opcode::PointTowards => point_towards,
        Opcode::Bounce => bounce,
        Opcode::SetRotationStyle => |machine, [style, ..]| {
            let styles = [RotationStyle::AllAround, RotationStyle::LeftRight, RotationStyle::DontRotate];
            if let Some(style) = styles.into_iter().find(|known| style.spells(known.name())) {
                machine.me_mut().look.rotation_style = style;
            }
            done(machine.redraw_if_visible(machine.me))
        },
        Opcode::XPosition => |machine, _| number(snapped(machine.me().look.x)),
        Opcode::YPosition => |machine, _| number(snapped(machine.me().look.y)),
        Opcode::Direction => |machine, _| number(machine.me().look.direction),
        Opcode::ScrollRight | Opcode::ScrollUp | Opcode::AlignScene | Opcode::XScroll | Opcode::YScroll => no_effect,
        _ => return None,
    })
}

fn snapped(coordinate: f64) -> f64 {
    let whole = round(coordinate);
    if (coordinate - whole).abs() < 1e-9 { whole } else { coordinate }
}

fn point_towards(machine: &mut Machine<'_>, [place, ..]: &[Value; 3]) -> Reply {
    let [x, y] = machine.position();
    if place.spells("_random_") {
        let direction = round(machine.world.chance.f64() * 360.0) - 180.0;
        machine.point_in(direction);
    } else if let Some([to_x, to_y]) = machine.place_of(place) {
        machine.point_in(90.0 - degrees(libm::atan2(to_y - y, to_x - x)));
    }
    DONE
}

/// Turns away from the first edge that it touches, then steps back onto the stage.
fn bounce(machine: &mut Machine<'_>, _: &[Value; 3]) -> Reply {
    const LEAST_ESCAPE: f64 = 0.2;
    if machine.me == STAGE {
        return DONE;
    }
    let Some(bounds) = machine.stage.bounds_near_edge(&machine.instances[machine.me].look) else { return DONE };
    let [mut across, up] = machine.heading();
    let mut down = -up;
    if HALF_WIDTH + bounds.left <= 0.0 {
        across = across.abs().max(LEAST_ESCAPE);
    } else if HALF_HEIGHT - bounds.top <= 0.0 {
        down = down.abs().max(LEAST_ESCAPE);
    } else if HALF_WIDTH - bounds.right <= 0.0 {
        across = -across.abs().max(LEAST_ESCAPE);
    } else if HALF_HEIGHT + bounds.bottom <= 0.0 {
        down = -down.abs().max(LEAST_ESCAPE);
    } else {
        return DONE;
    }
    machine.point_in(degrees(libm::atan2(down, across)) + 90.0);

    let (bounds, [x, y]) = (machine.my_bounds(), machine.position());
    let shift = |low: f64, high: f64, edge: f64| (-edge - low).max(0.0) + (edge - high).min(0.0);
    let to = [x + shift(bounds.left, bounds.right, HALF_WIDTH), y + shift(bounds.bottom, bounds.top, HALF_HEIGHT)];
    done(machine.move_to(to))
}

#[derive(Clone, Copy)]
pub(crate) struct Glide {
    since: u64,
    milliseconds: f64,
    from: [f64; 2],
    to: [f64; 2],
}

fn glide(machine: &mut Machine<'_>, seconds: &Value, to: [f64; 2]) -> Reply {
    let milliseconds = seconds.to_number() * 1000.0;
    if milliseconds <= 0.0 {
        return done(machine.move_to(to));
    }
    machine.waiting =
        Some(Waiting::Glide(Glide { since: machine.world.now, milliseconds, from: machine.position(), to }));
    Err(Stop::Wait)
}

impl Glide {
    pub(crate) fn advance(self, machine: &mut Machine<'_>) -> Poll {
        let elapsed = (machine.world.now - self.since) as f64;
        if elapsed >= self.milliseconds {
            self.move_on(machine, self.to);
            return Poll::Over;
        }
        let (before, fraction) = (machine.position(), elapsed / self.milliseconds);
        self.move_on(machine, [0, 1].map(|axis| self.from[axis] + fraction * (self.to[axis] - self.from[axis])));
        if machine.position().map(f64::to_bits) == before.map(f64::to_bits) { Poll::Unchanged } else { Poll::Advanced }
    }

    /// The pen draws one line for the whole glide.
    fn move_on(self, machine: &mut Machine<'_>, to: [f64; 2]) {
        let changes = machine.stage.pen_changes();
        machine.move_to(to);
        if machine.stage.pen_changes() != changes {
            machine.stage.join_last_line(self.from);
        }
    }
}

impl Machine<'_> {
    pub(super) fn position(&self) -> [f64; 2] {
        [self.me().look.x, self.me().look.y]
    }

    /// One step in its direction.
    fn heading(&self) -> [f64; 2] {
        let angle = radians(90.0 - self.me().look.direction);
        let (sin, cos) = libm::sincos(angle);
        [cos, sin]
    }

    pub(super) fn my_bounds(&mut self) -> greenflag_stage::Bounds {
        self.stage.bounds(&self.instances[self.me].look)
    }

    fn move_to(&mut self, to: [f64; 2]) {
        if self.me != STAGE && self.dragged() != Some(self.me) {
            // A sprite that the host holds still asks for a redraw, so that the game keeps its pace.
            self.place(self.me, if self.is_held(self.me) { self.position() } else { to });
            self.note_move(self.me);
        }
    }

    /// Moves a sprite as far as the fence lets it.
    pub(super) fn place(&mut self, instance: InstanceId, to: [f64; 2]) {
        let look = &mut self.instances[instance].look;
        let from = [look.x, look.y];
        [look.x, look.y] = self.stage.fence(look, to);
        self.redraw_if_visible(instance);
        self.draw_if_pen_is_down(instance, from);
    }

    fn point_in(&mut self, direction: f64) {
        if self.me != STAGE && direction.is_finite() {
            self.me_mut().look.direction = wrap(direction, -179.0, 180.0);
            self.redraw_if_visible(self.me);
        }
    }

    /// Where the pointer or a sprite is.
    pub(super) fn place_of(&self, name: &Value) -> Option<[f64; 2]> {
        if name.spells("_mouse_") {
            return Some(self.world.devices.reported_pointer());
        }
        self.sprite_named(name).map(|sprite| [self.instances[sprite].look.x, self.instances[sprite].look.y])
    }

    fn destination(&mut self, name: &Value) -> Option<[f64; 2]> {
        if name.spells("_random_") {
            return Some([HALF_WIDTH, HALF_HEIGHT].map(|half| round(2.0 * half * (self.world.chance.f64() - 0.5))));
        }
        self.place_of(name)
    }
}
