//! What each block without an instruction of its own changes, and from what.

use greenflag_project::Opcode;

use super::Aspect::{
    Bubble, Costume, Direction, Distortion, Existence, PenDown, PenStyle, Pictures, Pitch, RotationStyle, Size,
    Stopped, Tint, Visible, Volume, X, Y,
};
use super::{Aspect, Global};
use crate::value::Value;
use Term::{Argument, Clones, Delay, Everyone, Named, Own, Report, Saying, Stage, World};

/// Stands for some cells, relative to the block.
#[derive(Clone, Copy)]
pub(super) enum Term {
    /// The value in one of its slots.
    Argument(usize),
    /// The value that it reports.
    Report,
    Saying,
    Delay,
    Own(&'static [Aspect]),
    /// Of the sprite that this slot names.
    Named(usize, &'static [Aspect]),
    /// Of the clones of the sprite that this slot names.
    Clones(usize, &'static [Aspect]),
    Stage(&'static [Aspect]),
    Everyone(&'static [Aspect]),
    World(Global),
}

/// What changes, and what the change depends on.
pub(super) type Rule = (&'static [Term], &'static [Term]);

const POSITION: &[Aspect] = &[X, Y];
/// All that decides which pixels a sprite covers.
pub(super) const OUTLINE: &[Aspect] = &[X, Y, Direction, RotationStyle, Size, Costume, Pictures, Visible, Distortion];
const PEN_MARKS: &[Term] = &[World(Global::PenLines), World(Global::Canvas)];
/// Every move ends with these. The fence goes by the costume's size, but a costume or size that is chosen at random
/// is still taken for decoration.
const MOVE: [Rule; 3] = [
    (PEN_MARKS, &[Own(&[X, Y, PenDown])]),
    (&[World(Global::PenStyles), World(Global::Canvas)], &[Own(&[PenDown, PenStyle])]),
    (&[Own(POSITION)], &[Own(&[Pictures])]),
];

/// `first` is the value in the block's first slot, if that is fixed. A block that is missing here changes nothing
/// that a project or a test can notice, and what it reports depends only on its slots and on the player.
pub(super) fn rules(opcode: Opcode, first: Option<&Value>) -> &'static [Rule] {
    let is_first = |words: &[&str]| first.is_some_and(|first| words.iter().any(|word| first.spells_in_any_case(word)));
    (motion(opcode).or_else(|| looks(opcode, is_first)).or_else(|| sensing(opcode, is_first)))
        .or_else(|| control(opcode, is_first).or_else(|| sound(opcode)).or_else(|| pen(opcode)))
        .unwrap_or_default()
}

fn motion(opcode: Opcode) -> Option<&'static [Rule]> {
    Some(match opcode {
        Opcode::MoveSteps => &[(&[Own(POSITION)], &[Argument(0), Own(&[Direction])]), MOVE[0], MOVE[1], MOVE[2]],
        Opcode::GoToXy => &[(&[Own(&[X])], &[Argument(0)]), (&[Own(&[Y])], &[Argument(1)]), MOVE[0], MOVE[1], MOVE[2]],
        Opcode::GoTo => &[
            (&[Own(&[X])], &[Argument(0), Named(0, &[X])]),
            (&[Own(&[Y])], &[Argument(0), Named(0, &[Y])]),
            MOVE[0],
            MOVE[1],
            MOVE[2],
        ],
        Opcode::SetX | Opcode::ChangeX => &[(&[Own(&[X])], &[Argument(0), Own(&[Pictures])]), MOVE[0], MOVE[1]],
        Opcode::SetY | Opcode::ChangeY => &[(&[Own(&[Y])], &[Argument(0), Own(&[Pictures])]), MOVE[0], MOVE[1]],
        Opcode::GlideToXy => &[
            (&[Delay], &[Argument(0)]),
            (&[Own(&[X])], &[Argument(1)]),
            (&[Own(&[Y])], &[Argument(2)]),
            MOVE[0],
            MOVE[1],
            MOVE[2],
        ],
        Opcode::GlideTo => &[
            (&[Delay], &[Argument(0)]),
            (&[Own(POSITION)], &[Argument(1), Named(1, POSITION)]),
            MOVE[0],
            MOVE[1],
            MOVE[2],
        ],
        Opcode::TurnRight | Opcode::TurnLeft | Opcode::PointInDirection => &[(&[Own(&[Direction])], &[Argument(0)])],
        Opcode::PointTowards => &[(&[Own(&[Direction])], &[Argument(0), Own(POSITION), Named(0, POSITION)])],
        Opcode::Bounce => &[(&[Own(&[X, Y, Direction])], &[Own(OUTLINE)]), MOVE[0], MOVE[1]],
        Opcode::SetRotationStyle => &[(&[Own(&[RotationStyle])], &[])],
        Opcode::XPosition => &[(&[Report], &[Own(&[X])])],
        Opcode::YPosition => &[(&[Report], &[Own(&[Y])])],
        Opcode::Direction => &[(&[Report], &[Own(&[Direction])])],
        _ => return None,
    })
}

fn looks(opcode: Opcode, is_first: impl Fn(&[&str]) -> bool) -> Option<&'static [Rule]> {
    const SAY: Rule = (&[Saying, Own(&[Bubble])], &[Argument(0)]);
    Some(match opcode {
        Opcode::Say | Opcode::Think => &[SAY],
        Opcode::SayFor | Opcode::ThinkFor => &[SAY, (&[Delay], &[Argument(1)])],
        Opcode::SwitchCostume | Opcode::NextCostume => &[(&[Own(&[Costume])], &[Argument(0)])],
        Opcode::SwitchBackdrop | Opcode::SwitchBackdropAndWait | Opcode::NextBackdrop => {
            &[(&[Stage(&[Costume])], &[Argument(0)])]
        }
        Opcode::Costume => &[(&[Report], &[Own(&[Costume])])],
        Opcode::Backdrop => &[(&[Report], &[Stage(&[Costume])])],
        Opcode::SetSize | Opcode::ChangeSize => &[(&[Own(&[Size])], &[Argument(0), Own(&[Pictures])])],
        Opcode::Size => &[(&[Report], &[Own(&[Size])])],
        Opcode::SetEffect | Opcode::ChangeEffect if is_first(&["color", "ghost", "brightness"]) => {
            &[(&[Own(&[Tint])], &[Argument(1)])]
        }
        Opcode::SetEffect | Opcode::ChangeEffect => &[(&[Own(&[Distortion])], &[Argument(0), Argument(1)])],
        Opcode::ClearEffects => &[(&[Own(&[Tint, Distortion])], &[])],
        Opcode::Show | Opcode::Hide => &[(&[Own(&[Visible, Bubble])], &[])],
        Opcode::GoToLayer | Opcode::MoveLayers => &[(&[World(Global::Layers)], &[Argument(1)])],
        _ => return None,
    })
}

fn sensing(opcode: Opcode, is_first: impl Fn(&[&str]) -> bool) -> Option<&'static [Rule]> {
    Some(match opcode {
        Opcode::Touching | Opcode::WhenTouching => {
            &[(&[Report], &[Argument(0), Own(OUTLINE), Named(0, OUTLINE), Clones(0, OUTLINE), Clones(0, &[Existence])])]
        }
        Opcode::TouchingColor | Opcode::ColorTouchingColor => &[(
            &[Report],
            &[
                Argument(0),
                Argument(1),
                Everyone(OUTLINE),
                Everyone(&[Tint, Existence]),
                World(Global::Layers),
                World(Global::Canvas),
            ],
        )],
        Opcode::DistanceTo => &[(&[Report], &[Argument(0), Own(POSITION), Named(0, POSITION)])],
        Opcode::Ask => {
            &[(&[World(Global::Questions), Own(&[Bubble])], &[Argument(0)]), (&[World(Global::Answer), Delay], &[])]
        }
        Opcode::Answer => &[(&[Report], &[World(Global::Answer)])],
        Opcode::WhenGreaterThan if is_first(&["loudness"]) => &[(&[Report], &[Argument(1)])],
        Opcode::Timer | Opcode::WhenGreaterThan => {
            &[(&[Report], &[Argument(1), World(Global::Clock), World(Global::TimerStart)])]
        }
        Opcode::ResetTimer => &[(&[World(Global::TimerStart)], &[])],
        Opcode::Current | Opcode::DaysSince2000 => &[(&[Report], &[World(Global::Clock)])],
        Opcode::PropertyOf if is_first(&["x position"]) => &[(&[Report], &[Argument(1), Named(1, &[X])])],
        Opcode::PropertyOf if is_first(&["y position"]) => &[(&[Report], &[Argument(1), Named(1, &[Y])])],
        Opcode::PropertyOf if is_first(&["direction"]) => &[(&[Report], &[Argument(1), Named(1, &[Direction])])],
        Opcode::PropertyOf => &[(&[Report], &[Argument(1), Named(1, &[Costume, Size, Volume])])],
        _ => return None,
    })
}

fn control(opcode: Opcode, is_first: impl Fn(&[&str]) -> bool) -> Option<&'static [Rule]> {
    Some(match opcode {
        Opcode::Wait => &[(&[Delay], &[Argument(0)])],
        Opcode::Stop if is_first(&["all"]) => &[(&[World(Global::Stopped)], &[])],
        Opcode::Stop => &[(&[Own(&[Stopped])], &[])],
        Opcode::CreateClone => &[(&[Clones(0, &[Existence]), World(Global::Layers)], &[Argument(0)])],
        Opcode::DeleteClone => &[(&[Own(&[Existence, Stopped]), World(Global::Layers)], &[])],
        Opcode::Counter => &[(&[Report], &[World(Global::Counter)])],
        Opcode::IncrementCounter | Opcode::ClearCounter => &[(&[World(Global::Counter)], &[])],
        _ => return None,
    })
}

