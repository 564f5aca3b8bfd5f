//! Finds the submissions whose own blocks are nearly the same, in time that grows with the class and not with its pairs.

use std::collections::{BTreeMap, HashMap, HashSet};

use greenflag_project::{Block, Part, Project};
use serde::{Deserialize, Serialize};

use super::Row;

/// With fewer blocks of their own, many learners would write the same by themselves.
const FEWEST_BLOCKS: usize = 12;
/// The share of their features that two submissions must have in common.
const LEAST_SHARE: f64 = 0.75;
/// Of a bigger project, a sample is kept that is the same for the same blocks.
const MOST_FEATURES: usize = 160;
/// Two submissions are compared if they agree on all hashes of some band. At the least share, 1 pair in 9,000 agrees on none.
const BANDS: u64 = 24;
const HASHES_IN_A_BAND: u64 = 4;
/// A submission is compared with this many earlier ones in each band.
const MOST_RIVALS: usize = 4;

/// A submission's blocks beyond the starter's: each statement, and each two in a row. Names and layout play no part.
#[derive(Serialize, Deserialize)]
pub(super) struct Sketch {
    /// The smallest hashes, in order.
    features: Vec<u32>,
    of_all: u64,
    pub(super) blocks: usize,
}

pub(super) struct Group<'a> {
    pub(super) rows: Vec<&'a Row>,
    /// Whether their own blocks are all the very same.
    pub(super) is_exact: bool,
}

impl Sketch {
    /// Nothing if it has too little of its own.
    pub(super) fn of(project: &Project, starter: Option<&Project>) -> Option<Self> {
        let given: HashSet<_> = starter.into_iter().flat_map(features).map(|(hash, _)| hash).collect();
        let mut own: Vec<_> = features(project).into_iter().filter(|(hash, _)| !given.contains(hash)).collect();
        own.sort_unstable_by_key(|(hash, _)| *hash as u32);
        let blocks = own.iter().map(|(_, blocks)| blocks).sum();
        let of_all = own.iter().fold(0, |sum: u64, (hash, _)| sum.wrapping_add(*hash));
        let features = own.iter().take(MOST_FEATURES).map(|(hash, _)| *hash as u32).collect();
        (blocks >= FEWEST_BLOCKS).then_some(Self { features, of_all, blocks })
    }

    fn band(&self, band: u64) -> u64 {
        let seeds = band * HASHES_IN_A_BAND..(band + 1) * HASHES_IN_A_BAND;
        let least = |seed| self.features.iter().map(|feature| mix(seed, (*feature).into())).min().unwrap_or(0);
        seeds.map(least).fold(0, mix)
    }

    fn is_near(&self, other: &Self) -> bool {
        // Past the end of a sample, nothing is known of its project.
        let end = |sketch: &Self| sketch.features.get(MOST_FEATURES - 1).copied().unwrap_or(u32::MAX);
        let end = end(self).min(end(other));
        let [one, other] = [self, other].map(|it| &it.features[..it.features.partition_point(|hash| *hash <= end)]);
        let common = one.iter().filter(|feature| other.binary_search(feature).is_ok()).count();
        common as f64 >= LEAST_SHARE * (one.len() + other.len() - common) as f64
    }
}

/// Everyone in a group is near to its first member, so a chain of small differences joins no strangers.
pub(super) fn groups(rows: &[Row]) -> Vec<Group<'_>> {
    let mut firsts: HashMap<(u64, u64), Vec<usize>> = HashMap::new();
    let mut groups: BTreeMap<usize, (&Sketch, Group<'_>)> = BTreeMap::new();
    for (index, row, sketch) in
        rows.iter().enumerate().filter_map(|(index, row)| Some((index, row, row.sketch.as_ref()?)))
    {
        let bands: Vec<_> = (0..BANDS).map(|band| (band, sketch.band(band))).collect();
        let mut rivals =
            bands.iter().filter_map(|band| firsts.get(band)).flat_map(|it| it.iter().rev().take(MOST_RIVALS));
        let near = rivals.find(|first| groups[first].0.is_near(sketch));
        if let Some((first, group)) = near.and_then(|first| groups.get_mut(first)) {
            group.rows.push(row);
            group.is_exact &= first.of_all == sketch.of_all;
        } else {
            groups.insert(index, (sketch, Group { rows: vec![row], is_exact: true }));
            for band in bands {
                firsts.entry(band).or_default().push(index);
            }
        }
    }
    groups.into_values().map(|(_, group)| group).filter(|group| group.rows.len() > 1).collect()
}

/// Each with the number of blocks that it stands for. A repeat is a feature of its own, so that two of a block are not one.
fn features(project: &Project) -> Vec<(u64, usize)> {
    let mut features = Vec::new();
    for script in project.targets().iter().flat_map(|target| &target.scripts).filter(|script| script.hat().is_some()) {
        add_stack(&script.blocks, 0, &mut features);
    }
    let mut seen = HashMap::new();
    for (hash, _) in &mut features {
        *hash = mix(*hash, *seen.entry(*hash).and_modify(|count| *count += 1).or_insert(0));
    }
    features
}

fn add_stack(blocks: &[Block], mut above: u64, features: &mut Vec<(u64, usize)>) {
    for block in blocks {
        let mut count = 0;
        let hash = line(block, &mut count);
        features.extend([(hash, count), (mix(above, hash), 0)]);
        for (mouth, name) in (1..).zip(["SUBSTACK", "SUBSTACK2"]) {
            add_stack(block.stack(name), mix(hash, mouth), features);
        }
        above = hash;
    }
}

/// A block with what is in its slots, whose blocks it adds to `count`. Words that are said or asked are easily changed.
fn line(block: &Block, count: &mut usize) -> u64 {
    *count += 1;
    block.parts().iter().fold(block.opcode().map_or(0, |opcode| opcode as u64 + 1), |hash, part| match part {
        Part::Literal(value, _) => mix(hash, value.to_string().trim().parse().map_or(1, f64::to_bits)),
        Part::Reporter(reporter) => mix(hash, line(reporter, count)),
        _ => hash,
    })
}

/// The finalizer of `SplitMix64`. The standard library's hashes may change between versions, and the report must not.
fn mix(one: u64, other: u64) -> u64 {
    let mut hash = (one ^ 0x9e37_79b9_7f4a_7c15).wrapping_mul(0xff51_afd7_ed55_8ccd).rotate_left(31) ^ other;
    hash = (hash ^ hash >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    hash = (hash ^ hash >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ hash >> 31
}
