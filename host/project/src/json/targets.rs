//! Reads the stage and the sprites.

use std::collections::HashSet;

use super::blocks::{self, Budget};
use super::document::Json;
use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME, StandIn};
use crate::{
    Costume, JsonDamage, Limits, List, LoadError, Message, Placement, Quantity, RotationStyle, Scalar, Sound, Target,
    Variable,
};

const NAMED: [&str; 5] = ["variables", "lists", "broadcasts", "costumes", "sounds"];

pub(super) fn read(document: Json<'_>, limits: &Limits) -> Result<(Target, Vec<Target>), LoadError> {
    let entries = document.get("targets");
    if !entries.is_array() {
        return Err(not_a_project(document));
    }
    LoadError::check(entries.items().len(), limits.targets, Quantity::Sprites)?;
    // Counted beforehand, because each takes far more memory than its JSON.
    let count = |json: Json<'_>| json.entries().len() + json.items().len();
    let names = entries.items().flat_map(|target| NAMED.map(|key| count(target.get(key))));
    LoadError::check(names.sum(), limits.names, Quantity::Names)?;
    let shown: HashSet<&str> = (document.get("monitors").items())
        .filter(|monitor| monitor.get("visible").is_true())
        .filter_map(|monitor| monitor.get("id").as_str())
        .collect();

    let mut budget = Budget::new(limits);
    let (mut stage, mut sprites) = (None, Vec::new());
    for entry in entries.items() {
        if entry.get("name").scalar().is_none() {
            return Err(LoadError::DamagedJson(JsonDamage::UnnamedSprite));
        }
        let target = target(entry, &shown, &mut budget)?;
        if entry.get("isStage").is_true() && stage.is_none() {
            stage = Some(target);
        } else {
            sprites.push(Target { placement: placement(entry), ..target });
        }
    }
    let stage = stage.ok_or(LoadError::DamagedJson(JsonDamage::NoStage))?;
    Ok((stage, sprites))
}

fn not_a_project(document: Json<'_>) -> LoadError {
    if document.get("objName").as_str().is_some() {
        LoadError::Scratch2
    } else if document.get("blocks").is_object() {
        LoadError::Sprite
    } else {
        LoadError::DamagedJson(JsonDamage::NoTargets)
    }
}

fn target(json: Json<'_>, shown: &HashSet<&str>, budget: &mut Budget<'_>) -> Result<Target, LoadError> {
    let is_stage = json.get("isStage").is_true();
    let mut target = Target::new(&json.get("name").text(), if is_stage { FIRST_BACKDROP } else { FIRST_COSTUME });
    let entries = |key| json.get(key).entries_in_key_order().into_iter();
    target.variables = entries("variables")
        .map(|(id, entry)| Variable {
            id: id.to_owned(),
            name: entry.at(0).text(),
            value: saved_value(entry.at(1)),
            shown: shown.contains(id),
        })
        .collect();
    target.lists = entries("lists")
        .map(|(id, entry)| List {
            id: id.to_owned(),
            name: entry.at(0).text(),
            items: entry.at(1).items().map(saved_value).collect(),
            shown: shown.contains(id),
        })
        .collect();
    target.messages =
        entries("broadcasts").map(|(id, name)| Message { id: id.to_owned(), name: name.text() }).collect();
    target.scripts = blocks::read(json.get("blocks"), &target.name, budget)?;

    let costumes = json.get("costumes").items();
    if costumes.len() > 0 {
        target.costumes = costumes.map(|entry| costume(entry, is_stage)).collect();
    }
    let saved_costume = json.get("currentCostume").number().unwrap_or(0.0);
    target.costume = (saved_costume as usize).min(target.costumes.len() - 1);
    target.sounds = json.get("sounds").items().map(sound).collect();
    target.volume = json.get("volume").number().unwrap_or(target.volume);
    target.tempo = json.get("tempo").number().unwrap_or(target.tempo);
    Ok(target)
}

/// JSON has no NaN or Infinity, so some editors save those as null.
fn saved_value(json: Json<'_>) -> Scalar {
    json.scalar().unwrap_or(Scalar::Number(0.0))
}

fn placement(json: Json<'_>) -> Placement {
    let default = Placement::default();
    let number = |key, default| json.get(key).number().unwrap_or(default);
    let style = json.get("rotationStyle").as_str().and_then(RotationStyle::from_name);
    Placement {
        x: number("x", default.x),
        y: number("y", default.y),
        direction: number("direction", default.direction),
        size: number("size", default.size),
        visible: json.get("visible").scalar() != Some(Scalar::Bool(false)),
        draggable: json.get("draggable").is_true(),
        rotation_style: style.unwrap_or(default.rotation_style),
        layer: number("layerOrder", 0.0) as i64,
    }
}

fn file(json: Json<'_>) -> Option<String> {
    match json.get("assetId").as_str().zip(json.get("dataFormat").as_str()) {
        Some((id, format)) => Some(format!("{id}.{format}")),
        None => json.get("md5ext").as_str().map(str::to_owned),
    }
}

fn costume(json: Json<'_>, is_backdrop: bool) -> Costume {
    let file = file(json);
    let centre = json.get("rotationCenterX").number().zip(json.get("rotationCenterY").number());
    let mut stand_ins = StandIn::pictures(is_backdrop).iter();
    if stand_ins.any(|(stand_in, middle)| file.as_ref() == Some(&stand_in.file) && centre == Some((*middle).into())) {
        return Costume::placeholder(&json.get("name").text());
    }
    Costume {
        name: json.get("name").text(),
        file,
        centre: centre.map(<[f64; 2]>::from),
        resolution: if json.get("bitmapResolution").number() == Some(1.0) { 1.0 } else { 2.0 },
    }
}

fn sound(json: Json<'_>) -> Sound {
    Sound {
        name: json.get("name").text(),
        file: file(json),
        samples: json.get("sampleCount").number().unwrap_or(0.0),
        rate: json.get("rate").number().unwrap_or(48_000.0),
    }
}
