//! Reduces a picture to the 255 colours that a GIF frame can hold beside its transparent one.

use color_quant::NeuQuant;

/// The pixel that stands for "unchanged". Every other pixel is opaque.
pub(crate) const CLEAR: u32 = 0;
pub(crate) const CLEAR_INDEX: u8 = 0;

/// About how many pixels the quantiser learns from. It takes most of a frame's time.
const SAMPLES: usize = 6_000;

/// Returns the palette as red, green and blue bytes, and each pixel's place in it.
pub(crate) fn index(pixels: &[u32]) -> (Vec<u8>, Vec<u8>) {
    exact(pixels).unwrap_or_else(|| nearest(pixels))
}

fn exact(pixels: &[u32]) -> Option<(Vec<u8>, Vec<u8>)> {
    // Sorted by colour, with the index that each was given.
    let mut known = vec![(CLEAR, CLEAR_INDEX)];
    let mut palette = vec![0; 3];
    let mut indices = Vec::with_capacity(pixels.len());
    for run in pixels.chunk_by(|a, b| a == b) {
        let place = match known.binary_search_by_key(&run[0], |&(color, _)| color) {
            Ok(place) => place,
            Err(place) => {
                known.insert(place, (run[0], u8::try_from(known.len()).ok()?));
                palette.extend(&rgba(run[0])[..3]);
                place
            }
        };
        indices.resize(indices.len() + run.len(), known[place].1);
    }
    Some((palette, indices))
}

fn nearest(pixels: &[u32]) -> (Vec<u8>, Vec<u8>) {
    let visible = || pixels.iter().copied().filter(|&pixel| pixel != CLEAR);
    // An odd stride does not keep landing in the same columns of an even width.
    let stride = (visible().count() / SAMPLES) | 1;
    let samples: Vec<u8> = visible().step_by(stride).flat_map(rgba).collect();
    let quantiser = NeuQuant::new(1, 255, &samples);

    // Searching the palette is slow, so colours that agree in six bits a channel share a search.
    let mut found = vec![CLEAR_INDEX; 1 << 18];
    let indices = pixels.iter().map(|&pixel| {
        let key = (pixel >> 6 & 0x3f000) | (pixel >> 4 & 0xfc0) | (pixel >> 2 & 0x3f);
        let index = &mut found[key as usize];
        if pixel == CLEAR {
            return CLEAR_INDEX;
        } else if *index == CLEAR_INDEX {
            *index = 1 + quantiser.index_of(&rgba(pixel)) as u8;
        }
        *index
    });
    (
        [vec![0; 3], quantiser.color_map_rgb()].concat(),
        indices.collect(),
    )
}

fn rgba(pixel: u32) -> [u8; 4] {
    pixel.rotate_left(8).to_be_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn worst_error(pixels: &[u32]) -> u8 {
        let (palette, indices) = index(pixels);
        assert_eq!(indices.len(), pixels.len());
        let errors = pixels.iter().zip(indices).flat_map(|(&pixel, index)| {
            assert_eq!(pixel == CLEAR, index == CLEAR_INDEX);
            let shown = &palette[3 * usize::from(index)..][..3];
            [0, 1, 2].map(|channel| shown[channel].abs_diff(rgba(pixel)[channel]))
        });
        errors.max().unwrap()
    }

    #[test]
    fn up_to_255_colours_are_exact_and_more_are_close() {
        let few: Vec<u32> = (0..255)
            .map(|n| 0xff00_0000 | ((n * 0x01_0305) & 0xff_ffff))
            .chain([CLEAR])
            .collect();
        assert_eq!(worst_error(&few.repeat(3)), 0);

        let ramps = (0..256 * 256).map(|n| {
            if n % 5 == 0 {
                CLEAR
            } else {
                0xff00_0040 | n << 8
            }
        });
        let error = worst_error(&ramps.collect::<Vec<_>>());
        assert!(error <= 32, "{error}");
    }
}
