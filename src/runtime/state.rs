//! The user's state, and what the tools can do with it although they cannot name its type.

use anyhow::Result;

use super::Settings;
use super::ctx::World;

/// A state and its world, as text for another build.
pub(crate) type Packed = (String, String);

#[cfg_attr(target_arch = "wasm32", expect(dead_code))]
pub(crate) trait AnyState {
    #[cfg(not(target_arch = "wasm32"))]
    fn can_copy(&self) -> bool;
    /// Copies the state into `slot`, which is at most one past the slots used so far.
    fn copy_to(&mut self, slot: usize);
    /// Replaces the state with a copy of the one in `slot`.
    fn copy_from(&mut self, slot: usize);
    /// `None` unless the program keeps its state.
    fn pack(&self, world: &World, settings: &Settings) -> Option<Result<Packed>>;
    /// Takes what fits of a packed state, and names what does not.
    fn unpack(&mut self, world: &mut World, packed: &Packed) -> Result<Vec<String>>;
    fn is_kept(&self) -> bool;
}

type Duplicate<'a, S> = Box<dyn Fn(&S) -> S + 'a>;
type Pack<'a, S> = Box<dyn Fn(&S, &World, &Settings) -> Result<Packed> + 'a>;
type Unpack<'a, S> = Box<dyn Fn(&mut S, &mut World, &Packed) -> Result<Vec<String>> + 'a>;

/// Each function is set by a builder method that demands the trait for it.
pub(crate) struct State<'a, S> {
    pub value: S,
    pub clone: Option<Duplicate<'a, S>>,
    pub packing: Option<(Pack<'a, S>, Unpack<'a, S>)>,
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
                Box::new(move |state, world, settings| pack(state, world, settings)),
                Box::new(move |state, world, packed| unpack(state, world, packed)),
            ));
        }
        boxed
    }
}

impl<S> AnyState for State<'_, S> {
    #[cfg(not(target_arch = "wasm32"))]
    fn can_copy(&self) -> bool {
        self.clone.is_some()
    }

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

    fn pack(&self, world: &World, settings: &Settings) -> Option<Result<Packed>> {
        self.packing
            .as_ref()
            .map(|(pack, _)| pack(&self.value, world, settings))
    }

    fn unpack(&mut self, world: &mut World, packed: &Packed) -> Result<Vec<String>> {
        let unpack = self.packing.as_ref().map(|(_, unpack)| unpack);
        unpack.map_or(Ok(Vec::new()), |unpack| {
            unpack(&mut self.value, world, packed)
        })
    }

    fn is_kept(&self) -> bool {
        self.packing.is_some()
    }
}
