//! `grade --gradebook`: from a platform's zip to its filled sheet.

use crate::learners::{canvas, moodle};
use crate::support::{Folder, HALF_RIGHT, RIGHT, Ran, assert_holds, zip};

/// `§` stands for a grade, and `¶` for feedback.
const WORKSHEET: &str = "\u{feff}ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
    \"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"\n\
    Teilnehmer/in11,\"Ada King\",\"Abgegeben,\nzu spät\",§,\"15,00\",Ja,-,-,¶\n\
    Teilnehmer/in12,\"Bo Li\",Abgegeben,§,\"15,00\",Ja,-,-,¶\n\
    Teilnehmer/in14,Cy,Abgegeben,,\"15,00\",Ja,-,-,¶\n\
    Teilnehmer/in15,\"Di \"\"Absent\"\"\",,,\"15,00\",Ja,-,-,\n";
const CANVAS: &str = "Student,ID,SIS User ID,Section,Essay (7),\"Double, again (8)\",Current Score\r\n\
    ,,,,,Manual Posting,\r\n    Points Possible,,,,20.00,5.00,(read only)\r\n\
    \"King, Ada\",11,12,7b,EX,§,007.50\r\n\"Li, Bo\",12,11,7b,18.00,§,\r\n\"Noak, Cy\",14,,7b,,,\r\n\"Old, Di\",15,,7b,,3.00,";

fn filled(sheet: &str, values: &[&str]) -> String {
    let mut values = values.iter();
    let parts = sheet.split_inclusive(['§', '¶']);
    parts
        .map(|part| {
            part.strip_suffix(['§', '¶']).map_or(part.to_owned(), |it| it.to_owned() + values.next().unwrap_or(&""))
        })
        .collect()
}

/// Without the signature that follows each piece of feedback.
fn unsigned(sheet: &str) -> String {
    let parts = sheet.split(" (greenflag ").enumerate();
    parts.map(|(index, part)| if index == 0 { part } else { &part["0000)".len()..] }).collect()
}

fn fill(export: Vec<u8>, sheet: impl AsRef<[u8]>, column: &str, more: &[&str]) -> (Ran, Vec<u8>) {
    let folder = Folder::with_spec();
    folder.write("e.zip", export).write("sheet.csv", sheet);
    let mut command = folder.command("grade e.zip --spec spec.json --gradebook sheet.csv --out out.csv --grade-column");
    (Ran::of(command.arg(column).args(more)), std::fs::read(folder.path("out.csv")).unwrap_or_default())
}

#[test]
fn a_moodle_worksheet_gets_grades_and_feedback() {
    let (ran, out) = fill(moodle(), filled(WORKSHEET, &["", "", "\"1,00\"", "Gut!"]), "bewertung", &[]);
    let feedback = [
        "\"Double: 2 of 2 passed.\"",
        "\"Gut! Double: 1 of 2 passed. Not yet: five. The last thing said should be 10, but it is 7. line 3: Look at the \
         operators in this block. Do they work out what you mean? say ((answer) + (2))\"",
        "\"Double: No Scratch project was handed in, only \"\"essay.pdf\"\". Hand in the .sb3 file from File &gt; Save to your \
         computer.\"",
    ];
    assert_eq!(
        unsigned(&String::from_utf8_lossy(&out)),
        filled(WORKSHEET, &["15", feedback[0], "\"7,5\"", feedback[1], feedback[2]])
    );
    assert_holds(&ran.stderr, "no grade is entered: Bo Li (13) has no row of their own in the sheet");
    assert_holds(&ran.stderr, "no grade is entered: Cy could not be tested. No Scratch project");
    assert_holds(
        &ran.stderr,
        "Grades in \"Bewertung\": 2, with 15 for 2 passed tests. Feedback is in \"Feedback als Kommentar\".",
    );
    assert_eq!(fill(moodle(), &out, "Bewertung", &[]).1, out);

    let without_feedback = WORKSHEET.replace(",\"Feedback als Kommentar\"", "").replace(",¶", "");
    let out = fill(moodle(), filled(&without_feedback, &[]), "Bewertung", &[]).1;
    assert_eq!(String::from_utf8(out).unwrap(), filled(&without_feedback, &["15", "\"7,5\""]));
}

#[test]
fn a_canvas_gradebook_gets_grades_however_it_was_saved() {
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let delimited = |text: String, by: &str| text.replace(", ", "\0").replace(',', by).replace('\0', ", ");
    let ways: [&dyn Fn(String) -> Vec<u8>; 6] = [
        &String::into_bytes,
        &|text| text.replace("\r\n", "\r").into_bytes(),
        &|text| format!("\n{}\n\n,,,\n", text.replace("\r\n", "\n\n")).into_bytes(),
        &|text| format!("sep=;\r\n{}", delimited(text, ";")).into_bytes(),
        &|text| utf16(delimited(text, "\t")),
        &|text| text.replace("Student,ID", "Estudiante,Identificación").into_bytes(),
    ];
    for save in ways {
        let (ran, out) = fill(canvas(), save(filled(CANVAS, &[])), "Double, again", &[]);
        assert_eq!(out, save(filled(CANVAS, &["5", "2.5"])), "{}", ran.stderr);
    }
    let (ran, out) = fill(canvas(), filled(CANVAS, &[]), "Essay (7)", &["--max-grade", "1,5"]);
    assert_eq!(String::from_utf8(out).unwrap(), filled(CANVAS, &[]).replace("18.00", "0.75"));
    assert_holds(&ran.stderr, "kingada is excused");
}

