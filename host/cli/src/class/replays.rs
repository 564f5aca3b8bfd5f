//! The files of `grade --replays`: made in a worker, and written by the supervisor.

use std::path::Path;

use anyhow::Context;
use greenflag_grader::GradedProject;
use serde::{Deserialize, Serialize};

use crate::class::names;
use crate::files;

/// Of one submission. No further test gets pictures once either is reached.
const MOST_TESTS: usize = 30;
const MOST_BYTES: usize = 32 << 20;
const NAME_LETTERS: usize = 40;

/// For each test, its number and the sizes of its two files, which follow the piece of the report in a job's bytes.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Replays(Vec<(usize, [usize; 2])>);

impl Replays {
    pub(crate) fn append(graded: &GradedProject<'_>, bytes: &mut Vec<u8>) -> Self {
        let (mut tests, start) = (Vec::new(), bytes.len());
        for pictures in graded.failure_pictures().take(MOST_TESTS) {
            tests.push((pictures.number, [pictures.moment.len(), pictures.animation.len()]));
            bytes.extend(pictures.moment.into_iter().chain(pictures.animation));
            if bytes.len() - start > MOST_BYTES {
                break;
            }
        }
        Self(tests)
    }

    /// Takes the files off the end of `bytes`. The submission's number keeps two of one name apart.
    pub(crate) fn write(&self, bytes: &mut Vec<u8>, folder: &Path, number: usize, path: &str) -> anyhow::Result<()> {
        let file = names::split(path).1;
        let letters = file.rsplit_once('.').map_or(file, |(stem, _)| stem).chars().take(NAME_LETTERS);
        let name: String = letters.map(|letter| if letter.is_alphanumeric() { letter } else { '_' }).collect();
        for (test, sizes) in self.0.iter().rev() {
            for (ending, size) in ["", "-replay"].into_iter().zip(sizes).rev() {
                let start = bytes.len().checked_sub(*size).context("a worker sent too little")?;
                files::write(
                    &folder.join(format!("{number}-{name}-test-{test}{ending}.png")),
                    &bytes.split_off(start),
                )?;
            }
        }
        Ok(())
    }
}
