//! Times every command as a whole process, on a small and a large input: `cargo bench [-- WORD]`.
#![expect(clippy::print_stdout, reason = "the table is what this is for")]

mod inputs;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use inputs::Inputs;

const RUNS: usize = 3;

/// Each with its answer and its last saying, which the peer gives too.
const WORKLOADS: [(&str, &str, &str); 6] = [
    ("queens", "12", "14200"),
    ("life", "600", "77409"),
    ("maze", "700", "277549792"),
    ("cipher", "30000", "oggl mw va vzc gfx qcc tjyy cv 9, uhf djgny njg eyp!"),
    ("calculator", "200000", "520114"),
    ("mandelbrot", "450", "6148739"),
];

/// A job's name, its two sizes, and the arguments for a size.
type Job = (&'static str, [usize; 2], fn(&Inputs, usize) -> String);

const JOBS: &[Job] = &[
    ("load project.json (blocks)", [1_500, 15_000], |inputs, blocks| {
        format!("run {} --frames 1", inputs.saved(blocks, "json"))
    }),
    ("load .sb3 (MB of assets)", [5, 50], |inputs, size| format!("run {} --frames 1", inputs.with_assets(size))),
    ("parse text (blocks)", [10_000, 100_000], |inputs, blocks| format!("run {} --frames 1", inputs.program(blocks))),
    ("convert to text (blocks)", [10_000, 100_000], |inputs, blocks| {
        format!("convert {} out.scratchblocks", inputs.saved(blocks, "sb3"))
    }),
    ("test (tests)", [20, 1_000], |inputs, tests| format!("test double {} out", inputs.exercise(tests))),
    ("analyze (tests)", [20, 1_000], |inputs, tests| format!("analyze double {} out", inputs.exercise(tests))),
    ("represent (blocks)", [20, 100_000], |inputs, blocks| format!("represent demo {} out", inputs.solution(blocks))),
    ("grade (learners, 20 tests)", [200, 2_000], |inputs, learners| {
        format!("grade {} --spec {}/spec.json --format csv", inputs.class(learners), inputs.exercise(20))
    }),
    ("grade a game (learners, 37 tests)", [10, 100], |inputs, learners| {
        format!("grade {} --spec game/spec.json --assets game/assets --format csv", inputs.game_class(learners))
    }),
    ("touching, 300 frames (clones)", [30, 300], |inputs, clones| format!("run {} --frames 300", inputs.swarm(clones))),
    ("pen and screenshot (lines)", [10_000, 100_000], |inputs, lines| {
        format!("run {} --frames 0 --screenshot out.png", inputs.drawing(lines))
    }),
    ("lint (blocks)", [1_000, 10_000], |inputs, blocks| format!("lint {} --json", inputs.program(blocks))),
    ("lint (projects)", [1_000, 10_000], |inputs, projects| format!("lint {} --format csv", inputs.class(projects))),
    ("comments as wasm (blocks)", [1_000, 10_000], |inputs, blocks| {
        format!("plugin run {} {}", inputs.plugin("comments"), inputs.program(blocks))
    }),
    ("tags as wasm (blocks)", [1_000, 10_000], |inputs, blocks| {
        format!("plugin run {} {}", inputs.plugin("tags"), inputs.program(blocks))
    }),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen = |name: &str| words.is_empty() || words.iter().any(|word| name.contains(word));
    let inputs = Inputs::new(PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("bench"));

    for (name, sizes, arguments) in JOBS.iter().filter(|(name, ..)| is_chosen(name)) {
        let cells =
            sizes.map(|size| format!("{size:>7}: {:>9.1?}", best_time(&inputs.folder, &arguments(&inputs, size))));
        println!("{name:36}{}", cells.join("   "));
    }
    let mut manifest = Vec::new();
    for (name, answer, expected) in WORKLOADS.into_iter().filter(|(name, ..)| is_chosen(&format!("workload {name}"))) {
        let file = inputs.workload(name);
        let arguments = format!("run {file} --answer {answer} --frames 0 --max-steps 0");
        let said = greenflag(&inputs.folder, &arguments).output().expect("greenflag runs").stdout;
        assert_eq!(String::from_utf8_lossy(&said).lines().last(), Some(expected), "{name}");
        let [auto, interpreter] =
            ["auto", "interpreter"].map(|engine| best_time(&inputs.folder, &format!("{arguments} --engine {engine}")));
        println!("workload {name:23}   auto: {auto:>9.1?}   interpreter: {interpreter:>9.1?}");
        let large = serde_json::json!({"answers": [answer], "expected": expected});
        manifest.push(serde_json::json!({"name": name, "file": file, "peer": "turbowarp", "large": large}));
    }
    inputs.write("manifest.json", serde_json::json!({"workloads": manifest}).to_string());
    println!(
        "The inputs are in {}. Its manifest.json lists the workloads, for timing a peer.",
        inputs.folder.display()
    );
}

/// No argument holds a space.
fn greenflag(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_greenflag"));
    command.current_dir(folder).args(arguments.split(' ')).env("GREENFLAG_PLUGIN_CACHE", folder.join("cache"));
    command
}

fn best_time(folder: &Path, arguments: &str) -> Duration {
    let time = |_| {
        let start = Instant::now();
        let output = greenflag(folder, arguments).stdout(Stdio::null()).output().expect("greenflag runs");
        let elapsed = start.elapsed();
        // `lint` exits with 1 for its findings.
        assert!(
            matches!(output.status.code(), Some(0 | 1)),
            "{arguments}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        elapsed
    };
    (0..RUNS).map(time).min().unwrap_or_default()
}
