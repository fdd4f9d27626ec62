//! The scenes, made from a fixed seed.

use std::f32::consts::TAU;

use onframe::prelude::*;

use crate::scene::{Call, Item, Scene, Texture, argb};

/// What a scene can be varied by.
#[derive(Clone, Copy)]
pub struct Setup {
    pub size: IVec2,
    /// Multiplies the number of objects.
    pub share: f32,
    /// The side of a sprite.
    pub sprite: i32,
}

struct Random(u64);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        low + (high - low) * (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// A point from which an object may hang over any edge.
    fn point(&mut self, size: IVec2) -> Vec2 {
        vec2(
            self.between(-8.0, size.x as f32 + 8.0),
            self.between(-8.0, size.y as f32 + 8.0),
        )
    }

    fn color(&mut self) -> Color {
        let mut channel = || self.between(40.0, 256.0) as u8;
        Color::rgb(channel(), channel(), channel())
    }
}

impl Setup {
    pub fn tenth(self) -> Self {
        Self {
            share: self.share / 10.0,
            ..self
        }
    }

    fn empty(self) -> Scene {
        Scene {
            size: self.size,
            clear: true,
            textures: Vec::new(),
            items: Vec::new(),
            call: Call::Items,
            plain: None,
        }
    }

    /// `item(random, center)` makes each object.
    fn scatter(self, count: usize, mut item: impl FnMut(&mut Random, Vec2) -> Item) -> Scene {
        let mut random = Random(7);
        let items = (0..(count as f32 * self.share).ceil() as usize).map(|_| {
            let center = random.point(self.size);
            item(&mut random, center)
        });
        Scene {
            items: items.collect(),
            ..self.empty()
        }
    }

    pub fn rects(self, alpha: u8) -> Scene {
        self.scatter(10_000, |random, center| {
            let size = vec2(random.between(8.0, 65.0), random.between(8.0, 65.0)).as_ivec2();
            Item::Rect {
                pos: center.as_ivec2() - size / 2,
                size,
                color: Color {
                    a: alpha,
                    ..random.color()
                },
            }
        })
    }

    pub fn sprites(self, soft: bool, tinted: bool) -> Scene {
        let scene = self.scatter(10_000, |random, center| Item::Sprite {
            texture: random.between(0.0, 8.0) as usize,
            pos: center.as_ivec2() - self.sprite / 2,
            tint: tinted.then(|| random.color()),
        });
        Scene {
            textures: blobs(self.sprite, soft),
            ..scene
        }
    }

    pub fn rotated(self, smooth: bool) -> Scene {
        let scene = self.scatter(2_000, |random, center| Item::Placed {
            texture: random.between(0.0, 8.0) as usize,
            center,
            angle: random.between(0.0, TAU),
            scale: random.between(0.5, 2.0),
            smooth,
        });
        Scene {
            textures: blobs(self.sprite, true),
            ..scene
        }
    }

    pub fn scaled(self) -> Scene {
        let scene = self.scatter(2_000, |random, center| Item::Placed {
            texture: random.between(0.0, 8.0) as usize,
            center: center.round(),
            angle: 0.0,
            scale: random.between(3.0, 6.0).floor() / 2.0,
            smooth: false,
        });
        Scene {
            textures: blobs(self.sprite, false),
            ..scene
        }
    }

    /// A world four times the view's area. Peers get only the sprites that can be seen.
    pub fn camera(self) -> Scene {
        let textures = blobs(self.sprite / 2, false);
        let images: Vec<_> = textures.iter().map(Texture::image).collect();
        let (size, side) = (self.size.as_vec2(), self.sprite as f32);
        let camera = Camera::new((size / 2.0).round()).zoom(2);
        let mut random = Random(7);
        let world: Vec<_> = (0..(20_000.0 * self.share).ceil() as usize)
            .map(|index| (index % 8, random.point(self.size).round()))
            .collect();
        let items = world.iter().filter_map(|&(texture, pos)| {
            let center = (camera.to_screen(pos, size) + side / 2.0).round();
            let seen = Rect::new((-side / 2.0, -side / 2.0), size + side).contains(center);
            seen.then_some(Item::Placed {
                texture,
                center,
                angle: 0.0,
                scale: 2.0,
                smooth: false,
            })
        });
        let items = items.collect();
        let call = Call::Own(Box::new(move |canvas| {
            canvas.with_camera(camera, |c| {
                world
                    .iter()
                    .for_each(|&(image, pos)| c.draw(&images[image], pos))
            });
        }));
        Scene {
            textures,
            items,
            call,
            ..self.empty()
        }
    }

