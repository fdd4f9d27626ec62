//! tiny-skia.

use onframe::{Color, Vec2};
use tiny_skia::{
    FillRule, FilterQuality, IntSize, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Transform,
};

use crate::scene::{BACKGROUND, Item, Renderer, Scene, line_corners, placement};

pub struct Skia<'a> {
    scene: &'a Scene,
    target: Pixmap,
    textures: Vec<Pixmap>,
}

impl<'a> Skia<'a> {
    /// It cannot tint.
    pub fn new(scene: &'a Scene) -> Option<Self> {
        if scene
            .items
            .iter()
            .any(|item| matches!(item, Item::Sprite { tint: Some(_), .. }))
        {
            return None;
        }
        let textures = scene.textures.iter().map(|texture| {
            let size = IntSize::from_wh(texture.size.x as u32, texture.size.y as u32)?;
            Pixmap::from_vec(texture.premultiplied_rgba(), size)
        });
        let target = Pixmap::new(scene.size.x as u32, scene.size.y as u32)?;
        Some(Self {
            scene,
            target,
            textures: textures.collect::<Option<_>>()?,
        })
    }

    fn polygon(&mut self, points: &[Vec2], color: Color) {
        let mut path = PathBuilder::new();
        path.move_to(points[0].x, points[0].y);
        points[1..]
            .iter()
            .for_each(|point| path.line_to(point.x, point.y));
        self.fill(&path.finish().unwrap(), color);
    }

    fn fill(&mut self, path: &tiny_skia::Path, color: Color) {
        self.target.fill_path(
            path,
            &paint(color, true),
            FillRule::Winding,
            Transform::identity(),
            None,
        );
    }
}

fn paint(color: Color, anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint {
        anti_alias,
        ..Paint::default()
    };
    paint.set_color_rgba8(color.r, color.g, color.b, color.a);
    paint
}

impl Renderer for Skia<'_> {
    fn draw(&mut self) {
        if self.scene.clear {
            self.target.fill(tiny_skia::Color::from_rgba8(
                BACKGROUND.r,
                BACKGROUND.g,
                BACKGROUND.b,
                255,
            ));
        }
        for item in &self.scene.items {
            match *item {
                Item::Rect { pos, size, color } => {
                    let rect =
                        Rect::from_xywh(pos.x as f32, pos.y as f32, size.x as f32, size.y as f32);
                    self.target.fill_rect(
                        rect.unwrap(),
                        &paint(color, false),
                        Transform::identity(),
                        None,
                    );
                }
                Item::Sprite { texture, pos, .. } => {
                    self.target.draw_pixmap(
                        pos.x,
                        pos.y,
                        self.textures[texture].as_ref(),
                        &PixmapPaint::default(),
                        Transform::identity(),
                        None,
                    );
                }
                Item::Placed {
                    texture,
                    center,
                    angle,
                    scale,
                    smooth,
                } => {
                    let [a, b, c, d, x, y] =
                        placement(self.scene.textures[texture].size, center, angle, scale)
                            .to_cols_array();
                    let quality = if smooth {
                        FilterQuality::Bilinear
                    } else {
                        FilterQuality::Nearest
                    };
                    let paint = PixmapPaint {
                        quality,
                        ..PixmapPaint::default()
                    };
                    self.target.draw_pixmap(
                        0,
                        0,
                        self.textures[texture].as_ref(),
                        &paint,
                        Transform::from_row(a, b, c, d, x, y),
                        None,
                    );
                }
                Item::Circle {
                    center,
                    radius,
                    color,
                } => {
                    self.fill(
                        &PathBuilder::from_circle(center.x, center.y, radius).unwrap(),
                        color,
                    );
                }
                Item::Line {
                    from,
                    to,
                    width,
                    color,
                } => self.polygon(&line_corners(from, to, width), color),
                Item::Polygon {
                    ref points, color, ..
                } => self.polygon(points, color),
            }
        }
    }

    fn pixels(&mut self) -> Vec<u32> {
        self.target
            .data()
            .chunks(4)
            .map(|p| u32::from_be_bytes([p[3], p[0], p[1], p[2]]))
            .collect()
    }
}
