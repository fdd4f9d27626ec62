//! The element that stands for the window, and the canvas inside it.

use wasm_bindgen::Clamped;
use wasm_bindgen::prelude::*;
use web_sys::{CanvasRenderingContext2d, FocusOptions, HtmlCanvasElement, HtmlElement, ImageData};

use super::page::{describe, document, window};
use crate::canvas::Canvas;
use crate::math::{IVec2, Vec2, ivec2};
use crate::platform::step::Screen;
use crate::platform::viewport::Viewport;
use crate::runtime::{Settings, WindowRequests};

pub(super) const ID: &str = "onframe-stage";
/// The id of the element that a page may give the program. Without one it fills the page.
const CONTAINER_ID: &str = "onframe";

const STYLE: &str = "overflow:hidden;background:#000;outline:none;touch-action:none;\
    user-select:none;-webkit-user-select:none;-webkit-tap-highlight-color:transparent";

pub(super) struct Stage {
    pub element: HtmlElement,
    shown: Surface,
    /// Holds the picture on its way to `shown`, when that is an enlargement.
    unscaled: Surface,
    rgba: Vec<[u8; 4]>,
    settings: Settings,
    applied: WindowRequests,
    viewport: Viewport,
    /// Device pixels in a CSS pixel, when the canvas was last placed.
    density: f64,
}

impl Stage {
    pub fn open(settings: &Settings) -> Result<Self, JsValue> {
        let document = document();
        let element: HtmlElement = document.create_element("div")?.unchecked_into();
        let (shown, unscaled) = (Surface::new()?, Surface::new()?);
        element.set_id(ID);
        element.set_tab_index(0);
        element.append_child(&shown.canvas)?;
        if let Some(container) = document.get_element_by_id(CONTAINER_ID) {
            let (width, height) = settings.size;
            element.style().set_css_text(&format!(
                "{STYLE};position:relative;width:100%;height:100%;aspect-ratio:{width}/{height}"
            ));
            container.append_child(&element)?;
        } else {
            let style = format!("{STYLE};position:fixed;inset:0");
            element.style().set_css_text(&style);
            let body = document.body().ok_or("the page has no body")?;
            body.append_child(&element)?;
            focus(&element);
        }
        Ok(Self {
            element,
            shown,
            unscaled,
            rgba: Vec::new(),
            settings: settings.clone(),
            applied: WindowRequests::new(document.title()),
            viewport: Viewport::default(),
            density: 0.0,
        })
    }

    pub fn has_focus(&self) -> bool {
        let document = document();
        !document.hidden()
            && document.has_focus().unwrap_or(true)
            && document.active_element().as_ref() == Some(&self.element)
    }

    /// Keeps a pointer's events coming while it is dragged outside.
    pub fn capture(&self, pointer: i32) {
        // This fails for a pointer that is already up, which needs no capture.
        let _ = self.element.set_pointer_capture(pointer);
    }

    /// The size to tell the program, or `None` while the page hides the stage.
    pub fn size(&self) -> Option<Vec2> {
        let (_, room) = self.room();
        // A whole factor, so that a canvas which follows the window fills it and stays sharp.
        let factor = (window().device_pixel_ratio() * f64::from(self.settings.scale)).round();
        (room.min_element() > 0).then(|| (room / (factor as i32).max(1)).as_vec2())
    }

    /// The corner and size of the part of the stage that the picture may use, in device pixels.
    fn room(&self) -> (IVec2, IVec2) {
        let bounds = self.element.get_bounding_client_rect();
        let density = window().device_pixel_ratio();
        let [width, height] = [bounds.width(), bounds.height()].map(|side| side * density);
        let whole = ivec2(width.round() as i32, height.round() as i32);
        if self.settings.resizable || self.applied.fullscreen {
            return (IVec2::ZERO, whole);
        }
        let fixed = self.settings.canvas_size() * self.settings.scale as f32 * density as f32;
        let room = whole.min(fixed.round().as_ivec2());
        ((whole - room) / 2, room)
    }

    /// The canvas position under a point of the page, given in CSS pixels.
    pub fn to_canvas(&self, x: f64, y: f64) -> Vec2 {
        let bounds = self.element.get_bounding_client_rect();
        // The browser has divided by the density in single precision.
        let pixel = |offset: f64| (offset * self.density + 0.01).floor() as i32;
        self.viewport
            .to_canvas(ivec2(pixel(x - bounds.x()), pixel(y - bounds.y())))
    }