    /// Opaque ground, then two layers of cut-outs, scrolled by part of a tile.
    pub fn tiles(self) -> Scene {
        let mut random = Random(7);
        let mut textures: Vec<_> = (0..8)
            .map(|_| Texture::new(IVec2::splat(16), |_| random.color()))
            .collect();
        textures.extend(blobs(16, false));
        let (count, mut items) = (self.size / 16 + 2, Vec::new());
        for first in [0, 8, 8] {
            for cell in 0..count.x * count.y {
                let pos = ivec2(cell % count.x, cell / count.x) * 16 - ivec2(5, 3);
                items.push(Item::Sprite {
                    texture: first + random.between(0.0, 8.0) as usize,
                    pos,
                    tint: None,
                });
            }
        }
        Scene {
            textures,
            items,
            clear: false,
            ..self.empty()
        }
    }

    /// The same picture from a Tiled map of three layers.
    pub fn map(self) -> Scene {
        let (scene, count) = (self.tiles(), self.size / 16 + 2);
        let folder = std::env::temp_dir().join(format!("onframe-drawing-{}", std::process::id()));
        std::fs::create_dir_all(&folder).unwrap();
        let mut sheet = Canvas::new(16 * scene.textures.len(), 16);
        for (index, texture) in scene.textures.iter().enumerate() {
            sheet.draw(&texture.image(), (16 * index, 0));
        }
        sheet.save(folder.join("tiles.png")).unwrap();
        let (size, tile) = (
            format!("width='{}' height='{}'", count.x, count.y),
            "tilewidth='16' tileheight='16'",
        );
        let mut text = format!(
            "<map {size} {tile}><tileset firstgid='1' {tile}><image source='tiles.png'/></tileset>"
        );
        let number = |item: &Item| match item {
            Item::Sprite { texture, .. } => (texture + 1).to_string(),
            _ => unreachable!(),
        };
        for layer in scene.items.chunks(count.element_product() as usize) {
            let cells = layer.iter().map(number).collect::<Vec<_>>().join(",");
            text += &format!("<layer {size}><data encoding='csv'>{cells}</data></layer>");
        }
        std::fs::write(folder.join("map.tmx"), text + "</map>").unwrap();
        let map = Tilemap::load(folder.join("map.tmx")).unwrap();
        std::fs::remove_dir_all(folder).unwrap();
        let scroll = Affine2::from_translation(vec2(-5.0, -3.0));
        Scene {
            call: Call::Own(Box::new(move |canvas| {
                canvas.with_transform(scroll, |c| map.draw(c))
            })),
            ..scene
        }
    }

    /// A screenful of the built-in font. Peers get each glyph ready made and already placed.
    pub fn text(self, font: Font) -> Scene {
        const LETTERS: u8 = 26;
        let (style, mut random) = (TextStyle::default().font(&font), Random(7));
        // Each letter at each quarter of a pixel, cropped to its ink, and that ink's corner.
        let glyph = |index: u8| {
            let (letter, shift) = ((b'a' + index / 4) as char, f32::from(index % 4) / 4.0);
            let mut canvas = Canvas::new(40, 20);
            // A line starts on a whole pixel, so spaces move the letter between two.
            let indent = |count| style.measure(" ".repeat(count)).x;
            let off = |&count: &usize| ((indent(count) - shift + 0.5).fract() - 0.5).abs();
            let spaces = (0..32).min_by(|a, b| off(a).total_cmp(&off(b))).unwrap();
            let x = 8.0 - (indent(spaces) - shift + 0.25).floor();
            canvas.text(format_args!("{:spaces$}{letter}", ""), (x, 0), style);
            let image = canvas.to_image();
            let pixels = (0..800).map(|n| ivec2(n % 40, n / 40));
            let ink = pixels.filter(|&pos| image.pixel(pos).unwrap().a > 0);
            let min = ink.clone().reduce(IVec2::min).unwrap();
            let size = ink.reduce(IVec2::max).unwrap() + 1 - min;
            let texture = Texture::new(size, |pos| image.pixel(min + pos).unwrap());
            (texture, min - ivec2(8, 0))
        };
        let (textures, corners): (Vec<_>, Vec<_>) = (0..4 * LETTERS).map(glyph).unzip();

        let (height, mut items, mut lines) = (style.measure("").y as i32, Vec::new(), Vec::new());
        for row in 0..((self.size.y / height) as f32 * self.share.min(1.0)).ceil() as i32 {
            let (color, mut line) = (random.color(), String::new());
            while style.measure(&line).x + 6.0 <= self.size.x as f32 {
                let letter = random.between(0.0, LETTERS.into()) as u8;
                line.push((b'a' + letter) as char);
                let x = style.measure(&line).x - style.measure((b'a' + letter) as char).x;
                let quarters = (x * 4.0).round() as i32;
                let texture = usize::from(letter) * 4 + quarters as usize % 4;
                items.push(Item::Sprite {
                    texture,
                    pos: ivec2(quarters / 4, row * height) + corners[texture],
                    tint: Some(color),
                });
            }
            lines.push((line, (0, row * height), color));
        }
        let call = Call::Own(Box::new(move |canvas| {
            for (line, pos, color) in &lines {
                canvas.text(line, pos, TextStyle::new(*color).font(&font));
            }
        }));
        Scene {
            textures,
            items,
            call,
            ..self.empty()
        }
    }

