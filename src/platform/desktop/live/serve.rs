//! A game's process: it runs a frame whenever the window asks for one.

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;
use std::{fmt, mem};

use anyhow::{Context, Result};

use super::link::{SharedPixels, ToWindow};
use super::messages::{Frame, Reply, Request, Shape, VERSION};
use crate::platform::desktop::host::now;
use crate::platform::desktop::slow_build::SlowBuildHint;
use crate::raster::{Mirror, SLACK};
use crate::runtime::{Ending, Program, period};
use crate::tools::wire::{self, Decoder, Encoder};
use crate::tools::{FrameInput, Session, panics};

/// A kept state is sent ahead of any failure: this often, unless that would take over one part in
/// `SNAPSHOT_SHARE` of the time.
const SNAPSHOT_EVERY: Duration = Duration::from_millis(250);
const SNAPSHOT_SHARE: u32 = 400;

pub(super) fn serve(
    session: &mut Session<dyn Program + '_>,
    mut link: ToWindow,
    hint: &mut SlowBuildHint,
) -> Result<()> {
    panics::note();
    let mut server = Server {
        replies: link.replies,
        picture: link.picture,
        encoder: Encoder::default(),
        mirror: Mirror::default(),
        drawing_took: Duration::ZERO,
        next_snapshot: Duration::ZERO,
    };
    server.send(&Reply::Ready(VERSION.into(), Shape::of(session.settings())))?;
    let mut ending: Option<Ending> = None;
    loop {
        let request = match wire::receive(&mut link.requests) {
            Ok(request) => Decoder::default().decode(request)?,
            // The window's process has been killed.
            Err(_) => Request::End,
        };
        if matches!(request, Request::End) {
            let ending = session.finish(ending.unwrap_or(Ok(Ok(()))));
            return ending.unwrap_or_else(|panic| resume_unwind(panic));
        }
        if ending.is_some() {
            continue;
        }
        let (start, is_frame) = (now(), matches!(request, Request::Frame(_)));
        let failure = match catch_unwind(AssertUnwindSafe(|| server.obey(session, request))) {
            Ok(Ok(())) => None,
            Ok(Err(error)) if error.is::<ReadsPixels>() => Some(Reply::ReadsPixels),
            Ok(Err(error)) => {
                let why = format!("{error:#}");
                eprintln!("onframe: {why}");
                ending = Some(Ok(Err(error)));
                Some(Reply::Failed(why))
            }
            Err(panic) => {
                ending = Some(Err(panic));
                let (what, place) = panics::take_last();
                let (headline, rest) = what.split_once('\n').unwrap_or((&what, ""));
                Some(Reply::Failed(format!(
                    "panic: {headline}\n --> {place}\n{rest}"
                )))
            }
        };
        if let Some(failure) = failure {
            // If the window is gone, the next request says so.
            let _ = server.send(&failure);
        } else if is_frame {
            hint.frame_took(
                now() - start,
                period(session.settings().nominal_frame_rate()),
            );
        }
    }
}

struct Server {
    replies: File,
    picture: SharedPixels,
    encoder: Encoder,
    mirror: Mirror,
    drawing_took: Duration,
    next_snapshot: Duration,
}

impl Server {
    fn obey(&mut self, session: &mut Session<dyn Program + '_>, request: Request) -> Result<()> {
        match request {
            Request::Start(handover, input) => {
                session.take_over(handover, || ReadsPixels.into())?;
                self.frame(session, input)
            }
            Request::Frame(input) => self.frame(session, input),
            Request::Snapshot => self.send(&Reply::Snapshot(session.snapshot())),
            Request::End => Ok(()),
        }
    }

    fn frame(
        &mut self,
        session: &mut Session<dyn Program + '_>,
        mut input: FrameInput,
    ) -> Result<()> {
        input.present_took += self.drawing_took;
        let mut frame = loop {
            if !session.is_running() {
                return self.send(&Reply::Quit);
            }
            session.run_frame(&input)?;
            match session.progress() {
                Some(done) => self.send(&Reply::Progress(done))?,
                None if session.is_running() => break self.output(session)?,
                None => {}
            }
        };
        let start = now();
        if start < self.next_snapshot {
            return self.send(&Reply::Frame(frame));
        }
        frame.snapshot = session.snapshot();
        self.send(&Reply::Frame(frame))?;
        self.next_snapshot = start + SNAPSHOT_EVERY.max((now() - start) * SNAPSHOT_SHARE);
        Ok(())
    }

    fn output(&mut self, session: &mut Session<dyn Program + '_>) -> Result<Frame> {
        let (recorded, switches) = (session.newly_recorded(), session.switches());
        let (output, start) = (session.output(), now());
        let pixels = output.picture.size().as_ivec2();
        let size @ [width, height] = pixels.to_array().map(|side| side as usize);
        let shared = self.picture.first(width * height + SLACK)?;
        let rows = (output.picture).mirror_into(&mut self.mirror, shared, width, [0, 0], size);
        self.drawing_took = now() - start;
        Ok(Frame {
            pixels,
            rows: (rows.start, rows.end),
            pixel_art: output.picture.is_pixel_art(),
            size: output.size,
            reloaded: self.encoder.reloaded_sounds(),
            sounds: mem::take(output.sounds),
            window: output.window.clone(),
            delay: output.delay,
            recorded,
            snapshot: None,
            switches,
        })
    }

    fn send(&mut self, reply: &Reply) -> Result<()> {
        let sent = wire::send(&mut self.replies, &self.encoder.encode(reply));
        sent.context("the live window is gone")
    }
}

#[derive(Debug)]
struct ReadsPixels;

impl fmt::Display for ReadsPixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the program read pixels that were not drawn")
    }
}

impl std::error::Error for ReadsPixels {}
