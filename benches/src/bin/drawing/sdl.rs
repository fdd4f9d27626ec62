//! SDL2's software surfaces and renderer, through its C interface.

use std::ffi::c_void;
use std::ptr::null;

use onframe::{Color, IVec2};

use crate::scene::{BACKGROUND, Item, Renderer, Scene, argb};

type Handle = *mut c_void;

const ARGB8888: u32 = 0x1636_2004;
const XRGB8888: u32 = 0x1616_1804;
const BLEND: i32 = 1;

#[link(name = "SDL2")]
unsafe extern "C" {
    fn SDL_CreateRGBSurfaceWithFormatFrom(
        pixels: *mut u32,
        width: i32,
        height: i32,
        depth: i32,
        pitch: i32,
        format: u32,
    ) -> Handle;
    fn SDL_FreeSurface(surface: Handle);
    fn SDL_SetSurfaceRLE(surface: Handle, on: i32) -> i32;
    fn SDL_SetSurfaceColorMod(surface: Handle, r: u8, g: u8, b: u8) -> i32;
    fn SDL_FillRect(surface: Handle, rect: &[i32; 4], pixel: u32) -> i32;
    fn SDL_UpperBlit(source: Handle, from: *const c_void, target: Handle, to: &mut [i32; 4])
    -> i32;
    fn SDL_UpperBlitScaled(
        source: Handle,
        from: *const c_void,
        target: Handle,
        to: &mut [i32; 4],
    ) -> i32;
    fn SDL_CreateSoftwareRenderer(surface: Handle) -> Handle;
    fn SDL_DestroyRenderer(renderer: Handle);
    fn SDL_CreateTextureFromSurface(renderer: Handle, surface: Handle) -> Handle;
    fn SDL_SetTextureScaleMode(texture: Handle, mode: i32) -> i32;
    fn SDL_SetRenderDrawBlendMode(renderer: Handle, mode: i32) -> i32;
    fn SDL_SetRenderDrawColor(renderer: Handle, r: u8, g: u8, b: u8, a: u8) -> i32;
    fn SDL_RenderFillRect(renderer: Handle, rect: &[i32; 4]) -> i32;
    fn SDL_RenderCopyExF(
        renderer: Handle,
        texture: Handle,
        from: *const c_void,
        to: &[f32; 4],
        degrees: f64,
        center: *const c_void,
        flip: i32,
    ) -> i32;
    fn SDL_RenderFlush(renderer: Handle) -> i32;
}

/// A surface, and the pixels that it points into.
struct Surface(Handle, Vec<u32>);

impl Surface {
    fn new(format: u32, size: IVec2, mut pixels: Vec<u32>) -> Self {
        assert_eq!(pixels.len(), size.element_product() as usize);
        // SAFETY: the buffer has that size, and lives as long as the surface.
        Self(
            unsafe {
                SDL_CreateRGBSurfaceWithFormatFrom(
                    pixels.as_mut_ptr(),
                    size.x,
                    size.y,
                    32,
                    size.x * 4,
                    format,
                )
            },
            pixels,
        )
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: this is the only reference.
        unsafe { SDL_FreeSurface(self.0) };
    }
}

pub struct Sdl<'a> {
    scene: &'a Scene,
    target: Surface,
    renderer: Handle,
    /// Each also as a texture, which the renderer owns.
    surfaces: Vec<(Surface, Handle)>,
}

impl<'a> Sdl<'a> {
    /// It has no smooth shapes.
    pub fn new(scene: &'a Scene) -> Option<Self> {
        let first = scene.items.first()?;
        if matches!(
            first,
            Item::Circle { .. } | Item::Line { .. } | Item::Polygon { .. }
        ) {
            return None;
        }
        let target = Surface::new(
            XRGB8888,
            scene.size,
            vec![0; scene.size.element_product() as usize],
        );
        // SAFETY: the target outlives the renderer.
        let renderer = unsafe { SDL_CreateSoftwareRenderer(target.0) };
        let surfaces = scene.textures.iter().map(|texture| {
            let format = if texture.is_opaque() {
                XRGB8888
            } else {
                ARGB8888
            };
            let surface = Surface::new(
                format,
                texture.size,
                texture.colors.iter().copied().map(argb).collect(),
            );
            let cut_out = !texture.is_opaque()
                && texture
                    .colors
                    .iter()
                    .all(|color| matches!(color.a, 0 | 255));
            // SAFETY: the renderer and the surface are alive.
            unsafe {
                let copy = SDL_CreateTextureFromSurface(renderer, surface.0);
                SDL_SetTextureScaleMode(
                    copy,
                    matches!(first, Item::Placed { smooth: true, .. }).into(),
                );
                SDL_SetSurfaceRLE(
                    surface.0,
                    (cut_out && matches!(first, Item::Sprite { tint: None, .. })).into(),
                );
                (surface, copy)
            }
        });
        Some(Self {
            scene,
            surfaces: surfaces.collect(),
            target,
            renderer,
        })
    }
}

impl Drop for Sdl<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing uses it or its textures afterwards.
        unsafe { SDL_DestroyRenderer(self.renderer) };
    }
}

impl Renderer for Sdl<'_> {
    fn draw(&mut self) {
        let (target, renderer, size) = (self.target.0, self.renderer, self.scene.size);
        // SAFETY: every handle is alive, SDL clips to its surfaces, and a null rectangle means all of one.
        unsafe {
            if self.scene.clear {
                SDL_FillRect(target, &[0, 0, size.x, size.y], argb(BACKGROUND));
            }
            SDL_SetRenderDrawBlendMode(renderer, BLEND);
            for item in &self.scene.items {
                match *item {
                    Item::Rect { pos, size, color } if color.a == 255 => {
                        SDL_FillRect(target, &[pos.x, pos.y, size.x, size.y], argb(color))
                    }
                    Item::Rect {
                        pos,
                        size,
                        color: Color { r, g, b, a },
                    } => {
                        SDL_SetRenderDrawColor(renderer, r, g, b, a);
                        SDL_RenderFillRect(renderer, &[pos.x, pos.y, size.x, size.y])
                    }
                    Item::Sprite { texture, pos, tint } => {
                        let source = self.surfaces[texture].0.0;
                        if let Some(Color { r, g, b, .. }) = tint {
                            SDL_SetSurfaceColorMod(source, r, g, b);
                        }
                        SDL_UpperBlit(source, null(), target, &mut [pos.x, pos.y, 0, 0])
                    }
                    Item::Placed {
                        texture,
                        center,
                        angle,
                        scale,
                        ..
                    } => {
                        let size = self.scene.textures[texture].size.as_vec2() * scale;
                        let (pos, (surface, texture)) =
                            (center - size / 2.0, &self.surfaces[texture]);
                        let rect = [pos.x, pos.y, size.x, size.y];
                        if angle == 0.0 {
                            SDL_UpperBlitScaled(
                                surface.0,
                                null(),
                                target,
                                &mut rect.map(|side| side as i32),
                            )
                        } else {
                            SDL_RenderCopyExF(
                                renderer,
                                *texture,
                                null(),
                                &rect,
                                angle.to_degrees().into(),
                                null(),
                                0,
                            )
                        }
                    }
                    _ => unreachable!("`new` refuses smooth shapes"),
                };
            }
            SDL_RenderFlush(renderer);
        }
    }

    fn pixels(&mut self) -> Vec<u32> {
        self.target.1.clone()
    }
}
