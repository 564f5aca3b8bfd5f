//! Whether two scripts can be running at once.

use std::collections::{HashMap, HashSet};

use greenflag_sdk::{Block, Signal, opcode};

use crate::code::Code;

pub(crate) fn has_overlapping_scripts(code: &Code<'_>) -> bool {
    let hats = code.blocks().filter(|block| block.is_event() && block.next().is_some());
    let mut listeners: HashMap<Option<Signal<'_>>, usize> = HashMap::new();
    for hat in hats {
        *listeners.entry(hat.awaits()).or_default() += 1;
    }
    // `None` counts the scripts that the flag or a player starts.
    if listeners.values().any(|&count| count > 1) {
        return true;
    }
    let kinds: HashSet<_> = listeners.keys().flatten().map(|signal| signal.any()).collect();
    let starts_script = |signal| listeners.contains_key(&Some(signal)) || kinds.contains(&signal);
    code.blocks().any(|block| block.sends().is_some_and(starts_script) && carries_on(code, block))
}

/// Whether its script has more to do while the scripts that it starts are running.
fn carries_on<'a>(code: &Code<'a>, sender: Block<'a>) -> bool {
    let has_more = |block: Block<'a>| block.next().is_some();
    !matches!(sender.opcode(), opcode::BROADCAST_AND_WAIT | opcode::SWITCH_BACKDROP_AND_WAIT)
        && (code.repeats(sender) || has_more(sender) || sender.ancestors().any(has_more))
}
