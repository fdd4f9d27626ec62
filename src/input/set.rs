//! Sets of buttons.

use std::ops::BitOr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::button::PADS;
use super::{Button, IntoButtons, Key, MouseButton, PadButton};

/// A set of buttons, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Buttons {
    desk: u128,
    pads: u128,
}

const _: () = assert!(Key::ALL.len() + MouseButton::ALL.len() <= 128);
const _: () = assert!(PadButton::ALL.len() == 16 && PADS == 8);

impl Buttons {
    pub fn of(buttons: impl IntoButtons) -> Self {
        let each = buttons.into_buttons().map(Self::from);
        each.fold(Self::default(), Self::bitor)
    }

    /// Whether it has any of `buttons`.
    pub fn has(self, buttons: impl IntoButtons) -> bool {
        let bits = Self::of(buttons);
        (self.desk & bits.desk) | (self.pads & bits.pads) != 0
    }

    pub fn set(&mut self, button: Button, present: bool) {
        let bits = Self::from(button);
        if present {
            *self = *self | bits;
        } else {
            self.desk &= !bits.desk;
            self.pads &= !bits.pads;
        }
    }
}

impl<B: Into<Button>> From<B> for Buttons {
    fn from(button: B) -> Self {
        const FIRST_BIT_OF_EACH_PAD: u128 = u128::MAX / 0xffff;
        let (desk, pads) = match button.into() {
            Button::Key(key) => (1 << key as usize, 0),
            Button::Mouse(button) => (1 << (Key::ALL.len() + button as usize), 0),
            Button::Pad(button) => (0, FIRST_BIT_OF_EACH_PAD << button as u8),
            Button::OnPad(button, pad @ 0..PADS) => (0, 1 << (pad * 16 + button as u8)),
            Button::OnPad(..) => (0, 0),
        };
        Self { desk, pads }
    }
}

impl BitOr for Buttons {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            desk: self.desk | other.desk,
            pads: self.pads | other.pads,
        }
    }
}

/// A set that grows through a shared reference, which the threads of a filter may hold.
#[derive(Debug, Default)]
pub(crate) struct SharedButtons([AtomicU64; 4]);

impl SharedButtons {
    #[inline]
    pub fn add(&self, Buttons { desk, pads }: Buttons) {
        for (word, bits) in self.0.iter().zip([desk, desk >> 64, pads, pads >> 64]) {
            if bits as u64 & !word.load(Relaxed) != 0 {
                word.fetch_or(bits as u64, Relaxed);
            }
        }
    }

    /// The same `buttons`, each of which is added as it is looked at.
    pub fn noting(&self, buttons: impl IntoButtons) -> impl IntoButtons {
        struct Each<I>(I);
        impl<I: Iterator<Item = Button>> IntoButtons for Each<I> {
            fn into_buttons(self) -> impl Iterator<Item = Button> {
                self.0
            }
        }
        Each((buttons.into_buttons()).inspect(|&button| self.add(button.into())))
    }

    pub fn buttons(&self) -> Buttons {
        let [a, b, c, d] = (self.0.each_ref()).map(|word| u128::from(word.load(Relaxed)));
        let (desk, pads) = (a | b << 64, c | d << 64);
        Buttons { desk, pads }
    }
}
