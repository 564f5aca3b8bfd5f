//! Names for the sprites, values, places and times of a game.

use greenflag_decisions::game::{Aspect, ForRole, Form, Place, Reading, Role, Subject, Which};
use greenflag_decisions::{Assignment, NameKind};
use greenflag_vm::{Effect, FRAMES_A_SECOND};

use crate::messages::{self, SpriteProperty, message};
use crate::phrase::Phrase;
use crate::show;

/// Sprites go by their roles. Variables and lists go by the learner's own names, if those are known.
#[derive(Clone, Copy, Default)]
pub(crate) struct RoleNamer<'a>(pub Option<&'a Assignment>);

impl RoleNamer<'_> {
    pub(super) fn role(self, role: &Role) -> Phrase {
        let holder = self.0.and_then(|assignment| assignment.holder(role)).map(|holder| &holder.name);
        match (role.kind, holder.or(role.is_exact().then_some(&role.name))) {
            (NameKind::Variable | NameKind::List, Some(name)) => show::quoted(name),
            _ if role.is_everyone() => message!(AnySprite),
            _ if role.is_exact() || role.name.starts_with(char::is_uppercase) => show::plain(&role.name),
            _ => message!(TheRole { role: show::plain(&role.name) }),
        }
    }

    /// The sprite, or those of its clones that a condition is about.
    pub(super) fn sprite(self, role: &Role, clones: Option<&ForRole>) -> Phrase {
        let (sprite, name) = (self.role(role), show::plain(&role.name));
        match clones.filter(|of| !of.stays_with_one && role.which != Some(of.which)).map(|of| of.which) {
            Some(Which::Every) if role.is_everyone() => message!(TheProject),
            Some(Which::Every) => message!(EveryClone { role: name }),
            Some(Which::Newest) => message!(NewestClone { role: name }),
            Some(Which::Original) => message!(OriginalSprite { role: name }),
            Some(Which::Any) | None => sprite,
        }
    }

    pub(super) fn place(self, place: &Place) -> Phrase {
        match place {
            Place::Role(role) => self.role(role),
            Place::Pointer => message!(ThePointer),
            Place::Edge => message!(TheEdge),
            Place::Color(color @ [red, green, blue]) => {
                message!(TheColor { color_name: color_name(*color), code: format!("#{red:02x}{green:02x}{blue:02x}") })
            }
            Place::Point([x, y]) => message!(Point { x: show::number(*x), y: show::number(*y) }),
        }
    }

    /// What a node that the spec's author wrote reads.
    pub(crate) fn reading(self, reading: &Reading) -> Phrase {
        let value = self.value(&reading.subject, None);
        if let Form::At(mark) = &reading.form {
            message!(ValueAtMark { value, mark: show::quoted(mark) })
        } else {
            value
        }
    }

    /// What has the value. For what is true or false, that is the sprite or the project.
    pub(super) fn value(self, subject: &Subject, clones: Option<&ForRole>) -> Phrase {
        match subject {
            Subject::Sprite(role, aspect) => self.of_sprite(self.sprite(role, clones), role, aspect),
            Subject::ListLength(role) => message!(LengthOf { value: self.role(role) }),
            Subject::Variable(role)
            | Subject::ListItems(role)
            | Subject::ListContains(role, _)
            | Subject::Sound(Some(role), _)
            | Subject::Broadcast { sender: Some(role), .. }
            | Subject::Blocks(Some(role), _) => self.role(role),
            Subject::Seconds => message!(SecondsSinceStart),
            Subject::Backdrop => message!(Backdrop),
            Subject::PenLines => message!(SequenceLength { sequence: messages::Sequence::PenLines }),
            Subject::PenPath(_) => message!(TheDrawing),
            Subject::Question => message!(TheQuestion),
            Subject::Stopped
            | Subject::IsAsking
            | Subject::Sound(None, _)
            | Subject::Broadcast { sender: None, .. }
            | Subject::Blocks(None, _)
            | Subject::Changes { .. } => message!(TheProject),
        }
    }

    fn of_sprite(self, sprite: Phrase, role: &Role, aspect: &Aspect) -> Phrase {
        match aspect {
            _ if let Some(sprite_property) = property(aspect) => message!(PropertyOfSprite { sprite, sprite_property }),
            Aspect::Count => message!(CountOnStage { sprite: self.role(role) }),
            Aspect::Effect(effect) => message!(EffectOfSprite { sprite, effect: effect_key(*effect) }),
            Aspect::Speed => message!(SpeedOfSprite { sprite }),
            Aspect::Approach(place) => message!(SpeedTowards { sprite, place: self.place(place) }),
            Aspect::Distance(place) => message!(DistanceBetween { sprite, place: self.place(place) }),
            Aspect::OwnVariable(name, _) => message!(VariableOfSprite { sprite, name: show::quoted(name) }),
            _ => sprite,
        }
    }
}

