//! The programs that made the stored replays. Each one's state is a log of what it saw.
//!
//! They must not change: the recordings and logs beside them cannot be made again.

use onframe::prelude::*;

pub type Log = Vec<String>;

/// Logs every event, and the time, input and random numbers of every update.
pub fn observer() -> AppBuilder<'static, Log> {
    AppBuilder::new(Log::new())
        .size(200, 120)
        .follow_window(true)
        .on_init_with(|log, ctx| log.push(format!("init {}", dice(ctx))))
        .on_event(|log, event| log.push(describe(event)))
        .on_update_with(|log, ctx| {
            let watched: [Button; 4] = [
                Key::Space.into(),
                MouseButton::Left.into(),
                PadButton::South.into(),
                PadButton::Start.on(7),
            ];
            let edges = watched.map(|button| {
                let edges = [ctx.down(button), ctx.pressed(button), ctx.released(button)];
                edges.map(|yes| if yes { "1" } else { "0" }).concat()
            });
            let (ticks, dice) = (ctx.ticks(), dice(ctx));
            let (direction, stick) = (ctx.direction(), ctx.stick(Stick::Right, 7));
            let (mouse, wheel, edges) = (ctx.mouse(), ctx.wheel(), edges.join(" "));
            log.push(format!(
                "tick {ticks} {direction} {stick} {mouse} {wheel} {edges} {dice}"
            ));
        })
        .on_render_with(|log, canvas, ctx| {
            canvas.fill_circle(ctx.mouse(), 9, Color::GOLD);
            canvas.text(ctx.ticks(), (4, 4), Color::WHITE);
            let (alpha, fps, size) = (ctx.alpha(), ctx.fps(), canvas.size());
            log.push(format!("render {alpha} {fps} {size}"));
        })
}

fn dice(ctx: &mut Ctx) -> String {
    let mut deck = [1, 2, 3, 4];
    ctx.shuffle(&mut deck);
    let (float, int, coin) = (ctx.random(-5..5), ctx.random_int(1..=6), ctx.chance(0.5));
    let (way, card) = (ctx.random_direction(), ctx.choose(&deck));
    format!("{float} {int} {coin} {way} {deck:?} {card:?}")
}

/// Names only what events held when the logs were made, which `Debug` would not keep to.
fn describe(event: Event) -> String {
    match event {
        Event::Keyboard(keyboard) => {
            let Modifiers {
                shift,
                ctrl,
                alt,
                meta,
            } = keyboard.modifiers;
            let held = [shift, ctrl, alt, meta].map(u8::from);
            format!("{:?} {:?} {held:?}", keyboard.key, keyboard.action)
        }
        Event::Mouse(mouse) => format!("{:?} {}", mouse.action, mouse.pos),
        Event::Gamepad(pad) => format!("{:?} {}", pad.action, pad.id),
        other => format!("{other:?}"),
    }
}

/// Loads in init and on a small letter, and saves on a capital, under that letter's key.
#[cfg(feature = "save")]
pub fn saver() -> AppBuilder<'static, Log> {
    let load = |log: &mut Log, key: &str, ctx: &mut Ctx| {
        let loaded = ctx.load::<(u64, String)>(key).map_err(drop);
        log.push(format!("load {key} {loaded:?}"));
    };
    AppBuilder::new(Log::new())
        .on_init_with(move |log, ctx| load(log, "High Score", ctx))
        .on_text_with(move |log, letter, ctx| {
            let key = letter.to_lowercase().to_string();
            if letter.is_lowercase() {
                load(log, &key, ctx);
            } else {
                let saved = ctx.save(&key, &(ctx.ticks(), "it's 100%")).map_err(drop);
                log.push(format!("save {key} {saved:?}"));
            }
        })
}

#[derive(Default)]
pub struct Panel {
    pub log: Log,
    pub checked: bool,
    pub choice: u8,
    pub level: f32,
    pub count: i32,
}

pub const PANEL_SIZES: [(u32, u32); 5] =
    [(128, 72), (320, 180), (800, 450), (1280, 720), (1920, 1080)];

/// One widget of each kind. It logs what each one did, and the mouse events that pass them.
pub fn panel((width, height): (u32, u32), long_labels: bool) -> AppBuilder<'static, Panel> {
    let labels = if long_labels {
        [
            "A lesson on falling,\nin two lines",
            "Start again from the top",
            "Gravity (m/s²)",
            "Speed of the stone",
            "Égal, à peu près",
            "WWW mmm iii lll",
            "Draw the trail",
            "How many stones there are at once",
        ]
    } else {
        ["hi", "go", "g", "v", "a", "b", "on", "n"]
    };
    let [label, button, level, plot, first, second, checkbox, count] = labels;
    AppBuilder::new(Panel::default())
        .size(width, height)
        .on_ui_with(move |s, ui, ctx| {
            ui.label(label);
            let pushed = ui.button(button).then(|| "button".to_owned());
            let slid = ui.slider(level, &mut s.level, -20.0..=20.0);
            ui.plot(plot, s.count);
            let first = ui.radio(first, &mut s.choice, 1);
            let second = ui.radio(second, &mut s.choice, 2);
            let flipped = ui.checkbox(checkbox, &mut s.checked);
            let counted = ui.slider(count, &mut s.count, 0..100_000);
            let changes = [
                pushed,
                slid.then(|| format!("level {}", s.level)),
                (first || second).then(|| format!("radio {}", s.choice)),
                flipped.then(|| format!("checkbox {}", s.checked)),
                counted.then(|| format!("count {}", s.count)),
            ];
            for change in changes.into_iter().flatten() {
                s.log.push(format!("{change} at {}", ctx.mouse()));
            }
        })
        .on_mouse(|s, mouse| {
            if mouse.action != MouseAction::Moved {
                s.log
                    .push(format!("game {}", describe(Event::Mouse(mouse))));
            }
        })
}
