//! Which findings a learner is shown.

use std::collections::{BTreeMap, HashSet};

use greenflag_sdk::Kind;
use serde::Deserialize;

use crate::plugins::{Finding, Report, SPEC_MESSAGE};

const DEFAULT_COMMENTS: usize = 5;
const PRAISE: usize = 2;
const SPEC_MESSAGES: usize = 20;

/// An exercise's say in that. The default shows a few comments, and changes none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    /// By pointer, or by a pointer's last part.
    pub checks: BTreeMap<String, Treatment>,
    /// How many of the plugins' comments are shown.
    pub max_comments: Option<usize>,
}

/// What an exercise makes of one check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Treatment {
    Off,
    Essential,
    Actionable,
    Informative,
    Celebratory,
}

impl Policy {
    /// The most important first: one for each pointer, little praise, and each of the spec's messages once.
    ///
    /// There is no praise unless all tests pass, since any block of a failing project may be the one at fault.
    pub fn select(&self, findings: impl IntoIterator<Item = Finding>, all_tests_pass: bool) -> Vec<Finding> {
        let is_allowed = |finding: &Finding| all_tests_pass || finding.kind() != Kind::Celebratory;
        // Praise keeps its words under another type, so its type counts both before and after an exercise changes it.
        let treated = findings.into_iter().filter(is_allowed).filter_map(|finding| self.treat(finding));
        let mut findings: Vec<_> = treated.filter(is_allowed).collect();
        findings.sort_by_key(|finding| (finding.kind(), !finding.is_from_spec));

        let mut seen = HashSet::new();
        let mut room = self.max_comments.unwrap_or(DEFAULT_COMMENTS);
        let (mut room_for_praise, mut room_for_spec) = (PRAISE, SPEC_MESSAGES);
        findings.retain(|finding| {
            let comment = &finding.comment;
            seen.insert((comment.pointer.clone(), finding.is_from_spec.then(|| comment.params.clone())))
                && if finding.is_from_spec {
                    take_one(&mut room_for_spec)
                } else {
                    (finding.kind() != Kind::Celebratory || take_one(&mut room_for_praise)) && take_one(&mut room)
                }
        });
        findings
    }

    /// The keys of `checks` that fit no comment of those that the plugins list or made.
    pub fn unknown_checks(&self, reports: &[Report]) -> impl Iterator<Item = &String> {
        let listed = reports.iter().flat_map(|report| report.markdown.keys().map(String::as_str));
        let made = reports.iter().flat_map(|report| report.findings.iter().map(Finding::pointer));
        let known: HashSet<_> = listed.chain(made).chain([SPEC_MESSAGE.pointer]).flat_map(keys_for).collect();
        self.checks.keys().filter(move |key| !known.contains(key.as_str()))
    }

    pub(crate) fn treat(&self, mut finding: Finding) -> Option<Finding> {
        let treatment = keys_for(finding.pointer()).into_iter().find_map(|key| self.checks.get(key));
        finding.comment.kind = match treatment {
            None => finding.kind(),
            Some(Treatment::Off) => return None,
            Some(Treatment::Essential) => Kind::Essential,
            Some(Treatment::Actionable) => Kind::Actionable,
            Some(Treatment::Informative) => Kind::Informative,
            Some(Treatment::Celebratory) => Kind::Celebratory,
        };
        Some(finding)
    }
}

/// What a comment may be called in `checks`, the more exact first.
fn keys_for(pointer: &str) -> [&str; 2] {
    [pointer, pointer.rsplit('.').next().unwrap_or(pointer)]
}

fn take_one(room: &mut usize) -> bool {
    room.checked_sub(1).inspect(|left| *room = *left).is_some()
}
