//! How many pixels a frame is drawn on: the window's, unless the machine cannot keep up.

use std::mem;
use std::time::Duration;

use super::FrameInput;
use crate::math::{IVec2, Vec2};
use crate::runtime::{Engine, Program, Stage, period};

/// Frames are judged in samples of this length. One frame counts for no more than a fifth of it, so
/// that a stall decides nothing.
const SAMPLE: Duration = Duration::from_millis(500);

/// How many easy samples in a row come before more pixels are tried. It grows with each try.
const PATIENCE: u32 = 6;

/// How long a window must keep its size before a kept picture is scaled to it. Scaling it at every
/// step of a drag would blur it.
const SETTLING: Duration = Duration::from_millis(250);

/// What the last frame took.
#[derive(Clone, Copy)]
struct Cost {
    /// From its start to the next one's, and what that should be.
    elapsed: Duration,
    period: Duration,
    /// The time that it was not idle, and the part of that spent on the picture.
    busy: Duration,
    drawing: Duration,
}

#[derive(Default)]
pub(super) struct Resolution {
    /// The window's pixels, and for how long it has had them.
    window: (IVec2, Duration),
    settled: IVec2,
    /// One for each time that the sides have been halved.
    cuts: Vec<Cut>,
    sample: Sample,
    easy_samples: u32,
    tries: u32,
}

/// The seconds that a frame was busy just before a cut, and just after.
struct Cut {
    before: f32,
    after: Option<f32>,
}

#[derive(Default)]
struct Sample {
    time: Duration,
    busy: Duration,
    frames: u32,
    late: u32,
}

impl Resolution {
    /// The pixels for the coming frame, going by what the last one took.
    pub fn for_frame(
        &mut self,
        engine: &mut Engine<dyn Program + '_>,
        input: &FrameInput,
    ) -> IVec2 {
        // Taken, since a paused frame runs no stage.
        let (stages, settings) = (mem::take(&mut engine.stopwatch.stages), &engine.settings);
        let cost = Cost {
            elapsed: input.elapsed,
            period: period(settings.nominal_frame_rate()),
            busy: stages.iter().sum::<Duration>() + input.present_took,
            drawing: stages[Stage::Render as usize] + input.present_took,
        };
        let kept = settings.background.is_none() && !settings.follow_window;
        self.choose(engine.ctx.size(), input.resolution, kept, cost)
    }

    /// The pixels for a canvas of `size` that fills `window`. `kept` says that its picture is not
    /// drawn afresh each frame.
    fn choose(&mut self, size: Vec2, window: IVec2, kept: bool, cost: Cost) -> IVec2 {
        let held = self.window.1.saturating_add(cost.elapsed);
        self.window = (
            window,
            if window == self.window.0 {
                held
            } else {
                Duration::ZERO
            },
        );
        if !kept || self.settled == IVec2::ZERO || self.window.1 >= SETTLING {
            self.settled = window;
        }
        self.judge(cost, self.pixels(size) != IVec2::ZERO);
        self.pixels(size)
    }

    /// Zero stands for the canvas's own pixels.
    fn pixels(&self, size: Vec2) -> IVec2 {
        let pixels = self.settled >> self.cuts.len() as i32;
        // A cut that leaves little more than the canvas is not worth drawing twice for.
        let least = if self.cuts.is_empty() {
            size
        } else {
            size * 1.25
        };
        if pixels.as_vec2().cmpgt(least).any() {
            pixels
        } else {
            IVec2::ZERO
        }
    }

