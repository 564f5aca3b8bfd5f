//! A concept exercise's tasks, which tests name by `task_id`.
//!
//! The website makes a task of every heading after the title, and counts them from 1 whatever numbers they show.

use std::collections::BTreeSet;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use crate::{Exercise, Limits};

const INSTRUCTIONS: [&str; 2] = [".docs/instructions.md", ".docs/instructions.append.md"];

impl Exercise {
    /// What the website would get wrong, without a word, when it groups tests with these `task_id`s by task.
    pub fn task_problems(&self, task_ids: &[Option<u32>], limits: &Limits) -> Vec<String> {
        let files = INSTRUCTIONS.iter().filter_map(|file| self.read(file, limits.config_bytes).ok());
        let parts: Vec<_> = files.map(|bytes| encoding_rs::UTF_8.decode(&bytes).0.into_owned()).collect();
        if parts.is_empty() || !self.config().is_concept() {
            Vec::new()
        } else {
            problems(&parts.join("\n\n"), task_ids)
        }
    }
}

fn problems(instructions: &str, task_ids: &[Option<u32>]) -> Vec<String> {
    let Some(tested) = task_ids.iter().copied().collect::<Option<BTreeSet<_>>>() else {
        return vec!["a test has no task_id, so none will be grouped by task".to_owned()];
    };
    let headings = headings(instructions);
    let misnumbered = (1..).zip(&headings).find(|(id, heading)| !heading.starts_with(&format!("{id}.")));
    if let Some((id, heading)) = misnumbered {
        return vec![format!(
            "the website takes the heading {heading:?} for task {id}, since it counts every heading after the title: \
             start it with \"{id}.\", or make it plain text"
        )];
    }
    let tasks: BTreeSet<u32> = (1..).take(headings.len()).collect();
    let unknown =
        tested.difference(&tasks).map(|id| format!("{} has no task {id}, so its tests will vanish", INSTRUCTIONS[0]));
    let untested =
        tasks.difference(&tested).map(|id| format!("task {id} has no test, so it will always show as passed"));
    unknown.chain(untested).collect()
}

/// Those below the first level that are not inside a list or a quotation.
fn headings(markdown: &str) -> Vec<String> {
    let (mut headings, mut depth, mut is_in_heading) = (Vec::<String>::new(), 0, false);
    for event in Parser::new(markdown) {
        match event {
            Event::Start(tag) => {
                if depth == 0 {
                    is_in_heading = matches!(tag, Tag::Heading { level, .. } if level != HeadingLevel::H1);
                    headings.extend(is_in_heading.then(String::new));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            Event::Text(text) | Event::Code(text) if is_in_heading => {
                headings.last_mut().into_iter().for_each(|heading| heading.push_str(&text));
            }
            _ => {}
        }
    }
    headings
}

#[cfg(test)]
mod tests {
    use super::problems;

    #[test]
    fn tests_and_tasks_must_match_both_ways() {
        let instructions =
            "# Instructions\n\n## 1. Mix\n\n```\n## Code\n```\n\n> ## Aside\n\n2. *Bake*\n\n## 2. *Bake*\n";
        assert!(problems(instructions, &[Some(2), Some(1), Some(1)]).is_empty());
        assert!(problems(instructions, &[Some(1), None])[0].contains("has no task_id"));
        let both = problems(instructions, &[Some(1), Some(3)]);
        assert!(both[0].contains("no task 3") && both[1].contains("task 2 has no test"), "{both:?}");
    }

    #[test]
    fn tasks_count_by_their_place() {
        for (second, named) in [("## Tips\n\n## 2. Bake", "Tips"), ("### Tip", "Tip"), ("## 3. Bake", "3. Bake")] {
            let found = problems(&format!("# Instructions\n\n## 1. Mix\n\n{second}\n"), &[Some(1), Some(2)]);
            assert!(found[0].contains(&format!("{named:?} for task 2")), "{found:?}");
        }
    }
}
