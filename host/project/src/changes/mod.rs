//! What a learner has changed in a starter project.

mod fingerprint;
mod pairing;

pub(crate) use fingerprint::unguarded;

use std::collections::HashMap;

use self::fingerprint::SpriteNames;
use self::pairing::Pairing;
use crate::assets::asset_id;
use crate::materials::lists_no_costume;
use crate::text::{STAGE, folded};
use crate::{Costume, Project, Script, Target};

/// The most letters of a script's first line.
const LINE_LETTERS: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The sprite's name in the starter, `Stage` for the stage, or the name of a sprite that was added.
    pub target: String,
    pub kind: ChangeKind,
}

/// A script is named by its first block, as one line of text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    SpriteAdded,
    SpriteRemoved,
    ScriptAdded(String),
    ScriptRemoved(String),
    /// The blocks under this hat are different.
    ScriptChanged(String),
    CostumesChanged,
    SoundsChanged,
}

/// The changes to the stage and to each of the starter's sprites in turn, and then the sprites that were added.
///
/// Only scripts under a hat, costumes and sounds count, so nothing does that running or tidying a project changes. A
/// sprite under a new name is still the same if it has kept its pictures or its scripts.
pub fn changes(starter: &Project, project: &Project) -> Vec<Change> {
    let (before, after) = (starter.sprites(), project.sprites());
    let sprites = pair_sprites(before, after);
    let old_names: HashMap<_, _> = sprites.pairs().map(|(old, new)| (new.name.as_str(), old.name.as_str())).collect();

    let mut changes = Vec::new();
    let mut note = |target: &str, kinds: Vec<ChangeKind>| {
        changes.extend(kinds.into_iter().map(|kind| Change { target: target.to_owned(), kind }));
    };
    note(STAGE, within(starter.stage(), project.stage(), &old_names));
    for (old, new) in sprites.old_ones() {
        note(&old.name, new.map_or_else(|| vec![ChangeKind::SpriteRemoved], |new| within(old, new, &old_names)));
    }
    for new in sprites.added() {
        note(&new.name, vec![ChangeKind::SpriteAdded]);
    }
    changes
}

fn pair_sprites<'p>(before: &'p [Target], after: &'p [Target]) -> Pairing<'p, Target> {
    let scripts = |sprite: &Target| {
        let scripts = sprite.scripts.iter().filter(|script| script.can_run() && !is_bare_hat(script));
        let mut prints: Vec<_> = scripts.map(|script| fingerprint::of(&script.blocks, SpriteNames::Ignored)).collect();
        prints.sort_unstable();
        prints
    };
    let pictures = |sprite: &'p Target| -> Option<Vec<_>> {
        sprite.costumes.iter().map(|costume| costume.file.as_deref().map(asset_id)).collect()
    };
    let costume_names = |sprite: &Target| sprite.costumes.iter().map(|it| folded(&it.name)).collect::<Vec<_>>();

    let mut sprites = Pairing::new(before, after);
    sprites.join_by(|sprite| Some(&sprite.name), |_, _| true);
    sprites.join_by(|sprite| Some((scripts(sprite), costume_names(sprite), pictures(sprite))), |_, _| true);
    sprites.join_by(|sprite| Some(scripts(sprite)).filter(|scripts| !scripts.is_empty()), |_, _| true);
    sprites.join_by(pictures, |_, _| true);
    // Text has only the names of its costumes, and `costume1` alone tells nothing.
    sprites.join_by(|sprite| (!lists_no_costume(sprite)).then(|| costume_names(sprite)), same_costumes);
    sprites
}

fn within(old: &Target, new: &Target, old_names: &HashMap<&str, &str>) -> Vec<ChangeKind> {
    let (before, after) = (printed(old, SpriteNames::Kept), printed(new, SpriteNames::Replaced(old_names)));
    let mut scripts = Pairing::new(&before, &after);
    scripts.join_by(|it| (!is_bare_hat(it.script)).then_some(&it.whole), |_, _| true);
    scripts.join_by(|it| (!is_bare_hat(it.script)).then_some(&it.hat), |_, _| true);
    scripts.join_by(|it| Some(&it.whole), |_, _| true);
    scripts.join_by(|it| Some(&it.hat), |_, _| true);

    let line = |it: &Printed<'_>| it.script.blocks[0].to_line(LINE_LETTERS);
    let mut kinds = Vec::new();
    for (old, new) in scripts.old_ones() {
        match new {
            Some(new) if new.whole != old.whole => kinds.push(ChangeKind::ScriptChanged(line(old))),
            None if !is_bare_hat(old.script) => kinds.push(ChangeKind::ScriptRemoved(line(old))),
            _ => {}
        }
    }
    kinds.extend(scripts.added().filter(|it| !is_bare_hat(it.script)).map(|it| ChangeKind::ScriptAdded(line(it))));
    kinds.extend((!same_costumes(old, new)).then_some(ChangeKind::CostumesChanged));
    kinds.extend((!same_sounds(old, new)).then_some(ChangeKind::SoundsChanged));
    kinds
}

/// A script with its fingerprints.
struct Printed<'p> {
    script: &'p Script,
    hat: String,
    whole: String,
}

fn printed<'p>(target: &'p Target, names: SpriteNames<'_>) -> Vec<Printed<'p>> {
    let print = |script: &'p Script| Printed {
        script,
        hat: fingerprint::of(&script.blocks[..1], names),
        whole: fingerprint::of(&script.blocks, names),
    };
    target.scripts.iter().filter(|script| script.can_run()).map(print).collect()
}

/// It does nothing, just as a loose block does. A bare `define` does put a block in the palette.
fn is_bare_hat(script: &Script) -> bool {
    script.blocks.len() == 1 && script.definition().is_none()
}

fn same_costumes(old: &Target, new: &Target) -> bool {
    // Text without a `//Costume:` line has not chosen its costume's name.
    let has_names = !lists_no_costume(old) && !lists_no_costume(new);
    let is_same = |(old, new): (&Costume, &Costume)| {
        // The editor saves a bitmap of one pixel to the unit as a new file of two.
        let is_bitmap = |it: &Costume| it.file.as_ref().is_some_and(|file| !file.to_lowercase().ends_with("svg"));
        let is_doubled = is_bitmap(old) && is_bitmap(new) && old.resolution < new.resolution;
        (!has_names || folded(&old.name) == folded(&new.name))
            && (is_doubled || same_file(old.file.as_deref(), new.file.as_deref()))
    };
    old.costumes.len() == new.costumes.len() && old.costumes.iter().zip(&new.costumes).all(is_same)
}

/// Lengths don't count, since the editor measures each sound again whenever it opens a project.
fn same_sounds(old: &Target, new: &Target) -> bool {
    let mut pairs = old.sounds.iter().zip(&new.sounds);
    old.sounds.len() == new.sounds.len()
        && pairs.all(|(old, new)| {
            folded(&old.name) == folded(&new.name) && same_file(old.file.as_deref(), new.file.as_deref())
        })
}

/// Text names no files, so it cannot differ in them.
fn same_file(old: Option<&str>, new: Option<&str>) -> bool {
    old.zip(new).is_none_or(|(old, new)| asset_id(old) == asset_id(new))
}