    fn judge(&mut self, cost: Cost, can_cut: bool) {
        // Few screens show more than 60 frames a second, whatever the program asks for.
        let period = cost.period.max(Duration::from_secs(1) / 60);
        let late = cost.elapsed > period * 9 / 8 && cost.busy > period && cost.drawing > period / 4;
        let sample = &mut self.sample;
        sample.time += cost.elapsed.min(SAMPLE / 5);
        sample.busy += cost.busy.min(SAMPLE);
        sample.frames += 1;
        sample.late += u32::from(late);
        if sample.time < SAMPLE {
            return;
        }
        let sample = mem::take(sample);
        let busy = sample.busy.as_secs_f32() / sample.frames as f32;
        // What the last cut saved tells what undoing it would cost, so a steady load stays cut.
        let easy = self.cuts.last_mut().is_some_and(|cut| {
            let after = *cut.after.get_or_insert(busy);
            busy * cut.before / after < 0.7 * period.as_secs_f32()
        });
        self.easy_samples = if easy { self.easy_samples + 1 } else { 0 };
        if can_cut && sample.late * 4 >= sample.frames * 3 {
            self.cuts.push(Cut {
                before: busy,
                after: None,
            });
        } else if self.easy_samples >= PATIENCE << self.tries.min(8) {
            self.cuts.pop();
            (self.easy_samples, self.tries) = (0, self.tries + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{ivec2, vec2};

    const SIZE: Vec2 = vec2(800.0, 450.0);
    const WINDOW: IVec2 = ivec2(3840, 2160);

    fn cost(updating: f32, drawing: f32) -> Cost {
        let [busy, drawing] =
            [updating + drawing, drawing].map(|ms| Duration::from_secs_f32(ms / 1e3));
        let period = Duration::from_secs(1) / 60;
        Cost {
            elapsed: busy.max(period),
            period,
            busy,
            drawing,
        }
    }

    /// Each width chosen in a minute, where `load(seconds, megapixels)` is what a frame costs.
    fn widths(load: impl Fn(f32, f32) -> Cost) -> Vec<i32> {
        let (mut resolution, mut pixels, mut time) = (Resolution::default(), WINDOW, 0.0);
        let mut widths = Vec::new();
        while time < 60.0 {
            let megapixels = pixels.as_vec2().max(SIZE).element_product() / 1e6;
            let cost = load(time, megapixels);
            time += cost.elapsed.as_secs_f32();
            pixels = resolution.choose(SIZE, WINDOW, false, cost);
            widths.push(pixels.x);
        }
        widths.dedup();
        widths
    }

    #[test]
    fn a_steady_load_gives_up_as_much_as_it_must_and_never_goes_back() {
        for tenths in 1..400 {
            let per_megapixel = tenths as f32 / 10.0;
            let widths = widths(|_, pixels| cost(0.0, pixels * per_megapixel));
            // A frame is late from 18.75 ms, and the sizes have 8.29 and 2.07 megapixels.
            let steps = [2.26, 9.04]
                .iter()
                .filter(|&&most| per_megapixel > most)
                .count();
            assert_eq!(widths, [3840, 1920, 0][..=steps], "{per_megapixel}");
        }
    }

    #[test]
    fn a_stall_or_a_slow_update_costs_no_pixels() {
        let stall = |time, _| {
            cost(
                0.0,
                if (5.0..5.1).contains(&time) {
                    3000.0
                } else {
                    2.0
                },
            )
        };
        assert_eq!(widths(stall), [3840]);
        assert_eq!(widths(|_, _| cost(40.0, 2.0)), [3840]);
    }

    #[test]
    fn pixels_come_back_when_the_load_has_passed() {
        let load = |time, pixels| cost(0.0, pixels * if time < 10.0 { 5.0 } else { 0.5 });
        assert_eq!(widths(load), [3840, 1920, 3840]);
    }

    #[test]
    fn a_kept_picture_is_scaled_once_for_a_whole_drag() {
        let mut resolution = Resolution::default();
        let mut widths: Vec<_> = (60..200)
            .map(|step| {
                resolution
                    .choose(SIZE, ivec2(16, 9) * step.min(150), true, cost(0.0, 1.0))
                    .x
            })
            .collect();
        widths.dedup();
        assert_eq!(widths, [960, 2400]);
    }
}
