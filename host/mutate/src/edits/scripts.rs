//! Edits of whole scripts.

use std::rc::Rc;

use greenflag_project::{Input, Opcode, Script, Shape};

use super::Maker;
use crate::blocks::{self, block, is, reporter};
use crate::edit::{Change, Slip};

/// The maker's statement is the top block of the target's script at `place`.
pub(super) fn edits(maker: &mut Maker<'_>, place: usize) {
    let top = maker.statement;
    let mut add = |slip, cost, signature: &str, change: fn(&mut Vec<Script>, usize)| {
        maker.add(slip, cost, Change::Scripts(top.id, Rc::new(change))).like(format_args!("{signature}"));
    };
    if matches!(top.shape(), Shape::Stack | Shape::Cap) {
        if place > 0 {
            add(Slip::Loose, 1, "joined", join_to_the_one_before);
        }
        add(Slip::Loose, 3, "", |scripts, place| scripts[place].blocks.insert(0, block(Opcode::WhenFlagClicked, [])));
    } else if is(top, &[Opcode::WhenKeyPressed]) {
        add(Slip::KeyHat, 3, "keys in a loop", |scripts, place| {
            let body = scripts[place].blocks.split_off(1);
            let is_pressed = reporter(Opcode::KeyPressed, [blocks::value(&scripts[place].blocks[0], 0)]);
            let check = block(Opcode::If, [is_pressed, Input::Stack(body)]);
            scripts[place].blocks =
                vec![block(Opcode::WhenFlagClicked, []), block(Opcode::Forever, [Input::Stack(vec![check])])];
        });
        add(Slip::OtherBlock, 4, "key -> flag", |scripts, place| {
            scripts[place].blocks[0] = block(Opcode::WhenFlagClicked, []);
        });
    }
}

pub(crate) fn join_to_the_one_before(scripts: &mut Vec<Script>, place: usize) {
    if place > 0
        && scripts[place - 1].blocks.last().is_some_and(|last| matches!(last.shape(), Shape::Hat | Shape::Stack))
    {
        let loose = scripts.remove(place);
        scripts[place - 1].blocks.extend(loose.blocks);
    }
}
