//! Bounds on what is read from an exercise and written for Exercism.

/// The defaults for output are Exercism's own: past them, the website shows a learner nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// An exercise's `config.json`.
    pub config_bytes: usize,
    /// Everything in a folder of pictures and sounds.
    pub asset_files: usize,
    /// Those pictures and sounds together.
    pub asset_bytes: usize,
    /// A file that Exercism's command-line client uploads.
    pub upload_bytes: usize,
    /// A file that Exercism's server takes.
    pub submitted_file_bytes: usize,
    /// Any one output file.
    pub output_file_bytes: usize,
    /// The message of a `results.json` whose status is `error`.
    pub error_bytes: usize,
    /// One test's `output`, with the notice that it was cut.
    pub test_output_letters: usize,
    /// `analysis.json`, and as much for `tags.json`, as the website stores them.
    pub analysis_bytes: usize,
    /// `representation.txt`, and as much for `mapping.json`.
    pub representation_bytes: usize,
    /// In `analysis.json`.
    pub comments: usize,
    /// A file of canonical data, and as much for each other file that `exercise new` reads.
    pub canonical_data_bytes: usize,
    /// In one file of canonical data.
    pub cases: usize,
    /// A case's description together with those of its groups.
    pub case_title_bytes: usize,
    /// The inputs of one property, and the properties of one exercise.
    pub case_inputs: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            config_bytes: 1 << 20,
            asset_files: 1_000,
            asset_bytes: 64 << 20,
            upload_bytes: 65_534,
            submitted_file_bytes: 1 << 20,
            output_file_bytes: 500 << 10,
            error_bytes: 65_535,
            test_output_letters: 500,
            analysis_bytes: 65_535,
            representation_bytes: 65_535,
            comments: 127,
            canonical_data_bytes: 8 << 20,
            cases: 10_000,
            case_title_bytes: 2_000,
            case_inputs: 100,
        }
    }
}
