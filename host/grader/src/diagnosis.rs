//! Finds out where a failing project's faults are: from the analyzer's checks, and by trying edits.

use greenflag_feedback::{Bug, Diagnosis, Evidence};
use greenflag_mutate::{Strength, Tested, find_mistakes, unnoticed_edits};
use greenflag_sdk::Kind;

use crate::plugins::{Finding, Plugins};
use crate::{GradedProject, Reviewer};

const MOST_BUGS: usize = 3;
/// Checking a larger project would take a good part of the time and memory for its tests.
const MOST_BLOCKS: usize = 50_000;
const MOST_TEXT_BYTES: usize = 8 << 20;
/// A right project may have these findings too, so one is told only if no edit is found.
const LIKELY_BUGS: [&str; 8] = [
    "answer_overwritten",
    "variable_name_as_text",
    "parameter_name_as_text",
    "comparing_literals",
    "index_zero",
    "empty_loop_condition",
    "sensing_outside_loop",
    "loop_runs_once",
];

impl GradedProject<'_> {
    pub(crate) fn diagnosis(&self, evidence: &Evidence) -> Diagnosis {
        if self.not_tested().is_some()
            || self.project.block_ids() > MOST_BLOCKS
            || self.project.text_bytes() > MOST_TEXT_BYTES
        {
            return Diagnosis::default();
        }
        let mut plugins = Plugins::new(greenflag_sandbox::Limits::default(), None);
        plugins.link("comments", &greenflag_comments::Comments);
        let review = Reviewer::new(plugins).review_graded(self, evidence);
        let findings = || review.reports.iter().flat_map(|report| &report.findings);
        let bug = |finding: &Finding| Bug {
            check: finding.pointer().to_owned(),
            block: finding.block_id(&review.subject),
            text: finding.first_paragraph(&review.subject),
        };

        let mut bugs: Vec<_> = findings().filter(|it| it.kind() == Kind::Essential).map(bug).take(MOST_BUGS).collect();
        let ran =
            |test: usize| evidence.tests.get(test).map(|it| &it.blocks_run[..]).filter(|blocks| !blocks.is_empty());
        let mut mistakes = find_mistakes(self.tested(), &ran);
        // A bug that a check knows is likelier than an edit that only helps, and better explained than one in its block.
        let known: Vec<_> = bugs.iter().filter_map(|bug| bug.block).collect();
        let is_game = |test: usize| self.report.tests().nth(test).is_some_and(|it| it.game_failure().is_some());
        mistakes.retain(|mistake| {
            let is_known = self
                .project
                .find(mistake.block)
                .is_some_and(|(.., statement)| statement.walk().any(|block| known.contains(&block.id)));
            known.is_empty() || !is_known && (mistake.explains_all || is_game(mistake.test))
        });
        // In a game, such a finding is too often about another part than the test that fails.
        if bugs.is_empty() && mistakes.is_empty() && self.report.tests().all(|test| test.game_failure().is_none()) {
            let is_likely = |finding: &&Finding| {
                finding.pointer().rsplit('.').next().is_some_and(|name| LIKELY_BUGS.contains(&name))
            };
            bugs.extend(findings().find(is_likely).map(bug));
        }
        Diagnosis { bugs, mistakes }
    }

    /// For a project that passes: the small edits of it that the tests should notice, and don't. `around` is called with
    /// the work for each edit.
    pub fn strength_of_spec(&self, around: &dyn Fn(&mut dyn FnMut())) -> Strength {
        unnoticed_edits(self.tested(), around)
    }

    fn tested(&self) -> Tested<'_> {
        let Self { spec, project, report, options, program, .. } = self;
        Tested { spec, project, program, report, options }
    }
}
