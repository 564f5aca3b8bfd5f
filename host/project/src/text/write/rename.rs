//! Makes names unique before a project is printed, because text has no ids to tell two things of one name apart.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Loss;
use crate::signature::wording;
use crate::table::SlotKind;
use crate::text::vocabulary::Key;
use crate::{
    Block, BlockKind, Broadcast, DataKind, Field, Input, List, Messages, Names, Scalar, Script, Target, Variable,
};

pub(super) fn make_names_unique(targets: &mut [Target], losses: &mut BTreeSet<Loss>) {
    let mut renamer = Renamer { losses, next_number: 2 };
    renamer.separate(targets[1..].iter_mut().map(|sprite| &mut sprite.name).collect(), |_| false, |_| false);
    rename_data::<Variable>(targets, &mut renamer);
    rename_data::<List>(targets, &mut renamer);
    name_messages(targets, renamer.losses);
    for target in targets {
        rename_custom_blocks(target, &mut renamer);
    }
}

struct Renamer<'a> {
    losses: &'a mut BTreeSet<Loss>,
    next_number: usize,
}

impl Renamer<'_> {
    /// The name with a number after it.
    fn fresh(&mut self, name: &str, is_taken: impl Fn(&str) -> bool) -> String {
        loop {
            let fresh = format!("{name} {}", self.next_number);
            self.next_number += 1;
            if !is_taken(&fresh) {
                self.losses.insert(Loss::Renamed { from: name.to_owned(), to: fresh.clone() });
                return fresh;
            }
        }
    }

    /// Renames each name that repeats an earlier one, and each for which `must_change` holds.
    fn separate(
        &mut self,
        names: Vec<&mut String>,
        must_change: impl Fn(&str) -> bool,
        is_taken: impl Fn(&str) -> bool,
    ) {
        let originals: HashSet<String> = names.iter().map(|name| (*name).clone()).collect();
        let mut seen = HashSet::new();
        for name in names {
            if must_change(name) || !seen.insert(name.clone()) {
                *name = self.fresh(name, |fresh| originals.contains(fresh) || is_taken(fresh));
            }
        }
    }
}

/// A variable or a list.
trait Data: Sized {
    const KIND: DataKind;
    const SLOT: SlotKind;
    fn all_of(target: &mut Target) -> &mut Vec<Self>;
    fn name(&mut self) -> &mut String;
    fn empty() -> Self;
}

impl Data for Variable {
    const KIND: DataKind = DataKind::Variable;
    const SLOT: SlotKind = SlotKind::VariableField;

    fn all_of(target: &mut Target) -> &mut Vec<Self> {
        &mut target.variables
    }

    fn name(&mut self) -> &mut String {
        &mut self.name
    }

    fn empty() -> Self {
        Self { id: String::new(), name: String::new(), value: Scalar::Number(0.0), shown: false }
    }
}

impl Data for List {
    const KIND: DataKind = DataKind::List;
    const SLOT: SlotKind = SlotKind::ListField;

    fn all_of(target: &mut Target) -> &mut Vec<Self> {
        &mut target.lists
    }

    fn name(&mut self) -> &mut String {
        &mut self.name
    }

    fn empty() -> Self {
        Self { id: String::new(), name: String::new(), items: Vec::new(), shown: false }
    }
}

fn rename_data<D: Data>(targets: &mut [Target], renamer: &mut Renamer<'_>) {
    let mut names = Names::of(targets);
    // The stage's names as they are printed, in order and as a set.
    let (mut globals, mut global_names) = (Vec::<String>::new(), HashSet::new());
    for (index, target) in targets.iter_mut().enumerate() {
        let mut own: Vec<_> = D::all_of(target).iter_mut().map(|data| data.name().clone()).collect();
        let mut used_globals = HashSet::new();
        for_each_field(&mut target.scripts, D::SLOT, &mut |field| {
            let (found, is_new) = names.find_or_create(index, D::KIND, field);
            if is_new {
                renamer.losses.insert(Loss::Undeclared(field.value.clone()));
                own.push(field.value.clone());
            } else if found.owner != index {
                used_globals.insert(globals[found.index].as_str());
            }
        });
        renamer.separate(
            own.iter_mut().collect(),
            |name| used_globals.contains(name),
            |name| global_names.contains(name),
        );

        for_each_field(&mut target.scripts, D::SLOT, &mut |field| {
            if let Some(found) = names.find(index, D::KIND, field) {
                let printed = if found.owner == index { &own } else { &globals };
                field.value.clone_from(&printed[found.index]);
            }
        });
        let all = D::all_of(target);
        all.resize_with(own.len(), D::empty);
        for (data, name) in all.iter_mut().zip(&own) {
            data.name().clone_from(name);
        }
        if index == 0 {
            global_names = own.iter().cloned().collect();
            globals = own;
        }
    }
}

