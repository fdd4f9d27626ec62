//! Everything the canvas can draw, on one sheet. Space switches pixel art on and off.

use onframe::prelude::*;

const INK: Color = Color::hex(0xf4f1de);
const RED: Color = Color::hex(0xef476f);
const GOLD: Color = Color::hex(0xffd166);
const MINT: Color = Color::hex(0x06d6a0);
const BLUE: Color = Color::hex(0x3aa0ff);

const CRAB: &str = "
    ##.......##
    #.#.o.o.#.#
    .#..#.#..#.
    ..#######..
    .#########.
    #.#######.#
    .#.#...#.#.";

pub struct Sheet {
    crab: Option<Image>,
    time: f32,
    crisp: bool,
}

/// A name, and how to draw it around (0, 0) given the time and an image.
type Exhibit = (&'static str, fn(&mut Canvas, f32, &Image));

const EXHIBITS: [Exhibit; 15] = [
    ("rect", |c, _, _| {
        c.fill_rect((-50, -40), (70, 55), BLUE);
        c.stroke_rect((-20, -15), (70, 55), 4, INK);
    }),
    ("round_rect", |c, _, _| {
        c.fill_round_rect((-50, -40), (70, 55), 16, RED);
        c.stroke_round_rect((-20, -15), (70, 55), 16, 4, INK);
    }),
    ("circle", |c, _, _| {
        c.fill_circle((-15, -8), 34, GOLD);
        c.stroke_circle((15, 8), 34, 4, INK);
    }),
    ("ellipse", |c, t, _| {
        c.fill_ellipse((0, 0), (55, 24), MINT);
        c.stroke_ellipse((0, 0), (24.0 + 12.0 * t.sin(), 44), 4, INK);
    }),
    ("arc", |c, t, _| {
        let mouth = 0.5 + 0.4 * (6.0 * t).sin();
        c.fill_arc((0, 0), 30, mouth, TAU - 2.0 * mouth, GOLD);
        c.stroke_arc((0, 0), 44, 2.0 * t, 4, 6, BLUE);
    }),
    ("triangle", |c, _, _| {
        c.fill_triangle((-50, 30), (-10, -42), (30, 30), RED);
        c.stroke_triangle((-25, -25), (55, -25), (15, 44), 4, INK);
    }),
    ("polygon", |c, t, _| {
        let tip = |i| 46.0 * Vec2::from_angle(t / 2.0 + i as f32 * TAU * 0.4);
        c.fill_polygon((0..5).map(tip), GOLD);
    }),
    ("line, polyline", |c, t, _| {
        (0..6).for_each(|i| c.line((-55 + 20 * i, 42), (-40 + 20 * i, 12), 1 + i, BLUE));
        c.polyline(
            (-55..55).map(|x| (x, 18.0 * (x as f32 / 8.0 + 3.0 * t).sin() - 22.0)),
            4,
            MINT,
        );
    }),
    ("path", |c, _, _| {
        let heart = Curve::new()
            .move_to((0, 42))
            .cubic_to((-85, -15), (-28, -65), (0, -22))
            .cubic_to((28, -65), (85, -15), (0, 42))
            .close();
        c.fill_path(&heart, RED);
        c.stroke_path(&heart, 4, INK);
    }),
    ("Gradient", |c, _, _| {
        c.fill_round_rect(
            (-55, -42),
            (110, 84),
            10,
            Gradient::linear((0, -42), (0, 42), BLUE, RED),
        );
        c.fill_circle(
            (0, 5),
            36,
            Gradient::radial((0, 5), 36, Color::YELLOW, Color::TRANSPARENT),
        );
    }),
    ("with_blend", |c, t, _| {
        for (i, color) in [Color::RED, Color::LIME, Color::BLUE]
            .into_iter()
            .enumerate()
        {
            let center = 17.0 * Vec2::from_angle(t + i as f32 * TAU / 3.0);
            c.with_blend(Blend::Add, |c| c.fill_circle(center, 28, color));
        }
    }),
    ("with_clip, shade", |c, t, _| {
        let ripple =
            |pos: Vec2| Color::hsv(220.0 + 70.0 * (pos.length() / 6.0 - 3.0 * t).sin(), 0.7, 1);
        c.with_clip(Rect::from_center((0, 0), (110, 84)), |c| c.shade(ripple));
    }),
    ("with_transform", |c, t, _| {
        for i in 0..6 {
            let (turn, side) = (
                Affine2::from_angle(0.25 * i as f32 * t.sin()),
                70.0 - 12.0 * i as f32,
            );
            let color = BLUE.lerp(INK, i as f32 / 5.0);
            c.with_transform(turn, |c| {
                c.fill_rect((-side / 2.0, -side / 2.0), (side, side), color)
            });
        }
    }),
    ("draw", |c, _, crab| {
        c.draw(crab, (-55, -40));
        c.draw(
            Sprite::new(crab).scale(4).flip_y(true).opacity(0.4),
            (8, -42),
        );
        c.draw(Sprite::new(crab).scale(7), (-45, -8));
    }),
    ("Sprite", |c, t, crab| {
        let turning = Sprite::new(crab).centered().scale(5).rotate(t / 2.0);
        c.draw(turning, (-28, -14));
        c.draw(turning.smooth(true).tint(GOLD), (28, 14));
    }),
];

pub fn app() -> App<'static, Sheet> {
    AppBuilder::new(Sheet {
        crab: None,
        time: 0.0,
        crisp: false,
    })
    .title("Shapes")
    .background(Color::hex(0x14162b))
    .on_init(|sheet| {
        sheet.crab = Some(Image::from_ascii(CRAB, &[('#', Color::CORAL), ('o', INK)])?);
        Ok(())
    })
    .on_press(Key::Space, |sheet| sheet.crisp ^= true)
    .on_update_with(|sheet, ctx| sheet.time += ctx.dt())
    .on_render(|sheet, canvas| {
        let Some(crab) = &sheet.crab else { return };
        canvas.set_pixel_art(sheet.crisp);
        for (i, (name, draw)) in (0..).zip(EXHIBITS) {
            let center = ivec2(80 + i % 5 * 160, 65 + i / 5 * 146).as_vec2();
            canvas.with_transform(Affine2::from_translation(center), |c| {
                draw(c, sheet.time, crab);
                c.text(
                    name,
                    (0, 55),
                    TextStyle::new(Color::LIGHT_STEEL_BLUE).centered(),
                );
            });
        }
    })
    .build()
}

fn main() -> Result<()> {
    app().run()
}
