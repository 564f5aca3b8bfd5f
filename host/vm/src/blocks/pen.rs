//! The pen extension.

use greenflag_project::Opcode;
use greenflag_stage::Hsv;

use super::color::to_color;
use super::{DONE, Primitive, Reply, done};
use crate::PenLine;
use crate::machine::{Instance, InstanceId, Machine};
use crate::ops::math::{clamp, wrap};
use crate::value::Value;

pub(super) fn find(opcode: Opcode) -> Option<Primitive> {
    Some(match opcode {
        Opcode::EraseAll => |machine, _| {
            machine.stage.erase_all();
            done(machine.request_redraw())
        },
        Opcode::Stamp => |machine, _| {
            machine.stage.stamp(&machine.instances[machine.me].look);
            done(machine.request_redraw())
        },
        Opcode::PenDown => |machine, _| {
            machine.me_mut().pen.is_down = true;
            done(machine.draw_if_pen_is_down(machine.me, machine.position()))
        },
        Opcode::PenUp => |machine, _| with_pen(machine, |pen| pen.is_down = false),
        Opcode::SetPenColor => |machine, [color, ..]| with_pen(machine, |pen| pen.set_color(color)),
        Opcode::SetPenParameter => {
            |machine, [name, to, _]| with_pen(machine, |pen| pen.update(name, |_| to.to_number()))
        }
        Opcode::ChangePenParameter => {
            |machine, [name, by, _]| with_pen(machine, |pen| pen.update(name, |old| old + by.to_number()))
        }
        Opcode::SetPenSize => |machine, [size, ..]| with_pen(machine, |pen| pen.set_size(size.to_number())),
        Opcode::ChangePenSize => |machine, [by, ..]| with_pen(machine, |pen| pen.set_size(pen.size + by.to_number())),
        Opcode::SetPenShade => |machine, [shade, ..]| with_pen(machine, |pen| pen.set_shade(shade.to_number())),
        Opcode::ChangePenShade => {
            |machine, [by, ..]| with_pen(machine, |pen| pen.set_shade(pen.shade + by.to_number()))
        }
        Opcode::SetPenHue => |machine, [hue, ..]| {
            with_pen(machine, |pen| {
                pen.transparency = 0.0;
                pen.set_old_hue(hue.to_number() / 2.0);
            })
        },
        Opcode::ChangePenHue => {
            |machine, [by, ..]| with_pen(machine, |pen| pen.set_old_hue(pen.hue + by.to_number() / 2.0))
        }
        _ => return None,
    })
}

fn with_pen(machine: &mut Machine<'_>, change: impl FnOnce(&mut Pen)) -> Reply {
    change(&mut machine.me_mut().pen);
    DONE
}

/// The four parameters of its colour run from 0 to 100.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    is_down: bool,
    size: f64,
    hue: f64,
    saturation: f64,
    brightness: f64,
    transparency: f64,
    /// Scratch 2's lightness, from 0 to 200.
    shade: f64,
    color: [f32; 4],
}

impl Default for Pen {
    fn default() -> Self {
        Self {
            is_down: false,
            size: 1.0,
            hue: 66.66,
            saturation: 100.0,
            brightness: 100.0,
            transparency: 0.0,
            shade: 50.0,
            color: [0.0, 0.0, 1.0, 1.0],
        }
    }
}

impl Pen {
    fn set_size(&mut self, size: f64) {
        self.size = clamp(size, 1.0, 1200.0);
    }

    fn set_color(&mut self, color: &Value) {
        let [red, green, blue, alpha] = to_color(color).map(f64::from);
        self.transparency = 100.0 * (1.0 - alpha / 255.0);
        self.set_bytes([red, green, blue]);
        self.shade = self.brightness / 2.0;
    }

    fn update(&mut self, parameter: &Value, update: impl Fn(f64) -> f64) {
        if parameter.spells("color") {
            self.hue = wrap(update(self.hue), 0.0, 100.0);
        }
        let others = [&mut self.saturation, &mut self.brightness, &mut self.transparency];
        for (name, value) in ["saturation", "brightness", "transparency"].into_iter().zip(others) {
            if parameter.spells(name) {
                *value = clamp(update(*value), 0.0, 100.0);
            }
        }
        self.mix();
    }

