//! pixman, through its C interface.

use std::f32::consts::TAU;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

use onframe::{Color, IVec2, Vec2, ivec2};

use crate::scene::{
    BACKGROUND, Item, Renderer, Scene, Texture, argb, line_corners, placement, premultiply,
};

type Handle = *mut c_void;

const SRC: i32 = 1;
const OVER: i32 = 3;
const NEAREST: i32 = 3;
const BILINEAR: i32 = 4;
const A8R8G8B8: u32 = 0x2002_8888;
const X8R8G8B8: u32 = 0x2002_0888;
const A8: u32 = 0x0801_8000;

#[link(name = "pixman-1")]
unsafe extern "C" {
    fn pixman_image_create_bits(
        format: u32,
        width: i32,
        height: i32,
        bits: *mut u32,
        stride: i32,
    ) -> Handle;
    fn pixman_image_create_solid_fill(color: &[u16; 4]) -> Handle;
    fn pixman_image_unref(image: Handle) -> i32;
    fn pixman_image_set_transform(image: Handle, matrix: &[i32; 9]) -> i32;
    fn pixman_image_set_filter(
        image: Handle,
        filter: i32,
        parameters: *const i32,
        count: i32,
    ) -> i32;
    fn pixman_fill(
        bits: *mut u32,
        stride: i32,
        depth: i32,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
        pixel: u32,
    ) -> i32;
    fn pixman_image_composite32(
        op: i32,
        source: Handle,
        mask: Handle,
        target: Handle,
        source_x: i32,
        source_y: i32,
        mask_x: i32,
        mask_y: i32,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
    );
    fn pixman_composite_triangles(
        op: i32,
        source: Handle,
        target: Handle,
        mask_format: u32,
        source_x: i32,
        source_y: i32,
        x: i32,
        y: i32,
        count: i32,
        triangles: *const [i32; 6],
    );
}

/// An image, and the pixels that it points into.
struct Owned(Handle, Vec<u32>);

impl Owned {
    fn bits(format: u32, size: IVec2, mut pixels: Vec<u32>) -> Self {
        assert_eq!(pixels.len(), size.element_product() as usize);
        // SAFETY: the buffer has that size, and lives as long as the image.
        Self(
            unsafe {
                pixman_image_create_bits(format, size.x, size.y, pixels.as_mut_ptr(), size.x * 4)
            },
            pixels,
        )
    }

    fn mask(texture: &Texture) -> Self {
        let (size, stride) = (texture.size, (texture.size.x + 3) / 4 * 4);
        let word = |four: &[Color]| {
            u32::from_ne_bytes([0, 1, 2, 3].map(|x| four.get(x).map_or(0, |c| c.a)))
        };
        let rows = texture.colors.chunks(size.x as usize);
        let mut words: Vec<_> = rows.flat_map(|row| row.chunks(4).map(word)).collect();
        // SAFETY: the buffer has that size, and lives as long as the image.
        Self(
            unsafe { pixman_image_create_bits(A8, size.x, size.y, words.as_mut_ptr(), stride) },
            words,
        )
    }

    fn solid(color: Color) -> Self {
        let Color { r, g, b, a } = premultiply(color);
        // SAFETY: it only reads the colour.
        Self(
            unsafe { pixman_image_create_solid_fill(&[r, g, b, a].map(|c| u16::from(c) * 257)) },
            Vec::new(),
        )
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        // SAFETY: this is the only reference.
        unsafe { pixman_image_unref(self.0) };
    }
}

pub struct Pixman<'a> {
    scene: &'a Scene,
    target: Owned,
    /// Each with the cheapest operator that draws it.
    textures: Vec<(Owned, i32)>,
}

fn fixed(value: f32) -> i32 {
    (value * 65536.0).round() as i32
}

impl<'a> Pixman<'a> {
    /// It can tint only what is white, such as a glyph, by taking it as a mask.
    pub fn new(scene: &'a Scene) -> Option<Self> {
        let tinted = scene
            .items
            .iter()
            .any(|item| matches!(item, Item::Sprite { tint: Some(_), .. }));
        let mut colors = scene.textures.iter().flat_map(|texture| &texture.colors);
        if tinted && colors.any(|color| color.a > 0 && color.with_alpha(1.0) != Color::WHITE) {
            return None;
        }
        let textures = scene.textures.iter().map(|texture| {
            if tinted {
                return (Owned::mask(texture), OVER);
            }
            let pixels = texture
                .colors
                .iter()
                .map(|&color| argb(premultiply(color)))
                .collect();
            let (format, op) = if texture.is_opaque() {
                (X8R8G8B8, SRC)
            } else {
                (A8R8G8B8, OVER)
            };
            (Owned::bits(format, texture.size, pixels), op)
        });
        let target = Owned::bits(
            X8R8G8B8,
            scene.size,
            vec![0; scene.size.element_product() as usize],
        );
        Some(Self {
            scene,
            target,
            textures: textures.collect(),
        })
    }

