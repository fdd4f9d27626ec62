//! Which picture to show at which time.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Range;

use anyhow::{Result, bail};

use crate::canvas::{Canvas, Image};
use crate::math::Number;
use crate::storage::{Current, Reloadable};

/// Pictures in time. It holds no clock: keep a time in the state, and ask for the frame.
///
/// ```
/// # use onframe::prelude::*;
/// let sheet = Image::load("examples/assets/hero.png")?;
/// let run = Animation::new(&sheet.grid(16, 16)[2..6], 10);
/// let mut canvas = Canvas::new(64, 64);
/// canvas.draw(run.frame(0.25), (8, 8));
/// assert_eq!(run.duration(), 0.4);
/// # anyhow::Ok(())
/// ```
#[derive(Clone)]
pub struct Animation {
    pub(crate) timeline: Current<Timeline>,
    /// Kept by name, so that it follows a reloaded file.
    pub(crate) tag: Option<String>,
    pub(crate) ping_pong: bool,
    /// Set by `once` and `looping`, in place of what the file says.
    pub(crate) loops: Option<bool>,
}

/// One frame at least, and tags that lie within the frames.
#[derive(Clone, Default)]
pub(crate) struct Timeline {
    pub frames: Vec<Frame>,
    pub tags: Vec<Tag>,
    /// How all the frames play, where no tag is picked.
    pub order: Order,
}

impl Timeline {
    pub fn of(frames: Vec<Frame>) -> Self {
        Self {
            frames,
            ..Self::default()
        }
    }

    /// Refuses frames that together have more pixels than the largest image.
    #[cfg(any(feature = "aseprite", feature = "gif"))]
    pub fn check_size(count: usize, width: u32, height: u32) -> Result<()> {
        const MAX_PIXELS: u64 = 1 << 28;
        anyhow::ensure!(
            (u64::from(width) * u64::from(height)).saturating_mul(count as u64) <= MAX_PIXELS,
            "{count} frames of {width} x {height} pixels are over the limit of {MAX_PIXELS} pixels"
        );
        Ok(())
    }
}

#[derive(Clone)]
pub(crate) struct Frame {
    pub image: Image,
    pub seconds: f64,
}

#[derive(Clone)]
pub(crate) struct Tag {
    pub name: String,
    pub frames: Range<usize>,
    pub order: Order,
}

/// The order in which frames are shown.
#[derive(Clone, Copy, Default)]
pub(crate) struct Order {
    pub reversed: bool,
    pub ping_pong: bool,
    /// How often the frames are run through, a ping-pong's way back included; `None` is for ever.
    pub passes: Option<u32>,
}

impl Animation {
    /// Loops through `frames` at `fps` frames a second. With no frames it shows nothing, and at a
    /// rate that is not positive it stays on the first.
    pub fn new(frames: impl IntoIterator<Item: Borrow<Image>>, fps: impl Number) -> Self {
        let fps = fps.to_f64();
        let seconds = if fps > 0.0 { 1.0 / fps } else { f64::INFINITY };
        let frame = |image: Image| Frame { image, seconds };
        let images = frames.into_iter().map(|image| image.borrow().clone());
        let mut frames: Vec<_> = images.map(frame).collect();
        if frames.is_empty() {
            frames.push(frame(Canvas::new(1, 1).to_image()));
        }
        Self::of(Reloadable::new(Timeline::of(frames)))
    }

    pub(crate) fn of(timeline: Reloadable<Timeline>) -> Self {
        Self {
            timeline: Current::new(timeline),
            tag: None,
            ping_pong: false,
            loops: None,
        }
    }

    /// The part of an Aseprite file that has this tag, with its direction and repeat count.
    pub fn tag(&self, name: &str) -> Result<Self> {
        let names: Vec<_> = self.timeline.tags.iter().map(|tag| &tag.name[..]).collect();
        if !names.contains(&name) {
            bail!("the animation has no tag {name:?}; its tags are {names:?}");
        }
        let tag = Some(name.to_owned());
        Ok(Self {
            tag,
            ..self.clone()
        })
    }

    /// Plays once, and stays on the last frame. A ping-pong goes there and back once.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let frames = Canvas::new(64, 16).to_image().grid(16, 16);
    /// let burst = Animation::new(frames, 8).once();
    /// assert!(!burst.is_finished(0.4) && burst.is_finished(0.5));
    /// ```
    #[must_use]
    pub fn once(self) -> Self {
        let loops = Some(false);
        Self { loops, ..self }
    }

