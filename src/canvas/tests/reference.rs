//! The plain reference: blending in `f64`, and shapes as tests of single points.

use std::f32::consts::TAU;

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

fn winds_around(points: &[Vec2], p: Vec2) -> bool {
    let sides = points.iter().zip(points.iter().cycle().skip(1));
    let crossing = |(a, b): (&Vec2, &Vec2)| {
        let side = (b - a).perp_dot(p - a);
        i32::from(a.y <= p.y && b.y > p.y && side > 0.0)
            - i32::from(a.y > p.y && b.y <= p.y && side < 0.0)
    };
    sides.map(crossing).sum::<i32>() != 0
}

/// Beside a segment, or in the wedge that a round join fills.
fn in_stroke(points: &[Vec2], width: f32, p: Vec2) -> bool {
    let beside = |pair: &[Vec2]| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        (0.0..span.length_squared()).contains(&offset.dot(span))
            && offset.perp_dot(span).abs() < span.length() * width / 2.0
    };
    let in_join = |three: &[Vec2]| {
        let offset = p - three[1];
        offset.length() < width / 2.0
            && offset.dot(three[1] - three[0]) >= 0.0
            && offset.dot(three[2] - three[1]) <= 0.0
    };
    points.windows(2).any(beside) || points.windows(3).any(in_join)
}

fn distance_to_chain(points: &[Vec2], p: Vec2) -> f32 {
    let to_segment = |pair: &[Vec2]| {
        let (span, offset) = (pair[1] - pair[0], p - pair[0]);
        offset.distance(span * (offset.dot(span) / span.length_squared()).clamp(0.0, 1.0))
    };
    points.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

impl Figure {
    /// A test of whether a point is painted.
    pub fn interior(&self) -> Box<dyn Fn(Vec2) -> bool> {
        let stroke = self.1;
        let painted = move |depth: f32| depth > 0.0 && depth < stroke.unwrap_or(f32::MAX);
        let chain = move |points: Vec<Vec2>| -> Box<dyn Fn(Vec2) -> bool> {
            Box::new(move |p| {
                stroke.map_or_else(
                    || winds_around(&points, p),
                    |width| in_stroke(&points, width, p),
                )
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
                    ((p - center) / radii).length() < 1.0
                        && painted(distance_to_chain(&quarter, (p - center).abs()) + 1e-6)
                })
            }
            Shape::Arc(center, radius, start, sweep) => Box::new(move |p| {
                let turned = (((p - center).to_angle() - start) * sweep.signum()).rem_euclid(TAU);
                turned <= sweep.abs() && painted(radius - p.distance(center))
            }),
            Shape::Triangle([a, b, c]) => Box::new(move |p| {
                winds_around(&[a, b, c], p) && painted(distance_to_chain(&[a, b, c, a], p) + 1e-6)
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
