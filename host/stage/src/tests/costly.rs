//! Costumes that a decoder fails on, and the host's ways to stop work.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use greenflag_project::{DecodeGuard, Picture};

use super::{
    CostumeStore, Effect, PLACEHOLDER_GREY, Stage, appearance, at, project, red_png, square, store, svg, with,
};

#[test]
fn damage() {
    let panics_in_usvg = r#"<mask id="m" width="1e38"><rect width="2" height="2"/></mask>
        <rect width="400" height="400" mask="url(#m)"/>"#;
    for content in ["<g>", panics_in_usvg] {
        assert_eq!(appearance(&svg(400, content)), ([400.0; 2], PLACEHOLDER_GREY), "{content}");
    }
    assert_eq!(appearance(&red_png(400, 400)[..60]).1, PLACEHOLDER_GREY);
}

#[test]
fn a_guard_sees_each_drawing_once_and_a_refused_file_keeps_its_size() {
    #[derive(Debug, Default)]
    struct Guard(Mutex<Vec<String>>);
    impl DecodeGuard for Guard {
        fn refuses(&self, file: &str) -> bool {
            file == "1"
        }

        fn watch(&self, picture: Picture<'_>, decode: &mut dyn FnMut()) {
            self.0.lock().unwrap().push(format!("{picture:?}"));
            decode();
        }
    }
    let guard = Arc::new(Guard::default());
    let store = CostumeStore::new(&project(&[&square(40, "red"), &square(60, "red")]).guarded_by(guard.clone()));
    for _ in 0..2 {
        let mut stage = Stage::new(&store, false, None);
        stage.bounds(&at(1, 0.0, 0.0));
        stage.bounds(&at(2, 0.0, 0.0));
        assert_eq!(stage.costume_size(&at(2, 0.0, 0.0)), [60.0; 2]);
        assert_eq!(stage.replaced_costumes().collect::<Vec<_>>(), [(2, 0)]);
    }
    assert_eq!(*guard.0.lock().unwrap(), [r#"Picture { file: "0", sprite: Some("Sprite"), costume: "costume" }"#]);
    assert_eq!([1, 2].map(|target| store.is_refused(target, 0)), [false, true]);
}

#[test]
fn the_flag_ends_a_search_among_costumes_that_are_at_hand() {
    let (store, flag) = (store(&[&square(400, "red")]), AtomicBool::new(false));
    let mut stage = Stage::new(&store, false, Some(&flag));
    let mut steps_among = |whirl| {
        let crowd = [with(at(1, 0.0, 0.0), Effect::Whirl, whirl); 3];
        stage.touches_color(&crowd[0], [0, 255, 0], None, &crowd);
        stage.take_steps()
    };
    steps_among(1.0);
    let whole = steps_among(2.0);
    flag.store(true, Ordering::Relaxed);
    assert!(steps_among(3.0) < whole / 4);
}
