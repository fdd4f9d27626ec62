//! onframe's side of compare.js, which hands it the same objects that Canvas 2D draws.

use onframe::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    fn scene() -> String;
    /// Five numbers each: x, y, two sizes and a colour.
    fn objects() -> Vec<f32>;
    fn sprite_pixels() -> Vec<u8>;
    fn count_frame() -> u32;
}

fn main() -> Result<()> {
    let (scene, objects) = (scene(), objects());
    let sprite = Image::from_rgba(32, 32, &sprite_pixels())?;
    AppBuilder::new(())
        .size(1280, 720)
        .frame_rate(0)
        .on_render(|_, canvas| {
            let shift = (count_frame() % 64) as f32;
            for &[x, y, a, b, color] in objects.as_chunks().0 {
                let (pos, color) = (vec2(x + shift, y), Color::hex(color as u32));
                match scene.as_bytes()[0] {
                    b's' => canvas.draw(&sprite, pos.floor()),
                    b'c' => canvas.fill_circle(pos, 4.0 + 16.0 * a, color),
                    b'l' => canvas.line(pos, pos + (vec2(a, b) - 0.5) * 160.0, 2, color),
                    _ => {
                        let text = format_args!("Score {}", (a * 1e5 + shift) as u32);
                        canvas.text(text, pos, TextStyle::new(color).size(16));
                    }
                }
            }
        })
        .build()
        .run()
}
