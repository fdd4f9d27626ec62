//! The lines of a replay file, to text and back. `docs/replay.md` describes them.

use std::fmt::{self, Debug, Display};
use std::str::{FromStr, SplitAsciiWhitespace};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::check::{CHECK_EVERY, Check};
use crate::input::{
    Event, Gamepad, Key, KeyAction, Keyboard, Modifiers, Mouse, MouseAction, MouseButton,
    PadAction, PadButton, Stick, Touch, TouchAction,
};
use crate::math::{Vec2, vec2};
use crate::runtime::Elapsed;

pub(crate) const MAGIC: &str = "onframe replay";
pub(crate) const VERSION: u32 = 2;

/// What reading a save gave: its text, nothing, or an error's message.
pub(crate) type Loaded = Result<Option<String>, String>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Line {
    Seed(u64),
    Size(u32, u32),
    TickRate(u32),
    Event(Event),
    /// Runs the events above it. `None` means as long as the frame before.
    Frame(Option<Elapsed>),
    Load(String, Loaded),
    Save(String, Result<(), String>),
    Check(Check),
    /// The frame above failed. It holds a check from just before it, and which build that was.
    Failed(Check, Option<u64>),
    /// The frame above ended the program.
    End,
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Seed(seed) => write!(f, "seed {seed}"),
            Self::Size(width, height) => write!(f, "size {width} {height}"),
            Self::TickRate(rate) => write!(f, "tick_rate {rate}"),
            Self::Event(event) => write_event(f, *event),
            // The unit shows that the number is whole, in a file that was cut off.
            Self::Frame(Some(Elapsed { time, overloaded })) => {
                let kind = if *overloaded { "overloaded" } else { "frame" };
                write!(f, "{kind} {}ns", time.as_nanos().min(u64::MAX.into()))
            }
            Self::Frame(None) => f.write_str("."),
            Self::Load(key, Ok(Some(text))) => {
                write!(f, "load {} value {}", Quoted(key), Quoted(text))
            }
            Self::Load(key, Ok(None)) => write!(f, "load {} none", Quoted(key)),
            Self::Load(key, Err(why)) => write!(f, "load {} error {}", Quoted(key), Quoted(why)),
            Self::Save(key, Ok(())) => write!(f, "save {} ok", Quoted(key)),
            Self::Save(key, Err(why)) => write!(f, "save {} error {}", Quoted(key), Quoted(why)),
            Self::Check(Check { frames, sum }) => write!(f, "check {frames} {sum:016x}"),
            Self::Failed(Check { frames, sum }, build) => {
                write!(f, "failed {frames} {sum:016x}")?;
                build.map_or(Ok(()), |build| write!(f, " {build:016x}"))
            }
            Self::End => f.write_str("end"),
        }
    }
}

fn write_event(f: &mut fmt::Formatter<'_>, event: Event) -> fmt::Result {
    match event {
        Event::Keyboard(Keyboard {
            key,
            action,
            modifiers,
        }) => {
            let verb = match action {
                KeyAction::Pressed => "down",
                KeyAction::Repeated => "repeat",
                KeyAction::Released => "up",
            };
            write!(f, "key {key:?} {verb}")?;
            let Modifiers {
                shift,
                ctrl,
                alt,
                meta,
            } = modifiers;
            let names = [
                (shift, " shift"),
                (ctrl, " ctrl"),
                (alt, " alt"),
                (meta, " meta"),
            ];
            names
                .iter()
                .filter(|(held, _)| *held)
                .try_for_each(|(_, name)| f.write_str(name))
        }
        Event::Mouse(Mouse { pos, action }) => {
            write!(f, "mouse {} {}", pos.x, pos.y)?;
            match action {
                MouseAction::Moved => Ok(()),
                MouseAction::Pressed(button) => write!(f, " down {button:?}"),
                MouseAction::Released(button) => write!(f, " up {button:?}"),
                MouseAction::Scrolled(by) => write!(f, " wheel {} {}", by.x, by.y),
            }
        }
        Event::Gamepad(Gamepad { id, action }) => match action {
            PadAction::Connected => write!(f, "pad {id} connected"),
            PadAction::Disconnected => write!(f, "pad {id} disconnected"),
            PadAction::Pressed(button) => write!(f, "pad {id} down {button:?}"),
            PadAction::Released(button) => write!(f, "pad {id} up {button:?}"),
            PadAction::Moved(stick, to) => write!(f, "pad {id} stick {stick:?} {} {}", to.x, to.y),
        },
        Event::MouseDelta(by) => write!(f, "mouse_delta {} {}", by.x, by.y),
        Event::Touch(Touch { id, pos, action }) => {
            let verb = match action {
                TouchAction::Pressed => "down",
                TouchAction::Moved => "move",
                TouchAction::Released => "up",
            };
            write!(f, "touch {id} {} {} {verb}", pos.x, pos.y)
        }
        Event::Text(ch) => write!(f, "text {}", Quoted(ch.encode_utf8(&mut [0; 4]))),
        Event::Resize(size) => write!(f, "resize {} {}", size.x, size.y),
        Event::Focus(focused) => write!(f, "focus {focused}"),
        Event::Quit => f.write_str("quit"),
    }
}