    /// Plays for ever, whatever the file says.
    #[must_use]
    pub fn looping(self) -> Self {
        let loops = Some(true);
        Self { loops, ..self }
    }

    /// Plays forwards and then backwards, without showing the end frames twice.
    ///
    /// ```
    /// # use onframe::prelude::*;
    /// # let frames = Canvas::new(48, 16).to_image().grid(16, 16);
    /// let flap = Animation::new(frames, 4).ping_pong(); // 0, 1, 2, 1
    /// assert_eq!(flap.duration(), 1.0);
    /// ```
    #[must_use]
    pub fn ping_pong(self) -> Self {
        let ping_pong = true;
        Self { ping_pong, ..self }
    }

    /// The picture `time` seconds after the start.
    pub fn frame(&self, time: impl Number) -> &Image {
        self.clip().at(time.to_f64())
    }

    /// The seconds until it ends or, if it loops, until it repeats.
    pub fn duration(&self) -> f32 {
        let clip = self.clip();
        clip.end().unwrap_or_else(|| clip.period()) as f32
    }

    /// Whether it has ended by `time`. A loop never has.
    pub fn is_finished(&self, time: impl Number) -> bool {
        let time = nudged(time.to_f64());
        self.clip().end().is_some_and(|end| time >= end)
    }

    fn clip(&self) -> Clip<'_> {
        let Timeline {
            frames,
            tags,
            order,
        } = &*self.timeline;
        let tag = tags.iter().find(|t| Some(&t.name) == self.tag.as_ref());
        let frames = tag.map_or(&frames[..], |tag| &frames[tag.frames.clone()]);
        let mut order = tag.map_or(*order, |tag| tag.order);
        let can_turn = frames.len() > 1;
        if self.ping_pong && can_turn && !order.ping_pong {
            // Each of the file's passes gets a way back.
            order.passes = order.passes.map(|passes| 2 * passes);
        }
        order.ping_pong = (order.ping_pong || self.ping_pong) && can_turn;
        if let Some(loops) = self.loops {
            order.passes = (!loops).then_some(1 + u32::from(order.ping_pong));
        }
        Clip { frames, order }
    }
}

impl fmt::Debug for Animation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Animation")
            .field("frames", &self.clip().frames.len())
            .field("duration", &self.duration())
            .finish_non_exhaustive()
    }
}

/// 0.7 as an `f32` is just under 0.7, yet should show the frame that starts then.
fn nudged(time: f64) -> f64 {
    time.max(0.0) * (1.0 + f64::from(f32::EPSILON))
}

/// Frames, and how to play them.
pub(crate) struct Clip<'a> {
    pub frames: &'a [Frame],
    pub order: Order,
}

impl<'a> Clip<'a> {
    pub fn at(&self, time: f64) -> &'a Image {
        let time = nudged(time);
        if self.end().is_some_and(|end| time >= end) {
            return &self.step(self.last_step()).image;
        }
        let mut left = time % self.period();
        let current = (0..self.steps()).find(|&step| {
            left -= self.step(step).seconds;
            left < 0.0
        });
        &self.step(current.unwrap_or(0)).image
    }

    /// The frames shown in one period.
    fn steps(&self) -> usize {
        match self.order.ping_pong {
            true => 2 * self.frames.len() - 2,
            false => self.frames.len(),
        }
    }

    fn step(&self, step: usize) -> &'a Frame {
        let (step, last) = (step % self.steps(), self.frames.len() - 1);
        let index = if step > last { 2 * last - step } else { step };
        &self.frames[if self.order.reversed {
            last - index
        } else {
            index
        }]
    }

    fn last_step(&self) -> usize {
        let passes = self.order.passes.unwrap_or(1) as usize;
        match self.order.ping_pong {
            true => passes * (self.frames.len() - 1),
            false => passes * self.frames.len() - 1,
        }
    }

    fn seconds(&self, steps: usize) -> f64 {
        (0..steps).map(|step| self.step(step).seconds).sum()
    }

    fn period(&self) -> f64 {
        self.seconds(self.steps())
    }

    fn end(&self) -> Option<f64> {
        self.order.passes?;
        let shown = self.last_step() + 1;
        Some((shown / self.steps()) as f64 * self.period() + self.seconds(shown % self.steps()))
    }
}
