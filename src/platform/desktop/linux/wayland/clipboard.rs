//! The clipboard: whoever copied writes the text into a pipe of whoever pastes.
//!
//! Libraries for this read the connection on a thread of their own, and minifb then waits for that
//! thread for ever.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::time::{Duration, Instant};

use wayland_client::protocol::wl_data_device::{self, WlDataDevice};
use wayland_client::protocol::wl_data_offer::WlDataOffer;
use wayland_client::protocol::wl_data_source::{self, WlDataSource};
use wayland_client::{Connection, Proxy};

/// How long the game waits for a program that is slow to hand its text over.
const PATIENCE: Duration = Duration::from_secs(1);

const TEXT: &str = "text/plain;charset=utf-8";

pub(super) struct Clipboard {
    device: WlDataDevice,
    /// What is on the clipboard, and until something else is copied, what we put there.
    offer: Option<WlDataOffer>,
    ours: Option<(WlDataSource, String)>,
}

impl Clipboard {
    pub fn new(device: WlDataDevice) -> Self {
        Self {
            device,
            offer: None,
            ours: None,
        }
    }

    /// `serial` is that of the key press that asks for it.
    pub fn copy(&mut self, source: WlDataSource, text: &str, serial: u32) {
        source.offer(TEXT.into());
        self.device.set_selection(Some(&source), serial);
        self.ours = Some((source, text.into()));
    }

    /// It waits for the text, so that keys typed after the paste stay after it.
    pub fn paste(&self) -> Option<String> {
        if let Some((_, text)) = &self.ours {
            return Some(text.clone());
        }
        let (offer, (mut from, to)) = (self.offer.as_ref()?, io::pipe().ok()?);
        offer.receive(TEXT.into(), to.as_fd());
        Connection::from_backend(offer.backend().upgrade()?)
            .flush()
            .ok()?;
        drop(to);
        let (deadline, mut text, mut part) = (Instant::now() + PATIENCE, Vec::new(), [0; 4096]);
        loop {
            let left = deadline.checked_duration_since(Instant::now())?.as_millis();
            let mut pipe = libc::pollfd {
                fd: from.as_raw_fd(),
                events: libc::POLLIN,
                revents: 0,
            };
            // SAFETY: it is given one open file.
            if unsafe { libc::poll(&mut pipe, 1, left as i32) } > 0 {
                match from.read(&mut part).ok()? {
                    0 => return Some(String::from_utf8_lossy(&text).into_owned()),
                    length => text.extend(&part[..length]),
                }
            }
        }
    }

    pub fn follow(&mut self, event: wl_data_device::Event) {
        let unwanted = match event {
            wl_data_device::Event::Selection { id } => std::mem::replace(&mut self.offer, id),
            // Something is being dragged over the window.
            wl_data_device::Event::Enter { id, .. } => id,
            _ => None,
        };
        unwanted.inspect(WlDataOffer::destroy);
    }

    pub fn answer(&mut self, source: &WlDataSource, event: wl_data_source::Event) {
        match (event, &self.ours) {
            // The reader may have gone, which is its own affair.
            (wl_data_source::Event::Send { fd, .. }, Some((_, text))) => {
                let _ = File::from(fd).write_all(text.as_bytes());
            }
            (wl_data_source::Event::Cancelled, _) => {
                self.ours.take_if(|(ours, _)| ours == source);
                source.destroy();
            }
            _ => {}
        }
    }
}
