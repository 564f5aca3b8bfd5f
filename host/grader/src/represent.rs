//! The text by which Exercism groups solutions.

use greenflag_decisions::{Observed, Spec};
use greenflag_project::{Project, Representation};

/// Keeps whatever the spec reads, such as the names of its lists.
pub fn represent(project: &Project, spec: Option<&Spec>) -> Representation {
    project.represent(&spec.map(Observed::by).unwrap_or_default())
}