    fn fill(&mut self, pos: IVec2, size: IVec2, color: Color) {
        let (min, max) = (pos.max(IVec2::ZERO), (pos + size).min(self.scene.size));
        if min.cmplt(max).all() {
            let (bits, size) = (self.target.1.as_mut_ptr(), max - min);
            // SAFETY: the rectangle was just clipped to the buffer.
            unsafe {
                pixman_fill(
                    bits,
                    self.scene.size.x,
                    32,
                    min.x,
                    min.y,
                    size.x,
                    size.y,
                    argb(color),
                )
            };
        }
    }

    fn composite(
        &self,
        op: i32,
        source: &Owned,
        mask: Option<&Owned>,
        from: IVec2,
        to: IVec2,
        size: IVec2,
    ) {
        let mask = mask.map_or(null_mut(), |mask| mask.0);
        // SAFETY: the images are alive, and pixman clips to them.
        unsafe {
            pixman_image_composite32(
                op,
                source.0,
                mask,
                self.target.0,
                from.x,
                from.y,
                0,
                0,
                to.x,
                to.y,
                size.x,
                size.y,
            )
        };
    }

    fn fan(&self, hub: Vec2, rim: &[Vec2], color: Color) {
        let triangle = |(a, b): (&Vec2, &Vec2)| [hub.x, hub.y, a.x, a.y, b.x, b.y].map(fixed);
        let triangles: Vec<_> = rim
            .iter()
            .zip(rim.iter().cycle().skip(1))
            .map(triangle)
            .collect();
        let (source, count) = (Owned::solid(color), triangles.len() as i32);
        // SAFETY: the images are alive, and there are that many triangles.
        unsafe {
            pixman_composite_triangles(
                OVER,
                source.0,
                self.target.0,
                A8,
                0,
                0,
                0,
                0,
                count,
                triangles.as_ptr(),
            )
        };
    }
}

impl Renderer for Pixman<'_> {
    fn draw(&mut self) {
        if self.scene.clear {
            self.fill(IVec2::ZERO, self.scene.size, BACKGROUND);
        }
        for item in &self.scene.items {
            match *item {
                Item::Rect { pos, size, color } if color.a == 255 => self.fill(pos, size, color),
                Item::Rect { pos, size, color } => {
                    self.composite(OVER, &Owned::solid(color), None, IVec2::ZERO, pos, size)
                }
                Item::Sprite { texture, pos, tint } => {
                    let (size, (image, op)) =
                        (self.scene.textures[texture].size, &self.textures[texture]);
                    match tint {
                        Some(tint) => self.composite(
                            OVER,
                            &Owned::solid(tint),
                            Some(image),
                            IVec2::ZERO,
                            pos,
                            size,
                        ),
                        None => self.composite(*op, image, None, IVec2::ZERO, pos, size),
                    }
                }
                Item::Placed {
                    texture,
                    center,
                    angle,
                    scale,
                    smooth,
                } => {
                    let (size, (image, op)) =
                        (self.scene.textures[texture].size, &self.textures[texture]);
                    let turn = Vec2::from_angle(angle).abs();
                    let half = size.as_vec2() * scale / 2.0 * (turn.x + turn.y);
                    let (min, max) = ((center - half).floor(), (center + half).ceil());
                    let [a, b, c, d, x, y] = placement(size, center - min, angle, scale)
                        .inverse()
                        .to_cols_array();
                    // SAFETY: the image is alive, and these filters take no parameters.
                    unsafe {
                        pixman_image_set_transform(
                            image.0,
                            &[a, c, x, b, d, y, 0.0, 0.0, 1.0].map(fixed),
                        );
                        pixman_image_set_filter(
                            image.0,
                            if smooth { BILINEAR } else { NEAREST },
                            null(),
                            0,
                        );
                    }
                    self.composite(
                        *op,
                        image,
                        None,
                        ivec2(0, 0),
                        min.as_ivec2(),
                        (max - min).as_ivec2(),
                    );
                }
                Item::Circle {
                    center,
                    radius,
                    color,
                } => {
                    // Enough corners to stay within a tenth of a pixel.
                    let count = (radius.sqrt() * 7.0).ceil();
                    let corner =
                        |index| center + Vec2::from_angle(index as f32 * TAU / count) * radius;
                    self.fan(
                        center,
                        &(0..count as usize).map(corner).collect::<Vec<_>>(),
                        color,
                    );
                }
                Item::Line {
                    from,
                    to,
                    width,
                    color,
                } => {
                    let corners = line_corners(from, to, width);
                    self.fan(corners[0], &corners, color);
                }
                Item::Polygon {
                    center,
                    ref points,
                    color,
                } => self.fan(center, points, color),
            }
        }
    }

    fn pixels(&mut self) -> Vec<u32> {
        self.target.1.clone()
    }
}