    fn set_old_hue(&mut self, hue: f64) {
        self.hue = wrap(hue, 0.0, 100.0);
        self.set_shade(self.shade);
    }

    /// As in Scratch 2: the pure hue, mixed with black below 50 and with white above.
    fn set_shade(&mut self, shade: f64) {
        self.shade = shade.rem_euclid(200.0);
        let shade = if self.shade > 100.0 { 200.0 - self.shade } else { self.shade };
        let blend = |from: f64, to: f64, share: f64| (1.0 - share) * from + share * to;
        self.set_bytes(self.bytes(1.0, 1.0).map(|pure| {
            if shade < 50.0 {
                blend(0.0, pure, (10.0 + shade) / 60.0)
            } else {
                blend(pure, 255.0, (shade - 50.0) / 60.0)
            }
        }));
    }

    fn bytes(&self, saturation: f64, value: f64) -> [f64; 3] {
        Hsv { hue: self.hue * 360.0 / 100.0, saturation, value }.to_rgb().map(|channel| (channel * 255.0).floor())
    }

    fn set_bytes(&mut self, bytes: [f64; 3]) {
        let Hsv { hue, saturation, value } = Hsv::from_rgb(bytes.map(|byte| byte / 255.0));
        (self.hue, self.saturation, self.brightness) = (hue / 360.0 * 100.0, saturation * 100.0, value * 100.0);
        self.mix();
    }

    fn mix(&mut self) {
        let [red, green, blue] = self.bytes(self.saturation / 100.0, self.brightness / 100.0).map(|byte| byte / 255.0);
        self.color = [red, green, blue, 1.0 - self.transparency / 100.0].map(|channel| channel as f32);
    }
}

impl Machine<'_> {
    /// Draws from a place to where the sprite now is.
    pub(super) fn draw_if_pen_is_down(&mut self, instance: InstanceId, from: [f64; 2]) {
        let Instance { pen: Pen { is_down, size, color, .. }, look, .. } = self.instances[instance];
        if is_down {
            self.stage.draw_line(PenLine { from, to: [look.x, look.y], size, color });
            self.request_redraw();
        }
    }
}

#[cfg(test)]
mod tests {
    use greenflag_project::Project;

    use crate::{Host, Limits, PenLine, Program, Setup};

    fn lines(blocks: &str) -> Vec<PenLine> {
        let text = format!("when flag clicked\n{blocks}");
        let project = Project::load(text.into_bytes(), &greenflag_project::Limits::default()).unwrap();
        Program::new(&project).run(&Setup::default(), &Limits::default(), Host::default()).state.pen_lines
    }

    #[test]
    fn colours_drift_as_they_do_in_scratch() {
        let changes = [
            ("pen up", [0, 0, 255, 255]),
            ("change pen (color v) by (45)", [255, 163, 0, 255]),
            ("set pen color to [#3a7]", [50, 169, 119, 255]),
            ("change pen (saturation v) by (-30)\nset pen (brightness v) to (500)", [153, 255, 211, 255]),
            ("set pen hue to (130)", [0, 18, 184, 255]),
            ("change pen shade by (-85)", [7, 31, 255, 255]),
            ("set pen color to (join [0x80] [ff0000])", [255, 0, 0, 128]),
        ];
        let drawn = lines(&changes.map(|(blocks, _)| format!("{blocks}\npen down\nchange x by (1)")).join("\n"));
        let colors: Vec<_> = drawn.iter().map(|line| line.color.map(|part| (part * 255.0).round() as u8)).collect();
        assert_eq!(colors, changes.map(|(_, color)| color));
    }

    #[test]
    fn a_line_ends_where_the_fence_stops_the_sprite() {
        let drawn = lines("set pen size to (5000)\npen down\nset x to (1000)\npen up\nset y to (9)");
        let drawn: Vec<_> = drawn.iter().map(|line| (line.from, line.to, line.size)).collect();
        assert_eq!(drawn, [([0.0; 2], [289.0, 0.0], 1200.0)]);
    }
}
