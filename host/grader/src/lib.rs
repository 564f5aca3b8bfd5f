//! Tests and reviews a Scratch project, and writes the reports. Every front end calls this library.
//!
//! ```
//! use greenflag_grader::{GradedProject, Options, Project, Reviewer, Scope, Spec, Verdict, describe_load_error};
//!
//! let options = Options::default();
//! let json = br#"{"title": "Hello", "categories": [{"title": "All", "tests": [{"expect": {"says": "Hello"}}]}]}"#;
//! let spec = Spec::parse(json, &options.limits)?;
//! // `Project::load` reads the bytes of an .sb3 or a project.json too.
//! let text = "when green flag clicked\nsay [Hi]\n\nsay [Hello]";
//! let project = Project::from_text(text).map_err(|error| describe_load_error(&error))?;
//!
//! let graded = GradedProject::new(&spec, &project, options);
//! assert_eq!(graded.report.verdict, Verdict::Fail);
//!
//! let evidence = graded.evidence(Scope::Everything);
//! let message = &graded.feedback(&evidence, None)[0].message;
//! assert!(message.starts_with(r#"The last thing said should be "Hello", but it is "Hi"."#));
//! assert!(message.contains("line 3: This empty line ends your script"));
//!
//! let review = Reviewer::default().review_graded(&graded, &evidence);
//! assert_eq!(review.findings[0].pointer(), "scratch.general.loose_blocks");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The limits that are counted, such as steps, hold by themselves. A front end that takes files from strangers also has
//! to bound real time and memory, in a process or a web worker that it can end. A [`DecodeGuard`] and a
//! [`plugins::PluginGuard`] tell it which costume or plugin is under way, and let it try again without that one.

mod diagnosis;
mod graded;
mod pictures;
pub mod plugins;
pub mod report;
mod represent;
mod review;

pub use graded::GradedProject;
pub use greenflag_decisions::{Options, Spec, Verdict};
pub use greenflag_feedback::{Cause, Evidence, Scope, Stoppage, Task, TestFeedback, Upload, describe_load_error};
pub use greenflag_mutate::{Strength, Unnoticed};
pub use greenflag_project::{DecodeGuard, Picture, Project, Representation};
pub use pictures::FailurePicture;
pub use represent::represent;
pub use review::{Review, Reviewer};
