//! Turns a report and its evidence into what a learner reads: `test_code`, failure messages and hints.
//!
//! The sentences themselves are in `messages/en.ftl`.
//!
//! ```
//! use greenflag_decisions::{Options, Spec, evaluate};
//! use greenflag_feedback::{Evidence, Limits, Scope, explain};
//!
//! let project = greenflag_project::Project::from_text("when green flag clicked\nsay [Hi]").unwrap();
//! let json = br#"{"title": "Hello", "categories": [{"title": "All", "tests": [{"expect": {"says": "Hello"}}]}]}"#;
//! let options = Options::default();
//! let spec = Spec::parse(json, &options.limits).unwrap();
//!
//! let report = evaluate(&spec, &project, &options);
//! let evidence = Evidence::gather(&spec, &project, &report, Scope::FailingTests, &options, &Limits::default());
//! let tests = explain(&spec, &project, &report, &evidence, None);
//! assert_eq!(tests[0].message, r#"The last thing said should be "Hello", but it is "Hi"."#);
//! ```

mod block_locations;
mod catalogue;
mod criterion;
mod cut_short;
mod describe_criterion;
mod describe_value;
mod diagnosis;
mod escape;
mod evidence;
mod explain;
mod game;
mod hints;
mod limits;
mod load_errors;
mod messages;
mod mismatch;
pub mod notices;
mod phrase;
mod player_actions;
mod project_facts;
mod show;
mod spec_facts;
mod stoppage;
mod test_code;
mod test_hint;
mod text_difference;
mod text_mistakes;
mod unsupported;

pub use diagnosis::{Bug, Diagnosis};
pub use escape::{harmless, harmless_lines};
pub use evidence::{Evidence, Observation, Rerun, Scope};
pub use explain::{Judged, TestFeedback, Upload, explain, judge, outline, severity_label, test_names};
pub use limits::Limits;
pub use load_errors::{describe_load_error, diagnose_project, diagnose_spec};
pub use project_facts::STUB_TEXT;
pub use spec_facts::{Names, expected_values};
pub use stoppage::{Cause, Stoppage, Task, describe_enforced_cut, lost_failure};
pub use test_hint::TestHint;
