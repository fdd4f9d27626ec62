//! Hands each of the compositor's events to the device that it is about.

use anyhow::Result;
use wayland_client::globals::{GlobalList, GlobalListContents};
use wayland_client::protocol::wl_compositor::WlCompositor;
use wayland_client::protocol::wl_keyboard::WlKeyboard;
use wayland_client::protocol::wl_pointer::WlPointer;
use wayland_client::protocol::wl_registry::WlRegistry;
use wayland_client::protocol::wl_seat::{self, Capability, WlSeat};
use wayland_client::protocol::wl_shm::WlShm;
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Dispatch, Proxy, QueueHandle, WEnum, delegate_noop};

use super::keyboard::Keyboard;
use super::pointer::Pointer;
use crate::input::Event;

pub(super) struct Input {
    pub keyboard: Keyboard,
    pub pointer: Pointer,
    pub events: Vec<Event>,
    queue: QueueHandle<Self>,
}

impl Input {
    pub fn new(
        keyboard: Keyboard,
        connection: &Connection,
        globals: &GlobalList,
        queue: &QueueHandle<Self>,
    ) -> Result<Self> {
        globals.bind::<WlSeat, _, _>(queue, 5..=5, ())?;
        let compositor: WlCompositor = globals.bind(queue, 1..=4, ())?;
        let arrow = compositor.create_surface(queue, ());
        Ok(Self {
            keyboard,
            pointer: Pointer::new(connection, arrow, globals.bind(queue, 1..=1, ())?)?,
            events: Vec::new(),
            queue: queue.clone(),
        })
    }

    fn plug(&mut self, seat: &WlSeat, event: wl_seat::Event) {
        let wl_seat::Event::Capabilities {
            capabilities: WEnum::Value(has),
        } = event
        else {
            return;
        };
        let (keyboard, pointer) = (&mut self.keyboard.device, &mut self.pointer.device);
        if has.contains(Capability::Keyboard) {
            keyboard.get_or_insert_with(|| seat.get_keyboard(&self.queue, ()));
        } else if let Some(unplugged) = keyboard.take() {
            unplugged.release();
        }
        if has.contains(Capability::Pointer) {
            pointer.get_or_insert_with(|| seat.get_pointer(&self.queue, ()));
        } else if let Some(unplugged) = pointer.take() {
            unplugged.release();
        }
    }
}

/// Writes the `Dispatch` of each kind of object from the part that differs.
macro_rules! dispatch {
    ($($kind:ty, $data:ty: |$input:pat_param, $object:pat_param, $event:pat_param| $body:expr;)*) => {$(
        impl Dispatch<$kind, $data> for Input {
            fn event(
                $input: &mut Self,
                $object: &$kind,
                $event: <$kind as Proxy>::Event,
                _: &$data,
                _: &Connection,
                _: &QueueHandle<Self>,
            ) {
                $body
            }
        }
    )*};
}

dispatch! {
    WlSeat, (): |input, seat, event| input.plug(seat, event);
    WlKeyboard, (): |input, _, event| input.keyboard.take(event, &mut input.events);
    WlPointer, (): |input, _, event| input.events.extend(input.pointer.translate(event));
    WlRegistry, GlobalListContents: |_, _, _| {};
}

delegate_noop!(Input: WlCompositor);
delegate_noop!(Input: ignore WlShm);
delegate_noop!(Input: ignore WlSurface);
