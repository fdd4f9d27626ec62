//! Drag to paint. The wheel sizes the brush, the right button erases, and C clears.
//!
//! With `background(None)` the canvas is kept between frames, so it is the painting.

use onframe::prelude::*;

const PAPER: Color = Color::hex(0xf6f1e7);

pub struct Brush {
    width: f32,
    hue: f32,
    last: Vec2,
    /// Strokes that the mouse has made since the last frame.
    wet: Vec<(Vec2, Vec2, Color)>,
    wipe: bool,
}

fn mouse(brush: &mut Brush, mouse: Mouse, ctx: &mut Ctx) {
    match mouse.action {
        MouseAction::Scrolled(by) => brush.width = (brush.width + 2.0 * by.y).clamp(2.0, 80.0),
        // A finger comes down without having moved there.
        MouseAction::Pressed(_) => brush.last = mouse.pos,
        _ => {}
    }
    if ctx.down(MouseButton::Left) {
        brush.hue += 0.2 * brush.last.distance(mouse.pos);
        let color = Color::hsv(brush.hue, 0.7, 0.95);
        brush.wet.push((brush.last, mouse.pos, color));
    } else if ctx.down(MouseButton::Right) {
        brush.wet.push((brush.last, mouse.pos, PAPER));
    }
    brush.last = mouse.pos;
}

fn keyboard(brush: &mut Brush, keyboard: Keyboard) {
    // Someone who presses Ctrl+C wants to keep the painting, not to lose it.
    let alone = keyboard.modifiers == Modifiers::default();
    brush.wipe |= keyboard.key == Key::C && keyboard.action == KeyAction::Pressed && alone;
}

fn render(brush: &mut Brush, canvas: &mut Canvas) {
    if std::mem::take(&mut brush.wipe) {
        canvas.clear(PAPER);
    }
    for (from, to, color) in brush.wet.drain(..) {
        canvas.line(from, to, Stroke::new(brush.width).round(), color);
    }
    canvas.fill_rect((0, 426), (800, 24), Color::hex(0x2b2d3a));
    let help = format!(
        "drag: paint   right: erase   C: clear   wheel: brush {}",
        brush.width
    );
    canvas.text(help, (10, 431), PAPER);
}

pub fn app() -> App<'static, Brush> {
    AppBuilder::new(Brush {
        width: 18.0,
        hue: 0.0,
        last: Vec2::ZERO,
        wet: Vec::new(),
        wipe: true,
    })
    .background(None)
    .on_mouse_with(mouse)
    .on_keyboard(keyboard)
    .on_render(render)
    .build()
}

fn main() -> Result<()> {
    app().run()
}
