//! The stage through its own interface, with costumes made on the spot.

mod costly;
mod costumes;
mod geometry;
mod pixels;
mod shortcuts;

use std::io::{Cursor, Write};

use greenflag_project::{Assets, Costume, Limits, Project, Target};
use resvg::tiny_skia::{Color, Pixmap};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{CostumeStore, Effect, Look, Stage};
use crate::area::Area;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const PLACEHOLDER_GREY: [u8; 3] = [204; 3];

fn store(files: &[&[u8]]) -> CostumeStore {
    CostumeStore::new(&project(files))
}

/// A white stage, and from target 1 on a sprite for each file, which turns about its middle.
fn project(files: &[&[u8]]) -> Project {
    let sprites = (0..files.len()).map(|index| {
        let costume = Costume { file: Some(index.to_string()), resolution: 2.0, ..Costume::placeholder("costume") };
        Target { costumes: vec![costume], ..Target::new("Sprite", "costume") }
    });
    Project::new(Target::new("Stage", "backdrop"), sprites.collect(), assets(files))
}

fn assets(files: &[&[u8]]) -> Assets {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored)).unwrap();
        zip.write_all(bytes).unwrap();
    };
    add("project.json", br#"{"targets": [{"isStage": true, "name": "Stage", "blocks": {}}]}"#);
    for (index, file) in files.iter().enumerate() {
        add(&index.to_string(), file);
    }
    Project::load(zip.finish().unwrap().into_inner(), &Limits::default()).unwrap().assets().clone()
}

fn svg(side: u32, content: &str) -> Vec<u8> {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {side} {side}">{content}</svg>"#).into_bytes()
}

fn square(side: u32, color: &str) -> Vec<u8> {
    svg(side, &format!(r#"<rect width="{side}" height="{side}" fill="{color}"/>"#))
}

fn red_png(width: u32, height: u32) -> Vec<u8> {
    let mut pixmap = Pixmap::new(width, height).unwrap();
    pixmap.fill(Color::from_rgba8(255, 0, 0, 255));
    pixmap.encode_png().unwrap()
}

fn at(target: usize, x: f64, y: f64) -> Look {
    Look { x, y, ..Look::plain(target) }
}

fn with(mut look: Look, effect: Effect, amount: f64) -> Look {
    look.effects[effect as usize] = amount;
    look
}

fn points(area: Area) -> impl Iterator<Item = [f64; 2]> {
    (area.bottom..=area.top).flat_map(move |y| (area.left..=area.right).map(move |x| [x.into(), y.into()]))
}

/// The stage's picture, with these sprites on it.
fn picture(stage: &mut Stage, sprites: &[Look]) -> Pixmap {
    let targets: Vec<_> = [Look::plain(0)].iter().chain(sprites).map(|&look| (look, None)).collect();
    Pixmap::decode_png(&stage.picture(&targets)).unwrap()
}

/// The pixel whose bottom left corner is at these stage coordinates.
fn color_at(picture: &Pixmap, x: i32, y: i32) -> [u8; 3] {
    let pixel = picture.pixel((240 + x) as u32, (179 - y) as u32).unwrap();
    [pixel.red(), pixel.green(), pixel.blue()]
}

/// The costume's size, and its colour a little to the left of and below its centre.
fn appearance(file: &[u8]) -> ([f64; 2], [u8; 3]) {
    let store = store(&[file]);
    let mut stage = Stage::new(&store, true, None);
    let look = at(1, 0.0, 0.0);
    let size = stage.costume_size(&look);
    (size, color_at(&picture(&mut stage, &[look]), -(size[0] / 4.0) as i32, -(size[1] / 4.0) as i32))
}
