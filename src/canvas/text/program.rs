//! What text must know about the program whose hook is running, even where it has no canvas.

use std::cell::Cell;

/// A fact about the running program. It is false between frames.
#[derive(Clone, Copy)]
pub(crate) enum TextSetting {
    /// `TextStyle::measure` measures the pixel font, which is what the program's canvas draws.
    PixelArt,
    /// The system's fonts stay unused, so that snapshots agree on every machine.
    UnderTest,
    /// A replay of version 1 is playing, whose clicks found text that was in the pixel font.
    OldReplay,
}

thread_local! {
    static VALUES: [Cell<bool>; 3] = const { [const { Cell::new(false) }; 3] };
}

impl TextSetting {
    /// Sets it on this thread until the result is dropped.
    #[must_use]
    pub fn set(self, value: bool) -> impl Drop {
        struct Restore(TextSetting, bool);
        impl Drop for Restore {
            fn drop(&mut self) {
                self.0.replace(self.1);
            }
        }
        Restore(self, self.replace(value))
    }

    pub(crate) fn get(self) -> bool {
        VALUES.with(|values| values[self as usize].get())
    }

    fn replace(self, value: bool) -> bool {
        VALUES.with(|values| values[self as usize].replace(value))
    }
}
