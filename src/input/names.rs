//! Buttons as text, for menus, settings files and saves.

use std::fmt::{self, Display};
use std::str::FromStr;

use anyhow::{Context, Error, Result};

use super::{Button, Key, MouseButton, PadButton};

impl Display for Button {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Key(key) => format!("{key:?}"),
            Self::Mouse(button) => format!("Mouse {button:?}"),
            Self::Pad(button) => format!("Pad {button:?}"),
            Self::OnPad(button, pad) => format!("Pad {pad} {button:?}"),
        })
    }
}

impl FromStr for Button {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let number = name.trim_matches(|ch: char| !ch.is_ascii_digit()).parse();
        let on_pad = |&button: &PadButton| number.clone().map_or(button.into(), |n| button.on(n));
        let keys = Key::ALL.iter().map(|&key| key.into());
        let mouse = MouseButton::ALL.iter().map(|&button| button.into());
        let all = keys.chain(mouse).chain(PadButton::ALL.iter().map(on_pad));
        find(
            name,
            all,
            "button",
            r#""Space", "Mouse Left" or "Pad South""#,
        )
    }
}

/// The one of `all` that prints as `name`, whatever its letter case and the gaps between words.
fn find<T: Display>(
    name: &str,
    mut all: impl Iterator<Item = T>,
    kind: &str,
    examples: &str,
) -> Result<T> {
    let plain = |name: &str| {
        let is_gap = |ch: char| ch.is_whitespace() || matches!(ch, '_' | '-');
        name.replace(is_gap, "").to_ascii_lowercase()
    };
    let wanted = plain(name);
    all.find(|item| plain(&item.to_string()) == wanted)
        .with_context(|| {
            let start: String = name.chars().take(40).collect();
            format!("no {kind} is named {start:?}; use a name such as {examples}")
        })
}

macro_rules! named_as_a_button {
    ($($type:ty: $kind:literal, $examples:literal;)*) => {$(
        impl Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Button::from(*self).fmt(f)
            }
        }

        impl FromStr for $type {
            type Err = Error;

            fn from_str(name: &str) -> Result<Self> {
                find(name, Self::ALL.iter().copied(), $kind, $examples)
            }
        }
    )*};
}

named_as_a_button! {
    Key: "key", r#""W", "Num1" or "LeftShift""#;
    MouseButton: "mouse button", r#""Mouse Left""#;
    PadButton: "pad button", r#""Pad South""#;
}

#[cfg(feature = "save")]
const _: () = {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    macro_rules! saved_by_name {
        ($($type:ty),*) => {$(
            impl Serialize for $type {
                fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                    to.collect_str(self)
                }
            }

            impl<'de> Deserialize<'de> for $type {
                fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                    String::deserialize(from)?.parse().map_err(de::Error::custom)
                }
            }
        )*};
    }
    saved_by_name!(Button, Key, MouseButton, PadButton);
};

#[cfg(test)]
mod tests {
    use super::*;

    fn reads_back<T: Display + FromStr<Err = Error> + PartialEq + fmt::Debug>(item: &T) {
        let name = item.to_string();
        let typed = format!(" {}\r\n", name.to_uppercase().replace(' ', "_"));
        for name in [name, typed] {
            assert_eq!(&name.parse::<T>().unwrap(), item, "{name}");
        }
    }

    #[test]
    fn every_button_reads_back_from_its_name_however_it_is_typed() {
        let any_pad = PadButton::ALL.iter().map(|&button| button.into());
        let buttons = Button::all().chain(any_pad).chain([PadButton::Up.on(200)]);
        buttons.for_each(|button| reads_back(&button));
        Key::ALL.iter().for_each(reads_back);
        MouseButton::ALL.iter().for_each(reads_back);
        PadButton::ALL.iter().for_each(reads_back);
    }

    #[test]
    fn an_unknown_name_is_an_error_that_shows_it() {
        for name in ["", "Spcae", "Pad 256 South", "Mouse 1 Left", "Wé"] {
            let error = name.parse::<Button>().unwrap_err().to_string();
            assert!(error.starts_with(&format!("no button is named {name:?}")));
        }
        assert!("Mouse Left".parse::<Key>().is_err());
    }
}
