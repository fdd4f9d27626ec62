//! Draws the dev tools over a copy of the frame, so that they reach the window and nothing else.

use std::fmt::Display;
use std::time::Duration;

use super::keys::{self, Controls};
use crate::canvas::{Canvas, TextStyle};
use crate::math::{Affine2, IVec2, MAX_SIDE, Vec2, vec2};
use crate::raster::Color;

const FRAMES: usize = 108;
const WIDTH: f32 = 228.0;
const LINE: f32 = 14.0;
const PANEL: Color = Color::rgba(10, 12, 18, 215);
const DIM: Color = Color::hex(0x9aa3b8);

/// The stages in the order of [`Stage`](crate::runtime::Stage), and then the window's share.
const STAGES: [(&str, Color); 4] = [
    ("input", Color::hex(0xf5c451)),
    ("update", Color::hex(0x6ee7b7)),
    ("render", Color::hex(0x60a5fa)),
    ("present", Color::hex(0xd48bf5)),
];

const PRESENT: usize = 3;

/// What one frame took, in milliseconds.
#[derive(Clone, Copy, Default)]
struct Timing {
    stages: [f32; STAGES.len()],
    elapsed: f32,
}

pub(crate) struct Overlay {
    timings: [Timing; FRAMES],
    notice: String,
    notice_left: Duration,
    screen: Option<Canvas>,
}

impl Overlay {
    pub fn new() -> Self {
        Self {
            timings: [Timing::default(); FRAMES],
            notice: String::new(),
            notice_left: Duration::ZERO,
            screen: None,
        }
    }

    pub fn begin_frame(&mut self, elapsed: Duration, present_took: Duration) {
        self.timings[FRAMES - 1].stages[PRESENT] = millis(present_took);
        self.notice_left = self.notice_left.saturating_sub(elapsed);
        self.timings.copy_within(1.., 0);
        self.timings[FRAMES - 1] = Timing {
            elapsed: millis(elapsed),
            ..Timing::default()
        };
    }

    pub fn time_stages(&mut self, stages: [Duration; PRESENT]) {
        self.timings[FRAMES - 1].stages[..PRESENT].copy_from_slice(&stages.map(millis));
    }

    /// Shows a message for a few seconds, and prints it.
    pub fn notify(&mut self, message: impl Display) {
        eprintln!("onframe: {message}");
        (self.notice, self.notice_left) = (message.to_string(), Duration::from_secs(3));
    }

    /// `picture`, or a copy of it at `resolution` with the tools on it. They are laid out for a
    /// window of `size`, and grow with it.
    pub fn over<'a>(
        &'a mut self,
        picture: &'a mut Canvas,
        (size, resolution): (Vec2, IVec2),
        controls: &Controls,
        filming: bool,
    ) -> &'a mut Canvas {
        let badges = [
            (controls.rewinding(), "<< rewinding"),
            (controls.paused, "paused: F2 plays, F3 steps"),
            (controls.slow, "quarter speed: F4"),
            (filming, "recording a GIF"),
            (!self.notice_left.is_zero(), self.notice.as_str()),
        ];
        if !controls.overlay && !badges.iter().any(|(shown, _)| *shown) {
            return picture;
        }
        let pixels = if resolution == IVec2::ZERO {
            size
        } else {
            resolution.as_vec2()
        };
        let pixels = pixels.min(Vec2::splat(MAX_SIDE as f32));
        self.screen.take_if(|screen| screen.size() != pixels);
        let screen = self
            .screen
            .get_or_insert_with(|| Canvas::new(pixels.x, pixels.y));
        screen.fill_with(picture);

        let zoom = Affine2::from_scale(Vec2::splat((pixels / size).min_element()));
        screen.with_transform(zoom, |screen| {
            let mut corner = size - 4.0;
            for (_, text) in badges.into_iter().filter(|(shown, _)| *shown) {
                let style = TextStyle::new(Color::WHITE).wrap(size.x - 20.0);
                let extent = style.measure(text) + vec2(12.0, 6.0);
                screen.fill_rect(corner, -extent, PANEL);
                screen.text(text, corner - extent + vec2(6.0, 3.0), style);
                corner.y -= extent.y + 2.0;
            }
            if controls.overlay {
                let corner = vec2(size.x - WIDTH - 4.0, 4.0);
                draw_panel(screen, corner, &self.timings[..FRAMES - 1], controls);
            }
        });
        screen
    }
}

fn millis(time: Duration) -> f32 {
    time.as_secs_f32() * 1e3
}

fn draw_panel(screen: &mut Canvas, corner: Vec2, timings: &[Timing], controls: &Controls) {
    screen.fill_rect(corner, (WIDTH, 7.0 * LINE + 56.0), PANEL);
    let cell = |index: usize, top: f32| {
        corner
            + vec2(
                6.0 + (index % 2) as f32 * 114.0,
                top + (index / 2) as f32 * LINE,
            )
    };
    let recent = &timings[timings.len() - 30..];
    let measured = recent
        .iter()
        .filter(|timing| timing.elapsed > 0.0)
        .count()
        .max(1) as f32;
    let mean = |of: &dyn Fn(&Timing) -> f32| recent.iter().map(of).sum::<f32>() / measured;

    let frame = mean(&|timing| timing.elapsed).max(1e-3);
    screen.text(
        format_args!("{:.1} fps", 1e3 / frame),
        cell(0, 4.0),
        Color::WHITE,
    );
    screen.text(
        format_args!("frame   {frame:5.2} ms"),
        cell(1, 4.0),
        Color::WHITE,
    );
    draw_graph(screen, timings, corner + vec2(6.0, LINE + 46.0), frame);
    for (stage, (name, color)) in STAGES.into_iter().enumerate() {
        let took = mean(&|timing| timing.stages[stage]);
        screen.text(
            format_args!("{name:7} {took:5.2} ms"),
            cell(stage, LINE + 50.0),
            color,
        );
    }
    let keys = [
        (keys::OVERLAY, "overlay", true),
        (keys::PAUSE, "pause", true),
        (keys::STEP, "step", true),
        (keys::SLOW, "slow", true),
        (keys::SCREENSHOT, "screenshot", true),
        (keys::GIF, "GIF", cfg!(feature = "gif")),
        (keys::REWIND, "rewind (hold)", controls.can_rewind),
    ];
    for (index, (key, name, works)) in keys.into_iter().enumerate() {
        let color = if works { DIM } else { DIM.with_alpha(0.4) };
        screen.text(
            format_args!("{key:?} {name}"),
            cell(index, 3.0 * LINE + 53.0),
            color,
        );
    }
}

/// One bar a frame: its stages in colour, and its idle time in grey. A usual frame is half high.
fn draw_graph(screen: &mut Canvas, timings: &[Timing], mut foot: Vec2, usual: f32) {
    let height = |ms: f32| (ms / usual * 20.0).min(40.0);
    for timing in timings {
        screen.fill_rect(foot, (2.0, -height(timing.elapsed)), DIM.with_alpha(0.25));
        let mut below = 0.0;
        for (took, (_, color)) in timing.stages.into_iter().zip(STAGES) {
            let (from, to) = (height(below), height(below + took));
            screen.fill_rect(foot - vec2(0.0, from), (2.0, from - to), color);
            below += took;
        }
        foot.x += 2.0;
    }
}
