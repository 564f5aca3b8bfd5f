//! A report and evidence in, words out: `test_code`, failure messages and hints.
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

mod claim;
mod contrast;
mod cut_short;
mod diagnosis;
mod evidence;
mod explain;
mod facts;
mod hints;
mod incidents;
mod limits;
mod mismatch;
mod missing;
mod noun;
mod places;
mod slips;
mod stub;
mod survey;
mod test_code;
mod timeline;
mod unsupported;
mod words;

pub use diagnosis::{diagnose_project, diagnose_spec};
pub use evidence::{Evidence, Observation, Rerun, Scope};
pub use explain::{Judged, TestFeedback, Upload, explain, judge, severity_label, test_names};
pub use facts::{Names, expected_values};
pub use limits::Limits;
pub use stub::STUB_TEXT;
pub use words::{harmless, harmless_lines};
