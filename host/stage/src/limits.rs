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
    /// An SVG's text.
    pub svg_bytes: u64,
    /// An SVG's elements and texts.
    pub svg_nodes: u32,
    /// Elements inside one another, references included.
    pub svg_depth: u32,
    /// The work after which one block loads no further costumes.
    pub block_steps: u64,
    /// The pixels that one run keeps at hand, that one block may look at, and that a program keeps for its next runs.
    pub run_bytes: u64,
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

    block_steps: 500_000_000,
    run_bytes: 40 << 20,

    listed_lines: 100_000,
    waiting_marks: 50_000,
    waiting_steps: 100_000_000,
};
