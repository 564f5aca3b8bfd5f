//! Tests of the whole binary: a module for each command, in one test binary so that it is linked once.

mod analyzer;
mod checks;
mod class;
mod convert;
mod exercise;
mod games;
mod golden;
mod grade;
mod gradebook;
mod hostile;
#[cfg(feature = "http")]
mod https;
mod learners;
mod lint;
mod materials;
mod metrics;
mod mistakes;
mod outputs;
mod report_page;
mod represent;
mod run;
#[cfg(unix)]
mod signals;
mod support;
mod test;
mod track;
mod track_lint;
#[cfg(target_os = "linux")]
mod workers;
