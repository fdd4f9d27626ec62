//! The outlines of objects, and the collision shapes of tiles.

use anyhow::{Context, Result};

use super::element::Element;
use super::values;
use crate::kit::map::data::Shape;
use crate::math::{Rect, Vec2, vec2};

/// A quarter of a circle, written out since `sin` differs between platforms.
const ARC: [Vec2; 5] = [
    vec2(1.0, 0.0),
    vec2(0.923_88, 0.382_68),
    Vec2::splat(std::f32::consts::FRAC_1_SQRT_2),
    vec2(0.382_68, 0.923_88),
    vec2(0.0, 1.0),
];

/// What an object in the collision editor blocks of a tile of `size`, and the box around that in
/// pixels. A point blocks nothing.
pub(super) fn collision(object: &Element, size: Vec2) -> Result<Option<(Shape, Rect)>> {
    let is = |name| object.child(name).is_some();
    let mut points = outline(object, Vec2::ZERO, Vec2::ZERO)?;
    if is("ellipse") || is("capsule") {
        let half = vec2(object.or("width", 0.0)?, object.or("height", 0.0)?) / 2.0;
        let radius = if is("ellipse") {
            half
        } else {
            Vec2::splat(half.min_element())
        };
        let quarters = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter();
        let quarter = |turn: Vec2| {
            let middle = half + turn.rotate(Vec2::ONE) * (half - radius);
            ARC.map(|point| middle + turn.rotate(point) * radius)
        };
        points = quarters.flat_map(quarter).collect();
        place(object, &mut points)?;
    }
    let around = bounds(&points);
    let is_box = !["ellipse", "capsule", "polygon", "polyline"]
        .into_iter()
        .any(is)
        && object.or("rotation", 0.0)? % 90.0 == 0.0;
    if around.size == Vec2::ZERO {
        return Ok(None);
    } else if is_box {
        let part = Rect::new(around.pos / size, around.size / size);
        return Ok(Some((Shape::Box(part), around)));
    }
    // A corner put by hand this near the tile's border was meant to be on it.
    let snap = |n: f32| {
        if (n - n.round()).abs() < 1.0 / 32.0 {
            n.round()
        } else {
            n
        }
    };
    points.iter_mut().for_each(|p| *p = (*p / size).map(snap));
    if is("polyline") && points.first() != points.last() {
        points.extend(points.clone().into_iter().rev());
    }
    let edges = points.iter().zip(points.iter().cycle().skip(1));
    if edges.map(|(a, b)| a.perp_dot(*b)).sum::<f32>() < 0.0 {
        points.reverse();
    }
    Ok(Some((Shape::Polygon(points), around)))
}

/// The object's points where they lie in its layer. `size` stands in if it states none.
pub(super) fn outline(object: &Element, anchor: Vec2, size: Vec2) -> Result<Vec<Vec2>> {
    let mut shapes = object.children.iter().rev();
    let mut points = match shapes.find(|child| matches!(&*child.name, "polygon" | "polyline")) {
        Some(shape) => (shape.get("points").split_whitespace())
            .map(|text| point(text).with_context(|| format!("{text:?} is not a point")))
            .collect::<Result<_>>()?,
        None => {
            let size = vec2(object.or("width", size.x)?, object.or("height", size.y)?);
            let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
            corners.map(|corner| (corner - anchor) * size).to_vec()
        }
    };
    place(object, &mut points)?;
    Ok(points)
}

/// Moves and turns an object's own points as it says.
fn place(object: &Element, points: &mut [Vec2]) -> Result<()> {
    let pos = values::pair(object, "", 0.0)?;
    // In `f64`, so that a quarter turn leaves whole numbers whole.
    let (sin, cos) = object.or("rotation", 0.0_f64)?.to_radians().sin_cos();
    let turn = vec2(cos as f32, sin as f32);
    points.iter_mut().for_each(|p| *p = pos + turn.rotate(*p));
    Ok(())
}

fn point(text: &str) -> Option<Vec2> {
    let (x, y) = text.split_once(',')?;
    Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
}

pub(super) fn bounds(points: &[Vec2]) -> Rect {
    let min = points.iter().copied().reduce(Vec2::min).unwrap_or_default();
    let max = points.iter().copied().fold(min, Vec2::max);
    Rect::new(min, max - min)
}
