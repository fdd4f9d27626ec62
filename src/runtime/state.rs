//! The user's state, and what the tools can do with it although they cannot name its type.

pub(crate) trait AnyState {
    /// Copies the state into `slot`, which is at most one past the slots used so far.
    fn copy_to(&mut self, slot: usize);
    /// Replaces the state with a copy of the one in `slot`.
    fn copy_from(&mut self, slot: usize);
}

pub(crate) struct State<S> {
    pub value: S,
    /// Set by a builder method that demands `S: Clone`.
    pub clone: Option<fn(&S) -> S>,
    copies: Vec<S>,
}

impl<S> State<S> {
    pub fn new(value: S) -> Self {
        Self {
            value,
            clone: None,
            copies: Vec::new(),
        }
    }
}

impl<S> AnyState for State<S> {
    fn copy_to(&mut self, slot: usize) {
        let Some(clone) = self.clone else { return };
        let copy = clone(&self.value);
        match self.copies.get_mut(slot) {
            Some(old) => *old = copy,
            None => self.copies.push(copy),
        }
    }

    fn copy_from(&mut self, slot: usize) {
        if let Some(clone) = self.clone {
            self.value = clone(&self.copies[slot]);
        }
    }
}
