//! A directed graph over numbered nodes.

pub(crate) struct Graph {
    /// For each node, where its edges begin in `targets`. The last entry is where they all end.
    starts: Vec<u32>,
    targets: Vec<u32>,
}

impl Graph {
    pub(crate) fn new(nodes: usize, edges: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        for (from, _) in edges.clone() {
            starts[from as usize] += 1;
        }
        for node in 1..=nodes {
            starts[node] += starts[node - 1];
        }
        let mut targets = vec![0; starts[nodes] as usize];
        for (from, to) in edges {
            starts[from as usize] -= 1;
            targets[starts[from as usize] as usize] = to;
        }
        Self { starts, targets }
    }

    /// For each node, whether a path from one of `seeds` leads to it.
    pub(crate) fn reach(&self, seeds: impl IntoIterator<Item = u32>) -> Vec<bool> {
        self.reach_among(self.starts.len() - 1, seeds)
    }

    /// Like [`Self::reach`], but paths keep to the first `allowed` nodes.
    pub(crate) fn reach_among(&self, allowed: usize, seeds: impl IntoIterator<Item = u32>) -> Vec<bool> {
        let mut reached = vec![false; self.starts.len() - 1];
        let mut pending: Vec<_> = seeds.into_iter().collect();
        while let Some(node) = pending.pop().map(|node| node as usize) {
            if node < allowed && !std::mem::replace(&mut reached[node], true) {
                pending.extend(&self.targets[self.starts[node] as usize..self.starts[node + 1] as usize]);
            }
        }
        reached
    }
}
