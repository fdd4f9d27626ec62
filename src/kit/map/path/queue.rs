//! The cells that a search has yet to go on from.

/// No two estimates in the queue are this far apart, so a ring of lists can stand in for a heap.
const RING: usize = 256;

/// Nodes by their estimate of the whole way. Of equals the latest comes first, being the nearest.
pub(super) struct Queue {
    /// For each estimate its latest entry. An entry is a node, and the entry before it or 0.
    latest: [u32; RING],
    entries: Vec<(u32, u32)>,
    least: u32,
}

impl Queue {
    pub fn new() -> Self {
        Self {
            latest: [0; RING],
            entries: vec![(0, 0)],
            least: u32::MAX,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, estimate: u32, node: usize) {
        let before = std::mem::replace(
            &mut self.latest[estimate as usize % RING],
            self.entries.len() as u32,
        );
        self.entries.push((node as u32, before));
        self.least = self.least.min(estimate);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<usize> {
        let mut estimates = self.least..self.least.saturating_add(RING as u32);
        self.least = estimates.find(|&estimate| self.latest[estimate as usize % RING] != 0)?;
        let latest = &mut self.latest[self.least as usize % RING];
        let (node, before) = self.entries[*latest as usize];
        *latest = before;
        Some(node as usize)
    }
}
