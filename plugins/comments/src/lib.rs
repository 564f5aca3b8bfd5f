//! greenflag's own comments on a Scratch project: probable bugs, tidiness and praise.
//!
//! `facts` works out what several checks need, each check in `checks` turns facts into findings, and `selection`
//! decides which findings are worth a learner's time. Nothing here recurses, and all takes about linear time.

mod check;
mod checks;
mod facts;
mod selection;
mod settings;
#[cfg(test)]
mod tests;

use greenflag_sdk::{Input, Output, Plugin, Template};

use crate::facts::Facts;
use crate::settings::Settings;

/// The plugin.
pub struct Comments;
greenflag_sdk::export!(Comments);

impl Plugin for Comments {
    fn analyze(&self, input: &Input, output: &mut Output) {
        let facts = Facts::new(input, Settings::read(input.exercise(), output));
        let mut found = selection::select(&facts);
        let left_out = selection::cap(&mut found);
        drop(facts);
        for (check, finding) in found {
            output.comment(finding.into_comment(&check.template));
        }
        if left_out > 0 {
            output.comment(selection::LEFT_OUT.comment().with("count", left_out));
        }
    }

    fn templates(&self) -> Vec<Template> {
        checks::all().map(|check| check.template).collect()
    }
}
