//! The camera in pixel art.

use super::*;

struct Walk {
    size: Vec2,
    hero: Vec2,
    speed: Vec2,
    amount: f32,
    camera: Camera,
}

impl Walk {
    fn random(rng: &mut Rng) -> Self {
        let speed = |rng: &mut Rng| match rng.below(2) {
            0 => rng.int(-8..9) as f32 / 4.0,
            _ => rng.float(-2..2),
        };
        let hero = vec2(rng.float(-500..500), rng.float(-500..500));
        let zoom = [1.0, 2.0, 3.0, rng.float(0.7..3.0)][rng.below(4) as usize];
        Self {
            size: vec2(rng.int(150..160) as f32, rng.int(150..160) as f32),
            hero: [hero, hero.round()][rng.below(2) as usize],
            speed: vec2(speed(rng), speed(rng)),
            // Zero stands for a new camera each tick.
            amount: [0.0, 1.0, 0.1, rng.float(0.1..0.9)][rng.below(4) as usize],
            camera: Camera::new(hero).zoom(zoom),
        }
    }

    fn step(&mut self) {
        self.hero += self.speed;
        self.camera = match self.amount {
            0.0 => Camera::new(self.hero).zoom(self.camera.zoom),
            amount => self.camera.follow(self.hero, amount),
        };
    }

    /// The indices of the pixels that `draw` paints.
    fn ink(&self, draw: impl FnOnce(&mut Canvas)) -> Vec<usize> {
        let pixels = drawn(self.size.x as usize, self.size.y as usize, |c| {
            c.set_pixel_art(true);
            c.with_camera(self.camera, draw);
        });
        (0..pixels.len()).filter(|&at| pixels[at] != 0).collect()
    }

    /// Where the world's origin is on the screen.
    fn origin(&self) -> Vec2 {
        self.camera.steady_matrix(self.size).shift.to_vec2()
    }
}

#[test]
fn what_the_camera_follows_at_a_steady_speed_keeps_its_pixels() {
    let image = Image::from_rgba(5, 4, &[255; 80]).unwrap();
    type Hero<'a> = &'a dyn Fn(&mut Canvas, Vec2);
    let heroes: [Hero; 4] = [
        &|c, pos| c.draw(Sprite::new(&image).centered(), pos),
        &|c, pos| c.fill_circle(pos, 2.5, Color::RED),
        &|c, pos| {
            let place = Affine2::from_translation(pos);
            c.with_transform(place, |c| c.fill_rect((-2.3, -2.5), (5, 5), Color::RED));
        },
        &|c, pos| c.fill_rect(pos, (4, 4), Color::RED),
    ];
    for seed in 0..400 {
        let mut walk = Walk::random(&mut Rng::new(seed));
        let kind = seed as usize % 4;
        // A rectangle's far edges meet its neighbours', so only a whole zoom fixes its size.
        let pixels = if kind == 3 && walk.camera.zoom.fract() != 0.0 {
            1
        } else {
            usize::MAX
        };
        (0..80).for_each(|_| walk.step());
        let mut frame = || {
            walk.step();
            let mut ink = walk.ink(|c| heroes[kind](c, walk.hero));
            ink.truncate(pixels);
            ink
        };
        let first = frame();
        assert!(!first.is_empty(), "seed {seed}");
        (0..20).for_each(|_| assert_eq!(frame(), first, "seed {seed}"));
    }
}

#[test]
fn still_things_never_shift_against_each_other() {
    let image = Image::from_rgba(3, 3, &[255; 36]).unwrap();
    for seed in 0..100 {
        let rng = &mut Rng::new(seed);
        let mut walk = Walk::random(rng);
        walk.speed /= 3.0;
        let places = [(); 4].map(|()| walk.hero + vec2(rng.float(-6..6), rng.float(-6..6)));
        let mut frame = || {
            walk.step();
            let ink = walk.ink(|c| {
                c.fill_rect(places[0], (2.3, 3), Color::RED);
                c.fill_circle(places[1], 1.5, Color::RED);
                c.draw(&image, places[2]);
                c.draw(Sprite::new(&image).centered(), places[3]);
            });
            ink.iter().map(|at| at - ink[0]).collect::<Vec<_>>()
        };
        let first = frame();
        (0..20).for_each(|_| assert_eq!(frame(), first, "seed {seed}"));
    }
}

#[test]
fn the_view_stays_near_the_camera_and_never_steps_against_it() {
    for seed in 0..300 {
        let rng = &mut Rng::new(seed);
        let mut walk = Walk::random(rng);
        for tick in 0..200 {
            if tick % 40 == 39 {
                walk.speed = Walk::random(rng).speed * rng.below(2) as f32;
            }
            let (origin, center) = (walk.origin(), walk.camera.center);
            walk.step();
            let against = (walk.origin() - origin) * (walk.camera.center - center);
            assert!(against.max_element() <= 0.0, "seed {seed}");
            let error = walk.origin() - walk.camera.to_screen((0, 0), walk.size);
            assert!(error.abs().max_element() < 1.9, "seed {seed}");
        }
    }
}

#[test]
fn at_the_edge_of_a_level_the_view_stands_still_and_shows_nothing_outside() {
    for seed in 0..200 {
        let mut walk = Walk::random(&mut Rng::new(seed));
        walk.camera.zoom = walk.camera.zoom.round();
        let level = Rect::new(walk.hero.round() - 100.0, (200, 200));
        for _ in 0..150 {
            let (origin, center) = (walk.origin(), walk.camera.center);
            walk.step();
            walk.camera = walk.camera.within(level, walk.size);
            let [min, max] =
                [level.min(), level.max()].map(|at| at * walk.camera.zoom + walk.origin());
            assert!(
                min.max_element() <= 0.0 && max.cmpge(walk.size).all(),
                "seed {seed}"
            );
            assert!(
                walk.camera.center != center || walk.origin() == origin,
                "seed {seed}"
            );
        }
    }
}

#[test]
fn centred_tiles_leave_no_seam_at_any_zoom() {
    let tile = Image::from_rgba(7, 7, &[255; 196]).unwrap();
    for seed in 0..40 {
        let mut walk = Walk::random(&mut Rng::new(seed));
        walk.camera.zoom = 1.0 + seed as f32 / 23.0;
        let ink = walk.ink(|c| {
            for cell in 0..26 * 26 {
                let pos = walk.hero + vec2((cell % 26 - 13) as f32, (cell / 26 - 13) as f32) * 7.0;
                c.draw(Sprite::new(&tile).centered(), pos);
            }
        });
        assert_eq!(ink.len() as f32, walk.size.element_product(), "seed {seed}");
    }
}

#[test]
fn zooming_at_a_point_keeps_what_is_there() {
    let (rng, size) = (&mut Rng::new(1), vec2(801.0, 450.0));
    for _ in 0..200 {
        let camera = Camera::new(random_point(rng, size)).zoom(rng.float(0.5..4.0));
        let camera = camera.rotate(rng.float(-4..4));
        let (mouse, factor) = (random_point(rng, size), rng.float(0.3..3.0));
        let zoomed = camera.zoom_at(mouse, factor, size);
        assert_eq!(zoomed.zoom, camera.zoom * factor);
        assert!(
            zoomed
                .to_screen(camera.to_world(mouse, size), size)
                .distance(mouse)
                < 0.01
        );
        for bad in [0.0, -1.0, f32::NAN, f32::INFINITY] {
            assert_eq!(camera.zoom_at(mouse, bad, size), camera);
        }
    }
}
