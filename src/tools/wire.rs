//! Values as bytes, for another process of the same onframe.

use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::audio::{Samples, Sound};
use crate::input::Event;
use crate::math::{IVec2, Vec2};
use crate::storage::WeakReloadable;
use crate::tools::replay::format::Line;

pub(crate) trait Wire: Sized {
    fn put(&self, to: &mut Encoder);
    fn get(from: &mut Decoder) -> Option<Self>;
}

/// One end of a stream of messages. A sound's samples cross once, and then its place in `sounds`.
#[derive(Default)]
pub(crate) struct Encoder {
    bytes: Vec<u8>,
    /// Each with the version that the other end has.
    sounds: Vec<(WeakReloadable<Samples>, u32)>,
}

#[derive(Default)]
pub(crate) struct Decoder {
    bytes: Vec<u8>,
    read: usize,
    sounds: Vec<Sound>,
}

impl Encoder {
    pub fn encode(&mut self, value: &impl Wire) -> Vec<u8> {
        value.put(self);
        std::mem::take(&mut self.bytes)
    }

    /// The sounds whose files have changed since they were sent.
    pub fn reloaded_sounds(&self) -> Vec<Sound> {
        let changed = |(sound, sent): &(WeakReloadable<_>, _)| {
            sound.upgrade().filter(|sound| sound.version() != *sent)
        };
        self.sounds.iter().filter_map(changed).map(Sound).collect()
    }
}

impl Decoder {
    pub fn decode<T: Wire>(&mut self, bytes: Vec<u8>) -> Result<T> {
        (self.bytes, self.read) = (bytes, 0);
        let value = T::get(self).filter(|_| self.read == self.bytes.len());
        self.bytes = Vec::new();
        value.context("onframe itself has changed; start the program again")
    }

    fn take(&mut self, count: usize) -> Option<&[u8]> {
        let taken = self.bytes[self.read..].get(..count)?;
        self.read += count;
        Some(taken)
    }
}

/// Writes `message` after its length.
pub(crate) fn send(pipe: &mut impl Write, message: &[u8]) -> io::Result<()> {
    // One write, so that the reader wakes once.
    pipe.write_all(&[&(message.len() as u64).to_ne_bytes(), message].concat())
}

