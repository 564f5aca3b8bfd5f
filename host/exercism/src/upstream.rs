//! What Exercism's repository `problem-specifications` has for one exercise.

use serde::Deserialize;

/// The parts of an exercise's folder there that `configlet sync` copies into a track, and its cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Upstream {
    pub canonical_data: Option<String>,
    pub(crate) metadata: Metadata,
    pub(crate) instructions: Option<String>,
    pub(crate) introduction: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub(crate) struct Metadata {
    pub(crate) blurb: Option<String>,
    pub(crate) source: Option<String>,
    pub(crate) source_url: Option<String>,
}

impl Upstream {
    /// `read` gives the text of a file in that folder, if it is there. A folder without `metadata.toml` has no exercise.
    pub fn read<E>(
        read: impl Fn(&str) -> Result<Option<String>, E>,
        invalid: impl Fn(String) -> E,
    ) -> Result<Option<Self>, E> {
        let Some(metadata) = read("metadata.toml")? else { return Ok(None) };
        let metadata = toml::from_str(&metadata)
            .map_err(|error| invalid(format!("metadata.toml is not valid: {}", error.to_string().trim_end())))?;
        let instructions = match read("instructions.md")? {
            None => read("description.md")?.map(|text| match text.strip_prefix("# Description\n") {
                Some(rest) => format!("# Instructions\n{rest}"),
                None => text,
            }),
            instructions => instructions,
        };
        let (canonical_data, introduction) = (read("canonical-data.json")?, read("introduction.md")?);
        Ok(Some(Self { canonical_data, metadata, instructions, introduction }))
    }
}
