use base64::prelude::{BASE64_STANDARD, Engine};

use super::{PLACEHOLDER_GREY, RED, Stage, appearance, at, red_png, square, store, svg};

#[test]
fn bitmaps_have_two_pixels_to_the_unit() {
    assert_eq!(appearance(&red_png(40, 30)), ([20.0, 15.0], RED));
    let (size, [red, green, blue]) = appearance(include_bytes!("red.jpg"));
    assert!(size == [8.0, 4.0] && red > 250 && green < 5 && blue < 5);
}

#[test]
fn an_svg_is_measured_by_its_view_box_or_else_by_its_content() {
    let by_box = r#"<svg viewBox = '0,0, 30.5 20'><rect width="40" height="40" fill="red"/></svg>"#;
    assert_eq!(appearance(by_box.as_bytes()), ([30.5, 20.0], RED));
    let by_content =
        r#"<svg width="99" height="99"><rect width="40" height="20" fill="red" stroke="red" stroke-width="4"/></svg>"#;
    assert_eq!(appearance(by_content.as_bytes()), ([44.0, 24.0], RED));
    let unstroked = r#"<svg><g transform="scale(2)"><path d="M0 0h20v10H0z" fill="red"/></g></svg>"#;
    assert_eq!(appearance(unstroked.as_bytes()), ([42.0, 22.0], RED));
    assert_eq!(appearance(&svg(0, "")), ([0.0; 2], [255; 3]));
}

#[test]
fn svgs_are_read_as_drawing_programs_save_them() {
    let plain = String::from_utf8(square(20, "red")).unwrap();
    let png = BASE64_STANDARD.encode(red_png(4, 4));
    let variants = [
        format!("\u{feff}<?xml version=\"1.0\"?>\r\n<!-- é -->\r\n{}", plain.replace(' ', "\r\n\t")),
        format!(r#"<!DOCTYPE svg [<!ENTITY ink "red">]>{}"#, plain.replace("red", "&ink;")),
        plain.replace("<svg ", r#"<svg xmlns:x="&ns_extend;" "#),
        plain.replace("<svg ", r#"<svg xmlns:a="http://www.w3.org/XML/1998/namespace" a:space="preserve" "#),
        plain.replace("<svg ", r#"<svg xmlns:xml="http://www.w3.org/XML/1998/namespace" xml:space="preserve" "#),
        plain.replace("<rect", "<script>if (a < b) c()</script><rect"),
        plain.replace("<rect", r##"<a id="top" href="#top"/><rect"##),
        plain.replace("<rect", r#"<clipPath id="c"><rect width="20" height="20"/></clipPath><rect id="c" clip-path="url(#c)""#),
        plain.replace("<rect", r#"<text x="15" y="5" stroke="red" font-size="4">a</text><rect"#),
        plain.replace("<rect", "<metadata><rdf:RDF/></metadata><svg:rect"),
        plain.replace("<rect", r#"<marker id="m"><path d="M0 0h9v9"/></marker><rect"#),
        plain
            .replace("<rect", r#"<style>svg .ink { fill: red }</style><rect class="ink""#)
            .replace(r#"fill="red""#, ""),
        plain.replace("<rect", r#"<style>.a{clip-path:url(#c)}</style><clipPath id="c"><circle cx="10" cy="10" r="50%"/></clipPath><rect class="a""#),
        plain.replace("<rect", r#"<filter id="f"><feGaussianBlur stdDeviation="0.5"/></filter><rect filter="url(#f)""#),
        plain.replace("<rect", &format!(r#"<image href="data:img/png;base64,{png}""#)),
    ];
    for variant in variants {
        assert_eq!(appearance(variant.as_bytes()), ([20.0; 2], RED), "{variant}");
    }
}

#[test]
fn text_is_drawn_whatever_font_it_names() {
    let store = store(&[&svg(100, r#"<text x="10" y="60" font-size="40" font-family="Curly">Hi</text>"#)]);
    let bounds = Stage::new(&store, true, None).bounds(&at(1, 0.0, 0.0));
    assert!((28.0..40.0).contains(&(bounds.right - bounds.left)), "{bounds:?}");
}

#[test]
fn text_from_scratch_2_sits_on_its_baseline() {
    let text = r#"<text font-size="20" alignment-baseline="text-before-edge"><tspan x="0" dy="50">H</tspan></text>"#;
    let store = store(&[&svg(100, text)]);
    let bounds = Stage::new(&store, true, None).bounds(&at(1, 0.0, 0.0));
    assert!(bounds.bottom.abs() < 2.0, "{bounds:?}");
}

#[test]
fn a_costume_cannot_read_a_file() {
    let secret = tempfile::Builder::new().suffix(".png").tempfile().unwrap();
    std::fs::write(&secret, red_png(4, 4)).unwrap();
    let image = format!(r#"<image width="20" height="20" href="{}"/>"#, secret.path().display());
    assert_eq!(appearance(&svg(20, &image)).1, [255; 3]);
}

#[test]
fn only_png_and_jpeg_are_drawn_inside_an_svg() {
    let gif = b"GIF89a\xFF\xFF\xFF\xFF\0\0\0,\0\0\0\0\xFF\xFF\xFF\xFF\0\x02\0;";
    for (kind, file) in [("svg+xml", &square(20, "red")[..]), ("gif", gif)] {
        let data = BASE64_STANDARD.encode(file);
        let image = format!(r#"<image width="20" height="20" href="data:image/{kind};base64,{data}"/>"#);
        assert_eq!(appearance(&svg(20, &image)).1, [255; 3]);
    }
}

#[test]
fn what_cannot_be_measured_is_the_placeholder() {
    let mut enormous_png = red_png(4, 4);
    enormous_png[16..24].fill(0x7F);
    let not_finite = br#"<svg viewBox="0 0 NaN inf"/>"#;
    for file in [&b""[..], b"\x89PNG", b"\xFF\xD8\xFF", b"<svg", not_finite, &enormous_png, &square(1_000_000, "red")] {
        assert_eq!(appearance(file), ([128.0; 2], PLACEHOLDER_GREY));
    }
}

#[test]
fn a_very_large_svg_is_drawn_coarsely() {
    let store = store(&[&square(20_000, "red")]);
    let mut stage = Stage::new(&store, true, None);
    assert!(stage.bounds(&at(1, 0.0, 0.0)).right > 9_900.0);
    assert!(stage.held_bytes() < 20 << 20);
}
