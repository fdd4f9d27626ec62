//! A canvas in a save or a kept state: its size, whether it is pixel art, and its pixels.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;

use super::Canvas;

impl Serialize for Canvas {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut drawn = self.clone();
        let pixels: Vec<_> = drawn.pixels().iter().map(|it| it.to_le_bytes()).collect();
        let (size, pixels) = (
            self.size().as_ivec2(),
            ByteBuf::from(pixels.into_flattened()),
        );
        (size.x, size.y, self.pixel_art, pixels).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Canvas {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let (width, height, pixel_art, bytes): (u16, u16, bool, ByteBuf) =
            Deserialize::deserialize(from)?;
        let misfit = || D::Error::custom("a canvas's pixels do not fit its size");
        if bytes.len() as u64 != 4 * u64::from(width) * u64::from(height) {
            return Err(misfit());
        }
        let mut canvas = Self::new(width, height);
        if 4 * canvas.pixels().len() != bytes.len() {
            return Err(misfit());
        }
        canvas.set_pixel_art(pixel_art);
        for (pixel, bytes) in canvas.pixels_mut().iter_mut().zip(bytes.as_chunks().0) {
            *pixel = u32::from_le_bytes(*bytes);
        }
        Ok(canvas)
    }
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;
    use crate::storage::notation::{parse, to_text};

    #[test]
    fn a_canvas_comes_back_with_what_was_drawn_and_wrong_sizes_are_refused() -> Result<()> {
        let mut canvas = Canvas::new(3, 2);
        canvas.fill_rect((2, 1), (1, 1), Color::RED);
        let mut back: Canvas = parse(&to_text(&canvas, usize::MAX)?)?.read()?;
        assert_eq!(back.pixels(), [0, 0, 0, 0, 0, 0xffff_0000]);
        for side in [0, 9] {
            let wrong = (side, side, false, serde_bytes::ByteBuf::new());
            assert!(
                parse(&to_text(&wrong, usize::MAX)?)?
                    .read::<Canvas>()
                    .is_err()
            );
        }
        Ok(())
    }
}