fn sound(opcode: Opcode) -> Option<&'static [Rule]> {
    Some(match opcode {
        Opcode::PlaySoundUntilDone => &[(&[Delay], &[Argument(0), Own(&[Pitch])])],
        Opcode::SetSoundEffect | Opcode::ChangeSoundEffect => &[(&[Own(&[Pitch])], &[Argument(1)]), (&[Delay], &[])],
        Opcode::ClearSoundEffects => &[(&[Own(&[Pitch])], &[])],
        Opcode::SetVolume | Opcode::ChangeVolume => &[(&[Own(&[Volume])], &[Argument(0)]), (&[Delay], &[])],
        // A new clone is at full volume.
        Opcode::Volume => &[(&[Report], &[Own(&[Volume, Existence])])],
        Opcode::PlayDrum | Opcode::PlayMidiDrum | Opcode::PlayNote => {
            &[(&[Delay], &[Argument(1), World(Global::Tempo)])]
        }
        Opcode::Rest => &[(&[Delay], &[Argument(0), World(Global::Tempo)])],
        Opcode::SetTempo | Opcode::ChangeTempo => &[(&[World(Global::Tempo)], &[Argument(0)])],
        Opcode::Tempo => &[(&[Report], &[World(Global::Tempo)])],
        _ => return None,
    })
}

