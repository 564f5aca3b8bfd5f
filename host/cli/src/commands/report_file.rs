//! What `grade` and `lint` share: where their report goes, and their warning about files that are no projects.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::adapter::StripBytes;
use anyhow::{Context, ensure};

use crate::{files, terminal};

/// In small letters.
pub(super) fn ending(out: Option<&Path>) -> String {
    out.and_then(Path::extension).unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub(super) fn check_ending(out: Option<&Path>) -> anyhow::Result<()> {
    let ending = ending(out);
    ensure!(
        !["xlsx", "xls", "ods", "numbers", "pdf", "docx", "zip", "sb3"].contains(&ending.as_str()),
        "a report cannot be a .{ending} file: end its name with .csv for a spreadsheet, or .html for a page to print"
    );
    Ok(())
}

/// To that file, or else to stdout. Only a terminal gets the styles.
pub(super) fn write(
    out: Option<&Path>,
    is_styled: bool,
    report: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    match out {
        Some(path) if is_styled => files::write_with(path, |out| report(&mut WithoutStyles(out, StripBytes::new()))),
        Some(path) => files::write_with(path, |out| report(out)),
        None => {
            let stdout: Box<dyn Write> = if is_styled { Box::new(terminal::stdout()) } else { Box::new(io::stdout()) };
            let mut out = BufWriter::new(stdout);
            report(&mut out).and_then(|()| out.flush()).context("cannot write the report")
        }
    }
}

/// Like [`anstream::StripStream`], which takes no borrowed writer.
struct WithoutStyles<'a>(&'a mut dyn Write, StripBytes);

impl Write for WithoutStyles<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.strip_next(bytes).try_for_each(|text| self.0.write_all(text))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub(super) fn warn_of_left_out(left_out: &[String]) {
    const NAMED: usize = 20;
    for (index, path) in left_out.iter().enumerate() {
        let line = format!("{} is left out, since it is not a Scratch project", terminal::harmless(path));
        if index < NAMED { terminal::warning(&line) } else { tracing::info!("{line}") }
    }
    if left_out.len() > NAMED {
        terminal::warning(&format!("{} more files are left out; --log info names them", left_out.len() - NAMED));
    }
}
