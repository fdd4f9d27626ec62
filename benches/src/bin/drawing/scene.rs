//! What is drawn, in terms that every renderer can follow.

use onframe::prelude::*;

pub const BACKGROUND: Color = Color::rgb(20, 24, 40);

pub enum Item {
    Rect {
        pos: IVec2,
        size: IVec2,
        color: Color,
    },
    Sprite {
        texture: usize,
        pos: IVec2,
        tint: Option<Color>,
    },
    /// Scaled and turned about its middle.
    Placed {
        texture: usize,
        center: Vec2,
        angle: f32,
        scale: f32,
        smooth: bool,
    },
    Circle {
        center: Vec2,
        radius: f32,
        color: Color,
    },
    Line {
        from: Vec2,
        to: Vec2,
        width: f32,
        color: Color,
    },
    /// Every corner can be seen from `center`, so that a fan of triangles fills it.
    Polygon {
        center: Vec2,
        points: Vec<Vec2>,
        color: Color,
    },
}

pub struct Texture {
    pub size: IVec2,
    pub colors: Vec<Color>,
}

impl Texture {
    pub fn new(size: IVec2, color: impl FnMut(IVec2) -> Color) -> Self {
        let points = (0..size.x * size.y).map(|index| ivec2(index % size.x, index / size.x));
        Self {
            size,
            colors: points.map(color).collect(),
        }
    }

    pub fn is_opaque(&self) -> bool {
        self.colors.iter().all(|color| color.a == 255)
    }

    pub fn rgba(&self) -> Vec<u8> {
        self.colors
            .iter()
            .flat_map(|c| [c.r, c.g, c.b, c.a])
            .collect()
    }

    pub fn premultiplied_rgba(&self) -> Vec<u8> {
        self.colors
            .iter()
            .map(|&c| premultiply(c))
            .flat_map(|c| [c.r, c.g, c.b, c.a])
            .collect()
    }

    pub fn image(&self) -> Image {
        Image::from_rgba(self.size.x, self.size.y, &self.rgba()).unwrap()
    }
}

pub fn premultiply(color: Color) -> Color {
    let scale = |channel: u8| ((channel as u32 * color.a as u32 + 127) / 255) as u8;
    Color::rgba(scale(color.r), scale(color.g), scale(color.b), color.a)
}

pub fn argb(color: Color) -> u32 {
    u32::from_be_bytes([color.a, color.r, color.g, color.b])
}

/// A renderer set up for one scene.
pub trait Renderer {
    /// Draws one whole frame.
    fn draw(&mut self);
    /// The last frame as `0x..RRGGBB`.
    fn pixels(&mut self) -> Vec<u32>;
}

/// Where onframe has a call of its own for the picture that the items make.
pub enum Call {
    Items,
    Own(Box<dyn Fn(&mut Canvas)>),
    /// The only texture is a finished frame, to be scaled to the window.
    Present,
}

pub struct Scene {
    pub size: IVec2,
    /// The frame starts with a clear. A scene that covers every pixel has none.
    pub clear: bool,
    pub textures: Vec<Texture>,
    pub items: Vec<Item>,
    pub call: Call,
    /// For scenes with no items: the same work as a plain loop over a slice.
    pub plain: Option<fn(&mut [u32], IVec2)>,
}

/// The corners of a line with flat ends.
pub fn line_corners(from: Vec2, to: Vec2, width: f32) -> [Vec2; 4] {
    let across = (to - from).normalize().perp() * width / 2.0;
    [from - across, to - across, to + across, from + across]
}

/// From a texture's pixels to the frame's.
pub fn placement(size: IVec2, center: Vec2, angle: f32, scale: f32) -> Affine2 {
    Affine2::from_scale_angle_translation(Vec2::splat(scale), angle, center)
        * Affine2::from_translation(size.as_vec2() / -2.0)
}
