//! Puts scripts in a fixed order, and numbers the names in the order in which that meets them.

use std::collections::{HashMap, VecDeque};
use std::mem::take;
use std::slice;

use super::references::{named_by, put_in, text_in};
use super::scripts::{event_of, outline};
use super::things::{STAGE, Thing, Things};
use super::{Named, Observer};
use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME};
use crate::signature::{self, Piece};
use crate::text::for_each_block;
use crate::{Block, BlockKind, Opcode, ParameterKind, Script, Target};

const PREFIX: &str = "PLACEHOLDER_";

/// Returns each placeholder with the name that it replaces.
pub(super) fn replace_names(targets: &mut [Target], observer: &dyn Observer) -> Vec<(String, String)> {
    let mut renamer = Renamer {
        things: Things::of(targets, observer),
        met: HashMap::new(),
        mapping: Vec::new(),
        waiting: HashMap::new(),
        ready: VecDeque::new(),
    };
    let mut starters = Vec::new();
    for (owner, target) in targets.iter_mut().enumerate() {
        if owner != STAGE {
            target.name = renamer.name(Thing::new(Named::Sprite, owner, &target.name), &target.name);
        }
        target.scripts.sort_by_cached_key(event_of);
        for script in take(&mut target.scripts) {
            if let Some(starter) = renamer.starter_of(owner, &script) {
                let name = renamer.things.name_matters(starter.kind, &starter.key).then(|| starter.key.clone());
                starters.push(((name, owner, outline(&script)), starter.clone()));
                renamer.waiting.entry(starter).or_default().push((owner, script));
            } else {
                renamer.ready.push_back((owner, script));
            }
        }
    }
    // Scripts that wait for a name which no block has come last, by that name if it stays, or else by what they hold.
    starters.sort_by(|(one, _), (other, _)| one.cmp(other));
    let mut starters = starters.into_iter();
    for number in 0.. {
        while renamer.ready.is_empty()
            && let Some((_, starter)) = starters.next()
        {
            renamer.start(&starter);
        }
        let Some((owner, mut script)) = renamer.ready.pop_front() else { break };
        renamer.script(owner, number, &mut script);
        targets[owner].scripts.push(script);
    }
    for (owner, target) in targets.iter_mut().enumerate() {
        renamer.declarations(owner, target);
    }
    renamer.mapping
}

struct Renamer<'a> {
    things: Things<'a>,
    /// For each thing met so far, how many were met before it, and its new name.
    met: HashMap<Thing, (usize, String)>,
    mapping: Vec<(String, String)>,
    /// Scripts with their owners, by the custom block, message or backdrop that starts them.
    waiting: HashMap<Thing, Vec<(usize, Script)>>,
    /// Those that are renamed next.
    ready: VecDeque<(usize, Script)>,
}

