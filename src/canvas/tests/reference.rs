//! The plain reference: blending in `f64`, and shapes as tests of single points.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use super::calls::{Figure, Shape};
use super::*;

pub type Channels = [f64; 4];

pub fn channels(pixel: u32) -> Channels {
    pixel.to_le_bytes().map(|byte| f64::from(byte) / 255.0)
}

pub fn pack(channels: Channels) -> u32 {
    u32::from_le_bytes(channels.map(|channel| (channel * 255.0).round() as u8))
}

/// Premultiplied, and not rounded.
pub fn exact(color: Color) -> Channels {
    let alpha = f64::from(color.a) / 255.0;
    channels(color.with_alpha(1.0).bits()).map(|channel| channel * alpha)
}

pub fn blend(mode: Blend, below: u32, above: Channels, coverage: f64) -> u32 {
    let below = channels(below);
    pack(std::array::from_fn(|index| {
        let (a, b, alpha) = (above[index] * coverage, below[index], above[3] * coverage);
        match mode {
            Blend::Alpha => a + b * (1.0 - alpha),
            Blend::Add => a + b,
            Blend::Multiply => a * b + a * (1.0 - below[3]) + b * (1.0 - alpha),
            Blend::Replace => a + b * (1.0 - coverage),
        }
    }))
}

fn winding(points: &[Vec2], p: Vec2) -> i32 {
    let sides = points.iter().zip(points.iter().cycle().skip(1));
    let crossing = |(a, b): (&Vec2, &Vec2)| {
        let side = (b - a).perp_dot(p - a);
        i32::from(a.y <= p.y && b.y > p.y && side > 0.0)
            - i32::from(a.y > p.y && b.y <= p.y && side < 0.0)
    };
    sides.map(crossing).sum()
}

/// How many segments `p` is beside, and how many of the wedges that round joins fill it is in.
fn stroke_layers(points: &[Vec2], width: f32, p: Vec2) -> i32 {
    let beside = |pair: &&[Vec2]| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        (0.0..span.length_squared()).contains(&offset.dot(span))
            && offset.perp_dot(span).abs() < span.length() * width / 2.0
    };
    let in_join = |three: &&[Vec2]| {
        let offset = p - three[1];
        offset.length() < width / 2.0
            && offset.dot(three[1] - three[0]) >= 0.0
            && offset.dot(three[2] - three[1]) <= 0.0
    };
    (points.windows(2).filter(beside).count() + points.windows(3).filter(in_join).count()) as i32
}

fn distance_to_chain(points: &[Vec2], p: Vec2) -> f32 {
    let to_segment = |pair: &[Vec2]| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        offset.distance(span * (offset.dot(span) / span.length_squared()).clamp(0.0, 1.0))
    };
    points.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

/// How many times a shape winds around a point.
type Winding = Box<dyn Fn(Vec2) -> i32>;

fn in_round_rect(half: Vec2, radii: Vec2, offset: Vec2) -> bool {
    let beyond = (offset.abs() - half + radii).max(Vec2::ZERO);
    offset.abs().cmplt(half).all() && (beyond == Vec2::ZERO || (beyond / radii).length() < 1.0)
}

/// Fibonacci lattices, as a step and a count. They spread samples evenly and favour no angle.
pub const COARSE: [i32; 2] = [8, 13];
pub const FINE: [i32; 2] = [233, 377];

/// A figure under a transform, sampled on the canvas.
pub struct Placed {
    winding: Winding,
    /// Where edges meet in one pixel, a filled outline's areas add or cancel.
    signed: bool,
}

impl Placed {
    pub fn new(figure: &Figure, transform: Affine2) -> Self {
        let (axes, inverse) = (transform.matrix2, transform.inverse());
        let upright = axes.x_axis.abs().min_element() + axes.y_axis.abs().min_element() < 1e-5;
        let winding: Winding = match *figure {
            // The edges of an upright rectangle and of its hole go to the nearest whole pixel.
            Figure(Shape::Rect(pos, size, radius), stroke) if upright => {
                let whole = |v: Vec2| (v + 0.502).floor();
                let [a, b] = [pos, pos + size].map(|p| whole(transform.transform_point2(p)));
                let (half, scale) = ((b - a).abs() / 2.0, (axes * Vec2::ONE).abs());
                let width = whole(scale * stroke.unwrap_or(1e6)).max(Vec2::ONE);
                let mut radii = (scale * radius.min(size.abs().min_element() / 2.0)).min(half);
                if (scale.x - scale.y).abs() < 1e-5 {
                    radii = Vec2::splat(radii.min_element());
                }
                // A corner that is round by half a pixel or less stays square.
                radii *= f32::from(radii.min_element() > 0.5);
                let inner = (radii - width).max(Vec2::ZERO);
                Box::new(move |p| {
                    let offset = p - a.midpoint(b);
                    i32::from(
                        in_round_rect(half, radii, offset)
                            && !in_round_rect(half - width, inner, offset),
                    )
                })
            }
            _ => {
                let winding = figure.winding();
                Box::new(move |p| winding(inverse.transform_point2(p)))
            }
        };
        Self {
            winding,
            signed: figure.1.is_none(),
        }
    }

