//! What joins the window's process to a game's: a pipe each way, and shared memory for the picture.

use std::fs::{self, File};
use std::io::{self, PipeWriter, Read};
use std::process::{self, Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;
use std::{env, thread};

use anyhow::{Context, Result};
use memmap2::MmapMut;

use super::os;
use crate::tools::wire::receive;

/// The window's process id, and the numbers of the four handles that it passed on.
pub(super) const VARIABLE: &str = "ONFRAME_LIVE_LINK";

/// The window's end.
pub(super) struct ToGame {
    pub requests: PipeWriter,
    pub replies: Receiver<Vec<u8>>,
    pub picture: SharedPixels,
    /// Nothing is written to it. It closes however this process ends, and that ends the game's.
    _lifeline: PipeWriter,
}

/// The game's end.
pub(super) struct ToWindow {
    pub requests: File,
    pub replies: File,
    pub picture: SharedPixels,
}

impl ToGame {
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        let (requests, mut replies, lifeline) = (io::pipe()?, io::pipe()?, io::pipe()?);
        let picture = os::memory_file().map_or_else(nameless_file, Ok)?;
        let theirs: [os::Handle; 4] = [
            requests.0.into(),
            replies.1.into(),
            lifeline.0.into(),
            picture.try_clone()?.into(),
        ];
        let mut numbers = process::id().to_string();
        for handle in &theirs {
            numbers += &format!(" {}", os::pass_on(handle)?);
        }
        let child = command.env(VARIABLE, numbers).spawn()?;
        // A thread, since a pipe cannot be read with a time limit.
        let (sender, received) = channel();
        thread::spawn(move || {
            while receive(&mut replies.0).is_ok_and(|reply| sender.send(reply).is_ok()) {}
        });
        let link = Self {
            requests: requests.1,
            replies: received,
            picture: SharedPixels(picture, None),
            _lifeline: lifeline.1,
        };
        Ok((child, link))
    }
}

impl ToWindow {
    /// `None` unless a window's process started this one. Call it only once.
    pub fn inherit() -> Option<Result<Self>> {
        let numbers = env::var(VARIABLE).ok()?;
        let numbers = numbers.split(' ').map(|number| number.parse().ok());
        let numbers = numbers.collect::<Option<Vec<usize>>>()?;
        let [window, requests, replies, lifeline, picture] = numbers.try_into().ok()?;
        // SAFETY: `claim` shows that the numbers were meant for this process, which takes each once.
        let take = |number| unsafe { os::inherit(number) };
        let open = || -> io::Result<Self> {
            let mut lifeline = take(lifeline)?;
            thread::spawn(move || {
                let _ = lifeline.read_to_end(&mut Vec::new());
                // Time for the destroy hooks, unless the game has hung.
                thread::sleep(Duration::from_secs(2));
                process::exit(1);
            });
            Ok(Self {
                requests: take(requests)?,
                replies: take(replies)?,
                picture: SharedPixels(take(picture)?, None),
            })
        };
        os::claim(VARIABLE, window).then(|| open().context("cannot reach the live window"))
    }
}

/// The game writes these between a request and its reply, and the window reads them at other times.
pub(super) struct SharedPixels(File, Option<MmapMut>);

impl SharedPixels {
    /// The first `count`. They keep their values as there come to be more.
    pub fn first(&mut self, count: usize) -> io::Result<&mut [u32]> {
        let (Self(file, map), bytes) = (self, 4 * count);
        let map = match map.take().filter(|map| map.len() >= bytes) {
            Some(old) => map.insert(old),
            None => {
                if file.metadata()?.len() < bytes as u64 {
                    file.set_len(bytes as u64)?;
                }
                // SAFETY: the file has no name and never shrinks, and the two processes take turns.
                map.insert(unsafe { MmapMut::map_mut(&*file) }?)
            }
        };
        // SAFETY: any four bytes are a `u32`. A map starts on a page, so none is left out.
        Ok(unsafe { map[..bytes].align_to_mut() }.1)
    }
}

fn nameless_file() -> io::Result<File> {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let count = COUNT.fetch_add(1, Ordering::Relaxed);
    let path = env::temp_dir().join(format!("onframe-picture-{}-{count}", process::id()));
    let file = File::create_new(&path)?;
    fs::remove_file(path)?;
    Ok(file)
}
