//! The files of `grade --replays`: made in a worker, and written by the supervisor.

use std::path::Path;

use anyhow::Context;
use greenflag_grader::GradedProject;
use greenflag_grader::report::Label;
use serde::{Deserialize, Serialize};

use crate::{files, terminal};

/// Of one submission's files together.
const MOST_BYTES: usize = 64 << 20;
const NAME_LETTERS: usize = 40;

/// The files follow the piece of the report in a job's bytes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Replays {
    /// For each, its test's number, whether it is animated, and its size.
    files: Vec<(usize, bool, usize)>,
    is_incomplete: bool,
}

impl Replays {
    pub(crate) fn append(graded: &GradedProject<'_>, bytes: &mut Vec<u8>) -> Self {
        let (mut replays, start) = (Self::default(), bytes.len());
        for picture in graded.failure_pictures() {
            let is_full = bytes.len() - start > MOST_BYTES;
            replays.is_incomplete |= is_full || picture.png.is_none();
            if is_full {
                break;
            }
            replays.files.extend(picture.png.as_ref().map(|png| (picture.number, picture.is_animated, png.len())));
            bytes.extend(picture.png.into_iter().flatten());
        }
        replays
    }

    /// Takes the files off the end of `bytes`. The submission's number keeps two of one name apart.
    pub(crate) fn write(&self, bytes: &mut Vec<u8>, folder: &Path, label: &Label) -> anyhow::Result<()> {
        let (number, path) = (label.index + 1, &label.path);
        let file = label.learner.as_ref().map_or(label.file(), |learner| &learner.name);
        let letters = file.rsplit_once('.').map_or(file, |(stem, _)| stem).chars().take(NAME_LETTERS);
        let name: String = letters.map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        for &(test, is_animated, size) in self.files.iter().rev() {
            let start = bytes.len().checked_sub(size).context("a worker sent too little")?;
            let ending = if is_animated { "-replay" } else { "" };
            files::write(&folder.join(format!("{number}-{name}-test-{test}{ending}.png")), &bytes.split_off(start))?;
        }
        if self.is_incomplete {
            terminal::warning(&format!(
                "some pictures of {} were left out, since they take too long or are too big",
                terminal::harmless(path)
            ));
        }
        Ok(())
    }
}
