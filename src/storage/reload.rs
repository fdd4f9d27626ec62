//! The one handle for a value that is swapped when its file changes.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, Weak};

/// A value made from its own last result, frame after frame, would keep every earlier one alive.
const MAX_DERIVATIONS: u8 = 16;

/// The file that a value was loaded from, as the program named it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Origin {
    /// The assets folder that `path` starts in, unless the file was loaded by itself.
    pub folder: Option<String>,
    pub path: PathBuf,
}

/// A shared value. Replacing it reaches every clone, and frees the old value.
pub(crate) struct Reloadable<T>(Arc<Shared<T>>);

/// A [`Reloadable`] that is not kept alive.
pub(crate) struct WeakReloadable<T>(Weak<Shared<T>>);

struct Shared<T> {
    /// Outside the lock, so that a draw call can tell in one load that nothing has changed.
    version: AtomicU32,
    origin: Option<Origin>,
    state: RwLock<State<T>>,
}

type Follower<T> = dyn Fn(&T) + Send + Sync;

struct State<T> {
    value: Arc<T>,
    /// Each remakes a value that was derived from this one.
    followers: Vec<Weak<Follower<T>>>,
    /// If this is derived: how many times over, and its follower, which holds its source.
    derived: Option<(u8, Arc<dyn Send + Sync>)>,
}

impl<T> Reloadable<T> {
    pub fn new(value: T) -> Self {
        Self::with_origin(Arc::new(value), None)
    }

    pub fn with_origin(value: Arc<T>, origin: Option<Origin>) -> Self {
        let (followers, derived) = (Vec::new(), None);
        Self(Arc::new(Shared {
            version: AtomicU32::new(0),
            origin,
            state: RwLock::new(State {
                value,
                followers,
                derived,
            }),
        }))
    }

    pub fn get(&self) -> Arc<T> {
        self.read().value.clone()
    }

    /// A quick look, which costs half as much as [`Self::get`].
    pub fn with<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        look(&self.read().value)
    }

    /// The value with its version.
    pub fn versioned(&self) -> (u32, Arc<T>) {
        let state = self.read();
        (self.version(), state.value.clone())
    }

    /// How many times it has been replaced.
    #[inline(always)]
    pub fn version(&self) -> u32 {
        self.0.version.load(SeqCst)
    }

    /// Whether both are handles to one value.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.0.origin.as_ref()
    }

    pub fn replace(&self, value: Arc<T>) {
        let mut state = self.write();
        // The version moves first, so a value whose version is current has not been freed.
        self.0.version.fetch_add(1, SeqCst);
        state.value = value.clone();
        let followers: Vec<_> = state.followers.iter().filter_map(Weak::upgrade).collect();
        drop(state);
        followers.iter().for_each(|follow| follow(&value));
    }

    pub fn downgrade(&self) -> WeakReloadable<T> {
        WeakReloadable(Arc::downgrade(&self.0))
    }

    fn read(&self) -> RwLockReadGuard<'_, State<T>> {
        self.0.state.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(&self) -> RwLockWriteGuard<'_, State<T>> {
        self.0.state.write().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send + Sync + 'static> Reloadable<T> {
    /// A value that `make` makes from this one, and again whenever this one is reloaded.
    pub fn derive<U: Send + Sync + 'static>(
        &self,
        make: impl Fn(&T) -> U + Send + Sync + 'static,
    ) -> Reloadable<U> {
        let made = Reloadable::new(make(&self.get()));
        let depth = match self.read().derived {
            Some((depth, _)) if depth < MAX_DERIVATIONS => depth + 1,
            None if self.origin().is_some() => 1,
            _ => return made,
        };
        let (source, target) = (self.clone(), made.downgrade());
        let follower: Arc<Follower<T>> = Arc::new(move |value| {
            // The source is watched only while something holds it.
            let _ = &source;
            if let Some(target) = target.upgrade() {
                target.replace(Arc::new(make(value)));
            }
        });
        let followers = &mut self.write().followers;
        push_pruning(followers, Arc::downgrade(&follower), |f| {
            f.strong_count() > 0
        });
        made.write().derived = Some((depth, Arc::new(follower)));
        made
    }
}

