//! Bounds on costumes and the pen.

/// A costume past one of these is replaced by the placeholder. None of them ends a run.
pub(crate) struct Limits {
    /// A costume's file, unpacked.
    pub file_bytes: u64,
    /// A costume's width or height, in stage units.
    pub costume_side: f64,
    /// A bitmap, alone or inside an SVG.
    pub bitmap_pixels: u64,
    /// Its width or height, in pixels.
    pub bitmap_side: u32,
    /// An SVG that would have more is drawn more coarsely.
    pub vector_pixels: f64,
    /// An SVG's text, with its entities written out.
    pub svg_bytes: u64,
    /// An SVG's elements and texts.
    pub svg_nodes: u32,
    /// Elements inside one another, references included.
    pub svg_depth: u32,
    /// An SVG's entities, and as many prefixes of namespaces.
    pub svg_names: usize,
    /// The primitives of one filter, or the stops of one gradient. usvg searches and weeds them in plain lists.
    pub svg_parts: usize,
    /// An arc or a circle in an SVG.
    pub arc_radius: f64,
    /// The memory that measuring or drawing one costume takes, with its file.
    pub costume_bytes: u64,
    /// What a block may take of that without waiting for its turn, and what a program may keep whatever others keep.
    pub side_by_side_bytes: u64,
    /// The work of measuring or drawing one costume.
    pub costume_steps: u64,
    /// The work after which one block loads no further costumes.
    pub block_steps: u64,
    /// The pixels that one run keeps at hand, and that one block may look at.
    pub run_bytes: u64,
    /// The pixels that all programs together keep for their next runs.
    pub shared_bytes: u64,
    /// The lines that are listed for a specification to judge. Later ones are still drawn.
    pub listed_lines: usize,
    /// The lines and stamps that may wait to be painted.
    pub waiting_marks: usize,
    /// The estimated work of painting those.
    pub waiting_steps: u64,
}

pub(crate) const LIMITS: Limits = Limits {
    file_bytes: 48 << 20,
    costume_side: 32_768.0,
    bitmap_pixels: 4096 * 2048,
    bitmap_side: 65_536,
    vector_pixels: 2048.0 * 2048.0,
    svg_bytes: 16 << 20,
    svg_nodes: 100_000,
    svg_depth: 128,
    svg_names: 1000,
    svg_parts: 1000,
    arc_radius: 1e12,
    costume_bytes: 160 << 20,
    side_by_side_bytes: 16 << 20,
    costume_steps: 400_000_000,
    block_steps: 500_000_000,
    run_bytes: 40 << 20,
    shared_bytes: 64 << 20,
    listed_lines: 100_000,
    waiting_marks: 50_000,
    waiting_steps: 100_000_000,
};
