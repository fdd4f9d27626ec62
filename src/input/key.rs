//! The keys of a keyboard.

macro_rules! keys {
    ($($key:ident)*) => {
        /// A position on the keyboard, named after what a US keyboard prints there.
        ///
        /// `W`, `A`, `S` and `D` sit together on every layout. For the characters that the user
        /// types, use [`on_text`](crate::AppBuilder::on_text). `Num1` is in the top row, and
        /// `Numpad1` on the number pad.
        ///
        /// ```
        /// # use onframe::prelude::*;
        /// let jumps = AppBuilder::new(0).on_press(Key::Space, |jumps| *jumps += 1);
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $key,)*
        }

        impl Key {
            /// Every key.
            pub const ALL: &[Key] = &[$(Key::$key),*];
        }
    };
}

keys! {
    A B C D E F G H I J K L M N O P Q R S T U V W X Y Z
    Num0 Num1 Num2 Num3 Num4 Num5 Num6 Num7 Num8 Num9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Up Down Left Right
    Space Enter Escape Tab Backspace Delete Insert Home End PageUp PageDown
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt LeftMeta RightMeta
    CapsLock NumLock ScrollLock PrintScreen Pause Menu
    Backquote Minus Equal LeftBracket RightBracket Backslash Semicolon Apostrophe
    Comma Period Slash IntlBackslash
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadPeriod NumpadSlash NumpadStar NumpadMinus NumpadPlus NumpadEnter
}