/// Text as one word: in quotes, with `%hex;` for whatever would end the word.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("'")?;
        for ch in self.0.chars() {
            if ch.is_whitespace() || ch.is_control() || matches!(ch, '%' | '\'') {
                write!(f, "%{:x};", u32::from(ch))?;
            } else {
                write!(f, "{ch}")?;
            }
        }
        f.write_str("'")
    }
}

impl FromStr for Line {
    type Err = anyhow::Error;

    fn from_str(line: &str) -> Result<Self> {
        let mut words = Words(line.split_ascii_whitespace());
        let line = match words.next("a word")? {
            "." => Self::Frame(None),
            kind @ ("frame" | "overloaded") => Self::Frame(Some(Elapsed {
                time: words.parse("a time such as 16666667ns", |word| {
                    Some(Duration::from_nanos(word.strip_suffix("ns")?.parse().ok()?))
                })?,
                overloaded: kind == "overloaded",
            })),
            "check" => Self::Check(words.check()?),
            "failed" => Self::Failed(
                words.check()?,
                (!words.is_empty()).then(|| words.hash()).transpose()?,
            ),
            "seed" => Self::Seed(words.number()?),
            "size" => Self::Size(words.number()?, words.number()?),
            "tick_rate" => Self::TickRate(words.number()?),
            "load" => Self::Load(
                words.quoted()?,
                match words.one_of(&["value", "none", "error"])? {
                    "value" => Ok(Some(words.quoted()?)),
                    "none" => Ok(None),
                    _ => Err(words.quoted()?),
                },
            ),
            "save" => Self::Save(
                words.quoted()?,
                match words.one_of(&["ok", "error"])? {
                    "ok" => Ok(()),
                    _ => Err(words.quoted()?),
                },
            ),
            "end" => Self::End,
            kind => Self::Event(words.event(kind)?),
        };
        match words.0.next() {
            Some(extra) => bail!("expected the end of the line, found {}", Excerpt(extra)),
            None => Ok(line),
        }
    }
}

struct Words<'a>(SplitAsciiWhitespace<'a>);

impl<'a> Words<'a> {
    fn event(&mut self, kind: &str) -> Result<Event> {
        Ok(match kind {
            "key" => Event::Keyboard(self.keyboard()?),
            "mouse" => Event::mouse(self.point()?, self.mouse_action()?),
            "mouse_delta" => Event::MouseDelta(self.point()?),
            "touch" => Event::touch(
                self.number()?,
                self.point()?,
                match self.one_of(&["down", "move", "up"])? {
                    "down" => TouchAction::Pressed,
                    "move" => TouchAction::Moved,
                    _ => TouchAction::Released,
                },
            ),
            "pad" => Event::pad(self.number()?, self.pad_action()?),
            "text" => Event::Text(
                self.quoted()?
                    .parse()
                    .ok()
                    .context("expected one character")?,
            ),
            "resize" => Event::Resize(self.point()?),
            "focus" => Event::Focus(self.one_of(&["true", "false"])? == "true"),
            "quit" => Event::Quit,
            _ => bail!("no line of a replay starts with {}", Excerpt(kind)),
        })
    }

    fn keyboard(&mut self) -> Result<Keyboard> {
        let key = self.named("a key", Key::ALL)?;
        let action = match self.one_of(&["down", "repeat", "up"])? {
            "down" => KeyAction::Pressed,
            "repeat" => KeyAction::Repeated,
            _ => KeyAction::Released,
        };
        let mut modifiers = Modifiers::default();
        while !self.is_empty() {
            match self.one_of(&["shift", "ctrl", "alt", "meta"])? {
                "shift" => modifiers.shift = true,
                "ctrl" => modifiers.ctrl = true,
                "alt" => modifiers.alt = true,
                _ => modifiers.meta = true,
            }
        }
        Ok(Keyboard {
            key,
            action,
            modifiers,
        })
    }

    fn mouse_action(&mut self) -> Result<MouseAction> {
        if self.is_empty() {
            return Ok(MouseAction::Moved);
        }
        Ok(match self.one_of(&["down", "up", "wheel"])? {
            "down" => MouseAction::Pressed(self.named("a mouse button", MouseButton::ALL)?),
            "up" => MouseAction::Released(self.named("a mouse button", MouseButton::ALL)?),
            _ => MouseAction::Scrolled(self.point()?),
        })
    }

