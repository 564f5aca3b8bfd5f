//! A project tells things apart by id, and text by name alone. This makes the names enough.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Loss;
use crate::signature::wording;
use crate::table::SlotKind;
use crate::text::vocabulary::Key;
use crate::{Block, BlockKind, Field, Input, List, Scalar, Script, Target, Variable};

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

    /// Renames the later of two namesakes, and those that `must_go`.
    fn separate(&mut self, names: Vec<&mut String>, must_go: impl Fn(&str) -> bool, is_taken: impl Fn(&str) -> bool) {
        let originals: HashSet<String> = names.iter().map(|name| (*name).clone()).collect();
        let mut seen = HashSet::new();
        for name in names {
            if must_go(name) || !seen.insert(name.clone()) {
                *name = self.fresh(name, |fresh| originals.contains(fresh) || is_taken(fresh));
            }
        }
    }
}

/// A variable or a list.
trait Data: Sized {
    const SLOT: SlotKind;
    fn all_of(target: &mut Target) -> &mut Vec<Self>;
    fn id_and_name(&mut self) -> (&str, &mut String);
    fn empty() -> Self;
}

impl Data for Variable {
    const SLOT: SlotKind = SlotKind::VariableField;

    fn all_of(target: &mut Target) -> &mut Vec<Self> {
        &mut target.variables
    }

    fn id_and_name(&mut self) -> (&str, &mut String) {
        (&self.id, &mut self.name)
    }

    fn empty() -> Self {
        Self { id: String::new(), name: String::new(), value: Scalar::Number(0.0), shown: false }
    }
}

impl Data for List {
    const SLOT: SlotKind = SlotKind::ListField;

    fn all_of(target: &mut Target) -> &mut Vec<Self> {
        &mut target.lists
    }

    fn id_and_name(&mut self) -> (&str, &mut String) {
        (&self.id, &mut self.name)
    }

    fn empty() -> Self {
        Self { id: String::new(), name: String::new(), items: Vec::new(), shown: false }
    }
}

/// One target's variables or lists, by their place.
#[derive(Default)]
struct Shelf {
    by_id: HashMap<String, usize>,
    by_name: HashMap<String, usize>,
    /// As they are printed.
    names: Vec<String>,
}

impl Shelf {
    fn add(&mut self, id: Option<&str>, name: &str) {
        self.by_id.extend(id.map(|id| (id.to_owned(), self.names.len())));
        self.by_name.entry(name.to_owned()).or_insert(self.names.len());
        self.names.push(name.to_owned());
    }
}

/// Looks as Scratch does: by id, then by name, and in the target's own shelf before the stage's.
fn find(shelves: [&Shelf; 2], field: &Field) -> Option<(usize, usize)> {
    let by_id = |shelf: usize| Some((shelf, *shelves[shelf].by_id.get(field.id.as_ref()?)?));
    let by_name = |shelf: usize| Some((shelf, *shelves[shelf].by_name.get(&field.value)?));
    (0..2).find_map(by_id).or_else(|| (0..2).find_map(by_name))
}

fn rename_data<D: Data>(targets: &mut [Target], renamer: &mut Renamer<'_>) {
    let mut global = Shelf::default();
    let mut global_names = HashSet::new();
    for (index, target) in targets.iter_mut().enumerate() {
        let mut own = Shelf::default();
        for (id, name) in D::all_of(target).iter_mut().map(D::id_and_name) {
            own.add(Some(id), name);
        }
        let mut used_globals = HashSet::new();
        for_each_field(&mut target.scripts, D::SLOT, &mut |field| match find([&own, &global], field) {
            Some((0, _)) => {}
            Some((_, place)) => _ = used_globals.insert(global.names[place].as_str()),
            // Scratch makes it when the block first runs.
            None => {
                renamer.losses.insert(Loss::Undeclared(field.value.clone()));
                own.add(field.id.as_deref(), &field.value);
            }
        });
        let names = own.names.iter_mut().collect();
        renamer.separate(names, |name| used_globals.contains(name), |name| global_names.contains(name));

        for_each_field(&mut target.scripts, D::SLOT, &mut |field| {
            if let Some((shelf, place)) = find([&own, &global], field) {
                field.value.clone_from(&[&own, &global][shelf].names[place]);
            }
        });
        let all = D::all_of(target);
        all.resize_with(own.names.len(), D::empty);
        for (data, name) in all.iter_mut().zip(&own.names) {
            data.id_and_name().1.clone_from(name);
        }
        if index == 0 {
            global_names = own.names.iter().cloned().collect();
            global = own;
        }
    }
}

/// A broadcast goes by its id, even if the name beside it is out of date.
fn name_messages(targets: &mut [Target], losses: &mut BTreeSet<Loss>) {
    let names: HashMap<_, _> = targets[0].messages.iter().map(|it| (it.id.clone(), it.name.clone())).collect();
    for target in targets {
        for_each_field(&mut target.scripts, SlotKind::MessageMenu, &mut |field| match field
            .id
            .as_ref()
            .map(|id| names.get(id))
        {
            Some(Some(name)) => field.value.clone_from(name),
            Some(None) => _ = losses.insert(Loss::Undeclared(field.value.clone())),
            None => {}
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

fn for_each_block(scripts: &mut [Script], visit: &mut impl FnMut(&mut Block)) {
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
