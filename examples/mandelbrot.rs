//! The Mandelbrot set, shaded on every core. Click to dive in, and right-click to come back up.

use onframe::prelude::*;

#[derive(Clone)]
pub struct View {
    camera: Camera,
    /// The picture is drawn again only when the camera has moved.
    drawn: Option<Camera>,
}

/// Coloured by how soon z = z² + c runs away, or black if it does not.
fn color(c: Vec2) -> Color {
    let (mut x, mut y) = (0.0, 0.0);
    for step in 0..200 {
        (x, y) = (x * x - y * y + c.x, 2.0 * x * y + c.y);
        if x * x + y * y > 256.0 {
            // How far past the limit it landed smooths out the bands.
            let time = (step as f32 + 4.0 - (x * x + y * y).log2().log2()).sqrt();
            return Color::hsv(170.0 + 40.0 * time, 0.75, time / 3.0 - 0.35);
        }
    }
    Color::BLACK
}

pub fn app() -> App<'static, View> {
    let camera = Camera::new((-0.6, 0.0)).zoom(190);
    AppBuilder::new(View {
        camera,
        drawn: None,
    })
    .title("Mandelbrot")
    .background(None)
    .on_mouse_with(|view, mouse, ctx| {
        let factor = match mouse.action {
            MouseAction::Pressed(MouseButton::Left) => 3.0,
            MouseAction::Pressed(MouseButton::Right) => 1.0 / 3.0,
            _ => return,
        };
        // Any deeper and neighbouring pixels would be the same `f32`.
        let zoom = (view.camera.zoom * factor).clamp(190.0, 4e6);
        view.camera = Camera::new(view.camera.to_world(mouse.pos, ctx.size())).zoom(zoom);
    })
    .on_render(|view, canvas| {
        if view.drawn.replace(view.camera) != Some(view.camera) {
            canvas.with_camera(view.camera, |c| c.shade(color));
            canvas.text(
                "Click to zoom in, right-click to zoom out",
                (8, 430),
                Color::WHITE,
            );
        }
    })
    .build()
}

fn main() -> Result<()> {
    app().run()
}
