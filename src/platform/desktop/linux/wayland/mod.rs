//! Input and fullscreen on Wayland.
//!
//! minifb loses quick clicks, names keys by layout, and knows neither key repeat nor dead keys. A
//! compositor sends input to every keyboard and pointer object that a program has, so it is read
//! from a second pair, on minifb's connection.

mod input;
mod keyboard;
mod pointer;
mod toplevel;
mod xkb;

use std::env;

use anyhow::{Context, Result, bail, ensure};
use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use wayland_client::globals::registry_queue_init;
use wayland_client::{Connection, EventQueue, backend};

use self::input::Input;
use self::keyboard::Keyboard;
use self::toplevel::Toplevel;
use super::x11;
use crate::input::Event;
use crate::math::IVec2;
use crate::platform::desktop::backend::{Backend, create, first_size};
use crate::runtime::Settings;

/// The fields are dropped in this order: minifb owns the connection that the others use.
struct Wayland {
    input: Input,
    queue: EventQueue<Input>,
    toplevel: Toplevel,
    minifb: minifb::Window,
}

/// Opens a Wayland window where there is a compositor, and else an X11 one.
pub(crate) fn open(settings: &Settings) -> Result<Box<dyn Backend>> {
    let Some(name) = env::var_os("WAYLAND_DISPLAY") else {
        return x11::open(settings);
    };
    let native = || open_native(settings);
    match draws_title_bars() {
        Ok(true) => native().or_else(|error| x11::open(settings).context(error)),
        // GNOME leaves the title bar to a Wayland program, but gives one to an X11 program.
        Ok(false) => x11::open(settings).or_else(|_| native()),
        Err(error) => x11::open(settings).with_context(|| {
            format!(
                "no compositor answers at WAYLAND_DISPLAY={} ({error})",
                name.display()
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
    // SAFETY: the display is minifb's, which outlives everything made from it here.
    let backend = unsafe { backend::Backend::from_foreign_display(handle.display.as_ptr().cast()) };
    let connection = Connection::from_backend(backend);
    let (globals, queue) = registry_queue_init(&connection)?;
    let input = Input::new(keyboard, &connection, &globals, &queue.handle())?;
    let fixed_size = (!settings.resizable).then_some(size);
    Ok(Box::new(Wayland {
        input,
        queue,
        toplevel: Toplevel::of(&minifb, connection, fixed_size)?,
        minifb,
    }))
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
        events.append(&mut self.input.events);
        self.input.keyboard.repeat(events);
        self.toplevel.send_requests();
        Ok(())
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.toplevel.set_fullscreen(fullscreen);
    }

    fn show_cursor(&mut self, shown: bool) {
        self.input.pointer.show_cursor(shown);
    }
}
