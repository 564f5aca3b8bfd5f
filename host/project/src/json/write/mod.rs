//! Writes `project.json` as the editor saves it.

mod blocks;
mod layout;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Map, Value, json};

use self::blocks::Table;
use super::escapes;
use crate::placeholder_assets::{Silences, StandIn};
use crate::project::layer_ranks;
use crate::{Assets, Block, Costume, Opcode, Project, Scalar, Sound, Target, Variable};

impl Project {
    /// As `project.json`, with the scripts laid out in a column. It names stand-ins for sounds whose files are not at
    /// hand, and for costumes without a file.
    pub fn to_json(&self) -> String {
        let layers = layer_ranks(self.targets());
        let silences = Silences::of(self);
        let targets = self.targets().iter().zip(layers).map(|(it, layer)| SavedTarget {
            rest: target(it, layer, self.assets(), &silences),
            blocks: Table { target: it, messages: &self.stage().messages },
        });
        let added = self.blocks().filter_map(Block::opcode).filter(|opcode| !opcode.category().is_core());
        let extensions: IndexSet<_> = added.filter_map(|opcode| Some(opcode.name().split_once('_')?.0)).collect();
        let rest = object([
            ("monitors", monitors(self.targets())),
            ("extensions", extensions.into_iter().collect()),
            ("meta", json!({"semver": "3.0.0", "vm": "0.2.0", "agent": "greenflag"})),
        ]);
        let json = serde_json::to_string(&SavedProject { targets: targets.collect(), rest });
        escapes::restore(&json.expect("every key is a text")).into_owned()
    }
}

#[derive(Serialize)]
struct SavedProject<'a> {
    targets: Vec<SavedTarget<'a>>,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize)]
struct SavedTarget<'a> {
    #[serde(flatten)]
    rest: Value,
    blocks: Table<'a>,
}

/// Unlike `json!`, it moves the values in.
fn object<const N: usize>(entries: [(&str, Value); N]) -> Value {
    entries.into_iter().collect()
}

/// All but its blocks. The stage has layer 0.
fn target(target: &Target, layer: usize, assets: &Assets, silences: &Silences) -> Value {
    let is_stage = layer == 0;
    let variables = target.variables.iter().map(|it| (it.id.as_str(), variable(it, is_stage)));
    let items = |items: &[Scalar]| items.iter().map(scalar).collect::<Value>();
    let lists = target.lists.iter().map(|it| (it.id.as_str(), Value::Array(vec![json!(it.name), items(&it.items)])));
    let mut json = object([
        ("isStage", is_stage.into()),
        ("name", target.name.as_str().into()),
        ("variables", variables.collect()),
        ("lists", lists.collect()),
        ("broadcasts", target.messages.iter().map(|it| (it.id.as_str(), it.name.as_str())).collect()),
        ("comments", Map::new().into()),
        ("currentCostume", target.costume.into()),
        ("costumes", target.costumes.iter().map(|it| costume(it, is_stage)).collect()),
        ("sounds", target.sounds.iter().map(|it| sound(it, assets, silences)).collect()),
        ("volume", number(target.volume)),
        ("layerOrder", layer.into()),
    ]);
    let placement = target.placement;
    let own = if is_stage {
        vec![("tempo", number(target.tempo)), ("videoTransparency", 50.into()), ("videoState", "off".into())]
    } else {
        vec![
            ("visible", placement.visible.into()),
            ("x", number(placement.x)),
            ("y", number(placement.y)),
            ("size", number(placement.size)),
            ("direction", number(placement.direction)),
            ("draggable", placement.draggable.into()),
            ("rotationStyle", placement.rotation_style.name().into()),
        ]
    };
    for (key, value) in own {
        json[key] = value;
    }
    json
}

/// The editor starts the name of a cloud variable with a cloud, and that name is all that text keeps of it.
fn variable(variable: &Variable, is_global: bool) -> Value {
    let mut entry = vec![variable.name.as_str().into(), scalar(&variable.value)];
    entry.extend((is_global && variable.name.starts_with("☁ ")).then_some(Value::Bool(true)));
    entry.into()
}

fn costume(costume: &Costume, is_backdrop: bool) -> Value {
    let (stand_in, middle) = &StandIn::pictures(is_backdrop)[0];
    let (file, centre) = costume.file.as_ref().map_or((&stand_in.file, Some(*middle)), |file| (file, costume.centre));
    let mut json = asset(&costume.name, file);
    json["bitmapResolution"] = number(costume.resolution);
    if let Some([x, y]) = centre {
        json["rotationCenterX"] = number(x);
        json["rotationCenterY"] = number(y);
    }
    json
}

fn sound(sound: &Sound, assets: &Assets, silences: &Silences) -> Value {
    let file = sound.file.as_deref().filter(|file| assets.has(file));
    let mut json = asset(&sound.name, file.unwrap_or_else(|| silences.file_for(sound)));
    json["rate"] = number(sound.rate);
    json["sampleCount"] = number(sound.samples);
    json
}

fn asset(name: &str, file: &str) -> Value {
    let (id, format) = file.rsplit_once('.').unwrap_or((file, "svg"));
    json!({"name": name, "assetId": id, "dataFormat": format, "md5ext": file})
}

/// Without a position, the editor finds each a free place on the stage.
fn monitors(targets: &[Target]) -> Value {
    let mut monitors = Vec::new();
    for (index, target) in targets.iter().enumerate() {
        let variables = target.variables.iter().filter(|it| it.shown).map(|it| (&it.id, &it.name, Opcode::Variable));
        let lists = target.lists.iter().filter(|it| it.shown).map(|it| (&it.id, &it.name, Opcode::ListContents));
        monitors.extend(variables.chain(lists).map(|(id, name, opcode)| {
            let is_list = opcode == Opcode::ListContents;
            json!({
                "id": id,
                "mode": if is_list { "list" } else { "default" },
                "opcode": opcode.name(),
                "params": object([(opcode.slots()[0].name, name.as_str().into())]),
                "spriteName": (index > 0).then_some(&target.name),
                "value": if is_list { json!([]) } else { json!(0) },
                "visible": true,
            })
        }));
    }
    monitors.into()
}

fn scalar(value: &Scalar) -> Value {
    match value {
        Scalar::Number(value) => number(*value),
        Scalar::Text(text) => text.as_str().into(),
        Scalar::Bool(value) => (*value).into(),
    }
}

/// JSON has no NaN or Infinity, so those become their texts.
fn number(number: f64) -> Value {
    let whole = number as i32;
    if f64::from(whole).to_bits() == number.to_bits() {
        whole.into()
    } else if number.is_finite() {
        number.into()
    } else {
        crate::number_to_text(number).into()
    }
}
