//! A few hundred seeded mutations for each fuzz target. `run.sh` goes on for as long as you like.

mod mutate;
mod samples;
mod targets;

use std::panic;

/// `GREENFLAG_MUTATIONS` replaces the count.
fn try_mutations(name: &str, count: u64) {
    let count = std::env::var("GREENFLAG_MUTATIONS").map_or(count, |count| count.parse().expect("a number"));
    let target = targets::named(name);
    let (samples, mut accepted) = ((target.samples)(), 0);
    for seed in 0..count {
        let mut rng = fastrand::Rng::with_seed(seed);
        let [sample, donor] = [(); 2].map(|()| &samples[rng.usize(..samples.len())]);
        let input = (0..rng.u8(1..4)).fold(sample.clone(), |input, _| mutate::mutated(&input, donor, &mut rng));
        let checked = panic::catch_unwind(|| (target.check)(&input));
        accepted += u64::from(checked.unwrap_or_else(|_| panic!("seed {seed}:\n{}", String::from_utf8_lossy(&input))));
    }
    assert!((count / 20..count).contains(&accepted), "{accepted} of {count} inputs were accepted");
}

#[test]
fn damaged_project_files() {
    try_mutations("project", 300);
}

#[test]
fn damaged_text_projects() {
    try_mutations("text", 500);
}

#[test]
fn damaged_specs() {
    try_mutations("spec", 300);
}

#[test]
fn damaged_plugin_outputs() {
    try_mutations("plugin-output", 2_000);
}

#[test]
fn runs_of_damaged_projects() {
    try_mutations("run", 300);
}
