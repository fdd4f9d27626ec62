//! The program that the tests of live coding edit. Its title tells its state.
#![allow(unused)]

use onframe::prelude::*;
use serde::{Deserialize, Serialize};

const EDIT: u32 = 0;

#[derive(Default, Serialize, Deserialize)]
struct State {
    roll: i32,
    steps: u32,
    renders: u32,
    level: f32,
    seen: u32,
    // field
}

fn main() -> Result<()> {
    println!("main {EDIT}");
    AppBuilder::new(State::default())
        .size(400, 200)
        .live(true)
        // setting
        .on_init_with(|s, ctx| {
            s.roll = ctx.random_int(0..1_000_000);
            // init
        })
        .on_press(Key::Space, |s| s.steps += 1)
        .on_press(Key::P, |_| assert!(EDIT > 50, "asked to panic"))
        .on_press(Key::H, |_| while EDIT < 60 {})
        .on_ui(|s, ui| _ = ui.slider("level", &mut s.level, 0..=1))
        .on_render_with(|s, canvas, ctx| {
            if ctx.down(MouseButton::Right) {
                canvas.fill_circle(ctx.mouse(), 10, Color::RED);
            }
            if ctx.down(Key::R) {
                canvas.fill_rect((0, 190), (10, 10), Color::BLUE);
                s.seen = canvas.pixel((5, 195)).unwrap().b.into();
            }
            s.renders += 1;
            let extra = 0;
            ctx.set_title(format_args!(
                "edit={EDIT} roll={} steps={} level={:.0} seen={} renders={} ticks={} held={} \
                 width={} extra={extra} hard={}",
                s.roll,
                s.steps,
                s.level * 100.0,
                s.seen,
                s.renders,
                ctx.ticks(),
                u8::from(ctx.down(Key::A)),
                ctx.size().x,
                u8::from(cfg!(feature = "hard")),
            ));
        })
        .on_destroy(|_| println!("destroy {EDIT}"))
        .build()
        .run()?;
    println!("after {EDIT}");
    Ok(())
}