#[test]
fn without_ids_a_name_must_be_one_learners_and_one_rows() {
    let folder = Folder::with_spec();
    for (name, text) in [
        ("ada_king.sb3", RIGHT),
        ("Bo Li/mine.sb3", HALF_RIGHT),
        ("Cy.sb3", RIGHT),
        ("Di/a.sb3", RIGHT),
        ("Di/b.sb3", ""),
    ] {
        folder.write(&format!("class/{name}"), text);
    }
    let sheet = "Last;First;Mark;Words\nKing;Ada§\nLi;Bo§\nNoak;Cy;\nPark;Cy;\nOld;Di;";
    folder.write("sheet.csv", filled(sheet, &[]));
    let ran = folder.run("grade class --spec spec.json --gradebook sheet.csv --grade-column Mark --max-grade 5");
    assert_eq!(ran.stdout, filled(sheet, &[";5", ";\"2,5\""]));
    assert_eq!(ran.stderr.matches("has no row of their own").count(), 3);
    let ran = folder.run(
        "grade class --spec spec.json --gradebook sheet.csv --grade-column Mark --max-grade 5 --feedback-column Words",
    );
    assert_holds(&unsigned(&ran.stdout), "King;Ada;5;\"Double: 2 of 2 passed.\"\n");
}

#[test]
fn a_sheet_that_cannot_be_filled_is_refused_before_grading() {
    let sheet = filled(CANVAS, &[]).into_bytes();
    for (sheet, column, words) in [
        (sheet.clone(), "Leap", "it has no column \"Leap\". Its headings are: \"Student\", \"ID\""),
        (sheet.clone(), "Current Score", "--max-grade"),
        (sheet.clone(), "ID", "is needed for something else"),
        (filled(CANVAS, &[]).replace("Double, again", "Essay").into_bytes(), "Essay", "\"Essay (7)\", \"Essay (8)\""),
        ([&sheet[..], b"Zo\xeb"].concat(), "Essay", "it is not UTF-8"),
        (canvas(), "Essay", "it is a workbook"),
        (Vec::new(), "Essay", "it has no column"),
        (filled(CANVAS, &[]).replace("20.00", "\"1,000\"").into_bytes(), "Essay", "--max-grade"),
        (
            WORKSHEET.replace(['A', 'B'], "").into_bytes(),
            "ewertung",
            "it has none of these learners, such as \"kingada\"",
        ),
    ] {
        let (ran, out) = fill(canvas(), sheet, column, &[]);
        assert_holds(&ran.stderr, words);
        assert!(ran.code == Some(2) && out.is_empty());
    }
}

#[test]
fn a_groups_grade_goes_to_its_members_and_not_to_whoever_has_its_number() {
    let export = zip(&[
        ("Red team_1_assignsubmission_file/a.sb3", RIGHT.as_bytes()),
        ("Gone_2_assignsubmission_file/a.sb3", RIGHT.as_bytes()),
    ]);
    let sheet = "Identifier,Full name,Status,Group,Grade,Maximum Grade\nParticipant 1,Ada,-,Red team,§,5\n\
        Participant 2,Bo,-,Blue team,,5\nParticipant 3,Cy,-,Red team,§,5\n";
    assert_eq!(fill(export, filled(sheet, &[]), "Grade", &[]).1, filled(sheet, &["5", "5"]).into_bytes());
}

#[test]
fn numbers_in_a_teachers_own_sheet_are_not_taken_for_a_platforms() {
    let moodle = zip(&[
        ("Ada King_11_assignsubmission_file/a.sb3", RIGHT.as_bytes()),
        ("Bo Li_12_assignsubmission_file/a.sb3", HALF_RIGHT.as_bytes()),
    ]);
    for sheet in [
        "No,Name,Mark,A,B,C\nS12,Ada King,§,7,8,\nS11,Bo Li,§,7,3,5\n",
        "No,Name,Mark,A,B,C\nPupil 12,Ada King,§,7,8,\nPupil 11,Bo Li,§,7,3,5\n",
        "Name,Age,Mark\nDi Old,11,\nAda King,12,§\nBo Li,13,§\n",
        "Name,ID,Mark\nAda King,901,§\nBo Li,902,§\n",
    ] {
        for export in [moodle.clone(), canvas()] {
            let out = fill(export, filled(sheet, &[]), "Mark", &["--max-grade", "4"]).1;
            assert_eq!(String::from_utf8(out).unwrap(), filled(sheet, &["4", "2"]));
        }
    }
}
