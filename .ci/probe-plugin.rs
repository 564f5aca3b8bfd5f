//! Replaces a new plugin's `src/lib.rs` in `checks/plugins.sh`. It echoes every name, or misbehaves as it is told.

use std::hint::black_box;

use greenflag_sdk::{Comment, Input, Kind, Output, Plugin, Target, Variable};

struct Probe;
greenflag_sdk::export!(Probe);

impl Plugin for Probe {
    fn analyze(&self, input: &Input, output: &mut Output) {
        match input.exercise().settings.as_str() {
            Some("panic") => panic!("no such sprite"),
            Some("clock") => output.log(format!("{:?}", std::time::Instant::now())),
            Some("file") => output.log(format!("readable: {}", std::fs::read("Cargo.toml").is_ok())),
            Some("hoard") => loop {
                std::mem::forget(black_box(Vec::<u8>::with_capacity(1 << 20)));
            },
            Some("recurse") => recurse(),
            _ => echo(input, output),
        }
    }
}

#[expect(unconditional_recursion)]
fn recurse() {
    let frame = black_box([0_u8; 10_000]);
    recurse();
    black_box(frame);
}

fn echo(input: &Input, output: &mut Output) {
    let names = input.targets().map(Target::name).chain(input.variables().map(Variable::name));
    for (number, name) in names.enumerate() {
        output.comment(Comment::new(format!("scratch.probe.name_{number}"), Kind::Essential).with("name", name));
        output.tag(format!("uses:{name}"));
    }
}
