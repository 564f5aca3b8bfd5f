//! Telling formats apart, and the zip of an `.sb3`.

use greenflag_project::LoadError;
use serde_json::json;

use crate::{load, with_sprite, zipped};

#[test]
fn files_may_sit_in_a_folder_and_the_shallowest_wins() {
    let project_json = with_sprite(json!({}));
    let files: [(&str, &[u8]); 3] =
        [("game/old/project.json", b"{"), ("game/project.json", project_json.as_bytes()), ("game/../a.svg", b"<svg/>")];
    let project = load(zipped(&files)).unwrap();
    assert_eq!(project.sprites()[0].name, "Cat");
    assert_eq!(project.assets().read("a.svg").unwrap(), b"<svg/>");
    assert_eq!(project.assets().read("b.svg"), None);
}

#[test]
fn other_files_are_named_for_what_they_are() {
    let cases = [
        (b" \n".to_vec(), LoadError::Empty),
        (b"[Invalid Unicode]\n".to_vec(), LoadError::Placeholder),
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
    let directory = bytes.windows(4).position(|window| window == b"PK\x01\x02").unwrap();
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