    /// Samples the square of `side` around `center`.
    fn samples(
        &self,
        center: Vec2,
        side: f32,
        [step, count]: [i32; 2],
    ) -> impl Iterator<Item = i32> {
        (0..count).map(move |index| {
            let unit = (vec2(index as f32, (index * step % count) as f32) + 0.5) / count as f32;
            (self.winding)(center + (unit - 0.5) * side)
        })
    }

    /// Whether the square of `side` around `center` is painted, if the samples all agree.
    pub fn is_inside(&self, center: Vec2, side: f32, lattice: [i32; 2]) -> Option<bool> {
        let first = (self.winding)(center);
        let same = |winding: i32| {
            if self.signed {
                winding == first
            } else {
                (winding == 0) == (first == 0)
            }
        };
        self.samples(center, side, lattice)
            .all(same)
            .then_some(first != 0)
    }

    /// How much of the pixel around `center` is covered, to within 0.015. It is a range only
    /// where parts of a stroke overlap.
    pub fn coverage(&self, center: Vec2) -> RangeInclusive<f32> {
        let (mut hits, mut sum) = (0.0, 0.0_f32);
        for winding in self.samples(center, 1.0, FINE) {
            (hits, sum) = (hits + f32::from(winding != 0), sum + winding as f32);
        }
        let most = (sum.abs() / FINE[1] as f32).min(1.0);
        (if self.signed {
            most
        } else {
            hits / FINE[1] as f32
        })..=most
    }
}

impl Figure {
    fn winding(&self) -> Winding {
        let stroke = self.1;
        let painted =
            move |depth: f32| i32::from(depth > 0.0 && depth < stroke.unwrap_or(f32::MAX));
        let chain = move |points: Vec<Vec2>| -> Winding {
            Box::new(move |p| match stroke {
                Some(width) => stroke_layers(&points, width, p),
                None => winding(&points, p),
            })
        };
        match self.0.clone() {
            Shape::Rect(pos, size, radius) => Box::new(move |p| {
                let radius = radius.min(size.abs().min_element() / 2.0);
                let beyond = (p - pos - size / 2.0).abs() - size.abs() / 2.0 + radius;
                painted(radius - beyond.max(Vec2::ZERO).length() - beyond.max_element().min(0.0))
            }),
            Shape::Circle(center, radius) => {
                Box::new(move |p| painted(radius - p.distance(center)))
            }
            Shape::Ellipse(center, radii) => {
                let quarter: Vec<_> = (0..=40)
                    .map(|step| Vec2::from_angle(step as f32 * TAU / 160.0) * radii.abs())
                    .collect();
                Box::new(move |p| {
                    if ((p - center) / radii).length() < 1.0 {
                        painted(distance_to_chain(&quarter, (p - center).abs()) + 1e-6)
                    } else {
                        0
                    }
                })
            }
            Shape::Arc(center, radius, start, sweep) => Box::new(move |p| {
                let turned = (((p - center).to_angle() - start) * sweep.signum()).rem_euclid(TAU);
                i32::from(turned <= sweep.abs()) * painted(radius - p.distance(center))
            }),
            Shape::Triangle([a, b, c]) => Box::new(move |p| {
                winding(&[a, b, c], p).abs() * painted(distance_to_chain(&[a, b, c, a], p) + 1e-6)
            }),
            Shape::Points(points) => chain(points),
            Shape::Line(from, to) => chain(vec![from, to]),
            Shape::Cubic([a, b, c, d]) => {
                let at = |t: f32, s: f32| {
                    a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t
                };
                chain(
                    (0..=100)
                        .map(|step| at(step as f32 / 100.0, 1.0 - step as f32 / 100.0))
                        .collect(),
                )
            }
        }
    }
}
