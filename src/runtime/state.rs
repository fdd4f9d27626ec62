//! The user's state, and what the tools can do with it although they cannot name its type.

use anyhow::Result;

pub(crate) trait AnyState {
    /// Copies the state into `slot`, which is at most one past the slots used so far.
    fn copy_to(&mut self, slot: usize);
    /// Replaces the state with a copy of the one in `slot`.
    fn copy_from(&mut self, slot: usize);
    /// The state as text for another build, if the program keeps its state.
    fn pack(&self) -> Option<Result<String>>;
    /// Takes what fits of a packed state, and names what does not.
    fn unpack(&mut self, text: &str) -> Result<Vec<String>>;
    fn is_kept(&self) -> bool;
}

type Reading<'a, S, T> = Box<dyn Fn(&S) -> T + 'a>;
type Unpack<'a, S> = Box<dyn Fn(&mut S, &str) -> Result<Vec<String>> + 'a>;

/// Each function is set by a builder method that demands the trait for it.
pub(crate) struct State<'a, S> {
    pub value: S,
    pub clone: Option<Reading<'a, S, S>>,
    pub packing: Option<(Reading<'a, S, Result<String>>, Unpack<'a, S>)>,
    copies: Vec<S>,
}

impl<'a, S> State<'a, S> {
    pub fn new(value: S) -> Self {
        Self {
            value,
            clone: None,
            packing: None,
            copies: Vec::new(),
        }
    }

    pub fn boxed(self) -> State<'a, Box<S>>
    where
        S: 'a,
    {
        let mut boxed = State::new(Box::new(self.value));
        if let Some(clone) = self.clone {
            boxed.clone = Some(Box::new(move |state| Box::new(clone(state))));
        }
        if let Some((pack, unpack)) = self.packing {
            boxed.packing = Some((
                Box::new(move |state| pack(state)),
                Box::new(move |state, text| unpack(state, text)),
            ));
        }
        boxed
    }
}

impl<S> AnyState for State<'_, S> {
    fn copy_to(&mut self, slot: usize) {
        let Some(clone) = &self.clone else { return };
        let copy = clone(&self.value);
        match self.copies.get_mut(slot) {
            Some(old) => *old = copy,
            None => self.copies.push(copy),
        }
    }

    fn copy_from(&mut self, slot: usize) {
        if let Some(clone) = &self.clone {
            self.value = clone(&self.copies[slot]);
        }
    }

    fn pack(&self) -> Option<Result<String>> {
        self.packing.as_ref().map(|(pack, _)| pack(&self.value))
    }

    fn unpack(&mut self, text: &str) -> Result<Vec<String>> {
        let unpack = self.packing.as_ref().map(|(_, unpack)| unpack);
        unpack.map_or(Ok(Vec::new()), |unpack| unpack(&mut self.value, text))
    }

    fn is_kept(&self) -> bool {
        self.packing.is_some()
    }
}
