//! Values that outlive a run.

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Ctx;
use crate::storage::saves;

/// Saves. These need the `save` feature. Headless runs and replays never touch the real ones.
impl Ctx {
    /// The value last saved under `key`, or `None` if there is none.
    ///
    /// A save that is damaged, or is not a `T`, is an error.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(0_u32)
    ///     .on_init_with(|runs, ctx| {
    ///         *runs = ctx.load("runs")?.unwrap_or(0) + 1;
    ///         ctx.save("runs", runs)
    ///     })
    ///     .build();
    /// assert_eq!(*app.headless()?.state(), 1);
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn load<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        saves::load(&mut *self.store, &mut self.world.loads, key)
    }

    /// Keeps any serde value under `key`: 1 to 64 bytes of text with no `/` or `\`.
    ///
    /// If the program dies meanwhile, the old value or the new one is left. A save that cannot
    /// be read is never overwritten: that is an error, which names the file.
    pub fn save<T: Serialize + ?Sized>(&mut self, key: &str, value: &T) -> Result<()> {
        saves::save(&mut *self.store, &mut self.world.loads, key, value)
    }

    /// Sets the save under `key` aside, even one that cannot be read, so that the key is empty and
    /// can be saved afresh. The old file stays in its folder, under another name.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let app = AppBuilder::new(()).on_init_with(|_, ctx| {
    ///     ctx.save("level", "three")?;
    ///     if ctx.load::<u32>("level").is_err() {
    ///         ctx.forget("level")?;
    ///     }
    ///     ctx.save("level", &1)
    /// });
    /// # app.build().headless()?;
    /// # Ok::<(), anyhow::Error>(())
    /// ```
    pub fn forget(&mut self, key: &str) -> Result<()> {
        saves::forget(&mut *self.store, &mut self.world.loads, key)
    }
}
