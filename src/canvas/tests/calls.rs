//! Random draw calls and scopes, as data.

use super::*;

#[derive(Clone, Debug)]
pub enum Shape {
    /// Position, size and corner radius.
    Rect(Vec2, Vec2, f32),
    Circle(Vec2, f32),
    Ellipse(Vec2, Vec2),
    /// Centre, radius, start and sweep.
    Arc(Vec2, f32, f32, f32),
    Triangle([Vec2; 3]),
    /// A polygon if filled, and a polyline if stroked.
    Points(Vec<Vec2>),
    Line(Vec2, Vec2),
    Cubic([Vec2; 4]),
}

/// A shape and its stroke width, or `None` to fill it.
#[derive(Clone, Debug)]
pub struct Figure(pub Shape, pub Option<f32>);

impl Figure {
    pub fn random(rng: &mut Rng, size: Vec2) -> Self {
        let reach = [6.0, 40.0, 150.0][rng.below(3) as usize];
        Self::from_numbers(rng, &|rng| random_point(rng, size), &|rng| {
            rng.float(0.2..reach)
        })
    }

    pub fn from_numbers(
        rng: &mut Rng,
        point: &dyn Fn(&mut Rng) -> Vec2,
        length: &dyn Fn(&mut Rng) -> f32,
    ) -> Self {
        let size =
            |rng: &mut Rng| vec2(length(rng), length(rng)) * [1.0, -1.0][rng.below(2) as usize];
        let shape = match rng.below(9) {
            0 => Shape::Rect(point(rng), size(rng), 0.0),
            1 => Shape::Rect(point(rng), size(rng), length(rng) / 3.0),
            2 => Shape::Circle(point(rng), length(rng)),
            3 => Shape::Ellipse(point(rng), size(rng)),
            4 => Shape::Arc(point(rng), length(rng), length(rng), size(rng).x / 8.0),
            5 => Shape::Triangle([(); 3].map(|()| point(rng))),
            6 => Shape::Points((0..rng.below(7)).map(|_| point(rng)).collect()),
            7 => return Self(Shape::Line(point(rng), point(rng)), Some(length(rng) / 4.0)),
            _ => Shape::Cubic([(); 4].map(|()| point(rng))),
        };
        Self(shape, (rng.below(2) == 0).then(|| length(rng) / 4.0))
    }

    pub fn draw(&self, c: &mut Canvas, paint: impl Into<Paint>) {
        match self.clone() {
            Self(shape, Some(width)) => shape.stroke(c, width.into(), paint),
            Self(Shape::Rect(pos, size, 0.0), _) => c.fill_rect(pos, size, paint),
            Self(Shape::Rect(pos, size, radius), _) => c.fill_round_rect(pos, size, radius, paint),
            Self(Shape::Circle(center, radius), _) => c.fill_circle(center, radius, paint),
            Self(Shape::Ellipse(center, radii), _) => c.fill_ellipse(center, radii, paint),
            Self(Shape::Arc(at, radius, start, sweep), _) => {
                c.fill_arc(at, radius, start, sweep, paint)
            }
            Self(Shape::Triangle([p, q, r]), _) => c.fill_triangle(p, q, r, paint),
            Self(Shape::Points(points), _) => c.fill_polygon(points, paint),
            Self(Shape::Line(from, to), _) => c.line(from, to, 1, paint),
            Self(Shape::Cubic(points), _) => c.fill_path(&curve(points), paint),
        }
    }
}

fn curve([a, b, c, d]: [Vec2; 4]) -> Curve {
    Curve::new().move_to(a).cubic_to(b, c, d)
}

impl Shape {
    pub fn stroke(&self, c: &mut Canvas, how: Stroke, paint: impl Into<Paint>) {
        match self.clone() {
            Self::Rect(pos, size, 0.0) => c.stroke_rect(pos, size, how, paint),
            Self::Rect(pos, size, radius) => c.stroke_round_rect(pos, size, radius, how, paint),
            Self::Circle(center, radius) => c.stroke_circle(center, radius, how, paint),
            Self::Ellipse(center, radii) => c.stroke_ellipse(center, radii, how, paint),
            Self::Arc(at, radius, start, sweep) => {
                c.stroke_arc(at, radius, start, sweep, how, paint)
            }
            Self::Triangle([p, q, r]) => c.stroke_triangle(p, q, r, how, paint),
            Self::Points(points) => c.polyline(points, how, paint),
            Self::Line(from, to) => c.line(from, to, how, paint),
            Self::Cubic(points) => c.stroke_path(&curve(points), how, paint),
        }
    }
}