/// Adds to a list of weak handles. The dead ones go before it grows, which stays linear.
pub(crate) fn push_pruning<T>(list: &mut Vec<T>, item: T, is_alive: impl FnMut(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(item);
}

impl<T> Clone for Reloadable<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> WeakReloadable<T> {
    pub fn upgrade(&self) -> Option<Reloadable<T>> {
        self.0.upgrade().map(Reloadable)
    }
}

/// A [`Reloadable`] that reads as a plain reference to its newest value.
///
/// A reference may outlast a reload, so each version that was lent is kept until this is dropped
/// or edited. A clone starts from the newest.
pub(crate) struct Current<T> {
    handle: Reloadable<T>,
    oldest: Lent<T>,
}

struct Lent<T> {
    version: u32,
    value: Arc<T>,
    next: OnceLock<Box<Lent<T>>>,
}

impl<T> Lent<T> {
    fn new((version, value): (u32, Arc<T>)) -> Self {
        let next = OnceLock::new();
        Self {
            version,
            value,
            next,
        }
    }
}

impl<T> Current<T> {
    pub fn new(handle: Reloadable<T>) -> Self {
        let oldest = Lent::new(handle.versioned());
        Self { handle, oldest }
    }

    pub fn handle(&self) -> &Reloadable<T> {
        &self.handle
    }

    #[inline]
    fn newest(&self) -> &Lent<T> {
        let (mut lent, version) = (&self.oldest, self.handle.version());
        while lent.version < version {
            lent = (lent.next).get_or_init(|| Box::new(Lent::new(self.handle.versioned())));
        }
        lent
    }
}

impl<T: Clone> Current<T> {
    /// A copy of its own to change, until the next reload.
    pub fn edit(&mut self) -> &mut T {
        if self.oldest.version != self.handle.version() {
            *self = self.clone();
        }
        Arc::make_mut(&mut self.oldest.value)
    }
}

impl<T> Clone for Current<T> {
    fn clone(&self) -> Self {
        let newest = self.newest();
        Self {
            handle: self.handle.clone(),
            oldest: Lent::new((newest.version, newest.value.clone())),
        }
    }
}

impl<T> Deref for Current<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.newest().value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn loaded(value: i32) -> Reloadable<i32> {
        let (folder, path) = (None, "a.txt".into());
        Reloadable::with_origin(Arc::new(value), Some(Origin { folder, path }))
    }

    #[test]
    fn a_derived_value_follows_its_source_and_alone_keeps_it_alive() {
        let source = loaded(1);
        let weak = source.downgrade();
        let derived = source.derive(|n| n * 10).derive(|n| n + 1);
        drop(source);
        weak.upgrade().unwrap().replace(Arc::new(2));
        assert_eq!(*derived.get(), 21);
        drop(derived);
        assert!(weak.upgrade().is_none());
    }

    #[test]
    fn deriving_every_frame_keeps_no_pile_of_earlier_values() {
        let source = loaded(0);
        let mut again = source.derive(|n| n + 1);
        let first = again.downgrade();
        for _ in 0..1000 {
            source.derive(|n| *n);
            again = again.derive(|n| n + 1);
        }
        assert!(first.upgrade().is_none() && source.read().followers.len() < 10);
    }

    #[test]
    fn a_reference_outlasts_a_reload_and_an_edit_does_not() {
        let handle = loaded(1);
        let mut edited = Current::new(handle.clone());
        let plain = edited.clone();
        *edited.edit() = 5;
        let before = [&*plain, &*edited];
        handle.replace(Arc::new(2));
        assert_eq!((before, *plain, *edited), ([&1, &5], 2, 2));
    }
}
