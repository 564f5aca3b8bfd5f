//! Makes a package smaller without changing how its project runs.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value};

use super::{Content, Package};
use crate::json::escapes;
use crate::{Block, Category, JsonDamage, LoadError, Opcode, Script, Shape, Target};

/// What [`Package::shrink`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shrinking {
    /// The count includes any other file that no costume uses.
    pub sounds: usize,
    pub pictures: usize,
}

impl Package {
    /// Drops the sound files, whose lengths stay in `project.json`. While the `.sb3` is still over `goal` bytes,
    /// it shortens the blocks' ids, then drops the pictures that no block can notice, largest first.
    pub fn shrink(&mut self, goal: usize) -> Result<Shrinking, LoadError> {
        let targets = self.project.targets();
        let worn = pictures(targets.iter());
        let needed =
            pictures(targets.iter().zip(pictures_matter(targets)).filter_map(|(it, matter)| matter.then_some(it)));
        let before = self.files.len();
        self.files.retain(|file, content| worn.contains(file) || matches!(content, Content::StandIn(_)));
        let mut shrinking = Shrinking { sounds: before - self.files.len(), pictures: 0 };
        let sizes = self.packed_file_sizes()?;
        let file_bytes: usize = sizes.values().sum();
        if self.packed_json_size()? + file_bytes <= goal {
            return Ok(shrinking);
        }

        self.shorten_ids()?;
        let mut size = self.packed_json_size()? + file_bytes;
        let is_spare = |file: &String| matches!(self.files[file], Content::Packed) && !needed.contains(file);
        let mut spare: Vec<_> =
            sizes.into_iter().filter(|(file, _)| is_spare(file)).map(|(file, bytes)| (bytes, file)).collect();
        spare.sort();
        while size > goal
            && let Some((bytes, file)) = spare.pop()
        {
            self.files.remove(&file);
            size -= bytes;
            shrinking.pictures += 1;
        }
        Ok(shrinking)
    }

    /// The editor gives each block twenty random characters, which is most of a packed `project.json`.
    pub fn shorten_ids(&mut self) -> Result<(), LoadError> {
        /// A longer `project.json` is too big to upload in any case, and would take hundreds of megabytes to rewrite.
        const MAX_JSON_BYTES: usize = 4 << 20;
        if self.json.len() > MAX_JSON_BYTES {
            return Ok(());
        }
        let parsed = serde_json::from_str::<Value>(&escapes::normalize(&self.json));
        let mut document = parsed.map_err(|error| LoadError::DamagedJson(JsonDamage::Syntax(error.to_string())))?;
        let targets = document.get_mut("targets").and_then(Value::as_array_mut);
        targets.into_iter().flatten().for_each(shorten_target_ids);
        self.json = escapes::restore(&document.to_string()).into_owned();
        Ok(())
    }
}

fn pictures<'a>(targets: impl Iterator<Item = &'a Target>) -> BTreeSet<String> {
    targets.flat_map(|target| &target.costumes).filter_map(|costume| costume.file.clone()).collect()
}

/// For each target. A picture's pixels matter to touching, stamping and the mouse, and its size to where a sprite can go
/// and how big it can be.
pub(crate) fn pictures_matter(targets: &[Target]) -> Vec<bool> {
    let has = |target: &Target, wanted: fn(Opcode) -> bool| {
        target.scripts.iter().flat_map(Script::walk).filter_map(Block::opcode).any(wanted)
    };
    let anywhere = |wanted| targets.iter().any(|target| has(target, wanted));
    let sees_colors = anywhere(|opcode| matches!(opcode, Opcode::TouchingColor | Opcode::ColorTouchingColor));
    // Any sprite can be in the way of a click or a drag.
    let sees_sprites = targets.iter().any(|target| target.placement.draggable)
        || anywhere(|opcode| {
            use Opcode::{SetDragMode, Touching, WhenSpriteClicked, WhenStageClicked, WhenTouching};
            matches!(opcode, Touching | WhenTouching | WhenSpriteClicked | WhenStageClicked | SetDragMode)
        });
    let uses_own_picture = |opcode: Opcode| {
        let moves = opcode.category() == Category::Motion && opcode.shape() == Shape::Stack;
        moves || matches!(opcode, Opcode::SetSize | Opcode::ChangeSize | Opcode::Stamp)
    };
    let matter = targets.iter().enumerate().map(|(index, target)| {
        let is_sprite = index > 0;
        sees_colors || (is_sprite && (sees_sprites || has(target, uses_own_picture)))
    });
    matter.collect()
}

fn shorten_target_ids(target: &mut Value) {
    let mut short_ids = HashMap::new();
    let mut shorten = |id: &mut String| {
        // Plain numbers stay, because Scratch starts their scripts first.
        if !id.bytes().all(|byte| byte.is_ascii_digit()) {
            let next = short_ids.len();
            *id = format!("b{}", short_ids.entry(std::mem::take(id)).or_insert(next));
        }
    };
    if let Some(Value::Object(blocks)) = target.get_mut("blocks") {
        let rename = |(mut id, block)| {
            shorten(&mut id);
            (id, block)
        };
        *blocks = std::mem::take(blocks).into_iter().map(rename).collect::<Map<_, _>>();
    }
    let mut shorten_link = |link: &mut Value| {
        if let Value::String(id) = link {
            shorten(id);
        }
    };
    for table in ["blocks", "comments"] {
        let entries = target.get_mut(table).and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut);
        for (key, value) in entries.filter_map(Value::as_object_mut).flatten() {
            match (key.as_str(), value) {
                ("next" | "parent" | "blockId", link) => shorten_link(link),
                ("inputs", Value::Object(inputs)) => {
                    inputs.values_mut().filter_map(Value::as_array_mut).flatten().for_each(&mut shorten_link);
                }
                _ => {}
            }
        }
    }
}
