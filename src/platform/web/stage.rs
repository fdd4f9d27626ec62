//! The element that stands for the window: its place on the page, and what it takes from the page.

use std::mem::replace;

use wasm_bindgen::prelude::*;
use web_sys::{FocusOptions, HtmlElement};

use super::field::Field;
use super::page::{ask, create, describe, document, is_during_a_gesture, set, window};
use super::picture::{Picture, set_icon};
use crate::canvas::Canvas;
use crate::math::{IVec2, Rect, Vec2, ivec2};
use crate::platform::step::Screen;
use crate::platform::viewport::{self, Viewport};
use crate::runtime::{Settings, WindowRequests};

pub(super) const ID: &str = "onframe-stage";
/// The id of the element that a page may give the program. Without one it fills the page.
const CONTAINER_ID: &str = "onframe";

const STYLE: &str = "overflow:hidden;background:#000;outline:none;\
    user-select:none;-webkit-user-select:none;-webkit-tap-highlight-color:transparent";

#[derive(Clone, Copy, PartialEq)]
enum Home {
    WholePage,
    /// The whole of a frame, in a page that has other things to read.
    Frame,
    Container,
}

pub(super) struct Stage {
    pub element: HtmlElement,
    pub field: Field,
    /// Whether a key, click or tap has come since the last frame.
    pub gesture: bool,
    pub picture: Picture,
    home: Home,
    /// Whether the user is playing, and not reading the page around the game.
    engaged: bool,
    settings: Settings,
    applied: WindowRequests,
    viewport: Viewport,
    /// Device pixels in a CSS pixel, when the canvas was last placed.
    density: f64,
    blocky: bool,
}

impl Stage {
    pub fn open(settings: &Settings) -> Result<Self, JsValue> {
        let document = document();
        let element: HtmlElement = create("div")?;
        let picture = Picture::new()?;
        element.set_id(ID);
        element.set_tab_index(0);
        element.append_child(picture.element())?;
        let home = if let Some(container) = document.get_element_by_id(CONTAINER_ID) {
            let (width, height) = settings.size;
            element.style().set_css_text(&format!(
                "{STYLE};position:relative;width:100%;height:100%;aspect-ratio:{width}/{height}"
            ));
            container.append_child(&element)?;
            Home::Container
        } else {
            let style = format!("{STYLE};position:fixed;inset:0");
            element.style().set_css_text(&style);
            let body = document.body().ok_or("the page has no body")?;
            body.append_child(&element)?;
            settings.icon.as_ref().map(set_icon).transpose()?;
            match window().top()? == Some(window()) {
                true => Home::WholePage,
                false => Home::Frame,
            }
        };
        let mut stage = Self {
            field: Field::new(&element)?,
            element,
            gesture: false,
            picture,
            home,
            engaged: false,
            settings: settings.clone(),
            applied: WindowRequests::new(document.title()),
            viewport: Viewport::default(),
            density: 0.0,
            blocky: false,
        };
        match home {
            Home::WholePage => stage.engage(),
            _ => stage.follow_page_focus(),
        }
        stage.place(settings.canvas_size());
        Ok(stage)
    }

    pub fn has_focus(&self) -> bool {
        let document = document();
        let active = document.active_element();
        !document.hidden()
            && document.has_focus().unwrap_or(true)
            && self.element.contains(active.as_deref())
    }

    pub fn is_engaged(&self) -> bool {
        self.engaged
    }

    /// Takes the keys, the wheel and swipes from the page.
    pub fn engage(&mut self) {
        self.engaged = true;
        set(&self.element, "touch-action", "none");
        self.focus();
    }

    /// Gives them back, if there is a page to give them to.
    pub fn disengage(&mut self) {
        self.element.set_tab_index(0);
        if self.home != Home::WholePage {
            self.engaged = false;
            set(&self.element, "touch-action", "auto");
        }
    }

    /// Takes the focus if it is on a page or frame that holds nothing else.
    pub fn follow_page_focus(&self) {
        if self.home != Home::Container && document().has_focus() == Ok(true) {
            self.focus();
        }
    }

    /// Takes the keyboard, and leaves the page around it where the reader has it.
    fn focus(&self) {
        let typing = self.engaged && self.field.request.is_some();
        let target: &HtmlElement = if typing {
            &self.field.element
        } else {
            &self.element
        };
        // Shift+Tab must lead from the field out of the game, and not to the stage.
        self.element.set_tab_index(if typing { -1 } else { 0 });
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        let _ = target.focus_with_options(&options);
    }

    /// Keeps a mouse's events coming while it is dragged outside, or locks it if it should be.
    pub fn capture(&self, pointer: i32) {
        // This fails for a pointer that is already up, which needs no capture.
        let _ = self.element.set_pointer_capture(pointer);
        if self.applied.locked && !self.holds_the_mouse() {
            ask(&self.element, "requestPointerLock");
        }
    }

