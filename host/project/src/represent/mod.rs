//! One text for all projects that differ only in names, layout, comments, loose blocks and format.

mod placeholders;
mod references;
mod saved_values;
mod scripts;
mod things;
mod unseen;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use crate::package::pictures_matter;
use crate::project::layer_ranks;
use crate::text::{for_each_block, print_targets, spell_out};
use crate::{Block, BlockKind, Loss, Project, Target};

/// What a project chooses a name for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Named {
    Sprite,
    Variable,
    List,
    /// Or a backdrop.
    Costume,
    Sound,
    Message,
    CustomBlock,
    Parameter,
}

/// What the tests of a project can tell apart, beyond what its own blocks can.
pub trait Observer {
    fn reads(&self, kind: Named, name: &str) -> bool;

    /// Whether every test gives this variable or list a value of its own.
    fn overwrites(&self, kind: Named, name: &str) -> bool;

    /// Whether a test looks at the sprites or the pen, or at anything before the run has ended.
    fn watches(&self) -> bool;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Representation {
    /// Scratchblocks text, which is never blank.
    pub text: String,
    /// Each placeholder and the name that it stands for, in the order of their numbers.
    pub mapping: Vec<(String, String)>,
}

impl Project {
    /// Two projects with one representation behave alike, for their own blocks and for the observer.
    pub fn represent(&self, observer: &dyn Observer) -> Representation {
        let mut targets = self.targets().to_vec();
        scripts::keep_those_that_can_run(&mut targets);
        references::name_unsent_messages(&mut targets);
        let mut losses = BTreeSet::new();
        spell_out(&mut targets, &mut losses);
        put_in_layer_order(&mut targets);
        for target in &mut targets {
            for_each_block(&mut target.scripts, &mut put_slots_in_order);
        }

        unseen::drop_what_nothing_sees(&mut targets, observer);
        let pictures = if observer.watches() { vec![true; targets.len()] } else { pictures_matter(&targets) };
        saved_values::drop_unread(&mut targets, observer);
        let mapping = placeholders::replace_names(&mut targets, observer);

        let mut text = print_targets(&targets);
        for (target, _) in targets.iter().zip(pictures).filter(|(_, matter)| *matter) {
            write_pictures(&mut text, target);
        }
        // Text cannot spell these, and they run differently from what it has in their place.
        if losses.iter().any(|loss| matches!(loss, Loss::DamagedBlocks(_) | Loss::AbsentValues(_))) {
            text.push_str("\n// Some of its blocks are damaged.\n");
        }
        Representation { text, mapping }
    }
}

/// Scratch runs sprites in the order of their layers, whatever their order in the file.
fn put_in_layer_order(targets: &mut [Target]) {
    let ranks = layer_ranks(targets);
    for (target, rank) in targets.iter_mut().zip(ranks) {
        target.placement.layer = rank as i64;
    }
    targets.sort_by_key(|target| target.placement.layer);
}

/// The editor saves a block's slots in the order in which they were filled.
fn put_slots_in_order(block: &mut Block) {
    let order: Vec<&str> = match &block.kind {
        BlockKind::Builtin(opcode) => opcode.slots().iter().map(|slot| slot.name).collect(),
        BlockKind::Call(call) => call.parameter_ids.iter().map(String::as_str).collect(),
        _ => Vec::new(),
    };
    let places: HashMap<_, _> = order.into_iter().zip(0..).collect();
    block.inputs.sort_by_cached_key(|(name, _)| (places.get(&**name).copied().unwrap_or(usize::MAX), name.clone()));
    block.fields.sort_by(|one, other| one.0.cmp(&other.0));
}

/// Scratch names a file by the MD5 of its bytes, so the name stands for the picture in every format.
fn write_pictures(text: &mut String, target: &Target) {
    for (number, costume) in (1..).zip(&target.costumes) {
        if let Some(file) = &costume.file {
            let (centre, resolution) = (costume.centre.unwrap_or([f64::NAN; 2]), costume.resolution);
            _ = writeln!(text, "// Picture {number} of {:?}: {file:?}, {centre:?}, {resolution}", target.name);
        }
    }
}