/// Nothing, a move, a zoom, a turn, or a stretch, mirror and turn, about the canvas's middle.
pub fn random_transform(rng: &mut Rng, size: Vec2) -> Affine2 {
    let (zoom, angle) = (Vec2::splat(rng.float(0.4..3.0)), rng.float(0.0..7.0));
    let stretch = vec2(rng.float(0.5..2.0), -rng.float(0.5..2.0));
    let (scale, angle) = match rng.below(8) {
        0..3 => return Affine2::IDENTITY,
        3 => (Vec2::ONE, 0.0),
        4 => (zoom, 0.0),
        5 => (zoom, angle),
        6 => (
            stretch,
            [0.0, std::f32::consts::FRAC_PI_2][rng.below(2) as usize],
        ),
        _ => (stretch, angle),
    };
    Affine2::from_scale_angle_translation(scale, angle, size / 2.0 + rng.float(0.0..4.0))
        * Affine2::from_translation(-size / 2.0)
}

pub fn random_rect(rng: &mut Rng, size: Vec2) -> Rect {
    let corner = random_point(rng, size).round();
    Rect::new(corner, random_point(rng, size).round() - corner)
}

pub fn random_sprite<'a>(rng: &mut Rng, image: &'a Image) -> Sprite<'a> {
    let mut sprite = Sprite::new(image)
        .flip_x(rng.below(3) == 0)
        .flip_y(rng.below(3) == 0);
    if rng.below(3) == 0 {
        sprite = sprite.tint(random_color(rng));
    }
    match rng.below(6) {
        0 => sprite.scale(rng.int(2..5)),
        1 => sprite.scale(rng.float(0.2..4.0)).smooth(rng.below(2) == 0),
        2 => sprite
            .centered()
            .scale(rng.float(0.2..3.0))
            .rotate(rng.float(0.0..7.0))
            .smooth(rng.below(2) == 0),
        _ => sprite,
    }
}

/// Makes one random call of any kind, under random scopes.
pub fn draw_anything(rng: &mut Rng, canvas: &mut Canvas, images: &[Image]) {
    let size = canvas.size();
    let blend = if rng.below(4) == 0 {
        BLENDS[rng.below(4) as usize]
    } else {
        Blend::Alpha
    };
    let clip = if rng.below(4) == 0 {
        random_rect(rng, size)
    } else {
        Rect::new((0, 0), size)
    };
    let transform = random_transform(rng, size);
    let (color, pos) = (random_color(rng), random_point(rng, size));
    let image = &images[rng.below(images.len() as u64) as usize];
    let call = |c: &mut Canvas| match rng.below(200) {
        0 => c.clear(color),
        1 => c.fade(color, rng.float(0.0..1.0)),
        2 => c.set_pixel(pos, color),
        3 => c.shade(|p| Color::rgba(p.x as u8, p.y as u8, color.b, color.a)),
        4..12 => Figure::random(rng, size).draw(c, Gradient::radial(pos, 40, color, Color::RED)),
        12..20 => {
            Figure::random(rng, size).draw(c, Gradient::linear(pos, (5, 9), color, Color::RED))
        }
        20..40 => c.fill_rect(pos, (rng.int(1..70), rng.int(1..70)), color),
        40..60 => c.fill_circle(pos, rng.float(1.0..40.0), color),
        130..136 => {
            let stroke = Stroke::new(rng.float(0.5..9.0)).round();
            let stroke = stroke.dashed(rng.int(0..9), rng.int(0..20));
            Figure::random(rng, size).0.stroke(c, stroke, color)
        }
        60..130 => c.draw(random_sprite(rng, image), pos),
        _ => Figure::random(rng, size).draw(c, color),
    };
    canvas.with_clip(clip, |c| {
        c.with_blend(blend, |c| c.with_transform(transform, call))
    });
}