pub(crate) fn receive(pipe: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let length = u64::from_ne_bytes(length);
    // The length is not trusted with memory, since a game may have printed into the stream.
    let mut message = Vec::with_capacity(length.min(1 << 20) as usize);
    match pipe.take(length).read_to_end(&mut message)? as u64 == length {
        true => Ok(message),
        false => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

/// Implements [`Wire`] for a struct or an enum, from its shape. The compiler checks that it is whole.
macro_rules! wire {
    (struct $type:ident { $($field:ident),* }) => {
        impl Wire for $type {
            fn put(&self, to: &mut Encoder) {
                $(self.$field.put(to);)*
            }

            fn get(from: &mut Decoder) -> Option<Self> {
                Some(Self { $($field: Wire::get(from)?),* })
            }
        }
    };
    (enum $type:ident { $($tag:literal $variant:ident $(($($part:ident),*))? $({ $($field:ident),* })?),* }) => {
        impl Wire for $type {
            fn put(&self, to: &mut Encoder) {
                match self {$(
                    Self::$variant $(($($part),*))? $({ $($field),* })? => {
                        u32::put(&$tag, to);
                        $($($part.put(to);)*)?
                        $($($field.put(to);)*)?
                    }
                )*}
            }

            fn get(from: &mut Decoder) -> Option<Self> {
                match u32::get(from)? {
                    $($tag => {
                        $($(let $part = Wire::get(from)?;)*)?
                        $($(let $field = Wire::get(from)?;)*)?
                        Some(Self::$variant $(($($part),*))? $({ $($field),* })?)
                    })*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use wire;

/// Implements [`Wire`] for a type by way of another.
macro_rules! wire_as {
    ($($type:ty as $other:ty: $there:expr, $back:expr;)*) => {$(
        impl Wire for $type {
            fn put(&self, to: &mut Encoder) {
                let there: fn(&Self) -> $other = $there;
                there(self).put(to);
            }

            fn get(from: &mut Decoder) -> Option<Self> {
                <$other>::get(from).and_then($back)
            }
        }
    )*};
}
pub(crate) use wire_as;

wire!(struct Vec2 { x, y });
wire!(struct IVec2 { x, y });
wire_as! {
    i32 as u32: |n| *n as u32, |n| Some(n as i32);
    f32 as u32: |n| n.to_bits(), |bits| Some(f32::from_bits(bits));
    bool as u32: |flag| u32::from(*flag), |n| Some(n != 0);
    u64 as (u32, u32): |n| ((n >> 32) as u32, *n as u32),
        |(high, low)| Some(u64::from(high) << 32 | u64::from(low));
    usize as u64: |n| *n as u64, |n| n.try_into().ok();
    Duration as (u64, u32): |time| (time.as_secs(), time.subsec_nanos()),
        |(seconds, nanos)| Some(Duration::new(seconds, nanos));
    String as Vec<u8>: |text| text.clone().into(), |bytes| String::from_utf8(bytes).ok();
    Event as String: |event| Line::Event(*event).to_string(), |line| match line.parse() {
        Ok(Line::Event(event)) => Some(event),
        _ => None,
    };
}

impl Wire for u32 {
    #[inline]
    fn put(&self, to: &mut Encoder) {
        to.bytes.extend(self.to_ne_bytes());
    }

    #[inline]
    fn get(from: &mut Decoder) -> Option<Self> {
        Some(Self::from_ne_bytes(*from.take(4)?.first_chunk()?))
    }
}

impl Wire for Vec<u8> {
    fn put(&self, to: &mut Encoder) {
        self.len().put(to);
        to.bytes.extend(self);
    }

    fn get(from: &mut Decoder) -> Option<Self> {
        let length = usize::get(from)?;
        Some(from.take(length)?.into())
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, to: &mut Encoder) {
        self.len().put(to);
        self.iter().for_each(|item| item.put(to));
    }

    fn get(from: &mut Decoder) -> Option<Self> {
        (0..usize::get(from)?).map(|_| T::get(from)).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, to: &mut Encoder) {
        self.is_some().put(to);
        self.iter().for_each(|value| value.put(to));
    }

    fn get(from: &mut Decoder) -> Option<Self> {
        Some(if bool::get(from)? {
            Some(T::get(from)?)
        } else {
            None
        })
    }
}

impl<A: Wire, B: Wire> Wire for (A, B) {
    fn put(&self, to: &mut Encoder) {
        self.0.put(to);
        self.1.put(to);
    }

    fn get(from: &mut Decoder) -> Option<Self> {
        Some((A::get(from)?, B::get(from)?))
    }
}

impl Wire for Sound {
    fn put(&self, to: &mut Encoder) {
        let (version, samples) = self.0.versioned();
        let mut held = to.sounds.iter().map(|(sound, _)| sound.upgrade());
        let is_this = |sound: Option<_>| sound.is_some_and(|sound| self.0.is(&sound));
        let known = held.clone().position(is_this);
        let free = || held.position(|sound| sound.is_none());
        let place = known.or_else(free).unwrap_or(to.sounds.len());
        let is_news = known.is_none() || to.sounds[place].1 != version;
        put_at(&mut to.sounds, place, (self.0.downgrade(), version));
        (place, (known.is_some(), is_news)).put(to);
        if is_news {
            (samples.rate, samples.frames.len()).put(to);
            (samples.frames.iter()).for_each(|frame| (frame.left, frame.right).put(to));
        }
    }

    fn get(from: &mut Decoder) -> Option<Self> {
        let (place, (is_known, is_news)): (usize, (bool, bool)) = Wire::get(from)?;
        if is_news {
            let (rate, length): (u32, usize) = Wire::get(from)?;
            let (levels, _) = from.take(length.checked_mul(8)?)?.as_chunks();
            let frames = levels.as_chunks().0.iter();
            let sound = Sound::new(rate, frames.map(|pair| pair.map(f32::from_ne_bytes)));
            match from.sounds.get(place).filter(|_| is_known) {
                Some(old) => old.0.replace(sound.0.get()),
                None => put_at(&mut from.sounds, place, sound),
            }
        }
        from.sounds.get(place).cloned()
    }
}

/// `place` may be one past the end.
fn put_at<T>(list: &mut Vec<T>, place: usize, item: T) {
    match list.get_mut(place) {
        Some(old) => *old = item,
        None => list.push(item),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audio::Wave;
    use crate::input::random_event;
    use crate::math::Rng;

    #[test]
    fn events_arrive_as_they_were_sent_and_a_cut_message_is_an_error() -> Result<()> {
        let mut rng = Rng::new(2);
        let events: Vec<_> = (0..300).map(|_| random_event(&mut rng)).collect();
        let bytes = Encoder::default().encode(&events);
        assert_eq!(
            Decoder::default().decode::<Vec<Event>>(bytes.clone())?,
            events
        );
        for length in (0..bytes.len()).step_by(97) {
            let cut = bytes[..length].into();
            assert!(Decoder::default().decode::<Vec<Event>>(cut).is_err());
        }
        Ok(())
    }

    #[test]
    fn a_sound_crosses_once_follows_its_file_and_leaves_nothing_behind() -> Result<()> {
        let (mut to, mut from) = (Encoder::default(), Decoder::default());
        let tone = |pitch: u32| Sound::tone(Wave::Square, pitch, 0.01);
        let music = tone(100);
        let heard: Sound = from.decode(to.encode(&music))?;
        assert!(heard == music && to.encode(&music).len() < 20);

        music.0.replace(tone(200).0.get());
        let reloaded = to.reloaded_sounds();
        from.decode::<Vec<Sound>>(to.encode(&reloaded))?;
        assert!(heard == tone(200) && to.reloaded_sounds().is_empty());

        for pitch in 300..350 {
            assert_eq!(from.decode::<Sound>(to.encode(&tone(pitch)))?, tone(pitch));
        }
        assert!(from.sounds.len() == 2 && heard == tone(200));
        Ok(())
    }
}
