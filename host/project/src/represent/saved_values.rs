//! Drops the saved values that are always replaced before anything reads them.
//!
//! The editor saves whatever a learner's last try left in each variable and list.

use std::collections::HashMap;

use super::scripts::called_by;
use super::{Named, Observer};
use crate::parts::BRANCHES;
use crate::table::{Slot, SlotKind};
use crate::{Block, DataKind, DataRef, Names, Opcode, Scalar, Script, Target};

/// One bit for each variable or list that has a saved value. A project with more of those keeps them all.
type Bits = u128;
/// Each pass can see one call deeper into a chain of custom blocks, and is sound without the next.
const PASSES: usize = 6;

pub(super) fn drop_unread(targets: &mut [Target], observer: &dyn Observer) {
    let saved = saved_data(targets);
    let is_read: Vec<bool> = if saved.len() > Bits::BITS as usize || observer.watches() {
        vec![true; saved.len()]
    } else {
        let Uses { read_first, set_at_start } = Uses::of(targets, &saved);
        let is_read = |(bit, (kind, _, name)): (usize, &Saved)| {
            let is_read_at_the_end = observer.reads(named(*kind), name) && set_at_start >> bit & 1 == 0;
            read_first >> bit & 1 == 1 || is_read_at_the_end
        };
        saved.iter().enumerate().map(is_read).collect()
    };
    for ((kind, DataRef { owner, index }, name), is_read) in saved.into_iter().zip(is_read) {
        match kind {
            _ if is_read && !observer.overwrites(named(kind), &name) => {}
            DataKind::Variable => targets[owner].variables[index].value = Scalar::Number(0.0),
            DataKind::List => targets[owner].lists[index].items.clear(),
        }
    }
}

type Saved = (DataKind, DataRef, String);

fn named(kind: DataKind) -> Named {
    if kind == DataKind::List { Named::List } else { Named::Variable }
}

fn saved_data(targets: &[Target]) -> Vec<Saved> {
    let mut saved = Vec::new();
    for (owner, target) in targets.iter().enumerate() {
        let variables = target.variables.iter().enumerate().filter(|(_, it)| it.value != Scalar::Number(0.0));
        saved.extend(variables.map(|(index, it)| (DataKind::Variable, DataRef { owner, index }, it.name.clone())));
        let lists = target.lists.iter().enumerate().filter(|(_, it)| !it.items.is_empty());
        saved.extend(lists.map(|(index, it)| (DataKind::List, DataRef { owner, index }, it.name.clone())));
    }
    saved
}

#[derive(Default)]
struct Uses {
    /// Some script may read these before it has set them.
    read_first: Bits,
    /// The green flag sets these before any loop, branch, call or `stop`, and no other script could stop it first.
    set_at_start: Bits,
}

impl Uses {
    fn of(targets: &[Target], saved: &[Saved]) -> Self {
        let bit = |(index, (kind, data, _)): (usize, &Saved)| ((*kind, *data), 1 << index);
        let (names, bits) = (Names::of(targets), saved.iter().enumerate().map(bit).collect());
        let mut uses = Self::default();
        let hats = targets.iter().flat_map(|target| &target.scripts).filter(|it| it.definition().is_none()).count();
        for (owner, target) in targets.iter().enumerate() {
            let mut reader = Reader { names: &names, bits: &bits, owner, calls: HashMap::new() };
            let definitions = || target.scripts.iter().filter_map(|it| Some((&*it.definition()?.signature, it)));
            reader.calls.extend(definitions().map(|(signature, _)| (signature, Effect::UNKNOWN)));
            for _ in 0..PASSES {
                // A pass reads only what the last one found, so that the order of the scripts makes no difference.
                reader.calls = definitions().map(|(signature, script)| (signature, reader.script(script))).collect();
            }
            // A clone that has set its own copy still reads the sprite's with `of`.
            let properties = target.scripts.iter().flat_map(Script::walk).filter_map(|block| block.field("PROPERTY"));
            for property in properties {
                let namesakes = saved.iter().enumerate().filter(|(_, (.., name))| *name == property.value);
                uses.read_first |= namesakes.fold(0, |bits, (bit, _)| bits | 1 << bit);
            }
            for script in target.scripts.iter().filter(|script| script.definition().is_none()) {
                uses.read_first |= reader.script(script).read_first;
                if hats == 1 && script.blocks[0].opcode() == Some(Opcode::WhenFlagClicked) {
                    let opening = script.blocks.iter().take_while(|block| is_plain(block));
                    uses.set_at_start |= opening.fold(0, |set, block| set | reader.set_by(block));
                }
            }
        }
        uses
    }
}

fn is_plain(block: &Block) -> bool {
    block
        .opcode()
        .is_some_and(|opcode| !opcode.has_mouth() && !matches!(opcode, Opcode::Call | Opcode::Stop | Opcode::WaitUntil))
}

/// What running a script does.
#[derive(Clone, Copy)]
struct Effect {
    read_first: Bits,
    /// These are set by the time it ends.
    set: Bits,
}

impl Effect {
    const UNKNOWN: Self = Self { read_first: Bits::MAX, set: 0 };
}

struct Reader<'a> {
    names: &'a Names,
    bits: &'a HashMap<(DataKind, DataRef), Bits>,
    owner: usize,
    /// By signature.
    calls: HashMap<&'a str, Effect>,
}

impl Reader<'_> {
    fn script(&self, script: &Script) -> Effect {
        let own = script.definition().map(|definition| definition.signature.as_str());
        let mut effect = Effect { read_first: 0, set: Bits::MAX };
        let set_at_end = self.stack(&script.blocks, own, 0, &mut effect);
        Effect { set: effect.set & set_at_end, ..effect }
    }

    /// Returns what is set after the blocks, given what is set before them. `own` is the script's own signature.
    fn stack(&self, blocks: &[Block], own: Option<&str>, mut set: Bits, effect: &mut Effect) -> Bits {
        for block in blocks {
            let mut set_in_branches = [set; 2];
            for (name, input) in &block.inputs {
                let after = self.stack(input.blocks(), own, set, effect);
                if let Some(branch) = BRANCHES.iter().position(|branch| branch == name) {
                    set_in_branches[branch] = after;
                }
            }
            // A block that calls itself reads nothing first that it had not already.
            let call = called_by(block).filter(|called| Some(*called) != own).and_then(|called| self.calls.get(called));
            let set_here = self.set_by(block);
            effect.read_first |= call.map_or(self.named_by(block) & !set_here, |call| call.read_first) & !set;
            set |= call.map_or(set_here, |call| call.set);
            match block.opcode() {
                Some(Opcode::IfElse) => set |= set_in_branches[0] & set_in_branches[1],
                Some(Opcode::Stop) => effect.set &= set,
                _ => {}
            }
        }
        set
    }

    fn set_by(&self, block: &Block) -> Bits {
        if matches!(block.opcode(), Some(Opcode::SetVariable | Opcode::DeleteAll)) { self.named_by(block) } else { 0 }
    }

    fn named_by(&self, block: &Block) -> Bits {
        let Some(opcode) = block.opcode() else { return 0 };
        let bit = |slot: &Slot| {
            let kind = match slot.kind {
                SlotKind::VariableField => DataKind::Variable,
                SlotKind::ListField => DataKind::List,
                _ => return None,
            };
            self.bits.get(&(kind, self.names.find(self.owner, kind, block.field(slot.name)?)?))
        };
        opcode.slots().iter().find_map(bit).copied().unwrap_or(0)
    }
}
