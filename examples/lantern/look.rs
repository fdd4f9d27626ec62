//! Draws the crypt, its light, and the words over it.

use onframe::prelude::*;

use super::crypt::{Actor, Crypt, HEARTS};
use super::menus::Screen;
use super::{Lantern, SIZE, STORY};

pub const INK: Color = Color::hex(0x17121f);
pub const PAPER: Color = Color::hex(0xf4ecd8);
pub const CLOAK: Color = Color::hex(0xb23349);
pub const FIRE: Color = Color::hex(0xffa540);
const LAMP: Color = Color::hex(0xffe0b0);
const GHOST: Color = Color::hex(0x4fd6c4);
const DARK: Color = Color::hex(0x1e1e48);
const REACH: f32 = 120.0;
pub const PAUSE_ICON: Rect = Rect {
    pos: vec2(296.0, 0.0),
    size: vec2(24.0, 22.0),
};

// Places on the sheet. Those that move have their other frames after them.
const HERO: usize = 0;
const SHADE: usize = 4;
const KEEPER: usize = 6;
const BRAZIER: usize = 7;
pub const FLAME: usize = 8;
const HEART: usize = 10;
const LITTER: usize = 11;
pub const FLOOR: usize = 13;
pub const WALL: usize = 14;
pub const ROOF: usize = 15;
const GATE: usize = 16;
const BORDER: usize = 18;

pub fn draw(game: &Lantern, canvas: &mut Canvas, lights: &mut Canvas, time: f32) {
    let (crypt, camera) = (&game.crypt, game.crypt.view(time));
    canvas.with_camera(camera, |world| draw_things(crypt, &game.sheet, world, time));

    lights.clear(DARK);
    lights.with_camera(camera, |world| draw_lights(crypt, world, time));
    lights.blur(3);
    canvas.with_blend(Blend::Multiply, |canvas| canvas.draw(&mut *lights, (0, 0)));

    // What shines by itself comes after the light.
    canvas.with_blend(Blend::Add, |canvas| {
        let haze = Sprite::from(lights).tint(FIRE).opacity(0.16);
        canvas.draw(haze, (0, 0));
        canvas.with_camera(camera, |world| draw_fire(crypt, world));
    });
    draw_words(game, canvas, time);
}

fn draw_things(crypt: &Crypt, sheet: &[Image], world: &mut Canvas, time: f32) {
    crypt.map.draw(world);
    for index in 0..160 {
        let pos = (vec2(131.0, 197.0) * (index + crypt.depth) as f32) % crypt.map.size();
        let tile = crypt.map.cell_rect(crypt.map.cell_at(pos));
        if !crypt.map.is_solid(pos) {
            world.draw(&sheet[LITTER + usize::from(index % 4 > 0)], tile.pos);
        }
    }
    world.draw(
        &sheet[GATE + usize::from(crypt.is_open())],
        crypt.stairs - 8.0,
    );

    let beat = |first: usize, frames: usize, rate: f32| {
        Sprite::new(&sheet[first + (time * rate) as usize % frames])
    };
    let hit = |actor: Actor, sprite| (actor.pos, Sprite::flash(sprite, Color::WHITE, actor.hurt));
    let is_walking = crypt.hero.velocity.length() > 0.3;
    let hero = beat(HERO, if is_walking { 4 } else { 1 }, 10.0);
    let hero = hero.flip_x(crypt.facing.x < 0.0).outline(INK);
    let keeper = Sprite::new(&sheet[KEEPER]).opacity(0.85);
    let bob = vec2(0.0, (2.0 * time).sin());
    let mut things = vec![hit(crypt.hero, hero), (crypt.keeper + bob, keeper)];
    for shade in &crypt.shades {
        things.push(hit(shade.actor, beat(SHADE, 2, 4.0).outline(INK)));
    }
    let (flame, cold) = (beat(FLAME, 2, 7.0), Sprite::new(&sheet[BRAZIER]));
    for &(pos, lit) in &crypt.braziers {
        things.push((pos, if lit { flame } else { cold }));
    }
    // Lower on the screen is nearer.
    things.sort_by(|a, b| a.0.y.total_cmp(&b.0.y));
    for (pos, sprite) in things {
        world.fill_ellipse(pos + vec2(0.0, 3.0), (6, 2), INK.with_alpha(0.4));
        world.draw(sprite.origin((8, 13)), pos);
    }
}

