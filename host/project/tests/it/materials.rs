//! An exercise's own pictures and sounds.

use std::borrow::Cow;

use greenflag_project::{DEFAULT_SPRITE_SVG, Limits, Materials, PLACEHOLDER_SVG, Package, Project, changes};
use serde_json::json;

use crate::{load, parse, with_sprite, zipped};

const APPLE: &[u8] = br#"<svg viewBox="-10 -20 40 30"/>"#;
/// The MD5 of `abc`.
const ABC: &str = "900150983cd24fb0d6963f7d28e17f72";

fn materials(files: &[(&str, &[u8])]) -> Materials {
    Materials::new(files.iter().map(|(name, bytes)| ((*name).to_owned(), bytes.to_vec())))
}

/// The bytes of each costume of each target, which are empty where there is no file.
fn pictures(project: &Project) -> Vec<Vec<u8>> {
    let costumes = project.targets().iter().flat_map(|target| &target.costumes);
    costumes.map(|it| project.assets().read(it.file.as_deref().unwrap_or_default(), 1000).into_owned()).collect()
}

fn png(width: u32, height: u32) -> Vec<u8> {
    [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &width.to_be_bytes(), &height.to_be_bytes()].concat()
}

fn wav(format: u16, block_bytes: u16, samples_per_block: u16, data_bytes: u32) -> Vec<u8> {
    let fields = [format, 1, 22_050, 0, 0, 0, block_bytes, 16, 2, samples_per_block].map(u16::to_le_bytes).concat();
    let data = vec![0; data_bytes as usize];
    [&b"RIFF\0\0\0\0WAVEodd \x01\0\0\0x\0fmt \x14\0\0\0"[..], &fields, b"data", &data_bytes.to_le_bytes(), &data]
        .concat()
}

/// Frames of 128 kilobits a second at 48 kHz, after a tag.
fn mp3(frames: usize) -> Vec<u8> {
    let frame = [&b"\xFF\xFB\x94\0"[..], &[0; 380]].concat();
    [&b"ID3\x04\0\0\0\0\0\x02ab"[..], &frame.repeat(frames)].concat()
}

#[test]
fn text_gets_pictures_by_name() {
    let files = [("Cafe\u{301}.SVG", APPLE), ("bowl.svg", b"bowl"), ("stage.svg", b"stage"), ("none.txt", b"notes")];
    let text = "//Sprite: A\n//Costume: CAFÉ\n//Costume: none\n//Sprite: Bowl\n//Sprite: Other";
    let project = parse(text).dressed_in(&materials(&files));
    assert_eq!(pictures(&project), [b"stage", APPLE, b"", b"bowl", b""]);
    let costume = &project.sprites()[0].costumes[0];
    assert_eq!((costume.name.as_str(), costume.centre), ("CAFÉ", Some([10.0, -5.0])));
}

#[test]
fn a_bitmap_has_two_pixels_to_the_unit_if_it_is_big_or_says_so() {
    let jpeg = b"\xFF\xD8\xFF\xE0\0\x04ab\xFF\xC0\0\x11\x08\0\x14\0\x1E".to_vec();
    for (file, bytes, centre, resolution) in [
        ("a.png", png(480, 360), [240.0, 180.0], 1.0),
        ("a.png", png(960, 720), [480.0, 360.0], 2.0),
        ("a@2x.png", png(30, 20), [15.0, 10.0], 2.0),
        ("a.jpeg", jpeg, [15.0, 10.0], 1.0),
    ] {
        let project = parse("//Costume: a").dressed_in(&materials(&[(file, &bytes)]));
        let costume = &project.sprites()[0].costumes[0];
        assert_eq!((costume.centre, costume.resolution), (Some(centre), resolution), "{file}");
    }
}

#[test]
fn a_sound_lasts_as_long_as_its_file() {
    let seconds = |file, bytes: &[u8]| {
        let project = parse("//Sound: Pop = (7)").dressed_in(&materials(&[(file, bytes)]));
        let sound = &project.sprites()[0].sounds[0];
        sound.samples / sound.rate
    };
    assert_eq!(seconds("pop.wav", &wav(1, 2, 0, 22_050)), 0.5);
    assert_eq!(seconds("pop.wav", &wav(0x11, 512, 1017, 1024)), 2034.0 / 22_050.0);
    assert_eq!(seconds("pop.mp3", &mp3(50)), 1.2);
    assert_eq!(seconds("pop.wav", &wav(1, 0, 0, 10)), 7.0);
    for whole in [wav(0x11, 512, 1017, 10), mp3(2)] {
        for end in 0..whole.len() {
            assert!(seconds("pop.wav", &whole[..end]).is_finite());
        }
    }
}