/// What has the value, right after its sprite has been named. Nothing if a pronoun would not do.
pub(super) fn of_same_sprite(aspect: &Aspect) -> Option<Phrase> {
    match aspect {
        _ if let Some(sprite_property) = property(aspect) => Some(message!(ItsProperty { sprite_property })),
        Aspect::Count
        | Aspect::Effect(_)
        | Aspect::Speed
        | Aspect::Approach(_)
        | Aspect::Distance(_)
        | Aspect::OwnVariable(..) => None,
        _ => Some(message!(Pronoun)),
    }
}

fn property(aspect: &Aspect) -> Option<SpriteProperty> {
    Some(match aspect {
        Aspect::X => SpriteProperty::X,
        Aspect::Y => SpriteProperty::Y,
        Aspect::Direction => SpriteProperty::Direction,
        Aspect::Size => SpriteProperty::Size,
        Aspect::Costume => SpriteProperty::Costume,
        Aspect::CostumeNumber => SpriteProperty::CostumeNumber,
        Aspect::Layer => SpriteProperty::Layer,
        Aspect::Clones => SpriteProperty::Clones,
        Aspect::Count
        | Aspect::Effect(_)
        | Aspect::Speed
        | Aspect::Approach(_)
        | Aspect::Distance(_)
        | Aspect::OwnVariable(..)
        | Aspect::Position
        | Aspect::Visible
        | Aspect::Bubble
        | Aspect::Says
        | Aspect::Thinks
        | Aspect::Touching(..)
        | Aspect::Facing(_) => return None,
    })
}

/// In seconds with one decimal, as children count.
pub(super) fn clock(frames: u64) -> Phrase {
    let tenths = (frames * 10 + FRAMES_A_SECOND / 2) / FRAMES_A_SECOND;
    if tenths.is_multiple_of(10) {
        message!(DurationInSeconds { seconds: tenths / 10 })
    } else {
        message!(DurationInTenths { whole: (tenths / 10).to_string(), tenth: (tenths % 10).to_string() })
    }
}

pub(crate) fn duration(frames: u64) -> Phrase {
    const MINUTE: u64 = 60 * FRAMES_A_SECOND;
    match frames {
        1 | 2 => message!(DurationInFrames { frames }),
        _ if frames > MINUTE && frames.is_multiple_of(MINUTE) => {
            message!(DurationInMinutes { minutes: frames / MINUTE })
        }
        _ => clock(frames),
    }
}

fn effect_key(effect: Effect) -> messages::Effect {
    match effect {
        Effect::Color => messages::Effect::Color,
        Effect::Fisheye => messages::Effect::Fisheye,
        Effect::Whirl => messages::Effect::Whirl,
        Effect::Pixelate => messages::Effect::Pixelate,
        Effect::Mosaic => messages::Effect::Mosaic,
        Effect::Brightness => messages::Effect::Brightness,
        Effect::Ghost => messages::Effect::Ghost,
    }
}

/// The everyday colour that is nearest.
fn color_name(color: [u8; 3]) -> messages::ColorName {
    use messages::ColorName::{Black, Blue, Brown, Gray, Green, Orange, Pink, Purple, Red, White, Yellow};
    const NAMED: [([u8; 3], messages::ColorName); 23] = [
        ([70, 70, 70], Gray),
        ([200, 200, 200], Gray),
        ([130, 10, 10], Red),
        ([255, 250, 160], Yellow),
        ([180, 230, 165], Green),
        ([15, 45, 100], Blue),
        ([190, 225, 255], Blue),
        ([220, 185, 135], Brown),
        ([255, 200, 210], Pink),
        ([0, 0, 0], Black),
        ([140, 140, 140], Gray),
        ([255, 255, 255], White),
        ([220, 20, 20], Red),
        ([255, 145, 20], Orange),
        ([250, 235, 70], Yellow),
        ([60, 210, 60], Green),
        ([10, 110, 30], Green),
        ([20, 50, 220], Blue),
        ([80, 190, 240], Blue),
        ([140, 50, 190], Purple),
        ([255, 120, 200], Pink),
        ([110, 60, 15], Brown),
        ([170, 115, 55], Brown),
    ];
    let gap =
        |other: [u8; 3]| color.iter().zip(other).map(|(one, other)| u32::from(one.abs_diff(other)).pow(2)).sum::<u32>();
    NAMED.into_iter().min_by_key(|(other, _)| gap(*other)).map_or(Gray, |(_, name)| name)
}
