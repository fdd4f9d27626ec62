//! Streams frames into a GIF on another thread.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use gif::{DisposalMethod, Encoder, Frame, Repeat};

use super::palette::{self, CLEAR, CLEAR_INDEX};
use crate::canvas::Canvas;
use crate::storage::replace_file;

/// A GIF counts in hundredths of a second, and browsers stretch a delay of 1 to 10. So time is cut
/// into slots of 2, and a frame that shares its slot with an earlier one is left out.
const SLOT: Duration = Duration::from_millis(20);

/// How many frames may wait for the encoder before the game waits for it.
const QUEUE: usize = 4;

enum Message {
    /// A picture, its width, and the slot from which it shows.
    Frame(Vec<u32>, usize, u64),
    /// The slot at which the GIF ends.
    End(u64),
}

pub(crate) struct GifWriter {
    path: PathBuf,
    sender: SyncSender<Message>,
    encoder: JoinHandle<Result<()>>,
    time: Duration,
    next_slot: u64,
    last_was_left_out: bool,
    /// A GIF has one size, so later frames are fitted to the first.
    size: Option<[usize; 2]>,
}

impl GifWriter {
    pub fn new(path: PathBuf) -> Result<Self> {
        let (sender, receiver) = sync_channel(QUEUE);
        let target = path.clone();
        let encoder = thread::Builder::new().spawn(move || {
            // A run that never drew leaves an older file alone.
            let Ok(Message::Frame(first, width, _)) = receiver.recv() else {
                return Ok(());
            };
            replace_file(&target, |file| {
                encode(BufWriter::new(file), first, width, &receiver)
            })
        })?;
        Ok(Self {
            path,
            sender,
            encoder,
            time: Duration::ZERO,
            next_slot: 0,
            last_was_left_out: false,
            size: None,
        })
    }

    /// Returns `false` if the encoder has failed; `finish` tells why.
    pub fn add(&mut self, picture: &mut Canvas, duration: Duration) -> bool {
        let slot = self.slot();
        self.time += duration;
        self.last_was_left_out = slot < self.next_slot;
        self.last_was_left_out || self.send(picture, slot)
    }

    pub fn finish(mut self, picture: &mut Canvas) -> Result<PathBuf> {
        if self.last_was_left_out {
            self.send(picture, self.next_slot);
        }
        // If the encoder is gone, joining it gives the reason.
        let _ = self
            .sender
            .send(Message::End(self.slot().max(self.next_slot)));
        let encoded = self
            .encoder
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        encoded.with_context(|| format!("cannot write the GIF \"{}\"", self.path.display()))?;
        Ok(self.path)
    }

    fn slot(&self) -> u64 {
        ((self.time + SLOT / 2).as_nanos() / SLOT.as_nanos()) as u64
    }

    fn send(&mut self, picture: &mut Canvas, slot: u64) -> bool {
        self.next_slot = slot + 1;
        let size = *self
            .size
            .get_or_insert(picture.size().to_array().map(|side| side as usize));
        let mut pixels = vec![0; size[0] * size[1]];
        picture.scale_into(&mut pixels, size[0], [0, 0], size);
        self.sender
            .send(Message::Frame(pixels, size[0], slot))
            .is_ok()
    }
}

fn encode(
    out: impl Write,
    mut shown: Vec<u32>,
    width: usize,
    messages: &Receiver<Message>,
) -> Result<()> {
    let mut encoder = Encoder::new(out, width as u16, (shown.len() / width) as u16, &[])?;
    encoder.set_repeat(Repeat::Infinite)?;
    let (mut frame, mut since) = (changes(None, &shown, width), 0);
    loop {
        // A frame's delay is known only when the next one comes.
        let message = messages.recv()?;
        let (Message::Frame(_, _, slot) | Message::End(slot)) = message;
        frame.delay = (2 * (slot - since)).try_into().unwrap_or(u16::MAX);
        encoder.write_frame(&frame)?;
        let Message::Frame(pixels, ..) = message else {
            return Ok(encoder.into_inner()?.flush()?);
        };
        frame = changes(Some(&shown), &pixels, width);
        (shown, since) = (pixels, slot);
    }
}

/// The smallest patch that turns `old` into `new`, transparent where they agree.
fn changes(old: Option<&[u32]>, new: &[u32], width: usize) -> Frame<'static> {
    let differs = |index: usize| old.is_none_or(|old| old[index] != new[index]);
    let (mut left, mut top, mut right, mut bottom) = (width, usize::MAX, 0, 0);
    for (y, row) in new.chunks(width).enumerate() {
        let start = y * width;
        if old.is_none_or(|old| old[start..][..width] != *row) {
            left = (0..left).find(|x| differs(start + x)).unwrap_or(left);
            right = (right..width)
                .rfind(|x| differs(start + x))
                .unwrap_or(right);
            (top, bottom) = (top.min(y), y);
        }
    }
    let (left, top) = (left.min(right), top.min(bottom));
    let mut patch = Vec::with_capacity((right + 1 - left) * (bottom + 1 - top));
    for y in top..=bottom {
        let row = y * width + left..=y * width + right;
        patch.extend(row.map(|index| {
            if differs(index) {
                new[index] | 0xff00_0000
            } else {
                CLEAR
            }
        }));
    }
    let (palette, indices) = palette::index(&patch);
    let (width, height) = ((right + 1 - left) as u16, (bottom + 1 - top) as u16);
    let patch = Frame::from_palette_pixels(width, height, indices, palette, Some(CLEAR_INDEX));
    Frame {
        left: left as u16,
        top: top as u16,
        dispose: DisposalMethod::Keep,
        ..patch
    }
}
