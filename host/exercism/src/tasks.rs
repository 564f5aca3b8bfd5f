//! A concept exercise's tasks: the numbered headings of its instructions, which tests name by `task_id`.

use std::collections::BTreeSet;

use crate::{Exercise, Limits};

const INSTRUCTIONS: &str = ".docs/instructions.md";

impl Exercise {
    /// What the website would get wrong, without a word, when it groups tests with these `task_id`s by task.
    pub fn task_problems(&self, task_ids: &[Option<u32>], limits: &Limits) -> Vec<String> {
        match self.read(INSTRUCTIONS, limits.config_bytes) {
            Ok(bytes) if self.config().is_concept() => problems(&encoding_rs::UTF_8.decode(&bytes).0, task_ids),
            _ => Vec::new(),
        }
    }
}

fn problems(instructions: &str, task_ids: &[Option<u32>]) -> Vec<String> {
    let Some(tested) = task_ids.iter().copied().collect::<Option<BTreeSet<_>>>() else {
        return vec!["a test has no task_id, so none will be grouped by task".to_owned()];
    };
    let number = |line: &str| line.strip_prefix("## ")?.split_once('.')?.0.trim().parse().ok();
    let tasks: BTreeSet<u32> = instructions.lines().filter_map(number).collect();
    let unknown =
        tested.difference(&tasks).map(|id| format!("{INSTRUCTIONS} has no task {id}, so its tests will vanish"));
    let untested =
        tasks.difference(&tested).map(|id| format!("task {id} has no test, so it will always show as passed"));
    unknown.chain(untested).collect()
}

#[cfg(test)]
mod tests {
    use super::problems;

    #[test]
    fn tests_and_tasks_must_match_both_ways() {
        let instructions = "# Instructions\n\n## 1. Mix\n\n## Tips\n\n## 2. Bake\n";
        assert!(problems(instructions, &[Some(2), Some(1), Some(1)]).is_empty());
        assert!(problems(instructions, &[Some(1), None])[0].contains("has no task_id"));
        let both = problems(instructions, &[Some(1), Some(3)]);
        assert!(both[0].contains("no task 3") && both[1].contains("task 2 has no test"), "{both:?}");
    }
}