    /// Takes the browser's word on fullscreen, which the user can leave unasked, and returns it.
    pub fn follow_fullscreen(&mut self) -> bool {
        self.applied.fullscreen = self.is_fullscreen();
        self.applied.fullscreen
    }

    fn is_fullscreen(&self) -> bool {
        document().fullscreen_element().as_ref() == Some(&self.element)
    }

    /// Puts a canvas of this size on whole device pixels, where the browser scales it.
    pub fn place(&mut self, canvas: Vec2) {
        let (corner, room) = self.room();
        let mut viewport = Viewport::new(canvas, room, &self.settings);
        viewport.pos += corner;
        let density = window().device_pixel_ratio();
        if (viewport, density) == (self.viewport, self.density) {
            return;
        }
        (self.viewport, self.density) = (viewport, density);
        let css = |pixels: i32| f64::from(pixels) / density;
        let [left, top] = viewport.pos.to_array().map(css);
        let [width, height] = viewport.size.to_array().map(css);
        let rendering = if self.is_blocky(canvas.as_ivec2()) {
            "pixelated"
        } else {
            "auto"
        };
        self.shown.canvas.style().set_css_text(&format!(
            "position:absolute;left:{left}px;top:{top}px;width:{width}px;\
             height:{height}px;image-rendering:{rendering}"
        ));
    }

    fn is_blocky(&self, picture: IVec2) -> bool {
        self.settings.pixel_art || self.viewport.size % picture == IVec2::ZERO
    }

    /// Shows `screen`, which is the canvas or an enlargement of it.
    fn paint(&mut self, screen: &mut Canvas) -> Result<(), JsValue> {
        let size = screen.size().as_ivec2();
        let opaque_rgba = |argb: &u32| (argb << 8 | 0xff).to_be_bytes();
        self.rgba.clear();
        self.rgba.extend(screen.pixels().iter().map(opaque_rgba));
        let bytes = Clamped(self.rgba.as_flattened());
        let image = ImageData::new_with_u8_clamped_array(bytes, size.x as u32)?;

        // Smoothing would blur a pixel over all the screen pixels that it covers. Enlarged by a
        // whole number first, it is blurred only at its edges.
        let factor = (self.viewport.size / size).min_element();
        if factor < 2 || self.is_blocky(size) {
            return self.shown.sized(size).put_image_data(&image, 0.0, 0.0);
        }
        self.unscaled.sized(size).put_image_data(&image, 0.0, 0.0)?;
        let (large, source) = (size * factor, &self.unscaled.canvas);
        let shown = self.shown.sized(large);
        shown.set_image_smoothing_enabled(false);
        let [width, height] = large.to_array().map(f64::from);
        shown.draw_image_with_html_canvas_element_and_dw_and_dh(source, 0.0, 0.0, width, height)
    }
}

impl Screen for Stage {
    /// Fullscreen waits for a gesture, as browsers demand.
    fn apply(&mut self, requests: &WindowRequests) {
        if requests.title != self.applied.title {
            document().set_title(&requests.title);
            self.applied.title.clone_from(&requests.title);
        }
        if requests.cursor != std::mem::replace(&mut self.applied.cursor, requests.cursor) {
            let cursor = if requests.cursor { "auto" } else { "none" };
            let _ = self.element.style().set_property("cursor", cursor);
        }
        if requests.fullscreen && !self.applied.fullscreen {
            self.applied.fullscreen = document().fullscreen_enabled()
                && window().navigator().user_activation().is_active()
                && self.element.request_fullscreen().is_ok();
        } else if !requests.fullscreen && self.is_fullscreen() {
            document().exit_fullscreen();
        }
    }

    fn show(&mut self, picture: &mut Canvas, size: Vec2) -> anyhow::Result<()> {
        self.place(size);
        let painted = self.paint(picture);
        painted.map_err(|error| describe(&error).context("cannot show a frame on the page"))
    }
}

/// Gives `element` the keyboard, and leaves the page around it where the reader has it.
pub(super) fn focus(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    let _ = element.focus_with_options(&options);
}

struct Surface {
    canvas: HtmlCanvasElement,
    context: CanvasRenderingContext2d,
}

impl Surface {
    fn new() -> Result<Self, JsValue> {
        let canvas: HtmlCanvasElement = document().create_element("canvas")?.unchecked_into();
        let opaque = js_sys::Object::new();
        js_sys::Reflect::set(&opaque, &"alpha".into(), &false.into())?;
        let context = canvas.get_context_with_context_options("2d", &opaque)?;
        let context = context.ok_or("it has no 2D context")?.unchecked_into();
        Ok(Self { canvas, context })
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
