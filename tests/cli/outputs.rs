//! What holds for every command that is told where to write.

use std::fs;

use crate::support::{Folder, RIGHT, assert_holds, zip};

#[test]
fn no_command_writes_over_a_file_that_it_reads() {
    let folder = Folder::with_spec();
    folder.write("mine.scratchblocks", RIGHT).write("keys.json", "[]").write("mine.wasm", "");
    folder.write("class.zip", zip(&[("ada.zip", &zip(&[("ada.scratchblocks", RIGHT.as_bytes())]))]));
    for (command, inputs) in [
        ("run mine.scratchblocks --events keys.json --screenshot", &["mine.scratchblocks", "keys.json"][..]),
        ("grade class.zip --spec spec.json --out", &["class.zip", "spec.json"]),
        (
            "plugin run mine.wasm mine.scratchblocks --spec spec.json --save-input",
            &["mine.wasm", "mine.scratchblocks", "spec.json"],
        ),
    ] {
        for input in inputs {
            let before = fs::read(folder.path(input)).unwrap();
            let ran = folder.run(&format!("{command} ./{input}"));
            assert_eq!(ran.code, Some(2), "{command} {input}");
            assert_holds(&ran.stderr, "the input");
            assert_eq!(fs::read(folder.path(input)).unwrap(), before);
        }
    }
}
