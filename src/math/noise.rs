//! Smooth randomness, for terrain, clouds and wandering.

use glam::{IVec2, Vec2};

use super::Number;

/// A number from 0 to 1 that changes smoothly with `point`, which is one, two or three numbers.
///
/// Hills are about 1 apart, so take small steps. A point gives the same number in every run and on
/// every platform; for another landscape, add to a coordinate. One that is not finite gives 0.5.
///
/// ```
/// # use onframe::prelude::*;
/// let (x, y, time) = (120.0, 80.0, 2.5);
/// let hill = 200.0 * noise(x / 100.0);
/// let cloud = noise((x / 50.0, y / 50.0, time));
/// assert!((hill - 200.0 * noise((x + 1.0) / 100.0)).abs() < 5.0);
/// ```
#[inline(always)]
pub fn noise(point: impl NoisePoint) -> f32 {
    noise_at(point.coordinates())
}

/// Each corner of the grid has a height and a slope. Slopes alone, as in Perlin's noise, would
/// give 0.5 at every whole number.
fn noise_at(point: [f64; 3]) -> f32 {
    const PRIMES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];
    let cell = point.map(f64::floor);
    let [x, y, z] = [0, 1, 2].map(|axis| (point[axis] - cell[axis]) as f32);
    let [a, b, c] = [0, 1, 2].map(|axis| (cell[axis] as i64 as u32).wrapping_mul(PRIMES[axis]));
    let corner = |i: u32, j: u32, k: u32| {
        let [height, along_x, along_y, along_z] = scramble(
            a.wrapping_add(i * PRIMES[0])
                ^ b.wrapping_add(j * PRIMES[1]).rotate_left(11)
                ^ c.wrapping_add(k * PRIMES[2]).rotate_left(22),
        );
        0.6 * height
            + along_x * (x - i as f32)
            + along_y * (y - j as f32)
            + along_z * (z - k as f32)
    };
    let line = |j, k| blend(x, |i| corner(i, j, k));
    let sum = blend(z, |k| blend(y, |j| line(j, k)));
    // This curve nears 0 and 1 and never passes them, where a clamp would leave flat tops.
    let value = 0.5 + 0.5 * sum / (0.4 + sum * sum).sqrt();
    if value.is_nan() { 0.5 } else { value }
}

/// Goes from `end(0)` to `end(1)`, starting and stopping with no speed or acceleration.
#[inline(always)]
fn blend(t: f32, end: impl Fn(u32) -> f32) -> f32 {
    let start = end(0);
    if t == 0.0 {
        return start;
    }
    start + (end(1) - start) * t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// Four numbers from -1 to 1.
#[inline(always)]
fn scramble(seed: u32) -> [f32; 4] {
    let hash = (u64::from(seed) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
    let byte = |shift: u32| f32::from((hash >> shift) as u8) / 127.5 - 1.0;
    [byte(0), byte(8), byte(16), byte(24)]
}

/// What [`noise`] takes: a number, a [`Vec2`], an [`IVec2`], or two or three numbers in a tuple.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a point of noise",
    label = "expected `x`, `(x, y)`, `(x, y, z)` or a `Vec2`"
)]
pub trait NoisePoint {
    #[doc(hidden)]
    fn coordinates(self) -> [f64; 3];
}

macro_rules! points {
    ($([$($generic:ident)*] $kind:ty: |$point:pat_param| $($axis:expr),*;)*) => {$(
        impl<$($generic: Number),*> NoisePoint for $kind {
            #[inline(always)]
            fn coordinates(self) -> [f64; 3] {
                let $point = self;
                [$($axis.to_f64()),*]
            }
        }
    )*};
}

points! {
    [X] X: |x| x, 0, 0;
    [X Y] (X, Y): |(x, y)| x, y, 0;
    [X Y Z] (X, Y, Z): |(x, y, z)| x, y, z;
    [X] [X; 2]: |[x, y]| x, y, 0;
    [X] [X; 3]: |[x, y, z]| x, y, z;
    [] Vec2: |Vec2 { x, y }| x, y, 0;
    [] IVec2: |IVec2 { x, y }| x, y, 0;
    [Z] (Vec2, Z): |(Vec2 { x, y }, z)| x, y, z;
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Rng;

    #[test]
    fn noise_is_smooth_and_spreads_over_its_range() {
        let mut rng = Rng::new(3);
        let mut fifths = [0; 5];
        for _ in 0..20_000 {
            let point = [(); 3].map(|()| f64::from(rng.float(-300..300)));
            let value = noise(point);
            assert!((0.0..1.0).contains(&value), "{point:?}");
            fifths[(value * 5.0) as usize] += 1;
            let near = noise(point.map(|axis| axis + 0.002));
            assert!((value - near).abs() < 0.02, "{point:?}");
        }
        assert!(fifths.iter().all(|&count| count > 1_000), "{fifths:?}");
    }

    #[test]
    fn there_is_no_step_at_a_whole_number_and_no_flat_grid() {
        for whole in -50..50 {
            let before = noise((f64::from(whole) - 1e-6, 0.3));
            assert!((before - noise((whole, 0.3))).abs() < 1e-4);
        }
        let far_from_half = (0..100).filter(|&x| (noise(x) - 0.5).abs() > 0.1);
        assert!(far_from_half.count() > 50);
    }

    #[test]
    fn a_missing_coordinate_is_zero_and_a_bad_one_gives_a_half() {
        assert_eq!(noise(1.7), noise((1.7, 0, 0)));
        assert_eq!(noise(Vec2::new(1.5, 2.25)), noise((1.5, 2.25, 0)));
        assert_eq!([noise(f32::NAN), noise((1, f64::INFINITY))], [0.5; 2]);
        assert!((0.0..1.0).contains(&noise((1e300, -1e300))));
    }
}
