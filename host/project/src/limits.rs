//! Bounds on what a project file may hold.

/// Bounds on a project file. Anything past them is refused with a [`crate::LoadError`] that names the bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The file itself.
    pub file_bytes: usize,
    /// `project.json` or a text project, once unpacked.
    pub unpacked_bytes: usize,
    /// Files in an `.sb3`.
    pub entries: usize,
    /// Numbers, texts, arrays and objects in `project.json`.
    pub json_values: usize,
    /// Words, slots and saved values in a text project.
    pub text_items: usize,
    /// Sprites, with the stage.
    pub targets: usize,
    /// Blocks. One that several others share counts each time.
    pub blocks: usize,
    /// Inputs and fields of all blocks. Each call counts its custom block's words and parameters.
    pub slots: usize,
    /// Variables, lists, messages, costumes and sounds together.
    pub names: usize,
    /// The name of one of those, of a sprite or of a custom block.
    pub name_bytes: usize,
    /// Items of all lists, as the project was saved.
    pub saved_items: usize,
    /// The memory that the loaded project holds: its blocks, saved values and packed pictures. It keeps a project
    /// that is near several other bounds at once from taking the room that runs need.
    pub held_bytes: usize,
    /// Blocks inside one another. Code may recurse over a script because of this bound.
    pub nesting: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 128 << 20,
            unpacked_bytes: 48 << 20,
            entries: 20_000,
            json_values: 4_000_000,
            text_items: 2_000_000,
            targets: 2_000,
            blocks: 250_000,
            slots: 1_000_000,
            names: 50_000,
            name_bytes: 2 << 10,
            saved_items: 1_000_000,
            held_bytes: 96 << 20,
            nesting: 500,
        }
    }
}
