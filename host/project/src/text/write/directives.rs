//! Prints what a target has besides scripts.

use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME};
use crate::text::STAGE;
use crate::text::escape::{Place, escape};
use crate::text::tokens::exact_number;
use crate::{Scalar, Target};

/// Each target's layer, counted from the stage's 0, or `None` for all if they lie in file order.
pub(super) fn layers(targets: &[Target]) -> Vec<Option<usize>> {
    let layers = crate::project::layer_ranks(targets);
    let in_file_order = layers.is_sorted();
    layers.into_iter().map(|layer| (!in_file_order && layer > 0).then_some(layer)).collect()
}

/// The `//Sprite:` line and those below it.
pub(super) fn print(target: &Target, is_stage: bool, layer: Option<usize>) -> String {
    let mut out = String::new();
    if is_stage {
        directive(&mut out, "Sprite", STAGE, &[], false);
    } else if target.name.eq_ignore_ascii_case(STAGE) {
        out = format!("//Sprite: \\{}\n", target.name);
    } else {
        directive(&mut out, "Sprite", &target.name, &[], false);
    }
    let state = state(target, is_stage, layer);
    if !state.is_empty() {
        out.extend(["//State: ", &state.join(", "), "\n"]);
    }
    for variable in &target.variables {
        directive(&mut out, "Variable", &variable.name, std::slice::from_ref(&variable.value), variable.shown);
    }
    for list in &target.lists {
        directive(&mut out, "List", &list.name, &list.items, list.shown);
    }
    let default_costume = if is_stage { FIRST_BACKDROP } else { FIRST_COSTUME };
    if !matches!(&target.costumes[..], [only] if only.name == default_costume) {
        for costume in &target.costumes {
            directive(&mut out, "Costume", &costume.name, &[], false);
        }
    }
    for sound in &target.sounds {
        directive(&mut out, "Sound", &sound.name, &[Scalar::Number(sound.seconds())], false);
    }
    out
}

fn directive(out: &mut String, keyword: &str, name: &str, values: &[Scalar], shown: bool) {
    out.extend(["//", keyword, if name.is_empty() { ":" } else { ": " }]);
    escape(out, name, Place::Directive);
    if !values.is_empty() {
        out.push_str(" =");
    }
    for saved in values {
        out.push(' ');
        value(out, saved);
    }
    out.push_str(if shown { " :: shown\n" } else { "\n" });
}

fn value(out: &mut String, value: &Scalar) {
    match value {
        Scalar::Number(number) => out.extend(["(", &exact_number(*number), ")"]),
        Scalar::Bool(value) => out.push_str(if *value { "<true>" } else { "<false>" }),
        Scalar::Text(text) => {
            out.push('[');
            escape(out, text, Place::Text);
            out.push(']');
        }
    }
}

/// The settings that differ from a new target's.
fn state(target: &Target, is_stage: bool, layer: Option<usize>) -> Vec<String> {
    let settings = |target: &Target, layer: Option<usize>| {
        let placement = target.placement;
        let name = &target.costumes[target.costume].name;
        let has_namesake = target.costumes[..target.costume].iter().any(|costume| costume.name == *name);
        let costume = if has_namesake { Scalar::Number((target.costume + 1) as f64) } else { name.as_str().into() };
        [
            ("x", Some(Scalar::Number(placement.x))),
            ("y", Some(Scalar::Number(placement.y))),
            ("direction", Some(Scalar::Number(placement.direction))),
            ("size", Some(Scalar::Number(placement.size))),
            ("visible", Some(Scalar::Bool(placement.visible))),
            ("draggable", Some(Scalar::Bool(placement.draggable))),
            ("rotation style", Some(placement.rotation_style.name().into())),
            ("costume", (target.costume > 0).then_some(costume)),
            ("layer", layer.map(|layer| Scalar::Number(layer as f64))),
            ("volume", Some(Scalar::Number(target.volume))),
            ("tempo", is_stage.then_some(Scalar::Number(target.tempo))),
        ]
    };
    let pairs = settings(target, layer).into_iter().zip(settings(&Target::new("", ""), None));
    pairs
        .filter(|(setting, default)| setting != default)
        .filter_map(|((key, setting), _)| {
            let mut text = format!("{key} = ");
            value(&mut text, &setting?);
            Some(text)
        })
        .collect()
}
