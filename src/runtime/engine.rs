//! The loop's body. It never sleeps or touches a device, and time is only an argument to it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use std::{mem, thread};

use anyhow::Result;

use super::{Ctx, Elapsed, Program, Settings, Stage, Stopwatch};
use crate::canvas::{Canvas, Digest, TextSetting};
use crate::input::{Event, View};
use crate::math::{IVec2, Vec2};
use crate::raster::Color;
use crate::ui::Ui;

/// How a run went: well, with an error, or with a panic.
pub(crate) type Ending = thread::Result<Result<()>>;

/// `P` is a concrete program where its state is wanted, and `dyn Program` wherever it runs.
pub(crate) struct Engine<P: ?Sized> {
    pub settings: Settings,
    pub ctx: Ctx,
    pub ui: Ui,
    pub canvas: Canvas,
    /// The pixels to draw on if they are more than the canvas has. No hook can see it.
    pub resolution: IVec2,
    /// Widgets go on this copy if the canvas would keep them, or is not sharp.
    pub(super) with_ui: Option<Canvas>,
    expanded: Vec<Event>,
    pub stopwatch: Stopwatch,
    /// While this is `Some`, each render leaves in it a hash of what the program asked to show.
    pub digest: Option<u64>,
    pub program: P,
}

impl<P> Engine<P> {
    pub fn new(settings: Settings, ctx: Ctx, program: P) -> Self {
        let canvas = blank_canvas(settings.canvas_size(), &settings);
        Self {
            ui: Ui::new(settings.scale, settings.pixel_art),
            settings,
            ctx,
            canvas,
            resolution: IVec2::ZERO,
            with_ui: None,
            expanded: Vec::new(),
            stopwatch: Stopwatch::start(|| Duration::ZERO),
            digest: None,
            program,
        }
    }
}

pub(super) fn blank_canvas(size: Vec2, settings: &Settings) -> Canvas {
    let mut canvas = Canvas::new(size.x, size.y);
    canvas.set_pixel_art(settings.pixel_art);
    canvas.clear(settings.background.unwrap_or(Color::BLACK));
    canvas
}

impl Engine<dyn Program + '_> {
    pub fn start(&mut self) -> Result<()> {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        self.program.init(&mut self.ctx)
    }

    pub fn frame(&mut self, events: &[Event], elapsed: Elapsed) -> Result<()> {
        self.dispatch(events)?;
        for _ in 0..self.ctx.world.clock.advance(elapsed) {
            self.update()?;
        }
        self.render()
    }

    /// Runs every destroy hook that has not run, and keeps the first thing that went wrong.
    pub fn finish(&mut self, mut ending: Ending) -> Ending {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        self.ctx.quit();
        loop {
            let next = catch_unwind(AssertUnwindSafe(|| {
                self.program.destroy_next(&mut self.ctx)
            }));
            match next.transpose() {
                None => return ending,
                Some(next) if matches!(ending, Ok(Ok(()))) => ending = next,
                Some(_) => {}
            }
        }
    }

    fn dispatch(&mut self, events: &[Event]) -> Result<()> {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        self.ctx.world.input.view = View::Event;
        let mut expanded = mem::take(&mut self.expanded);
        for &event in events {
            if let Some(event) = self.ui.filter(event, &self.ctx.world.input.devices) {
                self.ctx.world.input.devices.expand(event, &mut expanded);
            }
            for event in expanded.drain(..) {
                self.deliver(event)?;
            }
        }
        self.expanded = expanded;

        if self.ctx.running {
            self.ctx.world.input.view = View::Frame;
            self.ui.begin(self.ctx.world.size);
            let declared = self.program.ui(&mut self.ui, &mut self.ctx);
            self.ui.end();
            declared?;
        }
        self.stopwatch.lap(Stage::Input);
        Ok(())
    }

    fn deliver(&mut self, event: Event) -> Result<()> {
        let Some(event) = self
            .ctx
            .world
            .input
            .accept(event)
            .filter(|_| self.ctx.running)
        else {
            return Ok(());
        };
        match event {
            Event::Resize(size) if self.settings.follow_window => self.ctx.world.size = size,
            Event::Quit => self.ctx.quit(),
            _ => {}
        }
        self.program.event(event, &mut self.ctx)
    }

    fn update(&mut self) -> Result<()> {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        if self.ctx.running {
            self.ctx.world.input.view = View::Update;
            self.program.update(&mut self.ctx)?;
            self.ctx.world.input.end_update();
            self.ctx.world.clock.ticks += 1;
        }
        self.stopwatch.lap(Stage::Update);
        Ok(())
    }

    pub fn render(&mut self) -> Result<()> {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        if self.ctx.running {
            self.fit_canvas(self.ctx.world.size);
            if let Some(background) = self.settings.background {
                self.canvas.clear(background);
            }
            self.ctx.world.input.view = View::Frame;
            self.render_hooks()?;
            self.ctx.world.input.end_frame();
            self.draw_ui();
        }
        self.stopwatch.lap(Stage::Render);
        Ok(())
    }

    fn render_hooks(&mut self) -> Result<()> {
        if self.digest.is_none() {
            return self.program.render(&mut self.canvas, &mut self.ctx);
        }
        self.canvas.start_digest();
        let rendered = self.program.render(&mut self.canvas, &mut self.ctx);
        let mut digest = Digest::default();
        digest.word(self.canvas.finish_digest());
        self.ui.add_to(&mut digest);
        self.digest = Some(digest.finish());
        rendered
    }
}