fn pen(opcode: Opcode) -> Option<&'static [Rule]> {
    Some(match opcode {
        Opcode::EraseAll => &[(PEN_MARKS, &[])],
        Opcode::Stamp => &[(&[World(Global::Canvas)], &[Own(OUTLINE), Own(&[Tint])])],
        Opcode::PenDown => &[(&[Own(&[PenDown])], &[]), (&[World(Global::Canvas)], &[Own(&[X, Y, PenStyle])])],
        Opcode::PenUp => &[(&[Own(&[PenDown])], &[])],
        Opcode::SetPenColor
        | Opcode::SetPenParameter
        | Opcode::ChangePenParameter
        | Opcode::SetPenSize
        | Opcode::ChangePenSize
        | Opcode::SetPenShade
        | Opcode::ChangePenShade
        | Opcode::SetPenHue
        | Opcode::ChangePenHue => &[(&[Own(&[PenStyle])], &[Argument(0), Argument(1)])],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use greenflag_project::Category;

    use super::*;
    use crate::blocks;

    #[test]
    fn every_block_has_a_rule_or_is_known_to_need_none() {
        let is_core = |opcode: &&Opcode| !matches!(opcode.category(), Category::Extension(_));
        let lacks_rules = |opcode: &&Opcode| blocks::find(**opcode).is_some() && rules(**opcode, None).is_empty();
        let without: Vec<_> =
            Opcode::ALL.iter().filter(is_core).filter(lacks_rules).map(|it| format!("{it:?}")).collect();
        // Broadcasts only start scripts. The others do nothing here, or report what the player does.
        let expected = "ScrollRight ScrollUp AlignScene XScroll YScroll HideAllSprites ChangeStretch SetStretch \
            StartSound StopAllSounds Broadcast BroadcastAndWait KeyPressed MouseDown MouseX MouseY SetDragMode Loudness \
            Loud Online Username UserId ShowVariable HideVariable ShowList HideList SetInstrument SetMidiInstrument";
        assert_eq!(without.join(" "), expected);
    }
}
