//! vello_cpu, on one thread, with its 8-bit pipeline.

use std::sync::Arc;

use onframe::{Affine2, Color, Vec2};
use vello_common::paint::{Tint, TintMode};
use vello_cpu::color::{AlphaColor, Srgb};
use vello_cpu::kurbo::{Affine, BezPath, Circle, Rect, Shape};
use vello_cpu::peniko::{ImageAlphaType, ImageQuality, ImageSampler};
use vello_cpu::{
    Image, ImageSource, PixelMetadata, Pixmap, RasterizerSettings, RenderContext, Resources,
    TargetInit,
};

use crate::scene::{BACKGROUND, Item, Renderer, Scene, line_corners, placement};

pub struct Vello<'a> {
    scene: &'a Scene,
    context: RenderContext,
    resources: Resources,
    target: Pixmap,
    textures: Vec<Arc<Pixmap>>,
    path: BezPath,
}

impl<'a> Vello<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let (width, height) = (scene.size.x as u16, scene.size.y as u16);
        let textures = scene.textures.iter().map(|texture| {
            let metadata = PixelMetadata::new(ImageAlphaType::Alpha, !texture.is_opaque());
            Arc::new(Pixmap::from_parts(
                texture.rgba(),
                texture.size.x as u16,
                texture.size.y as u16,
                metadata,
            ))
        });
        Self {
            scene,
            context: RenderContext::new(width, height),
            resources: Resources::new(),
            target: Pixmap::new(width, height),
            textures: textures.collect(),
            path: BezPath::new(),
        }
    }

    fn polygon(&mut self, points: &[Vec2], color: Color) {
        self.path.truncate(0);
        self.path.move_to((points[0].x, points[0].y));
        points[1..]
            .iter()
            .for_each(|point| self.path.line_to((point.x, point.y)));
        self.path.close_path();
        self.context.set_paint(convert(color));
        self.context.fill_path(&self.path);
    }

    fn image(&mut self, texture: usize, placement: Affine2, quality: ImageQuality) {
        let pixmap = self.textures[texture].clone();
        let rect = Rect::new(0.0, 0.0, pixmap.width().into(), pixmap.height().into());
        let sampler = ImageSampler::default().with_quality(quality);
        self.context
            .set_transform(Affine::new(placement.to_cols_array().map(f64::from)));
        self.context.set_paint(Image {
            image: ImageSource::Pixmap(pixmap),
            sampler,
        });
        self.context.fill_rect(&rect);
    }
}

fn convert(color: Color) -> AlphaColor<Srgb> {
    AlphaColor::from_rgba8(color.r, color.g, color.b, color.a)
}

impl Renderer for Vello<'_> {
    fn draw(&mut self) {
        self.context.reset();
        for item in &self.scene.items {
            match *item {
                Item::Rect { pos, size, color } => {
                    self.context.set_paint(convert(color));
                    let end = pos + size;
                    self.context.fill_rect(&Rect::new(
                        pos.x.into(),
                        pos.y.into(),
                        end.x.into(),
                        end.y.into(),
                    ));
                }
                Item::Sprite { texture, pos, tint } => {
                    self.context.set_tint(tint.map(|tint| Tint {
                        color: convert(tint),
                        mode: TintMode::Multiply,
                    }));
                    self.image(
                        texture,
                        Affine2::from_translation(pos.as_vec2()),
                        ImageQuality::Low,
                    );
                }
                Item::Placed {
                    texture,
                    center,
                    angle,
                    scale,
                    smooth,
                } => {
                    let quality = if smooth {
                        ImageQuality::Medium
                    } else {
                        ImageQuality::Low
                    };
                    self.image(
                        texture,
                        placement(self.scene.textures[texture].size, center, angle, scale),
                        quality,
                    );
                }
                Item::Circle {
                    center,
                    radius,
                    color,
                } => {
                    self.path.truncate(0);
                    self.path.extend(
                        Circle::new((center.x, center.y), radius.into()).path_elements(0.1),
                    );
                    self.context.set_paint(convert(color));
                    self.context.fill_path(&self.path);
                }
                // Filling the rectangle is quicker than its stroker.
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
        self.context.flush();
        let settings = RasterizerSettings {
            target_init: TargetInit::Clear(convert(BACKGROUND)),
            ..Default::default()
        };
        self.context
            .render_with(&mut self.target, &mut self.resources, settings);
    }

    fn pixels(&mut self) -> Vec<u32> {
        self.target
            .data()
            .iter()
            .map(|p| u32::from_be_bytes([p.a, p.r, p.g, p.b]))
            .collect()
    }
}
