//! The files of `grade --pages`: a page for each learner, under the name that their platform takes back.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::files;

/// Most file systems allow 255 bytes.
const NAME_BYTES: usize = 200;

/// Each page comes with its name, which has no ending yet and at most one folder. Returns how many there are.
pub(crate) fn write<'a>(
    place: &Path,
    pages: impl Iterator<Item = (&'a str, io::Result<Vec<u8>>)>,
) -> anyhow::Result<usize> {
    let mut taken = HashSet::new();
    let mut pages = pages.map(|(name, page)| (file_name(name, &mut taken), page));
    if is_zip(place) {
        files::write_with(place, |out| {
            let mut zip = ZipWriter::new(tempfile::tempfile()?);
            for (name, page) in pages.by_ref() {
                zip.start_file(name, SimpleFileOptions::default().last_modified_time(zip::DateTime::default()))?;
                zip.write_all(&page?)?;
            }
            let mut file = zip.finish()?;
            io::Seek::rewind(&mut file)?;
            io::copy(&mut file, out).map(drop)
        })?;
    } else {
        pages.try_for_each(|(name, page)| files::write_in_new_folders(&place.join(name), &page?))?;
    }
    Ok(taken.len())
}

pub(crate) fn is_zip(place: &Path) -> bool {
    place.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// Safe on any system, and unlike all that are taken, in any letter case.
fn file_name(name: &str, taken: &mut HashSet<String>) -> String {
    let step = |step: &str| {
        let plain = step.replace(|it: char| greenflag_project::is_disruptive(it) || r#"\:*?"<>|"#.contains(it), "-");
        // The ids that a platform goes by are at the end.
        let kept = plain[plain.ceil_char_boundary(plain.len().saturating_sub(NAME_BYTES))..].trim_matches(['.', ' ']);
        if kept.is_empty() { "-" } else { kept }.to_owned()
    };
    let stem = name.split('/').map(step).collect::<Vec<_>>().join("/");
    let numbered = (taken.len() + 1..).map(|number| format!("{stem}-{number}.html"));
    [format!("{stem}.html")]
        .into_iter()
        .chain(numbered)
        .find(|name| taken.insert(name.to_lowercase()))
        .unwrap_or_default()
}
