//! What goes into and comes out of a [`crate::LiveRun`].

use greenflag_project::Scalar;
use greenflag_stage::{Look, SayingKind};

use crate::{Action, Key, SpriteSetup};

/// The stage, a sprite or a clone. Clones are numbered in the order of their making, and no number is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ActorId(pub(crate) u64);

impl ActorId {
    /// The original of the target with that index.
    pub fn original(target: usize) -> Self {
        Self(target as u64)
    }
}

/// How an actor is at the end of a frame.
#[derive(Clone, Copy, Debug)]
pub struct Actor<'r> {
    pub id: ActorId,
    pub look: Look,
    /// The stage's is 0.
    pub layer: usize,
    pub bubble: Option<(SayingKind, &'r str)>,
    /// Bit `n` says whether it touched the thing of the `n`th [`Watch`] at any time in that frame, while it was shown.
    pub touched: u64,
    /// A clone that touched something in the frame in which it was deleted is listed once more, as hidden.
    pub is_deleted: bool,
}

/// Something that a sprite can touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touchable {
    /// The target with that index, or any clone of it.
    Sprite(usize),
    Edge,
    Pointer,
    Color([u8; 3]),
}

/// A contact to look out for after every move, since a script may end it before the frame does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Watch {
    /// The index of a target. Its clones are watched too.
    pub sprite: usize,
    pub thing: Touchable,
}

impl Watch {
    /// The most that one run can have.
    pub const MOST: usize = u64::BITS as usize;
}

/// A message, whatever its letter case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MessageId(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Broadcast {
    pub message: MessageId,
    /// The index of a target.
    pub sender: usize,
    /// Whether the block was `broadcast and wait`.
    pub is_awaited: bool,
}

/// A variable or a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DataId {
    /// The index of the target that it belongs to.
    pub owner: usize,
    pub is_list: bool,
    pub(crate) position: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Data<'p> {
    pub id: DataId,
    pub name: &'p str,
    /// Whether a script that something can start has a block that changes it.
    pub is_written: bool,
}

/// Something that is done to a live run between two frames.
#[derive(Clone, Debug, PartialEq)]
pub enum Input {
    Flag,
    Action(Action),
    /// Like [`Action::Click`], for a clone too.
    Click(ActorId),
    /// These keys are pressed anew before every frame, until the next such input.
    Steer(Vec<Key>),
    /// For the question that is showing, or else for the next one.
    Answer(String),
    Broadcast(String),
    /// The setup's name is not used.
    Change(ActorId, Box<SpriteSetup>),
    /// Its scripts cannot move it during the next frame.
    Hold(ActorId),
    SetVariable(DataId, Scalar),
    SetList(DataId, Vec<Scalar>),
}
