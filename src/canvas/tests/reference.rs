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

/// Beside a segment, or in the wedge that a round join fills. At a join, each segment runs on
/// by `overlap`.
fn in_stroke(points: &[Vec2], width: f32, overlap: f32, p: Vec2) -> bool {
    let beside = |pair: &[Vec2]| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        (0.0..span.length_squared()).contains(&offset.dot(span))
            && offset.perp_dot(span).abs() < span.length() * width / 2.0
    };
    let in_join = |three: &[Vec2]| {
        let offset = p - three[1];
        offset.length_squared() < width * width / 4.0 && {
            let [past, into] = [0, 1].map(|at| offset.dot((three[at + 1] - three[at]).normalize()));
            past >= 0.0 && into <= 0.0
                || (0.0..overlap).contains(&past)
                || (0.0..overlap).contains(&-into)
        }
    };
    points.windows(2).any(beside) || points.windows(3).any(in_join)
}

fn distances(points: &[Vec2], p: Vec2) -> impl Iterator<Item = (f32, f32)> {
    points.windows(2).map(move |pair| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        let share = (offset.dot(span) / span.length_squared()).clamp(0.0, 1.0);
        (offset.distance(span * share), share)
    })
}

fn distance_to_chain(points: &[Vec2], p: Vec2) -> f32 {
    distances(points, p).fold(f32::MAX, |least, (distance, _)| least.min(distance))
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

fn samples(center: Vec2, side: f32, [step, count]: [i32; 2]) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |index| {
        let unit = (vec2(index as f32, (index * step % count) as f32) + 0.5) / count as f32;
        center + (unit - 0.5) * side
    })
}

/// A figure under a transform, sampled on the canvas.
pub struct Placed {
    winding: Winding,
    inverse: Affine2,
    /// The points and width of a stroke that has joins.
    chain: Option<(Vec<Vec2>, f32)>,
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
        let chain = figure
            .points()
            .filter(|points| points.len() > 2)
            .zip(figure.1);
        Self {
            winding,
            inverse,
            chain,
        }
    }

    /// Whether the square of `side` around `center` is painted, if the samples all agree.
    pub fn is_inside(&self, center: Vec2, side: f32, lattice: [i32; 2]) -> Option<bool> {
        let first = (self.winding)(center);
        samples(center, side, lattice)
            .all(|p| (self.winding)(p) == first)
            .then_some(first != 0)
    }

    /// How much of the pixel around `center` is covered, to within 0.015.
    ///
    /// Where a polygon's edges meet in one pixel, their areas add or cancel. Where several parts
    /// of a stroke do, the pixel may have as little as the largest part gives it.
    pub fn coverage(&self, center: Vec2) -> RangeInclusive<f32> {
        let mean = |winding: &dyn Fn(Vec2) -> i32| {
            let sum: i32 = samples(center, 1.0, FINE).map(winding).sum();
            (sum.abs() as f32 / FINE[1] as f32).min(1.0)
        };
        let exact = mean(&self.winding);
        let Some((points, width)) = &self.chain else {
            return exact..=exact;
        };
        let (back, axes) = (|p| self.inverse.transform_point2(p), self.inverse.matrix2);
        let pixel = axes.x_axis.length().max(axes.y_axis.length());
        let near: Vec<_> = distances(points, back(center)).collect();
        // Each part has one point that is nearer than its neighbours.
        let is_part = |at: &usize| match near[*at] {
            (distance, _) if distance > width / 2.0 + pixel => false,
            (_, 0.0) => *at == 0 || near[at - 1].1 == 1.0,
            (_, 1.0) => at + 1 == near.len(),
            _ => true,
        };
        let parts = (0..near.len()).filter(is_part).count().max(1);
        exact / parts as f32..=mean(&|p| in_stroke(points, *width, pixel / 2.0, back(p)).into())
    }
}

impl Figure {
    fn winding(&self) -> Winding {
        let stroke = self.1;
        let painted =
            move |depth: f32| i32::from(depth > 0.0 && depth < stroke.unwrap_or(f32::MAX));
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
            Shape::Points(_) | Shape::Line(..) | Shape::Cubic(_) => {
                let points = self.points().unwrap();
                Box::new(move |p| match stroke {
                    Some(width) => in_stroke(&points, width, 0.0, p).into(),
                    None => winding(&points, p),
                })
            }
        }
    }

    fn points(&self) -> Option<Vec<Vec2>> {
        match self.0.clone() {
            Shape::Points(points) => Some(points),
            Shape::Line(from, to) => Some(vec![from, to]),
            Shape::Cubic([a, b, c, d]) => {
                let at = |t: f32, s: f32| {
                    a * s * s * s + b * 3.0 * s * s * t + c * 3.0 * s * t * t + d * t * t * t
                };
                let shares = (0..=100).map(|step| step as f32 / 100.0);
                Some(shares.map(|t| at(t, 1.0 - t)).collect())
            }
            _ => None,
        }
    }
}
