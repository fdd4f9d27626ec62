//! Tells the page everything that reaches it, and does as the page's `mode` and some keys ask.

use onframe::prelude::*;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    fn mode() -> String;
    fn report(line: &str);
    fn expect(pixels: &[u32]);
    fn publish(ticks: u32, frames: u32, seconds: f32);
}

const HOSTILE: &str = "<b>boom</b> & <img src=x>";

fn main() -> Result<()> {
    let mode = mode();
    match mode.as_str() {
        "missing asset" => drop(assets!("examples/starter/assets").load::<Image>("no-ship.png")?),
        "file path" => drop(Image::load("assets/fox.png")?),
        "early error" => anyhow::bail!("no game today"),
        "early panic" => panic!("{HOSTILE}"),
        _ => {}
    }
    // The hooks borrow these, from a function that the browser has long since left.
    let pattern = [Color::RED, Color::LIME, Color::BLUE, Color::WHITE];
    let farewell = String::from("destroy");
    let mut name = String::new();
    let tone = Sound::tone(Wave::Sine, 440, 1);

    let app = AppBuilder::new(0_u32).size(160, 90);
    let app = match mode.as_str() {
        "pixel art" => app.pixel_art(true),
        "follow" => app.follow_window(true),
        "fixed" => app.resizable(false).scale(2),
        "slow" => app.frame_rate(20),
        "unlimited" => app.frame_rate(0),
        "tools" => app.dev_tools(true),
        "music" => app.on_init_with(|_, ctx| ctx.play_music(&tone)),
        "fullscreen" => app.on_init_with(|_, ctx| ctx.set_fullscreen(true)),
        "soft" => app.sharp(false),
        "text" => app.on_text(|_, _| {}),
        "no text" => app.on_init_with(|_, ctx| ctx.take_text(false)),
        "field" => app.on_ui(|_, ui| {
            ui.menu((80, 45));
            if ui.text_field("", &mut name) {
                report(&format!("entered {name}"));
            }
        }),
        "lock" => app.on_init_with(|_, ctx| ctx.lock_mouse(true)),
        "icon" => app.icon(&Image::from_rgba(1, 1, &[255, 215, 0, 255])?),
        "bad setting" => app.tick_rate(0),
        _ => app,
    };
    if let ["sharp", width, height] = mode.split(' ').collect::<Vec<_>>()[..] {
        let mut large = Canvas::new(width.parse::<u32>()?, height.parse::<u32>()?);
        let scale = Affine2::from_scale(large.size() / vec2(160.0, 90.0));
        large.with_transform(scale, draw_lesson);
        expect(large.pixels());
    }
    app.on_init_with(|_, ctx| {
        report(&format!("loaded {:?}", ctx.load::<u32>("best")?));
        Ok(())
    })
    .on_event(|_, event| report(&describe(event)))
    .on_keyboard_with(|_, keyboard, ctx| {
        if mode != "all keys" && keyboard.action == KeyAction::Pressed {
            obey(keyboard.key, ctx)?;
        }
        Ok(())
    })
    .on_render_with(|frames, canvas, ctx| {
        for (x, color) in pattern.iter().cycle().take(160).enumerate() {
            canvas.fill_rect((x, 0), (1, ctx.size().y), *color);
        }
        if mode.starts_with("sharp") {
            draw_lesson(canvas);
        }
        *frames += 1;
        publish(ctx.ticks() as u32, *frames, ctx.time());
    })
    .on_destroy_with(|_, ctx| {
        report(&farewell);
        if mode == "save last" {
            ctx.save("best", &99)?;
        }
        Ok(())
    })
    .build()
    .run()
}

fn draw_lesson(canvas: &mut Canvas) {
    canvas.fill_rect((-1, -1), (162, 92), Color::NAVY);
    canvas.fill_circle((40.3, 50.6), 25, Color::GOLD);
    canvas.line((5, 85), (155, 20), 1, Color::WHITE);
    canvas.fill_polygon([(100, 80), (120, 45), (150, 75)], Color::TOMATO);
    canvas.text("π = 3.14", (70, 8), Color::WHITE);
}

fn obey(key: Key, ctx: &mut Ctx) -> Result<()> {
    match key {
        Key::Num1 => ctx.set_fullscreen(true),
        Key::Num2 => ctx.set_fullscreen(false),
        Key::Num3 => {
            ctx.set_title(HOSTILE);
            ctx.show_cursor(false);
        }
        Key::Num4 => match ctx.save("best", &7) {
            Ok(()) => report("saved"),
            Err(error) => report(&format!("not saved: {error:#}")),
        },
        Key::Num5 => ctx.quit(),
        Key::Num6 => anyhow::bail!(HOSTILE),
        Key::Num7 => panic!("{HOSTILE}"),
        Key::Num8 => std::process::abort(),
        Key::Num9 => ctx.forget("best")?,
        _ => {}
    }
    Ok(())
}

fn describe(event: Event) -> String {
    match event {
        Event::Keyboard(Keyboard { key, action, .. }) => format!("key {key:?} {action:?}"),
        Event::Mouse(Mouse { pos, action }) => format!("mouse {} {action:?}", pos.floor()),
        Event::Gamepad(Gamepad { id, action }) => format!("pad {id} {action:?}"),
        Event::Touch(Touch { pos, action, .. }) => format!("touch {} {action:?}", pos.floor()),
        Event::Text(letter) => format!("text {letter}"),
        event => format!("{event:?}"),
    }
}
