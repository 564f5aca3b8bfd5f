//! Drops the costumes, sounds, places and sprites that neither a block nor a test can notice.

use super::{Named, Observer};
use crate::placeholder_assets::{FIRST_BACKDROP, FIRST_COSTUME};
use crate::table::Category;
use crate::{Block, Costume, Opcode, Placement, Script, Target};

/// A new project in the editor has a cat with two costumes and a sound, and the same project as text has none.
pub(super) fn drop_what_nothing_sees(targets: &mut Vec<Target>, observer: &dyn Observer) {
    let has = |target: &Target, wanted: fn(&Block) -> bool| target.scripts.iter().flat_map(Script::walk).any(wanted);
    for target in targets.iter_mut() {
        if !has(target, |block| matches!(block.opcode(), Some(Opcode::StartSound | Opcode::PlaySoundUntilDone))) {
            target.sounds.clear();
        }
    }
    if observer.watches() || targets.iter().any(|target| has(target, uses_the_stage)) {
        return;
    }
    for (index, target) in targets.iter_mut().enumerate() {
        target.costumes = vec![Costume::placeholder(if index == 0 { FIRST_BACKDROP } else { FIRST_COSTUME })];
        target.costume = 0;
        // A hidden sprite's bubbles are hidden too.
        target.placement = Placement { visible: target.placement.visible, ..Placement::default() };
    }
    let holds_what_is_read = |target: &Target| {
        target.variables.iter().any(|variable| observer.reads(Named::Variable, &variable.name))
            || target.lists.iter().any(|list| observer.reads(Named::List, &list.name))
    };
    let mut indices = 0..;
    targets.retain(|target| indices.next() == Some(0) || !target.scripts.is_empty() || holds_what_is_read(target));
}

fn uses_the_stage(block: &Block) -> bool {
    use Opcode as O;
    let Some(opcode) = block.opcode() else { return true };
    match opcode {
        O::Say | O::SayFor | O::Think | O::ThinkFor => false,
        O::WhenSpriteClicked
        | O::WhenStageClicked
        | O::WhenBackdropSwitches
        | O::TouchingColor
        | O::ColorTouchingColor
        | O::SetDragMode => true,
        _ => {
            opcode.names_a_sprite()
                || matches!(
                    opcode.category(),
                    Category::Motion | Category::Looks | Category::Pen | Category::Extension(_)
                )
        }
    }
}
