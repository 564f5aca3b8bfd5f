//! Telling formats apart, and the zip of an `.sb3`.

use std::io::Write;

use greenflag_project::LoadError;
use serde_json::json;

use crate::{load, with_sprite, zipped};

fn named(sprite: &str) -> Vec<u8> {
    with_sprite(json!({})).replace("Cat", sprite).into_bytes()
}

fn position(bytes: &[u8], signature: &[u8]) -> usize {
    bytes.windows(signature.len()).position(|window| window == signature).unwrap()
}

#[test]
fn the_project_json_is_the_one_that_scratch_takes() {
    for (first, second, taken) in [
        ("old/project.json", "project.json", "First"),
        ("b/project.json", "a/project.json", "First"),
        ("a/b/project.json", "a/project.json", "Second"),
        ("a/b/project.json", "x/y/../../project.json", "Second"),
        ("project.json", "./project.json", "Second"),
        (r"a\project.json", "b/project.json", "Second"),
        ("__MACOSX/._project.json", "game/project.json", "Second"),
        // Scratch finds neither of these.
        ("a/b/c/project.json", "a/b/project.json", "Second"),
    ] {
        let project = load(zipped(&[(first, &named("First")), (second, &named("Second"))])).unwrap();
        assert_eq!(project.sprites()[0].name, taken, "{first}, {second}");
    }
}

#[test]
fn pictures_are_kept_and_the_one_at_the_top_wins() {
    let files: [(&str, &[u8]); 5] = [
        ("g/a.svg", b"deep"),
        ("s.wav", b"loud"),
        ("a.svg", b"top"),
        ("g/project.json", &named("Cat")),
        ("g/b.svg", b"b"),
    ];
    let project = load(zipped(&files)).unwrap();
    let read = |file| String::from_utf8(project.assets().read(file, 100).into_owned()).unwrap();
    assert_eq!(["a.svg", "b.svg", "c.svg", "s.wav"].map(read), ["top", "b", "", ""]);
}

#[test]
fn pictures_may_share_their_bytes() {
    // The stored file `outer` is a whole entry, which the directory's second record is made to point at.
    let inner = zipped(&[("inner", b"picture")]);
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default();
    for (name, bytes) in [("project.json", &named("Cat")[..]), ("other", b"picture")] {
        zip.start_file(name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.start_file("outer", options.compression_method(zip::CompressionMethod::Stored)).unwrap();
    zip.write_all(&inner).unwrap();
    let mut bytes = zip.finish().unwrap().into_inner();
    let offset = position(&bytes, &inner) as u32;
    let name_in_directory = bytes.windows(5).rposition(|window| window == b"other").unwrap();
    bytes[name_in_directory - 4..name_in_directory].copy_from_slice(&offset.to_le_bytes());
    let assets = load(bytes).unwrap().assets().clone();
    assert_eq!((assets.read("inner", 1000), assets.read("outer", 1000)), (b"picture".into(), inner.into()));
}

#[test]
fn what_scratch_overlooks_in_an_archive_is_overlooked() {
    let whole = zipped(&[("a", b""), ("project.json", &named("Cat"))]);
    let (name, end) =
        (whole.windows(12).rposition(|it| it == b"project.json").unwrap(), position(&whole, b"PK\x05\x06"));
    let with = |at: usize, patch: &[u8]| [&whole[..at], patch, &whole[at + patch.len()..]].concat();
    for (flaw, bytes) in [
        ("a wrong checksum", with(name - 30, &[0; 4])),
        ("another name in the directory", with(name, b"x")),
        ("too few files stated", with(end + 8, &[1, 0, 1, 0])),
        ("too many files stated", with(end + 8, &[9, 0, 9, 0])),
        ("a disk number", with(end + 4, &[1])),
        ("a mark for splitting", [b"PK\x07\x08", &whole[..]].concat()),
        ("padding", [whole.clone(), vec![0; 2 << 20]].concat()),
        ("what looks like records", [b"PK00", &b"PK\x01\x02".repeat(30_000)[..], &whole].concat()),
    ] {
        assert_eq!(load(bytes).map(|project| project.sprites().len()), Ok(1), "{flaw}");
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let cases = [
        (b" \n".to_vec(), LoadError::Empty),
        (b"[Invalid Unicode]\n".to_vec(), LoadError::Placeholder),
        (br"{\rtf1\ansi show}".to_vec(), LoadError::RichText),
        (b"ScratchV02\0\0".to_vec(), LoadError::Scratch1),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(), LoadError::UnknownFormat),
        (zipped(&[("project.json", br#"{"objName": "Stage"}"#)]), LoadError::Scratch2),
        (zipped(&[("sprite.json", b"{}")]), LoadError::Sprite),
        (br#"{"name": "Cat", "blocks": {}}"#.to_vec(), LoadError::Sprite),
        (zipped(&[("notes.txt", b"")]), LoadError::NoProjectJson),
        (zipped(&[]), LoadError::NoProjectJson),
    ];
    for (bytes, error) in cases {
        assert_eq!(load(bytes).unwrap_err(), error);
    }
}

#[test]
fn an_archive_cut_off_anywhere_is_damaged() {
    let whole = zipped(&[("project.json", with_sprite(json!({})).as_bytes())]);
    for length in 4..whole.len() - 2 {
        assert!(matches!(load(&whole[..length]), Err(LoadError::DamagedArchive(_))), "cut at {length}");
    }
}

#[test]
fn a_password_is_reported() {
    let mut bytes = zipped(&[("project.json", with_sprite(json!({})).as_bytes())]);
    let directory = position(&bytes, b"PK\x01\x02");
    for flags in [6, directory + 8] {
        bytes[flags] |= 1;
    }
    assert_eq!(load(bytes).unwrap_err(), LoadError::Encrypted);
}

#[test]
fn json_may_have_a_byte_order_mark_in_any_encoding() {
    let text = format!("\u{FEFF}\r\n {}", with_sprite(json!({})));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.clone().into_bytes(), zipped(&[("project.json", text.as_bytes())]), utf16] {
        assert_eq!(load(bytes).unwrap().sprites()[0].name, "Cat");
    }
}
