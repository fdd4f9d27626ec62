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
        self.with_text_setting(|engine| engine.program.init(&mut engine.ctx))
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
        self.ctx.quit();
        loop {
            let next = catch_unwind(AssertUnwindSafe(|| {
                self.with_text_setting(|engine| engine.program.destroy_next(&mut engine.ctx))
            }));
            match next.transpose() {
                None => return ending,
                Some(next) if matches!(ending, Ok(Ok(()))) => ending = next,
                Some(_) => {}
            }
        }
    }

    fn dispatch(&mut self, events: &[Event]) -> Result<()> {
        self.stage(Stage::Input, |engine| {
            engine.ctx.world.input.view = View::Event;
            let mut expanded = mem::take(&mut engine.expanded);
            for &event in events {
                let devices = &engine.ctx.world.input.devices;
                if let Some(event) = engine.ui.filter(event, devices) {
                    devices.expand(event, &mut expanded);
                }
                for event in expanded.drain(..) {
                    engine.deliver(event)?;
                }
            }
            engine.expanded = expanded;
            engine.declare_ui()
        })
    }

    fn update(&mut self) -> Result<()> {
        self.stage(Stage::Update, |engine| {
            engine.ctx.world.input.view = View::Update;
            engine.program.update(&mut engine.ctx)?;
            engine.ctx.world.input.end_update();
            engine.ctx.world.clock.ticks += 1;
            Ok(())
        })
    }

    pub fn render(&mut self) -> Result<()> {
        self.stage(Stage::Render, |engine| {
            engine.fit_canvas(engine.ctx.world.size);
            if let Some(background) = engine.settings.background {
                engine.canvas.clear(background);
            }
            engine.ctx.world.input.view = View::Frame;
            engine.render_hooks()?;
            engine.ctx.world.input.end_frame();
            engine.draw_ui();
            Ok(())
        })
    }

    /// Runs and times one stage of a frame, unless the program has quit.
    fn stage(&mut self, stage: Stage, run: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if self.ctx.running {
            self.with_text_setting(run)?;
        }
        self.stopwatch.lap(stage);
        Ok(())
    }

    /// Any hook may measure text, and without a canvas it cannot tell which font would be drawn.
    fn with_text_setting<R>(&mut self, run: impl FnOnce(&mut Self) -> R) -> R {
        let _text = TextSetting::PixelArt.set(self.settings.pixel_art);
        run(self)
    }

    fn deliver(&mut self, event: Event) -> Result<()> {
        let accepted = self.ctx.world.input.accept(event);
        let Some(event) = accepted.filter(|_| self.ctx.running) else {
            return Ok(());
        };
        match event {
            Event::Resize(size) if self.settings.follow_window => self.ctx.world.size = size,
            Event::Quit => self.ctx.quit(),
            _ => {}
        }
        self.program.event(event, &mut self.ctx)
    }

    fn declare_ui(&mut self) -> Result<()> {
        if !self.ctx.running {
            return Ok(());
        }
        self.ctx.world.input.view = View::Frame;
        self.ui.begin(self.ctx.world.size);
        let declared = self.program.ui(&mut self.ui, &mut self.ctx);
        self.ui.end();
        declared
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
