//! Packs a package's files into an `.sb3`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::{Content, Package};
use crate::archive::PROJECT_JSON;
use crate::{ArchiveDamage, LoadError, Quantity};

/// What an input's pictures and sounds may unpack to together.
const MAX_UNPACKED_BYTES: usize = 192 << 20;

impl Package {
    /// The same package always gives the same bytes.
    pub fn to_sb3(&self) -> Result<Vec<u8>, LoadError> {
        let json = Ok((PROJECT_JSON, self.json.as_bytes().into()));
        pack(std::iter::once(json).chain(self.unpacked_files()))
    }

    /// What the `.sb3` would take with nothing but `project.json` in it.
    pub(super) fn packed_json_size(&self) -> Result<usize, LoadError> {
        Ok(pack([Ok((PROJECT_JSON, self.json.as_bytes().into()))])?.len())
    }

    /// The bytes that each other file adds to the `.sb3`.
    pub(super) fn packed_file_sizes(&self) -> Result<BTreeMap<String, usize>, LoadError> {
        let empty = pack([])?.len();
        let size = |file: File<'_>| Ok((file.0.to_owned(), pack([Ok(file)])?.len() - empty));
        self.unpacked_files().map(|file| file.and_then(size)).collect()
    }

    fn unpacked_files(&self) -> impl Iterator<Item = Result<File<'_>, LoadError>> {
        let mut total = 0;
        self.files.iter().map(move |(name, content)| {
            let bytes: Cow<'_, [u8]> = match content {
                Content::StandIn(bytes) => return Ok((name.as_str(), bytes.into())),
                Content::Packed => self.project.assets().read_whole(name, MAX_UNPACKED_BYTES)?,
            };
            total += bytes.len();
            LoadError::check(total, MAX_UNPACKED_BYTES, Quantity::UnpackedBytes)?;
            Ok((name.as_str(), bytes))
        })
    }
}

/// A name and its contents.
type File<'a> = (&'a str, Cow<'a, [u8]>);

fn pack<'a>(files: impl IntoIterator<Item = Result<File<'a>, LoadError>>) -> Result<Vec<u8>, LoadError> {
    let damaged = |error: ZipError| LoadError::DamagedArchive(ArchiveDamage::Other(error.to_string()));
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::default());
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let (name, bytes) = file?;
        zip.start_file(name, options).and_then(|()| Ok(zip.write_all(&bytes)?)).map_err(damaged)?;
    }
    Ok(zip.finish().map_err(damaged)?.into_inner())
}
