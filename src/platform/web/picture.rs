//! Pixels into the page's `<canvas>`, and into its icon.

use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, ImageData};

use super::page::{create, document};
use crate::canvas::{Canvas, Image};
use crate::math::{IVec2, ivec2};
use crate::raster::{Mirror, SLACK, to_opaque_rgba};

pub(super) struct Picture {
    shown: Surface,
    /// Holds the picture on its way to `shown`, when that is an enlargement.
    unscaled: Surface,
    /// Keeps `argb` equal to the picture, and tells which rows the browser needs again.
    mirror: Mirror,
    argb: Vec<u32>,
    rgba: Vec<u32>,
    side: i32,
}

impl Picture {
    pub fn new() -> Result<Self, JsValue> {
        Ok(Self {
            shown: Surface::new(false)?,
            unscaled: Surface::new(false)?,
            mirror: Mirror::default(),
            argb: Vec::new(),
            rgba: Vec::new(),
            side: 0,
        })
    }

    pub fn element(&self) -> &HtmlCanvasElement {
        &self.shown.canvas
    }

    /// To be called when the browser has dropped the canvas's pixels.
    pub fn forget(&mut self) {
        self.mirror.forget();
    }

    /// Shows `picture` with each pixel as a square of this side.
    pub fn show(&mut self, picture: &mut Canvas, side: i32) -> Result<(), JsValue> {
        let size = picture.size().as_ivec2();
        if std::mem::replace(&mut self.side, side) != side {
            self.forget();
        }
        let [width, height] = size.to_array().map(|side| side as usize);
        self.argb.resize(width * height + SLACK, 0);
        let rows = picture.mirror_into(
            &mut self.mirror,
            &mut self.argb,
            width,
            [0, 0],
            [width, height],
        );
        if rows.is_empty() {
            return Ok(());
        }
        let count = rows.len() * width;
        to_opaque_rgba(&self.argb[rows.start * width..], count, &mut self.rgba);
        // SAFETY: any `u32` is four valid bytes, and bytes need no alignment.
        let (_, rgba, _) = unsafe { self.rgba[..count].align_to() };
        if side < 2 {
            return self.shown.put(rgba, size, rows.start);
        }
        self.unscaled.put(rgba, size, rows.start)?;
        let (large, source) = (size * side, &self.unscaled.canvas);
        let shown = self.shown.sized(large);
        shown.set_image_smoothing_enabled(false);
        let [width, height] = large.to_array().map(f64::from);
        shown.draw_image_with_html_canvas_element_and_dw_and_dh(source, 0.0, 0.0, width, height)
    }
}

/// Makes `image` the icon of the page's tab.
pub(super) fn set_icon(image: &Image) -> Result<(), JsValue> {
    const SIDE: i32 = 128;
    let scale = image.size().max_element() / SIDE as f32;
    let pixel = |index| {
        let from_middle = (ivec2(index % SIDE, index / SIDE) - SIDE / 2).as_vec2() + 0.5;
        let color = image.pixel(image.size() / 2.0 + from_middle * scale);
        color.map_or([0; 4], |color| [color.r, color.g, color.b, color.a])
    };
    let surface = Surface::new(true)?;
    surface.put(
        &Vec::from_iter((0..SIDE * SIDE).map(pixel)),
        IVec2::splat(SIDE),
        0,
    )?;

    while let Some(old) = document().query_selector("link[rel~=icon]")? {
        old.remove();
    }
    let link: Element = create("link")?;
    link.set_attribute("rel", "icon")?;
    link.set_attribute("href", &surface.canvas.to_data_url()?)?;
    let head = document().query_selector("head")?;
    head.ok_or("the page has no head")?
        .append_child(&link)
        .map(drop)
}

struct Surface {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Surface {
    fn new(alpha: bool) -> Result<Self, JsValue> {
        let canvas: HtmlCanvasElement = create("canvas")?;
        let options = js_sys::Object::new();
        js_sys::Reflect::set(&options, &"alpha".into(), &alpha.into())?;
        let context = canvas.get_context_with_context_options("2d", &options)?;
        let context = context.ok_or("it has no 2D context")?.unchecked_into();
        Ok(Self { canvas, context })
    }

    /// Fills rows from `top` down, in a canvas of this size.
    fn put(&self, rgba: &[[u8; 4]], size: IVec2, top: usize) -> Result<(), JsValue> {
        let bytes = Clamped(rgba.as_flattened());
        let image = ImageData::new_with_u8_clamped_array(bytes, size.x as u32)?;
        self.sized(size).put_image_data(&image, 0.0, top as f64)
    }

    fn sized(&self, size: IVec2) -> &CanvasRenderingContext2d {
        let (width, height) = (size.x as u32, size.y as u32);
        // Setting even the same size makes the browser start afresh.
        if (self.canvas.width(), self.canvas.height()) != (width, height) {
            self.canvas.set_width(width);
            self.canvas.set_height(height);
        }
        &self.context
    }
}