impl Renamer<'_> {
    fn starter_of(&self, owner: usize, script: &Script) -> Option<Thing> {
        if let Some(definition) = script.definition() {
            return Some(Thing::new(Named::CustomBlock, owner, &definition.signature));
        }
        let (hat, opcode) = (&script.blocks[0], script.blocks[0].opcode()?);
        let slot = opcode.slots().first().filter(|slot| slot.kind.is_field())?;
        let (kind, name) = (named_by(opcode, *slot)?, hat.choice(slot.name));
        Some(
            self.things
                .find(owner, opcode, kind, name)
                .unwrap_or_else(|| Thing::new(kind, STAGE, &name.to_uppercase())),
        )
    }

    fn start(&mut self, starter: &Thing) {
        self.ready.extend(self.waiting.remove(starter).into_iter().flatten());
    }

    /// The new name of a thing that the project shows as `shown`.
    fn name(&mut self, thing: Thing, shown: &str) -> String {
        if let Some((_, name)) = self.met.get(&thing) {
            return name.clone();
        }
        self.start(&thing);
        let name = if !self.things.name_matters(thing.kind, &thing.key) {
            self.mapping.push_mut((format!("{PREFIX}{}", self.mapping.len() + 1), shown.to_owned())).0.clone()
        } else if thing.kind == Named::Message {
            unlike_placeholders(&thing.key.to_lowercase())
        } else {
            unlike_placeholders(&thing.key)
        };
        self.met.insert(thing, (self.met.len(), name.clone()));
        name
    }

    fn script(&mut self, owner: usize, number: usize, script: &mut Script) {
        for_each_block(slice::from_mut(script), &mut |block| match &mut block.kind {
            BlockKind::Define(definition) => {
                self.signature(owner, &mut definition.signature);
                for parameter in &mut definition.parameters {
                    parameter.name = self.name(Thing::new(Named::Parameter, number, &parameter.name), &parameter.name);
                }
            }
            BlockKind::Call(call) => self.signature(owner, &mut call.signature),
            &mut BlockKind::Builtin(opcode) => self.slots(owner, number, opcode, block),
            BlockKind::Unknown(_) | BlockKind::Missing => {}
        });
    }

    /// Where its words stand among its slots is part of a custom block's name.
    fn signature(&mut self, owner: usize, text: &mut String) {
        let words = signature::split(text).into_iter().filter_map(|piece| match piece {
            Piece::Word(word) => Some(word),
            Piece::Slot(_) => None,
        });
        let name = self.name(Thing::new(Named::CustomBlock, owner, text), &words.collect::<Vec<_>>().join(" "));
        if self.things.name_matters(Named::CustomBlock, text) {
            *text = name;
            return;
        }
        *text =
            signature::join([Piece::Word(name.into())].into_iter().chain(ParameterKind::all_in(text).map(Piece::Slot)));
    }

    fn slots(&mut self, owner: usize, script: usize, opcode: Opcode, block: &mut Block) {
        if opcode == Opcode::PropertyOf {
            let name = self.new_name(self.things.property(block), block.choice("PROPERTY"));
            put_in(block, "PROPERTY", &name);
        }
        for slot in opcode.slots() {
            let Some((kind, old)) = named_by(opcode, *slot).zip(text_in(block, slot.name)) else { continue };
            let thing = match kind {
                Named::Parameter => Some(Thing::new(kind, script, old)).filter(|it| self.met.contains_key(it)),
                _ => self.things.find(owner, opcode, kind, old),
            };
            let name = self.new_name(thing, old);
            if name != old {
                put_in(block, slot.name, &name);
            }
        }
    }

    fn new_name(&mut self, thing: Option<Thing>, old: &str) -> String {
        thing.map_or_else(|| unlike_placeholders(old), |thing| self.name(thing, old))
    }

    fn declarations(&mut self, owner: usize, target: &mut Target) {
        self.data(Named::Variable, owner, &mut target.variables, |it| (&mut it.name, &mut it.shown));
        self.data(Named::List, owner, &mut target.lists, |it| (&mut it.name, &mut it.shown));
        let is_only_one = target.costumes.len() == 1;
        for costume in &mut target.costumes {
            let thing = Thing::new(Named::Costume, owner, &costume.name);
            costume.name = if is_only_one && !self.is_used(&thing) {
                if owner == STAGE { FIRST_BACKDROP } else { FIRST_COSTUME }.to_owned()
            } else {
                self.name(thing, &costume.name)
            };
        }
        for sound in &mut target.sounds {
            sound.name = self.name(Thing::new(Named::Sound, owner, &sound.name), &sound.name);
        }
    }

    /// Keeps the variables or lists that are used, in the order in which they were met and without their monitors.
    fn data<T>(&mut self, kind: Named, owner: usize, all: &mut Vec<T>, parts: fn(&mut T) -> (&mut String, &mut bool)) {
        let mut used = Vec::new();
        for mut data in take(all) {
            let thing = Thing::new(kind, owner, parts(&mut data).0);
            if self.is_used(&thing) {
                used.push((self.met.get(&thing).map_or(usize::MAX, |(before, _)| *before), thing, data));
            }
        }
        used.sort_by(|one, other| (one.0, &one.1.key).cmp(&(other.0, &other.1.key)));
        for (_, thing, mut data) in used {
            let (name, is_shown) = parts(&mut data);
            (*name, *is_shown) = (self.name(thing, name), false);
            all.push(data);
        }
    }

    fn is_used(&self, thing: &Thing) -> bool {
        self.met.contains_key(thing) || self.things.name_matters(thing.kind, &thing.key)
    }
}

/// A name that stays must not come to mean what a placeholder means, in any letter case.
fn unlike_placeholders(name: &str) -> String {
    let is_like_one = name.get(..PREFIX.len()).is_some_and(|start| start.eq_ignore_ascii_case(PREFIX));
    if is_like_one { format!("{name}'") } else { name.to_owned() }
}