#[test]
fn a_missing_file_is_found_by_its_hash_and_shared() {
    let (materials, file) = (materials(&[("anything.svg", b"abc"), ("cat.svg", APPLE)]), format!("{ABC}.svg"));
    let json = with_sprite(json!({"costumes": [{"name": "cat", "md5ext": file}, {"name": "cat", "md5ext": "x.svg"}]}));
    let bare = load(json.clone()).unwrap().dressed_in(&materials);
    assert_eq!(pictures(&bare)[1..], [&b"abc"[..], b""]);
    assert!(matches!(bare.assets().read(&file, 9), Cow::Borrowed(_)));

    let own = load(zipped(&[("project.json", json.as_bytes()), (&file, b"own")])).unwrap().dressed_in(&materials);
    assert_eq!(pictures(&own)[1], b"own");

    let package = Package::open_with(json.clone().into(), &materials, &Limits::default()).unwrap();
    assert_eq!((package.json(), package.missing_pictures()), (json.as_str(), 1));
    assert_eq!(pictures(&load(package.to_sb3().unwrap()).unwrap())[1], b"abc");
}

#[test]
fn the_starter_lends_its_own_to_the_sprite_of_the_same_name_first() {
    let sprite = |name: &str, costume: &str, file: &str| {
        json!({"name": name, "sounds": [{"name": "pop", "md5ext": "s.wav", "rate": 10, "sampleCount": 30}],
            "costumes": [{"name": costume, "md5ext": file, "rotationCenterX": 3, "rotationCenterY": 4}]})
    };
    let sprites = [sprite("A", "idle", "a.svg"), sprite("B", "idle", "b.svg"), sprite("C", "costume1", "c.svg")];
    let json = json!({"targets": [{"isStage": true, "name": "Stage"}, sprites[0], sprites[1], sprites[2]]}).to_string();
    let files = [("project.json", json.as_bytes()), ("a.svg", b"a"), ("b.svg", b"b"), ("c.svg", b"c"), ("s.wav", b"s")];
    let mut materials = Materials::default();
    let starter = materials.load_starter(zipped(&files), &Limits::default()).unwrap();

    let text = "//Sprite: b\n//Costume: idle\n//Sound: pop\n//Sprite: New\n//Costume: idle\n//Sprite: C\n//Sprite: D";
    let project = parse(text).dressed_in(&materials);
    assert_eq!(pictures(&project), [&b""[..], b"b", b"a", b"c", b""]);
    assert_eq!(project.sprites()[0].costumes[0].centre, Some([3.0, 4.0]));
    assert_eq!(pictures(&load(json).unwrap().dressed_in(&materials)), pictures(&starter));
    assert_eq!(changes(&starter, &parse(&starter.to_text()).dressed_in(&materials)), []);

    let sb3 = Package::open_with(text.into(), &materials, &Limits::default()).unwrap().to_sb3().unwrap();
    let saved = Package::open(sb3, &Limits::default()).unwrap();
    assert_eq!(saved.project().sprites()[0].sounds[0].samples, 30.0);
    assert_eq!(*saved.project().assets().read("s.wav", 9), *b"s");
}

#[test]
fn an_sb3_of_stand_ins_is_dressed_as_its_text_is() {
    let (text, materials) =
        ("//Costume: apple\n//Sound: pop = (1)", materials(&[("apple.svg", APPLE), ("pop.mp3", &mp3(3))]));
    let json = parse(text).to_json();
    assert_eq!(
        load(json.clone()).unwrap().dressed_in(&materials).sprites(),
        parse(text).dressed_in(&materials).sprites()
    );

    let id = |svg: &str| {
        let project = parse("//Costume: a").dressed_in(&self::materials(&[("a.svg", svg.as_bytes())]));
        project.sprites()[0].costumes[0].file.clone().unwrap().replace(".svg", "")
    };
    let older = json.replace(&id(DEFAULT_SPRITE_SVG), &id(PLACEHOLDER_SVG));
    assert_ne!(older, json);
    assert_eq!(pictures(&load(older).unwrap().dressed_in(&materials))[1], APPLE);
}
