//! onframe, through its public `Canvas`, and the plain loop that per-pixel calls are held to.

use std::hint::black_box;

use onframe::__bench::Switches;
use onframe::prelude::*;

use crate::scene::{BACKGROUND, Call, Item, Renderer, Scene, Texture};

pub struct Onframe<'a> {
    scene: &'a Scene,
    canvas: Canvas,
    images: Vec<Image>,
    window: Vec<u32>,
}

impl<'a> Onframe<'a> {
    pub fn new(scene: &'a Scene, threads: Option<usize>, level: usize) -> Self {
        let images: Vec<_> = scene.textures.iter().map(Texture::image).collect();
        let (mut canvas, mut window) = (Canvas::new(scene.size.x, scene.size.y), Vec::new());
        if let Call::Present = scene.call {
            canvas = Canvas::new(images[0].size().x, images[0].size().y);
            canvas.draw(&images[0], (0, 0));
            window = vec![0; scene.size.element_product() as usize];
        }
        canvas.set_threads(threads);
        assert!(
            canvas.set_simd_level(level),
            "this machine has no SIMD level {level}"
        );
        Self {
            scene,
            canvas,
            images,
            window,
        }
    }
}

impl Renderer for Onframe<'_> {
    fn draw(&mut self) {
        let (canvas, size) = (&mut self.canvas, self.scene.size);
        if self.scene.clear {
            canvas.clear(BACKGROUND);
        }
        match &self.scene.call {
            Call::Items => self
                .scene
                .items
                .iter()
                .for_each(|item| draw(canvas, &self.images, item)),
            Call::Own(call) => call(canvas),
            Call::Present => canvas.scale_into(
                &mut self.window,
                size.x as usize,
                [0, 0],
                [size.x as usize, size.y as usize],
            ),
        }
        black_box(canvas.pixels());
    }

    fn pixels(&mut self) -> Vec<u32> {
        if self.window.is_empty() {
            self.canvas.pixels().to_vec()
        } else {
            self.window.clone()
        }
    }
}

fn draw(canvas: &mut Canvas, images: &[Image], item: &Item) {
    match *item {
        Item::Rect { pos, size, color } => canvas.fill_rect(pos, size, color),
        Item::Sprite {
            texture,
            pos,
            tint: None,
        } => canvas.draw(&images[texture], pos),
        Item::Sprite {
            texture,
            pos,
            tint: Some(tint),
        } => canvas.draw(Sprite::new(&images[texture]).tint(tint), pos),
        Item::Placed {
            texture,
            center,
            angle,
            scale,
            smooth,
        } => {
            let sprite = Sprite::new(&images[texture]).centered();
            canvas.draw(sprite.rotate(angle).scale(scale).smooth(smooth), center);
        }
        Item::Circle {
            center,
            radius,
            color,
        } => canvas.fill_circle(center, radius, color),
        Item::Line {
            from,
            to,
            width,
            color,
        } => canvas.line(from, to, width, color),
        Item::Polygon {
            ref points, color, ..
        } => canvas.fill_polygon(points, color),
    }
}

pub struct PlainLoop<'a>(&'a Scene, Vec<u32>);

impl<'a> PlainLoop<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self(scene, vec![0; scene.size.element_product() as usize])
    }
}

impl Renderer for PlainLoop<'_> {
    fn draw(&mut self) {
        self.0.plain.unwrap()(&mut self.1, self.0.size);
    }

    fn pixels(&mut self) -> Vec<u32> {
        self.1.clone()
    }
}
