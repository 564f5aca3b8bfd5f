//! The project that a learner starts from: the lists that the tests use, and a script that asks for the inputs.

use crate::Suite;
use crate::canonical::{RESULT_LIST, Slot};

pub(super) fn write(suite: &Suite, placeholder: &str) -> String {
    let mut lines = Vec::new();
    let mut lists: Vec<_> = suite.input_lists().into_keys().collect();
    lists.extend(suite.uses_result_list().then_some(RESULT_LIST));
    if !lists.is_empty() {
        lines.push("//Sprite: Stage".to_owned());
        lines.extend(lists.iter().map(|name| format!("//List: {name}")));
        lines.extend([String::new(), "//Sprite: Sprite1".to_owned()]);
    }

    lines.push("when green flag clicked".to_owned());
    for name in suite.names_property.then_some("task").into_iter().chain(common_answers(suite)) {
        lines.extend([format!("ask [{name}?] and wait"), format!("set [{name} v] to (answer)")]);
    }
    if suite.uses_result_list() {
        lines.push(format!("delete all of [{RESULT_LIST} v]"));
        lines.push(format!("add [{placeholder}] to [{RESULT_LIST} v]"));
    } else {
        lines.push(format!("say [{placeholder}]"));
    }
    lines.join("\n") + "\n"
}

/// The first answers, as far as they are the same for every property.
fn common_answers(suite: &Suite) -> Vec<&str> {
    let each = suite.signatures.iter().map(|signature| signature.names(Slot::is_answer).collect::<Vec<_>>());
    let common = each.reduce(|one, other| {
        one.into_iter().zip(other).take_while(|(one, other)| one == other).map(|(name, _)| name).collect()
    });
    common.unwrap_or_default()
}
