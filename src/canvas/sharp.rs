//! Drawing at the window's own pixels.
//!
//! A canvas always has one pixel a unit, so nothing that a program can read depends on its window.
//! To be sharp it has a larger twin, on which the gate repeats each call under a scale. Calls are
//! only recorded until pixels are read, so usually it is the twin alone that is ever drawn.
//!
//! Calls that work on the grid of units change the canvas alone, and the twin catches up later.

use super::geometry::{Matrix, Point, whole};
use super::scope::{Outer, Scope};
use super::{Canvas, Sprite};
use crate::math::{IVec2, MAX_SIDE, Rect, Vec2};
use crate::raster::{Area, Blend, Color};

/// Catching up looks at every pixel. A frame that needs it more often than this is not sharp.
const MAX_CATCH_UPS: u32 = 8;

/// Repeating `set_pixel` on the twin pays until one pixel in this many has been set.
const PIXELS_PER_DOT: usize = 128;

pub(super) struct Sharp {
    pub twin: Canvas,
    /// The twin's pixels to one unit.
    scale: f64,
    state: State,
    /// What the twin's scopes will go back to.
    pub outer: Vec<Outer>,
    /// The canvas as it was when the state became `Patched`.
    before: Vec<u32>,
    /// Working memory for patching.
    columns: Vec<usize>,
    differs: Vec<bool>,
    /// For colours that go onto both canvases.
    pub spare: Canvas,
    catch_ups: u32,
    dots: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// The twin is out of date, and the canvas is the whole picture.
    Coarse,
    /// The twin is up to date, but shows nothing finer than the canvas.
    Plain,
    /// The twin is up to date.
    Fine,
    /// The twin is up to date except where the canvas differs from `before`.
    Patched,
}

impl Sharp {
    fn new(pixels: IVec2, scale: f64) -> Box<Self> {
        Box::new(Self {
            twin: Canvas::new(pixels.x, pixels.y),
            scale,
            state: State::Coarse,
            outer: Vec::new(),
            before: Vec::new(),
            columns: Vec::new(),
            differs: Vec::new(),
            spare: Canvas::new(1, 1),
            catch_ups: 0,
            dots: 0,
        })
    }

    /// From the canvas's pixels to the twin's.
    pub fn matrix(&self) -> Matrix {
        Matrix::upright(Point::splat(self.scale), Point::ZERO)
    }

    fn whole_scope(&self) -> Scope {
        Scope::new(self.twin.surface.area()).with_matrix(self.matrix())
    }

    pub fn reset_scopes(&mut self) {
        self.outer.clear();
        self.twin.reset_scopes();
        self.twin.scope = self.whole_scope();
    }

    /// Whether the canvas can change alone, with nothing to note.
    pub fn is_behind(&self) -> bool {
        matches!(self.state, State::Coarse | State::Patched)
    }

    pub fn has_detail(&self) -> bool {
        matches!(self.state, State::Fine | State::Patched)
    }

    /// Makes the twin show the picture on `canvas`, ready for more. False if it has given up.
    #[inline]
    pub fn catch_up(&mut self, canvas: &mut Canvas) -> bool {
        if self.is_behind() {
            if self.catch_ups >= MAX_CATCH_UPS && self.state == State::Coarse {
                return false;
            }
            self.copy_changes(canvas);
        }
        self.state = State::Fine;
        true
    }

    #[cold]
    fn copy_changes(&mut self, canvas: &mut Canvas) {
        canvas.restore_corners();
        self.twin.restore_corners();
        (self.catch_ups, self.dots) = (self.catch_ups + 1, 0);
        if self.state == State::Coarse {
            self.twin.fill_with(canvas);
        } else {
            self.patch(canvas);
        }
    }

