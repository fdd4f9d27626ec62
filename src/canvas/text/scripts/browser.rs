//! Glyphs from the browser's fonts. A page cannot read those, but it can draw with them.

use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::canvas::Image;
use crate::canvas::text::missing::{EM, Run};
use crate::canvas::text::shape::{Fit, MAX_STAMP, Shape};
use crate::math::vec2;

thread_local! {
    static SCRATCH: Option<CanvasRenderingContext2d> = scratch();
}

/// A canvas that is not on the page.
fn scratch() -> Option<CanvasRenderingContext2d> {
    let element = web_sys::window()?.document()?.create_element("canvas");
    let canvas: HtmlCanvasElement = element.ok()?.unchecked_into();
    // Otherwise each read would wait for the graphics card.
    let options = js_sys::Object::new();
    js_sys::Reflect::set(&options, &"willReadFrequently".into(), &JsValue::TRUE).ok()?;
    let context = canvas.get_context_with_context_options("2d", &options);
    Some(context.ok()??.unchecked_into())
}

/// The run's glyphs, or `None` if the browser has no font for it.
pub(in crate::canvas::text) fn from_system(run: &Run, fit: Option<Fit>) -> Option<Shape> {
    let fit = fit.filter(|fit| run.room * fit.scale <= MAX_STAMP.x);
    let (scale, shift) = fit.map_or((1.0, 0.0), |fit| (fit.scale, fit.shift));
    // With room for marks above and below, and for strokes that lean out.
    let corner = (vec2(-0.2, -1.3) * EM * scale).floor();
    let size = (vec2(run.room + 0.2 * EM, 0.7 * EM) * scale).ceil() - corner;

    let context = SCRATCH.with(Clone::clone)?;
    let canvas = context.canvas()?;
    let pixels = |text: &str| {
        // Setting the size clears the canvas and its state.
        canvas.set_width(size.x as u32);
        canvas.set_height(size.y as u32);
        context.set_font(&format!("{}px sans-serif", EM * scale));
        context.set_fill_style_str("white");
        // Without this embedding, a comma at the end would go to the right.
        let text = &match run.right_to_left {
            true => format!("\u{202B}{text}\u{202C}"),
            false => text.into(),
        };
        let width = context.measure_text(text).ok()?.width() as f32;
        let (stretch, left) = run.fit(width / scale);
        let origin = vec2(left * scale + shift, 0.0) - corner;
        context.translate(origin.x.into(), origin.y.into()).ok()?;
        context.scale(stretch.into(), 1.0).ok()?;
        context.fill_text(text, 0.0, 0.0).ok()?;
        let data = context.get_image_data(0.0, 0.0, size.x.into(), size.y.into());
        Some(data.ok()?.data().0)
    };
    let drawn = pixels(run.text)?;
    // No font has a character that Unicode reserves, so that shows the browser's own box.
    if run.text.chars().nth(1).is_none() && drawn == pixels("\u{FFFF}")? {
        return None;
    }
    let image = Image::from_rgba(size.x, size.y, &drawn).ok()?;
    Some(match fit {
        Some(_) => Shape::Stamp(image, corner),
        None => Shape::Picture(image, corner, true),
    })
}
