//! Runs single tests again, on an edited copy of a project that has been tested.

use std::num::NonZeroUsize;
use std::sync::Arc;

use greenflag_project::Project;
use greenflag_vm::{Outcome, Program};

use crate::budget::Budget;
use crate::eval::{Context, Stage};
use crate::play::{self, Playthrough, RoleHolders};
use crate::scope::Scope;
use crate::trial::Trial;
use crate::{Limits, Options, Order, Report, Spec, Test, TestReport};

pub struct Retester<'a> {
    context: Context<'a>,
    program: &'a Program,
}

impl<'a> Retester<'a> {
    /// `report` is that of the project before the edit. Its guesses at roles are kept.
    pub fn new(
        spec: &'a Spec,
        project: &'a Project,
        program: &'a Program,
        options: &'a Options<'a>,
        report: &Report,
    ) -> Self {
        let context = crate::evaluate::context(spec, project, options);
        if !spec.roles.is_empty() {
            let played =
                report.tests().flat_map(TestReport::attempts).filter_map(|it| it.run.as_ref()?.playthrough.as_ref());
            let holders =
                RoleHolders::find(&spec.roles, project, program).guessing_as(played.map(|it| &*it.assignment));
            context.role_holders.get_or_init(|| holders);
        }
        Self { context, program }
    }

    /// Judges the main test with that index as [`crate::evaluate`] does, with that many steps for each run.
    pub fn judge(&self, mut index: usize, steps: u64) -> Option<TestReport> {
        let (context, spec) = (&self.context, self.context.spec);
        let category = spec
            .categories
            .iter()
            .find(|category| index.checked_sub(category.tests.len()).map(|rest| index = rest).is_none())?;
        let mut flags = Arc::default();
        for (hooks, order) in [(&spec.hooks, Order::BeforeAllCategories), (&category.hooks, Order::BeforeAllTests)] {
            let mut scope = Scope::new(flags, context.room);
            let _ = Stage { context, scope: &mut scope, owner: order.level(), run: None }.hooks(
                hooks,
                order,
                &mut Vec::new(),
            );
            flags = scope.flags;
        }
        let mut trial =
            Trial::new(&category.tests[index], index, context, self.program, Scope::new(flags, context.room));
        let limits = Limits { allowance_steps: steps, ..context.limits };
        Budget { limits, cores: NonZeroUsize::MIN, interrupt: context.interrupt }.settle_without_pool(&mut trial);
        Some(trial.finish().0)
    }

    /// Plays a test's steps just once, started and seeded as an earlier run was. Also returns whether they came to their end.
    pub fn play_like(&self, test: &Test, earlier: &Playthrough, steps: u64) -> Option<(Outcome, bool)> {
        play::play_like(&self.context, self.program, test, earlier, steps)
    }
}
