//! Which sprite, variable, list, costume, sound or message a name in a block means, and whether that name matters.

use std::collections::{HashMap, HashSet};

use super::references::{kinds_used_as_values, text_in};
use super::{Named, Observer};
use crate::{Block, Opcode, Script, Target};

pub(super) const STAGE: usize = 0;
/// What `of` reads in place of a variable with that name.
const STAGE_PROPERTIES: [&str; 4] = ["background #", "backdrop #", "backdrop name", "volume"];
const SPRITE_PROPERTIES: [&str; 7] =
    ["x position", "y position", "direction", "costume #", "costume name", "size", "volume"];

/// Something that has a name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Thing {
    pub(super) kind: Named,
    /// The index of its target, or for a parameter the number of its script.
    pub(super) owner: usize,
    /// What tells it from the owner's others of its kind.
    pub(super) key: String,
}

impl Thing {
    pub(super) fn new(kind: Named, owner: usize, key: &str) -> Self {
        Self { kind, owner, key: key.to_owned() }
    }
}

/// Those of targets whose names are unique, as they are in text.
pub(super) struct Things<'a> {
    observer: &'a dyn Observer,
    kinds_that_matter: HashSet<Named>,
    /// What `of` reads from a sprite that is only chosen as the project runs.
    properties: HashSet<String>,
    declared: HashSet<Thing>,
    sprites: HashMap<String, usize>,
    /// By their names in capitals, which is how a hat finds them.
    backdrops: HashMap<String, String>,
}

impl<'a> Things<'a> {
    pub(super) fn of(targets: &[Target], observer: &'a dyn Observer) -> Self {
        let mut declared = HashSet::new();
        for (owner, target) in targets.iter().enumerate() {
            declared.extend(target.variables.iter().map(|it| Thing::new(Named::Variable, owner, &it.name)));
            declared.extend(target.lists.iter().map(|it| Thing::new(Named::List, owner, &it.name)));
            declared.extend(target.costumes.iter().map(|it| Thing::new(Named::Costume, owner, &it.name)));
            declared.extend(target.sounds.iter().map(|it| Thing::new(Named::Sound, owner, &it.name)));
        }
        let costumes = &targets[STAGE].costumes;
        let backdrops: HashMap<_, _> = costumes.iter().map(|it| (it.name.to_uppercase(), it.name.clone())).collect();
        let mut kinds_that_matter = kinds_used_as_values(targets);
        // One hat then waits for several backdrops.
        kinds_that_matter.extend((backdrops.len() < costumes.len()).then_some(Named::Costume));
        let blocks = targets.iter().flat_map(|target| &target.scripts).flat_map(Script::walk);
        let properties = blocks.filter(|it| it.opcode() == Some(Opcode::PropertyOf) && text_in(it, "OBJECT").is_none());
        Self {
            observer,
            kinds_that_matter,
            properties: properties.map(|block| block.choice("PROPERTY").to_owned()).collect(),
            declared,
            sprites: targets.iter().enumerate().skip(1).map(|(index, it)| (it.name.clone(), index)).collect(),
            backdrops,
        }
    }

    /// Whether another name could change what the project does, or what a test finds.
    pub(super) fn name_matters(&self, kind: Named, name: &str) -> bool {
        self.kinds_that_matter.contains(&kind)
            || (kind == Named::Variable && self.properties.contains(name))
            || self.observer.reads(kind, name)
    }

    /// What a name of that kind means in a block of that target, if anything.
    pub(super) fn find(&self, target: usize, opcode: Opcode, kind: Named, name: &str) -> Option<Thing> {
        let of = |owner| Some(Thing::new(kind, owner, name)).filter(|thing| self.declared.contains(thing));
        match (kind, opcode) {
            (Named::Message, _) => Some(Thing::new(kind, STAGE, &name.to_uppercase())),
            (Named::Sprite, _) if opcode.slots().iter().any(|it| opcode.menu_values(*it).any(|it| it == name)) => None,
            (Named::Sprite, _) => Some(Thing::new(kind, *self.sprites.get(name)?, name)),
            (Named::Variable | Named::List, _) => of(target).or_else(|| of(STAGE)),
            (_, Opcode::WhenBackdropSwitches) => {
                Some(Thing::new(kind, STAGE, self.backdrops.get(&name.to_uppercase())?))
            }
            (_, Opcode::SwitchBackdrop | Opcode::SwitchBackdropAndWait) => of(STAGE),
            _ => of(target),
        }
    }

    /// The variable that an `of` block reads, if it reads one that is known beforehand.
    pub(super) fn property(&self, block: &Block) -> Option<Thing> {
        let (owner, built_in) = match text_in(block, "OBJECT")? {
            "_stage_" => (STAGE, &STAGE_PROPERTIES[..]),
            sprite => (*self.sprites.get(sprite)?, &SPRITE_PROPERTIES[..]),
        };
        let name = block.choice("PROPERTY");
        Some(Thing::new(Named::Variable, owner, name))
            .filter(|it| !built_in.contains(&name) && self.declared.contains(it))
    }
}
