//! A still picture from every drawing kernel, to compare wasm SIMD with the desktop.

use onframe::prelude::*;

fn main() -> Result<()> {
    let fox: Image = assets!("assets").load("fox.png")?;
    AppBuilder::new(())
        .size(320, 180)
        .background(Color::NAVY)
        .on_render(|_, canvas| {
            let glass = Color::rgba(255, 160, 40, 150);
            canvas.fill_rect((10, 10), (150, 90), glass);
            canvas.fill_circle((120.3, 80.6), 50, Color::rgba(40, 220, 160, 200));
            canvas.stroke_circle((240, 60), 40, 5, glass);
            canvas.line((5, 170), (315, 20), 3, Color::WHITE);
            canvas.fill_polygon([(180, 170), (230, 90), (310, 150), (240, 130)], glass);
            canvas.draw(&fox, (20, 110));
            canvas.draw(Sprite::new(&fox).scale(2.3).tint(glass), (15.5, 130.25));
            canvas.text("Zoë, Ωμέγα, Жук", (12, 12), Color::WHITE);
        })
        .build()
        .run()
}
