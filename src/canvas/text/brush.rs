//! One glyph onto pixels: as a stamp made for its size on screen, or else as an outline.

use super::layout::Layout;
use super::shape::{Fit, Shape};
use crate::canvas::{Canvas, Sprite};
use crate::math::{Affine2, Vec2};
use crate::raster::{Blend, Color};

/// Above this size on screen, glyphs are filled as outlines, which costs only what is visible.
const MAX_STAMP_SIZE: f32 = 256.0;
/// Stamps are made for sizes and positions in these fractions of a pixel.
const SIZE_STEPS: f32 = 16.0;
const SHIFT_STEPS: i32 = 4;
/// An outline is this share of the size, unless the font is blocky.
const BORDER: f32 = 1.0 / 16.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layer {
    Shadow { outlined: bool },
    Outline,
    Letters,
}

/// How shapes are made and put down. Lengths are in the canvas's units unless they say pixels.
pub(super) struct Brush {
    pub crisp: bool,
    zoom: f32,
    pub size: f32,
    /// The size on screen in `SIZE_STEPS` of a pixel, or 0 if stamps will not do.
    size_step: u32,
    /// The thickness of an outline, and whether its corners are square.
    border: f32,
    square: bool,
    pub color: Color,
    /// How much wider than the letters this layer is; `None` for the letters themselves.
    growth: Option<f32>,
    pub drop: f32,
    /// The line's start on its baseline, and the same in whole pixels.
    pub origin: Vec2,
    pub pixel: Vec2,
}

impl Brush {
    pub fn new(canvas: &Canvas, layout: &Layout) -> Self {
        let [zoom, skew_y, skew_x, zoom_y] = canvas.transform().matrix2.to_cols_array();
        let pixels = layout.size * zoom;
        // A window's scale may differ a little between the axes. Under `Replace`, a stamp would
        // also replace the clear pixels around its glyph.
        let stamps = [skew_x, skew_y] == [0.0; 2]
            && (zoom_y / zoom - 1.0).abs() < 0.01
            && (1.0..=MAX_STAMP_SIZE).contains(&pixels)
            && canvas.blend() != Blend::Replace;
        let metrics = layout.chain.first.metrics;
        let square = metrics.blocky || canvas.pixel_art;
        let mut border = layout.size
            * if metrics.blocky {
                1.0 / metrics.em
            } else {
                BORDER
            };
        if stamps {
            let steps = if square { 1.0 } else { 4.0 };
            border = ((border * zoom * steps).round() / steps).clamp(1.0, 64.0) / zoom;
        }
        Self {
            crisp: canvas.pixel_art,
            zoom,
            size: layout.size,
            size_step: if stamps { size_step(pixels) } else { 0 },
            border,
            square,
            color: Color::WHITE,
            growth: None,
            drop: 0.0,
            origin: Vec2::ZERO,
            pixel: Vec2::ZERO,
        }
    }

    pub fn start_layer(&mut self, layer: Layer, color: Color) {
        let border = self.border;
        self.color = color;
        (self.growth, self.drop) = match layer {
            Layer::Shadow { outlined: false } => (Some(0.0), border),
            Layer::Shadow { outlined: true } => (Some(border), border),
            Layer::Outline => (Some(border), 0.0),
            Layer::Letters => (None, 0.0),
        };
    }

    /// All that a shape depends on but its glyph, with the lowest bits free for its shift.
    pub fn how(&self) -> u64 {
        let growth = self
            .growth
            .map_or(0, |n| 1 + (n / self.size * 4096.0).round() as u64);
        let (square, crisp) = (self.square as u64, self.crisp as u64);
        growth << 24 | (self.size_step as u64) << 4 | square << 3 | crisp << 2
    }

    /// A distance along the line as whole pixels, and `SHIFT_STEPS` of one more.
    #[inline(always)]
    pub fn split(&self, x: f32, shifts: bool) -> (i32, i32) {
        // A cast rounds down only above 0, and an accent may lie a little left of its line.
        const AHEAD: i32 = 4096;
        let pixels = x * self.zoom;
        if self.size_step == 0 {
            // Only stamps are placed in pixels, and an outline may lie past any `i32`.
            (0, 0)
        } else if shifts {
            let steps = (pixels * SHIFT_STEPS as f32 + (AHEAD as f32 + 0.5)) as i32 - AHEAD;
            (
                steps >> const { SHIFT_STEPS.ilog2() },
                steps & (SHIFT_STEPS - 1),
            )
        } else {
            ((pixels + (AHEAD as f32 + 0.5)) as i32 - AHEAD, 0)
        }
    }

    /// This layer's shape of a glyph whose face has `em` units to the em.
    #[cold]
    pub fn make(
        &self,
        em: f32,
        shift: i32,
        crisp: bool,
        letter: &dyn Fn(Option<Fit>) -> Option<Shape>,
    ) -> Option<Shape> {
        let shape = letter((self.size_step > 0).then_some(Fit {
            scale: self.size_step as f32 / SIZE_STEPS / em,
            shift: shift as f32 / SHIFT_STEPS as f32,
            crisp,
        }))?;
        let pixels_to_a_unit = match shape {
            Shape::Stamp(..) => self.zoom,
            _ => em / self.size,
        };
        Some(match self.growth {
            Some(growth) => {
                let radius = (growth * pixels_to_a_unit * 4.0).round() / 4.0;
                shape.silhouette(radius.min(64.0), self.square)
            }
            None => shape,
        })
    }

    /// Draws a shape at `offset` from the line's origin, whose x is `whole` in pixels.
    #[inline(always)]
    pub fn put(
        &self,
        canvas: &mut Canvas,
        shape: &Shape,
        em: f32,
        whole: i32,
        offset: Vec2,
        color: Color,
    ) {
        if let Shape::Stamp(image, corner) = shape {
            let down = if offset.y == 0.0 {
                0.0
            } else {
                (offset.y * self.zoom).round()
            };
            let pixel = Vec2 {
                x: self.pixel.x + whole as f32 + corner.x,
                y: self.pixel.y + down + corner.y,
            };
            canvas.stamp(image, pixel, color);
        } else {
            self.put_scaled(canvas, shape, self.size / em, offset, color);
        }
    }

    #[inline(never)]
    fn put_scaled(
        &self,
        canvas: &mut Canvas,
        shape: &Shape,
        unit: f32,
        offset: Vec2,
        color: Color,
    ) {
        let place = Affine2::from_cols(Vec2::X * unit, Vec2::Y * unit, self.origin + offset);
        let growth = self.growth.unwrap_or(0.0) / unit;
        canvas.with_transform(place, |canvas| match shape {
            Shape::Blank | Shape::Stamp(..) => {}
            Shape::Picture(image, corner, smooth) => {
                canvas.draw(Sprite::new(image).tint(color).smooth(*smooth), *corner);
            }
            Shape::Outline(curve) => {
                canvas.fill_path(curve, color);
                if growth > 0.0 {
                    canvas.stroke_path(curve, 2.0 * growth, color);
                }
            }
        });
    }
}

/// A size in `SIZE_STEPS`. Large ones keep only eight bits, so that a title which grows and shrinks
/// finds its stamps again.
fn size_step(pixels: f32) -> u32 {
    let steps = (pixels * SIZE_STEPS + 0.5) as u32;
    let coarse = 1 << steps.ilog2().saturating_sub(7);
    (steps + coarse / 2) / coarse * coarse
}
