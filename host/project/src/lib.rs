//! Bytes in, [`Project`] out: `.sb3`, `project.json` and scratchblocks text, and the one table of blocks.

mod archive;
mod assets;
mod block;
mod error;
mod excerpt;
mod extension;
mod footprint;
mod json;
mod limits;
mod load;
mod menus;
mod names;
mod package;
mod parts;
mod placeholder_assets;
mod project;
mod scalar;
pub mod signature;
mod size_limits;
pub mod table;
mod text;

pub use assets::{Assets, DecodeGuard, Picture};
pub use block::{Block, BlockId, BlockKind, Call, Definition, Field, Input, Parameter, ParameterKind, Walk};
pub use error::{ArchiveDamage, JsonDamage, LoadError, Quantity};
pub use excerpt::{is_disruptive, one_line, truncate_bytes, truncate_chars};
pub use extension::Extension;
pub use limits::Limits;
pub use load::Format;
pub use names::{Broadcast, DataKind, DataRef, Messages, Names};
pub use package::{Package, Shrinking};
pub use parts::{LiteralKind, Part};
pub use placeholder_assets::PLACEHOLDER_SVG;
pub use project::{Costume, List, Message, Placement, Project, RotationStyle, Script, Sound, Target, Variable};
pub use scalar::{Scalar, number_to_text, stand_in_for, utf16};
pub use table::{Category, Opcode, Shape};
pub use text::{Alternatives, Loss, Mistake, Outline, SettingType, Suggestion, TextError, TextErrors};
