//! Wayland.
//!
//! minifb loses quick clicks, names keys by layout, and knows neither key repeat nor dead keys. A
//! compositor sends input to every keyboard and pointer object that a program has, so it is read
//! from a second pair, on minifb's connection.

mod clipboard;
mod dense;
mod input;
mod keyboard;
mod pointer;
mod text;
mod toplevel;
mod xkb;

use std::ops::Range;
use std::time::{Duration, Instant};
use std::{env, mem};

use anyhow::{Context, Result, bail, ensure};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use wayland_client::backend::{self, ObjectId};
use wayland_client::globals::registry_queue_init;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, EventQueue, Proxy};

use self::input::Input;
use self::keyboard::Keyboard;
use self::toplevel::Toplevel;
use super::x11;
use crate::input::Event;
use crate::math::{IVec2, Rect, ivec2};
use crate::platform::desktop::backend::{Backend, Icon, Visibility, create, first_size, present};
use crate::runtime::Settings;

/// minifb answers the compositor only when it shows a frame, and may drop one unseen. So even a
/// still picture is shown again this often.
const REFRESH: Duration = Duration::from_secs(1);

/// The fields are dropped in this order: minifb owns the connection that the others use.
struct Wayland {
    input: Input,
    queue: EventQueue<Input>,
    toplevel: Toplevel,
    refreshed: Instant,
    /// While dense frames cover it, the size at which minifb last showed a blank one.
    covered: Option<IVec2>,
    minifb: minifb::Window,
}

/// Opens a Wayland window where there is a compositor, and else an X11 one.
pub(crate) fn open(settings: &Settings, name: &str) -> Result<Box<dyn Backend>> {
    let Some(socket) = env::var_os("WAYLAND_DISPLAY") else {
        return x11::open(settings, name);
    };
    let native = || open_native(settings);
    match draws_title_bars() {
        Ok(true) => native().or_else(|error| x11::open(settings, name).context(error)),
        // GNOME leaves the title bar to a Wayland program, but gives one to an X11 program.
        Ok(false) => x11::open(settings, name).or_else(|_| native()),
        Err(error) => x11::open(settings, name).with_context(|| {
            format!(
                "no compositor answers at WAYLAND_DISPLAY={} ({error})",
                socket.display()
            )
        }),
    }
}

fn draws_title_bars() -> Result<bool> {
    let (globals, _) = registry_queue_init::<Input>(&Connection::connect_to_env()?)?;
    let offered = globals.contents().clone_list();
    Ok(offered
        .iter()
        .any(|global| global.interface == "zxdg_decoration_manager_v1"))
}

fn open_native(settings: &Settings) -> Result<Box<dyn Backend>> {
    let keyboard = Keyboard::new()?;
    let size = first_size(settings, 1.0, IVec2::MAX);
    // A minifb window of fixed size would stay that small in fullscreen.
    let minifb = create(&settings.title, size, true)?;
    let Ok(RawDisplayHandle::Wayland(handle)) = minifb.display_handle().map(|it| it.as_raw())
    else {
        bail!("the compositor refused a window");
    };
    let display = handle.display.as_ptr();
    // SAFETY: the display and the surface are minifb's, which outlives all that is made from them.
    let (backend, surface) = unsafe {
        (
            backend::Backend::from_foreign_display(display.cast()),
            ObjectId::from_ptr(WlSurface::interface(), minifb.get_window_handle().cast())?,
        )
    };
    let connection = Connection::from_backend(backend);
    let surface = WlSurface::from_id(&connection, surface)?;
    let (globals, mut queue) = registry_queue_init(&connection)?;
    let mut input = Input::new(
        keyboard,
        surface.clone(),
        &connection,
        &globals,
        &queue.handle(),
    )?;
    // The first frame needs the scale.
    queue.roundtrip(&mut input)?;
    Ok(Box::new(Wayland {
        input,
        queue,
        toplevel: Toplevel::of(&surface, connection, (!settings.resizable).then_some(size)),
        refreshed: Instant::now(),
        covered: None,
        minifb,
    }))
}

impl Wayland {
    /// The window's size in the compositor's units.
    fn units(&self) -> IVec2 {
        let (width, height) = self.minifb.get_size();
        ivec2(width as i32, height as i32)
    }
}

impl Backend for Wayland {
    fn minifb(&mut self) -> &mut minifb::Window {
        &mut self.minifb
    }

    fn poll(&mut self, events: &mut Vec<Event>) -> Result<()> {
        // minifb reads the socket for both queues, also when it shows a frame. What came then is
        // answered first, so that our cursor goes out together with its own.
        let earlier = self.queue.dispatch_pending(&mut self.input);
        self.minifb.update();
        // minifb takes a broken connection for the close button.
        let answer = if self.minifb.is_open() {
            self.queue.dispatch_pending(&mut self.input)
        } else {
            self.queue.roundtrip(&mut self.input)
        };
        ensure!(
            earlier.and(answer).is_ok(),
            "the display was lost: the compositor ended, or closed the connection"
        );
        let density = self.density();
        for event in &mut self.input.events {
            match event {
                Event::Mouse(mouse) => mouse.pos *= density,
                Event::Touch(touch) => touch.pos *= density,
                Event::MouseDelta(by) => *by *= density,
                _ => {}
            }
        }
        events.append(&mut self.input.events);
        self.input.keyboard.repeat(events);
        self.toplevel.send_requests();
        Ok(())
    }

    fn size(&mut self) -> IVec2 {
        (self.units().as_vec2() * self.density()).round().as_ivec2()
    }

    fn density(&self) -> f32 {
        self.input.density()
    }

    fn visibility(&mut self) -> Visibility {
        if self.refreshed.elapsed() < REFRESH {
            return Visibility::Intact;
        }
        (self.refreshed, self.covered) = (Instant::now(), self.covered.map(|_| IVec2::ZERO));
        Visibility::Damaged
    }

    fn present(&mut self, pixels: &[u32], size: IVec2, _: Range<usize>) -> Result<()> {
        let units = self.units();
        let covered = mem::replace(&mut self.covered, (units != size).then_some(units));
        match &mut self.input.dense {
            Some(dense) if units != size => {
                dense.show(pixels, size, units)?;
                if covered != Some(units) {
                    present(&mut self.minifb, &[0], IVec2::ONE)?;
                }
                // A broken connection is reported by the next poll.
                let _ = self.queue.flush();
                return Ok(());
            }
            Some(dense) if covered.is_some() => dense.hide(),
            _ => {}
        }
        present(&mut self.minifb, pixels, size)
    }

    /// A compositor takes icons from installed `.desktop` files.
    fn set_icon(&mut self, _: &Icon) {}

    fn lock_mouse(&mut self, locked: bool) {
        self.input.lock_mouse(locked);
    }

    fn take_text(&mut self, area: Option<Rect>) {
        let density = self.density();
        let area = area.map(|area| Rect::new(area.pos / density, area.size / density));
        self.input.text.set_area(area);
    }

    fn copy(&mut self, text: &str) {
        self.input.copy(text);
    }

    fn paste(&mut self) -> Option<String> {
        self.input.clipboard.as_ref()?.1.paste()
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.toplevel.set_fullscreen(fullscreen);
    }

    fn show_cursor(&mut self, shown: bool) {
        self.input.pointer.show_cursor(shown);
    }
}
