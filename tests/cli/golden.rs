//! The golden cases beside this folder, in Exercism's form. `bin/run-tests.sh --update` rewrites them.

use crate::support::{Folder, folders_in};

/// Runs the command on each case that expects these files, with one folder as its input and output.
fn check(command: &str, files: &[&str]) {
    let mut cases = folders_in("tests");
    cases.retain(|case| case.join(format!("expected_{}", files[0])).exists());
    assert!(cases.len() >= 5);
    for case in cases {
        let (folder, slug) = (Folder::copy_of(&case), case.file_name().unwrap().to_str().unwrap());
        assert_eq!(folder.run(&format!("{command} {slug} ./ ./")).code, Some(0), "{slug}");
        for file in files {
            let (found, expected) = (folder.read(file), folder.read(&format!("expected_{file}")));
            assert!(found == expected, "{slug}'s {file} is now:\n{found}\nIt should be:\n{expected}");
        }
    }
}

#[test]
fn the_test_runner_writes_the_expected_results() {
    check("test", &["results.json"]);
}

#[test]
fn the_analyzer_writes_the_expected_comments_and_tags() {
    check("analyze", &["analysis.json", "tags.json"]);
}

#[test]
fn the_representer_writes_the_expected_text_and_mapping() {
    check("represent", &["representation.txt", "representation.json", "mapping.json"]);
}
