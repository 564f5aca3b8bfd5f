//! The fuzz targets under libFuzzer. `run.sh` builds it, and names the target and its corpus.
#![no_main]

mod mutate;
mod samples;
mod targets;

use std::path::PathBuf;
use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&targets::Target> = LazyLock::new(|| targets::named(&env::var("FUZZ_TARGET").unwrap()));

fuzz_target!(init: add_samples_to_corpus(), |bytes: &[u8]| {
    (TARGET.check)(bytes);
});

fuzz_mutator!(|bytes: &mut [u8], length: usize, room: usize, seed: u32| {
    if seed.is_multiple_of(2) {
        return fuzzer_mutate(bytes, length, room);
    }
    let input = bytes[..length].to_vec();
    mutate_into(&mut bytes[..room], &input, &input, seed)
});

fuzz_crossover!(|input: &[u8], donor: &[u8], out: &mut [u8], seed: u32| { mutate_into(out, input, donor, seed) });

fn mutate_into(out: &mut [u8], input: &[u8], donor: &[u8], seed: u32) -> usize {
    let mutated = mutate::mutated(input, donor, &mut fastrand::Rng::with_seed(seed.into()));
    let length = mutated.len().min(out.len());
    out[..length].copy_from_slice(&mutated[..length]);
    length
}

fn add_samples_to_corpus() {
    let corpus = PathBuf::from(env::var_os("FUZZ_CORPUS").unwrap());
    for (number, sample) in (TARGET.samples)().iter().enumerate() {
        fs::write(corpus.join(format!("sample-{number}")), sample).unwrap();
    }
}