    pub fn holds_the_mouse(&self) -> bool {
        document().pointer_lock_element().as_ref() == Some(&self.element)
    }

    /// As [`viewport::measure`], or `None` while the page hides the stage.
    pub fn measure(&self) -> Option<(Vec2, IVec2)> {
        let ((_, room), density) = (self.room(), window().device_pixel_ratio() as f32);
        (room.min_element() > 0).then(|| viewport::measure(room, density, &self.settings))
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

    /// CSS pixels in one unit of the canvas.
    pub fn unit(&self) -> Vec2 {
        self.viewport.zoom() / self.density as f32
    }

    /// Takes the browser's word on fullscreen, which the user can leave unasked, and returns it.
    pub fn follow_fullscreen(&mut self) -> bool {
        self.applied.fullscreen = self.is_fullscreen();
        self.applied.fullscreen
    }

    fn is_fullscreen(&self) -> bool {
        document().fullscreen_element().as_ref() == Some(&self.element)
    }

    /// Puts a canvas of this size on whole device pixels.
    fn place(&mut self, canvas: Vec2) {
        let (corner, room) = self.room();
        let mut viewport = Viewport::new(canvas, room, &self.settings);
        viewport.pos += corner;
        let density = window().device_pixel_ratio();
        if (viewport, density) == (self.viewport, self.density) {
            return;
        }
        (self.viewport, self.density) = (viewport, density);
        let (pos, size) = (viewport.pos, viewport.size);
        for (name, pixels) in [
            ("left", pos.x),
            ("top", pos.y),
            ("width", size.x),
            ("height", size.y),
        ] {
            set(
                self.picture.element(),
                name,
                &format!("{}px", f64::from(pixels) / density),
            );
        }
        set(self.picture.element(), "position", "absolute");
    }

    fn apply_text(&mut self, requests: &WindowRequests) {
        let area = requests.text.as_ref().and_then(|request| request.area);
        let (area, density) = (self.viewport.to_window(area), self.density as f32);
        let area = Rect::new(area.pos / density, area.size / density);
        // A phone looks at what the element asks for only as it takes the focus.
        let kind = |field: &Field| field.request.as_ref().map(|request| request.unsure);
        let before = kind(&self.field);
        self.field.apply(&requests.text, area);
        if kind(&self.field) != before && self.has_focus() {
            let _ = self.field.element.blur();
            self.focus();
        }
    }
}

impl Screen for Stage {
    /// Fullscreen and the locked mouse wait for a gesture, as browsers demand.
    fn apply(&mut self, requests: &WindowRequests) {
        let gesture = replace(&mut self.gesture, false);
        let allowed = || is_during_a_gesture().unwrap_or(gesture);
        if requests.title != self.applied.title && self.home != Home::Container {
            document().set_title(&requests.title);
            self.applied.title.clone_from(&requests.title);
        }
        let cursor = requests.cursor;
        if replace(&mut self.applied.cursor, cursor) != cursor {
            set(
                &self.element,
                "cursor",
                if cursor { "auto" } else { "none" },
            );
        }
        // Once Escape has freed the mouse, only a click locks it again.
        let newly_locked = !replace(&mut self.applied.locked, requests.locked) && requests.locked;
        if newly_locked && self.engaged && allowed() {
            ask(&self.element, "requestPointerLock");
        } else if !requests.locked && self.holds_the_mouse() {
            document().exit_pointer_lock();
        }
        if requests.fullscreen && !self.applied.fullscreen {
            self.applied.fullscreen = document().fullscreen_enabled()
                && self.engaged
                && allowed()
                && ask(&self.element, "requestFullscreen");
        } else if !requests.fullscreen && self.is_fullscreen() {
            document().exit_fullscreen();
        }
        self.apply_text(requests);
    }

    fn show(&mut self, picture: &mut Canvas, size: Vec2) -> anyhow::Result<()> {
        self.place(size);
        let (pixels, room) = (picture.size().as_ivec2(), self.viewport.size);
        let blocky = self.settings.pixel_art || room % pixels == IVec2::ZERO;
        if replace(&mut self.blocky, blocky) != blocky {
            let rendering = if blocky { "pixelated" } else { "auto" };
            set(self.picture.element(), "image-rendering", rendering);
        }
        // Smoothing would blur a pixel over all the screen pixels that it covers. Enlarged by a
        // whole number first, it is blurred only at its edges.
        let side = if blocky {
            1
        } else {
            (room / pixels).min_element()
        };
        let shown = self.picture.show(picture, side);
        shown.map_err(|error| describe(&error).context("cannot show a frame on the page"))
    }
}