    pub fn circles(self) -> Scene {
        self.scatter(5_000, |random, center| Item::Circle {
            center,
            radius: random.between(4.0, 32.0),
            color: random.color(),
        })
    }

    pub fn lines(self) -> Scene {
        self.scatter(5_000, |random, center| {
            let half = Vec2::from_angle(random.between(0.0, TAU)) * random.between(2.0, 100.0);
            Item::Line {
                from: center - half,
                to: center + half,
                width: 2.0,
                color: random.color(),
            }
        })
    }

    pub fn polygons(self) -> Scene {
        self.scatter(500, |random, center| {
            let (radius, start) = (random.between(20.0, 100.0), random.between(0.0, TAU));
            let corner = |index| {
                center
                    + Vec2::from_angle(start + index as f32 * TAU / 12.0)
                        * radius
                        * random.between(0.5, 1.0)
            };
            Item::Polygon {
                center,
                points: (0..12).map(corner).collect(),
                color: random.color(),
            }
        })
    }

    pub fn scaling(self) -> Scene {
        let (mut random, size) = (Random(7), self.size / 4 * 4);
        let center = size.as_vec2() / 2.0;
        Scene {
            size,
            clear: false,
            textures: vec![Texture::new(size / 4, |_| random.color())],
            items: vec![Item::Placed {
                texture: 0,
                center,
                angle: 0.0,
                scale: 4.0,
                smooth: false,
            }],
            call: Call::Present,
            plain: None,
        }
    }

    pub fn set_pixel(self) -> Scene {
        fn color(x: i32, y: i32) -> Color {
            Color::rgb((x ^ y) as u8, y as u8, x as u8)
        }
        let size = self.size;
        let call = Call::Own(Box::new(move |canvas| {
            for y in 0..size.y {
                for x in 0..size.x {
                    canvas.set_pixel((x, y), color(x, y));
                }
            }
        }));
        let plain = |pixels: &mut [u32], size: IVec2| {
            for y in 0..size.y {
                for x in 0..size.x {
                    pixels[(y * size.x + x) as usize] = argb(color(x, y));
                }
            }
        };
        Scene {
            call,
            plain: Some(plain),
            clear: false,
            ..self.empty()
        }
    }

    pub fn shade(self) -> Scene {
        fn color(pos: Vec2) -> Color {
            let away = pos.distance(vec2(400.0, 300.0));
            Color::rgb(
                (away * 0.3) as u8,
                (pos.x * 0.2) as u8,
                (20_000.0 / (away + 80.0)) as u8,
            )
        }
        let plain = |pixels: &mut [u32], size: IVec2| {
            for (y, row) in pixels.chunks_mut(size.x as usize).enumerate() {
                for (x, pixel) in (0..).zip(row) {
                    *pixel = argb(color(vec2(x as f32, y as f32)));
                }
            }
        };
        Scene {
            call: Call::Own(Box::new(|canvas| canvas.shade(color))),
            plain: Some(plain),
            clear: false,
            ..self.empty()
        }
    }
}

/// Eight shaded blobs that each cover about two thirds of their square.
fn blobs(side: i32, soft: bool) -> Vec<Texture> {
    let blob = |index: i32| {
        Texture::new(IVec2::splat(side), |pixel| {
            let from_middle = (pixel.as_vec2() + 0.5) / side as f32 * 2.0 - 1.0;
            let edge = 0.92 + 0.08 * (from_middle.to_angle() * (3 + index) as f32).cos();
            let depth = 1.0 - from_middle.length() / edge;
            let alpha = if soft { depth * 1.5 } else { depth.signum() };
            let color = Color::hsv(index * 45, 0.7, 0.75 - from_middle.y / 4.0).with_alpha(alpha);
            if color.a == 0 {
                Color::TRANSPARENT
            } else {
                color
            }
        })
    };
    (0..8).map(blob).collect()
}