    /// Enlarges each changed pixel onto the twin. Its neighbours go too: the twin's ink may reach
    /// into them, and would be left behind when a program paints over a shape.
    fn patch(&mut self, canvas: &mut Canvas) {
        let (width, height) = (canvas.surface.width, canvas.surface.height);
        let (now, before, scale) = (&*canvas.surface.pixels(), &self.before, self.scale);
        let row = |y: usize| y * width..(y + 1) * width;
        let (stride, rows) = (self.twin.surface.width, self.twin.surface.height);
        let twin = self.twin.surface.pixels();
        let edge = |unit: usize, limit: usize| (whole(unit as f64 * scale) as usize).min(limit);
        // For each of the twin's columns, the canvas's.
        let (columns, mut x) = (&mut self.columns, 0);
        columns.clear();
        while columns.len() < stride {
            x += 1;
            columns.resize(if x < width { edge(x, stride) } else { stride }, x - 1);
        }
        let mut changed = [false, false, now[row(0)] != before[row(0)]];
        for y in 0..height {
            let next = y + 1 < height && now[row(y + 1)] != before[row(y + 1)];
            changed = [changed[1], changed[2], next];
            let (top, bottom) = (edge(y, rows), edge(y + 1, rows));
            if changed == [false; 3] || top == bottom {
                continue;
            }
            let differs = &mut self.differs;
            differs.clear();
            differs.resize(width, false);
            for y in y.max(1) - 1..(y + 2).min(height) {
                let pairs = now[row(y)].iter().zip(&before[row(y)]);
                differs
                    .iter_mut()
                    .zip(pairs)
                    .for_each(|(any, (a, b))| *any |= a != b);
            }
            let (source, mut end) = (&now[row(y)], 0);
            for run in differs.chunk_by(bool::eq) {
                end += run.len();
                if run[0] {
                    let span = edge((end - run.len()).max(1) - 1, stride)..edge(end + 1, stride);
                    let first = top * stride + span.start..top * stride + span.end;
                    for (pixel, &x) in twin[first.clone()].iter_mut().zip(&columns[span]) {
                        *pixel = source[x];
                    }
                    for below in 1..bottom - top {
                        twin.copy_within(first.clone(), first.start + below * stride);
                    }
                }
            }
        }
    }

    /// Draws `area` of `source`, which has the canvas's size, in the same place on the twin.
    pub fn enlarge(twin: &mut Canvas, matrix: Matrix, source: &mut Canvas, how: Enlarge) {
        let Enlarge {
            area,
            blend,
            smooth,
        } = how;
        let corner = Vec2::new(area.left.into(), area.top.into());
        let rect = Rect::new(corner, (area.width(), area.height()));
        let (image, scope) = (source.lend().region(rect), twin.scope);
        twin.scope = Scope {
            blend,
            ..scope.with_matrix(matrix)
        };
        if blend == Blend::Replace {
            // The same, but faster, and it drops the calls that would be painted over.
            twin.with_clip(rect, |twin| twin.clear(Color::TRANSPARENT));
            twin.scope.blend = Blend::Alpha;
        }
        twin.draw(Sprite::new(&image).smooth(smooth), corner);
        twin.scope = scope;
        // Otherwise `source` would have to copy its pixels to change them.
        twin.flush();
    }
}

/// Which pixels go onto the twin, and how.
pub(super) struct Enlarge {
    pub area: Area,
    pub blend: Blend,
    pub smooth: bool,
}

/// The twin's size and scale for a canvas of `size` that is shown on `pixels`, if it needs one.
fn twin_size(size: Vec2, pixels: IVec2) -> Option<(IVec2, f64)> {
    // The longer side has lost less to rounding. One scale for both keeps circles round.
    let long = usize::from(size.y > size.x);
    let (size, pixels) = (
        size.to_array().map(f64::from),
        pixels.min(IVec2::splat(MAX_SIDE as i32)),
    );
    let scale = pixels[long] as f64 / size[long];
    // The canvas must reach the last pixel of the shorter side too.
    let reaching = scale.max((pixels[1 - long] as f64 - 0.49) / size[1 - long]);
    let excess = |axis: usize| size[axis] * reaching - pixels[axis] as f64;
    let fitted = if excess(0).max(excess(1)) <= 2.0 {
        (pixels, reaching)
    } else {
        (IVec2::from(size.map(|side| whole(side * scale))), scale)
    };
    (scale > 1.0).then_some(fitted)
}

impl Canvas {
    /// Begins a frame of `size` units, to be drawn on `resolution` pixels if those are more. The
    /// picture stays, at the top left, and what is new is `background`.
    pub(crate) fn fit(&mut self, size: Vec2, resolution: IVec2, background: Color) {
        let wanted = twin_size(size, resolution);
        let has = |sharp: &Sharp| (sharp.twin.size().as_ivec2(), sharp.scale);
        let resized = self.size() != size;
        if resized || self.sharp.as_deref().map(has) != wanted {
            let mut old = self.sharp.take().filter(|old| old.has_detail());
            if let Some(old) = &mut old {
                old.catch_up(self);
            }
            if resized {
                let mut new = Self::new(size.x, size.y);
                new.clear(background);
                new.draw(Sprite::new(self.lend()), Vec2::ZERO);
                self.surface = new.surface;
            }
            self.sharp = wanted.map(|(pixels, scale)| Sharp::new(pixels, scale));
            if let Some((new, mut old)) = self.sharp.as_mut().zip(old) {
                let growth = new.scale / old.scale;
                // A canvas that follows its window has the same scale but for rounding.
                let same = resized && (growth - 1.0).abs() < 0.01;
                let picture = Sprite::new(old.twin.lend()).smooth(true);
                new.twin.clear(background);
                new.twin.with_blend(Blend::Replace, |twin| {
                    twin.draw(picture.scale(if same { 1.0 } else { growth }), Vec2::ZERO);
                });
                new.state = State::Fine;
            }
        }
        if let Some(sharp) = &mut self.sharp {
            (sharp.catch_ups, sharp.dots) = (0, 0);
        }
        self.reset_scopes();
    }