/// Gives each broadcast the name of the message that it sends.
fn name_messages(targets: &mut [Target], losses: &mut BTreeSet<Loss>) {
    let declared = targets[0].messages.clone();
    let messages = Messages::new(&declared);
    for target in targets {
        for_each_field(&mut target.scripts, SlotKind::MessageMenu, &mut |field| match messages.find(field) {
            Broadcast::Declared(message) => field.value.clone_from(&message.name),
            Broadcast::Nothing => _ = losses.insert(Loss::Undeclared(field.value.clone())),
            Broadcast::ByName => {}
        });
    }
}

fn rename_custom_blocks(target: &mut Target, renamer: &mut Renamer<'_>) {
    let defined: Vec<_> = target.scripts.iter().filter_map(Script::definition).map(|it| it.signature.clone()).collect();
    let mut keys: HashSet<_> = defined.iter().map(|signature| Key::of_signature(signature)).collect();
    let (mut wordings, mut printed) = (HashSet::new(), HashMap::new());
    for signature in defined {
        printed.entry(signature).or_insert_with_key(|signature| {
            if wordings.insert(wording(signature)) {
                return signature.clone();
            }
            let fresh = renamer.fresh(signature, |fresh| keys.contains(&Key::of_signature(fresh)));
            keys.insert(Key::of_signature(&fresh));
            fresh
        });
    }
    for_each_block(&mut target.scripts, &mut |block| {
        let signature = match &mut block.kind {
            BlockKind::Define(definition) => &mut definition.signature,
            BlockKind::Call(call) => &mut call.signature,
            _ => return,
        };
        // A call without a definition must not come to match one that is worded alike.
        let is_taken = |signature: &str| keys.contains(&Key::of_signature(signature));
        let name = printed.entry(signature.clone()).or_insert_with(|| {
            if is_taken(signature) { renamer.fresh(signature, is_taken) } else { signature.clone() }
        });
        signature.clone_from(name);
    });
}

fn for_each_field(scripts: &mut [Script], kind: SlotKind, visit: &mut impl FnMut(&mut Field)) {
    for_each_block(scripts, &mut |block| {
        let Some(slot) = block.opcode().and_then(|opcode| opcode.slots().iter().find(|slot| slot.kind == kind)) else {
            return;
        };
        let fields = block.fields.iter_mut().map(|(name, field)| (&*name, field));
        let menus = block.inputs.iter_mut().filter_map(|(name, input)| match input {
            Input::Menu(field) => Some((&*name, field)),
            _ => None,
        });
        if let Some((_, field)) = menus.chain(fields).find(|(name, _)| *name == slot.name) {
            visit(field);
        }
    });
}

pub(crate) fn for_each_block(scripts: &mut [Script], visit: &mut impl FnMut(&mut Block)) {
    fn walk(block: &mut Block, visit: &mut impl FnMut(&mut Block)) {
        visit(block);
        for (_, input) in &mut block.inputs {
            match input {
                Input::Reporter(inner) => walk(inner, visit),
                Input::Stack(blocks) => blocks.iter_mut().for_each(|inner| walk(inner, visit)),
                Input::Empty | Input::Literal(_) | Input::Menu(_) => {}
            }
        }
    }
    scripts.iter_mut().flat_map(|script| &mut script.blocks).for_each(|block| walk(block, visit));
}