    fn pad_action(&mut self) -> Result<PadAction> {
        Ok(
            match self.one_of(&["down", "up", "stick", "connected", "disconnected"])? {
                "down" => PadAction::Pressed(self.named("a pad button", PadButton::ALL)?),
                "up" => PadAction::Released(self.named("a pad button", PadButton::ALL)?),
                "stick" => PadAction::Moved(self.named("a stick", Stick::ALL)?, self.point()?),
                "connected" => PadAction::Connected,
                _ => PadAction::Disconnected,
            },
        )
    }

    fn is_empty(&self) -> bool {
        self.0.clone().next().is_none()
    }

    fn next(&mut self, expected: impl Display) -> Result<&'a str> {
        self.0
            .next()
            .with_context(|| format!("expected {expected}, found the end of the line"))
    }

    fn parse<T>(
        &mut self,
        expected: impl Display,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T> {
        let word = self.next(&expected)?;
        read(word).with_context(|| format!("expected {expected}, found {}", Excerpt(word)))
    }

    fn number<N: FromStr>(&mut self) -> Result<N> {
        self.parse("a number", |word| word.parse().ok())
    }

    fn check(&mut self) -> Result<Check> {
        let frames = self.parse(format_args!("0 to {CHECK_EVERY} frames"), |word| {
            word.parse().ok().filter(|&frames| frames <= CHECK_EVERY)
        })?;
        let sum = self.hash()?;
        Ok(Check { frames, sum })
    }

    fn hash(&mut self) -> Result<u64> {
        self.parse("16 hexadecimal digits", |word| {
            let hash = u64::from_str_radix(word, 16);
            hash.ok().filter(|_| word.len() == 16)
        })
    }

    fn point(&mut self) -> Result<Vec2> {
        Ok(vec2(self.number()?, self.number()?))
    }

    fn one_of(&mut self, choices: &[&str]) -> Result<&'a str> {
        self.parse(format_args!("one of {choices:?}"), |word| {
            choices.contains(&word).then_some(word)
        })
    }

    /// The one of `all` whose name in the source is the next word.
    fn named<T: Debug + Copy>(&mut self, expected: &str, all: &[T]) -> Result<T> {
        let mut name = String::new();
        self.parse(expected, |word| {
            all.iter().copied().find(|item| {
                name.clear();
                fmt::write(&mut name, format_args!("{item:?}")).is_ok() && name == word
            })
        })
    }

    fn quoted(&mut self) -> Result<String> {
        self.parse("text in single quotes", |word| {
            let mut parts = word.strip_prefix('\'')?.strip_suffix('\'')?.split('%');
            let mut text = parts.next()?.to_owned();
            for part in parts {
                let (code, rest) = part.split_once(';')?;
                text.push(char::from_u32(u32::from_str_radix(code, 16).ok()?)?);
                text.push_str(rest);
            }
            Some(text)
        })
    }
}

/// The start of a word from a file, short and escaped, for an error message.
struct Excerpt<'a>(&'a str);

impl Display for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.0.chars().take(40).collect::<String>())
    }
}

/// The version that the first line of a file gives.
pub(crate) fn read_version(line: &str) -> Result<u32> {
    let version = line
        .trim_start_matches('\u{feff}')
        .trim()
        .strip_prefix(MAGIC)
        .and_then(|rest| rest.trim().parse::<u32>().ok());
    let version = version
        .with_context(|| format!("this is not a replay: those start with \"{MAGIC} {VERSION}\""))?;
    ensure!(
        (1..=VERSION).contains(&version),
        "the replay is of version {version}, and this onframe reads versions 1 to {VERSION}; \
         play it with the onframe that recorded it"
    );
    Ok(version)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Button, random_event};
    use crate::math::Rng;

    #[test]
    fn every_line_reads_back_as_it_was_written() {
        let mut rng = Rng::new(11);
        let awkward = || "a b\n'%;\u{2028}é".to_owned();
        let check = Check { frames: 30, sum: 7 };
        let lines = [
            Line::Frame(Some(Duration::from_nanos(16_666_667).into())),
            Line::Frame(Some(Elapsed {
                time: Duration::from_millis(40),
                overloaded: true,
            })),
            Line::Load(awkward(), Ok(Some(String::new()))),
            Line::Load(awkward(), Ok(None)),
            Line::Load(awkward(), Err(awkward())),
            Line::Save(awkward(), Ok(())),
            Line::Save(awkward(), Err(awkward())),
            Line::Check(check),
            Line::Failed(check, None),
            Line::Failed(check, Some(u64::MAX)),
        ];
        let buttons = Button::all().map(|button| Event::button(button, true, Vec2::ONE));
        let events = (0..2_000).map(|_| random_event(&mut rng)).chain(buttons);
        for line in lines.into_iter().chain(events.map(Line::Event)) {
            let text = line.to_string();
            assert_eq!(text.lines().count(), 1);
            assert_eq!(text.parse::<Line>().unwrap(), line, "{text}");
        }
    }
}
