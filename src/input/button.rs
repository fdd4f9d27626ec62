//! Everything that can be held down.

use super::Key;

/// How many gamepads can be told apart.
pub(crate) const PADS: u8 = 8;

/// A button of the mouse. A touch on a screen is `Left`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The menu button.
    Right,
    /// The wheel, pressed in.
    Middle,
    /// The nearer thumb button.
    Back,
    /// The farther thumb button.
    Forward,
}

impl MouseButton {
    /// Every mouse button.
    pub const ALL: &[Self] = &[
        Self::Left,
        Self::Right,
        Self::Middle,
        Self::Back,
        Self::Forward,
    ];
}

/// A button of a gamepad, named by position. It stands for that button on any pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PadButton {
    /// The lower face button: A on an Xbox pad, the cross on a PlayStation pad.
    South,
    /// The right face button.
    East,
    /// The left face button.
    West,
    /// The upper face button.
    North,
    /// Up on the direction pad.
    Up,
    /// Down on the direction pad.
    Down,
    /// Left on the direction pad.
    Left,
    /// Right on the direction pad.
    Right,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The left trigger.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// The left middle button.
    Select,
    /// The right middle button.
    Start,
}

impl PadButton {
    /// Every gamepad button.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Self::South, Self::East, Self::West, Self::North,
        Self::Up, Self::Down, Self::Left, Self::Right,
        Self::LeftBumper, Self::RightBumper, Self::LeftTrigger, Self::RightTrigger,
        Self::LeftStick, Self::RightStick, Self::Select, Self::Start,
    ];

    /// This button on one pad alone. Pads are numbered from 0 to 7.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// let scores = AppBuilder::new([0, 0])
    ///     .on_press(PadButton::South.on(0), |scores| scores[0] += 1)
    ///     .on_press(PadButton::South.on(1), |scores| scores[1] += 1);
    /// ```
    pub const fn on(self, pad: u8) -> Button {
        Button::OnPad(self, pad)
    }
}

/// One of a gamepad's two sticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stick {
    /// The stick that [`Ctx::direction`](crate::Ctx::direction) follows.
    Left,
    /// The other one.
    Right,
}

impl Stick {
    pub(crate) const ALL: &[Self] = &[Self::Left, Self::Right];
}

/// A [`Key`], [`MouseButton`] or [`PadButton`]. Calls that take a button take any of the three.
///
/// All four types print as a name that `parse` reads back, and with the feature `save` they are
/// saved as that name.
///
/// ```
/// # use onframe::prelude::*;
/// assert_eq!(Button::from(MouseButton::Left).to_string(), "Mouse Left");
/// assert_eq!("left shift".parse::<Button>()?, Key::LeftShift.into());
/// assert_eq!("Pad 1 South".parse::<Button>()?, PadButton::South.on(1));
/// # anyhow::Ok(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button on any gamepad.
    Pad(PadButton),
    /// A button on the gamepad with this number.
    OnPad(PadButton, u8),
}

impl Button {
    /// Every button that can be held, each once.
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let keys = Key::ALL.iter().map(|&key| Self::Key(key));
        let mouse = MouseButton::ALL.iter().map(|&button| Self::Mouse(button));
        let pads = (0..PADS).flat_map(|pad| PadButton::ALL.iter().map(move |b| b.on(pad)));
        keys.chain(mouse).chain(pads)
    }
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Button {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

/// A button, or a list of buttons that all do the same thing: an array, a slice or a `&Vec`.
///
/// ```
/// # use onframe::prelude::*;
/// let jump: Vec<Button> = vec![Key::Space.into(), PadButton::South.into()];
/// let app = AppBuilder::new(0).on_update_with(move |height, ctx| {
///     if ctx.pressed(&jump) && !ctx.down([Key::Down, Key::S]) {
///         *height += 1;
///     }
/// });
/// ```
pub trait IntoButtons {
    /// Each of the buttons.
    fn into_buttons(self) -> impl Iterator<Item = Button>;
}

impl<B: Into<Button>> IntoButtons for B {
    fn into_buttons(self) -> impl Iterator<Item = Button> {
        std::iter::once(self.into())
    }
}

impl<B: Into<Button>, const N: usize> IntoButtons for [B; N] {
    fn into_buttons(self) -> impl Iterator<Item = Button> {
        self.into_iter().map(B::into)
    }
}

impl<B: Into<Button> + Copy, const N: usize> IntoButtons for &[B; N] {
    fn into_buttons(self) -> impl Iterator<Item = Button> {
        self.as_slice().into_buttons()
    }
}

impl<B: Into<Button> + Copy> IntoButtons for &[B] {
    fn into_buttons(self) -> impl Iterator<Item = Button> {
        self.iter().map(|&button| button.into())
    }
}

impl<B: Into<Button> + Copy> IntoButtons for &Vec<B> {
    fn into_buttons(self) -> impl Iterator<Item = Button> {
        self.as_slice().into_buttons()
    }
}