    /// The picture with the most detail: the twin, or else this canvas.
    pub(crate) fn sharpest(&mut self) -> &mut Canvas {
        if let Some(mut sharp) = self.sharp.take_if(|sharp| sharp.state == State::Patched) {
            sharp.catch_up(self);
            self.sharp = Some(sharp);
            self.update_gate();
        }
        if self.sharp.as_ref().is_none_or(|sharp| sharp.is_behind()) {
            return self;
        }
        &mut self.sharp.as_mut().expect("it was just there").twin
    }

    pub(crate) fn has_twin(&self) -> bool {
        self.sharp.is_some()
    }

    /// Takes the picture of `other`, with its detail, to be drawn over on `resolution` pixels.
    pub(crate) fn copy_sharply(&mut self, other: &mut Self, resolution: IVec2) {
        if let Some(sharp) = &mut self.sharp {
            sharp.state = State::Coarse;
        }
        self.copy_from(other);
        self.fit(other.size(), resolution, Color::TRANSPARENT);
        let other = other.sharpest();
        if let Some(sharp) = &mut self.sharp
            && sharp.twin.size() == other.size()
        {
            sharp.twin.copy_from(other);
            sharp.state = State::Fine;
            self.reset_scopes();
        }
    }

    /// The canvas is about to change alone.
    pub(super) fn leave_twin_behind(&mut self) {
        if self.sharp.as_ref().is_none_or(|sharp| sharp.is_behind()) {
            return;
        }
        self.restore_corners();
        if let Some(sharp) = &mut self.sharp {
            if sharp.state == State::Fine && sharp.catch_ups < MAX_CATCH_UPS {
                sharp.before.clear();
                sharp.before.extend_from_slice(self.surface.pixels());
                sharp.state = State::Patched;
            } else {
                sharp.state = State::Coarse;
            }
        }
        self.update_gate();
    }

    /// Every pixel is about to be replaced, on the twin `too` or on the canvas alone.
    pub(super) fn forget_detail(&mut self, too: bool) {
        if let Some(sharp) = self.sharp.as_mut().filter(|_| !self.gate.blind) {
            sharp.state = if too { State::Plain } else { State::Coarse };
            self.update_gate();
        }
    }

    /// Counts a `set_pixel`, and says whether there have been so few that the twin repeats them.
    pub(super) fn twin_takes_dot(&mut self) -> bool {
        let most = self.surface.width * self.surface.height / PIXELS_PER_DOT;
        self.sharp.as_mut().is_some_and(|sharp| {
            sharp.dots += 1;
            !sharp.is_behind() && sharp.dots <= most
        })
    }

    /// Makes a `call` that draws nothing finer than a unit, and so is no reason to catch up.
    pub(super) fn adding_no_detail(&mut self, call: &dyn Fn(&mut Self)) {
        let state = self.sharp.as_ref().map(|sharp| sharp.state);
        let coarse = self.sharp.take_if(|_| state == Some(State::Coarse));
        call(self);
        if coarse.is_some() {
            self.sharp = coarse;
            self.update_gate();
        } else if let Some(sharp) = &mut self.sharp
            && (state, sharp.state) == (Some(State::Plain), State::Fine)
        {
            sharp.state = State::Plain;
        }
    }

    /// For a call on the grid of units that must keep the detail around or under it: the twin, up
    /// to date, for the caller to put back. With no detail to keep, the twin is left behind.
    pub(super) fn take_detailed_twin(&mut self) -> Option<Box<Sharp>> {
        let smooth = !self.pixel_art;
        let mut sharp = self.sharp.take_if(|sharp| smooth && sharp.has_detail());
        match &mut sharp {
            Some(sharp) => _ = sharp.catch_up(self),
            None => self.leave_twin_behind(),
        }
        sharp
    }
}