fn draw_lights(crypt: &Crypt, world: &mut Canvas, time: f32) {
    let mut shine = |pos: Vec2, reach: f32, color: Color, area: &[Vec2]| {
        if world.visible_rect().grow(reach).contains(pos) {
            let reach = reach * noise((6.0 * time, pos.x / 500.0)).remap(0, 1, 0.85, 1);
            let glow = |color| Gradient::radial(pos, reach, color, Color::TRANSPARENT);
            world.fill_polygon(area, glow(color));
            // A weaker glow passes walls, so that their faces are lit.
            world.fill_circle(pos, reach, glow(color.with_alpha(0.6)));
        }
    };
    let open = if crypt.is_open() { 90.0 } else { 28.0 };
    shine(crypt.stairs, open, GHOST, &[]);
    for (&(pos, lit), area) in crypt.braziers.iter().zip(&*crypt.lit_areas) {
        shine(pos, if lit { REACH } else { 16.0 }, FIRE, area);
    }
    let hero = crypt.hero.pos;
    shine(hero, 0.9 * REACH, LAMP, &lit_area(&crypt.map, hero));
    shine(crypt.keeper, 40.0, GHOST, &[]);
    for ember in &crypt.embers {
        shine(ember.pos, 40.0, LAMP, &[]);
    }
    for shade in &crypt.shades {
        shine(shade.actor.pos, 26.0, Color::ORCHID, &[]);
    }
}

/// The polygon that a light at `pos` reaches. Rays stop at walls, so pillars cast shadows.
pub fn lit_area(map: &Tilemap, pos: Vec2) -> Vec<Vec2> {
    let ends = (0..90).map(|ray| pos + REACH * Vec2::from_angle(ray as f32 * TAU / 90.0));
    ends.map(|end| map.raycast(pos, end).unwrap_or(end))
        .collect()
}

fn draw_fire(crypt: &Crypt, world: &mut Canvas) {
    for spark in &crypt.sparks {
        let size = Vec2::splat((2.0 * spark.life).ceil());
        world.fill_rect(
            spark.pos - vec2(0.0, 4.0),
            size,
            spark.color.with_alpha(spark.life),
        );
    }
    for ember in &crypt.embers {
        world.fill_circle(ember.pos - vec2(0.0, 4.0), 4, FIRE.with_alpha(0.5));
        world.fill_circle(ember.pos - vec2(0.0, 4.0), 2, PAPER);
    }
}

fn draw_words(game: &Lantern, canvas: &mut Canvas, time: f32) {
    let (crypt, sheet) = (&game.crypt, &game.sheet);
    let style = TextStyle::new(PAPER).shadow(INK);
    let small = Font::tiny();
    match game.screen {
        Screen::Title => {
            let title = style.size(39).centered();
            canvas.text(
                "LANTERN",
                (160, 8),
                title.color(FIRE.lerp(PAPER, 0.5 * noise(3.0 * time))),
            );
            if let (score @ 1.., name) = &game.best {
                canvas.text(format!("BEST {score} {name}"), (160, 162), style.centered());
            }
        }
        Screen::Talking { line, letters } => {
            canvas.draw(
                Sprite::new(&sheet[BORDER]).nine_slice(5).size((280, 44)),
                (20, 128),
            );
            canvas.draw(Sprite::new(&sheet[KEEPER]).scale(2), (26, 134));
            canvas.text(STORY[line], (62, 137), style.wrap(228).reveal(letters));
        }
        _ => {
            for heart in 0..HEARTS {
                let lost = f32::from(heart >= crypt.hearts);
                canvas.draw(
                    Sprite::new(&sheet[HEART]).flash(DARK, lost),
                    (9 * heart, -4),
                );
            }
            let lit = crypt.braziers.iter().filter(|brazier| brazier.1).count();
            let status = format!(
                "DEPTH {}  FIRES {lit}/{}",
                crypt.depth,
                crypt.braziers.len()
            );
            canvas.text(status, (4, 16), style.font(&small).size(6));
            canvas.text(crypt.score, (SIZE.x / 2.0, 2), style.centered());
            for x in [306, 311] {
                canvas.fill_rect((x, 5), (3, 9), PAPER.with_alpha(0.6));
            }
        }
    }
}
